import { type Environment, type Finding, findingsOf, messageOf } from '@amelia/contracts';
import { gitVersion, isAtLeast, OLDEST_GIT } from '@amelia/workspace';

export async function checkGit(): Promise<Finding> {
  const { ok, failed } = findingsOf('git');
  const remedy = `Install git ${OLDEST_GIT} or newer, and put it on the PATH.`;
  try {
    const version = await gitVersion();
    const isRecent = isAtLeast(version, OLDEST_GIT);
    return isRecent ? ok(`git ${version} is installed.`) : failed(`git ${version} is too old.`, remedy);
  } catch (error) {
    return failed(`git cannot be run (${messageOf(error)}).`, remedy);
  }
}

/** For when no server answers: it cannot start without the stores that the environment names. */
export async function checkStores({
  AMELIA_DATABASE_URL,
  AMELIA_REDIS_URL,
}: Environment): Promise<Finding[]> {
  if (!AMELIA_DATABASE_URL && !AMELIA_REDIS_URL) return [];
  const { checkRedis, readSchemaState, Unusable } = await import('@amelia/store');
  const reach = (check: string, variable: string, trial: Promise<unknown>): Promise<Finding> =>
    trial.then(
      () => findingsOf(check).ok(`The server in ${variable} answers.`),
      (error: unknown) =>
        findingsOf(check).failed(
          error instanceof Unusable ? error.problem : `PostgreSQL cannot be used (${messageOf(error)}).`,
          `Check ${variable}, and that the server is running.`,
        ),
    );
  return Promise.all([
    ...(AMELIA_DATABASE_URL
      ? [reach('database', 'AMELIA_DATABASE_URL', readSchemaState({ connectionString: AMELIA_DATABASE_URL }))]
      : []),
    ...(AMELIA_REDIS_URL ? [reach('queue', 'AMELIA_REDIS_URL', checkRedis(AMELIA_REDIS_URL))] : []),
  ]);
}
