import {
  AmeliaError,
  type ArtifactLabel,
  type ArtifactReceipt,
  artifactReceiptSchema,
  type Checkpoint,
  JOB_ROUTES,
  type JobResult,
  type JobSpec,
  jobSpecSchema,
  type JournalAppend,
  type RunnerPage,
  runnerPageSchema,
  type KnowledgeQuestion,
  type KnowledgeResult,
  knowledgeResultSchema,
  type LiveText,
  type ModelRetry,
  preparedPackId,
  preparedReceiptSchema,
  type RecordAnswer,
  recordAnswerSchema,
  type RecordQuestion,
  type Steering,
  steeringSchema,
  type SubscriptionUse,
} from '@amelia/contracts';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { ProxyAddress } from '../settings.ts';

/** The proxy waits out its worker's outages by itself, so these cover little more than a dropped connection. */
const RETRY_WAITS_MS = [0, 100, 500, 2_000, 5_000];

const refusalSchema = z.object({ error: z.object({ message: z.string() }) });

interface Answer {
  readonly status: number;
  readonly body: Buffer;
}

/** The proxy's routes for this job. A refusal is an `AmeliaError`; any other error is worth a new runner. */
export class JobClient {
  readonly #proxy: ProxyAddress;
  readonly #onJobOver: () => never;

  constructor(proxy: ProxyAddress, onJobOver: () => never) {
    this.#proxy = proxy;
    this.#onJobOver = onJobOver;
  }

  async spec(): Promise<JobSpec> {
    return jobSpecSchema.parse(parseJson(await this.#call(JOB_ROUTES.spec)));
  }

  async journal(from: number): Promise<RunnerPage> {
    return runnerPageSchema.parse(parseJson(await this.#call(`${JOB_ROUTES.journal}?from=${from}`)));
  }

  async *packs(ids: readonly string[]): AsyncIterable<Uint8Array> {
    for (const id of ids) yield await this.#call(`${JOB_ROUTES.packs}/${encodeURIComponent(id)}`);
  }

  async append(batch: JournalAppend): Promise<Steering | null> {
    const answer = await this.#call(JOB_ROUTES.journal, JSON.stringify(batch));
    return answer.length > 0 ? steeringSchema.parse(parseJson(answer)) : null;
  }

  async checkpoint({ journal_length, tree, whole }: Checkpoint, pack: Uint8Array | null): Promise<void> {
    const path = `${JOB_ROUTES.checkpoints}?journal_length=${journal_length}&tree=${tree}`;
    await this.#call(whole ? `${path}&whole=true` : path, pack ?? new Uint8Array());
  }

  async keepArtifact(label: ArtifactLabel, content: Uint8Array): Promise<ArtifactReceipt> {
    const path = `${JOB_ROUTES.artifacts}?${new URLSearchParams(label).toString()}`;
    return artifactReceiptSchema.parse(parseJson(await this.#call(path, content)));
  }

  preparedPart(part: number): Promise<Buffer> {
    return this.#call(`${JOB_ROUTES.packs}/${preparedPackId(part)}`);
  }

  async keepPrepared(part: number, content: Uint8Array): Promise<boolean> {
    const answer = await this.#call(`${JOB_ROUTES.prepared}?part=${part}`, content);
    return preparedReceiptSchema.parse(parseJson(answer)).accepted;
  }

  /** Tried once, since text that is repeated is worse than text that is lost. */
  async live(text: LiveText): Promise<void> {
    await this.#send(JOB_ROUTES.live, JSON.stringify(text)).catch(() => {});
  }

  /** Tried once, like live text. */
  async retrying(retry: ModelRetry): Promise<void> {
    await this.#send(JOB_ROUTES.retries, JSON.stringify(retry)).catch(() => {});
  }

  async usedSubscription(use: SubscriptionUse): Promise<void> {
    await this.#call(JOB_ROUTES.subscription, JSON.stringify(use));
  }

  async searchKnowledge(question: KnowledgeQuestion): Promise<KnowledgeResult> {
    return knowledgeResultSchema.parse(
      parseJson(await this.#call(JOB_ROUTES.knowledge, JSON.stringify(question))),
    );
  }

  async readRecord(question: RecordQuestion): Promise<RecordAnswer> {
    return recordAnswerSchema.parse(parseJson(await this.#call(JOB_ROUTES.record, JSON.stringify(question))));
  }

  async finish(result: JobResult): Promise<void> {
    await this.#call(JOB_ROUTES.result, JSON.stringify(result));
  }

  async #call(path: string, body?: string | Uint8Array): Promise<Buffer> {
    for (const waitMs of RETRY_WAITS_MS) {
      const answer = await this.#send(path, body).catch(() => null);
      if (answer && answer.status < 500) return accepted(path, answer);
      await sleep(waitMs);
    }
    return accepted(path, await this.#send(path, body));
  }

  async #send(path: string, body: string | Uint8Array | undefined): Promise<Answer> {
    const method = body === undefined ? 'GET' : 'POST';
    const headers = {
      authorization: `Bearer ${this.#proxy.key}`,
      'content-type': body instanceof Uint8Array ? 'application/octet-stream' : 'application/json',
    };
    const answer = await new Promise<Answer>((resolve, reject) => {
      request(this.#proxy.url + path, { method, headers }, (response) => {
        const chunks: Buffer[] = [];
        response
          .on('data', (chunk: Buffer) => chunks.push(chunk))
          .on('end', () => resolve({ status: response.statusCode ?? 500, body: Buffer.concat(chunks) }))
          .on('error', reject);
      })
        .on('error', reject)
        .end(body);
    });
    return answer.status === 403 ? this.#onJobOver() : answer;
  }
}

function accepted(path: string, { status, body }: Answer): Buffer {
  if (status < 300) return body;
  if (status >= 500) throw new Error(`The proxy answered ${path} with ${status}: ${body.toString()}`);
  const { message } = refusalSchema.parse(parseJson(body)).error;
  throw new AmeliaError(
    'INTERNAL_ERROR',
    `The server refused the runner's call to ${path} (${message}). Run \`amelia resume\` to try again.`,
  );
}

function parseJson(body: Buffer): unknown {
  return JSON.parse(body.toString());
}
