import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Shell } from '@amelia/agent';
import { openCheckout } from '@amelia/workspace';
import { afterAll, afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { setUp } from '../job/checks.ts';
import { PreparedCheckout } from './prepared-checkout.ts';

const top = realpathSync(mkdtempSync(join(tmpdir(), 'amelia prépared ')));
afterAll(() => rmSync(top, { recursive: true, force: true }));
afterEach(() => vi.unstubAllEnvs());

const BASE = `
  mkdir src schemas docs; echo 1 > src/a.js; echo 1 > schemas/a.proto; echo old > docs/old; echo 1 > deps.txt
  echo out > .gitignore`;

const sh = (cwd, script) =>
  execFileSync('bash', ['--norc', '-ec', script], { cwd, stdio: 'pipe' }).toString().trim();

/** A run whose jobs each get a sandbox in another place, as local ones do. */
function newRun(setup_command, base = BASE) {
  const url = mkdtempSync(join(top, 'repository'));
  const commit = sh(
    url,
    `${base}\ngit init -q; git add -A; git -c user.name=T -c user.email=t@localhost commit -qm First; git rev-parse HEAD`,
  );
  const [source, parts, packs] = [{ url, commit }, [], []];
  const client = {
    keepPrepared: async (part, content) => Boolean((parts[part] = content)),
    preparedPart: async (part) => parts[part] ?? Promise.reject(new Error('None')),
  };
  const open = (root, tree) => openCheckout({ root, source, packs, headTree: null, tree });

  async function job({ change = null, fence = 1 } = {}) {
    let tree = null;
    if (change) {
      const developer = await open(mkdtempSync(join(top, 'developer')), null);
      sh(developer.directory, change);
      const snapshot = await developer.snapshot();
      packs.push(snapshot.pack);
      tree = snapshot.tree;
    }
    const id = randomBytes(8).toString('hex');
    const [work, HOME, TMPDIR] = ['work', 'home', 'tmp'].map((name) => join(top, `job.${fence}.${id}`, name));
    const checkoutRoot = join(work, 'checkout');
    for (const folder of [checkoutRoot, HOME, TMPDIR]) mkdirSync(folder, { recursive: true });
    const variables = { HOME, TMPDIR, AMELIA_SANDBOX_ID: id, HTTPS_PROXY: undefined };
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);

    const shell = new Shell(work, process.env);
    onTestFinished(() => shell.killAll());
    const prepared = parts[0] ? 'stored' : 'wanted';
    const spec = { setup_command, source, prepared, assignment: {}, command_timeout_seconds: 60 };
    const checkout = await open(checkoutRoot, tree);
    const entries = [];
    const journal = { append: async (entry) => entries.push(entry) };
    const site = { spec, journal, checkout, shell, hasChanges: true };
    await setUp({ ...site, prepared: new PreparedCheckout({ client, shell, checkoutRoot }, spec) });
    return { ...entries[0].prepared, checkout, tree, sh: (script) => sh(checkout.directory, script) };
  }
  return { job, parts };
}

