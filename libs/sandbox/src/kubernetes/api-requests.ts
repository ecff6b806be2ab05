import { messageOf } from '@amelia/contracts';
import {
  ApiException,
  type ConfigurationOptions,
  Observable,
  PatchStrategy,
  type RequestContext,
  setHeaderOptions,
} from '@kubernetes/client-node';
import { z } from 'zod';
import { type Obstacle, Obstructed } from './obstacles.ts';

const REQUEST_TIMEOUT_MS = 10_000;

const statusSchema = z.object({ reason: z.string(), message: z.string() });

/** Requests to the API server. Every failure is an `Obstructed`. */
export class ApiRequests {
  /** Left to itself, the client makes a new one for each request, and so a new TLS connection. */
  #dispatcher: ReturnType<RequestContext['getDispatcher']>;

  readonly options: ConfigurationOptions = {
    middlewareMergeStrategy: 'append',
    middleware: [
      {
        pre: (request) => {
          // The client has no time limit of its own, and an API server that is away may drop packets in silence.
          request.setSignal(AbortSignal.timeout(REQUEST_TIMEOUT_MS));
          this.#dispatcher ??= request.getDispatcher();
          if (this.#dispatcher) request.setDispatcher(this.#dispatcher);
          return new Observable(Promise.resolve(request));
        },
        post: (response) => new Observable(Promise.resolve(response)),
      },
    ],
  };

  readonly mergeOptions = setHeaderOptions('Content-Type', PatchStrategy.MergePatch, this.options);

  /** Null where the API server refuses for a harmless reason. */
  async answer<T>(request: Promise<T>, ...harmless: string[]): Promise<T | null> {
    try {
      return await request;
    } catch (error) {
      const obstacle = obstacleOf(error);
      if (harmless.includes(obstacle.reason)) return null;
      // The next one gets a new connection, and the cluster's authority as it is then.
      if (obstacle.reason === 'ApiServerUnavailable') this.#dispatcher = undefined;
      throw new Obstructed(obstacle);
    }
  }
}

function obstacleOf(error: unknown): Obstacle {
  const status = error instanceof ApiException ? statusOf(error.body) : undefined;
  if (!status) {
    const cause = error instanceof ApiException ? `HTTP ${error.code}` : ((error as Error).cause ?? error);
    return { reason: 'ApiServerUnavailable', message: messageOf(cause) };
  }
  // Kubernetes calls it Forbidden, but it passes when other pods end.
  return status.message.includes('exceeded quota') ? { ...status, reason: 'QuotaExceeded' } : status;
}

function statusOf(body: unknown): Obstacle | undefined {
  try {
    return statusSchema.parse(typeof body === 'string' ? JSON.parse(body) : body);
  } catch {
    return undefined;
  }
}
