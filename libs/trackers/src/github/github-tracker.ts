import {
  AmeliaError,
  type Finding,
  findingsOf,
  type IssueLink,
  messageOf,
  type Person,
} from '@amelia/contracts';
import type { Happening } from '../happening.ts';
import type { Comment, Delivery, Post, TrackedIssue, Tracker } from '../tracker.ts';
import type { Account } from './account.ts';
import { AppAccount } from './app-account.ts';
import { FailedDeliveries } from './failed-deliveries.ts';
import { nullOn } from './failures.ts';
import { interpret } from './interpret.ts';
import { commentOf, homeOf, linkOf, placeOf, requireFullName } from './issues.ts';
import { MARKDOWN_CHARS, marked } from './marks.ts';
import { loginOf, mayPush } from './people.ts';
import { receive } from './receive.ts';
import { recentActivity } from './recent-activity.ts';
import { fullNameOf, type GitHubSettings } from './settings.ts';
import { commentSchema, issueSchema, repositorySchema } from './shapes.ts';

export class GitHubTracker implements Tracker {
  readonly kind = 'github';
  readonly commentChars = MARKDOWN_CHARS;
  readonly #account: Account;
  readonly #settings: GitHubSettings;
  /** Only an App with a webhook is told which deliveries failed. */
  readonly #failedDeliveries: FailedDeliveries | null;

  constructor(account: Account, settings: GitHubSettings) {
    this.#account = account;
    this.#settings = settings;
    this.#failedDeliveries =
      account instanceof AppAccount && settings.webhookSecret ? new FailedDeliveries(account.api) : null;
  }

  get sweepsByPlace(): boolean {
    return !this.#failedDeliveries;
  }

  get isMeantAsTracker(): boolean {
    return this.#account instanceof AppAccount || this.#settings.webhookSecret !== null;
  }

  async find(key: string, repository: string | null): Promise<TrackedIssue> {
    if (!/^[1-9]\d{0,9}$/.test(key)) {
      throw invalid(
        `${JSON.stringify(key)} is no GitHub issue. Give its number, or say what to do with --title.`,
      );
    }
    if (!repository) {
      throw invalid(
        `The worktree has no origin on ${this.#settings.url} to read issue ${key} from. Add one with git remote, or say what to do with --title.`,
      );
    }
    const repositoryId = await this.#account.repositoryId(requireFullName(repository, this.#settings));
    return this.#read(repositoryId, Number(key));
  }

  read(issue: IssueLink): Promise<TrackedIssue> {
    const { repositoryId, number } = placeOf(issue);
    return this.#read(repositoryId, number);
  }

  async comments(issue: IssueLink): Promise<Comment[]> {
    const { repositoryId, number } = placeOf(issue);
    const api = this.#account.in(repositoryId, { issues: 'read' });
    const comments = await api.all(commentSchema, `/issues/${number}/comments`);
    return Array.fromAsync(comments, (comment) => commentOf(this.#account, comment));
  }

  async post(issue: IssueLink, post: Post): Promise<Comment> {
    const { repositoryId, number } = placeOf(issue);
    const api = this.#account.in(repositoryId, { issues: 'write' });
    const comment = await api.send(commentSchema, 'POST', `/issues/${number}/comments`, {
      body: marked(post),
    });
    return commentOf(this.#account, comment);
  }

  async edit(issue: IssueLink, commentId: string, post: Post): Promise<boolean> {
    const edited = await this.#account
      .in(placeOf(issue).repositoryId, { issues: 'write' })
      .send(commentSchema, 'PATCH', '/issues/comments/{commentId}', { commentId, body: marked(post) })
      .catch(nullOn(404));
    return edited !== null;
  }

  async mayWrite(person: Person, issue: IssueLink): Promise<boolean> {
    const login = loginOf(person);
    return !!login && (await mayPush(this.#account, placeOf(issue).repositoryId, login));
  }

  check(): Promise<Finding[]> {
    return this.#account
      .check()
      .catch((error: unknown) => [
        findingsOf('github').failed(messageOf(error), "Compare the server's settings with docs/github.md."),
      ]);
  }

  receive(...[body, headers]: Parameters<Tracker['receive']>): Delivery {
    return receive(this.#settings.webhookSecret, body, headers);
  }

  interpret(delivery: Delivery): Promise<Happening[]> {
    return interpret(this.#account, delivery);
  }

  /** `places` are repositories' addresses. */
  async *missed(from: Date, places: readonly string[]): AsyncIterable<Delivery> {
    // GitHub counts in whole seconds.
    const since = new Date(Math.floor(from.getTime() / 1_000) * 1_000);
    if (this.#failedDeliveries) {
      yield* this.#failedDeliveries.since(since);
    } else {
      const fullNames = places.flatMap((address) => fullNameOf(address, this.#settings) ?? []);
      yield* recentActivity(this.#account, fullNames, since);
    }
  }

  async #read(repositoryId: number, number: number): Promise<TrackedIssue> {
    const api = this.#account.in(repositoryId, { issues: 'read' });
    const repository = await api.get(repositorySchema, '');
    const issue = await api.get(issueSchema, `/issues/${number}`).catch(nullOn(404, 410));
    const name = `${repository.full_name}#${number}`;
    if (!issue) throw new AmeliaError('NOT_FOUND', `There is no issue ${name}. Check its number.`);
    if (issue.pull_request) throw invalid(`${name} is a pull request. Give the number of an issue.`);
    if (!issue.html_url.startsWith(`${repository.html_url}/`)) {
      throw new AmeliaError('NOT_FOUND', `${name} has moved to ${issue.html_url}. Start it there.`);
    }
    return {
      link: linkOf(repository, issue),
      title: issue.title,
      description: issue.body,
      open: issue.state === 'open',
      labels: issue.labels.map((label) => label.name),
      home: homeOf(repository),
    };
  }
}

function invalid(message: string): AmeliaError {
  return new AmeliaError('VALIDATION_ERROR', message);
}
