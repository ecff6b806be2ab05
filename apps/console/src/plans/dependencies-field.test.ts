import { expect, it } from 'vitest';
import { dependenciesField, dependenciesIn, dependenciesProblem, renumbered } from './dependencies-field.ts';

it.each([[undefined], [[]], [[1, 12]]])('reads %j back from its field', (numbers) => {
  expect(dependenciesIn(dependenciesField(numbers))).toEqual(numbers);
});

it('takes no words for numbers', () => {
  expect(['the first', '-1', ' None ', '1 2'].map((one) => !dependenciesProblem(one))).toEqual([
    false,
    false,
    true,
    true,
  ]);
});

it.each([
  ['1, 3', [2, 1, 3, 4], '2, 3'],
  ['1, 3', [1, 3, 4], '1, 2'],
  ['1, 2', [1, 3, 4], ''],
  ['none', [2, 1], 'none'],
])('keeps "%s" on the same tasks in the order %j', (field, order, expected) => {
  expect(renumbered(field, order)).toBe(expected);
});
