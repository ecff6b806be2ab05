import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import type { Place } from './manifest.ts';

const SYSTEM_FILE = '/etc/os-release';

/** Where this sandbox keeps its files, and what its programs are built for. */
export function thisPlace(workDirectory: string): Place {
  const release = existsSync(SYSTEM_FILE) ? readFileSync(SYSTEM_FILE, 'utf8') : '';
  return {
    roots: {
      work: realpathSync(workDirectory),
      home: realpathSync(homedir()),
      temporary: realpathSync(tmpdir()),
    },
    sandbox_id: process.env.AMELIA_SANDBOX_ID ?? null,
    system: [process.platform, process.arch, release].join(' '),
  };
}
