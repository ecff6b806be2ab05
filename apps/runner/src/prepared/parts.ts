import { createHash } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import {
  constants,
  createZstdCompress,
  createZstdDecompress,
  zstdCompressSync,
  zstdDecompressSync,
} from 'node:zlib';
import { LIMITS, MANIFEST_PART, preparedPartSchema } from '@amelia/contracts';
import { create, extract } from 'tar';
import type { JobClient } from '../proxy/job-client.ts';
import { type Archive, type Manifest, manifestSchema } from './manifest.ts';

const COMPRESSION = { params: { [constants.ZSTD_c_checksumFlag]: 1 } };

/** Carries a prepared checkout to the worker and back, a part at a time. */
export class Parts {
  readonly #client: Pick<JobClient, 'keepPrepared' | 'preparedPart'>;
  #nextPart = MANIFEST_PART + 1;

  constructor(client: Pick<JobClient, 'keepPrepared' | 'preparedPart'>) {
    this.#client = client;
  }

  async upload(directory: string, paths: readonly string[]): Promise<Archive> {
    const first_part = this.#nextPart;
    const digest = createHash('sha256');
    // To tar, a leading "@" names an archive to copy from.
    const entries = paths.map((path) => `./${path}`);
    await pipeline(
      create({ cwd: directory, strict: true, preservePaths: true }, entries),
      createZstdCompress(COMPRESSION),
      async (compressed: AsyncIterable<Buffer>) => {
        for await (const part of inParts(compressed)) {
          digest.update(part);
          await this.#send(this.#nextPart++, part);
        }
      },
    );
    return { first_part, parts: this.#nextPart - first_part, sha256: digest.digest('hex') };
  }

  /** From here on the worker takes no more, and gives the parts to later jobs. */
  seal(manifest: Manifest): Promise<void> {
    return this.#send(MANIFEST_PART, zstdCompressSync(JSON.stringify(manifest), COMPRESSION));
  }

  async manifest(): Promise<Manifest> {
    const content = await this.#fetch(MANIFEST_PART);
    return manifestSchema.parse(JSON.parse(zstdDecompressSync(content).toString()));
  }

  /** If it throws, `directory` may hold anything. */
  async download(archive: Archive, directory: string): Promise<void> {
    // Links may lead anywhere, as a virtual environment's does to its Python.
    const options = { preservePaths: true, preserveOwner: false, chmod: true, processUmask: 0 };
    const unpacker = extract({ cwd: directory, sync: true, strict: true, ...options });
    await pipeline(
      this.#checkedParts(archive),
      createZstdDecompress(),
      async (tar: AsyncIterable<Buffer>) => {
        let failure: Error | undefined;
        unpacker.on('error', (error: Error) => (failure ??= error));
        for await (const chunk of tar) {
          unpacker.write(chunk);
          if (failure) throw failure;
        }
        unpacker.end();
        if (failure) throw failure;
      },
    );
  }

  async *#checkedParts({ first_part, parts, sha256 }: Archive): AsyncGenerator<Buffer> {
    const digest = createHash('sha256');
    const end = first_part + parts;
    for (let number = first_part; number < end; number++) {
      const part = await this.#fetch(number);
      digest.update(part);
      // Before the last part, since nothing is read past the end of the compressed data.
      if (number === end - 1 && digest.digest('hex') !== sha256) throw new Error('it is damaged');
      yield part;
    }
  }

  #fetch(number: number): Promise<Buffer> {
    return this.#client.preparedPart(number).catch((cause: unknown) => {
      throw new Error('it is gone', { cause });
    });
  }

  async #send(number: number, content: Buffer): Promise<void> {
    if (!preparedPartSchema.safeParse(number).success || content.length > LIMITS.preparedPartBytes)
      throw new Error(`it is over the limit of ${LIMITS.preparedBytes / 2 ** 20} MiB`);
    if (!(await this.#client.keepPrepared(number, content)))
      throw new Error('the run has one already, or the server could not store it');
  }
}

async function* inParts(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    if (bytes + chunk.length > LIMITS.preparedPartBytes) {
      yield Buffer.concat(held);
      [held, bytes] = [[], 0];
    }
    held.push(chunk);
    bytes += chunk.length;
  }
  yield Buffer.concat(held);
}
