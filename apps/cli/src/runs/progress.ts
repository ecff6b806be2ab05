import { AmeliaError, type RunDetail, type WorkflowEvent } from '@amelia/contracts';
import { z } from 'zod';
import { plainLine, styled, warn } from '../terminal/output.ts';

const SHOWN = [
  'agents_md',
  'tool_call',
  'oracle_consulted',
  'job_recovered',
  'model_retrying',
  'egress_refused',
  'sandbox_waiting',
  'sandbox_lost',
  'run_paused',
  'run_continued',
];

const problemsSchema = z.array(z.string()).catch([]);

/** What the agent is doing, on stderr, so that the result can be piped on. */
export function showProgress({ event_type, message, data }: WorkflowEvent): void {
  for (const problem of event_type === 'skills_listed' ? problemsSchema.parse(data.problems) : [])
    warn(`note: left out ${plainLine(problem)}`);
  // A question or a result is about to be shown whole.
  const isShownLater = typeof data.tool === 'string' && /^(ask_human|submit_)/.test(data.tool);
  const speaker = typeof data.agent_id === 'string' ? `${data.agent_id}: ` : '';
  if (SHOWN.includes(event_type) && !isShownLater)
    process.stderr.write(`${styled('dim', `  ${plainLine(speaker + message)}`)}\n`);
}

/** For a run that has ended with no result. `wayBack` is advised in place of `amelia resume`, which needs a server. */
export function noResult(run: RunDetail, wayBack = `amelia resume ${run.id}`): AmeliaError {
  const { id, kind, status, failure_reason } = run;
  if (!failure_reason) return new AmeliaError('INVALID_STATE', `Run ${id} is ${status}.`);
  const caveat =
    kind === 'plan' ? ' A resumed run writes no plan file, so for that run `amelia plan` again.' : '';
  const advice = withRunId(run, failure_reason).replaceAll(`amelia resume ${id}`, wayBack);
  return new AmeliaError('INVALID_STATE', `Run ${id} failed. ${advice}${caveat}`);
}

/** With no id, `amelia resume` means the worktree's workflow, and not this run. */
export function withRunId({ id }: RunDetail, advice: string): string {
  return advice.replace(/`amelia resume(?=`| --)/g, `$& ${id}`);
}
