import {
  checkPassed,
  type EgressRefusal,
  type EventDraft,
  type EventType,
  type JournalEntry,
  type ModelRetry,
  planDraftSchema,
  type ToolCall,
} from '@amelia/contracts';
import type { JobRow } from '@amelia/store';
import { summaryOf } from '@amelia/trajectory';
import { validatePlan } from '@amelia/workflow';
import type { z } from 'zod';
import { treeNews } from './tree-events.ts';

const TOOL_NAME_CHARS = 200;
const CALLS_ANNOUNCED = 50;
const PROBLEMS_ANNOUNCED = 10;

type Job = Pick<JobRow, 'id' | 'role'> & Partial<Pick<JobRow, 'assignment'>>;

/** Agents of one role that work side by side are told apart by their task. */
function sourceOf({ id, assignment }: Job): { job_id: string; task?: number } {
  const isBesideOthers = assignment && 'lacks' in assignment;
  return { job_id: id, ...(isBesideOthers && { task: assignment.task_index + 1 }) };
}

/** A setup command can take minutes, and nothing else is heard of the job until it is over. */
export function jobStarted(job: Job, model: string, setup: string | null): EventDraft {
  const message = `Preparing a sandbox for ${model}${setup ? `, with: ${setup}` : ''}`;
  return { event_type: 'job_started', agent: job.role, message, data: { ...sourceOf(job), model } };
}

export function sandboxNews(job: Job, event_type: EventType, message: string): EventDraft {
  return { event_type, agent: job.role, message, data: sourceOf(job) };
}

export function egressRefused(job: Job, { host, kind, reason }: EgressRefusal): EventDraft {
  return {
    event_type: 'egress_refused',
    agent: job.role,
    message: reason,
    data: { ...sourceOf(job), host, kind },
  };
}

export function modelRetrying(
  job: Job,
  { problem, wait_seconds, next_model, agent_id }: ModelRetry,
): EventDraft {
  return {
    event_type: 'model_retrying',
    agent: job.role,
    message: next_model
      ? `A model call failed, and goes to ${next_model} instead. ${problem}`
      : `A model call failed, and is tried again in ${wait_seconds} s: ${problem}`,
    data: { ...sourceOf(job), agent_id, wait_seconds, ...(next_model && { next_model }) },
  };
}

/** A line for whoever watches the run. The journal has the whole of each step. */
export function stepEvents(job: Job, entries: JournalEntry[]): EventDraft[] {
  return entries.flatMap((entry) => {
    const agent_id = 'agent' in entry ? entry.agent : undefined;
    const event = (type: EventType, message: string, data: object = {}): EventDraft => ({
      event_type: type,
      agent: job.role,
      message,
      data: { ...sourceOf(job), agent_id, ...data },
    });

    switch (entry.type) {
      case 'reply': {
        const problems = entry.tool_calls.flatMap(planProblems).slice(0, PROBLEMS_ANNOUNCED);
        const skipped = entry.skipped_lines ?? [];
        return [
          ...skipped
            .slice(0, 1)
            .map((line) =>
              event(
                'cli_output_skipped',
                `The agent program printed what Amelia cannot read, and went on: ${line}`,
              ),
            ),
          ...(entry.text.trim() ? [event('agent_message', entry.text.trim())] : []),
          ...entry.tool_calls.slice(0, CALLS_ANNOUNCED).map((call) => {
            const tool = call.name.slice(0, TOOL_NAME_CHARS);
            return event('tool_call', summaryOf({ ...entry, tool_calls: [call] }), { tool });
          }),
          ...(problems.length > 0
            ? [event('plan_invalid', `The plan was sent back. ${problems.join(' ')}`, { problems })]
            : []),
        ];
      }
      case 'setup': {
        const passed = checkPassed(entry.result);
        const { used = false, note } = entry.prepared ?? {};
        const outcome = used ? 'restored from the snapshot' : passed ? 'passed' : 'failed';
        const message = `Setup ${outcome}: ${entry.result.command}${note ? ` (${note})` : ''}`;
        return event('setup_completed', message, { passed, from_snapshot: used });
      }
      case 'notice': {
        const number = entry.message?.number;
        return number ? event('message_delivered', `Got message ${number}`, { number }) : [];
      }
      case 'takeover':
        // Every agent of a tree writes one, and it is one piece of news.
        return entry.call_id === null && !agent_id
          ? event('job_recovered', 'Going on from the last checkpoint')
          : [];
      case 'compaction':
        return event('context_compacted', 'Earlier steps were summarised to fit the context window');
      default:
        return treeNews(entry).map(({ type, message, data }) => event(type, message, data));
    }
  });
}

/** The runner sends a bad plan back within the Architect's job, so the state machine never hears of it. */
function planProblems(call: ToolCall): string[] {
  const draft = call.name === 'submit_plan' && argumentsOf(call, planDraftSchema);
  return draft ? validatePlan(draft) : [];
}

function argumentsOf<T>(call: ToolCall, schema: z.ZodType<T>): T | null {
  try {
    return schema.parse(JSON.parse(call.arguments));
  } catch {
    return null;
  }
}
