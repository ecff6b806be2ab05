import type { Status } from '@amelia/contracts';
import type { Database } from '../database/database.ts';
import type { QueueName } from '../jobs/queue-names.ts';
import type { OutsideService } from '../threads/message.ts';
import { WorkflowCounts } from '../workflows/counts.ts';

export interface Census {
  /** Only the statuses that some workflow has. A status may come more than once. */
  workflows: { status: Status; count: number }[];
  /** Only the queues that are owed something. */
  queues: { queue: QueueName; waiting: number; running: number; longestWaitSeconds: number }[];
  /** Only the services for which some post has failed, and is still being tried. */
  delayedPosts: { service: OutsideService; count: number }[];
}

// Not BullMQ's counts: a job whose role has no worker has no ticket either.
const QUEUES = {
  name: 'census_of_queues',
  text: `
    SELECT queue,
      count(*) FILTER (WHERE status = 'queued')::integer AS waiting,
      count(*) FILTER (WHERE status = 'running')::integer AS running,
      coalesce(date_part('epoch', now() - min(queued_at) FILTER (WHERE status = 'queued')), 0) AS "longestWaitSeconds"
    FROM jobs WHERE status IN ('queued', 'running') GROUP BY queue`,
};

const DELAYED_POSTS = {
  name: 'census_of_posts',
  text: 'SELECT service, count(*)::integer FROM posts WHERE settled_revision < revision AND tries > 1 GROUP BY service',
};

export function censusOfQueues(database: Database): Promise<Census['queues']> {
  return database.run<Census['queues'][number]>(QUEUES);
}

export async function takeCensus(database: Database): Promise<Census> {
  return {
    workflows: await new WorkflowCounts(database).all(),
    queues: await censusOfQueues(database),
    delayedPosts: await database.run<Census['delayedPosts'][number]>(DELAYED_POSTS),
  };
}
