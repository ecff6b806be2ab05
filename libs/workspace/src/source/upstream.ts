import { AmeliaError, type Base, repositorySchema } from '@amelia/contracts';
import type { Git } from '../git/git.ts';
import { userGit } from './worktree.ts';

export interface Upstream {
  readonly repository: string;
  /** The branch there that the local one follows, if any. */
  readonly branch: string | null;
}

/** Of the checkout that holds `folder`. Null unless its `origin` is on a git server. */
export function findOrigin(folder: string): Promise<string | null> {
  return originOf(userGit(folder));
}

/** Of the current branch. Null unless the checkout's `origin` is on a git server. */
export async function findUpstream(worktreeRoot: string): Promise<Upstream | null> {
  const git = userGit(worktreeRoot);
  return upstreamOf(git, await git.ask(['symbolic-ref', '--quiet', 'HEAD']));
}

/** Where work on `base` may be pushed. It is refused if that would also publish commits of the user's own. */
export async function publishedUpstream(worktreeRoot: string, { commit, branch }: Base): Promise<Upstream> {
  const git = userGit(worktreeRoot);
  const upstream = await upstreamOf(git, branch && `refs/heads/${branch}`);
  if (!upstream) {
    throw new AmeliaError(
      'INVALID_WORKTREE',
      'The worktree has no origin on a git server to open a pull request on. Add one with git remote, or use --deliver branch.',
    );
  }
  if (await git.text(['for-each-ref', '--count=1', `--contains=${commit}`, 'refs/remotes/origin/']))
    return upstream;
  throw new AmeliaError(
    'INVALID_WORKTREE',
    `Commit ${commit.slice(0, 12)} is not on origin yet, and a pull request would publish it. Push it first, or use --deliver branch.`,
  );
}

/** The user's own credentials are left out. */
async function originOf(git: Git): Promise<string | null> {
  const address = await git.ask(['config', 'remote.origin.url']);
  return repositorySchema.safeParse(address?.replace(/^(https?:\/\/)[^/]*@/i, '$1')).data ?? null;
}

async function upstreamOf(git: Git, ref: string | null): Promise<Upstream | null> {
  const repository = await originOf(git);
  if (!repository) return null;
  const followed = ref && (await git.text(['for-each-ref', '--format=%(upstream)', ref]));
  return { repository, branch: /^refs\/remotes\/origin\/(.+)/.exec(followed ?? '')?.[1] ?? null };
}
