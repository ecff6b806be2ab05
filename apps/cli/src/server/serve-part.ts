import { AmeliaError, messageOf } from '@amelia/contracts';
import type { Log } from '@amelia/service';
import { checkRedis, type Database, Settings } from '@amelia/store';
import type { WorkerRole } from '@amelia/worker';
import type { Context } from '../context.ts';
import type { PartName } from './compose.ts';
import { listeningOf, localUrl } from './listening.ts';
import { serviceLog } from './logs.ts';
import { openDatabase } from './open-database.ts';
import type { ServeOptions } from './serve.ts';
import { stopRequested } from './signals.ts';
import { StartupWait } from './startup-wait.ts';

export interface PartOptions extends ServeOptions {
  role?: WorkerRole[];
}

/** Runs the api, the events service or a worker alone, until it is asked to stop. */
export async function servePart(context: Context, part: PartName, options: PartOptions): Promise<void> {
  const { AMELIA_DATABASE_URL, AMELIA_TOKEN = null } = context.environment;
  if (!AMELIA_DATABASE_URL) {
    throw new AmeliaError(
      'VALIDATION_ERROR',
      'Separate processes need PostgreSQL. Set AMELIA_DATABASE_URL, or use `amelia dev`.',
    );
  }
  const listening = listeningOf(options, context.environment);
  const { host, tls, isExposed } = listening;
  if (isExposed && !AMELIA_TOKEN) {
    throw new AmeliaError(
      'VALIDATION_ERROR',
      `${options.bindAll ? '--bind-all' : `Listening on ${host}`} needs a token that all processes share. Set AMELIA_TOKEN.`,
    );
  }
  context.data.create();
  const log = serviceLog(context);
  const stop = stopRequested().then(() => log.info({ part }, 'Stopping'));
  await using running = new AsyncDisposableStack();
  try {
    // The process ends next, and with it a try that is under way. A migration is then rolled back.
    const ready = await Promise.race([
      stop,
      Promise.all([reachServers(context, part, log), import('./compose.ts')]),
    ]);
    if (!ready) return;
    const [database, { compose }] = ready;
    running.defer(() => database.close());

    const { port: apiPort } = await new Settings(database).get();
    const port = listening.port ?? { api: apiPort, events: apiPort + 1, worker: 0 }[part];
    const token = isExposed ? AMELIA_TOKEN : null;
    const service = await compose({
      context,
      database,
      log,
      host,
      port,
      tls,
      token,
      // A console asks its own server for events, unless an Ingress sends that path elsewhere.
      parts: part === 'api' && options.dashboard ? ['api', 'events'] : [part],
      dashboard: options.dashboard,
      roles: options.role,
    });
    running.defer(() => service.stop());
    log.info({ part, url: localUrl(listening, service.port) }, 'Listening');
  } catch (error) {
    log.error({ part, error: messageOf(error) }, 'The service cannot start');
    throw error;
  }
  await stop;
}

/** Only a worker needs the queue. The api starts without it, and can then tell `amelia doctor` so. */
async function reachServers(context: Context, part: PartName, log: Log): Promise<Database> {
  const { AMELIA_REDIS_URL, AMELIA_STARTUP_WAIT_SECONDS } = context.environment;
  const wait = new StartupWait(AMELIA_STARTUP_WAIT_SECONDS, log);
  if (part === 'worker' && AMELIA_REDIS_URL)
    await wait.for('Valkey or Redis', () => checkRedis(AMELIA_REDIS_URL));
  return wait.for('PostgreSQL', () => openDatabase(context));
}
