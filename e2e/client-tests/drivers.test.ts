// The conformance suite. A new driver adds a line to DRIVERS.
import { API_DRIVERS, type Reply, wireFormatSchema } from '@amelia/contracts';
import type { Fault } from '@amelia/scripted-model';
import { describe, expect, it } from 'vitest';
import { EXAMPLE_BRIDGE } from '../support/example-bridge.ts';
import { OUTPUT_TOKENS, PROMPT, PROVIDER_KEY, type Route, startTrial } from './driver-trial.ts';

interface Driver extends Route {
  /** What its request holds for the thinking `high`, for 2,000 tokens, and for `off`. */
  thinking: [object, object, object];
  /** Whether its provider signs thinking and wants it back. */
  signs: boolean;
}

const claudeThinking: Driver['thinking'] = [
  { thinking: { type: 'adaptive' }, output_config: { effort: 'high' } },
  { thinking: { type: 'enabled', budget_tokens: 2_000 } },
  { thinking: { type: 'disabled' } },
];
const geminiThinking = [{ thinkingLevel: 'HIGH' }, { thinkingBudget: 2_000 }, { thinkingBudget: 0 }].map(
  (thinkingConfig) => ({ generationConfig: { thinkingConfig } }),
) as Driver['thinking'];
const efforts = (wrap) => ['high', 'low', 'none'].map(wrap) as Driver['thinking'];
const onVertex = (format, model) => (scripted) => ({
  format,
  model,
  vertex: true,
  base_url: `${scripted.url}/v1/projects/acme/locations/global`,
});

const DRIVERS: Record<string, Driver> = {
  api: {
    endpoint: ({ baseUrl }) => ({ format: 'openai-chat', model: 'local', base_url: baseUrl }),
    thinking: efforts((reasoning_effort) => ({ reasoning_effort })),
    signs: false,
  },
  'api on OpenRouter': {
    endpoint: ({ baseUrl }) => ({ format: 'openai-chat', model: 'acme/routed', base_url: baseUrl }),
    openrouter: true,
    thinking: [{ effort: 'high' }, { max_tokens: 2_000 }, { effort: 'none' }].map((reasoning) => ({
      reasoning,
    })),
    signs: true,
  },
  openai: {
    endpoint: ({ baseUrl }) => ({ format: 'openai-responses', model: 'gpt-test', base_url: baseUrl }),
    thinking: efforts((effort) => ({ reasoning: { effort } })),
    signs: true,
  },
  anthropic: {
    endpoint: ({ url }) => ({ format: 'anthropic', model: 'claude-test', base_url: url }),
    thinking: claudeThinking,
    signs: true,
  },
  gemini: {
    endpoint: ({ url }) => ({ format: 'gemini', model: 'gemini-test', base_url: url }),
    thinking: geminiThinking,
    signs: true,
  },
  'vertex with Claude': {
    endpoint: onVertex('anthropic', 'claude-test@20260101'),
    thinking: claudeThinking,
    signs: true,
  },
  'vertex with Gemini': {
    endpoint: onVertex('gemini', 'gemini-test'),
    thinking: geminiThinking,
    signs: true,
  },
  bridge: {
    endpoint: ({ baseUrl }) => ({
      format: 'openai-chat',
      model: 'bridged',
      base_url: baseUrl,
      bridge: { command: EXAMPLE_BRIDGE, base_url: baseUrl, hosts: [] },
    }),
    openrouter: true,
    thinking: ['high', 'high', 'none'].map((reasoning_effort) => ({ reasoning_effort })),
    signs: true,
  },
};

const bash = (command) => ({ name: 'bash', arguments: { command } });
const down = { fault: { kind: 'http', status: 503, message: 'Down.' } } as const;
const lastRequest = (trial) => trial.model.calls.at(-1).request;
const lastBody = (trial) => JSON.stringify(lastRequest(trial).body);
const signaturesIn = (value) =>
  JSON.stringify(value).match(/(?<="(signature|thoughtSignature|encrypted_content)":")[^"]+/g) ?? [];

/** The ledger after a call that meets this fault. If a stall uses up the limit before the model is reached, it tries a longer one. */
async function ledgerAfter(driver: Driver, fault: Fault, idleSeconds: number) {
  const replies = [{ text: 'Half', calls: [bash('a')], fault }];
  await using trial = await startTrial(driver, { replies, idleSeconds });

  await expect(trial.step()).rejects.toThrow(/no complete reply in 1 attempt.*amelia resume/);

  if (trial.model.calls.length > 0 || idleSeconds >= 60) return await trial.ledger();
  return await ledgerAfter(driver, fault, 4 * idleSeconds);
}

