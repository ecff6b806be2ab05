import { expect, it } from 'vitest';
import { taskRecipients } from './task-recipients.ts';

const tasks = (activity) => [
  { title: 'Parse', status: 'done' },
  { title: 'Print', status: 'active', activity },
  { title: 'Document', status: 'waiting' },
];

it('offers the tasks that are not done, under their numbers in the plan', () => {
  expect(taskRecipients(tasks('developing'))).toEqual([
    { name: 'task-2', label: 'Task 2: Print' },
    { name: 'task-3', label: 'Task 3: Document' },
  ]);
});

it('offers none where tasks run in turn, since the server would refuse them', () => {
  expect(taskRecipients(tasks(undefined))).toEqual([]);
});
