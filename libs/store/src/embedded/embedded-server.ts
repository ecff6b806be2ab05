import { createRequire, getCompileCacheDir } from 'node:module';
import { dirname } from 'node:path';
import { Duplex } from 'node:stream';
import { setFlagsFromString } from 'node:v8';
import { MessageChannel, Worker } from 'node:worker_threads';
import type { ClientConfig } from 'pg';
import { RestartingThread } from './restarting-thread.ts';

// Optimising PostgreSQL's WebAssembly takes V8 seconds of processor time and over 500 MB at its peak,
// which is a poor bargain for statements as small as ours. Most of it never runs, and need not be checked either.
const UNOPTIMISED_WASM = '--no-wasm-tier-up --no-wasm-dynamic-tiering --wasm-lazy-validation';

export interface EmbeddedServer {
  /** Connects the real `pg` driver, with no port or password. */
  connection: ClientConfig;
  /** No connection is taken before this. */
  started: Promise<void>;
  stop(): Promise<void>;
}

/** Runs PGlite on a thread of its own. It has no lock, so the caller must own the folder. */
export function startEmbeddedServer(directory: string): EmbeddedServer {
  // Cached code counts only under the flags that it was compiled with, so they change at the same point of every start.
  setFlagsFromString(UNOPTIMISED_WASM);
  const entry = createRequire(import.meta.url).resolve('#database-thread');
  // A thread does not inherit the cache of compiled code.
  const cache = getCompileCacheDir();
  const env = { ...process.env, ...(cache && { NODE_COMPILE_CACHE: dirname(cache) }) };
  const thread = new RestartingThread(directory, () => new Worker(entry, { workerData: directory, env }));
  const started = thread.start();
  const settled = Promise.allSettled([started]);
  return {
    // `ssl` is stated so that a PGSSLMODE meant for some other database has no say.
    connection: { stream: () => connect(thread.current()), user: 'postgres', ssl: false },
    started,
    stop: () => settled.then(() => thread.stop()),
  };
}

/** As much of a `net.Socket` as `pg` uses. */
function connect(thread: Worker | Error): Duplex {
  const { port1: port, port2: remote } = new MessageChannel();
  if (thread instanceof Worker) thread.postMessage(remote, [remote]);
  const socket = new Duplex({
    read() {},
    writev(writes, done) {
      port.postMessage(Buffer.concat(writes.map(({ chunk }) => chunk as Buffer)));
      done();
    },
    destroy(error, done) {
      port.close();
      done(error);
    },
  });
  port.on('message', (bytes: Uint8Array) => socket.push(bytes));
  port.once('close', () => socket.destroy());
  const ignore = (): Duplex => socket;
  return Object.assign(socket, {
    connect: () =>
      process.nextTick(() => (thread instanceof Worker ? socket.emit('connect') : socket.destroy(thread))),
    setNoDelay: ignore,
    setKeepAlive: ignore,
    ref: ignore,
    unref: ignore,
  });
}