it('every driver is in the suite', () => {
  expect(Object.keys(DRIVERS).map((name) => name.split(' ')[0])).toEqual(
    expect.arrayContaining([...API_DRIVERS]),
  );
});

describe.concurrent.each(Object.entries(DRIVERS))('%s', (_name, driver) => {
  it('streams a reply, and the ledger gets what was served', async () => {
    const usage = { input_tokens: 30, cache_read_tokens: 1_000, output_tokens: 7 };
    await using trial = await startTrial(driver, {
      replies: [{ text: 'Héllo, 😀!', model: 'dated', usage }],
    });

    const reply = await trial.step();

    expect(reply).toMatchObject({ text: 'Héllo, 😀!', model: 'dated', stop: 'end', context_tokens: 1_037 });
    expect(trial.live.join('')).toBe(reply.text);
    expect(lastRequest(trial)).toMatchObject({
      system: PROMPT.system,
      tools: ['bash'],
      messages: [{ role: 'user', text: PROMPT.text }],
      maxOutputTokens: OUTPUT_TOKENS,
    });
    expect(await trial.ledger()).toMatchObject([
      { model: 'dated', tokens: { ...usage, cache_creation_tokens: 0 }, estimated: false },
    ]);
  });

  it('answers each of several calls, in order, ahead of a notice', async () => {
    await using trial = await startTrial(driver, {
      replies: [{ text: 'Two.', calls: [bash('a'), bash('b')] }],
    });
    await trial.step();
    trial.conversation.add({ type: 'notice', text: 'Hurry.' });

    await trial.step();

    const [, reply, ...answers] = lastRequest(trial).messages;
    expect(reply).toMatchObject({ text: 'Two.', calls: [bash('a'), bash('b')] });
    expect(answers).toEqual([
      { role: 'tool', callId: reply.calls[0].id, content: 'Ran {"command":"a"}' },
      { role: 'tool', callId: reply.calls[1].id, content: 'Ran {"command":"b"}' },
      { role: 'user', text: 'Hurry.' },
    ]);
  });

  it.each(['length', 'refusal'] as const)('tells the stop "%s" from an end', async (stop) => {
    await using trial = await startTrial(driver, { replies: [{ text: 'I', stop }] });
    expect(await trial.step()).toMatchObject({ stop });
    expect(await trial.ledger()).toMatchObject([{ estimated: false }]);
  });

  it('can forbid tools, for a summary', async () => {
    await using trial = await startTrial(driver);
    await trial.step({ textOnly: true });
    expect([lastRequest(trial).toolChoice, trial.live]).toEqual(['none', []]);
  });

  it('leaves thinking to the provider, unless the role has a setting', async () => {
    await using unset = await startTrial(driver);
    await unset.step();
    expect(lastBody(unset)).not.toMatch(/thinking|reasoning|effort/i);

    for (const [index, thinking] of (['high', 2_000, 'off'] as const).entries()) {
      await using trial = await startTrial(driver, { thinking });
      await trial.step();
      expect(lastRequest(trial).body).toMatchObject(driver.thinking[index]);
    }
  });

  it('keeps thinking out of the text, and passes its signature back intact', async () => {
    const replies = [{ thinking: 'Let me ponder this.', text: 'Now.', calls: [bash('a')] }];
    await using trial = await startTrial(driver, { replies });
    const reply = await trial.step();

    await trial.step();

    expect([reply.text, trial.live.join('')]).toEqual(['Now.', 'Now.Done.']);
    expect(signaturesIn(reply)).toHaveLength(1);
    expect(signaturesIn(lastRequest(trial).body)).toEqual(driver.signs ? signaturesIn(reply) : []);
  });

  it('takes up a transcript of other models, with none of their signatures', async () => {
    await using trial = await startTrial(driver);
    const ids = ['functions.bash:0', 'x'.repeat(100), 'toolu_1', 'call_1'];
    for (const [index, format] of wireFormatSchema.options.entries()) {
      const content = [{ type: 'thinking', signature: 'foreign', thoughtSignature: 'foreign' }];
      const reply: Reply = {
        type: 'reply',
        model: 'another',
        text: index % 2 ? '' : 'Half of a pair: \ud83d',
        tool_calls: [
          { id: ids[index % ids.length], name: 'bash', arguments: index % 2 ? '{"command":"ls' : '{}' },
        ],
        stop: 'end',
        context_tokens: null,
        native: {
          format,
          maker: 'elsewhere/another',
          content: format === 'openai-chat' ? { reasoning_details: content } : content,
        },
      };
      trial.conversation.add(reply);
      trial.conversation.add({
        type: 'tool_result',
        call_id: reply.tool_calls[0].id,
        content: format,
        is_error: false,
      });
    }

    expect(await trial.step()).toMatchObject({ text: 'Done.' });

    const results = lastRequest(trial).messages.filter(({ role }) => role === 'tool');
    expect(results.map(({ content }) => content)).toEqual(wireFormatSchema.options);
    expect(lastBody(trial)).not.toMatch(/foreign|\\ud83d/);
  });

  it('stands in for a model that is down, in mid-conversation', async () => {
    const own = DRIVERS[driver === DRIVERS.anthropic ? 'vertex with Claude' : 'anthropic'];
    const replies = [{ thinking: 'Let me ponder.', calls: [bash('a')] }, down, { calls: [bash('b')] }];
    await using trial = await startTrial(own, { replies, fallbacks: [driver] });
    const { model } = driver.endpoint(trial.model);
    await trial.step();

    await trial.step();
    await trial.step();

    expect(lastRequest(trial)).toMatchObject({ model, messages: { length: 5 } });
    expect(lastBody(trial)).not.toContain('ponder');
    expect(trial.retries).toMatchObject([{ next_model: model, problem: expect.stringContaining('Down.') }]);
    expect((await trial.ledger()).map(({ fallback }) => fallback)).toEqual([
      undefined,
      undefined,
      model,
      model,
    ]);
  });

  it('keeps to the output that a budget allows, thinking included', async () => {
    const terms = { output_tokens: 1_500, max_price: { prompt: '1', completion: '1' } };
    await using trial = await startTrial(driver, { terms, thinking: 5_000 });

    await trial.step();

    expect(lastRequest(trial).maxOutputTokens).toBe(1_500);
    expect(lastBody(trial)).not.toContain('5000');
  });

  it.each<Fault>([
    { kind: 'http', status: 529 },
    { kind: 'stream_error' },
    { kind: 'cut' },
    { kind: 'cut', cleanly: true },
    { kind: 'silence' },
  ])('takes %j for an outage, gives no half reply, and leaves a row', async (fault) => {
    const [{ estimated, tokens }] = await ledgerAfter(driver, fault, fault.kind === 'silence' ? 0.5 : 60);

    const wasServed = fault.kind !== 'http';
    expect([estimated, tokens.input_tokens > 0]).toEqual([wasServed, wasServed]);
  });

  it('waits out a rate limit for as long as it asks, and sends the same request', async () => {
    const headers = { 'retry-after': '1.05' };
    const fault: Fault = { kind: 'http', status: 429, message: 'Too many tokens.', headers };
    await using trial = await startTrial(driver, { replies: [{ fault }], retries: 1 });

    await trial.step();

    expect(trial.retries).toEqual([{ problem: 'Too many tokens.', wait_seconds: 2 }]);
    expect(lastRequest(trial).body).toEqual(trial.model.calls[0].request.body);
  });

  it.each([
    [429, 'insufficient_quota', /no credit left.*profile edit.*amelia resume/],
    [404, 'Not found', /does not know the model.*profile edit.*amelia resume/],
    [400, 'x is not a valid model ID', /does not know the model/],
    [400, 'Tools are not supported', /refused the request.*Tools are not supported.*amelia resume/],
  ])('takes %i "%s" as final, even with a fallback', async (status, message, line) => {
    const replies = [{ fault: { kind: 'http', status, message } as const }];
    await using trial = await startTrial(driver, { replies, retries: 3, fallbacks: [DRIVERS.api] });

    await expect(trial.step()).rejects.toThrow(line);
    expect(trial.model.calls).toHaveLength(1);
  });

  it('names the way out of a wrong key, and not the key', async () => {
    await using trial = await startTrial(driver, { key: `${PROVIDER_KEY}-old`, retries: 3 });

    await expect(trial.step()).rejects.toThrow(
      /^127\S+ refused the (key .*Set a valid key in PROVIDER_KEY|server's Google identity).*amelia resume/,
    );
    expect(trial.model.calls).toHaveLength(1);
  });

  it('knows a full context window from other refusals', async () => {
    await using trial = await startTrial(driver, { replies: [{ fault: { kind: 'overflow' } }] });
    await expect(trial.step()).rejects.toSatisfy((error) => error.constructor.name === 'ContextOverflow');
  });
});
