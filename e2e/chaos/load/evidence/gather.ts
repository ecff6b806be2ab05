import type { WorkflowEvent } from '@amelia/contracts';
import type pg from 'pg';
import type { Site } from '../sites/site.ts';
import type { Story } from '../stories.ts';
import { type StoredWorkflow, storedWorkflow } from './database.ts';
import { type Act, type BlowRecord, type CallRecord, type Logs, readLog } from './logs.ts';
import { type Branch, branchesOf, type RepositoryState, stateOf } from './repositories.ts';

export interface Sources {
  sql: pg.ClientBase;
  /** Holds the logs. */
  folder: string;
}

/** All that is known of one workflow. */
export interface Dossier extends StoredWorkflow {
  story: Story;
  calls: CallRecord[];
  acts: Act[];
  /** By client. `previousId` is that of the event, of any workflow, that the client had heard just before. */
  heard: (WorkflowEvent & { previousId: string })[][];
  project: { path: string; before: string; after: string };
  branches: Branch[];
  sandboxes: Logs['sandboxes'];
  visits: Logs['visits'];
}

/** What holds for all workflows of a run. */
export interface Circumstances extends Pick<Site, 'secrets' | 'sandboxesOutliveWorkers'> {
  blows: BlowRecord[];
}

/** Reads the sources anew, for every workflow or for one. */
export async function gather({ sql, folder }: Sources, onlyIssue?: string): Promise<Dossier[]> {
  const calls = Map.groupBy(readLog(folder, 'model'), ({ issue }) => issue);
  const acts = Map.groupBy(readLog(folder, 'acts'), ({ issue }) => issue);
  const sandboxes = Map.groupBy(readLog(folder, 'sandboxes'), ({ jobId }) => jobId);
  const projects = new Map(readLog(folder, 'projects').map((project) => [project.issue, project]));
  const visits = readLog(folder, 'visits');
  const clients = readLog(folder, 'clients').map((events) =>
    Map.groupBy(
      events.map((event, index) => ({ ...event, previousId: events[index - 1]?.id ?? '0' })),
      ({ workflow_id }) => workflow_id,
    ),
  );
  const repositories = new Map<string, RepositoryState>();

  const dossiers: Dossier[] = [];
  for (const story of readLog(folder, 'stories')) {
    const { issue } = story;
    if (onlyIssue && issue !== onlyIssue) continue;
    const stored = await storedWorkflow(sql, issue);
    const { path = '', before = '' } = projects.get(issue) ?? {};
    const repository = repositories.get(path) ?? stateOf(path);
    repositories.set(path, repository);
    dossiers.push({
      ...stored,
      story,
      calls: calls.get(issue) ?? [],
      acts: acts.get(issue) ?? [],
      heard: clients.map((events) => events.get(stored.id) ?? []),
      project: { path, before, after: repository.fingerprint },
      branches: branchesOf(path, repository, issue),
      sandboxes: stored.jobs.flatMap(({ id }) => sandboxes.get(id) ?? []),
      visits: visits.filter((visit) => visit.path?.includes(issue)),
    });
  }
  return dossiers;
}
