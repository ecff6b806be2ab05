import { AmeliaError, MAIN_AGENT } from '@amelia/contracts';
import { taskRecipients } from '@amelia/workflow';
import type { EntityManager } from 'typeorm';
import type { AnyRun } from '../runs/any-run.ts';

const SUB_AGENTS = `
  SELECT data->>'agent_id' AS name, bool_or(event_type = 'agent_ended') AS has_ended FROM events
  WHERE run_id = $1 AND event_type IN ('agent_spawned', 'agent_ended') GROUP BY name ORDER BY min(id)`;

/** The sub-agent or task may still end before it reads the message, which then goes where any other would. */
export async function requireRecipient(manager: EntityManager, run: AnyRun, name: string): Promise<void> {
  const agents = await manager.query<{ name: string; has_ended: boolean }[]>(SUB_AGENTS, [run.id]);
  const atWork =
    run.kind === 'workflow'
      ? taskRecipients(run.state)
      : agents.filter(({ has_ended }) => !has_ended).map((agent) => agent.name);
  if (atWork.includes(name)) return;
  const choice = `Send it to one of: ${[MAIN_AGENT, ...atWork].join(', ')}.`;
  throw agents.some((agent) => agent.name === name)
    ? new AmeliaError('INVALID_STATE', `The agent ${name} has ended. ${choice}`)
    : new AmeliaError('VALIDATION_ERROR', `This run has no agent ${name}. ${choice}`);
}
