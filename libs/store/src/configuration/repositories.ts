import {
  type Actor,
  AmeliaError,
  type NewRepository,
  type ProjectTrackerKind,
  type RegisteredRepository,
  REPOSITORY_DEFAULTS,
  type RepositoryChanges,
  repositoryKey,
  repositoryName,
  repositoryNameSchema,
  type RepositoryRules,
} from '@amelia/contracts';
import { type EntityManager, type FindOptionsWhere, IsNull, JsonContains } from 'typeorm';
import { recordAudit } from '../access/audit.ts';
import type { Database } from '../database/database.ts';
import { lockUntilCommit } from '../database/locks.ts';
import { RepositoryRow } from './entities.ts';
import { existingRepository, moveRuns, registered, saveRepository } from './repository-rows.ts';

const GITHUB: Actor = { name: 'GitHub', ids: [], via: 'github', address: null };

export class Repositories {
  constructor(private readonly database: Database) {}

  async list(): Promise<RegisteredRepository[]> {
    return (await this.database.manager.find(RepositoryRow, { order: { name: 'ASC' } })).map(registered);
  }

  any(): Promise<boolean> {
    return this.database.manager.exists(RepositoryRow);
  }

  get(name: string): Promise<RegisteredRepository> {
    return existingRepository(this.database.manager, name);
  }

  byUrl(url: string): Promise<RegisteredRepository | null> {
    return this.#find({ key: repositoryKey(url) });
  }

  byGithubId(id: number): Promise<RegisteredRepository | null> {
    return this.#find({ github_id: String(id) });
  }

  byProject(kind: ProjectTrackerKind, key: string): Promise<RegisteredRepository | null> {
    return this.#find({ rules: JsonContains({ [`${kind}_projects`]: [key.toUpperCase()] }) });
  }

  /** The defaults, for a worktree (null) and for a repository that is not registered. */
  async rulesFor(url: string | null): Promise<RepositoryRules> {
    return (url && (await this.byUrl(url))) || REPOSITORY_DEFAULTS;
  }

  add({ name: given, ...changes }: NewRepository, by: Actor): Promise<RegisteredRepository> {
    return this.#change(async (manager) => {
      const name = given ?? defaultName(changes.url);
      if (await manager.existsBy(RepositoryRow, { name })) {
        throw new AmeliaError(
          'REPOSITORY_EXISTS',
          `A repository is named "${name}" already. Give another --name, or run: amelia repo edit ${name}`,
        );
      }
      const added = changed({ name, url: changes.url, github_id: null, ...REPOSITORY_DEFAULTS }, changes);
      await saveRepository(manager, added);
      await recordAudit(manager, by, { action: 'repository.add', target: name, details: changes });
      return added;
    });
  }

  update(name: string, changes: RepositoryChanges, by: Actor): Promise<RegisteredRepository> {
    return this.#change(async (manager) => {
      const old = await existingRepository(manager, name);
      // Another address may be another repository, whose id is yet to be learned.
      const moved = repositoryKey(changes.url ?? old.url) !== repositoryKey(old.url);
      return revise(manager, { ...old, github_id: moved ? null : old.github_id }, changes, by);
    });
  }

  remove(name: string, by: Actor): Promise<void> {
    return this.#change(async (manager) => {
      const { url } = await existingRepository(manager, name);
      await manager.delete(RepositoryRow, { name });
      await recordAudit(manager, by, { action: 'repository.remove', target: name, details: { url } });
    });
  }

  /** Remembers what GitHub knows the repository at this address by, unless either is known already. */
  identified(url: string, githubId: number): Promise<void> {
    const github_id = String(githubId);
    return this.#change(async (manager) => {
      if (await manager.existsBy(RepositoryRow, { github_id })) return;
      await manager.update(RepositoryRow, { key: repositoryKey(url), github_id: IsNull() }, { github_id });
    });
  }

  /** Null if no repository has that id. */
  renamed(githubId: number, url: string): Promise<RegisteredRepository | null> {
    return this.#change(async (manager) => {
      const row = await manager.findOneBy(RepositoryRow, { github_id: String(githubId) });
      if (!row || row.key === repositoryKey(url)) return row && registered(row);
      return revise(manager, registered(row), { url }, GITHUB);
    });
  }

  async #find(where: FindOptionsWhere<RepositoryRow>): Promise<RegisteredRepository | null> {
    const row = await this.database.manager.findOneBy(RepositoryRow, where);
    return row && registered(row);
  }

  #change<T>(work: (manager: EntityManager) => Promise<T>): Promise<T> {
    return this.database.transaction(async (manager) => {
      // The profiles' lock, so that none is deleted while a repository takes it up.
      await lockUntilCommit(manager, 'profiles');
      return work(manager);
    });
  }
}

async function revise(
  manager: EntityManager,
  old: RegisteredRepository,
  changes: RepositoryChanges,
  by: Actor,
): Promise<RegisteredRepository> {
  const revised = changed(old, changes);
  await saveRepository(manager, revised);
  if (revised.url !== old.url) await moveRuns(manager, old.url, revised.url);
  await recordAudit(manager, by, { action: 'repository.update', target: old.name, details: changes });
  return revised;
}

function changed(old: RegisteredRepository, changes: RepositoryChanges): RegisteredRepository {
  return {
    ...old,
    ...changes,
    triggers: { ...old.triggers, ...changes.triggers },
    jira_transitions: { ...old.jira_transitions, ...changes.jira_transitions },
  };
}

function defaultName(url: string): string {
  const { data } = repositoryNameSchema.safeParse(repositoryName(url).split('/').at(-1));
  if (data) return data;
  throw new AmeliaError(
    'VALIDATION_ERROR',
    'The address does not end in a usable name. Give one with --name.',
  );
}
