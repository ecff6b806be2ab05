import {
  AmeliaError,
  type ChangedFile,
  type JournalEntry,
  MAIN_AGENT,
  type RecordedEntry,
  type StepDetail,
  type StepList,
  type StepsQuery,
  type StepSummary,
  withoutFullOutput,
} from '@amelia/contracts';
import { Records, Runs } from '@amelia/store';
import { findStep, type Step, stepsOf, summaryOf, workAfter } from '@amelia/trajectory';
import { Injectable } from '@nestjs/common';
import { WorkReader } from './work-reader.ts';

/** A run, one step at a time. */
@Injectable()
export class StepReader {
  constructor(
    private readonly runs: Runs,
    private readonly records: Records,
    private readonly work: WorkReader,
  ) {}

  async list(id: string, { from, limit }: StepsQuery): Promise<StepList> {
    const all = await this.#steps(id);
    const steps: StepSummary[] = [];
    for (const [job, ofJob] of Map.groupBy(all.slice(from - 1, from - 1 + limit), ({ job }) => job)) {
      const replies = await this.records.entriesAt(
        job,
        ofJob.map(({ position }) => position),
      );
      steps.push(...ofJob.map((step, index) => summarised(step, replies[index])));
    }
    return { steps, total: all.length };
  }

  async detail(id: string, number: number): Promise<StepDetail> {
    const all = await this.#steps(id);
    const step = findStep(all, number);
    const { job, agent, position, end } = step;
    const [reply] = await this.records.entriesAt(job, [position]);
    const entries: JournalEntry[] = [];
    for await (const { entry } of this.records.entriesOf(job, agent, position, end))
      entries.push(withoutFullOutput(entry));
    return { ...summarised(step, reply), total: all.length, position, entries, tree: workAfter(step) };
  }

  async changes(id: string, number: number): Promise<ChangedFile[]> {
    const step = findStep(await this.#steps(id), number);
    const to = workAfter(step);
    if (to && step.job.on_earlier_base) {
      const message =
        "This step's files are gone, since the work was moved onto newer commits. See a later step.";
      throw new AmeliaError('INVALID_STATE', message, { step: number });
    }
    return this.work.filesBetween(await this.runs.get(id), { from: null, to });
  }

  async #steps(id: string): Promise<Step[]> {
    await this.runs.get(id);
    return stepsOf(await this.records.jobs(id));
  }
}

function summarised(
  { number, job, agent, position }: Step,
  recorded: RecordedEntry | undefined,
): StepSummary {
  if (recorded?.entry.type !== 'reply')
    throw new AmeliaError('NOT_FOUND', `Step ${number} is not on record.`);
  return {
    step: number,
    job_id: job.id,
    role: job.role,
    plan_task: job.plan_task,
    agent_id: agent === MAIN_AGENT ? undefined : agent,
    model: recorded.entry.model,
    at: recorded.at.toISOString(),
    summary: summaryOf(recorded.entry),
    copied: position < job.copied_entries,
  };
}
