import type { Checkpoint } from '@amelia/contracts';
import type { EntityManager } from 'typeorm';
import type { Database } from '../database/database.ts';
import { type Lease, LEASED_JOB, leaseLost } from '../jobs/leases.ts';

const SAVE = {
  name: 'save_checkpoint',
  text: `
    WITH job AS (${LEASED_JOB}),
    saved AS (
      INSERT INTO checkpoints (job_id, journal_length, tree, pack, whole) SELECT id, $3, $4, $5, $6 FROM job
      ON CONFLICT DO NOTHING)
    SELECT id FROM job`,
};

// One attempt at a delivery follows another, and each may find another commit, so the fence tells them apart.
const SAVE_MOVED = {
  name: 'save_moved_work',
  text: `
    WITH job AS (${LEASED_JOB}),
    saved AS (
      INSERT INTO checkpoints (job_id, journal_length, onto, tree, pack) SELECT id, $2, $3, $4, $5 FROM job
      ON CONFLICT DO NOTHING)
    SELECT id FROM job`,
};

// Only the files of a Developer or a main agent outlive its job, and what a worker merged of them. Work that was moved counts
// once the workflow has moved with it, and then takes the place of all before it, which rests on another base.
const WORK = `
  WITH of_run AS (
    SELECT checkpoints.id, job_id, role, onto, tree, pack IS NOT NULL AS has_pack
    FROM checkpoints JOIN jobs ON jobs.id = job_id WHERE run_id = $1),
  moved AS (
    SELECT coalesce(max(id), 0) AS id FROM of_run WHERE onto = (SELECT base_commit FROM all_runs WHERE id = $1))
  SELECT of_run.* FROM of_run, moved
  WHERE of_run.id = moved.id OR of_run.id > moved.id AND (role IN ('developer', 'agent') OR role = 'delivery' AND onto IS NULL OR job_id = $2)`;

const LATEST = {
  name: 'latest_checkpoint',
  text: `
    SELECT journal_length, tree FROM checkpoints WHERE job_id = $1 ORDER BY journal_length DESC, id DESC LIMIT 1`,
};

const LATEST_WORK = {
  name: 'latest_work',
  text: `SELECT tree FROM (${WORK}) AS work ORDER BY id DESC LIMIT 1`,
};

const IS_WORK = { name: 'is_work', text: `SELECT FROM (${WORK}) AS work WHERE tree = $3 LIMIT 1` };

const PACK_IDS = {
  name: 'pack_ids',
  text: `SELECT id FROM (${WORK}) AS work WHERE has_pack ORDER BY id`,
};

const SINCE_WHOLE = {
  name: 'checkpoints_since_whole',
  text: `
    SELECT id, pack IS NOT NULL AS has_pack FROM checkpoints
    WHERE job_id = $1 AND journal_length >= (SELECT max(journal_length) FROM checkpoints WHERE job_id = $1 AND whole)
    ORDER BY id`,
};

const PACKS_OF_TREE = {
  name: 'packs_of_tree',
  text: `
    WITH work AS (${WORK}), wanted AS (SELECT id, job_id FROM work WHERE tree = $3 ORDER BY id LIMIT 1)
    SELECT work.id FROM work, wanted
    WHERE has_pack AND work.id <= wanted.id AND work.id >= (
      SELECT coalesce(max(id), 0) FROM checkpoints WHERE job_id = wanted.job_id AND id <= wanted.id AND whole)
    ORDER BY work.id`,
};

const PACK = { name: 'read_pack', text: 'SELECT pack FROM checkpoints WHERE id = $1' };

/** As `Checkpoints.latestWork`, inside a transaction. */
export async function latestWorkWithin(manager: EntityManager, runId: string): Promise<string | null> {
  return (await manager.query<{ tree: string }[]>(LATEST_WORK.text, [runId, null]))[0]?.tree ?? null;
}

/** The files of each job after each step: a tree, and a pack of the git objects that are new in it. */
export class Checkpoints {
  constructor(private readonly database: Database) {}

  async save(
    { jobId, fence }: Lease,
    { journal_length, tree, whole = false }: Checkpoint,
    pack: Uint8Array | null,
  ): Promise<void> {
    const leased = await this.database.run(SAVE, [jobId, fence, journal_length, tree, pack, whole]);
    if (leased.length === 0) throw leaseLost();
  }

  /** The run's work, moved onto another base commit. The pack needs nothing but that commit. */
  async saveMoved({ jobId, fence }: Lease, onto: string, tree: string, pack: Uint8Array): Promise<void> {
    const leased = await this.database.run(SAVE_MOVED, [jobId, fence, onto, tree, pack]);
    if (leased.length === 0) throw leaseLost();
  }

  async latest(jobId: string): Promise<Checkpoint | null> {
    return (await this.database.run<Checkpoint>(LATEST, [jobId]))[0] ?? null;
  }

  /** The tree that the run's Developers have got to. */
  async latestWork(runId: string): Promise<string | null> {
    return (await this.database.run<{ tree: string }>(LATEST_WORK, [runId, null]))[0]?.tree ?? null;
  }

  /** Whether the packs of the run's work hold this tree. */
  async isWork(runId: string, tree: string): Promise<boolean> {
    return (await this.database.run(IS_WORK, [runId, null, tree])).length > 0;
  }

  /** The packs of the run's Developers, and those of one more job, oldest first. */
  async packIds(runId: string, jobId: string | null): Promise<string[]> {
    return (await this.database.run<{ id: string }>(PACK_IDS, [runId, jobId])).map(({ id }) => id);
  }

  /** Those that a job's runner needs. */
  async packIdsToResume(runId: string, jobId: string): Promise<string[]> {
    const chain = await this.database.run<{ id: string; has_pack: boolean }>(SINCE_WHOLE, [jobId]);
    if (chain.length === 0) return this.packIds(runId, jobId);
    return chain.filter(({ has_pack }) => has_pack).map(({ id }) => id);
  }

  /** Those that hold one tree of the run's work, whatever the run has stored since. */
  async packIdsOfTree(runId: string, tree: string): Promise<string[]> {
    return (await this.database.run<{ id: string }>(PACKS_OF_TREE, [runId, null, tree])).map(({ id }) => id);
  }

  async pack(id: string): Promise<Uint8Array> {
    const [row] = await this.database.run<{ pack: Buffer }>(PACK, [id]);
    if (!row) throw new Error(`Checkpoint ${id} is missing`);
    return row.pack;
  }

  /** Oldest first. With `trees`, only as many as those need. */
  async *packsOfWork(runId: string, trees?: readonly string[]): AsyncGenerator<Uint8Array> {
    const ids = await (trees ? this.#packIdsOfTrees(runId, trees) : this.packIds(runId, null));
    for (const id of ids) yield await this.pack(id);
  }

  async #packIdsOfTrees(runId: string, trees: readonly string[]): Promise<string[]> {
    const needed = new Set<string>();
    for (const tree of new Set(trees)) {
      const ids = await this.packIdsOfTree(runId, tree);
      // A tree that is no checkpoint's own, such as one that a run was given, may be in any pack.
      if (ids.length === 0) return this.packIds(runId, null);
      for (const id of ids) needed.add(id);
    }
    return [...needed].sort((a, b) => Number(a) - Number(b));
  }
}
