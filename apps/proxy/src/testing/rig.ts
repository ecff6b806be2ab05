import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import type { JobHost, ModelGrant, RunningProxy } from '@amelia/contracts';
import { type Mocked, onTestFinished, vi } from 'vitest';
import { type ProxyOptions, startProxy } from '../proxy.ts';
import { CHAT_STREAM, streams } from './replies.ts';

export const REAL_KEY = 'sk-real/0123456789+abcdef';
export const MODEL = 'acme/model';
export const PATHS = {
  'openai-responses': '/openai/v1/responses',
  'openai-chat': '/openai/v1/chat/completions',
  anthropic: '/anthropic/v1/messages',
  gemini: '/gemini/v1beta/models/acme/model:streamGenerateContent',
};

export type Answer = (response: ServerResponse) => unknown;

export interface Rig {
  proxy: RunningProxy;
  host: Mocked<JobHost>;
  provider: { server: Server; url: string; answer: Answer };
  /** What reached the provider. */
  received: { url: string | undefined; headers: IncomingHttpHeaders; body: string; socket: Socket }[];
  /** Sends a request to the proxy, with the placeholder key. */
  send: (path: string, init?: RequestInit) => Promise<Response>;
  /** Calls the granted model, with these fields or with exactly this text. */
  call: (body?: object | string, init?: RequestInit) => Promise<Response>;
}

/** A real proxy between a recording worker and a provider of the test's own. `base_url` is a path on it. */
export async function startRig(changes: Partial<ModelGrant> = {}, options?: ProxyOptions): Promise<Rig> {
  const received: Rig['received'] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      received.push({ url: request.url, headers: request.headers, body, socket: request.socket });
      provider.answer(response);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const provider = { server, url, answer: streams(CHAT_STREAM) };

  const host: Mocked<JobHost> = {
    spec: vi.fn(),
    journal: vi.fn(),
    pack: vi.fn(),
    append: vi.fn(),
    checkpoint: vi.fn(),
    keepArtifact: vi.fn(),
    keepPrepared: vi.fn(),
    live: vi.fn(),
    refused: vi.fn(),
    retrying: vi.fn(),
    finish: vi.fn(),
    openCall: vi.fn<JobHost['openCall']>().mockResolvedValue({ outcome: 'opened', terms: null }),
    settleCall: vi.fn(),
    vertexToken: vi.fn(),
    searchKnowledge: vi.fn(),
    readRecord: vi.fn(),
  };
  const grant: ModelGrant = {
    format: 'openai-chat',
    model: MODEL,
    api_key: REAL_KEY,
    api_key_env: 'ACME_KEY',
    ...changes,
    base_url: new URL(changes.base_url ?? '/v1', url).href,
  };
  const proxy = await startProxy(host, grant, options);
  onTestFinished(async () => {
    await proxy.close();
    server.close().closeAllConnections();
  });

  const send: Rig['send'] = (path, init) =>
    fetch(proxy.url + path, {
      ...init,
      headers: { authorization: `Bearer ${proxy.placeholderKey}`, ...(init?.headers as object) },
    });
  const call: Rig['call'] = (body = {}, init) =>
    send(PATHS[grant.format], {
      method: 'POST',
      body:
        typeof body === 'string'
          ? body
          : JSON.stringify({ model: MODEL, stream: true, messages: [], ...body }),
      ...init,
    });
  return { proxy, host, provider, received, send, call };
}

export async function errorOf(response: Response): Promise<string> {
  return ((await response.json()) as { error: { message: string } }).error.message;
}
