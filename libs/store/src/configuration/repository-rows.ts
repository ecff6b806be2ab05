import {
  AmeliaError,
  PROJECT_TRACKER_KINDS,
  projectsOf,
  type RegisteredRepository,
  REPOSITORY_DEFAULTS,
  repositoryKey,
  repositoryNameSchema,
  type RepositoryRules,
  TRACKER_FACTS,
} from '@amelia/contracts';
import { type EntityManager, Not } from 'typeorm';
import { moveDocuments } from '../knowledge/documents.ts';
import { moveSpending } from '../spending/rollups.ts';
import { ProfileRow, RepositoryRow } from './entities.ts';

export function registered({ name, url, github_id, profile, rules }: RepositoryRow): RegisteredRepository {
  const id = github_id === null ? null : Number(github_id);
  return { name, url, github_id: id, ...REPOSITORY_DEFAULTS, ...rules, profile };
}

export async function existingRepository(
  manager: EntityManager,
  name: string,
): Promise<RegisteredRepository> {
  const row =
    repositoryNameSchema.safeParse(name).success && (await manager.findOneBy(RepositoryRow, { name }));
  if (row) return registered(row);
  throw new AmeliaError(
    'NOT_FOUND',
    `There is no repository ${JSON.stringify(name)}. See them with: amelia repo list`,
  );
}

export async function saveRepository(
  manager: EntityManager,
  repository: RegisteredRepository,
): Promise<void> {
  const { name, url, github_id, profile, ...rules } = repository;
  if (profile !== null && !(await manager.existsBy(ProfileRow, { name: profile }))) {
    throw new AmeliaError(
      'VALIDATION_ERROR',
      `There is no profile "${profile}". See them with: amelia config profile list`,
    );
  }
  const key = repositoryKey(url);
  for (const other of await manager.findBy(RepositoryRow, { name: Not(name) })) {
    const taken = other.key === key ? url : sharedProject(registered(other), repository);
    if (!taken) continue;
    throw new AmeliaError(
      'REPOSITORY_EXISTS',
      `${taken} belongs to "${other.name}" already. Change that with: amelia repo edit ${other.name}`,
    );
  }
  const row = { name, url, key, github_id: github_id?.toString() ?? null, profile, rules };
  await manager.upsert(RepositoryRow, row, ['name']);
}

/** The first that both list, as a sentence begins with it. */
function sharedProject(one: RepositoryRules, other: RepositoryRules): string | null {
  for (const kind of PROJECT_TRACKER_KINDS) {
    const project = projectsOf(one, kind).find((key) => projectsOf(other, kind).includes(key));
    if (project) return `The ${TRACKER_FACTS[kind].name} project ${project}`;
  }
  return null;
}

/** Runs find their rules by their address, so they move with their repository. */
export async function moveRuns(manager: EntityManager, from: string, to: string): Promise<void> {
  await manager.query('UPDATE all_runs SET repository = $1, repository_key = $2 WHERE repository_key = $3', [
    to,
    repositoryKey(to),
    repositoryKey(from),
  ]);
  await moveSpending(manager, repositoryKey(from), repositoryKey(to));
  await moveDocuments(manager, repositoryKey(from), repositoryKey(to));
}
