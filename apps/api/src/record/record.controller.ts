import {
  AmeliaError,
  type EventPage,
  eventPageSchema,
  type EventsQuery,
  eventsQuerySchema,
  type JobList,
  jobListSchema,
  type JournalPage,
  journalPageSchema,
  type JournalQuery,
  journalQuerySchema,
  type TranscriptPage,
  transcriptPageSchema,
  type TranscriptQuery,
  transcriptQuerySchema,
} from '@amelia/contracts';
import { Documented, Requires } from '@amelia/service';
import { Events, Journal, Runs, Transcripts } from '@amelia/store';
import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { RUN_PATHS } from '../runs/run-paths.ts';

@ApiTags('record')
@Controller(RUN_PATHS)
export class RecordController {
  constructor(
    private readonly runs: Runs,
    private readonly events: Events,
    private readonly journal: Journal,
    private readonly transcripts: Transcripts,
  ) {}

  @Get('events')
  @Requires('viewer')
  @Documented("List a run's events, oldest first", eventPageSchema)
  async listEvents(
    @Param('workflow_id') id: string,
    @Query({ schema: eventsQuerySchema }) { since, limit, steps }: EventsQuery,
  ): Promise<EventPage> {
    await this.runs.get(id);
    const events = await this.events.after(since, limit + 1, id, { steps });
    return { events: events.slice(0, limit), has_more: events.length > limit };
  }

  @Get('jobs')
  @Requires('viewer')
  @Documented("List a run's jobs, oldest first", jobListSchema)
  async listJobs(@Param('workflow_id') id: string): Promise<JobList> {
    await this.runs.get(id);
    const jobs = await this.transcripts.jobsOf(id);
    const lengths = await this.transcripts.lengths(id);
    return {
      jobs: jobs.map(({ assignment, created_at, ...job }) => ({
        ...job,
        created_at: created_at.toISOString(),
        task: 'task_index' in assignment ? assignment.task_index + 1 : null,
        round: 'round' in assignment ? assignment.round : null,
        journal_length: lengths.get(job.id) ?? 0,
      })),
    };
  }

  @Get('jobs/:job_id/transcript')
  @Requires('viewer')
  @Documented(
    "Read a job's journal from either end, with times and without whole outputs",
    transcriptPageSchema,
  )
  async readTranscript(
    @Param('workflow_id') id: string,
    @Param('job_id') jobId: string,
    @Query({ schema: transcriptQuerySchema }) query: TranscriptQuery,
  ): Promise<TranscriptPage> {
    await this.runs.get(id);
    const page = await this.transcripts.page(id, jobId, query);
    if (!page) throw jobNotFound(jobId);
    return page;
  }

  @Get('jobs/:job_id/journal')
  @Requires('viewer')
  @Documented("Read what a job's model was sent and what it answered", journalPageSchema)
  async readJournal(
    @Param('workflow_id') id: string,
    @Param('job_id') jobId: string,
    @Query({ schema: journalQuerySchema }) { from }: JournalQuery,
  ): Promise<JournalPage> {
    await this.runs.get(id);
    if (!(await this.journal.jobsOf(id)).some((job) => job.id === jobId)) throw jobNotFound(jobId);
    const entries = await this.journal.read(jobId, from);
    return { entries, next: from + entries.length };
  }
}

function jobNotFound(id: string): AmeliaError {
  return new AmeliaError('NOT_FOUND', 'Job not found', { job_id: id });
}
