import {
  eventPageSchema,
  type JobList,
  jobListSchema,
  type JournalEntry,
  journalPageSchema,
  type RunDetail,
  type Stage,
  type Status,
  type WorkflowDetail,
  workflowDetailSchema,
  type WorkflowEvent,
} from '@amelia/contracts';
import type { z } from 'zod';
import { eventually, type Pace } from './eventually.ts';

/** A run's detail takes the server many queries, and tests wait for hundreds of runs. */
const UNHURRIED: Pace = { share: 1 / 3, leastMs: 300, mostMs: 1_000 };

export interface Answer {
  status: number;
  /** Parsed, if it is JSON. */
  body: unknown;
}

/** The REST API. With several replicas, each request goes to the next one. */
export class Api {
  readonly #urls: () => string[];
  readonly #headers: Record<string, string>;
  #requests = 0;

  constructor(urls: () => string[], headers: Record<string, string> = {}) {
    this.#urls = urls;
    this.#headers = headers;
  }

  get(path: string): Promise<Answer> {
    return this.request('GET', path);
  }

  post(path: string, body?: unknown): Promise<Answer> {
    return this.request('POST', path, body);
  }

  async request(method: string, path: string, body?: unknown): Promise<Answer> {
    const urls = this.#urls();
    const response = await fetch(`${urls[this.#requests++ % urls.length]}/api${path}`, {
      method,
      // A kept connection would not outlive a test's kill of the server.
      headers: { 'content-type': 'application/json', connection: 'close', ...this.#headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, body: isJson ? await response.json() : await response.text() };
  }
}

export function succeeded({ status, body }: Answer): unknown {
  if (status >= 300) throw new Error(`The API answered ${status}: ${JSON.stringify(body)}`);
  return body;
}

export class AnyRun<Detail extends WorkflowDetail | RunDetail> {
  readonly id: string;
  readonly #api: Api;
  readonly #path: string;
  readonly #schema: z.ZodType<Detail>;

  constructor(api: Api, id: string, collection: string, schema: z.ZodType<Detail>) {
    this.#api = api;
    this.id = id;
    this.#path = `${collection}/${id}`;
    this.#schema = schema;
  }

  act(action: string, body?: object): Promise<Answer> {
    return this.#api.post(`${this.#path}/${action}`, body);
  }

  async detail(): Promise<Detail> {
    return this.#schema.parse(await this.#get(''));
  }

  /** For a state in which the run stays. Fails at once if it ends in another way. */
  reaches(wanted: Status | Stage, patienceMs?: number): Promise<Detail> {
    const look = async (): Promise<Detail | null> => {
      const detail = await this.detail();
      if (detail.status === wanted || detail.stage === wanted) return detail;
      if (detail.completed_at)
        throw new Error(`Not ${wanted} but ${detail.status}: ${detail.failure_reason}`);
      return null;
    };
    return eventually(`the run to be ${wanted}`, look, patienceMs, UNHURRIED);
  }

  async events(): Promise<WorkflowEvent[]> {
    const all: WorkflowEvent[] = [];
    for (;;) {
      const { events, has_more } = eventPageSchema.parse(
        await this.#get(`/events?since=${all.at(-1)?.id ?? 0}`),
      );
      all.push(...events);
      if (!has_more) return all;
    }
  }

  async jobs(): Promise<JobList['jobs']> {
    return jobListSchema.parse(await this.#get('/jobs')).jobs;
  }

  /** Each job's role and whole journal. */
  async record(): Promise<{ role: string; entries: JournalEntry[] }[]> {
    const jobs = await this.jobs();
    return Promise.all(jobs.map(async ({ id, role }) => ({ role, entries: await this.#journal(id, 0) })));
  }

  async #journal(jobId: string, from: number): Promise<JournalEntry[]> {
    const { entries, next } = journalPageSchema.parse(await this.#get(`/jobs/${jobId}/journal?from=${from}`));
    return entries.length > 0 ? [...entries, ...(await this.#journal(jobId, next))] : [];
  }

  async #get(path: string): Promise<unknown> {
    return succeeded(await this.#api.get(this.#path + path));
  }
}

export class Workflow extends AnyRun<WorkflowDetail> {
  constructor(api: Api, id: string) {
    super(api, id, '/workflows', workflowDetailSchema);
  }

  async approvePlan(): Promise<void> {
    await this.reaches('blocked');
    succeeded(await this.act('approve'));
  }
}
