import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';

const window = Buffer.allocUnsafe(2 ** 20);

/** Those of the needles that the file holds. */
export function findIn(file: string, needles: readonly Buffer[]): Buffer[] {
  const found = new Set<Buffer>();
  const overlap = needles.reduce((longest, { length }) => Math.max(longest, length), 0);
  for (const piece of piecesOf(file, overlap)) {
    for (const needle of needles) if (piece.includes(needle)) found.add(needle);
  }
  return [...found];
}

export function digestOf(file: string): string {
  const digest = createHash('sha256');
  for (const piece of piecesOf(file, 0)) digest.update(piece);
  return digest.digest('hex');
}

/** Each is valid until the next. */
function* piecesOf(file: string, overlap: number): Generator<Buffer> {
  const descriptor = openSync(file, 'r');
  try {
    for (let position = 0, length = window.length; length === window.length; position += length - overlap) {
      length = readSync(descriptor, window, 0, window.length, position);
      yield window.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}
