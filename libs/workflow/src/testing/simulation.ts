import type { PlanDraft, Role } from '@amelia/contracts';
import type { Input, Rules } from '../input.ts';
import { decide } from '../machine.ts';
import { INITIAL_STATE, type WorkflowState } from '../state.ts';
import type { Effect, JobOrder, Refusal, Transition } from '../transition.ts';
import { approve, RULES, start } from './play.ts';

export interface SimulatedJob {
  readonly id: string;
  readonly role: Role | 'delivery';
  readonly assignment: JobOrder['assignment'];
  status: 'running' | 'waiting' | 'done' | 'failed' | 'cancelled';
}

const JOB_STATUS_AFTER: Partial<Record<Input['type'], SimulatedJob['status']>> = {
  tested: 'running',
  job_failed: 'failed',
  asked: 'waiting',
  paused: 'waiting',
};

/** A workflow with its jobs, kept as the store keeps them. */
export class Simulation {
  state: WorkflowState = INITIAL_STATE;
  readonly jobs: SimulatedJob[] = [];
  readonly events: Transition['events'] = [];

  constructor(readonly rules: Rules = RULES) {}

  static approved(plan: PlanDraft): Simulation {
    const workflow = new Simulation();
    workflow.accept(start);
    workflow.accept({ type: 'planned', plan }, workflow.running[0]);
    workflow.accept(approve);
    return workflow;
  }

  get running(): SimulatedJob[] {
    return this.jobs.filter(({ status }) => status === 'running');
  }

  /** The job at work on the task with this number. */
  jobOf(task: number): SimulatedJob {
    const job = this.running.find((one) => taskIndexOf(one) === task - 1);
    if (!job) throw new Error(`Task ${task} has no job at work`);
    return job;
  }

  /** A command, or the report of `job`. */
  offer(input: Input, job?: SimulatedJob): Refusal | null {
    const ofJob = job && { taskIndex: taskIndexOf(job), ...('jobId' in input && { jobId: job.id }) };
    const next = decide(this.state, { ...input, ...ofJob }, this.rules);
    if ('refused' in next) return next;
    if (job) job.status = JOB_STATUS_AFTER[input.type] ?? 'done';
    this.state = JSON.parse(JSON.stringify(next.state)) as WorkflowState;
    this.events.push(...next.events);
    for (const effect of next.effects) this.#apply(effect);
    return null;
  }

  accept(input: Input, job?: SimulatedJob): void {
    const refusal = this.offer(input, job);
    if (refusal) throw new Error(refusal.refused);
  }

  /** Reports of one task's jobs, one after another. */
  report(task: number, ...inputs: Input[]): void {
    for (const input of inputs) this.accept(input, this.jobOf(task));
  }

  #apply(effect: Effect): void {
    if (effect.type === 'enqueue') {
      this.jobs.push({ ...effect.job, id: `job-${this.jobs.length + 1}`, status: 'running' });
    } else if (effect.type === 'cancel_jobs') {
      for (const job of this.jobs) if (['running', 'waiting'].includes(job.status)) job.status = 'cancelled';
    } else {
      const job = this.jobs.find(({ id }) => id === effect.jobId);
      if (job?.status !== (effect.type === 'retry_job' ? 'failed' : 'waiting'))
        throw new Error(`${effect.type} for a job that is ${job?.status}`);
      job.status = 'running';
    }
  }
}

export function taskIndexOf({ assignment }: SimulatedJob): number | undefined {
  return 'task_index' in assignment ? assignment.task_index : undefined;
}
