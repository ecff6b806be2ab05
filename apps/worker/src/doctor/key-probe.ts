import type { ModelEndpoint, WireFormat } from '@amelia/contracts';

const PATIENCE_SECONDS = 10;

interface Probe {
  url: string;
  /** The query that asks for all models on one page. */
  wholeList?: string;
  credentials(key: string): Record<string, string>;
  headers?: Record<string, string>;
  /** Besides 401 and 403. */
  wrongKeyStatus?: number;
}

const PROBES: Record<WireFormat, (base: string) => Probe> = {
  'openai-chat': openAiProbe,
  'openai-responses': openAiProbe,
  anthropic: (base) => ({
    url: `${base.replace(/\/v1$/, '')}/v1/models`,
    wholeList: '?limit=1000',
    credentials: (key) => ({ 'x-api-key': key }),
    headers: { 'anthropic-version': '2023-06-01' },
  }),
  gemini: (base) => ({
    url: `${base.replace(/\/v1beta$/, '')}/v1beta/models`,
    wholeList: '?pageSize=1000',
    credentials: (key) => ({ 'x-goog-api-key': key }),
    wrongKeyStatus: 400,
  }),
};

/** The HTTP status of a request that needs a key and buys no token. The body is not read: it may echo the key. */
export async function probeProvider(
  endpoint: ModelEndpoint,
  openRouter: boolean,
  key: string | null,
): Promise<number> {
  const response = await ask(probeOf(endpoint, openRouter), key);
  await response.body?.cancel();
  return response.status;
}

/** What the provider gives as its list of models, or null. No part of it may be shown: it may echo the key. */
export async function fetchModelList(endpoint: ModelEndpoint, key: string | null): Promise<unknown> {
  if (endpoint.vertex) return null;
  const { url, wholeList = '', ...probe } = probeOf(endpoint, false);
  return ask({ ...probe, url: url + wholeList }, key)
    .then((response) => response.json())
    .catch(() => null);
}

function ask(probe: Probe, key: string | null): Promise<Response> {
  const url = new URL(probe.url);
  // fetch refuses these, with an error that quotes them.
  url.username = url.password = '';
  return fetch(url, {
    headers: { ...probe.headers, ...(key && probe.credentials(key)) },
    redirect: 'manual',
    signal: AbortSignal.timeout(PATIENCE_SECONDS * 1_000),
  });
}

export function isRefusal(endpoint: ModelEndpoint, status: number): boolean {
  return status === 401 || status === 403 || status === probeOf(endpoint, false).wrongKeyStatus;
}

function probeOf({ base_url, format, vertex }: ModelEndpoint, openRouter: boolean): Probe {
  const base = base_url.replace(/\/+$/, '');
  if (vertex) return { url: base, credentials: bearer };
  // OpenRouter lists its models to anybody.
  return openRouter ? { url: `${base}/key`, credentials: bearer } : PROBES[format](base);
}

function openAiProbe(base: string): Probe {
  return { url: `${base}/models`, credentials: bearer };
}

function bearer(key: string): Record<string, string> {
  return { authorization: `Bearer ${key}` };
}
