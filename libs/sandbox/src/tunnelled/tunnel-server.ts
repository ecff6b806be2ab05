import type { ServerHttp2Stream } from 'node:http2';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { type RelayOrder, relayEndingSchema, TUNNEL_ROUTES } from '@amelia/contracts';
import { answerThrough, splice } from '@amelia/network/tunnel';
import { create } from 'tar';
import { describeExit } from '../last-words.ts';

const MAX_ENDING_BYTES = 16_384;

/** All that a sandbox can have of this machine. */
export interface Offer {
  readonly order: Omit<RelayOrder, 'ports'>;
  /** Opens the connection that a port of the sandbox stands for. */
  readonly ports: ReadonlyMap<number, () => Duplex>;
  readonly programs: { readonly folder: string; readonly entries: string[] };
  readonly baseFolder: string;
}

/**
 * Serves a relay, which is trusted no further than the agent beside it.
 * Resolves with how its job ended, or with null if it just hung up.
 */
export function serveRelay(connection: Duplex, offer: Offer): Promise<string | null> {
  const ended = Promise.withResolvers<string | null>();
  const routes = new Map<unknown, (stream: ServerHttp2Stream) => unknown>([
    [
      TUNNEL_ROUTES.order,
      (stream) => stream.end(JSON.stringify({ ...offer.order, ports: [...offer.ports.keys()] })),
    ],
    [TUNNEL_ROUTES.programs, (stream) => sendArchive(stream, offer.programs.folder, offer.programs.entries)],
    [TUNNEL_ROUTES.base, (stream) => sendArchive(stream, offer.baseFolder, ['.'])],
    [TUNNEL_ROUTES.ending, async (stream) => ended.resolve(await readEnding(stream))],
  ]);

  async function serve(stream: ServerHttp2Stream, path: unknown, authority = ''): Promise<void> {
    const open = path ? undefined : offer.ports.get(Number(authority.split(':')[1]));
    const route = routes.get(path);
    // Each is for the relay's start or end, so an agent cannot keep this machine busy with them.
    routes.delete(path);
    if (!open && !route) return stream.respond({ ':status': 404 }, { endStream: true });
    stream.respond({ ':status': 200 });
    if (open) splice(stream, open());
    else await route?.(stream);
  }

  answerThrough(connection)
    .on('close', () => ended.resolve(null))
    .on('stream', (stream, headers) => {
      stream.on('error', () => {});
      serve(stream, headers[':path'], headers[':authority']).catch((error: Error) => stream.destroy(error));
    });
  return ended.promise;
}

function sendArchive(stream: ServerHttp2Stream, cwd: string, entries: string[]): Promise<void> {
  return pipeline(create({ cwd, portable: true, strict: true }, entries), stream);
}

async function readEnding(stream: ServerHttp2Stream): Promise<string> {
  let body = '';
  for await (const text of stream.setEncoding('utf8')) {
    body += text as string;
    if (body.length > MAX_ENDING_BYTES) throw new Error('The relay said too much.');
  }
  const ending = relayEndingSchema.parse(JSON.parse(body));
  return describeExit(ending.program, ending);
}
