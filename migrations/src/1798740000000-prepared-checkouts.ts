import type { MigrationInterface, QueryRunner } from 'typeorm';

export class PreparedCheckouts1798740000000 implements MigrationInterface {
  readonly name = 'PreparedCheckouts1798740000000';

  // A cache, so it is kept out of the write-ahead log and off replicas, and a crash empties it.
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE UNLOGGED TABLE prepared_checkouts (
        job_id uuid PRIMARY KEY,
        run_id uuid NOT NULL,
        key text NOT NULL,
        sealed_at timestamptz,
        used_at timestamptz NOT NULL DEFAULT now()
      );
      CREATE INDEX prepared_checkouts_by_run ON prepared_checkouts (run_id);

      CREATE UNLOGGED TABLE prepared_parts (
        job_id uuid NOT NULL REFERENCES prepared_checkouts ON DELETE CASCADE,
        number integer NOT NULL,
        content bytea NOT NULL,
        PRIMARY KEY (job_id, number)
      );
      ALTER TABLE prepared_parts ALTER content SET STORAGE EXTERNAL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE prepared_parts, prepared_checkouts');
  }
}
