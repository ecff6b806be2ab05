import type { MigrationInterface, QueryRunner } from 'typeorm';

/**
 * Among many finished jobs, the statistics say that none is running. The planner then prefers a small index of owed
 * jobs to the primary key, and without this one, each check of a lease would read every job that runs.
 */
export class OwedJobsById1798760000002 implements MigrationInterface {
  readonly name = 'OwedJobsById1798760000002';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      `CREATE INDEX jobs_owed_by_id ON jobs (id, status) WHERE status IN ('queued', 'running')`,
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP INDEX jobs_owed_by_id');
  }
}
