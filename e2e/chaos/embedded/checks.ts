import { isDeepStrictEqual } from 'node:util';
import type { WorkflowEvent } from '@amelia/contracts';
import type { ModelRequest } from '@amelia/scripted-model';
import { isExactRowOf } from '../ledger-rows.ts';
import { differs, listed } from '../verdicts.ts';
import { landmarkOf } from './progress.ts';
import { FINAL_COUNT, TASK_TITLES } from './scenario.ts';
import type { Hit, Trial } from './trial.ts';

/** Null if the promise was kept, and otherwise what was seen instead. */
type Check = (trial: Trial, undisturbed: Trial) => string | null;

export const CHECKS: Record<string, Check> = {
  'completed, tested and reviewed': ({ detail: { status, result } }) =>
    differs([status, result?.tests, result?.reviewed], ['completed', 'passed', true]),

  'every blow fell inside the workflow': (trial) =>
    listed(trial.hits.filter((hit) => stageAt(hit, trial) === 'completed').map(({ landmark }) => landmark)),

  "each tool's effect once": ({ counter }) => differs(counter, FINAL_COUNT),

  'the same tree after each task': ({ commits }, undisturbed) => differs(commits, undisturbed.commits),

  'one commit per task': ({ commits }) =>
    differs(
      commits.map((commit) => commit.replace(/^\w+ /, '')),
      TASK_TITLES,
    ),

  'exactly one branch': ({ branches, detail }) => differs(branches, [detail.branch]),

  'at most one repeated model call per blow': (trial, undisturbed) => {
    const most = undisturbed.calls.length + trial.hits.length;
    if (trial.calls.length > most) return `${trial.calls.length} calls, where ${most} are allowed`;
    return listed(trial.hits.filter((hit) => repeatsAfter(hit, trial) > 1).map(({ landmark }) => landmark));
  },

  'no tool call is given up as interrupted': ({ calls }) => {
    const tellsOfOne = ({ messages }: ModelRequest): boolean =>
      messages.some((message) => message.role === 'tool' && message.content.startsWith('Interrupted'));
    return listed(
      calls
        .map(({ request }) => request)
        .filter(tellsOfOne)
        .map(landmarkOf),
    );
  },

  'both wire formats': ({ calls }) =>
    differs([...new Set(calls.map(({ request }) => request.format))].sort(), ['anthropic', 'openai']),

  'approval is never asked for again': ({ storedEvents }) => {
    const types = storedEvents.map(({ event_type }) => event_type).filter((type) => /^approval_/.test(type));
    return differs(types.slice(types.indexOf('approval_granted')), ['approval_granted']);
  },

  'every model call has a ledger row': ({ calls, ledger, detail }) => {
    const charged = ledger.filter((row) => row.input_tokens > 0).length;
    if (charged < calls.length) return `${charged} charged rows for ${calls.length} calls`;
    return differs(detail.token_usage?.calls, ledger.length);
  },

  'settled rows are exact': ({ calls, ledger, hits }) => {
    const estimates = ledger.filter((row) => row.estimated).length;
    // A blow may cut off one call's settlement, and the next call.
    if (estimates > 2 * hits.length) return `${estimates} rows are estimates`;
    const unclaimed = calls.flatMap(({ usage }) => usage ?? []);
    const wrong = ledger.filter((row) => {
      if (row.estimated || row.input_tokens === 0) return false;
      const index = unclaimed.findIndex((usage) => isExactRowOf(row, usage));
      if (index >= 0) unclaimed.splice(index, 1);
      return index < 0;
    });
    return listed(wrong.map((row) => JSON.stringify(row)));
  },

  'events are numbered 1..n': ({ storedEvents }) =>
    listed(storedEvents.filter(({ sequence }, index) => sequence !== index + 1).map(describe)),

  'the WebSocket saw each event once': ({ heardEvents, storedEvents }) =>
    isDeepStrictEqual(heardEvents, storedEvents)
      ? null
      : `heard ${heardEvents.map(({ sequence }) => sequence).join()} of ${storedEvents.length}`,

  'no process or folder is left': ({ leftovers }) => listed(leftovers),
};

/** As the record has it. */
export function stageAt({ at }: Hit, { storedEvents }: Trial): string {
  const change = storedEvents.findLast(
    ({ event_type, timestamp }) => event_type === 'stage_changed' && new Date(timestamp) <= at,
  );
  return String(change?.data.stage);
}

/** The calls between this blow and the next that the model had been asked before. */
export function repeatsAfter(hit: Hit, { hits, calls }: Trial): number {
  const asked = calls.map(({ request }) => landmarkOf(request));
  const isRepeat = asked.map((landmark, index) => asked.indexOf(landmark) < index);
  return isRepeat.slice(hit.callsBefore, hits[hits.indexOf(hit) + 1]?.callsBefore).filter(Boolean).length;
}

function describe({ sequence, event_type }: WorkflowEvent): string {
  return `${sequence} ${event_type}`;
}