describe('a later job', () => {
  it('gets all that the setup did, none of what an agent did after it, and delivers none of it', async () => {
    const run = newRun(`
      mkdir -p out/empty; head -c 5000000 /dev/urandom > out/big; ln out/big out/same; ln -s /bin/sh out/sh
      echo $RANDOM$RANDOM > @made; chmod 751 @made; touch -d @1000000000 @made
      rm docs/old; echo 2 >> deps.txt; git config core.hooksPath hooks
      echo h > ~/h; echo t > "$TMPDIR/t"; echo b > ../beside`);
    const look = `
      cksum out/big @made; stat -c '%a %Y' @made; stat -c %h out/same; readlink out/sh; ls -A . docs out
      cat deps.txt ~/h "$TMPDIR/t" ../beside; git config core.hooksPath; ls -A ~ "$TMPDIR" | grep -v :`;
    const first = await run.job();
    const afterSetup = first.sh(look);
    first.sh('echo agent | tee out/big out/planted ~/planted');

    const later = await run.job({ change: 'echo 2 > src/a.js; echo 1 > src/b.js' });

    expect([first.used, later.used]).toEqual([false, true]);
    expect(later.sh(look)).toBe(afterSetup);
    expect(later.sh('cat src/a.js')).toBe('2');
    expect((await later.checkout.snapshot()).tree).toBe(later.tree);
  });

  it("finds its own sandbox's path where the setup wrote that of the first", async () => {
    const run = newRun(`
      mkdir out; printf '%s\\n' "$PWD" "$HOME" > out/text; chmod 444 out/text
      printf '\\0%s' "$PWD" > out/binary; ln -s "$PWD/src" out/link`);
    await run.job();

    const later = await run.job();
    expect(later.used).toBe(true);
    expect(later.sh(`cat out/text; tr -d '\\0' < out/binary; echo; readlink out/link`)).toBe(
      later.sh(`printf '%s\\n' "$PWD" "$HOME" "$PWD" "$PWD/src"`),
    );
    expect(await run.job({ fence: 10 })).toMatchObject({
      used: false,
      note: expect.stringMatching(/another length/),
    });
  });

  it('keeps what `npm ci` installed through a change to the sources, but not to the package', async () => {
    const run = newRun(
      'npm ci --offline --no-audit',
      `${BASE}; echo node_modules >> .gitignore; mkdir package
      echo '{"name":"dep","version":"1.0.0"}' > package/package.json; echo 'module.exports = 7' > package/index.js
      tar czf dep.tgz package; rm -r package; echo '{"dependencies":{"dep":"file:dep.tgz"}}' > package.json
      npm install --silent --package-lock-only --offline --no-audit --cache "${top}/npm"`,
    );
    await run.job();

    const later = await run.job({
      change: 'echo 2 > src/a.js; echo 1 > src/b.js; echo 1 > top.js; rm docs/old',
    });
    expect(later).toMatchObject({ used: true });
    expect(later.sh(`node -p 'require("dep")'`)).toBe('7');
    expect((await run.job({ change: 'echo >> package.json' })).note).toMatch(/touches package.json/);
  });

  it('sets up anew when its change touches what the setup depends on', async () => {
    const run = newRun(
      'mkdir out tools; . ./prepare.sh; test -f wish; cat deps.txt schemas/*.proto > out/built; ln docs/old out/',
      `${BASE}; echo 'test -f src/local.cfg' > prepare.sh`,
    );
    await run.job();

    const edited = await run.job({ change: 'echo 2 > deps.txt' });
    expect(edited.sh('cat out/built')).toBe('2\n1');
    const changes = {
      'schemas/b.proto': 'touch schemas/b.proto',
      'docs/old': 'echo new > docs/old',
      'src/requirements-dev.txt': 'touch src/requirements-dev.txt',
      '.env': 'touch .env',
      tools: 'mkdir tools; touch tools/own',
      wish: 'touch wish',
      'src/local.cfg': 'touch src/local.cfg',
    };
    for (const [path, change] of Object.entries(changes)) {
      expect((await run.job({ change })).note).toBe(`no snapshot was used: the change touches ${path}`);
    }
  });

  it.each([
    ['copies a file without reading it', 'echo old > copy', 'echo new > docs/old', /touches docs\/old/],
    ['asks git for the files', 'git ls-files > list', 'touch src/b.js', /through git/],
    ['asks git for the history', 'git log > log', 'touch src/b.js', /through git/],
  ])('notices a setup that %s', async (_, command, change, reason) => {
    const run = newRun(command);
    await run.job();
    expect((await run.job()).used).toBe(true);
    expect((await run.job({ change })).note).toMatch(reason);
  });

  it.each([
    ['damaged', (parts) => (parts[2] = Buffer.from(parts[2]).fill(7, 100, 200))],
    ['gone', (parts) => delete parts[2]],
    ['no manifest', (parts) => (parts[0] = Buffer.from('?'))],
  ])('sets up in a clean checkout when a part is %s', async (_, spoil) => {
    const run = newRun('mkdir out && head -c 3000000 /dev/urandom > out/big');
    await run.job();
    spoil(run.parts);

    const later = await run.job();
    expect(later.used).toBe(false);
    expect(later.sh('wc -c < out/big; ls -A ../..')).toBe('3000000\ncheckout\noutput.fifo');
  });
});

describe('no snapshot is kept of a setup that', () => {
  it.each([
    ['starts a background process', 'sleep 60 &', /leaves a process running/],
    [
      'starts a daemon',
      'mkfifo up; setsid sh -c "cd /; echo \\$\\$ > \\"$PWD/up\\"; exec sleep 60" & cat up > pid',
      /process/,
    ],
    ["keeps the checkout's path in HOME", 'pwd > ~/project', /project ties it/],
  ])('%s', async (_, command, reason) => {
    const run = newRun(command);
    for (const job of [await run.job(), await run.job()]) {
      job.sh('if test -f pid; then kill $(cat pid); fi');
      expect(job).toMatchObject({ used: false, note: expect.stringMatching(reason) });
    }
  });

  it('fails', async () => {
    const run = newRun('touch half; false');
    await run.job();
    expect(run.parts).toEqual([]);
  });
});
