import {
  AmeliaError,
  type ForkOrigin,
  type JournalEntry,
  MAIN_AGENT,
  type RecordedCall,
  type RecordedEntry,
  type RecordedJob,
  type RunRecord,
  type WorkflowEvent,
} from '@amelia/contracts';
import { spentBufferSweeper } from '@amelia/network/spent-buffers';
import type { EntityManager } from 'typeorm';
import type { Database } from '../database/database.ts';
import { Events } from './events.ts';

// Small, since a reader holds a page several times over: as bytes, as text, parsed, and written out again.
const PAGE_BYTES = 512 * 1024;
const PAGE_ROWS = 200;

// An entry is stored as its schema orders it, with the type first. So a step is known without reading it whole.
export const IS_STEP = `substr(entry, 1, 15) = '{"type":"reply"'`;

const JOBS = {
  name: 'recorded_jobs',
  text: `
    SELECT id, role, status, created_at, copied_entries, journal_length, step_positions, owners,
      (SELECT coalesce(json_agg(json_build_object('journal_length', journal_length, 'tree', tree) ORDER BY id), '[]')
       FROM checkpoints WHERE job_id = jobs.id AND onto IS NULL) AS checkpoints,
      EXISTS (
        SELECT FROM jobs AS later JOIN checkpoints ON job_id = later.id JOIN workflows ON onto = base_commit
        WHERE workflows.id = $1 AND later.run_id = $1 AND later.number > jobs.number) AS on_earlier_base,
      assignment::text
    FROM jobs, LATERAL (
      SELECT count(*)::int AS journal_length,
        coalesce(array_agg(position ORDER BY position) FILTER (WHERE ${IS_STEP}), '{}') AS step_positions,
        CASE WHEN bool_or(agent_id <> '${MAIN_AGENT}') THEN array_agg(agent_id ORDER BY position)
          ELSE '{}' END AS owners
      FROM journal WHERE job_id = jobs.id) AS outline
    WHERE run_id = $1 ORDER BY number`,
};

const CALLS = {
  name: 'recorded_calls',
  text: `
    SELECT id, job_id, agent_id, model, input_tokens::float8, output_tokens::float8, cache_read_tokens::float8,
      cache_creation_tokens::float8, trim_scale(cost_usd)::text AS cost_usd, price_source, estimated, opened_at
    FROM ledger WHERE run_id = $1 ORDER BY opened_at, id`,
};

const ENTRIES = {
  name: 'recorded_entries',
  text: `
    SELECT position, created_at, entry FROM (
      SELECT position, created_at, entry,
        sum(octet_length(entry)) OVER (ORDER BY position) - octet_length(entry) AS bytes_before
      FROM journal WHERE job_id = $1 AND position = ANY ($2)) AS page
    WHERE bytes_before < ${PAGE_BYTES} ORDER BY position`,
};

const ENTRIES_AT = {
  name: 'recorded_entries_at',
  text: `
    SELECT position, created_at, entry FROM journal WHERE job_id = $1 AND position = ANY ($2) ORDER BY position`,
};

// Whether an agent waits shows in its last step.
const TREE_POSITIONS = {
  name: 'recorded_tree_positions',
  text: `
    SELECT position FROM (
      SELECT position, changes_tree, max(position) FILTER (WHERE ${IS_STEP}) OVER (PARTITION BY agent_id) AS last_step
      FROM journal WHERE job_id = $1 AND position < $2) AS outline
    WHERE changes_tree OR position >= last_step ORDER BY position`,
};

const STANDING = `SELECT forked_from, forked_at_step, made_from, record_removed_at FROM runs WHERE id = $1`;

type JobOutline = Omit<RecordedJob, 'start_tree' | 'head_tree'> & { assignment: string };

interface AssignedWork {
  tree?: string | null;
  head_tree?: string | null;
  task_index?: number;
}

interface EntryRow {
  position: number;
  created_at: Date;
  entry: string;
}

export interface RecordStanding {
  forked_from: ForkOrigin | null;
  made_from: string | null;
  record_removed_at: string | null;
}

async function standingOf(manager: EntityManager, runId: string): Promise<RecordStanding> {
  const [run] = await manager.query<
    {
      forked_from: string | null;
      forked_at_step: number;
      made_from: string | null;
      record_removed_at: Date | null;
    }[]
  >(STANDING, [runId]);
  return {
    forked_from: run?.forked_from ? { workflow_id: run.forked_from, step: run.forked_at_step } : null,
    made_from: run?.made_from ?? null,
    record_removed_at: run?.record_removed_at?.toISOString() ?? null,
  };
}

