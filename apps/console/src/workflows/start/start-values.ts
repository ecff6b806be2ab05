import type { CreateWorkflow, RunOptions } from '@amelia/contracts';
import type { StartChoices } from '../api.ts';

/** The form's fields. Those that the API has too bear its names, so that its complaints land beside them. */
export interface WhereValues extends Omit<RunOptions, 'driver'> {
  source: 'worktree' | 'repository';
}

export interface StartValues
  extends WhereValues, Pick<CreateWorkflow, 'issue_id' | 'task_title' | 'task_description'> {
  when: 'now' | 'plan' | 'later';
}

/** Once any repository is registered, only an admin may work on a folder. */
export function takesWorktrees({ sandbox, repositories }: StartChoices, isAdmin: boolean): boolean {
  return sandbox === 'local' && (isAdmin || repositories.length === 0);
}

/** Most runs are started where the last one was. */
export function firstWhere(choices: StartChoices, isAdmin: boolean): WhereValues {
  const { recent, repositories } = choices;
  const hosted = recent[0] ? recent[0].repository !== null : repositories.length > 0;
  const lastRepository = recent.find(({ repository }) => repository)?.repository;
  const registered = repositories.find(({ url }) => url === lastRepository) ?? repositories[0];
  return {
    source: takesWorktrees(choices, isAdmin) && !hosted ? 'worktree' : 'repository',
    worktree_path: recent.find(({ worktree_path }) => worktree_path)?.worktree_path,
    repository: registered?.url ?? lastRepository,
  };
}

export function firstValues(choices: StartChoices, isAdmin: boolean): StartValues {
  return { ...firstWhere(choices, isAdmin), issue_id: '', when: 'now' };
}

function given(text: string | null | undefined): string | undefined {
  return text?.trim() || undefined;
}

export function runOptionsOf(values: WhereValues): RunOptions {
  return {
    profile: given(values.profile),
    budget_usd: given(values.budget_usd),
    ...(values.source === 'worktree'
      ? { worktree_path: given(values.worktree_path) }
      : { repository: given(values.repository), base_branch: given(values.base_branch) }),
  };
}

export function requestOf({ when, ...values }: StartValues): CreateWorkflow {
  return {
    // As people copy it from GitHub.
    issue_id: values.issue_id.trim().replace(/^#/, ''),
    task_title: given(values.task_title),
    task_description: values.task_description,
    ...runOptionsOf(values),
    start: when === 'now',
    plan_now: when === 'plan',
  };
}
