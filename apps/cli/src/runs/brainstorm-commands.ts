import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import {
  AmeliaError,
  designMarkdown,
  type HandOver,
  issueIdSchema,
  messageOf,
  topicSchema,
  type WorkflowCreated,
  shellWord,
} from '@amelia/contracts';
import type { Command } from 'commander';
import { RunClient } from '../client/run-client.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, plain, print, printResult, warn } from '../terminal/output.ts';
import { Replies } from '../terminal/replies.ts';
import { converse } from './conversation.ts';
import { noResult } from './progress.ts';
import {
  type ProfileFlags,
  runIdSchema,
  runOptionsOf,
  withProfileFlags,
  withRunFlags,
} from './run-options.ts';

const INTERRUPTED = 130;

interface BrainstormOptions extends JsonOption {
  continue?: string;
  output?: string;
  start?: boolean;
}

export function addBrainstormCommands(program: Command): void {
  withRunFlags(program.command('brainstorm'))
    .description('talk an idea through, one question at a time, and end with a design document')
    .argument('[topic]', 'the idea, however rough', checkedBy(topicSchema))
    .option('-c, --continue <run>', 'go on with a conversation that you left', checkedBy(runIdSchema))
    .option('-o, --output <file>', 'write the design to this new file')
    .option('--start', 'hand the design to a workflow without asking')
    .option(...JSON_OPTION)
    .action(brainstorm);

  withProfileFlags(program.command('hand-over'), "the brainstorm's")
    .description("start a workflow that has a brainstorm's design as its task")
    .argument('<run>', "the brainstorm's id", checkedBy(runIdSchema))
    .argument(
      '[issue-id]',
      "it names the branch (default: from the design's title)",
      checkedBy(issueIdSchema),
    )
    .option('-q, --queue', 'queue the workflow without starting it')
    .option(...JSON_OPTION)
    .action(handOver);
}

async function brainstorm(
  topic: string | undefined,
  options: BrainstormOptions,
  command: Command,
): Promise<void> {
  if (!topic === !options.continue) command.error('error: give a topic, or --continue RUN');
  const { output } = options;
  if (output && existsSync(output))
    throw new AmeliaError('VALIDATION_ERROR', `${output} exists already. Give --output another name.`);
  const client = RunClient.for(command);
  const id = topic
    ? await client.start({ kind: 'brainstorm', topic, ...(await runOptionsOf(command, client.api)) })
    : await existingBrainstorm(client, options.continue ?? '');
  const wayBack = `The conversation is kept. Go on in the console, or with: ${commandToContinue(id, options)}`;
  process.once('SIGINT', () => {
    warn(`\n${wayBack}`);
    process.exit(INTERRUPTED);
  });

  using replies = new Replies();
  const run = await converse(client, id, replies);
  if (run.question) throw new AmeliaError('INVALID_STATE', `A question is still open. ${wayBack}`);
  if (run.result?.kind !== 'brainstorm') throw noResult(run);
  const design = designMarkdown(run.result);
  if (output) await save(design, output, id);
  else if (!options.json) print(plain(design));

  const mayAsk = process.stdin.isTTY && !options.json;
  const isWanted =
    options.start ||
    (mayAsk && /^y(es)?$/i.test((await replies.next('Start a workflow for it? [y/N] ')) ?? ''));
  if (isWanted) warn(started(await handedOver(client, id, {})));
  else warn(`Start a workflow for it with: amelia hand-over ${id}`);
  if (options.json) printResult(options, await client.detail(id));
}

/** The server knows nothing of these flags, so the next command needs them again. */
export function commandToContinue(id: string, { output, start }: BrainstormOptions): string {
  return [`amelia brainstorm --continue ${id}`, output && `--output ${shellWord(output)}`, start && '--start']
    .filter(Boolean)
    .join(' ');
}

async function existingBrainstorm(client: RunClient, id: string): Promise<string> {
  const { kind } = await client.detail(id);
  if (kind === 'brainstorm') return id;
  throw new AmeliaError(
    'VALIDATION_ERROR',
    `That run is no brainstorm. See them with: amelia runs --kind brainstorm`,
  );
}

async function save(design: string, file: string, id: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, design, { flag: 'wx' });
  } catch (error) {
    throw new AmeliaError(
      'VALIDATION_ERROR',
      `The design could not be written (${messageOf(error)}). Try again with: amelia brainstorm --continue ${id} --output FILE`,
    );
  }
  warn(`The design is in ${file}`);
}

async function handOver(
  id: string,
  issue_id: string | undefined,
  options: JsonOption & ProfileFlags & { queue?: boolean },
  command: Command,
): Promise<void> {
  const { profile, budgetUsd: budget_usd, queue } = options;
  const created = await handedOver(RunClient.for(command), id, {
    issue_id,
    profile,
    budget_usd,
    start: !queue,
  });
  printResult(options, created, queue ? `Queued. Start it with: amelia run ${created.id}` : started(created));
}

async function handedOver(
  client: RunClient,
  id: string,
  request: Partial<HandOver>,
): Promise<WorkflowCreated> {
  const created = await client.handOver(id, request).catch((error: unknown) => {
    if (!(error instanceof AmeliaError) || error.code !== 'WORKFLOW_CONFLICT') throw error;
    throw new AmeliaError(error.code, `${error.message}\nTo queue this one: amelia hand-over ${id} --queue`);
  });
  for (const warning of created.warnings) warn(`note: ${warning}`);
  return created;
}

function started({ id }: WorkflowCreated): string {
  return `The Architect is planning. Read the plan with: amelia status ${id}`;
}
