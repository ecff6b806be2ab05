import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { connectModel } from '@amelia/agent';
import { JOB_ROUTES, type JobSpec, type Prompt, wireFormatSchema } from '@amelia/contracts';
import { JobClient } from '../proxy/job-client.ts';

const PROMPT: Prompt = { type: 'prompt', system: 'None.', text: 'None.', tools: [] };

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
    const answer = request.url === JOB_ROUTES.spec ? SPEC : request.method === 'GET' && [];
    response.writeHead(answer ? 200 : 400, { 'content-type': 'application/json' });
    request.resume().on('end', () => response.end(JSON.stringify(answer || {})));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy = { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, key: 'none' };
  const client = new JobClient(proxy, () => {
    throw new Error('A rehearsal has no job to lose.');
  });
  const [spec] = await Promise.all([
    client.spec(),
    client.journal(0),
    import('../prepared/prepared-checkout.ts'),
  ]);

  for (const format of wireFormatSchema.options) {
    if (signal.aborted) return;
    const model = await connectModel({
      spec: { ...spec.model, format },
      proxyUrl: proxy.url,
      apiKey: proxy.key,
      sessionId: spec.job_id,
      idleSeconds: 10,
      retries: 0,
      onText: () => {},
      onRetry: () => {},
    });
    await Promise.allSettled([model.open(PROMPT).send({ maxOutputTokens: 1, onSent: () => {} })]);
  }
}
