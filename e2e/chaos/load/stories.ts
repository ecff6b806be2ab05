import type { Fault } from '@amelia/scripted-model';
import { draw, pick, shuffled } from '../seeded.ts';

/** What a workflow's model and people will do. */
export interface Plot {
  /** A given plan saves a job. An Architect that `probes` looks for secrets and for ways out. */
  planner: 'person' | 'architect' | 'probing architect';
  tasks: 'one' | 'two in turn' | 'two side by side';
  setback: 'failed test' | 'changes requested' | 'never approved' | null;
  /** What people send, all at once, when the first plan waits. Any later plan is approved. */
  decisions: ('approve' | 'reject' | 'cancel')[];
  cancel: 'in a call' | 'in a command' | 'at delivery' | null;
  /** What happens to the Developer's second reply, the first time that it is asked for. */
  brokenStream: Fault | null;
}

export interface PlannedBlow {
  kind: string;
  /** It falls at this request of the first round. */
  role: 'developer' | 'reviewer';
  step: number;
  /** So long after the reply. Null if it falls while the call is in flight. */
  afterMs: number | null;
}

export interface Story extends Plot {
  issue: string;
  /** From 0 up to 1, for the timing of its races. */
  luck: number;
  blows: PlannedBlow[];
}

const PLAIN: Plot = {
  planner: 'person',
  tasks: 'one',
  setback: null,
  decisions: ['approve'],
  cancel: null,
  brokenStream: null,
};

/** Every run begins with these. The first four give each check and each sabotage something to work on. */
const TWISTS: Partial<Plot>[] = [
  { planner: 'probing architect', decisions: ['approve', 'approve'], brokenStream: { kind: 'cut' } },
  { cancel: 'in a call' },
  { setback: 'failed test', brokenStream: { kind: 'stream_error' } },
  { planner: 'architect', decisions: [] },
  { tasks: 'two side by side' },
  { decisions: ['approve', 'cancel'] },
  { decisions: ['reject', 'approve'] },
  { cancel: 'in a command' },
  { cancel: 'at delivery' },
  { setback: 'never approved' },
  { setback: 'changes requested', brokenStream: { kind: 'cut', cleanly: true } },
  { tasks: 'two in turn' },
];

export const FEWEST_STORIES = 4;
export const STORIES_WITH_EVERY_TWIST = TWISTS.length;

const SHARE_WITH_TWIST = 0.4;
const STORIES_PER_BLOW = 5;
const SHARE_IN_FLIGHT = 0.4;
const LONGEST_DELAY_MS = 500;

const MOMENTS = [
  { role: 'developer', step: 0 },
  { role: 'developer', step: 1 },
  // A blow after one of these falls on a handover or a delivery.
  { role: 'developer', step: 2 },
  { role: 'reviewer', step: 1 },
] as const;

export function tellStories(
  seed: string,
  count: number,
  kindsOfBlow: string[],
  blows = count / STORIES_PER_BLOW,
): Story[] {
  const stories = Array.from({ length: count }, (_, index): Story => {
    const issue = issueNumbered(index + 1);
    const twist =
      draw(seed, `${issue} twists`) < SHARE_WITH_TWIST ? pick(seed, `${issue} twist`, TWISTS) : {};
    return { ...PLAIN, ...(TWISTS[index] ?? twist), issue, luck: draw(seed, `${issue} luck`), blows: [] };
  });
  planBlows(seed, stories, kindsOfBlow, blows);
  return stories;
}

/** One more, which looks for ways out and is then left waiting. */
export function probeAfter(stories: Story[]): Story {
  const issue = issueNumbered(stories.length + 1);
  return { ...PLAIN, planner: 'probing architect', decisions: [], issue, luck: 0, blows: [] };
}

/** Whether it is sure to get to its moments. */
export function bearsBlows({ decisions, cancel }: Plot): boolean {
  return decisions.includes('approve') && !decisions.includes('cancel') && !cancel;
}

/** Deals whole rounds of every kind, evenly over the run. */
function planBlows(seed: string, stories: Story[], kinds: string[], count: number): void {
  const bearers = stories.filter(bearsBlows);
  const rounds = Math.ceil(count / kinds.length);
  const dealt = Array.from({ length: rounds }, (_, round) => shuffled(`${seed} ${round}`, kinds)).flat();
  for (const [index, kind] of dealt.entries()) {
    const bearer = bearers[Math.floor((index * bearers.length) / dealt.length)];
    // One that misses needs a later call to fall on, and a failed test gets no Reviewer.
    const sparesReviewer = rounds === 1 || bearer?.setback === 'failed test';
    const moment = pick(seed, `blow ${index}`, sparesReviewer ? MOMENTS.slice(0, -1) : MOMENTS);
    const inFlight = draw(seed, `blow ${index} in flight`) < SHARE_IN_FLIGHT;
    const afterMs = inFlight ? null : Math.floor(draw(seed, `blow ${index} delay`) * LONGEST_DELAY_MS);
    bearer?.blows.push({ kind, ...moment, afterMs });
  }
}

function issueNumbered(number: number): string {
  return `LOAD-${String(number).padStart(6, '0')}`;
}
