import type { MigrationInterface, QueryRunner } from 'typeorm';

// Triggers keep the counts, so that older replicas' transitions count too. They only add rows, which takes no lock.
const COUNTS = `
CREATE TABLE workflow_counts (
  scope text NOT NULL,
  status text NOT NULL,
  inbox_stage text NOT NULL,
  count bigint NOT NULL,
  PRIMARY KEY (scope, status, inbox_stage)
);
CREATE TABLE workflow_count_changes (LIKE workflow_counts);
CREATE INDEX workflow_count_changes_by_scope ON workflow_count_changes (scope);

-- A workflow counts twice: among the hosted or the local ones, and among those of its repository or worktree.
CREATE FUNCTION count_scopes(repository_key text, worktree_path text) RETURNS text[] LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN worktree_path IS NULL THEN ARRAY['hosted', 'repository:' || md5(coalesce(repository_key, ''))]
    ELSE ARRAY['local', 'worktree:' || md5(worktree_path)] END
$$;

-- Empty unless the workflow waits for a person.
CREATE FUNCTION inbox_stage(stage text, dismissed boolean, branch text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN stage IN ('awaiting_approval', 'awaiting_answer', 'awaiting_second_approval', 'paused')
    OR stage = 'failed' AND NOT dismissed AND branch IS NULL THEN stage ELSE '' END
$$;

CREATE FUNCTION count_workflow() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO workflow_count_changes
  SELECT unnest(count_scopes(OLD.repository_key, OLD.worktree_path)), OLD.status,
    inbox_stage(OLD.stage, OLD.dismissed, OLD.branch), -1 WHERE TG_OP <> 'INSERT'
  UNION ALL
  SELECT unnest(count_scopes(NEW.repository_key, NEW.worktree_path)), NEW.status,
    inbox_stage(NEW.stage, NEW.dismissed, NEW.branch), 1 WHERE TG_OP <> 'DELETE';
  RETURN NULL;
END $$;
CREATE TRIGGER count_workflow AFTER INSERT OR DELETE ON workflows FOR EACH ROW EXECUTE FUNCTION count_workflow();
CREATE TRIGGER recount_workflow AFTER UPDATE ON workflows FOR EACH ROW
  WHEN ((OLD.repository_key, OLD.worktree_path, OLD.status, inbox_stage(OLD.stage, OLD.dismissed, OLD.branch))
    IS DISTINCT FROM (NEW.repository_key, NEW.worktree_path, NEW.status, inbox_stage(NEW.stage, NEW.dismissed, NEW.branch)))
  EXECUTE FUNCTION count_workflow();

INSERT INTO workflow_counts
SELECT scope, status, inbox_stage(stage, dismissed, branch), count(*)
FROM workflows, unnest(count_scopes(repository_key, worktree_path)) AS scope GROUP BY 1, 2, 3;
`;

const INDEXES = {
  workflows_active: `workflows (number) WHERE status IN ('pending', 'in_progress', 'blocked')`,
  workflows_by_issue_in_any_case: 'workflows (lower(issue_id), number)',
  workflows_by_repository_and_status: 'workflows (repository_key, status, number)',
  workflows_delivering: `workflows (number) WHERE stage = 'delivering'`,
  workflows_hosted: 'workflows (number) WHERE repository IS NOT NULL',
  workflows_local: 'workflows (number) WHERE repository IS NULL',
  runs_with_record: 'runs (created_at) WHERE record_removed_at IS NULL',
};

/** So that neither a list nor its total reads more workflows than it shows. */
export class WorkflowCounts1798760000001 implements MigrationInterface {
  readonly name = 'WorkflowCounts1798760000001';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(COUNTS);
    for (const [name, index] of Object.entries(INDEXES))
      await runner.query(`CREATE INDEX ${name} ON ${index}`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP INDEX ${Object.keys(INDEXES).join()};
      DROP FUNCTION count_workflow, count_scopes, inbox_stage CASCADE;
      DROP TABLE workflow_counts, workflow_count_changes;
    `);
  }
}
