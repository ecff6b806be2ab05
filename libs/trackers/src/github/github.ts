import { AmeliaError, type Environment } from '@amelia/contracts';
import { TrackerOutage } from '../tracker.ts';
import type { Account } from './account.ts';
import { AppAccount } from './app-account.ts';
import { Connection } from './connection.ts';
import { GitHubPullRequests } from './github-pull-requests.ts';
import { GitHubTracker } from './github-tracker.ts';
import { fullNameOf, type GitHubSettings, gitHubSettings } from './settings.ts';
import { TokenAccount } from './token-account.ts';

/** One GitHub, as an App or as the owner of a token. */
export class GitHub {
  readonly tracker: GitHubTracker;
  readonly pullRequests: GitHubPullRequests;
  readonly #settings: GitHubSettings;
  readonly #account: Account;

  constructor(settings: GitHubSettings) {
    const connection = new Connection(settings);
    this.#settings = settings;
    this.#account =
      'app' in settings.account
        ? new AppAccount(connection, settings.account.app)
        : new TokenAccount(connection, settings.account.token);
    this.tracker = new GitHubTracker(this.#account, settings);
    this.pullRequests = new GitHubPullRequests(this.#account, settings);
  }

  /** Of the repository that has, or once had, this address. Null if the address is not on this GitHub. */
  async repositoryId(address: string): Promise<number | null> {
    const fullName = fullNameOf(address, this.#settings);
    return fullName ? this.#account.repositoryId(fullName) : null;
  }

  /** A new token that opens this repository alone. Null unless the App is installed on it. */
  async gitToken(address: string, access: 'read' | 'write'): Promise<string | null> {
    const fullName = fullNameOf(address, this.#settings);
    if (!fullName || !(this.#account instanceof AppAccount)) return null;
    return this.#account.gitToken(fullName, access).catch((error: unknown) => {
      // Git's callers know no trackers.
      throw error instanceof TrackerOutage ? new AmeliaError('UNAVAILABLE', error.message) : error;
    });
  }
}

export function connectGitHub(environment: Environment): GitHub | null {
  const settings = gitHubSettings(environment);
  return settings && new GitHub(settings);
}
