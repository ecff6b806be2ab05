import { createPatch } from 'diff';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { rowsOf } from './rows.ts';

const fileWith = (hunks, more = {}) => ({
  path: 'a.ts',
  status: 'modified',
  mode_change: null,
  hunks,
  ...more,
});
const sketch = (rows) =>
  rows
    .slice(1, -1)
    .map((row) =>
      row.kind === 'line'
        ? `${row.oldNumber} ${row.newNumber} ${row.text}`
        : (row.comment?.message ?? row.text),
    );

it('puts each comment under its line, and above the file if that line is not shown', () => {
  const file = fileWith(
    '@@ -9,3 +19,3 @@ f()\n kept\n--- old\n+++ new\n @@ -1 +1 @@\n\\ No newline at end of file\n',
  );
  const comments = [
    { path: './a.ts', line: 20, message: 'On it' },
    { path: 'a.ts', line: 10, message: 'Elsewhere' },
    { path: 'b.ts', line: 20, message: 'Another file' },
  ];

  const rows = rowsOf(file, comments, true);

  expect(sketch(rows)).toEqual([
    'Elsewhere',
    '@@ -9,3 +19,3 @@ f()',
    '9 19 kept',
    '10 null -- old',
    'null 20 ++ new',
    'On it',
    '11 21 @@ -1 +1 @@',
    'No newline at end of file',
  ]);
  expect(rows.flatMap(({ counterpart }) => counterpart ?? [])).toEqual(['++ new', '-- old']);
  expect(rowsOf(file, comments, false)).toMatchObject([{ comments: 2 }]);
});

it.each([
  [fileWith('', { binary: true }), /binary/],
  [fileWith(null), /too large/],
  [fileWith('', { status: 'renamed' }), /name changed/],
  [fileWith('', { mode_change: { from: '100644', to: '100755' } }), /100755/],
])('says why a file has no lines', (file, note) => {
  expect(sketch(rowsOf(file, [], true))).toEqual([expect.stringMatching(note)]);
});

it('takes more lines than a call has room for as arguments', () => {
  expect(rowsOf(fileWith(`@@ -0,0 +1,200000 @@\n${'+x\n'.repeat(200_000)}`), [], true).at(-2)).toMatchObject({
    newNumber: 200_000,
  });
});

it('gives each line of any diff the number that it has in its file', async () => {
  const lines = fc.array(fc.constantFrom('a', 'b', '', '+', '-- x', '@@ -1 +1 @@', '\\ x'), {
    size: 'medium',
    maxLength: 30,
  });
  const property = fc.property(lines, lines, (before, after) => {
    const [from, to] = [before, after].map((texts) => texts.map((text) => `${text}\n`).join(''));
    const hunks = /^@@.*/ms.exec(createPatch('a.ts', from, to, '', '', { context: 1 }))?.[0] ?? '';

    const rows = rowsOf(fileWith(hunks), [], true).filter(({ kind }) => kind === 'line');

    for (const { oldNumber, newNumber, text } of rows) {
      if (oldNumber !== null) expect(before[oldNumber - 1]).toBe(text);
      if (newNumber !== null) expect(after[newNumber - 1]).toBe(text);
    }
    const count = (change) => rows.filter((row) => row.change === change).length;
    expect(count('added') - count('deleted')).toBe(after.length - before.length);
  });
  await fc.assert(property, { seed: 5 });
});
