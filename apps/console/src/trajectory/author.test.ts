import { expect, it } from 'vitest';
import { authorOf } from './author.ts';

const [oneTask, twoTasks] = [{ progress: [{}] }, { progress: [{}, {}] }];

it.each([
  ['Architect', { role: 'architect' }, twoTasks],
  ['Developer', { role: 'developer', plan_task: 1 }, oneTask],
  ['Reviewer, task 2', { role: 'reviewer', plan_task: 2 }, twoTasks],
  ['main', { role: 'agent' }, { kind: 'autonomous' }],
  ['scout', { role: 'agent', agent_id: 'scout' }, { kind: 'autonomous' }],
])('names the author of a step: %s', (name, step, run) => expect(authorOf(step, run)).toBe(name));
