import { MAIN_AGENT, type StepSummary } from '@amelia/contracts';
import { roleName } from '../ui/format.ts';

/** The agents of an autonomous run or a chat go by their names, and all others by their roles. */
export function authorOf({ role, agent_id }: StepSummary): string {
  return agent_id ?? (role === 'agent' ? MAIN_AGENT : roleName(role));
}
