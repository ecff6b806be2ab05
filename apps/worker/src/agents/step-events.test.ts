import { expect, it } from 'vitest';
import { sandboxNews, stepEvents } from './step-events.ts';

const told = (...entries) =>
  stepEvents({ id: 'job', role: 'agent' }, entries).map(({ event_type, message, data }) => [
    event_type,
    data.agent_id,
    message,
  ]);

it('tells of the agents that end with the one above them', () => {
  const end = {
    type: 'agent_end',
    agent: 'a',
    status: 'failed',
    text: `No\nway ${'x'.repeat(500)}`,
    cancelled: ['b'],
  };
  expect(told(end)).toEqual([
    ['agent_ended', 'a', expect.stringMatching(/^a failed: No way x{1,200}…$/)],
    ['agent_ended', 'b', 'b was cancelled, since a has ended'],
  ]);
});

it('tells once of a crash that a whole tree recovers from', () => {
  const takeovers = [undefined, 'a', 'b'].map((agent) => ({ type: 'takeover', agent, call_id: null }));
  expect(told(...takeovers).map(([type]) => type)).toEqual(['job_recovered']);
});

it("names the task in a sandbox's news only where that runs beside others", () => {
  const dataOf = (assignment) =>
    sandboxNews({ id: 'job', role: 'developer', assignment }, 'sandbox_lost', 'It is gone').data;
  expect(dataOf({ task_index: 1, lacks: [1] })).toEqual({ job_id: 'job', task: 2 });
  expect(dataOf({ task_index: 1 })).toEqual({ job_id: 'job' });
});
