import type { Command } from 'commander';
import { candidatesAmong, NO_WORKFLOW, onlyOne } from '../client/choice.ts';
import { WorkflowClient } from '../client/workflow-client.ts';
import { runView } from '../runs/run-view.ts';
import { JSON_OPTION, type JsonOption, plain, print, printResult } from '../terminal/output.ts';
import { EventPrinter } from './event-printer.ts';
import { followWorkflow } from './follow.ts';
import { listView, statusView } from './status-view.ts';
import { WORKFLOW_ARGUMENT } from './workflow-argument.ts';

export function addWatchCommands(program: Command): void {
  program
    .command('status')
    .description('show the plan, the stage, the cost and what to do next')
    .argument(...WORKFLOW_ARGUMENT)
    .option('-a, --all', 'list the active workflows of all worktrees and repositories')
    .option(...JSON_OPTION)
    .action(status);

  program
    .command('logs')
    .description('show what a workflow has done')
    .argument(...WORKFLOW_ARGUMENT)
    .option('-f, --follow', 'go on showing its progress until it ends')
    .option('--json', 'print each event as a line of JSON')
    .action(logs);

  program
    .command('diff')
    .description('print the work so far as a patch')
    .argument(...WORKFLOW_ARGUMENT)
    .option(...JSON_OPTION)
    .action(diff);
}

async function status(
  name: string | undefined,
  options: JsonOption & { all?: boolean },
  command: Command,
): Promise<void> {
  if (name && options.all) command.error('error: give a workflow or --all, not both');
  const client = WorkflowClient.for(command);
  if (options.all) {
    const workflows = await client.active();
    return printResult(
      options,
      { workflows },
      ...(workflows.length > 0 ? listView(workflows) : ['No workflow is active.']),
    );
  }

  const here = name ? [] : await client.here();
  const candidates = candidatesAmong(here, []);
  if (!name && candidates.length === 0) return printResult(options, null, NO_WORKFLOW);
  if (candidates.length > 1 && !options.json) {
    return print(...listView(candidates), '', 'See one with: amelia status ISSUE_ID');
  }
  const id = name ? await client.choose(name) : onlyOne(candidates, name);
  const workflow = await client.anyRun(id);
  if ('kind' in workflow) return printResult(options, workflow, ...runView(workflow));
  const queued = here.filter((other) => other.status === 'pending' && other.id !== id);
  const others = queued.length > 0 ? ['', 'Also queued here:', ...listView(queued)] : [];
  printResult(
    options,
    workflow,
    ...statusView(workflow, name || workflow.repository ? ` ${id}` : ''),
    ...others,
  );
}

async function logs(
  name: string | undefined,
  options: JsonOption & { follow?: boolean },
  command: Command,
): Promise<void> {
  const client = WorkflowClient.for(command);
  const id = await client.choose(name);
  const printer = new EventPrinter(options);
  if (options.follow) return followWorkflow(client, id, printer);
  for await (const event of client.events(id)) printer.event(event);
}

async function diff(name: string | undefined, options: JsonOption, command: Command): Promise<void> {
  const client = WorkflowClient.for(command);
  const patch = (await client.api.bytes('GET', `/workflows/${await client.choose(name)}/diff`)).toString();
  if (options.json) printResult(options, { patch });
  // A patch that is piped on must stay as it is.
  else process.stdout.write(process.stdout.isTTY ? plain(patch) : patch);
}
