import { expect, it } from 'vitest';
import { begunTasks, taskWithAllWork } from './progress.ts';

const SIDE_BY_SIDE = [
  { title: 'Schema', round: 2, activity: 'developing' },
  { title: 'Routes', round: 0 },
  { title: 'Docs', round: 1, activity: 'awaiting_merge' },
];

it('keeps the number of a task that began before an earlier one', () => {
  expect(begunTasks(SIDE_BY_SIDE)).toMatchObject([
    { number: 1, title: 'Schema' },
    { number: 3, title: 'Docs' },
  ]);
});

it("takes the last task's files for all the work, unless tasks run side by side", () => {
  expect(taskWithAllWork([{ round: 1 }, { round: 2 }, { round: 0 }])).toBe(2);
  expect(taskWithAllWork(SIDE_BY_SIDE)).toBeUndefined();
});
