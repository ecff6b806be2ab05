import type { styleText } from 'node:util';
import type { WorkflowEvent } from '@amelia/contracts';
import { indented, type JsonOption, plain, plainLine, print, styled } from '../terminal/output.ts';

const AGENT_WIDTH = 'task_reviewer'.length;
const MESSAGE_INDENT = ' '.repeat('00:00:00  '.length + AGENT_WIDTH + 2);
const CLEAR_LINE = '\r\x1b[2K';

const STYLES: Record<string, Parameters<typeof styleText>[0]> = {
  tool_call: 'dim',
  job_started: 'dim',
  stage_changed: 'dim',
  task_started: 'bold',
  approval_required: 'yellow',
  question_asked: 'yellow',
  message_sent: 'bold',
  workflow_paused: 'yellow',
  protected_change_held: 'yellow',
  branch_moved: 'yellow',
  issue_edited: 'yellow',
  workflow_completed: 'green',
  workflow_failed: 'red',
  run_paused: 'yellow',
  run_completed: 'green',
  run_failed: 'red',
  take_failed: 'red',
  task_failed: 'red',
  task_conflicted: 'yellow',
  post_refused: 'yellow',
  egress_refused: 'yellow',
  model_retrying: 'yellow',
  cli_output_skipped: 'yellow',
  delivery_delayed: 'yellow',
  sandbox_waiting: 'yellow',
  sandbox_adopted: 'dim',
  sandbox_lost: 'yellow',
  sandbox_confined: 'dim',
  sandbox_unconfined: 'dim',
};

/** A line for each event. On a terminal, the model's text also runs by on the last line while it is written. */
export class EventPrinter {
  #streamed = '';
  #streamingJob: string | undefined;

  constructor(private readonly options: JsonOption) {}

  event(event: WorkflowEvent): void {
    if (this.options.json) return print(JSON.stringify(event));
    if (this.#streamed) process.stdout.write(CLEAR_LINE);
    this.#streamed = '';

    const time = new Date(event.timestamp).toLocaleTimeString('en-GB');
    const style = STYLES[event.event_type];
    const who = typeof event.data.agent_id === 'string' ? plain(event.data.agent_id) : event.agent;
    const { job_id, task } = event.data;
    const source = job_id && typeof task === 'number' ? `Task ${task}: ` : '';
    const message = indented(source + event.message, MESSAGE_INDENT).trimStart();
    print(
      `${styled('dim', time)}  ${styled('cyan', who.padEnd(AGENT_WIDTH))}  ${style ? styled(style, message) : plain(message)}`,
    );
  }

  stream(text: string, jobId?: string): void {
    if (this.options.json || !process.stdout.isTTY) return;
    // Of jobs that write at once, the first keeps the line until the next event.
    if (this.#streamed && jobId !== this.#streamingJob) return;
    this.#streamingJob = jobId;
    // Half the width, since a character can take two columns.
    this.#streamed = (this.#streamed + text).slice(-Math.floor(process.stdout.columns / 2));
    process.stdout.write(CLEAR_LINE + styled('dim', plainLine(this.#streamed.toWellFormed())));
  }
}
