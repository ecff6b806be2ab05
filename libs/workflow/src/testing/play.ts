import type { CheckResult, FeedbackPoint, PlanDraft, Status, Verdict } from '@amelia/contracts';
import type { Input, Rules } from '../input.ts';
import { decide } from '../machine.ts';
import { INITIAL_STATE, statusOf } from '../state.ts';
import { type JobOrder, type Refusal, Transition } from '../transition.ts';

export const RULES: Rules = { maxReviewRounds: 2, hasTestCommand: true, now: new Date(0) };
export const base = { commit: 'base', branch: 'trunk' };
export const by = 'tester';

export const planOf = (...titles: string[]): PlanDraft => ({
  goal: 'Goal',
  tasks: titles.map((title) => ({ title, description: 'Do it', files: [] })),
});
/** A task for each entry, which is what it depends on. */
export const planWith = (...dependencies: (number[] | undefined)[]): PlanDraft => ({
  goal: 'Goal',
  tasks: dependencies.map((depends_on, index) => ({
    title: `Part ${index + 1}`,
    description: 'Do it',
    files: [],
    depends_on,
  })),
});
export const check = (kind: CheckResult['kind'], exit_code: number): CheckResult => ({
  kind,
  command: 'check',
  exit_code,
  timed_out: false,
  output: '',
});
export const point = (id: string): FeedbackPoint => ({
  id,
  kind: 'comment',
  author: 'octocat',
  text: `Point ${id}`,
  path: null,
  line: null,
  context: null,
  url: null,
});

export const start: Input = { type: 'start', base, by };
export const approve: Input = { type: 'approve', planVersion: null, by };
export const reject: Input = { type: 'reject', planVersion: null, feedback: 'Smaller', by };
export const answer: Input = { type: 'answer', question: null, answer: 'Welsh', by };
export const allow = (tree: string): Input => ({ type: 'allow', tree, by });
export const cancel: Input = { type: 'cancel', by };
export const resume: Input = { type: 'resume', by };
export const take: Input = { type: 'take' };
export const followUp = (...ids: string[]): Input => ({
  type: 'follow_up',
  followUp: { follows: 'first', round: 1, points: ids.map(point) },
  pullRequest: { repository_id: 1, number: 2, url: 'https://example.com/pull/2', branch: 'amelia/X' },
  headCommit: 'head',
  original: { plan: planOf('A'), planned_on: base.commit },
  by,
});

export const planned = (...titles: string[]): Input => ({ type: 'planned', plan: planOf(...titles) });
export const developed = (tree: string): Input => ({ type: 'developed', summary: `Made ${tree}`, tree });
export const tested = (exitCode: number): Input => ({ type: 'tested', checks: [check('test', exitCode)] });
export const verdict = (approved: boolean): Input => ({
  type: 'reviewed',
  review: { approved, summary: 'Read it', comments: [] },
});
export const round = (tree: string, exitCode = 0, approved = true): Input[] => [
  developed(tree),
  tested(exitCode),
  verdict(approved),
];
export const asked: Input = {
  type: 'asked',
  jobId: 'job',
  callId: 'call',
  role: 'developer',
  question: 'Which language?',
};
export const evaluated = (verdicts: Record<string, Verdict['verdict']>): Input => ({
  type: 'evaluated',
  verdicts: Object.entries(verdicts).map(([point_id, verdict]) => ({
    point_id,
    verdict,
    reply: `Reply to ${point_id}`,
  })),
});
export const held = (firstTree: string, paths = ['Jenkinsfile']): Input => ({
  type: 'held',
  paths,
  firstTree,
});
export const merged = (tree: string, ...conflicts: string[]): Input => ({ type: 'merged', tree, conflicts });
export const overtaken = (tree: string, ...conflicts: string[]): Input => ({
  type: 'overtaken',
  commit: 'newer',
  tree,
  conflicts,
});
export const delivered: Input = {
  type: 'delivered',
  branch: 'amelia/X',
  commit: 'c',
  tree: 't',
  empty: false,
};
export const jobFailed = (tree: string | null = null): Input => ({
  type: 'job_failed',
  jobId: 'job',
  reason: 'No key',
  tree,
});

type Played = Pick<Transition, 'state' | 'events' | 'effects'> & { job?: JobOrder; status: Status };

/** The last transition, with the job that it ordered. Only the last input may be refused. */
export function play(inputs: readonly Input[], rules = RULES): Played | Refusal {
  const last = inputs.reduce<Transition | Refusal>((previous, input) => {
    if ('refused' in previous) throw new Error(previous.refused);
    return decide(previous.state, input, rules);
  }, new Transition(INITIAL_STATE));
  if ('refused' in last) return last;
  const { state, events, effects } = last;
  return {
    state,
    events,
    effects,
    job: effects.find((effect) => effect.type === 'enqueue')?.job,
    status: statusOf(state),
  };
}
