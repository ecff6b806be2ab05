import { setTimeout as sleep } from 'node:timers/promises';
import { addedDocumentSchema, type KnowledgeDocument, knowledgeDocumentSchema } from '@amelia/contracts';
import { succeeded } from './api.ts';
import type { Installation } from './installation.ts';

const PATIENCE_MS = 15 * 60_000;
const LEAST_PAUSE_MS = 50;

/** Adds a document for all repositories, and waits until it is ready. */
export async function ingest(
  amelia: Installation,
  name: string,
  bytes: Uint8Array,
): Promise<KnowledgeDocument> {
  const response = await fetch(`${amelia.urlsOf('api')[0]}/api/knowledge?name=${encodeURIComponent(name)}`, {
    method: 'POST',
    headers: { 'content-type': 'application/octet-stream', connection: 'close' },
    body: bytes,
  });
  const sent = addedDocumentSchema.parse(succeeded({ status: response.status, body: await response.json() }));
  for (const startedAt = Date.now(); Date.now() - startedAt < PATIENCE_MS;) {
    const document = knowledgeDocumentSchema.parse(
      succeeded(await amelia.api.get(`/knowledge/${sent.document.id}`)),
    );
    if (document.status === 'ready') return document;
    if (document.status === 'refused') throw new Error(`Refused: ${document.problem}`);
    // A benchmark times this wait, which `eventually` would lengthen by up to a sixth.
    await sleep(Math.max(LEAST_PAUSE_MS, (Date.now() - startedAt) / 100));
  }
  throw new Error(`Gave up waiting for ${name} to be ready`);
}
