import type { Advice } from '@amelia/contracts';
import type { DirectReport, Report } from '@amelia/workflow';
import type { EntityManager } from 'typeorm';
import { applyEffect } from '../jobs/effects.ts';
import { endLease, type Lease } from '../jobs/leases.ts';
import { followEnd } from '../reports/follow-end.ts';
import { recallsJob } from '../steering/wishes.ts';
import { taskIndexOf } from '../workflows/job-tasks.ts';
import { advanceRun } from './advance-run.ts';
import { existingRun } from './any-run.ts';
import { closeConsultation, type Consulted, openConsultation } from './consultations.ts';

/** All that a worker can say when it gives a job up. */
export type JobReport = Report | DirectReport | Consulted;

const JOB_STATUS_AFTER: Partial<Record<JobReport['type'], 'failed' | 'waiting'>> = {
  job_failed: 'failed',
  asked: 'waiting',
  consulted: 'waiting',
  paused: 'waiting',
  idle: 'waiting',
};

/** What an agent reports when it believes that it is done. */
const CONCLUSIONS: readonly JobReport['type'][] = [
  'planned',
  'developed',
  'reviewed',
  'evaluated',
  'concluded',
  'idle',
];

export async function finishJob(manager: EntityManager, lease: Lease, report: JobReport): Promise<void> {
  const run = await existingRun(manager, lease.runId, { lock: true });
  await endLease(manager, lease, JOB_STATUS_AFTER[report.type] ?? 'done');
  if (report.type === 'consulted') return openConsultation(manager, lease, report);
  const advice = adviceIn(report);
  if (advice && (await closeConsultation(manager, lease, advice))) return;
  const taskIndex = await taskIndexOf(manager, run, lease.jobId);
  // An agent that has just missed a message is not done.
  if (CONCLUSIONS.includes(report.type) && (await recallsJob(manager, run, taskIndex)))
    return applyEffect(manager, run.id, { type: 'continue_job', jobId: lease.jobId });
  const ofTask = { ...report, taskIndex };
  await advanceRun(manager, run, ofTask);
  await followEnd(manager, run);
}

/** What the report means to an agent that is waiting for this job. An Oracle that fails takes no run down. */
function adviceIn(report: JobReport): Omit<Advice, 'call_id'> | null {
  if (report.type === 'job_failed')
    return { text: `The Oracle gave no answer. ${report.reason}`, is_error: true };
  if (report.type !== 'concluded' || report.conclusion.outcome !== 'answered') return null;
  return { text: report.conclusion.answer, is_error: false };
}
