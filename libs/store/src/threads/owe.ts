import type { EntityManager } from 'typeorm';
import { notify } from '../database/notifications.ts';
import { type Message, routeOf } from './message.ts';

export interface NewPost {
  readonly mark: string;
  readonly message: Message;
  /** False for a status that may wait, to be sent together with the next. */
  readonly urgent?: boolean;
}

const OWE = `
  INSERT INTO posts (service, lane, mark, workflow_id, kind, message, urgent) VALUES ($1, $2, $3, $4, $5, $6, $7)
  ON CONFLICT (lane, mark) DO UPDATE
  SET revision = posts.revision + 1, workflow_id = excluded.workflow_id,
    urgent = excluded.urgent OR posts.urgent AND posts.settled_revision < posts.revision
  WHERE posts.kind = 'status'`;

/** A mark that is owed or sent already changes nothing, except that a status is owed anew. */
export async function owe(
  manager: EntityManager,
  workflowId: string | null,
  posts: readonly NewPost[],
): Promise<void> {
  for (const { mark, message, urgent = true } of posts) {
    const { service, lane } = routeOf(message);
    const stored = [message.content.kind, JSON.stringify(message)];
    await manager.query(OWE, [service, lane, mark, workflowId, ...stored, urgent]);
  }
  if (posts.length > 0) await notify(manager, 'amelia_posts');
}

/** If the tracker refused a workflow's last request, it is owed again: the cause may have been mended. */
export async function oweRefusedRequests(manager: EntityManager, workflowIds: string[]): Promise<void> {
  await manager.query(
    `UPDATE posts SET revision = revision + 1 WHERE refusal IS NOT NULL AND settled_revision = revision
     AND id IN (
       SELECT max(id) FROM posts WHERE workflow_id = ANY ($1) AND kind IN ('plan', 'question', 'change')
       GROUP BY workflow_id)`,
    [workflowIds],
  );
}
