import { createWriteStream } from 'node:fs';
import { lstat, rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { AmeliaError, messageOf } from '@amelia/contracts';
import type { ApiClient } from '../client/api-client.ts';

const DOWNLOAD_TIMEOUT_MS = 6 * 60 * 60_000;

/** Into a file, or else to standard output. `subject` begins the sentence that tells of a failure. */
export async function download(api: ApiClient, path: string, subject: string, file?: string): Promise<void> {
  const body = await api.stream(path, DOWNLOAD_TIMEOUT_MS);
  try {
    await (file ? save(body, file) : pipeline(body, process.stdout, { end: false }));
  } catch (error) {
    const advice = file ? `Check ${file} and its folder, and try again.` : 'Try again.';
    throw new AmeliaError(
      'UNAVAILABLE',
      `${subject} could not be written whole (${messageOf(error)}). ${advice}`,
    );
  }
}

/** The file appears only once it is whole. */
async function save(bytes: AsyncIterable<Uint8Array>, file: string): Promise<void> {
  // A device, a pipe or a link must not be replaced.
  const existing = await lstat(file).catch(() => null);
  if (existing && !existing.isFile()) return pipeline(bytes, createWriteStream(file));
  const draft = `${file}.${process.pid}.part`;
  try {
    await pipeline(bytes, createWriteStream(draft));
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
