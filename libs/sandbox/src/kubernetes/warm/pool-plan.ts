import type { V1Pod } from '@kubernetes/client-node';
import { ageSecondsOf, hasLabels, LABELS } from '../pod-labels.ts';
import { stateOf } from '../pod-state.ts';

/** After this a warm pod is replaced, since its image's tag or its certificates may have moved on. */
export const LONGEST_WAIT_SECONDS = 3_600;
/** A pod that dies sooner keeps its place until then, or a broken image would be started without pause. */
const SHORTEST_LIFE_SECONDS = 30;
/** A pod that takes longer is held up by something, and may be for long. */
const USUAL_START_SECONDS = 15;

export interface PoolPlan {
  readonly remove: V1Pod[];
  readonly missing: number;
}

/** Of the unclaimed pods, those that a job can have at once. */
export function readyPods(pods: V1Pod[], build: string, nowMs: number): V1Pod[] {
  return pods.filter((pod) => isCurrent(pod, build, nowMs) && isRunning(pod));
}

export function isAboutToRun(pod: V1Pod, nowMs: number): boolean {
  return stateOf(pod).phase === 'starting' && ageSecondsOf(pod, nowMs) < USUAL_START_SECONDS;
}

/** What takes the unclaimed pods to `size` sound ones of this build. */
export function planPool(
  pods: V1Pod[],
  { size, build }: { size: number; build: string },
  nowMs: number,
): PoolPlan {
  const isDead = (pod: V1Pod): boolean =>
    stateOf(pod).phase === 'lost' && ageSecondsOf(pod, nowMs) >= SHORTEST_LIFE_SECONDS;
  const present = bestFirst(pods);
  const kept = present.filter((pod) => isCurrent(pod, build, nowMs) && !isDead(pod)).slice(0, size);
  return { remove: present.filter((pod) => !kept.includes(pod)), missing: size - kept.length };
}

/** What gives way to a job that has no room: all that are not running, which may be ahead of it in line, and one more. */
export function podsToGiveUp(pods: V1Pod[]): V1Pod[] {
  const present = bestFirst(pods);
  return present.slice(Math.max(0, present.filter(isRunning).length - 1));
}

/** Without those that are being deleted. Every worker comes to the same order, and so gives up the same pods. */
function bestFirst(pods: V1Pod[]): V1Pod[] {
  return pods
    .filter(({ metadata }) => !metadata?.deletionTimestamp)
    .toSorted((one, other) => Number(isRunning(other)) - Number(isRunning(one)));
}

function isCurrent(pod: V1Pod, build: string, nowMs: number): boolean {
  return hasLabels(pod, { [LABELS.build]: build }) && ageSecondsOf(pod, nowMs) < LONGEST_WAIT_SECONDS;
}

function isRunning(pod: V1Pod): boolean {
  return stateOf(pod).phase === 'running';
}
