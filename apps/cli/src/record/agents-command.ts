import { dollars, type RunAgent, runAgentListSchema } from '@amelia/contracts';
import { headline } from '@amelia/workflow';
import type { Command } from 'commander';
import type { ApiClient } from '../client/api-client.ts';
import { withServer } from '../client/with-server.ts';
import { runIdSchema } from '../runs/run-options.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, listing, printResult } from '../terminal/output.ts';

const TASK_CHARS = 60;

export function addAgentsCommand(program: Command): void {
  program
    .command('agents')
    .description("show a run's agents and sub-agents, with their status and cost")
    .argument('<run>', "a run's id", checkedBy(runIdSchema))
    .option(...JSON_OPTION)
    .action((id: string, options: JsonOption, command: Command) =>
      withServer(command, (api) => showAgents(api, id, options), { onlyReads: true }),
    );
}

async function showAgents(api: ApiClient, id: string, options: JsonOption): Promise<void> {
  const list = await api.get(runAgentListSchema, `/runs/${id}/agents`);
  const headings = ['AGENT', 'STATUS', 'STEPS', 'COST', 'TASK'];
  printResult(options, list, ...listing(headings, list.agents.map(rowOf), 'No agent has begun yet.'));
}

function rowOf({ id, role, depth, status, steps, token_usage, task }: RunAgent): string[] {
  const cost = token_usage ? token_usage.cost_usd_exact : '0';
  return [
    depth === 0 && role !== 'agent' ? role : `${'· '.repeat(depth)}${id}`,
    status,
    String(steps),
    cost === null ? 'unknown' : dollars(cost),
    headline(task ?? '', TASK_CHARS),
  ];
}
