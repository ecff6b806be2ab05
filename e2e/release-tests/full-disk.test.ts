import { createHash } from 'node:crypto';
import { cpSync } from 'node:fs';
import { say, workflowScript, writeFile } from '@amelia/scripted-model';
import { describe, expect, it } from 'vitest';
import { succeeded } from '../support/api.ts';
import { eventually } from '../support/eventually.ts';
import { Installation } from '../support/installation.ts';
import { startServers } from '../support/servers.ts';
import { LACKS_MOUNTS, SmallDisk } from '../support/small-disk.ts';

/** So that a job whose lease could not be renewed is soon taken up again. */
const SHORT_LEASE = { AMELIA_LEASE_SECONDS: '5' };

/** 8 kB that the database cannot compress. */
const textOf = (seed) => createHash('shake256', { outputLength: 4_000 }).update(String(seed)).digest('hex');

/** Fills the disk while a Developer's second call is under way, and queues workflows until one is refused. */
async function outlastFullDisk(amelia, disk, crash) {
  const full = Promise.withResolvers();
  let isAsked = false;
  amelia.model.script = workflowScript({
    async developer({ step }) {
      isAsked ||= step === 1;
      if (step === 1) await full.promise;
      return [
        writeFile('before.txt', textOf('before')),
        writeFile('during.txt', textOf('during')),
        say('Done.'),
      ];
    },
  });
  await amelia.start();
  const repository = amelia.repository();
  const workflow = await amelia.workflow(repository, { activate: true });
  await workflow.approvePlan();
  await eventually("the Developer's second call", () => isAsked);

  const acknowledged = new Map();
  let asked = 0;
  const queue = async () => {
    const issue = { issue_id: `Q-${++asked}`, task_title: 'Wait', task_description: textOf(asked) };
    const answer = await amelia.api.post('/workflows', {
      ...issue,
      worktree_path: repository.path,
      start: false,
    });
    if (answer.status === 201) acknowledged.set(answer.body.id, issue.task_description);
    return answer;
  };
  succeeded(await queue());
  const eventsBefore = await workflow.events();

  disk.fill();
  let answer;
  do answer = await queue();
  while (answer.status === 201 && asked < 100);
  expect(answer).toMatchObject({
    status: 503,
    body: { error: expect.stringMatching(/disk is full\. Free some space/) },
  });
  // The reply comes only now, when no table has room for it.
  full.resolve();
  await eventually('the reply', () => amelia.model.calls.at(-1).repliedAt);
  for (let tries = 0; tries < 10; tries++) await queue();

  disk.free();
  await eventually('work to be taken again', async () => (await queue()).status === 201);
  // A job whose own files could not be written has failed, and says why.
  await eventually('the workflow to complete', async () => {
    const { status, failure_reason } = await workflow.detail();
    if (status !== 'failed') return status === 'completed';
    expect(failure_reason).toMatch(/no space left on device/i);
    succeeded(await workflow.act('resume'));
  });
  const [branch] = repository.deliveredBranches();
  for (const name of ['before', 'during'])
    expect(repository.git('show', `${branch}:${name}.txt`)).toBe(textOf(name));

  // What follows is read from the disk, and from nobody's memory.
  await crash();
  expect((await workflow.events()).slice(0, eventsBefore.length)).toEqual(eventsBefore);
  expect(succeeded(await amelia.api.get('/workflows?status=pending')).total).toBe(acknowledged.size);
  for (const [id, description] of acknowledged)
    expect(JSON.stringify(succeeded(await amelia.api.get(`/workflows/${id}`)))).toContain(description);
}

describe.skipIf(LACKS_MOUNTS)(
  'a full disk is named as the cause, loses nothing, and work goes on after it',
  () => {
    it('under the data directory', async () => {
      await using disk = await SmallDisk.mount();
      await using amelia = await Installation.create({
        layout: 'embedded',
        env: { ...SHORT_LEASE, AMELIA_DATA_DIR: disk.path },
      });
      cpSync(process.env.AMELIA_E2E_DATABASE_TEMPLATE, disk.fromOutside('database'), { recursive: true });
      amelia.command = disk.inside(amelia.command);

      await outlastFullDisk(amelia, disk, async () => {
        await amelia.stop('SIGKILL');
        await amelia.start();
      });
    });

    it('under PostgreSQL', async () => {
      await using disk = await SmallDisk.mount();
      await using running = new AsyncDisposableStack();
      const servers = running.adopt(await startServers(disk), ({ stop }) => stop());
      const env = { AMELIA_DATABASE_URL: await servers.createDatabase(), AMELIA_REDIS_URL: servers.redisUrl };
      await using amelia = await Installation.create({ layout: 'embedded', env: { ...SHORT_LEASE, ...env } });

      await outlastFullDisk(amelia, disk, async () => {
        await servers.restartPostgres();
        await eventually('the database', async () => (await amelia.api.get('/workflows')).status === 200);
      });
    });
  },
);
