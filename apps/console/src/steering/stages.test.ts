import { expect, it } from 'vitest';
import { isAgentAtWork } from './stages.ts';

it.each([
  ['developing', 'in_progress', true],
  ['awaiting_answer', 'in_progress', true],
  ['awaiting_answer', 'blocked', false],
  ['delivering', 'in_progress', false],
])('knows whether there is an agent to pause: %s, %s', (stage, status, expected) => {
  expect(isAgentAtWork({ stage, status })).toBe(expected);
});
