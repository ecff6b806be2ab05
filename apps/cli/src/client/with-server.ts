import type { Command } from 'commander';
import { type Context, contextOf } from '../context.ts';
import type { Unfinished } from '../server/temporary-server.ts';
import { warn } from '../terminal/output.ts';
import { ApiClient } from './api-client.ts';
import { serverOf } from './server-choice.ts';

export interface OwnServer {
  /** It ends with this command. */
  readonly isTemporary: boolean;
}

interface Needs extends Unfinished {
  /** It works on files that only this machine has. */
  localFiles?: boolean;
  /** It starts no work, so it need not wait for the end of another command's server. */
  onlyReads?: boolean;
}

/**
 * Gives a command the API, whether or not a server is running: if none is, this process is one until `use` is done.
 * It must be the command's last act, since the process may end with it.
 */
export async function withServer(
  command: Command,
  use: (api: ApiClient, server: OwnServer) => Promise<void>,
  { localFiles = false, onlyReads = false, ...unfinished }: Needs = {},
): Promise<void> {
  const context = contextOf(command);
  const { url, remote } = serverOf(context);
  if (remote) {
    const api = ApiClient.for(context);
    if (!localFiles || (await api.server()).sandbox === 'local') return use(api, { isTemporary: false });
    warn(`note: ${url} cannot see your files, so this runs here, with this machine's profiles and keys.`);
  }
  const running = onlyReads ? context.data.runningServer() : null;
  if (running?.temporary)
    return use(new ApiClient(running.url, null, { remote: false }), { isTemporary: false });
  return withOwnServer(context, use, unfinished);
}

/** As `withServer`, but always on this data directory. */
export async function withOwnServer(
  context: Context,
  use: (api: ApiClient, server: OwnServer) => Promise<void>,
  unfinished: Unfinished = {},
): Promise<void> {
  const { lockUnlessServed } = await import('../server/directory-lock.ts');
  const held = await lockUnlessServed(context.data);
  if (!('lock' in held)) {
    const { url, token, certificate } = held.server;
    const api = serverOf(context).remote
      ? new ApiClient(url, token, { remote: false, certificate })
      : ApiClient.for(context);
    return use(api, { isTemporary: false });
  }
  try {
    using _lock = held.lock;
    const { startTemporaryServer } = await import('../server/temporary-server.ts');
    await using server = await startTemporaryServer(context, unfinished);
    await use(new ApiClient(server.url, null, { remote: false }), { isTemporary: true });
  } finally {
    // All is closed, but BullMQ on PostgreSQL leaves timers that run for up to five seconds.
    setTimeout(() => process.stdout.write('', () => process.exit())).unref();
  }
}
