import {
  AmeliaError,
  type Environment,
  type Finding,
  findingsOf,
  type IssueLink,
  messageOf,
  type Person,
  type PullRequest,
} from '@amelia/contracts';
import { z } from 'zod';
import type { Happening } from '../happening.ts';
import type { Comment, Delivery, Post, TrackedIssue, Tracker } from '../tracker.ts';
import { Api } from './api.ts';
import { Comments } from './comments.ts';
import { MARKDOWN_CHARS, markdownOf } from './formats/index.ts';
import { interpret } from './interpret.ts';
import { fetchIssue, homeOf, isDone, linkOf, requireSignedIn } from './issues.ts';
import { mayEdit } from './people.ts';
import { receive } from './receive.ts';
import { recentActivity } from './recent-activity.ts';
import { type JiraSettings, jiraSettings } from './settings.ts';
import { transition } from './transition.ts';

const ISSUE_KEY = /^[a-z]\w{0,49}-[1-9]\d{0,17}$/i;

/** Jira Cloud or Data Center. Issues are asked for by id, since a move changes the key. */
export class JiraTracker implements Tracker {
  readonly kind = 'jira';
  readonly commentChars = MARKDOWN_CHARS;
  readonly sweepsByPlace = true;
  readonly isMeantAsTracker = true;
  readonly #settings: JiraSettings;
  readonly #api: Api;
  readonly #comments: Comments;

  constructor(settings: JiraSettings) {
    this.#settings = settings;
    this.#api = new Api(settings);
    this.#comments = new Comments(this.#api);
  }

  async find(name: string): Promise<TrackedIssue> {
    const key = /^\d+$/.test(name) ? await this.#inOnlyProject(name) : name;
    if (ISSUE_KEY.test(key)) return this.read({ id: key.toUpperCase(), key });
    throw new AmeliaError(
      'VALIDATION_ERROR',
      `${JSON.stringify(key)} is no Jira issue. Give its key, such as PROJ-123, or say what to do with --title.`,
    );
  }

  /** A bare number stays as it is where it could mean the issues of several projects. */
  async #inOnlyProject(number: string): Promise<string> {
    const [only, ...others] = await this.#api.get(z.array(z.object({ key: z.string() })), 'project');
    return only && others.length === 0 ? `${only.key}-${number}` : number;
  }

  async read(link: Pick<IssueLink, 'id' | 'key'>): Promise<TrackedIssue> {
    const issue = await fetchIssue(this.#api, link);
    return {
      link: linkOf(this.#settings.url, issue),
      title: issue.fields.summary,
      description: markdownOf(issue.fields.description),
      open: !isDone(issue.fields.status),
      labels: issue.fields.labels ?? [],
      home: homeOf(issue),
    };
  }

  comments(issue: IssueLink): Promise<Comment[]> {
    return this.#comments.all(issue.id);
  }

  post(issue: IssueLink, post: Post): Promise<Comment> {
    return this.#comments.post(issue.id, post);
  }

  edit(issue: IssueLink, commentId: string, post: Post): Promise<boolean> {
    return this.#comments.edit(issue.id, commentId, post);
  }

  mayWrite(person: Person, issue: IssueLink): Promise<boolean> {
    return mayEdit(this.#api, person, issue.key);
  }

  /** To the status of this name. May be repeated, and reopens nothing. INVALID_STATE if no transition leads there. */
  transition(issue: IssueLink, status: string): Promise<void> {
    return transition(this.#api, issue, status);
  }

  /** May be repeated: Jira keeps one link for each `globalId`. */
  async linkPullRequest(issue: IssueLink, pull: PullRequest): Promise<void> {
    await this.#api.send(z.unknown(), 'POST', `issue/${issue.id}/remotelink`, {
      globalId: `amelia:pull-request:${pull.repository_id}:${pull.number}`,
      relationship: 'is implemented by',
      object: { url: pull.url, title: `Pull request #${pull.number}` },
    });
  }

  check(): Promise<Finding[]> {
    const { ok, failed } = findingsOf('jira');
    return requireSignedIn(this.#api).then(
      () => [ok(`Jira at ${this.#settings.url} answers, and accepts the token.`)],
      (error: unknown) => [failed(messageOf(error), "Compare the server's settings with docs/jira.md.")],
    );
  }

  receive(...[body, headers]: Parameters<Tracker['receive']>): Delivery {
    return receive(this.#settings, body, headers);
  }

  interpret(delivery: Delivery): Promise<Happening[]> {
    return interpret({ url: this.#settings.url, api: this.#api, comments: this.#comments }, delivery);
  }

  /** `places` are projects' keys. Jira's search lags behind its writes, so let each sweep overlap the last. */
  missed(since: Date, places: readonly string[]): AsyncIterable<Delivery> {
    return recentActivity(this.#api, this.#settings.url, places, since);
  }
}

export function connectJira(environment: Environment): JiraTracker | null {
  const settings = jiraSettings(environment);
  return settings && new JiraTracker(settings);
}
