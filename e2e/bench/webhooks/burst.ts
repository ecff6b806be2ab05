import { Agent, request, type RequestOptions } from 'node:http';
import type { DeliverySummary } from '@amelia/contracts';
import { succeeded } from '../../support/api.ts';
import { allHandled, deliveries } from '../../support/deliveries.ts';
import { GitHubStandIn, type GitHubRepository, type Webhook } from '../../support/github/index.ts';
import { Installation, type Layout } from '../../support/installation.ts';
import { type Figure, median, percentile } from '../support/figures.ts';

const REQUESTS = 1_000;
const CONNECTIONS = 50;
/** About what GitHub sends for an issue or a comment. */
const PAYLOAD_BYTES = 14_000;

type Call = RequestOptions & { body?: Buffer };

/** The median of several rounds, after one that warms the server up. It throws if a webhook is lost. */
export async function webhookBurst(layout: Layout, rounds: number): Promise<Figure[]> {
  await using github = await GitHubStandIn.start();
  await using amelia = await Installation.start({ layout, env: github.environment });
  const repository = github.repository();
  succeeded(await amelia.api.post('/repositories', { url: repository.url }));
  const port = amelia.processes[0]?.port;

  const measured = [];
  for (let round = 0; round <= rounds; round++) {
    const webhooks = await comments(github, repository, REQUESTS / 2);
    const liveMs = await p99Ms(Array.from({ length: REQUESTS }, () => ({ port, path: '/api/health/live' })));
    const startedAt = Date.now();
    const webhookMs = await p99Ms(twice(webhooks).map((webhook) => ({ port, ...callOf(webhook) })));
    await allHandled(amelia.api);
    const stored = await deliveries(amelia.api);
    requireEachOnce(stored, webhooks);
    const handledAt = Math.max(...stored.map(({ handled_at }) => Date.parse(handled_at ?? '')));
    measured.push({ liveMs, webhookMs, handledMs: handledAt - startedAt });
  }

  const warm = measured.slice(1);
  return [
    {
      name: `p99 of ${REQUESTS} webhooks, none lost`,
      value: median(warm.map(({ webhookMs }) => webhookMs)),
      unit: 'ms',
      baseline: { name: 'liveness', value: median(warm.map(({ liveMs }) => liveMs)) },
      target: { kind: 'ratio', atMost: 5 },
    },
    { name: 'Until all are handled', value: median(warm.map(({ handledMs }) => handledMs)), unit: 'ms' },
  ];
}

/** Signed, and not sent yet. Each is on an issue of its own. */
async function comments(
  github: GitHubStandIn,
  repository: GitHubRepository,
  count: number,
): Promise<Webhook[]> {
  const ada = github.person('ada');
  const webhooks = [];
  while (webhooks.length < count) {
    await ada.comment(await ada.create(repository, { title: 'An issue' }), 'A comment.');
    webhooks.push(github.webhooks.sign(padded(github.webhooks.all.at(-1)?.body ?? ''), 'issue_comment'));
  }
  return webhooks;
}

/** The stand-in leaves out the fields that Amelia does not read, most of which are addresses. */
function padded(body: string): string {
  const payload = JSON.parse(body) as Record<string, unknown>;
  for (let bytes = body.length; bytes < PAYLOAD_BYTES;) {
    const [name, url] = [
      `link_${bytes}_url`,
      `https://github.example.com/api/v3/repos/acme/project/${bytes}`,
    ];
    payload[name] = url;
    bytes += `"${name}":"${url}",`.length;
  }
  return JSON.stringify(payload);
}

/** Half of the duplicates race their originals, and half come much later. */
function twice(webhooks: Webhook[]): Webhook[] {
  const [racing, late] = [webhooks.filter((_, n) => n % 2 === 0), webhooks.filter((_, n) => n % 2 === 1)];
  return [...late, ...racing.flatMap((webhook) => [webhook, webhook]), ...late];
}

function callOf({ headers, body }: Webhook): Call {
  return { method: 'POST', path: '/api/webhooks/github', headers, body: Buffer.from(body) };
}

async function p99Ms(calls: Call[]): Promise<number> {
  const agent = new Agent({ keepAlive: true });
  const unsent = calls.values();
  const timesMs: number[] = [];
  const onEachConnection = (work: () => Promise<unknown>): Promise<unknown> =>
    Promise.all(Array.from({ length: CONNECTIONS }, work));
  // Opened beforehand, since that is slow enough to be the p99 of either route.
  await onEachConnection(() => send({ port: calls[0]?.port, path: '/api/health/live', agent }));
  await onEachConnection(async () => {
    for (const call of unsent) timesMs.push(await send({ ...call, agent }));
  });
  agent.destroy();
  return percentile(timesMs, 99);
}

/** Resolves to the time until the whole answer has come. */
function send({ body, ...options }: Call): Promise<number> {
  const startedAt = performance.now();
  return new Promise((resolve, reject) => {
    request({ host: '127.0.0.1', ...options }, (response) => {
      if ((response.statusCode ?? 500) >= 300)
        reject(new Error(`${options.path} answered ${response.statusCode}`));
      response.resume().on('end', () => resolve(performance.now() - startedAt));
    })
      .on('error', reject)
      .end(body);
  });
}

function requireEachOnce(stored: DeliverySummary[], webhooks: Webhook[]): void {
  const byKey = Map.groupBy(stored, ({ key }) => key);
  const wrong = webhooks.filter(({ headers }) => {
    const [delivery, another] = byKey.get(headers['x-github-delivery'] ?? '') ?? [];
    return another || delivery?.repeats !== 1 || delivery.reason !== 'The comment has no command.';
  });
  if (wrong.length > 0)
    throw new Error(`${wrong.length} webhooks were not stored once, counted twice and handled`);
}
