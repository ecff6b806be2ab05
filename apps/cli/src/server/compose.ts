import { fileURLToPath } from 'node:url';
import { api } from '@amelia/api';
import { LOOPBACK } from '@amelia/contracts';
import { events } from '@amelia/events';
import { DEFAULT_PRICES_URL, PriceBook } from '@amelia/ledger';
import { Access, type Log, type RunningService, type ServicePart, startService } from '@amelia/service';
import { type Database, Settings, Tokens, WORKER_ROLES } from '@amelia/store';
import { Trackers } from '@amelia/trackers';
import { worker, type WorkerRole } from '@amelia/worker';
import { BaseCache, GitCredentials } from '@amelia/workspace';
import type { Context } from '../context.ts';
import type { OwnCertificate } from './certificate.ts';
import { sandboxesFor } from './sandboxes.ts';

export type PartName = 'api' | 'events' | 'worker';

export interface Composition {
  context: Context;
  database: Database;
  log: Log;
  host?: string;
  port: number | undefined;
  tls?: OwnCertificate;
  /** Null leaves the server open, on loopback alone. */
  token: string | null;
  parts?: PartName[];
  roles?: WorkerRole[];
  /** Whether the api serves the console. */
  dashboard?: boolean;
  /** Set for a server that lives for one command, and does no work that was owed before. */
  temporary?: { runsLeftAlone: ReadonlySet<string> };
}

/** The one place where the apps meet. */
export async function compose(composition: Composition): Promise<RunningService> {
  const { context, database, log, host = LOOPBACK, port, tls, token, temporary } = composition;
  const { parts = ['api', 'events', 'worker'], roles = [...WORKER_ROLES] } = composition;
  const { data, environment } = context;
  const trackers = new Trackers(environment);
  const gitCredentials = new GitCredentials(environment, trackers.github);
  const bases = new BaseCache(data.path('bases'), gitCredentials);
  const consoleFolder = composition.dashboard
    ? fileURLToPath(new URL('.', import.meta.resolve('#console')))
    : undefined;

  // A worker that runs apart can tell only by the token that its api is open to others.
  const isShared = token !== null || (!parts.includes('api') && !!environment.AMELIA_TOKEN);

  const builders: Record<PartName, () => ServicePart | Promise<ServicePart>> = {
    api: () =>
      api(
        {
          environment,
          gitCredentials,
          instructionsFile: data.path('AGENTS.md'),
          dataDirectory: data.root,
          skillsFolder: data.path('skills'),
          isTemporary: !!temporary,
          consoleFolder,
        },
        bases,
        trackers,
      ),
    events,
    worker: async () =>
      worker(
        {
          roles,
          temporary,
          environment,
          secrets: process.env,
          isPersonal: environment.AMELIA_SANDBOX === 'local' && !isShared,
          gitCredentials,
          bases,
          sandboxes: await sandboxesFor(context),
          prices: new PriceBook({
            url: environment.AMELIA_PRICES_URL ?? DEFAULT_PRICES_URL,
            cacheFile: data.path('prices.json'),
            onProblem: (message) => log.warn({}, message),
          }),
        },
        trackers,
      ),
  };
  return startService({
    parts: await Promise.all(parts.map(async (name) => builders[name]())),
    database,
    log,
    host,
    port,
    tls,
    access: new Access(token, environment, new Tokens(database), {
      hasTls: !!tls,
      serverSettings: new Settings(database),
    }),
  });
}
