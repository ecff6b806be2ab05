import { resolve } from 'node:path';
import { batchStartedSchema, issueIdSchema, workflowCreatedSchema } from '@amelia/contracts';
import { findWorktreeRoot } from '@amelia/workspace';
import type { Command } from 'commander';
import { WorkflowClient } from '../client/workflow-client.ts';
import { contextOf } from '../context.ts';
import { repositoryOf, runOptionsOf, withRunFlags } from '../runs/run-options.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, plain, printResult, warn } from '../terminal/output.ts';
import { argumentFor } from './workflow-argument.ts';

interface StartOptions extends JsonOption {
  title?: string;
  description?: string;
  queue?: boolean;
  plan?: boolean;
  planFile?: string;
}

interface StartQueuedOptions extends JsonOption {
  all?: boolean;
  worktree?: string;
  repository?: string;
}

export function addStartCommands(program: Command): void {
  withRunFlags(program.command('start'))
    .description('start a workflow for an issue in the current worktree, or in a repository')
    .argument(
      '<issue-id>',
      'letters, digits, dashes and underscores; it names the branch',
      checkedBy(issueIdSchema),
    )
    .option('--title <text>', "what to do (default: read the issue from the profile's tracker)")
    .option('--description <text>', 'the details')
    .option('-q, --queue', 'queue the workflow without starting it')
    .option('--plan', 'with --queue: let the Architect plan meanwhile')
    .option('--plan-file <file>', "take this plan to approval, in place of the Architect's")
    .option(...JSON_OPTION)
    .action(start);

  program
    .command('run')
    .description('start a queued workflow')
    .argument('[workflow]', "a workflow's id, or its issue")
    .option('-a, --all', 'start all queued workflows')
    .option('-w, --worktree <path>', 'with --all: only those of this worktree')
    .option('--repository <url>', 'with --all: only those of this repository')
    .option(...JSON_OPTION)
    .action(startQueued);
}

async function start(issueId: string, options: StartOptions, command: Command): Promise<void> {
  if (options.plan && !options.queue) command.error('error: --plan needs --queue');
  if (options.plan && options.planFile) command.error('error: give --plan or --plan-file, not both');
  const given =
    options.planFile === undefined
      ? null
      : await (await import('../local/plan-file/load.ts')).loadPlanFile(options.planFile);
  const { api } = WorkflowClient.for(command);
  const origin = await runOptionsOf(command, api);
  const created = await api.send(workflowCreatedSchema, 'POST', '/workflows', {
    issue_id: issueId,
    ...origin,
    task_title: options.title,
    task_description: options.description ?? given?.details,
    plan: given && { ...given.plan, title: given.title || issueId },
    start: !options.queue,
    plan_now: options.plan,
  });
  for (const warning of created.warnings) warn(`note: ${warning}`);
  if (contextOf(command).data.runningServer()?.temporary)
    warn(
      'note: This server ends with the command that started it. The workflow then waits for `amelia dev`.',
    );
  const argument = argumentFor(origin.repository ? issueId : undefined);
  const lines = options.queue
    ? [
        `Queued ${issueId}${options.plan ? '. The Architect is planning' : ''}.`,
        `Start it with: amelia run ${created.id}`,
      ]
    : [
        `Started ${issueId} (workflow ${created.id}). ${given ? 'Its plan is waiting for approval' : 'The Architect is planning'}.`,
        given
          ? `Read it with \`amelia status${argument}\`, then run \`amelia approve${argument}\`.`
          : `Watch with \`amelia logs --follow${argument}\`, and read the plan with \`amelia status${argument}\`.`,
      ];
  printResult(options, created, ...lines);
}

async function startQueued(
  name: string | undefined,
  options: StartQueuedOptions,
  command: Command,
): Promise<void> {
  if (Boolean(name) === Boolean(options.all)) command.error('error: give a workflow, or --all');
  if (options.worktree && !options.all) command.error('error: --worktree needs --all');
  if (options.repository && !options.all) command.error('error: --repository needs --all');
  const client = WorkflowClient.for(command);
  if (name) {
    const done = await client.act(await client.choose(name, ['pending']), 'start');
    return printResult(options, done, `Started workflow ${done.workflow_id}.`);
  }

  const batch = await client.api.send(batchStartedSchema, 'POST', '/workflows/start-batch', {
    worktree_path: options.worktree && (await findWorktreeRoot(resolve(options.worktree))),
    repository: repositoryOf(command),
  });
  const lines = [
    ...batch.started.map((id) => `Started workflow ${id}.`),
    ...Object.entries(batch.errors).map(([id, reason]) => plain(`Not started, ${id}: ${reason}`)),
  ];
  printResult(options, batch, ...(lines.length > 0 ? lines : ['No workflow is queued.']));
  if (Object.keys(batch.errors).length > 0) process.exitCode = 1;
}
