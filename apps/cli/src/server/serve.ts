import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { AmeliaError } from '@amelia/contracts';
import type { Context } from '../context.ts';
import { print } from '../terminal/output.ts';
import { lockUnlessServed } from './directory-lock.ts';
import { type ListenFlags, listeningOf, localUrl } from './listening.ts';
import { unconnectedDatabase } from './open-database.ts';
import { stopRequested } from './signals.ts';
import { welcome } from './welcome.ts';

export interface ServeOptions extends ListenFlags {
  dashboard?: boolean;
}

/** Runs api, events and every role's worker in this process, until it is asked to stop. */
export async function serveAll(context: Context, options: ServeOptions): Promise<void> {
  const { data } = context;
  const listening = listeningOf(options, context.environment);
  const { host, port, tls, isExposed } = listening;
  await using running = new AsyncDisposableStack();
  const held = await lockUnlessServed(data);
  if ('server' in held) {
    const { url, pid } = held.server;
    throw new AmeliaError(
      'UNAVAILABLE',
      `A server is already running on ${data.root}, at ${url} (process ${pid}). Use that one, or choose another --data-dir.`,
    );
  }
  running.use(held.lock);
  const stop = stopRequested();
  const [database, { compose }, { terminalLog }] = await Promise.all([
    unconnectedDatabase(context),
    import('./compose.ts'),
    import('./logs.ts'),
  ]);
  running.defer(() => database.close());
  const { Profiles, Settings } = await import('@amelia/store');

  const token = isExposed ? (context.environment.AMELIA_TOKEN ?? keptToken(context)) : null;
  const service = await compose({
    context,
    database,
    log: terminalLog(context),
    host,
    port,
    tls,
    token,
    dashboard: options.dashboard,
  });
  running.defer(() => service.stop());

  data.recordServer({
    url: localUrl(listening, service.port),
    pid: process.pid,
    token,
    certificate: tls?.publicPart,
  });
  running.defer(() => data.forgetServer());
  print(
    ...welcome({
      context,
      listening,
      port: service.port,
      token,
      profile: await new Profiles(database).find(null),
      hasPublicView: (await new Settings(database).get()).public_view,
    }),
  );
  await stop;
}

/** The same at every start, so that a restart locks nobody out. */
function keptToken({ data }: Context): string {
  const file = data.path('token');
  const kept = existsSync(file) ? readFileSync(file, 'utf8').trim() : '';
  const token = kept || randomBytes(32).toString('base64url');
  if (!kept) writeFileSync(file, token, { mode: 0o600 });
  return token;
}
