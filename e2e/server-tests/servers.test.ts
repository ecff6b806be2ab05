import { bash, roleOf, say, workflowScript } from '@amelia/scripted-model';
import pg from 'pg';
import { describe, expect, it } from 'vitest';
import { EventSocket } from '../support/event-socket.ts';
import { eventually } from '../support/eventually.ts';
import { Installation } from '../support/installation.ts';
import { sharedInstallation } from '../support/suite.ts';

let amelia;
sharedInstallation((one) => (amelia = one), {
  layout: 'processes',
  replicas: 1,
  env: { AMELIA_LEASE_SECONDS: '10' },
});

async function connect() {
  const client = new pg.Client(amelia.env.AMELIA_DATABASE_URL);
  await client.connect();
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.end() });
}

describe('1: PostgreSQL is the only truth', () => {
  it('puts back a job whose ticket was lost with Valkey', async () => {
    await using database = await connect();
    const [{ program: architect }] = amelia.running('architect');
    architect.child.kill('SIGSTOP');
    const workflow = await amelia.workflow(amelia.repository());
    // As if a worker had sent the ticket just before Valkey was emptied.
    await database.query('UPDATE jobs SET dispatches = 1, dispatched_at = now() WHERE run_id = $1', [
      workflow.id,
    ]);
    await amelia.servers.emptyValkey();
    architect.child.kill('SIGCONT');

    await workflow.reaches('blocked');
    expect(amelia.model.calls).toHaveLength(1);
  });

  it('goes on from an approval that was stored while no worker ran', async () => {
    const workflow = await amelia.workflow(amelia.repository());
    await workflow.reaches('blocked');
    await amelia.stop('SIGKILL', amelia.running('developer'));
    await workflow.approvePlan();
    await amelia.servers.emptyValkey();
    await amelia.start(amelia.running('developer'));

    await workflow.reaches('completed');
    expect(
      (await workflow.events()).filter(({ event_type }) => event_type === 'approval_required'),
    ).toHaveLength(1);
  });

  it('holds a reply through an outage of PostgreSQL that outlasts the lease, and does not buy it again', async () => {
    const downMs = amelia.env.AMELIA_LEASE_SECONDS * 1_000;
    const repository = amelia.repository();
    let restarted;
    amelia.model.script = workflowScript({
      developer: async () => {
        await (restarted ??= amelia.servers.restartPostgres(downMs));
        return [bash('echo once >> log'), say('Done')];
      },
    });
    using client = await EventSocket.open(amelia.urlsOf('events')[0]);
    const workflow = await amelia.workflow(repository);
    await workflow.approvePlan();
    await eventually('the end', () => client.events.at(-1)?.event_type === 'workflow_completed');

    expect(amelia.model.calls.filter(({ request }) => roleOf(request) === 'developer')).toHaveLength(2);
    // The reply can be stored in time by luck. That nobody claimed the job again shows that the lease held.
    await using database = await connect();
    const claims = `SELECT fence FROM jobs WHERE run_id = $1 AND role = 'developer'`;
    expect((await database.query(claims, [workflow.id])).rows).toEqual([{ fence: 1 }]);
    expect(repository.git('show', 'amelia/TASK-1:log')).toBe('once');
    expect(client.events).toEqual(await workflow.events());
  });
});

describe('12: no event is missed', () => {
  it('shows no later event before an earlier one that is slow to commit', async () => {
    const slow = await amelia.workflow(amelia.repository(), {}, { start: false });
    const quick = await amelia.workflow(amelia.repository(), {}, { start: false });
    using client = await EventSocket.open(amelia.urlsOf('events')[0]);
    await using writer = await connect();
    await writer.query('BEGIN');
    await writer.query(
      `INSERT INTO events (run_id, event_type, agent, message, data) VALUES ($1, 'slow', 'system', '', '{}')`,
      [slow.id],
    );

    const cancelling = quick.act('cancel');
    const isWaiting = async () => (await writer.query('SELECT FROM pg_locks WHERE NOT granted')).rowCount > 0;
    await eventually(
      'the later writer to wait or get through',
      async () => client.events.length > 0 || isWaiting(),
    );
    await writer.query('COMMIT');
    await cancelling;

    await eventually('the cancel', () => client.events.at(-1)?.event_type === 'workflow_cancelled');
    expect(client.events.map(({ event_type }) => event_type)).toEqual([
      'slow',
      'stage_changed',
      'workflow_cancelled',
    ]);
  });
});

it('tells a follower that asks an api with no console for live events where to look', async () => {
  const { id } = await amelia.workflow(amelia.repository(), {}, { start: false });
  const bare = { args: ['service', 'api', '--no-dashboard'], port: 0 };
  await amelia.start([bare]);
  const env = { AMELIA_URL: `http://127.0.0.1:${bare.port}`, AMELIA_EVENTS_URL: '' };
  const { status, stderr } = await amelia.cli(['logs', '--follow', id], { env });
  await amelia.stop('SIGTERM', [bare]);
  expect({ status, stderr }).toEqual({
    status: 1,
    stderr: expect.stringMatching(/^error: .*AMELIA_EVENTS_URL/),
  });
});

it('keeps its queues in PostgreSQL when there is no Valkey', async () => {
  await using alone = await Installation.start({ layout: 'postgres', env: { AMELIA_REDIS_URL: '' } });
  const workflow = await alone.workflow(alone.repository());
  await workflow.approvePlan();
  expect((await workflow.reaches('completed')).branch).toBe('amelia/TASK-1');
});

it('says in one line that Valkey refuses its password', async () => {
  const env = { AMELIA_REDIS_URL: amelia.env.AMELIA_REDIS_URL.replace(/:[^:]*@/, ':mistyped@') };
  const { status, stderr } = await amelia.cli(['service', 'worker'], { env });
  expect(status).toBe(1);
  expect(stderr).toMatch(/^error: (?!.*mistyped).*WRONGPASS.*AMELIA_REDIS_URL.*\n$/);
});
