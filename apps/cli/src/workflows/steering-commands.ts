import { ACTIVE_STATUSES, agentNameSchema, sentMessageSchema, steerSchema } from '@amelia/contracts';
import type { Command } from 'commander';
import { WorkflowClient } from '../client/workflow-client.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, printResult } from '../terminal/output.ts';
import { argumentFor, WORKFLOW_ARGUMENT } from './workflow-argument.ts';

export function addSteeringCommands(program: Command): void {
  program
    .command('steer')
    .description('send a message, which the agent gets before its next step')
    .argument('<message>', 'what the agent will read', checkedBy(steerSchema.shape.message))
    .argument(...WORKFLOW_ARGUMENT)
    .option(
      '--agent <name>',
      'the sub-agent that it is for, or a task, as in task-2',
      checkedBy(agentNameSchema),
    )
    .option(...JSON_OPTION)
    .action(steer);
  program
    .command('pause')
    .description('stop the agent after the step that it is taking')
    .argument(...WORKFLOW_ARGUMENT)
    .option(...JSON_OPTION)
    .action(pause);
  program
    .command('continue')
    .description('let a paused workflow go on')
    .argument(...WORKFLOW_ARGUMENT)
    .option(...JSON_OPTION)
    .action(continueWork);
}

async function steer(
  message: string,
  name: string | undefined,
  options: JsonOption & { agent?: string },
  command: Command,
): Promise<void> {
  const client = WorkflowClient.for(command);
  const { id, status, pause } = await client.anyRun(await client.choose(name, ACTIVE_STATUSES));
  const sent = await client.api.send(sentMessageSchema, 'POST', `/workflows/${id}/steer`, {
    message,
    agent: options.agent,
  });
  const when = status === 'in_progress' && !pause ? 'before its next step' : 'once the work goes on';
  printResult(options, sent, `Sent message ${sent.number}. The agent gets it ${when}.`);
}

async function pause(name: string | undefined, options: JsonOption, command: Command): Promise<void> {
  const client = WorkflowClient.for(command);
  // A queued workflow's Architect may be at work too.
  const done = await client.act(await client.choose(name, ['in_progress', 'pending']), 'pause');
  printResult(options, done, `Pausing after this step. Go on with \`amelia continue${argumentFor(name)}\`.`);
}

async function continueWork(name: string | undefined, options: JsonOption, command: Command): Promise<void> {
  const client = WorkflowClient.for(command);
  const done = await client.act(await client.choose(name, ACTIVE_STATUSES), 'continue');
  printResult(options, done, `Continued. Watch the work with \`amelia logs --follow${argumentFor(name)}\`.`);
}
