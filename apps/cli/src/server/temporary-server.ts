import type { Context } from '../context.ts';
import { terminalLog } from './logs.ts';
import { openDatabase } from './open-database.ts';

export interface TemporaryServer extends AsyncDisposable {
  readonly url: string;
}

/** What an earlier server left unfinished, and this one is to go on with. */
export interface Unfinished {
  /** These runs, each with the report on it. */
  takeUp?: readonly string[];
  /** The reports on these runs, and not the runs. */
  takeUpReportsOn?: readonly string[];
}

/**
 * All of Amelia in this process, on a free port of loopback, for the length of one command.
 * Other commands find it, so `amelia cancel` works from another terminal. The caller holds the data directory's lock.
 */
export async function startTemporaryServer(
  context: Context,
  { takeUp = [], takeUpReportsOn = [] }: Unfinished,
): Promise<TemporaryServer> {
  await using starting = new AsyncDisposableStack();
  const [database, { compose }] = await Promise.all([openDatabase(context), import('./compose.ts')]);
  starting.defer(() => database.close());

  const { Inquests, Leases } = await import('@amelia/store');
  const owed = await new Leases(database).runsWithOwedJobs();
  const reports = await Promise.all(
    [...takeUp, ...takeUpReportsOn].map((id) => new Inquests(database).latestReport(id)),
  );
  const wanted = new Set([...takeUp, ...reports.flatMap((report) => report?.run.id ?? [])]);
  const temporary = { runsLeftAlone: owed.difference(wanted) };
  const service = await compose({
    context,
    database,
    log: terminalLog(context, { followsRun: true }),
    port: 0,
    token: null,
    temporary,
  });
  starting.defer(() => service.stop());

  const url = `http://127.0.0.1:${service.port}`;
  context.data.recordServer({ url, pid: process.pid, token: null, temporary: true });
  starting.defer(() => context.data.forgetServer());
  const running = starting.move();
  return { url, [Symbol.asyncDispose]: () => running.disposeAsync() };
}
