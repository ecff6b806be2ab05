import { devNull } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { AmeliaError } from '@amelia/contracts';
import { type Git, GitError } from '../git/git.ts';
import { privateGit } from '../git/private-repository.ts';
import type { GitCredentials } from './credential.ts';
import { failureOf, RemoteFailure } from './failures.ts';

export interface Patience {
  /** The wait before each further try. */
  readonly retryMs: readonly number[];
  readonly listingMs: number;
}

/** A job waits for half a minute, a person's request hardly at all. */
const JOB_PATIENCE: Patience = {
  retryMs: [500, 1_000, 2_000, 4_000, 8_000, 15_000],
  listingMs: 60_000,
};
export const REQUEST_PATIENCE: Patience = { retryMs: [250], listingMs: 15_000 };

const TRANSFER_MS = 30 * 60_000;
const SILENCE_SECONDS = 90;

export function isRemote(location: string): boolean {
  return /^https?:\/\//.test(location);
}

/** A repository on a git server. Its credential is asked for anew for each command, and reaches git in the environment alone. */
export class Remote {
  readonly url: string;
  readonly #credentials: GitCredentials | undefined;
  readonly #patience: Patience;

  constructor(url: string, credentials?: GitCredentials, patience = JOB_PATIENCE) {
    this.url = url;
    this.#credentials = credentials;
    this.#patience = patience;
  }

  /** Repeats `work` through a brief outage. A try that failed may have taken effect. */
  async patiently<T>(work: () => Promise<T>): Promise<T> {
    for (const waitMs of this.#patience.retryMs) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof AmeliaError && error.code === 'UNAVAILABLE')) throw error;
        await sleep(waitMs);
      }
    }
    return work();
  }

  /** The commit of each branch, by name. */
  async branches(): Promise<Map<string, string>> {
    const listing = await this.#list(['--heads', '--', this.url]);
    const heads = [...listing.matchAll(/^([0-9a-f]+)\trefs\/heads\/(.+)$/gm)];
    return new Map(heads.map(([, commit = '', name = '']) => [name, commit]));
  }

  /** Null if HEAD names no commit. */
  async head(): Promise<{ commit: string; branch: string | null } | null> {
    const listing = await this.#list(['--symref', '--', this.url, 'HEAD']);
    const commit = /^([0-9a-f]+)\tHEAD$/m.exec(listing)?.[1];
    return commit ? { commit, branch: /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1] ?? null } : null;
  }

  async fetch(git: Git, refspecs: readonly string[], depth: number): Promise<void> {
    const options = ['--quiet', '--keep', '--no-tags', '--no-write-fetch-head', `--depth=${depth}`];
    await this.#run(git, ['fetch', ...options, '--', this.url, ...refspecs], TRANSFER_MS);
  }

  /** The server refuses unless the branch is at `from`, an ancestor of `commit`. Without that, unless it is new. */
  async push(git: Git, branch: string, commit: string, from = ''): Promise<void> {
    const ref = `refs/heads/${branch}`;
    // Without negotiation, all of the base is sent back once its branch has moved on.
    const negotiating = git.with({ settings: { 'push.negotiate': 'true' } });
    const args = ['push', '--quiet', `--force-with-lease=${ref}:${from}`, '--', this.url, `${commit}:${ref}`];
    await this.#run(negotiating, args, TRANSFER_MS);
  }

  #list(args: readonly string[]): Promise<string> {
    const nowhere = privateGit(devNull).with({ cwd: '/' });
    return this.#run(nowhere, ['ls-remote', ...args], this.#patience.listingMs);
  }

  async #run(git: Git, args: readonly string[], limitMs: number): Promise<string> {
    const credential = await this.#credentials?.for(this.url, args[0] === 'push' ? 'write' : 'read');
    const connected = git.with({
      variables: networkVariables(),
      settings: {
        // Git would send the header on to wherever it is redirected.
        'http.followRedirects': 'false',
        'http.lowSpeedLimit': '1',
        'http.lowSpeedTime': String(SILENCE_SECONDS),
        ...(credential && { 'http.extraHeader': `Authorization: ${credential.authorization}` }),
      },
    });
    const signal = AbortSignal.timeout(limitMs);
    try {
      return (await connected.run(args, { signal })).stdout.toString();
    } catch (error) {
      if (signal.aborted) throw new RemoteFailure(this.url, 'outage', `no answer in ${limitMs / 1_000} s`);
      throw error instanceof GitError ? failureOf(this.url, error, credential) : error;
    }
  }
}

/** Git reads the other proxy and certificate variables by itself, but not these two spellings. */
function networkVariables(): Record<string, string> {
  const { GIT_SSL_CAINFO, SSL_CERT_FILE, http_proxy, HTTP_PROXY } = process.env;
  return {
    GIT_ALLOW_PROTOCOL: 'http:https',
    GIT_ASKPASS: '',
    ...(SSL_CERT_FILE && !GIT_SSL_CAINFO && { GIT_SSL_CAINFO: SSL_CERT_FILE }),
    ...(HTTP_PROXY && !http_proxy && { http_proxy: HTTP_PROXY }),
  };
}
