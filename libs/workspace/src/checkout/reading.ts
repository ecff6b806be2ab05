import { legacyHookDecode as decode } from '@exodus/bytes/encoding-lite.js';
import { type Git, GitError } from '../git/git.ts';
import { readable } from '../git/paths.ts';

export interface ChangeSummary {
  readonly stat: string;
  readonly patch: string;
  readonly truncated: boolean;
}

export interface ChangedFile {
  readonly path: string;
  /** Lines of it are gone, or it is binary. */
  readonly losesContent: boolean;
}

const MAX_BYTES_PER_CHAR = 4;
const STAT_OPTIONS = ['--stat=200', '--stat-graph-width=20', '--stat-count=200'];
const BATCH_HEADER_BYTES = 128;
const SEARCH_MS = 60_000;

export async function summarizeChange(
  store: Git,
  from: string,
  to: string,
  maxChars: number,
): Promise<ChangeSummary> {
  const git = store.with({ settings: { 'core.quotePath': 'false' } });
  const compare = ['diff-tree', '-r', '--find-renames', from, to];
  const [stat, { stdout, truncated }] = await Promise.all([
    git.text([...compare, ...STAT_OPTIONS]),
    git.run([...compare, '--patch'], { maxBytes: maxChars * MAX_BYTES_PER_CHAR }),
  ]);
  const patch = stdout.toString();
  return { stat, patch: cut(patch, maxChars), truncated: truncated || patch.length > maxChars };
}

export async function changedFiles(store: Git, from: string, to: string): Promise<ChangedFile[]> {
  const counts = await store.fields(['diff-tree', '-r', '-z', '--numstat', '--no-renames', from, to]);
  return counts.map((line) => {
    const [, removed, ...path] = line.split('\t');
    return { path: readable(path.join('\t')), losesContent: removed !== '0' };
  });
}

/** A file or a folder that differs between two trees. A folder is named only if it was added or removed. */
export interface ChangedEntry {
  readonly path: string;
  readonly isInBoth: boolean;
}

export async function changedEntries(store: Git, from: string, to: string): Promise<ChangedEntry[]> {
  const fields = await store.fields(['diff-tree', '-r', '-t', '-z', '--no-renames', from, to]);
  return fields.flatMap((summary, index) => {
    if (index % 2 === 1 || summary.startsWith(':040000 040000')) return [];
    return { path: readable(fields[index + 1] ?? ''), isInBoth: summary.endsWith('M') };
  });
}

export async function patchOf(
  store: Git,
  { from, to, path }: Record<'from' | 'to' | 'path', string>,
  maxChars: number,
): Promise<string> {
  const git = store.with({
    settings: { 'core.quotePath': 'false' },
    variables: { GIT_LITERAL_PATHSPECS: '1' },
  });
  const { stdout } = await git.run(['diff-tree', '-r', '--unified=0', from, to, '--', path], {
    maxBytes: maxChars * MAX_BYTES_PER_CHAR,
  });
  return cut(stdout.toString(), maxChars);
}

export async function readFileAt(
  store: Git,
  commit: string,
  path: string,
  maxChars: number,
): Promise<string | null> {
  const { stdout } = await store.run(['cat-file', '--batch', '--follow-symlinks'], {
    input: `${commit}:${path}\n`,
    maxBytes: BATCH_HEADER_BYTES + maxChars * MAX_BYTES_PER_CHAR,
  });
  const header = /^[0-9a-f]+ blob (\d+)\n/.exec(stdout.toString('latin1', 0, BATCH_HEADER_BYTES));
  if (!header) return null;
  const start = header[0].length;
  return cut(decode(stdout.subarray(start, start + Number(header[1]))), maxChars);
}

export async function searchTree(
  store: Git,
  tree: string,
  { pattern, path }: { pattern: string; path: string | null },
  maxChars: number,
): Promise<string> {
  const git = store.with({ settings: { 'core.quotePath': 'false' } });
  const args = ['grep', '-InE', '-e', pattern, tree, '--', ...(path ? [path] : [])];
  try {
    const { stdout } = await git.run(args, {
      maxBytes: maxChars * MAX_BYTES_PER_CHAR,
      signal: AbortSignal.timeout(SEARCH_MS),
    });
    return cut(stdout.toString().replaceAll(`${tree}:`, ''), maxChars);
  } catch (error) {
    if (error instanceof GitError && error.exitCode === 1) return '';
    throw error;
  }
}

function cut(text: string, maxChars: number): string {
  return text.slice(0, maxChars).toWellFormed();
}
