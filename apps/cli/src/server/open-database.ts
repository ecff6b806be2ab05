import type { Database } from '@amelia/store';
import { startEmbeddedServer } from '@amelia/store/embedded';
import type { Context } from '../context.ts';

/** For the embedded database, the caller must hold the data directory's lock. */
export async function openDatabase({ environment, data }: Context): Promise<Database> {
  const url = environment.AMELIA_DATABASE_URL;
  if (url) return (await import('@amelia/store')).Database.open({ kind: 'postgresql', url });
  // The database starts on its own thread while this one loads the store.
  const [server, store] = await Promise.all([
    startEmbeddedServer(data.path('database')),
    import('@amelia/store'),
  ]);
  return store.Database.open({ kind: 'embedded', server });
}
