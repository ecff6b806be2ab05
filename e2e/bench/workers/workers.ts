import { setTimeout as sleep } from 'node:timers/promises';
import { workflowScript } from '@amelia/scripted-model';
import { Api, succeeded, type Workflow } from '../../support/api.ts';
import { eventually } from '../../support/eventually.ts';
import { Installation } from '../../support/installation.ts';
import { short } from '../support/benchmark.ts';
import type { Figure } from '../support/figures.ts';
import { startGitHost, startHosted } from '../support/hosted.ts';
import { type Connection, connect, numberFrom } from '../../support/postgres.ts';
import { startService } from '../support/service.ts';

export interface Load {
  /** Of each worker. */
  slots: number;
  /** The busy repository's jobs. */
  backlog: number;
}

const WORKER = ['worker', '--role', 'architect'];
/** For a job beyond the slots to show itself. */
const WATCH_MS = short ? 500 : 3_000;
const DRAINING_MS = 10 * 60_000;

/** One repository fills the queue. The model answers none until both workers are full and another repository waits. */
export async function workerFigures({ slots, backlog }: Load): Promise<Figure[]> {
  await using git = await startGitHost();
  const env = { ...git.env, AMELIA_WORKER_CONCURRENCY: String(slots) };
  await using amelia = await Installation.create({ layout: 'postgres', env });
  const answers = Promise.withResolvers<void>();
  const script = workflowScript();
  let asked = 0;
  amelia.model.script = async (...call) => {
    asked++;
    await answers.promise;
    return script(...call);
  };

  await using server = await startService(amelia, ['api']);
  await using sql = await connect(amelia.env.AMELIA_DATABASE_URL);
  const api = new Api(() => [server.url]);
  succeeded(
    await api.post('/profiles', { name: 'p', model: 'scripted/model', confine: 'off', activate: true }),
  );
  succeeded(await api.request('PATCH', '/settings', { max_concurrent: backlog + 2 }));
  const [busy, quiet] = [git.repository('busy'), git.repository('quiet')];
  for (let job = 1; job <= backlog; job++) await startHosted(api, busy, `BUSY-${job}`);

  await using workers = new AsyncDisposableStack();
  const inFlightWithOneMore = async (): Promise<number> => {
    const before = asked;
    workers.use(await startService(amelia, WORKER));
    await eventually('the worker to be at work', async () => {
      await sleep(WATCH_MS);
      return (
        asked > before &&
        asked === (await numberFrom(sql, `SELECT count(*) FROM jobs WHERE status = 'running'`))
      );
    });
    return asked;
  };
  const [withOne, withTwo] = [await inFlightWithOneMore(), await inFlightWithOneMore()];

  const lastOfBusy = await startHosted(api, busy, 'BUSY-LAST');
  const newcomer = await startHosted(api, quiet, 'QUIET-1');
  const openedAt = await numberFrom(sql, 'SELECT extract(epoch FROM now())');
  answers.resolve();
  await lastOfBusy.reaches('blocked', DRAINING_MS);
  const [quietTurn, busyTurn] = [
    await turnOf(sql, newcomer, openedAt),
    await turnOf(sql, lastOfBusy, openedAt),
  ];

  const justAhead = "the busy one's just ahead";
  return [
    {
      name: 'Jobs in flight with two workers',
      value: withTwo,
      unit: 'count',
      baseline: { name: 'with one', value: withOne },
      target: { kind: 'floor', atLeast: 2 * withOne },
    },
    {
      name: "Which free slot a quiet repository's job gets",
      value: quietTurn.place,
      unit: 'count',
      baseline: { name: justAhead, value: busyTurn.place },
      // Each worker may have a slot come free at the same moment.
      target: { kind: 'size', under: 3 },
    },
    {
      name: 'Its wait',
      value: quietTurn.waitMs,
      unit: 'ms',
      baseline: { name: justAhead, value: busyTurn.waitMs },
    },
  ];
}

/** Where and when, among the claims since `openedAt`, the workflow's job was claimed. */
async function turnOf(
  sql: Connection,
  { id }: Workflow,
  openedAt: number,
): Promise<{ place: number; waitMs: number }> {
  const claimedAt = '(SELECT running_since FROM jobs WHERE run_id = $1)';
  const ask = (text: string): Promise<number> => numberFrom(sql, text, [id, openedAt]);
  return {
    place: await ask(
      `SELECT count(*) FROM jobs WHERE running_since BETWEEN to_timestamp($2) AND ${claimedAt}`,
    ),
    waitMs: await ask(`SELECT (extract(epoch FROM ${claimedAt}) - $2) * 1000`),
  };
}
