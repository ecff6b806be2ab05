import { expect, it } from 'vitest';
import { firstOpen } from './first-open.ts';

it.each([
  ['every job that is at work', ['completed', 'running', 'running', 'queued'], null, ['1', '2']],
  ['the last job, once none is at work', ['completed', 'failed'], null, ['1']],
  ['only the job that the address names', ['completed', 'running'], '0', ['0']],
])('opens %s', (_, statuses, focus, expected) => {
  const jobs = statuses.map((status, index) => ({ id: String(index), status }));
  expect(firstOpen(jobs, focus).map(({ id }) => id)).toEqual(expected);
});
