import type { IncomingMessage } from 'node:http';
import { unescape } from 'node:querystring';
import {
  AmeliaError,
  artifactLabelSchema,
  checkpointSchema,
  JOB_ROUTES,
  type JobHost,
  jobResultSchema,
  journalAppendSchema,
  knowledgeQuestionSchema,
  LIMITS,
  liveTextSchema,
  modelRetrySchema,
  parseOrRefuse,
  preparedPartSchema,
  recordQuestionSchema,
  subscriptionUseSchema,
} from '@amelia/contracts';
import { z } from 'zod';
import { decodeText, parseJson, readBody } from '../http/bodies.ts';
import type { Exchange } from '../http/exchange.ts';
import { sendJson } from '../http/replies.ts';

const positionSchema = z
  .string()
  .regex(/^\d{1,9}$/, 'use a whole number')
  .transform(Number);
const pageQuerySchema = z.object({ from: positionSchema.default(0) });
const checkpointQuerySchema = checkpointSchema.extend({
  journal_length: positionSchema,
  whole: z.stringbool().optional(),
});
const preparedQuerySchema = z.object({ part: positionSchema.pipe(preparedPartSchema) });

const PACK_ROUTE = new RegExp(`^GET ${JOB_ROUTES.packs}/([\\w.:-]{1,200})$`);

/** Relays the runner's reads and writes to its worker. The runner is untrusted, so all is checked first. */
export async function serveJobRoute(host: JobHost, { request, response, url }: Exchange): Promise<void> {
  const route = `${request.method} ${url.pathname}`;
  const query = Object.fromEntries(url.searchParams);

  const packId = PACK_ROUTE.exec(unescape(route))?.[1];
  if (packId) {
    const pack = await host.pack(packId);
    response.writeHead(200, { 'content-type': 'application/octet-stream' }).end(pack);
    return;
  }

  switch (route) {
    case `GET ${JOB_ROUTES.spec}`:
      return sendJson(response, 200, await host.spec());
    case `GET ${JOB_ROUTES.journal}`:
      return sendJson(response, 200, await host.journal(parseOrRefuse(pageQuerySchema, query).from));
    case `POST ${JOB_ROUTES.journal}`: {
      const steering = await host.append(
        await readJson(request, journalAppendSchema, LIMITS.journalAppendBytes),
      );
      if (steering) return sendJson(response, 200, steering);
      break;
    }
    case `POST ${JOB_ROUTES.checkpoints}`: {
      const checkpoint = parseOrRefuse(checkpointQuerySchema, query);
      const pack = await readBody(request, LIMITS.checkpointBytes);
      await host.checkpoint(checkpoint, pack.length > 0 ? pack : null);
      break;
    }
    case `POST ${JOB_ROUTES.artifacts}`: {
      const label = parseOrRefuse(artifactLabelSchema, query);
      const content = await readBody(request, LIMITS.artifactBytes);
      return sendJson(response, 200, await host.keepArtifact(label, content));
    }
    case `POST ${JOB_ROUTES.prepared}`: {
      const { part } = parseOrRefuse(preparedQuerySchema, query);
      const content = await readBody(request, LIMITS.preparedPartBytes);
      return sendJson(response, 200, { accepted: await host.keepPrepared(part, content) });
    }
    case `POST ${JOB_ROUTES.live}`: {
      const { text, agent_id } = await readJson(request, liveTextSchema, LIMITS.requestBodyBytes);
      host.live(text, agent_id);
      break;
    }
    case `POST ${JOB_ROUTES.retries}`:
      host.retrying(await readJson(request, modelRetrySchema, LIMITS.requestBodyBytes));
      break;
    case `POST ${JOB_ROUTES.subscription}`:
      if (!host.usedSubscription) throw new AmeliaError('VALIDATION_ERROR', 'This job has no subscription.');
      await host.usedSubscription(await readJson(request, subscriptionUseSchema, LIMITS.requestBodyBytes));
      break;
    case `POST ${JOB_ROUTES.knowledge}`: {
      const question = await readJson(request, knowledgeQuestionSchema, LIMITS.requestBodyBytes);
      return sendJson(response, 200, await host.searchKnowledge(question));
    }
    case `POST ${JOB_ROUTES.record}`: {
      const question = await readJson(request, recordQuestionSchema, LIMITS.requestBodyBytes);
      return sendJson(response, 200, await host.readRecord(question));
    }
    case `POST ${JOB_ROUTES.result}`:
      // A result repeats what the journal holds, and the longest review outgrows an ordinary body.
      await host.finish(await readJson(request, jobResultSchema, LIMITS.journalAppendBytes));
      break;
    default:
      throw new AmeliaError('NOT_FOUND', `The proxy has no route ${route}.`);
  }
  response.writeHead(204).end();
}

async function readJson<T>(request: IncomingMessage, schema: z.ZodType<T>, limitBytes: number): Promise<T> {
  return parseOrRefuse(schema, parseJson(decodeText(await readBody(request, limitBytes))));
}
