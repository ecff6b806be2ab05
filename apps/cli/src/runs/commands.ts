import {
  type RunKind,
  runKindSchema,
  runListSchema,
  runsQuerySchema,
  type Status,
  statusSchema,
} from '@amelia/contracts';
import { type Command, Option } from 'commander';
import { RunClient } from '../client/run-client.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, listing, printResult } from '../terminal/output.ts';
import { addAgentCommands } from './agent-commands.ts';
import { addBrainstormCommands } from './brainstorm-commands.ts';
import { addChatCommands } from './chat-commands.ts';
import { addOracleCommand } from './oracle-command.ts';

interface ListOptions extends JsonOption {
  kind?: RunKind;
  status?: Status;
  limit?: number;
}

export function addRunCommands(program: Command): void {
  addAgentCommands(program);
  addChatCommands(program);
  addOracleCommand(program);
  addBrainstormCommands(program);
  program
    .command('runs')
    .description('list the latest runs of every kind; status, logs, cancel and the like take their ids')
    .addOption(new Option('--kind <kind>', 'only those of this kind').choices(runKindSchema.options))
    .addOption(new Option('--status <status>', 'only those with this status').choices(statusSchema.options))
    .option('--limit <n>', 'how many (default: 20)', checkedBy(runsQuerySchema.shape.limit))
    .option(...JSON_OPTION)
    .action(list);
}

async function list({ json, ...query }: ListOptions, command: Command): Promise<void> {
  const page = await RunClient.for(command).api.get(runListSchema, '/runs', query);
  const rows = page.runs.map(({ id, kind, status, worktree_name, title }) => [
    id,
    kind,
    status,
    worktree_name,
    title,
  ]);
  const lines = listing(['RUN', 'KIND', 'STATUS', 'WHERE', 'TITLE'], rows, 'There is no such run.');
  printResult({ json }, page, ...lines);
}
