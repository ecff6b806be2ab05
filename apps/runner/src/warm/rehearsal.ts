import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connectModel, Shell } from '@amelia/agent';
import { AmeliaError, JOB_ROUTES, type JobSpec, type Prompt, wireFormatSchema } from '@amelia/contracts';
import { runJob } from '../job/run-job.ts';
import { JobClient } from '../proxy/job-client.ts';
import type { ProxyAddress } from '../settings.ts';

const PROMPT: Prompt = { type: 'prompt', system: 'None.', text: 'None.', tools: [] };

const PATIENCE = { idleSeconds: 10, retries: 0 };
const REFUSAL = { error: { message: 'None.' } };

const SPEC: JobSpec = {
  job_id: randomUUID(),
  issue: { id: 'NONE-1', title: 'None', description: 'None.' },
  assignment: {
    kind: 'develop',
    plan: { version: 1, goal: 'None.', tasks: [{ title: 'None', description: 'None.', files: ['none'] }] },
    task_index: 0,
    round: 1,
    done: [],
    tree: null,
    head_tree: null,
    last_review: null,
    last_checks: [],
  },
  global_instructions: null,
  model: { format: 'openai-chat', openrouter: false, name: 'none', context_window: 1, max_output_tokens: 1 },
  mcp_servers: [],
  setup_command: null,
  test_command: null,
  command_timeout_seconds: 1,
  max_steps: 1,
  resumed_at: 0,
  answers: [],
  questions_left: 0,
  crashed_runners: 0,
  source: { url: 'none', commit: '0'.repeat(40) },
  pack_ids: [],
  checkpoint: null,
};

/**
 * Makes a job's first requests, with every SDK, to a server of this process's own that has no model.
 * The real ones then find their code loaded and compiled. It leaves no file and no process.
 */
export async function rehearse(signal: AbortSignal): Promise<void> {
  await using server = createServer((request, response) => {
    // A repository on a server is not fetched before the first model call.
    const source = { ...SPEC.source, url: proxy.url };
    const answer = request.url === JOB_ROUTES.spec ? { ...SPEC, source } : request.method === 'GET' && [];
    response.writeHead(answer ? 200 : 400, { 'content-type': 'application/json' });
    request.resume().on('end', () => response.end(JSON.stringify(answer || REFUSAL)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy = { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, key: 'none' };
  const client = new JobClient(proxy, () => {
    throw new Error('A rehearsal has no job to lose.');
  });
  await Promise.all([beginJob(proxy, client), import('../prepared/prepared-checkout.ts')]);

  for (const format of wireFormatSchema.options) {
    if (signal.aborted) return;
    const model = await connectModel({
      spec: { ...SPEC.model, format },
      proxyUrl: proxy.url,
      apiKey: proxy.key,
      sessionId: SPEC.job_id,
      ...PATIENCE,
      onText: () => {},
      onRetry: () => {},
    });
    await Promise.allSettled([model.open(PROMPT).send({ maxOutputTokens: 1, onSent: () => {} })]);
  }
}

/** The job ends where its prompt is refused, before any command or model call. */
async function beginJob(proxy: ProxyAddress, client: JobClient): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'rehearsal-'));
  const [shell, checkoutRoot] = [new Shell(folder, {}), join(folder, 'checkout')];
  try {
    await runJob({ proxy, client, shell, checkoutRoot, patience: PATIENCE, onText: () => {} });
  } catch (error) {
    if (!(error instanceof AmeliaError)) throw error;
  } finally {
    await rm(folder, { recursive: true });
  }
}
