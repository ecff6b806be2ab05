import { stripVTControlCharacters } from 'node:util';
import { expect, it } from 'vitest';
import { agentsView, stepsView } from './record-views.ts';

const lastCells = (lines) =>
  lines.slice(1).map((line) => stripVTControlCharacters(line).trim().split(/ {2,}/).at(-1));

it.each([
  [
    [undefined, 2, 1],
    ['ls', 'Task 2: ls', 'Task 1: ls'],
  ],
  [
    [undefined, 1, 1],
    ['ls', 'ls', 'ls'],
  ],
])("names a step's task where there are several: %j", (tasks, shown) => {
  const step = { role: 'developer', model: 'model', summary: 'ls' };
  const steps = tasks.map((plan_task, index) => ({ ...step, step: index + 1, plan_task }));

  expect(lastCells(stepsView(steps))).toEqual(shown);
});

it("gives an agent's task of the plan, or what its parent asked of it", () => {
  const agent = { id: 'main', role: 'developer', depth: 0, status: 'working', steps: 1, task: null };
  const agents = [
    { ...agent, plan_task: 1 },
    { ...agent, plan_task: 3 },
    { ...agent, id: 'scout', role: 'agent', depth: 1, task: 'Find the callers.' },
  ];

  expect(lastCells(agentsView(agents))).toEqual(['Task 1', 'Task 3', 'Find the callers.']);
});
