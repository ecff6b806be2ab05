import {
  type Actor,
  type NamedProfile,
  namedProfileSchema,
  type NewProfile,
  type NewRepository,
  OPERATOR_ID,
  type ProfileChanges,
  profileListSchema,
  type RegisteredRepository,
  registeredRepositorySchema,
  type RepositoryChanges,
  repositoryListSchema,
  type SandboxKind,
  type ServerSettings,
  serverSettingsSchema,
} from '@amelia/contracts';
import type { Database } from '@amelia/store';
import type { Command } from 'commander';
import { ApiClient } from '../client/api-client.ts';
import { serverOf } from '../client/server-choice.ts';
import { userName } from '../client/user-name.ts';
import { contextOf } from '../context.ts';

/** The same in the store and over the API. */
export interface Configuration {
  /** The one that the server runs jobs in. */
  sandbox: () => Promise<SandboxKind>;
  profiles: {
    list(): Promise<NamedProfile[]>;
    get(name: string): Promise<NamedProfile>;
    create(profile: NewProfile): Promise<NamedProfile>;
    update(name: string, changes: ProfileChanges): Promise<NamedProfile>;
    delete(name: string): Promise<void>;
  };
  repositories: {
    list(): Promise<RegisteredRepository[]>;
    get(name: string): Promise<RegisteredRepository>;
    add(repository: NewRepository): Promise<RegisteredRepository>;
    update(name: string, changes: RepositoryChanges): Promise<RegisteredRepository>;
    remove(name: string): Promise<void>;
  };
  settings: {
    get(): Promise<ServerSettings>;
    update(changes: Partial<ServerSettings>): Promise<ServerSettings>;
  };
}

/** Goes through the server if one is running, since only it can reach its embedded database. */
export async function withConfiguration<T>(
  command: Command,
  use: (configuration: Configuration) => Promise<T>,
): Promise<T> {
  const context = contextOf(command);
  if (serverOf(context).remote) return use(overApi(ApiClient.for(context)));

  const { lockDataDirectory } = await import('../server/directory-lock.ts');
  using lock = await lockDataDirectory(context.data);
  if (!lock) return await use(overApi(ApiClient.for(context)));

  const { openDatabase } = await import('../server/open-database.ts');
  const database = await openDatabase(context);
  try {
    return await use(await inStore(database, context.environment.AMELIA_SANDBOX));
  } finally {
    await database.close();
  }
}

async function inStore(database: Database, sandbox: SandboxKind): Promise<Configuration> {
  const { Profiles, Repositories, Settings } = await import('@amelia/store');
  const profiles = new Profiles(database);
  const repositories = new Repositories(database);
  const settings = new Settings(database);
  const by: Actor = { name: userName() || 'The CLI', ids: [OPERATOR_ID], via: 'database', address: null };
  return {
    sandbox: () => Promise.resolve(sandbox),
    profiles: {
      list: () => profiles.list(),
      get: (name) => profiles.get(name),
      create: (profile) => profiles.create(profile, sandbox, by),
      update: (name, changes) => profiles.update(name, changes, sandbox, by),
      delete: (name) => profiles.delete(name, by),
    },
    repositories: {
      list: () => repositories.list(),
      get: (name) => repositories.get(name),
      add: (repository) => repositories.add(repository, by),
      update: (name, changes) => repositories.update(name, changes, by),
      remove: (name) => repositories.remove(name, by),
    },
    settings: { get: () => settings.get(), update: (changes) => settings.update(changes, by) },
  };
}

function overApi(api: ApiClient): Configuration {
  const profileAt = (name: string): string => `/profiles/${encodeURIComponent(name)}`;
  const repositoryAt = (name: string): string => `/repositories/${encodeURIComponent(name)}`;
  return {
    sandbox: async () => (await api.server()).sandbox,
    profiles: {
      list: async () => (await api.get(profileListSchema, '/profiles')).profiles,
      get: (name) => api.get(namedProfileSchema, profileAt(name)),
      create: (profile) => api.send(namedProfileSchema, 'POST', '/profiles', profile),
      update: (name, changes) => api.send(namedProfileSchema, 'PATCH', profileAt(name), changes),
      delete: async (name) => void (await api.bytes('DELETE', profileAt(name))),
    },
    repositories: {
      list: async () => (await api.get(repositoryListSchema, '/repositories')).repositories,
      get: (name) => api.get(registeredRepositorySchema, repositoryAt(name)),
      add: (repository) => api.send(registeredRepositorySchema, 'POST', '/repositories', repository),
      update: (name, changes) => api.send(registeredRepositorySchema, 'PATCH', repositoryAt(name), changes),
      remove: async (name) => void (await api.bytes('DELETE', repositoryAt(name))),
    },
    settings: {
      get: () => api.get(serverSettingsSchema.strip(), '/settings'),
      update: (changes) => api.send(serverSettingsSchema.strip(), 'PATCH', '/settings', changes),
    },
  };
}
