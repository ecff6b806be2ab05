import { AmeliaError, type Environment, TRACKER_FACTS, type TrackerKind } from '@amelia/contracts';
import { connectGitHub, type GitHub } from './github/github.ts';
import { connectJira, type JiraTracker } from './jira/jira-tracker.ts';
import type { PullRequests } from './pull-requests.ts';
import type { Tracker } from './tracker.ts';

/** The trackers that the server's environment connects it to. Making them sends no request. */
export class Trackers {
  /** For what is no tracker's work: pull requests, repositories' ids and tokens for git. */
  readonly github: GitHub | null;
  /** For its statuses and links. */
  readonly jira: JiraTracker | null;
  readonly #byKind: Record<TrackerKind, Tracker | null>;

  constructor(environment: Environment) {
    this.github = connectGitHub(environment);
    this.jira = connectJira(environment);
    this.#byKind = {
      github: this.github?.tracker ?? null,
      jira: this.jira,
    };
  }

  get all(): Tracker[] {
    return Object.values(this.#byKind).filter((tracker) => tracker !== null);
  }

  find(kind: TrackerKind): Tracker | null {
    return this.#byKind[kind];
  }

  get(kind: TrackerKind): Tracker {
    return this.find(kind) ?? notConnected(kind);
  }

  get pullRequests(): PullRequests {
    return this.github?.pullRequests ?? notConnected('github');
  }
}

function notConnected(kind: TrackerKind): never {
  const { name, variables } = TRACKER_FACTS[kind];
  throw new AmeliaError('VALIDATION_ERROR', `The server is not connected to ${name}. Give it ${variables}.`);
}
