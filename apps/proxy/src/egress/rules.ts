import type { IncomingMessage } from 'node:http';
import { AmeliaError, API_DRIVERS, PROVIDERS } from '@amelia/contracts';
import { type Endpoint, isListed, RefusedError } from '@amelia/network';
import { readBody } from '../http/bodies.ts';
import type { Target } from './target.ts';

/** Enough to ask for some 80,000 refs. */
const MAX_FETCH_REQUEST_BYTES = 4 * 2 ** 20;

const MODEL_PROVIDERS = [
  // A bridge has no host of its own.
  ...API_DRIVERS.filter((driver) => driver !== 'bridge').map((driver) => new URL(PROVIDERS[driver].url).host),
  '*.openrouter.ai',
  '*.openai.azure.com',
  '*.services.ai.azure.com',
  'api.cerebras.ai',
  'api.cohere.com',
  'api.deepseek.com',
  'api.fireworks.ai',
  'api.groq.com',
  'api.mistral.ai',
  'api.together.xyz',
  'api.x.ai',
  'models.github.ai',
  'router.huggingface.co',
];

export function admitHost(
  endpoint: Endpoint,
  allowed: readonly string[],
  modelHosts: readonly string[],
): void {
  if (isListed(modelHosts, endpoint) || isListed(MODEL_PROVIDERS, { ...endpoint, port: 443 })) {
    throw new RefusedError('model_host', endpoint);
  }
  if (!isListed(allowed, endpoint)) throw new RefusedError('not_allowed', endpoint);
}

/** Refuses all but a read. Resolves with the body to pass on, which only a git fetch has. */
export async function admitRead(
  request: IncomingMessage,
  { endpoint, url }: Target,
): Promise<Buffer | undefined> {
  if (!request.headers.upgrade) {
    if (isDownload(request, url)) return undefined;
    if (isGitFetch(request, url)) return readFetchRequest(request, endpoint);
  }
  throw new RefusedError('read_only', endpoint);
}

function isDownload({ method, headers }: IncomingMessage, url: URL): boolean {
  const hasBody = 'transfer-encoding' in headers || Number(headers['content-length']) > 0;
  // A push starts with a GET, and only there does git show the reason for a refusal.
  const startsPush = url.searchParams.getAll('service').includes('git-receive-pack');
  return (method === 'GET' || method === 'HEAD') && !hasBody && !startsPush;
}

/** With a query or another type of body, some API could take the path's end for the name of a file to write. */
function isGitFetch({ method, headers }: IncomingMessage, url: URL): boolean {
  return (
    method === 'POST' &&
    url.pathname.endsWith('/git-upload-pack') &&
    !url.search &&
    headers['content-type'] === 'application/x-git-upload-pack-request'
  );
}

async function readFetchRequest(request: IncomingMessage, endpoint: Endpoint): Promise<Buffer> {
  try {
    return await readBody(request, MAX_FETCH_REQUEST_BYTES);
  } catch (error) {
    if (!(error instanceof AmeliaError)) throw error;
    throw new RefusedError(
      'read_only',
      endpoint,
      (host) =>
        `${host} is read-only from this sandbox, and a git fetch may send it ${MAX_FETCH_REQUEST_BYTES / 2 ** 20} MiB at most. Fetch fewer refs at once.`,
    );
  }
}
