import { join } from 'node:path';
import { Installation, MODEL_KEY } from '../../../support/installation.ts';
import { Repository } from '../../../support/repository.ts';
import { FILES, PROFILE } from '../project.ts';
import { Fleet } from './fleet.ts';
import { localBlows } from './local-blows.ts';
import { sandboxed } from './local-processes.ts';
import type { Site } from './site.ts';

/** A worker that stalls for three quarters of its lease loses it, and a short run shares its machine. */
const LEASE_SECONDS = { full: 6, short: 10 };

/** Two api, two events and two workers of every role, as processes of this machine. Projects go into `folder`. */
export async function startLocalSite(folder: string, short: boolean): Promise<Site> {
  const leaseSeconds = LEASE_SECONDS[short ? 'short' : 'full'];
  const amelia = await Installation.create({
    layout: 'processes',
    replicas: 2,
    // A process may be started again while PostgreSQL is down.
    env: { AMELIA_LEASE_SECONDS: `${leaseSeconds}`, AMELIA_STARTUP_WAIT_SECONDS: '60' },
  });
  const { AMELIA_DATABASE_URL: databaseUrl = '', AMELIA_REDIS_URL: redisUrl = '' } = amelia.env;
  const fleet = new Fleet(amelia);
  let projects = 0;
  try {
    await fleet.start(amelia.processes);
    return {
      model: amelia.model,
      databaseUrl,
      headers: {},
      profile: await amelia.profile(PROFILE),
      blows: localBlows(amelia, fleet),
      secrets: [MODEL_KEY, new URL(databaseUrl).password, new URL(redisUrl).password],
      searched: '.. /proc/$PPID/environ /proc/$PPID/cmdline',
      network: null,
      sandboxesOutliveWorkers: false,
      gaps: [
        'promise 6, and of promise 5 the files outside a sandbox, since these sandboxes are not confined',
        'pods and upgrades. `--cluster` covers all of these',
      ],
      urlsOf: (part) => amelia.urlsOf(part),
      newProject() {
        const repository = checkoutInUse(join(folder, `projects/${++projects}`));
        return { repository, origin: { worktree_path: repository.path } };
      },
      jobsWithSandbox: () => Promise.resolve(sandboxed(amelia).map(({ jobId }) => jobId)),
      saveLogs: (logs) => fleet.saveLogs(logs),
      [Symbol.asyncDispose]: () => amelia.remove(),
    };
  } catch (error) {
    await amelia.remove();
    throw error;
  }
}

function checkoutInUse(path: string): Repository {
  const repository = Repository.create(path, FILES);
  repository.write({ staged: 'Staged\n' });
  repository.git('add', 'staged');
  repository.write({ 'README.md': 'Edited\n', 'diary-1': 'Untracked\n' });
  return repository;
}
