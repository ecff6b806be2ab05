import { FILE_TOOLS } from '@amelia/agent';
import { AmeliaError, type EventType, validationError } from '@amelia/contracts';
import type { z } from 'zod';
import { jobExtraSchema, replyExtraSchema, runExtraSchema, setupExtraSchema } from '../atif/extras.ts';
import type { AtifStep, AtifToolCall, Trajectory } from '../atif/schema.ts';
import { type Call, isProgramsEdit, outOf, translated } from './program-calls.ts';

/** What the runner answers for a call that never took effect. A command that failed has a second line. */
const WITHOUT_EFFECT = /^(Not run|Interrupted): [^\n]*$/;

const MERGES: readonly unknown[] = ['task_merged', 'task_conflicted'] satisfies EventType[];

export interface PlannedCall extends Call {
  /** How it ended in the run. */
  readonly failed: boolean;
}

export interface PlannedStep {
  /** As `amelia fork --step` counts. */
  readonly step: number;
  readonly calls: readonly PlannedCall[];
  /** The tools of calls that are not made again. */
  readonly skipped: readonly string[];
  /** The files that the run had after it, where those were stored. */
  readonly tree: string | null;
}

export interface PlannedJob {
  readonly role: string;
  readonly start_tree: string | null;
  readonly head_tree: string | null;
  readonly setup_command: string | null;
  /** An agent program goes on while its files are stored, so a step's tree may hold a later step's changes. */
  readonly trees_run_ahead: boolean;
  readonly steps: readonly PlannedStep[];
}

/** All that a replay will run. Nothing else of the trajectory is acted on. */
export interface ReplayPlan {
  readonly run_id: string | null;
  readonly base_commit: string;
  /** Only those whose files are the run's work. */
  readonly jobs: readonly PlannedJob[];
}

export function planReplay(trajectory: Trajectory): ReplayPlan {
  const { agent, schema_version, steps } = trajectory;
  if (agent.name !== 'amelia') {
    throw new AmeliaError(
      'VALIDATION_ERROR',
      `This is an ${schema_version} trajectory of ${agent.name} ${agent.version}, with ${steps.length} steps. It names no base commit and no trees to compare with, so it cannot be replayed. Give the whole of one that \`amelia trajectory\` wrote.`,
    );
  }
  const { base_commit, given_tree } = extraOf(runExtraSchema, trajectory);
  if (steps.some(({ extra }) => extra?.kind === 'event' && MERGES.includes(extra.event_type))) {
    throw new AmeliaError(
      'INVALID_STATE',
      "This workflow's tasks ran side by side, and their work was merged. No tool call does that, so it cannot be replayed. Read its steps with `amelia steps`.",
    );
  }
  const jobs = (trajectory.subagent_trajectories ?? []).flatMap(plannedJob);
  if (!base_commit || jobs.length === 0) {
    throw new AmeliaError(
      'INVALID_STATE',
      'No agent had stored any work when this trajectory was exported, so there is nothing to replay.',
    );
  }
  if (given_tree) {
    throw new AmeliaError(
      'INVALID_STATE',
      'This run began with files that are in no commit, as a follow-up does. Its trajectory does not hold them, so it cannot be replayed.',
    );
  }
  return { run_id: trajectory.session_id ?? null, base_commit, jobs };
}

function plannedJob(trajectory: Trajectory): PlannedJob | [] {
  const { role, keeps_files, start_tree, head_tree, on_earlier_base } = extraOf(jobExtraSchema, trajectory);
  if (on_earlier_base) {
    throw new AmeliaError(
      'INVALID_STATE',
      "This run's work was merged with commits that people pushed meanwhile. No tool call does that, so it cannot be replayed.",
    );
  }
  if (trajectory.subagent_trajectories?.length) {
    throw new AmeliaError(
      'INVALID_STATE',
      "This run's agents worked side by side on the same files. The record has no order of their commands that would lead to those files again, so it cannot be replayed. Read its steps with `amelia steps`.",
    );
  }
  const replies = trajectory.steps.filter(({ extra }) => extra?.kind === 'reply');
  const steps = replies.map(plannedStep);
  // What came after the last stored files is no part of the work, and has nothing to be compared with.
  const stored = steps.slice(0, steps.findLastIndex(({ tree }) => tree) + 1);
  if (!keeps_files || stored.length === 0) return [];
  const opening = trajectory.steps.slice(
    0,
    trajectory.steps.findIndex((step) => step === replies[0]),
  );
  const setup = opening.findLast(({ extra }) => extra?.kind === 'setup');
  const setup_command = setup ? extraOf(setupExtraSchema, setup).command : null;
  const trees_run_ahead = replies
    .flatMap(({ tool_calls }) => tool_calls ?? [])
    .some((call) => translated(callOf(call)));
  return { role, start_tree, head_tree, setup_command, trees_run_ahead, steps: stored };
}

function plannedStep(step: AtifStep): PlannedStep {
  const { run_step, tree = null, checkout } = extraOf(replyExtraSchema, step);
  const calls: PlannedCall[] = [];
  const skipped: string[] = [];
  for (const recorded of step.tool_calls ?? []) {
    const result = step.observation?.results.find((one) => one.source_call_id === recorded.tool_call_id);
    const failed = result?.extra?.is_error === true;
    const call = outOf(checkout, callOf(recorded));
    const hadNoEffect =
      failed &&
      (isProgramsEdit(call) || (typeof result.content === 'string' && WITHOUT_EFFECT.test(result.content)));
    const equals = FILE_TOOLS.includes(call.tool) ? [call] : translated(call);
    if (equals && !hadNoEffect) calls.push(...equals.map((one) => ({ ...one, failed })));
    else skipped.push(call.tool);
  }
  return { step: run_step, calls, skipped, tree };
}

function callOf({ function_name, arguments: input }: AtifToolCall): Call {
  return { tool: function_name, arguments: input };
}

function extraOf<T>(schema: z.ZodType<T>, { extra }: Pick<Trajectory, 'extra'>): T {
  const parsed = schema.safeParse(extra ?? {});
  if (parsed.success) return parsed.data;
  throw new AmeliaError(
    'VALIDATION_ERROR',
    `The trajectory lacks what Amelia writes under "extra" (${validationError(parsed.error.issues).message}). Export it again with: amelia trajectory ID --output FILE`,
  );
}