export async function requireRecord(manager: EntityManager, runId: string): Promise<void> {
  const { record_removed_at } = await standingOf(manager, runId);
  if (!record_removed_at) return;
  throw new AmeliaError(
    'INVALID_STATE',
    `This run's transcript and files were removed on ${record_removed_at.slice(0, 10)}, as the server's retention_days asks. Its plan, result and costs remain: see \`amelia status ${runId}\`.`,
    { workflow_id: runId, record_removed_at },
  );
}

/** Reads a run's journals, checkpoints, ledger rows and events as one record. */
export class Records {
  #sweep: ReturnType<typeof spentBufferSweeper> | undefined;

  constructor(private readonly database: Database) {}

  standing(runId: string): Promise<RecordStanding> {
    return standingOf(this.database.manager, runId);
  }

  requireKept(runId: string): Promise<void> {
    return requireRecord(this.database.manager, runId);
  }

  async open(runId: string): Promise<RunRecord> {
    const events = new Events(this.database);
    // In this order, every event's job is known, and so is every step's call.
    const [lastEvent] = await events.latest(1, runId);
    const jobs = await this.jobs(runId);
    const calls = await this.database.run<RecordedCall>(CALLS, [runId]);
    return {
      jobs,
      calls,
      entriesOf: (job, agent, from, to) => this.entriesOf(job, agent, from, to),
      treeEntries: (job) => this.treeEntries(job),
      events: () => eventsUpTo(events, runId, lastEvent?.sequence ?? 0),
    };
  }

  async jobs(runId: string): Promise<RecordedJob[]> {
    const rows = await this.database.run<JobOutline>(JOBS, [runId]);
    await this.requireKept(runId);
    // PostgreSQL takes no field from JSON that holds a NUL anywhere.
    return rows.map(({ assignment, ...job }) => {
      const { tree = null, head_tree = null, task_index } = JSON.parse(assignment) as AssignedWork;
      return {
        ...job,
        start_tree: tree,
        head_tree,
        ...(task_index !== undefined && { plan_task: task_index + 1 }),
      };
    });
  }

  entries(job: RecordedJob, from = 0, to = job.journal_length): AsyncGenerator<RecordedEntry> {
    return this.#paged(job, range(from, to));
  }

  entriesOf(
    job: RecordedJob,
    agent: string,
    from = 0,
    to = job.journal_length,
  ): AsyncGenerator<RecordedEntry> {
    return this.#paged(
      job,
      range(from, to).filter((position) => (job.owners[position] ?? MAIN_AGENT) === agent),
    );
  }

  async *treeEntries(job: RecordedJob): AsyncGenerator<RecordedEntry> {
    const values = [job.id, job.journal_length];
    const rows = await this.database.run<{ position: number }>(TREE_POSITIONS, values);
    yield* this.#paged(
      job,
      rows.map(({ position }) => position),
    );
  }

  async entriesAt(job: RecordedJob, positions: readonly number[]): Promise<RecordedEntry[]> {
    return (await this.database.run<EntryRow>(ENTRIES_AT, [job.id, positions])).map(recorded);
  }

  async *#paged(job: RecordedJob, positions: readonly number[]): AsyncGenerator<RecordedEntry> {
    for (let next = 0; next < positions.length;) {
      const rows = await this.database.run<EntryRow>(ENTRIES, [
        job.id,
        positions.slice(next, next + PAGE_ROWS),
      ]);
      if (rows.length === 0)
        throw new AmeliaError('INVALID_STATE', 'The record was removed while it was read.');
      next += rows.length;
      for (const row of rows) {
        yield recorded(row);
        (this.#sweep ??= spentBufferSweeper())(row.entry);
      }
    }
  }
}

function range(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, index) => from + index);
}

function recorded({ position, created_at, entry }: EntryRow): RecordedEntry {
  return { position, at: created_at, entry: JSON.parse(entry) as JournalEntry };
}

async function* eventsUpTo(
  events: Events,
  runId: string,
  lastSequence: number,
): AsyncGenerator<WorkflowEvent> {
  for (let since: string | undefined = '0'; since;) {
    const page: WorkflowEvent[] = await events.after(since, PAGE_ROWS, runId, { steps: false });
    for (const event of page) {
      if (event.sequence > lastSequence) return;
      yield event;
    }
    since = page.at(-1)?.id;
  }
}
