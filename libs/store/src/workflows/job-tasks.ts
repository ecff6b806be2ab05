import { isSideBySide } from '@amelia/workflow';
import type { EntityManager } from 'typeorm';
import type { JobRow } from '../jobs/entities.ts';
import type { AnyRun } from '../runs/any-run.ts';

// Read whole, since PostgreSQL takes no field from JSON that holds a NUL anywhere.
const ASSIGNMENT = `
  SELECT assignment FROM jobs WHERE id = coalesce((SELECT asker_id FROM consultations WHERE job_id = $1), $1)`;

/** The task that a job belongs to, where a workflow has several under way. An Oracle's job belongs to its asker's. */
export async function taskIndexOf(
  manager: EntityManager,
  run: AnyRun,
  jobId: string,
): Promise<number | undefined> {
  if (run.kind !== 'workflow' || !isSideBySide(run.state)) return undefined;
  const [{ assignment }] = await manager.query<[Pick<JobRow, 'assignment'>]>(ASSIGNMENT, [jobId]);
  return 'task_index' in assignment ? assignment.task_index : undefined;
}
