import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { repository, startProject } from '../testing/project.ts';

const ROOMY = { from: null, maxBytes: 1_000_000, maxFileBytes: 1_000_000 };

it('gives each file its own hunks, whatever its name, kind and content', async () => {
  const project = await startProject(
    repository(`seq 30 > old; echo a > gone; echo b > run; echo c > link; printf 'caf\\xe9\\n' > z-latin`),
  );
  const to = await project.develop(
    `mv old ':new "é"'; echo 31 >> ':new "é"'; rm gone; chmod +x run; rm link; ln -s run link
     printf '\\0\\xff' > image; printf 'diff --git a/x b/x\\n@@ x\\n' > $'two\\nlines\\t'; echo d >> z-latin`,
  );

  const files = await project.changes((changes) => changes.files({ ...ROOMY, to }));

  expect(files).toMatchObject([
    {
      path: ':new "é"',
      old_path: 'old',
      status: 'renamed',
      additions: 1,
      hunks: expect.stringMatching(/\+31\n$/),
    },
    { path: 'gone', status: 'deleted', deletions: 1, mode_change: null, hunks: '@@ -1 +0,0 @@\n-a\n' },
    { path: 'image', status: 'added', binary: true, additions: 0, hunks: '' },
    { path: 'link', mode_change: { to: '120000' }, hunks: expect.stringMatching(/^@@.*\n-c\n@@.*\n\+run\n/) },
    { path: 'run', status: 'modified', mode_change: { from: '100644', to: '100755' }, hunks: '' },
    { path: 'two\nlines\t', additions: 2, hunks: '@@ -0,0 +1,2 @@\n+diff --git a/x b/x\n+@@ x\n' },
    { path: 'z-latin', hunks: '@@ -1 +1,2 @@\n caf\ufffd\n+d\n' },
  ]);
});

it('compares two trees, and counts the lines of files that are too large to send', async () => {
  const project = await startProject();
  const from = await project.develop('echo earlier > earlier');
  const to = await project.develop('seq 1000 > b; echo 1 > c; seq 9000 > d; echo 1 > e', from);

  const files = await project.changes((changes) =>
    changes.files({ from, to, maxBytes: 10_000, maxFileBytes: 1_000 }),
  );

  expect(files.map(({ path, additions, hunks }) => [path, additions, hunks])).toEqual([
    ['b', 1000, null],
    ['c', 1, '@@ -0,0 +1 @@\n+1\n'],
    ['d', 9000, null],
    ['e', 1, null],
  ]);
});

it("reads git's listing for any mix of awkward names and lines", async () => {
  const joined = (...pieces) =>
    fc.array(fc.constantFrom(...pieces), { minLength: 1 }).map((some) => some.join(''));
  const name = joined(':', '\t', '\n', ' ', '"', '\\', 'é', '-', '1', 'diff --git a');
  const content = joined('diff --git a/x b/x\n', '@@ -1 +1 @@\n', '\n', '+++ b/x\n', 'é\r\n');
  const project = await startProject();
  const property = fc.asyncProperty(fc.dictionary(name, content, { minKeys: 5 }), async (written) => {
    const script = Object.entries(written).map(([path, text]) => `printf %s '${text}' > './${path}'`);
    const to = await project.develop(script.join('\n'));

    const files = await project.changes((changes) => changes.files({ ...ROOMY, to }));

    const added = (hunks) => hunks.replace(/^.*\n/, '').replace(/(?<=^|\n)\+/g, '');
    expect(Object.fromEntries(files.map(({ path, hunks }) => [path, added(hunks)]))).toEqual(written);
  });
  await fc.assert(property, { seed: 2, numRuns: 5 });
});
