import { setTimeout as sleep } from 'node:timers/promises';
import {
  ACTIVE_STATUSES,
  AmeliaError,
  answerSchema,
  gitObjectIdSchema,
  usdSchema,
  rejectSchema,
} from '@amelia/contracts';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { WorkflowClient } from '../client/workflow-client.ts';
import { ask, isYes } from '../terminal/ask.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, plainLine, printResult } from '../terminal/output.ts';
import { argumentFor, WORKFLOW_ARGUMENT } from './workflow-argument.ts';

const TAKE_POLL_MS = 200;

interface PlanOptions extends JsonOption {
  planVersion?: number;
}

interface TreeOptions extends JsonOption {
  tree?: string;
}

export function addDecisionCommands(program: Command): void {
  const planVersion = new Option(
    '--plan-version <n>',
    'refuse unless this is the plan that is waiting',
  ).argParser(wholeNumber);
  const tree = new Option('--tree <id>', 'refuse unless this is the protected change that is waiting')
    .argParser(treeId)
    .conflicts('planVersion');
  const decision = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option(...JSON_OPTION);

  decision('approve', 'approve the plan that is waiting')
    .argument(...WORKFLOW_ARGUMENT)
    .addOption(planVersion)
    .action(approve);
  decision('reject', 'send the plan, or a change to protected paths, back')
    .argument('<reason>', 'what should change', checkedBy(rejectSchema.shape.feedback))
    .argument(...WORKFLOW_ARGUMENT)
    .addOption(planVersion)
    .addOption(tree)
    .action(reject);
  decision('allow', 'let a change to protected paths be pushed')
    .argument(...WORKFLOW_ARGUMENT)
    .addOption(tree)
    .action(allow);
  decision('answer', "answer an agent's question")
    .argument('<answer>', 'what the agent will read', checkedBy(answerSchema.shape.answer))
    .argument(...WORKFLOW_ARGUMENT)
    .option('--question <n>', 'refuse unless this is the question that is waiting', wholeNumber)
    .action(answer);
  decision('cancel', 'stop a workflow for good')
    .argument(...WORKFLOW_ARGUMENT)
    .option('-f, --force', 'do not ask first')
    .action(cancel);
  decision('resume', 'continue a failed workflow from its last step')
    .argument(...WORKFLOW_ARGUMENT)
    .option('--budget-usd <amount>', 'the most that it may cost in all, from now on', checkedBy(usdSchema))
    .action(resume);
  decision('take', "put a failed workflow's work so far on a branch")
    .argument(...WORKFLOW_ARGUMENT)
    .action(take);
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

function treeId(text: string): string {
  if (gitObjectIdSchema.safeParse(text).success) return text;
  throw new InvalidArgumentError('Give the whole id, as `amelia status` shows it.');
}

async function approve(name: string | undefined, options: PlanOptions, command: Command): Promise<void> {
  const client = WorkflowClient.for(command);
  const id = await client.choose(name, ['blocked']);
  const done = await client.act(id, 'approve', { plan_version: options.planVersion });
  printResult(options, done, `Approved. ${watchHint(name)}`);
}

async function reject(
  feedback: string,
  name: string | undefined,
  options: PlanOptions & TreeOptions,
  command: Command,
): Promise<void> {
  const client = WorkflowClient.for(command);
  const { id, stage } = await client.anyRun(await client.choose(name, ['blocked']));
  const { planVersion: plan_version, tree } = options;
  const done = await client.act(id, 'reject', { feedback, plan_version, tree });
  printResult(
    options,
    done,
    stage === 'awaiting_second_approval'
      ? `Rejected. The work goes on. ${watchHint(name)}`
      : `Rejected. The Architect is planning again; \`amelia status${argumentFor(name)}\` will show the new plan.`,
  );
}

async function allow(name: string | undefined, options: TreeOptions, command: Command): Promise<void> {
  const client = WorkflowClient.for(command);
  const { id, protected_change: change } = await client.anyRun(await client.choose(name, ['blocked']));
  if (!change) {
    const hint = `See what it needs with: amelia status${argumentFor(name)}`;
    throw new AmeliaError('INVALID_STATE', `This workflow holds no change to protected paths. ${hint}`);
  }
  const done = await client.act(id, 'allow', { tree: options.tree ?? change.tree });
  printResult(options, done, `Allowed. ${watchHint(name)}`);
}

async function answer(
  text: string,
  name: string | undefined,
  options: JsonOption & { question?: number },
  command: Command,
): Promise<void> {
  const client = WorkflowClient.for(command);
  // A queued workflow's Architect may ask too.
  const id = await client.choose(name, ['blocked', 'pending']);
  const done = await client.act(id, 'answer', { answer: text, question: options.question });
  printResult(options, done, `Answered. ${watchHint(name)}`);
}

function watchHint(name: string | undefined): string {
  return `Watch the work with \`amelia logs --follow${argumentFor(name)}\`.`;
}

async function cancel(
  name: string | undefined,
  options: JsonOption & { force?: boolean },
  command: Command,
): Promise<void> {
  const client = WorkflowClient.for(command);
  const run = await client.anyRun(await client.choose(name, ACTIVE_STATUSES));
  const [label, title] = 'kind' in run ? [`the ${run.kind} run`, run.title] : [run.issue_id, run.task_title];
  if (!options.force && ACTIVE_STATUSES.includes(run.status)) {
    const reply = await ask(`Cancel ${label}, "${plainLine(title)}"? It cannot be resumed. [y/N] `);
    if (!isYes(reply)) {
      throw new AmeliaError('INVALID_STATE', 'Not cancelled. To cancel without the question, use --force.');
    }
  }
  printResult(options, await client.act(run.id, 'cancel'), `Cancelled ${label}.`);
}

async function resume(
  name: string | undefined,
  options: JsonOption & { budgetUsd?: string },
  command: Command,
): Promise<void> {
  const client = WorkflowClient.for(command);
  const done = await client.act(await client.choose(name, ['failed']), 'resume', {
    budget_usd: options.budgetUsd,
  });
  printResult(options, done, `Resumed. ${watchHint(name)}`);
}

async function take(name: string | undefined, options: JsonOption, command: Command): Promise<void> {
  const client = WorkflowClient.for(command);
  const id = await client.choose(name, ['failed']);
  const before = (await client.detail(id)).recent_events.at(-1)?.sequence ?? 0;
  await client.act(id, 'take');
  for (;;) {
    await sleep(TAKE_POLL_MS);
    const { recent_events, result } = await client.detail(id);
    const outcome = recent_events.findLast(({ sequence }) => sequence > before);
    if (outcome?.event_type === 'take_failed') throw new AmeliaError('INVALID_STATE', outcome.message);
    if (outcome) return printResult(options, result, `${plainLine(outcome.message)}.`);
  }
}
