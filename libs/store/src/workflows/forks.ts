import { randomUUID } from 'node:crypto';
import type { CheckResult } from '@amelia/contracts';
import type { Command } from '@amelia/workflow';
import type { Database } from '../database/database.ts';
import { JobRow } from '../jobs/entities.ts';
import { copyRecord, type Cut } from '../record/copy-record.ts';
import { requireRecord } from '../record/records.ts';
import type { Alongside } from '../runs/any-run.ts';
import { sendWithin } from '../steering/messages.ts';
import { existingWorkflow } from './advance.ts';
import { createWithin, type NewWorkflow } from './workflows.ts';

export interface NewFork {
  readonly workflow: NewWorkflow;
  readonly cut: Cut;
  /** When the last entry before the cut was stored. */
  readonly storedAt: Date;
  /** What the job's runner found, if it is a review. */
  readonly checks: CheckResult[];
  /** For the agent that goes on. */
  readonly message: string | null;
}

export class Forks {
  constructor(private readonly database: Database) {}

  /** Creates and starts a workflow from a step of another, or else nothing. It is admitted as any start is. */
  create({ workflow, cut, storedAt, checks, message }: NewFork, alongside: Alongside): Promise<string> {
    const { by } = workflow;
    const jobId = randomUUID();
    return this.database.transaction(async (manager) => {
      const { state: source } = await existingWorkflow(manager, cut.runId, { lock: true });
      await requireRecord(manager, cut.runId);
      const { assignment } = await manager.findOneByOrFail(JobRow, { id: cut.jobId });
      if (assignment.kind === 'deliver' || assignment.kind === 'merge')
        throw new Error('Only an agent has steps');

      const from = { workflow_id: cut.runId, step: cut.step };
      const command: Command = { type: 'fork', from, source, jobId, assignment, checks, storedAt, by };
      const id = await createWithin(manager, workflow, command, async (_, created) => {
        await copyRecord(manager, cut, created.id, jobId);
        await alongside(manager, created);
      });
      if (message) {
        const started = await existingWorkflow(manager, id, { lock: false });
        await sendWithin(manager, started, { id: randomUUID(), by, text: message });
      }
      return id;
    });
  }
}
