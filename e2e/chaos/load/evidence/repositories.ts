import { hash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Repository } from '../../../support/repository.ts';

const AMELIAS = 'refs/heads/amelia/';

export interface Branch {
  name: string;
  tree: string;
  /** The lines of each file that has any. */
  files: Record<string, string[]>;
}

export interface RepositoryState {
  fingerprint: string;
  /** Name and tree, by the ref's full name. */
  refs: [name: string, tree: string][];
}

export function stateOf(path: string): RepositoryState {
  const refs = new Repository(path).git('for-each-ref', '--format=%(refname) %(tree)').split('\n');
  return { fingerprint: fingerprintOf(path), refs: refs.map((line) => line.split(' ') as [string, string]) };
}

export function branchesOf(path: string, { refs }: RepositoryState, issue: string): Branch[] {
  return refs
    .filter(([name]) => name.startsWith(AMELIAS + issue))
    .map(([name, tree]) => {
      const files: Branch['files'] = {};
      for (const line of new Repository(path).git('grep', '--null', '', tree).split('\n')) {
        const [file = '', text = ''] = line.slice(`${tree}:`.length).split('\0');
        (files[file] ??= []).push(text);
      }
      return { name, tree, files };
    });
}

/** All that is its owner's, a line each: every ref but Amelia's branches and, of a checkout, index and files. */
export function fingerprintOf(path: string): string {
  const refs = new Repository(path).git('for-each-ref', '--format=%(refname) %(objectname)').split('\n');
  const files = existsSync(join(path, '.git'))
    ? ['.git/HEAD', '.git/index', '.git/config', ...readdirSync(path).filter((name) => name !== '.git')]
    : ['HEAD'];
  return [
    ...refs.filter((ref) => !ref.startsWith(AMELIAS)),
    ...files.map((name) => `${name} ${hash('sha1', readFileSync(join(path, name)))}`),
  ].join('\n');
}
