import { createHmac, randomUUID } from 'node:crypto';
import * as shapes from './shapes.ts';
import type { Account, GitHubRepository, Json, Site } from './site.ts';

export interface Webhook {
  readonly event: string;
  readonly body: string;
  readonly headers: Record<string, string>;
  /** One for each time that it was sent: the answer's status, or null for no answer. */
  readonly answers: (number | null)[];
}

/** As the deliveries API lists it. */
export interface Attempt {
  readonly id: number;
  readonly webhook: Webhook;
  readonly status: number | null;
  readonly at: Date;
}

const ANSWER_MS = 10_000;

export class Webhooks {
  readonly secret = 'the-secret-of-the-github-webhook';
  /** Every one that was made, sent or not. */
  readonly all: Webhook[] = [];
  readonly attempts: Attempt[] = [];
  /** Where they go. Until it is set, they are only kept. */
  url: string | null = null;
  /** One that is dropped is listed as a failed delivery. */
  mode: 'send' | 'drop' | 'repeat' = 'send';
  /** For a receiver that plain `fetch` cannot reach. Resolves to the answer's status. */
  transport = async (url: string, { body, headers }: Webhook): Promise<number> => {
    const response = await fetch(url, {
      method: 'POST',
      body,
      // The receiver may have closed a kept connection while this process was busy, and the webhook would be lost.
      headers: { ...headers, connection: 'close' },
      signal: AbortSignal.timeout(ANSWER_MS),
    });
    await response.body?.cancel();
    return response.status;
  };
  readonly #site: Site;

  constructor(site: Site) {
    this.#site = site;
  }

  /** `name` is an event and its action, such as `issues.labeled`. */
  async announce(name: string, repository: GitHubRepository, sender: Account, fields: Json): Promise<void> {
    const [event = '', action] = name.split('.');
    const payload = {
      action,
      ...fields,
      repository: shapes.repository(repository),
      sender: shapes.user(sender),
    };
    const webhook = this.sign(JSON.stringify(payload), event);
    this.all.push(webhook);
    if (this.mode === 'drop') return this.#record(webhook, null);
    await this.send(webhook);
    if (this.mode === 'repeat') await this.send(webhook);
  }

  /** Any bytes as a webhook of this site, such as a recorded payload. */
  sign(body: string, event: string): Webhook {
    const headers = {
      'content-type': 'application/json',
      'x-github-event': event,
      'x-github-delivery': randomUUID(),
      'x-hub-signature-256': `sha256=${createHmac('sha256', this.secret).update(body).digest('hex')}`,
    };
    return { event, body, headers, answers: [] };
  }

  /** Sends it, or sends it again as a redelivery. */
  async send(webhook: Webhook): Promise<number | null> {
    if (!this.url) return null;
    const status = await this.transport(this.url, webhook).catch(() => null);
    webhook.answers.push(status);
    this.#record(webhook, status);
    return status;
  }

  #record(webhook: Webhook, status: number | null): void {
    this.attempts.push({ id: this.#site.nextId(), webhook, status, at: this.#site.now() });
  }
}
