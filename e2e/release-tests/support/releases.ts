import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

export const CHECKOUT = join(import.meta.dirname, '../../..');
const RELEASES_FOLDER = join(import.meta.dirname, '../releases');
/** Each release's checksum. Kept apart from the folders, so that removing one to make it anew is noticed. */
export const SEALS_FILE = join(import.meta.dirname, '../seals.json');

/** A folder with what one release promised and stored. It never changes. */
export class Release {
  readonly name: string;
  readonly folder: string;

  constructor(name: string) {
    this.name = name;
    this.folder = join(RELEASES_FOLDER, name);
  }

  static all(): Release[] {
    return readdirSync(RELEASES_FOLDER).map((name) => new Release(name));
  }

  path(file: string): string {
    return join(this.folder, file);
  }

  read(file: string): string {
    const bytes = readFileSync(this.path(file));
    return (file.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
  }

  checksum(): string {
    const hash = createHash('sha256');
    for (const file of readdirSync(this.folder).sort())
      hash.update(file).update(readFileSync(this.path(file)));
    return hash.digest('hex');
  }
}

export function readSeals(): Record<string, string> {
  return JSON.parse(readFileSync(SEALS_FILE, 'utf8')) as Record<string, string>;
}
