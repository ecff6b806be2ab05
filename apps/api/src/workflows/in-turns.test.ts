import { expect, it } from 'vitest';
import { inTurns } from './in-turns.ts';

it("starts every repository's oldest workflow before any repository's second", () => {
  const queued = ['a1', 'a2', 'a3', 'b1', 'a4', 'c1', 'b2'];
  expect(inTurns(queued, ([repository]) => repository)).toEqual(['a1', 'b1', 'c1', 'a2', 'b2', 'a3', 'a4']);
});
