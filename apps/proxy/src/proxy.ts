import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import {
  AmeliaError,
  type EgressRefusal,
  type JobHost,
  type McpGrant,
  type ModelGrant,
  type RunningProxy,
} from '@amelia/contracts';
import type { Dial } from '@amelia/network';
import type { Exchange } from './http/exchange.ts';
import { carriesKey } from './http/keys.ts';
import { sendFailure } from './http/replies.ts';
import { TunnelPool } from './http/tunnel-pool.ts';
import { serveJobRoute } from './job/job-routes.ts';
import { isMcpPath, McpRoutes } from './mcp/mcp-routes.ts';
import { isModelPath, ModelRoutes } from './model/model-routes.ts';

const LOOPBACK = '127.0.0.1';

// Only the client ever closes an idle connection, so it cannot send on one that is just being closed.
// And a model or a worker may take any time to answer.
const NO_TIMEOUTS = { keepAliveTimeout: 0, headersTimeout: 0, requestTimeout: 0 };

export interface ProxyOptions {
  port?: number;
  placeholderKey?: string;
  mcp?: readonly McpGrant[];
  /** The way to the provider, where there is no direct one. */
  dial?: Dial;
  /** Has `dial` reach the provider while the runner gets ready for its first call. */
  connectsAhead?: boolean;
  /** Hears that `dial` was refused the provider's host. */
  onRefusal?: (refusal: EgressRefusal) => void;
}

export async function startProxy(
  host: JobHost,
  grant: ModelGrant,
  options: ProxyOptions = {},
): Promise<RunningProxy> {
  const { port = 0, placeholderKey = `amelia-${randomBytes(24).toString('hex')}`, dial, onRefusal } = options;
  const tunnels = dial && new TunnelPool(dial);
  const models = new ModelRoutes(host, grant, { tunnels, dial, onRefusal });
  const mcp = new McpRoutes(options.mcp ?? [], { dial, onRefusal });

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!carriesKey(request, placeholderKey)) {
      throw new AmeliaError(
        'UNAUTHORIZED',
        "Send this job's AMELIA_PROXY_KEY as a bearer token or as x-api-key.",
      );
    }
    if (request.headers.upgrade) {
      throw new AmeliaError('FORBIDDEN', 'An upgraded connection cannot be metered. Use plain HTTP/1.1.');
    }
    const url = URL.parse(request.url ?? '', `http://${LOOPBACK}`);
    if (!url) throw new AmeliaError('VALIDATION_ERROR', 'The request has no valid path.');
    const exchange: Exchange = { request, response, url };
    if (isMcpPath(url.pathname)) return mcp.serve(exchange);
    await (isModelPath(url.pathname) ? models.serve(exchange) : serveJobRoute(host, exchange));
  }

  const server = createServer(NO_TIMEOUTS, (request, response) => {
    serve(request, response).catch((error: unknown) => sendFailure(response, error));
  });
  await once(server.listen(port, LOOPBACK), 'listening');
  if (options.connectsAhead && !grant.bridge) tunnels?.connectAhead(new URL(grant.base_url));

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    placeholderKey,
    async close(): Promise<void> {
      server.close();
      mcp.close();
      await models.close();
      tunnels?.close();
      // A worker may close the proxy on hearing the job's result, whose answer is then about to leave.
      await setImmediate();
      server.closeAllConnections();
    },
  };
}
