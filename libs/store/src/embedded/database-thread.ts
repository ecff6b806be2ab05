import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { vector } from '@electric-sql/pglite-pgvector';
import { SharedBackend } from './shared-backend.ts';

// The default of 128 MB is all resident from the start, and the system caches the files anyway.
const START_PARAMS = [...PGlite.defaultStartParams, '-c', 'shared_buffers=16MB'];

const directory = workerData as string;

function open(dataDir: string): Promise<PGlite> {
  return PGlite.create({ dataDir, extensions: { vector }, startParams: START_PARAMS });
}

// Made aside and then renamed, so that a crash during the first start leaves no half of a database.
if (!existsSync(directory)) {
  const draft = `${directory}.new`;
  await rm(draft, { recursive: true, force: true });
  await (await open(draft)).close();
  await rename(draft, directory);
}

const backend = new SharedBackend(await open(directory));
parentPort?.on('message', (message: MessagePort | 'close') => {
  if (message === 'close') void backend.close().then(() => process.exit());
  else backend.accept(message);
});
parentPort?.postMessage('ready');
