import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:https';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { createSecureContext, type SecureContext, type TLSSocket } from 'node:tls';
import { isDeepStrictEqual } from 'node:util';
import { LINK_NAMES, LINK_PROTOCOL } from '@amelia/contracts';
import { WebSocket, WebSocketServer } from 'ws';
import { MAX_FRAME_BYTES } from './channel.ts';

const HANDSHAKE_MS = 3_000;
const FRAMING = { maxPayload: MAX_FRAME_BYTES, perMessageDeflate: false };

export interface LinkIdentity {
  readonly cert: Buffer;
  readonly key: Buffer;
  readonly ca: Buffer;
}

/** Addresses are reused, and all sidecars have one certificate, so a pod is asked for by its uid. */
export interface LinkEndpoint {
  readonly address: string;
  readonly port: number;
  readonly podUid: string;
}

/** Reads a folder as Kubernetes mounts a TLS Secret. */
export async function readLinkIdentity(directory: string): Promise<LinkIdentity> {
  const read = (name: string): Promise<Buffer> => readFile(join(directory, name));
  const [cert, key, ca] = await Promise.all([read('tls.crt'), read('tls.key'), read('ca.crt')]);
  return { cert, key, ca };
}

let lastDialer: { identity: LinkIdentity; context: SecureContext } | undefined;

/** Parsing a key takes milliseconds, and a worker's changes only when its Secret does. */
function contextOf(identity: LinkIdentity): SecureContext {
  if (!lastDialer || !isDeepStrictEqual(lastDialer.identity, identity))
    lastDialer = { identity, context: createSecureContext(identity) };
  return lastDialer.context;
}

export function dialSidecar({ address, port, podUid }: LinkEndpoint, identity: LinkIdentity): WebSocket {
  const host = isIPv6(address) ? `[${address}]` : address;
  const tls = { secureContext: contextOf(identity), servername: LINK_NAMES.sidecar };
  return new WebSocket(`wss://${host}:${port}/pods/${podUid}`, LINK_PROTOCOL, {
    ...tls,
    ...FRAMING,
    handshakeTimeout: HANDSHAKE_MS,
  });
}

/** Listens on every address of the pod, for workers alone. */
export async function listenForWorkers(
  { port, podUid }: Omit<LinkEndpoint, 'address'>,
  identity: LinkIdentity,
  onWorker: (socket: WebSocket) => void,
): Promise<Server> {
  const server = createServer({
    ...identity,
    requestCert: true,
    rejectUnauthorized: true,
    minVersion: 'TLSv1.3',
    handshakeTimeout: HANDSHAKE_MS,
  });
  new WebSocketServer({
    server,
    ...FRAMING,
    path: `/pods/${podUid}`,
    handleProtocols: (offered) => offered.has(LINK_PROTOCOL) && LINK_PROTOCOL,
    // The same authority signs the sidecars' certificate.
    verifyClient: ({ req }, admit) =>
      admit((req.socket as TLSSocket).getPeerCertificate().subject.CN === LINK_NAMES.worker),
  }).on('connection', onWorker);
  await once(server.listen(port), 'listening');
  return server;
}
