import type { AnyRunDetail, RunStage } from '@amelia/contracts';

const AT_WORK: readonly RunStage[] = [
  'planning',
  'evaluating',
  'developing',
  'testing',
  'reviewing',
  'working',
];

/** No agent is at work, but one may be later. */
const AT_REST: readonly RunStage[] = [
  'pending',
  'awaiting_approval',
  'awaiting_answer',
  'idle',
  'paused',
  'failed',
];

/** While one task waits for an answer, those beside it go on. */
export function isAgentAtWork({ stage, status }: Pick<AnyRunDetail, 'stage' | 'status'>): boolean {
  return AT_WORK.includes(stage) || (stage === 'awaiting_answer' && status === 'in_progress');
}

export function takesMessages(stage: RunStage): boolean {
  return AT_WORK.includes(stage) || AT_REST.includes(stage);
}
