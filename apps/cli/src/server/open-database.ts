import type { Database } from '@amelia/store';
import { startEmbeddedServer } from '@amelia/store/embedded';
import type { Context } from '../context.ts';

/** For the embedded database, the caller must hold the data directory's lock. */
export async function openDatabase(context: Context): Promise<Database> {
  return (await unconnectedDatabase(context)).connectOrClose();
}

/** The embedded database starts on its own thread at once, while this one loads the store and does what else it can. */
export async function unconnectedDatabase({ environment, data }: Context): Promise<Database> {
  const url = environment.AMELIA_DATABASE_URL;
  const location = url
    ? ({ kind: 'postgresql', url } as const)
    : ({ kind: 'embedded', server: startEmbeddedServer(data.path('database')) } as const);
  return (await import('@amelia/store')).Database.at(location);
}
