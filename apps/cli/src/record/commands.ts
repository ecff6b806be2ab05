import {
  forkSchema,
  modelSchema,
  type StepList,
  stepListSchema,
  stepParameterSchema,
  type StepSummary,
  usdSchema,
  workflowCreatedSchema,
} from '@amelia/contracts';
import type { Command } from 'commander';
import { WorkflowClient } from '../client/workflow-client.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, plain, printResult } from '../terminal/output.ts';
import { WORKFLOW_ARGUMENT } from '../workflows/workflow-argument.ts';
import { addAgentsCommand } from './agents-command.ts';
import { addArtifactsCommand } from './artifacts-command.ts';
import { download } from './download.ts';
import { stepsView } from './record-views.ts';
import type { ReplayOptions } from './replay-command.ts';

interface ForkOptions extends JsonOption {
  step: number;
  model?: string;
  profile?: string;
  message?: string;
  budgetUsd?: string;
}

export function addRecordCommands(program: Command): void {
  program
    .command('trajectory')
    .description("print a workflow's whole record, as ATIF")
    .argument(...WORKFLOW_ARGUMENT)
    .option('-o, --output <file>', 'write it to this file')
    .option(...JSON_OPTION)
    .action(trajectory);

  program
    .command('steps')
    .description("list a workflow's steps, with the numbers that fork and replay use")
    .argument(...WORKFLOW_ARGUMENT)
    .option(...JSON_OPTION)
    .action(steps);

  program
    .command('replay')
    .description("run a trajectory's tool calls again on a copy of this repository, and compare the files")
    .argument('<file>', 'as `amelia trajectory` wrote it')
    .option('-n, --dry-run', 'only say what would run, and where')
    .option('-y, --yes', 'at a terminal, run it without asking')
    .option(...JSON_OPTION)
    .action(async (file: string, options: ReplayOptions) =>
      (await import('./replay-command.ts')).replayFile(file, options),
    );

  program
    .command('fork')
    .description("start a new workflow from one step's transcript and files")
    .argument(...WORKFLOW_ARGUMENT)
    .requiredOption(
      '--step <n>',
      'the last step to take over (see: amelia steps)',
      checkedBy(stepParameterSchema),
    )
    .option('--model <id>', "another model for that step's role", checkedBy(modelSchema))
    .option('-p, --profile <name>', "another profile (default: the workflow's own, as it is now)")
    .option(
      '-m, --message <text>',
      'for the agent, before its next step',
      checkedBy(forkSchema.shape.message),
    )
    .option(
      '--budget-usd <amount>',
      "the most that its own calls may cost (default: the workflow's own, or the profile's)",
      checkedBy(usdSchema),
    )
    .option(...JSON_OPTION)
    .action(fork);

  addAgentsCommand(program);
  addArtifactsCommand(program);
}

async function trajectory(
  name: string | undefined,
  options: JsonOption & { output?: string },
  command: Command,
): Promise<void> {
  const client = WorkflowClient.for(command);
  const id = await client.choose(name);
  const file = options.output;
  await download(client.api, `/workflows/${id}/trajectory`, 'The trajectory', file);
  if (file)
    printResult(options, { workflow_id: id, file }, plain(`Wrote the trajectory of ${id} to ${file}.`));
}

async function steps(name: string | undefined, options: JsonOption, command: Command): Promise<void> {
  const client = WorkflowClient.for(command);
  const path = `/workflows/${await client.choose(name)}/steps`;
  const all: StepSummary[] = [];
  for (let page: StepList | undefined; !page || all.length < page.total;) {
    page = await client.api.get(stepListSchema, path, { from: all.length + 1 });
    all.push(...page.steps);
  }
  printResult(options, { steps: all, total: all.length }, stepsView(all).join('\n'));
}

async function fork(name: string | undefined, options: ForkOptions, command: Command): Promise<void> {
  const client = WorkflowClient.for(command);
  const { json, budgetUsd, ...choices } = options;
  const request = { ...choices, budget_usd: budgetUsd };
  const path = `/workflows/${await client.choose(name)}/fork`;
  const created = await client.api.send(workflowCreatedSchema, 'POST', path, request);
  const { id, message } = created;
  const next =
    (await client.detail(id)).stage === 'awaiting_approval'
      ? `Its plan needs an approval of its own. Read it with \`amelia status ${id}\`, then run: amelia approve ${id}`
      : `Watch with: amelia logs --follow ${id}`;
  printResult({ json }, created, plain(`${message} (workflow ${id}).`), next);
}
