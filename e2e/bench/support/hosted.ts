import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { workflowCreatedSchema } from '@amelia/contracts';
import { type Api, succeeded, Workflow } from '../../support/api.ts';
import { GitServer } from '../../support/git-server.ts';
import type { Variables } from '../../support/program.ts';
import { Repository } from '../../support/repository.ts';

export interface GitHost extends AsyncDisposable {
  /** What lets Amelia in. */
  env: Variables;
  /** Makes a repository, and gives its URL. */
  repository(name: string): string;
}

/** Unlike a worktree, a hosted repository can have many workflows at work. */
export async function startGitHost(): Promise<GitHost> {
  const folder = mkdtempSync(join(tmpdir(), 'amelia-git-'));
  const git = new GitServer(folder);
  const listening = await git.listen();
  return {
    env: { AMELIA_GIT_CREDENTIALS: git.credentialsAt(listening.url) },
    repository(name) {
      git.host(name, Repository.create(join(folder, `${name}-source`)));
      return `${listening.url}/${name}`;
    },
    async [Symbol.asyncDispose]() {
      await listening[Symbol.asyncDispose]();
      await rm(folder, { recursive: true });
    },
  };
}

/** With the active profile. */
export async function startHosted(api: Api, repository: string, issue_id: string): Promise<Workflow> {
  const answer = await api.post('/workflows', { repository, issue_id, task_title: 'Leave a note' });
  return new Workflow(api, workflowCreatedSchema.parse(succeeded(answer)).id);
}
