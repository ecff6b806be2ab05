import type { MigrationInterface, QueryRunner } from 'typeorm';

// A trigger, so that the jobs of older replicas have it too. A hash, since a path may be longer than an index takes.
const CHANGE = `
-- In the order in which the replicas that are still at work take them, or the two could deadlock.
LOCK runs IN SHARE MODE;
LOCK workflows IN EXCLUSIVE MODE;

ALTER TABLE jobs ADD COLUMN origin_hash uuid;
UPDATE jobs SET origin_hash = (SELECT md5(repository)::uuid FROM run_totals WHERE run_id = jobs.run_id)
WHERE status NOT IN ('done', 'cancelled');
CREATE INDEX jobs_by_turn ON jobs (origin_hash, queue, running_since) WHERE running_since IS NOT NULL;

CREATE FUNCTION attribute_job() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.origin_hash := (SELECT md5(repository)::uuid FROM run_totals WHERE run_id = NEW.run_id);
  RETURN NEW;
END $$;
CREATE TRIGGER attribute_job BEFORE INSERT ON jobs FOR EACH ROW EXECUTE FUNCTION attribute_job();

CREATE INDEX workflows_by_turn ON workflows (repository_key, started_at) WHERE started_at IS NOT NULL;
`;

/** Which repository or worktree a job is for, and when each last had its turn. */
export class FairTurns1798760000000 implements MigrationInterface {
  readonly name = 'FairTurns1798760000000';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(CHANGE);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP INDEX workflows_by_turn;
      DROP FUNCTION attribute_job CASCADE;
      ALTER TABLE jobs DROP COLUMN origin_hash;
    `);
  }
}
