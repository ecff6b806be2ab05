import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { repository, setTraps, startProject } from '../testing/project.ts';

it("merges a task's own change into a tree that its pack restores, and runs nothing of the repository's", async () => {
  const project = await startProject(repository("seq 9 > a.txt; echo '* merge=trap' > .gitattributes"));
  const ran = setTraps(project.root);
  const head = await project.develop('echo draft > b.txt');
  const tree = await project.develop('echo last >> a.txt', head);
  const onto = await project.develop('sed s/1/first/ a.txt > new; mv new a.txt; echo mended > b.txt', head);

  const merged = await project.changes((changes) => changes.merge({ onto, head, tree }));
  project.packs.push(merged.pack);

  expect(merged.conflicts).toEqual([]);
  expect(await project.inspect(merged.tree, "sed -n '1p;$p' a.txt; cat b.txt")).toBe('first\nlast\nmended');
  expect(readFileSync(ran, 'utf8')).toBe('');
});

it('names a file that one task changed and another removed', async () => {
  const project = await startProject();
  const layers = [
    { tree: await project.develop('echo more >> a.txt') },
    { tree: await project.develop('rm a.txt'), head_tree: null },
  ];
  const stacked = await project.changes((changes) => changes.stack(layers));
  expect(stacked.map(({ conflicts }) => conflicts)).toEqual([[], ['a.txt']]);
});

it("keeps the earlier task's version of a binary file or link that both changed, as the Developer is told", async () => {
  const project = await startProject();
  const change = (word) => project.develop(`printf '\\0${word}' > binary; ln -s ${word} link`);
  const [onto, tree] = [await change('earlier'), await change('later')];

  const merged = await project.changes((changes) => changes.merge({ onto, head: null, tree }));

  expect(merged).toMatchObject({ tree: onto, conflicts: ['binary', 'link'] });
});
