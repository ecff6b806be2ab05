import { type AnyRunDetail, MAIN_AGENT, type StepSummary } from '@amelia/contracts';
import { roleName } from '../ui/format.ts';

/** The agents of an autonomous run or a chat go by their names, and all others by their roles and tasks. */
export function authorOf({ role, agent_id, plan_task }: StepSummary, run: AnyRunDetail): string {
  const name = agent_id ?? (role === 'agent' ? MAIN_AGENT : roleName(role));
  const hasSeveralTasks = 'progress' in run && run.progress.length > 1;
  return hasSeveralTasks && plan_task ? `${name}, task ${plan_task}` : name;
}
