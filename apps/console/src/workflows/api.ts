import {
  type ActionDone,
  actionDoneSchema,
  type BatchStarted,
  batchStartedSchema,
  type ChangeList,
  changeListSchema,
  type ChangesQuery,
  type CreateWorkflow,
  eventPageSchema,
  jobListSchema,
  type JobSummary,
  type JournalEntry,
  journalPageSchema,
  type NamedProfile,
  profileListSchema,
  type RegisteredRepository,
  repositoryListSchema,
  reviewListSchema,
  type ReviewRound,
  runListSchema,
  type RunOutline,
  type ServerFacts,
  serverFactsSchema,
  type TranscriptPage,
  transcriptPageSchema,
  type TranscriptQuery,
  type WorkflowCreated,
  workflowCreatedSchema,
  type WorkflowDetail,
  workflowDetailSchema,
  type WorkflowEvent,
} from '@amelia/contracts';
import { http, path } from '../api/http.ts';

export type Command = 'start' | 'cancel' | 'resume' | 'take';

/** What the form that starts a workflow offers. */
export interface StartChoices extends ServerFacts {
  profiles: NamedProfile[];
  repositories: RegisteredRepository[];
  /** Newest first. */
  recent: RunOutline[];
}

async function startChoices(): Promise<StartChoices> {
  const [server, { profiles }, repositories, { runs }] = await Promise.all([
    http.get('/server', serverFactsSchema),
    http.get('/profiles', profileListSchema),
    registeredRepositories(),
    http.get('/runs', runListSchema, { limit: 50 }),
  ]);
  return { ...server, profiles, repositories, recent: runs };
}

async function registeredRepositories(): Promise<RegisteredRepository[]> {
  return (await http.get('/repositories', repositoryListSchema)).repositories;
}

/** All its events but the agents' steps, oldest first. */
async function workflowMilestones(id: string, since = '0'): Promise<WorkflowEvent[]> {
  const query = { since, steps: false };
  const { events, has_more } = await http.get(path`/workflows/${id}/events`, eventPageSchema, query);
  return has_more ? [...events, ...(await workflowMilestones(id, events.at(-1)?.id))] : events;
}

export const workflowActions = {
  startChoices,
  registeredRepositories,
  createWorkflow: (request: CreateWorkflow): Promise<WorkflowCreated> =>
    http.post('/workflows', workflowCreatedSchema, request),
  startWorkflows: (workflow_ids: string[]): Promise<BatchStarted> =>
    http.post('/workflows/start-batch', batchStartedSchema, { workflow_ids }),
  commandWorkflow: (id: string, command: Command): Promise<ActionDone> =>
    http.post(path`/workflows/${id}/${command}`, actionDoneSchema),

  workflowDetail: (id: string): Promise<WorkflowDetail> =>
    http.get(path`/workflows/${id}`, workflowDetailSchema),
  workflowMilestones,
  workflowJobs: async (id: string): Promise<JobSummary[]> =>
    (await http.get(path`/workflows/${id}/jobs`, jobListSchema)).jobs,
  workflowReviews: async (id: string): Promise<ReviewRound[]> =>
    (await http.get(path`/workflows/${id}/reviews`, reviewListSchema)).reviews,
  workflowChanges: (id: string, query: ChangesQuery = {}): Promise<ChangeList> =>
    http.get(path`/workflows/${id}/changes`, changeListSchema, query),
  transcript: (id: string, jobId: string, query: TranscriptQuery): Promise<TranscriptPage> =>
    http.get(path`/workflows/${id}/jobs/${jobId}/transcript`, transcriptPageSchema, query),
  journalEntry: async (id: string, jobId: string, from: number): Promise<JournalEntry | undefined> =>
    (await http.get(path`/workflows/${id}/jobs/${jobId}/journal`, journalPageSchema, { from })).entries[0],
};
