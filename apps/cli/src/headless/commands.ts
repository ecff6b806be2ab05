import { resolve } from 'node:path';
import { agentRequestSchema, AmeliaError, usdSchema } from '@amelia/contracts';
import { findFolder, requireFolder } from '@amelia/workspace';
import type { Command } from 'commander';
import { withOwnServer } from '../client/with-server.ts';
import { contextOf } from '../context.ts';
import { type ProfileFlags, runIdSchema, withModelFlag, withProfileFlags } from '../runs/run-options.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, warn } from '../terminal/output.ts';
import { Bookmarks } from './bookmarks.ts';
import { HeadlessRun } from './headless-run.ts';
import { type OutputFlags, outputsOf } from './outputs.ts';

interface RunFlags extends JsonOption, ProfileFlags, OutputFlags {
  task: string;
  workspace: string;
  model?: string;
  report?: boolean;
}

export function addHeadlessCommands(program: Command): void {
  const headless = program
    .command('headless')
    .description('let an agent work in a folder, in place and with no server');

  const start = headless
    .command('run')
    .description('work on a task until it is done; exits 0 if the run is completed')
    .requiredOption('--task <text>', 'what the agent is to do', checkedBy(agentRequestSchema.shape.task))
    .requiredOption('--workspace <folder>', 'the folder that it changes, a git repository or not');
  withProfileFlags(withModelFlag(start))
    .option('--patch <file>', 'write what has changed in the folder, as a patch')
    .option('--trajectory <file>', 'write the whole record, as an ATIF trajectory')
    .option('--prediction <file>', "add a line to this file of SWE-bench's predictions")
    .option('--instance-id <id>', "that line's instance")
    .option('--report', 'have a critic report on the run, once it is completed')
    .option(...JSON_OPTION)
    .action(run);

  headless
    .command('resume')
    .description('go on with a run that was stopped, was killed or failed')
    .argument('[run]', 'its id (default: the latest)', checkedBy(runIdSchema))
    .option('--budget-usd <amount>', 'a new budget for the whole run', checkedBy(usdSchema))
    .option(...JSON_OPTION)
    .action(resume);
}

async function run(flags: RunFlags, command: Command): Promise<void> {
  // An unset variable of a script must not come to mean the current folder.
  if (!flags.workspace) command.error('error: --workspace is empty. Give a folder, such as "."');
  if (!flags.prediction !== !flags.instanceId)
    command.error('error: give --prediction and --instance-id together');
  const { task, model, profile, budgetUsd: budget_usd, report = false } = flags;
  const folder = await findFolder(resolve(flags.workspace));
  const outputs = await outputsOf(flags);
  await withOwnServer(contextOf(command), (api, server) =>
    new HeadlessRun(command, api, server).start(
      { task, model, profile, budget_usd },
      { folder, outputs, wants_report: report },
    ),
  );
}

async function resume(id: string | undefined, { budgetUsd }: ProfileFlags, command: Command): Promise<void> {
  const context = contextOf(command);
  const unfinished = await new Bookmarks(context.data).latestFirst();
  const bookmark = unfinished.find(({ run_id }) => !id || run_id === id.toLowerCase());
  for (const other of unfinished.filter((one) => one !== bookmark))
    warn(`note: run ${other.run_id}, in ${other.folder}, is also unfinished.`);
  if (!bookmark) {
    throw new AmeliaError(
      'NOT_FOUND',
      `There is nothing to resume: ${context.data.root} has no unfinished headless run${id ? ` ${id}` : ''}. ` +
        'Start one with `amelia headless run`, or name its --data-dir.',
    );
  }
  await requireFolder(bookmark.folder);
  await withOwnServer(
    context,
    (api, server) => new HeadlessRun(command, api, server).resume(bookmark, budgetUsd),
    {
      takeUp: [bookmark.run_id],
    },
  );
}
