import { agentOf } from '@amelia/contracts';
import {
  agentNameOf,
  awaitEvent,
  bash,
  say,
  sendMessage,
  spawnAgent,
  together,
  treeScript,
} from '@amelia/scripted-model';
import { expect, it } from 'vitest';
import { succeeded } from '../support/api.ts';
import { eventually } from '../support/eventually.ts';
import { Run } from '../support/run.ts';
import { never, sharedInstallation } from '../support/suite.ts';

let amelia;
sharedInstallation((one) => (amelia = one), { replicas: 1 });

const TASK = { kind: 'agent', task: 'Delegate', report: false };
const callsOf = (agent) => amelia.model.calls.filter(({ request }) => agentNameOf(request) === agent);

async function start(request, agents) {
  const repository = amelia.repository();
  amelia.model.script = treeScript(agents);
  const profile = await amelia.profile();
  return {
    repository,
    run: await Run.start(amelia.api, { ...request, profile, worktree_path: repository.path }),
  };
}

it("gives a person's message to the sub-agent that it names, once, and pauses a tree that waits", async () => {
  const { run, repository } = await start(TASK, {
    main: [
      together(spawnAgent('early'), awaitEvent()),
      together(spawnAgent('late'), awaitEvent()),
      say('Done.'),
    ],
    early: [say('Done.')],
    late: [awaitEvent(600), together(bash('echo heard >> log'), awaitEvent(600)), say('Done.')],
  });
  const waits = (steps) =>
    eventually('the sub-agent to wait', async () => {
      // Counted first, or the status could still be that of the wait before.
      if (callsOf('late').length !== steps) return false;
      const { agents } = succeeded(await amelia.api.get(`/runs/${run.id}/agents`));
      return agents.at(-1).status === 'waiting';
    });
  await waits(1);

  expect(await run.act('steer', { message: 'Hi', agent: 'early' })).toMatchObject({
    status: 422,
    body: { error: 'The agent early has ended. Send it to one of: main, late.' },
  });
  expect((await run.act('steer', { message: 'Hi', agent: 'nobody' })).status).toBe(400);
  expect((await amelia.cli(['steer', 'First', run.id, '--agent', 'late'])).status).toBe(0);
  await waits(2);
  succeeded(await run.act('pause'));
  await run.reaches('paused');
  succeeded(await run.act('steer', { message: 'Second', agent: 'late' }));
  succeeded(await run.act('continue'));
  const { result, messages } = await run.reaches('completed');

  const [{ entries }] = await run.record();
  expect(
    entries.filter(({ message }) => message).map((entry) => [agentOf(entry), entry.message.text]),
  ).toEqual([
    ['late', 'First'],
    ['late', 'Second'],
  ]);
  expect(messages).toMatchObject(Array(2).fill({ to: 'late', delivered: { role: 'agent' } }));
  expect([callsOf('main').length, callsOf('late').length]).toEqual([3, 3]);
  expect(repository.git('show', `${result.delivery.branch}:log`)).toBe('heard');
});

it('stops a whole tree at its one budget, and goes on with it', async () => {
  const dear = (reply) => ({ ...reply, costUsd: 0.2 });
  const { run } = await start(
    { ...TASK, budget_usd: '0.5' },
    {
      main: [together(spawnAgent('a'), spawnAgent('b')), say('Done.')],
      '*': [...[1, 2, 3].map((n) => dear(bash(`echo ${n} >> log`))), say('Done.')],
    },
  );

  expect(await run.reaches('failed')).toMatchObject({ budget_stop: { budget: { scope: 'run' } } });
  expect((await run.events()).map(({ event_type }) => event_type)).not.toContain('agent_ended');
  succeeded(await run.act('resume', { budget_usd: '10' }));
  await run.reaches('completed');

  expect([callsOf('a').length, callsOf('b').length]).toEqual([4, 4]);
});

it("ends a chat's turn only when its sub-agents have, and every call with the run", async () => {
  const { run } = await start(
    { kind: 'chat', message: 'Hello' },
    {
      main: [
        together(spawnAgent('a'), awaitEvent()),
        say('It is done.'),
        together(sendMessage('a', 'Again'), spawnAgent('b')),
        say('Under way.'),
      ],
      a: [say('Done.')],
      b: ({ request }) => never(request.signal),
    },
  );
  expect((await run.reaches('idle')).reply).toBe('It is done.');

  succeeded(await run.act('steer', { message: 'More' }));
  await eventually('both to have called', () => callsOf('b').length === 1 && callsOf('main').length === 4);
  expect(JSON.stringify(callsOf('main')[3].request.messages)).toContain('a has ended');
  expect((await run.detail()).status).toBe('in_progress');
  succeeded(await run.act('cancel'));

  await eventually("the sub-agent's call to end", () => callsOf('b')[0].aborted);
});
