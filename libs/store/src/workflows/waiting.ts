import type { Stage } from '@amelia/contracts';
import { Raw } from 'typeorm';
import type { Database } from '../database/database.ts';
import { WorkflowCounts } from './counts.ts';
import { WorkflowRow } from './entities.ts';

// Word for word as in the index workflows_in_inbox, or that is not used. The function inbox_stage says the same.
const WAITS = `(stage IN ('awaiting_approval', 'awaiting_answer', 'awaiting_second_approval', 'paused')
  OR stage = 'failed' AND NOT dismissed AND branch IS NULL)`;

/** The workflows that go no further without a person. A failure is one until it is resumed, taken or dismissed. */
export class WaitingWorkflows {
  constructor(private readonly database: Database) {}

  async countByStage(): Promise<Map<Stage, number>> {
    const counts = new Map<Stage, number>();
    for (const { inboxStage, count } of await new WorkflowCounts(this.database).all()) {
      if (inboxStage) counts.set(inboxStage, (counts.get(inboxStage) ?? 0) + count);
    }
    return counts;
  }

  oldest(limit: number, stage?: Stage): Promise<WorkflowRow[]> {
    return this.database.manager.find(WorkflowRow, {
      where: { id: Raw(() => WAITS), ...(stage && { stage }) },
      order: { updated_at: 'ASC', number: 'ASC' },
      take: limit,
    });
  }
}
