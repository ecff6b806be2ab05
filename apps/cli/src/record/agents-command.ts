import { runAgentListSchema } from '@amelia/contracts';
import type { Command } from 'commander';
import type { ApiClient } from '../client/api-client.ts';
import { withServer } from '../client/with-server.ts';
import { runIdSchema } from '../runs/run-options.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, printResult } from '../terminal/output.ts';
import { agentsView } from './record-views.ts';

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
  printResult(options, list, ...agentsView(list.agents));
}
