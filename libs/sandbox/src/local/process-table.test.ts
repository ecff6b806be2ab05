import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { parsePs } from './process-table.ts';

it('takes the marker from the environment in a ps listing, never from the arguments', () => {
  const plain = [
    '  10  1  10 Ss  sleep 600',
    '  11  9  11 S+  grep ID=abc',
    '  12  1  12 S   node',
    '  13 10  10 Z   (sh)',
  ];
  const environments = [' HOME=/a b ID=abc', ' HOME=/a', ' ID=abcd', ''];
  const withEnvironment = plain.map((line, index) => line + environments[index]);

  expect(parsePs(withEnvironment.join('\n'), plain.join('\n'), 'ID=abc')).toEqual([
    { pid: 10, parent: 1, group: 10, isMarked: true },
    { pid: 11, parent: 9, group: 11, isMarked: false },
    { pid: 12, parent: 1, group: 12, isMarked: false },
  ]);
});

it('reads every process of a ps listing, whatever its arguments look like', async () => {
  const id = fc.integer({ min: 2, max: 99_999 });
  const process = fc.record({ pid: id, parent: id, group: id, isMarked: fc.boolean() });
  const words = fc.array(fc.constantFrom('ID=abc', '7', 'Z', '  ', 'é', '(sh)'));
  const table = fc.uniqueArray(fc.tuple(process, words), { selector: ([{ pid }]) => pid });
  const property = fc.property(table, (rows) => {
    const plain = rows.map(
      ([{ pid, parent, group }, args]) => ` ${pid}  ${parent} ${group} S+  x ${args.join(' ')}`,
    );
    const whole = rows.map(([{ isMarked }], index) => `${plain[index]} ID=abc${isMarked ? '' : 'd'} HOME=/a`);

    expect(parsePs(whole.join('\n'), plain.join('\n'), 'ID=abc')).toEqual(rows.map(([entry]) => entry));
  });
  await fc.assert(property, { seed: 2 });
});
