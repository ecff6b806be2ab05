import { createHmac, randomUUID } from 'node:crypto';
import { Shapes, type Json } from './shapes.ts';
import type { Site, SiteEvent } from './site.ts';

export interface Webhook {
  readonly event: string;
  readonly body: string;
  readonly headers: Record<string, string>;
  /** One for each time that it was sent: the answer's status, or null for no answer. */
  readonly answers: (number | null)[];
}

const COMMENT_EVENT_FIELDS = ['summary', 'issuetype', 'project', 'assignee', 'priority', 'status'];

export class Webhooks {
  readonly secret = 'the-secret-of-the-jira-webhook';
  /** Every one that was made, sent or not. */
  readonly all: Webhook[] = [];
  /** Where they go. Until it is set, they are only kept. */
  url: string | null = null;
  mode: 'send' | 'drop' | 'repeat' = 'send';
  readonly #site: Site;

  constructor(site: Site) {
    this.#site = site;
  }

  async announce(event: SiteEvent): Promise<void> {
    const webhooks = this.#payloads(event).map((payload) =>
      this.sign(JSON.stringify(payload), String(payload.webhookEvent)),
    );
    this.all.push(...webhooks);
    const times = { send: 1, drop: 0, repeat: 2 }[this.mode];
    for (const webhook of webhooks) for (let time = 0; time < times; time++) await this.send(webhook);
  }

  /** Any bytes as a webhook of this site, such as a recorded payload. */
  sign(body: string, event = 'recorded'): Webhook {
    const headers = {
      'content-type': 'application/json; charset=UTF-8',
      'x-hub-signature': `sha256=${createHmac('sha256', this.secret).update(body).digest('hex')}`,
      ...(this.#site.isCloud && { 'x-atlassian-webhook-identifier': randomUUID() }),
    };
    return { event, body, headers, answers: [] };
  }

  /** Sends it, or sends it again as a retry. */
  async send({ body, headers, answers }: Webhook): Promise<number | null> {
    if (!this.url) return null;
    const retry = this.#site.isCloud &&
      answers.length > 0 && { 'x-atlassian-webhook-retry': String(answers.length) };
    const response = await fetch(this.url, {
      method: 'POST',
      body,
      // The receiver may have closed a kept connection while this process was busy, and the webhook would be lost.
      headers: { ...headers, ...retry, connection: 'close' },
    }).catch(() => null);
    await response?.body?.cancel().catch(() => {});
    answers.push(response?.status ?? null);
    return response?.status ?? null;
  }

  #payloads(event: SiteEvent): Json[] {
    const shapes = new Shapes(this.#site, 2);
    const timestamp = event.issue.updated.getTime();
    const ofIssue = (webhookEvent: string, issue_event_type_name: string): Json => ({
      timestamp,
      webhookEvent,
      issue_event_type_name,
      user: shapes.user(event.by),
      issue: shapes.issue(event.issue),
    });

    if (event.type === 'created') return [ofIssue('jira:issue_created', 'issue_created')];
    if (event.type === 'changed') {
      const { id, items } = shapes.history(event.history);
      return [{ ...ofIssue('jira:issue_updated', 'issue_updated'), changelog: { id, items } }];
    }

    const isNew = event.type === 'commented';
    const comment = shapes.comment(event.issue, event.comment);
    const ofComment = { timestamp, webhookEvent: isNew ? 'comment_created' : 'comment_updated', comment };
    if (this.#site.isCloud) return [{ ...ofComment, issue: shapes.issue(event.issue, COMMENT_EVENT_FIELDS) }];
    // Data Center tells of a comment twice, and once without its issue.
    return [
      ofComment,
      { ...ofIssue('jira:issue_updated', isNew ? 'issue_commented' : 'issue_comment_edited'), comment },
    ];
  }
}
