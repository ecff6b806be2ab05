import { repositoryKey, type Stage, type Status } from '@amelia/contracts';
import type { Database } from '../database/database.ts';
import { lockUntilCommit } from '../database/locks.ts';
import type { WorkflowFilter } from './listing.ts';

/** How many workflows have a status, and are in the inbox at a stage. */
export interface Count {
  status: Status;
  inboxStage: Stage | null;
  count: number;
}

/** Every workflow is in exactly one of these scopes. */
const EVERYWHERE = ['hosted', 'local'];

// One statement sees each change exactly once, folded or not.
const READ = {
  name: 'count_workflows',
  text: `
    SELECT status, nullif(inbox_stage, '') AS "inboxStage", sum(count)::integer AS count
    FROM (TABLE workflow_counts UNION ALL TABLE workflow_count_changes) counts
    WHERE scope = ANY ($1::text[] || ARRAY['repository:' || md5($2::text), 'worktree:' || md5($3::text)])
    GROUP BY status, inbox_stage HAVING sum(count) > 0`,
};

const FOLD = `
  WITH taken AS (DELETE FROM workflow_count_changes RETURNING *)
  INSERT INTO workflow_counts SELECT scope, status, inbox_stage, sum(count) FROM taken GROUP BY 1, 2, 3
  ON CONFLICT (scope, status, inbox_stage) DO UPDATE SET count = workflow_counts.count + excluded.count`;

/** Exact totals that triggers keep. Their speed does not depend on the number of workflows. */
export class WorkflowCounts {
  constructor(private readonly database: Database) {}

  all(): Promise<Count[]> {
    return this.database.run<Count>(READ, [EVERYWHERE, null, null]);
  }

  /** Null if no count is kept for such a filter. */
  async matching({ statuses, ...filter }: WorkflowFilter): Promise<number | null> {
    const scope = scopeOf(filter);
    if (!scope) return null;
    const counts = await this.database.run<Count>(READ, scope);
    const wanted = counts.filter(({ status }) => statuses?.includes(status) ?? true);
    return wanted.reduce((sum, { count }) => sum + count, 0);
  }

  /** Adds the changes to the counts. Totals are right without it, but slower. */
  fold(): Promise<void> {
    return this.database.transaction(async (manager) => {
      await lockUntilCommit(manager, 'counts');
      await manager.query(FOLD);
    });
  }
}

function scopeOf(
  filter: Omit<WorkflowFilter, 'statuses'>,
): [scopes: string[], repositoryKey: string | null, worktreePath: string | null] | null {
  const { repository, worktreePath, hosted } = filter;
  const conditions = Object.values(filter).filter((value) => value !== undefined && value !== '').length;
  if (conditions === 0) return [EVERYWHERE, null, null];
  if (conditions > 1) return null;
  if (repository) return [[], repositoryKey(repository), null];
  if (worktreePath) return [[], null, worktreePath];
  return hosted === undefined ? null : [[hosted ? 'hosted' : 'local'], null, null];
}
