import { readSettings } from '../configuration/settings.ts';
import type { Database } from '../database/database.ts';
import { countRunning } from '../workflows/admission.ts';
import type { Arrival } from './arrivals.ts';
import type { Outcome } from './outcome.ts';

/** A delivery that one process holds for a while. What it writes after that changes nothing. */
export interface Claim extends Arrival {
  readonly id: string;
  readonly fence: number;
  /** In a row, counting this one. */
  readonly tries: number;
  readonly receivedAt: Date;
}

type ClaimRow = Omit<Claim, 'payload'> & { payload: string };

const REASON_CHARS = 2_000;

// One whose line is not known yet may turn out to be in any.
const FIRST_IN_LINE = `NOT EXISTS (
  SELECT FROM deliveries earlier
  WHERE earlier.status = 'waiting' AND earlier.id < d.id AND earlier.tracker = d.tracker
    AND earlier.awaits IS NULL AND (earlier.line IS NULL OR earlier.line = d.line))`;

function claiming(deliveryId: string): string {
  return `
    UPDATE deliveries SET due_at = now() + make_interval(secs => $1), awaits = NULL, tries = tries + 1, fence = fence + 1
    WHERE id = (${deliveryId} LIMIT 1 FOR UPDATE OF d SKIP LOCKED)
    RETURNING id, fence, tries, tracker, key, event, received_at AS "receivedAt",
      convert_from(payload, 'UTF8') AS payload`;
}

const DUE = `d.status = 'waiting' AND d.due_at <= now() AND ${FIRST_IN_LINE}`;

const CLAIM = {
  name: 'claim_delivery',
  text: claiming(`
    SELECT id FROM deliveries d
    WHERE ${DUE} AND CASE
      WHEN awaits IS NULL THEN true
      WHEN awaits = 'room' THEN false
      ELSE (SELECT completed_at IS NOT NULL FROM workflows WHERE id = awaits::uuid) END
    ORDER BY id`),
};

const CLAIM_FOR_ROOM = {
  name: 'claim_delivery_for_room',
  text: claiming(`
    WITH running AS MATERIALIZED (
      SELECT repository_key, count(*) FROM all_runs WHERE status = 'in_progress' GROUP BY repository_key)
    SELECT d.id FROM deliveries d
      LEFT JOIN workflows waiter ON waiter.id = d.workflow_id LEFT JOIN running USING (repository_key)
    WHERE ${DUE} AND awaits = 'room'
    ORDER BY running.count NULLS FIRST,
      (SELECT max(started_at) FROM workflows WHERE repository_key = waiter.repository_key) NULLS FIRST, d.id`),
};

const JOIN_LINE = {
  name: 'join_line',
  text: `
    WITH d AS (SELECT id, tracker, $3::text AS line FROM deliveries WHERE id = $1),
      place AS (SELECT ${FIRST_IN_LINE} AS first FROM d)
    UPDATE deliveries SET line = $3,
      due_at = CASE WHEN first THEN due_at ELSE now() END,
      fence = CASE WHEN first THEN fence ELSE fence + 1 END
    FROM place WHERE id = $1 AND fence = $2 RETURNING first`,
};

const RELEASE = {
  name: 'release_delivery',
  text: `
    UPDATE deliveries SET status = $3, reason = $4, workflow_id = $5, awaits = $6,
      due_at = now() + make_interval(secs => $7), fence = fence + 1,
      tries = CASE WHEN $7 > 0 THEN tries ELSE 0 END,
      handled_at = CASE WHEN $3 <> 'waiting' THEN now() END
    WHERE id = $1 AND fence = $2`,
};

/** Hands stored deliveries to any number of processes. Those about one issue or pull request go in order. */
export class Inbox {
  constructor(private readonly database: Database) {}

  /** Whether a delivery waits for room to start work, and the server has some. */
  async roomIsDue(): Promise<boolean> {
    const { manager } = this.database;
    const waiting = await manager.query<unknown[]>(
      `SELECT FROM deliveries WHERE status = 'waiting' AND awaits = 'room' LIMIT 1`,
    );
    if (waiting.length === 0) return false;
    const { max_concurrent } = await readSettings(manager);
    return (await countRunning(manager)) < max_concurrent;
  }

  /**
   * The oldest that is due. With `hasRoom`, one that waits for room comes first: that of the repository with the
   * fewest runs in progress, or among equals the one whose last start is longest ago.
   */
  async claim(leaseSeconds: number, hasRoom: boolean): Promise<Claim | null> {
    let [row] = hasRoom ? await this.database.run<ClaimRow>(CLAIM_FOR_ROOM, [leaseSeconds]) : [];
    if (!row) [row] = await this.database.run<ClaimRow>(CLAIM, [leaseSeconds]);
    return row ? { ...row, payload: JSON.parse(row.payload) } : null;
  }

  async renew({ id, fence }: Claim, leaseSeconds: number): Promise<void> {
    await this.database.manager.query(
      'UPDATE deliveries SET due_at = now() + make_interval(secs => $3) WHERE id = $1 AND fence = $2',
      [id, fence, leaseSeconds],
    );
  }

  /** Says what it is about. If an earlier one about that is unfinished, this gives false and ends the claim. */
  async joinLine({ id, fence }: Claim, line: string): Promise<boolean> {
    const [place] = await this.database.run<{ first: boolean }>(JOIN_LINE, [id, fence, line]);
    return place?.first ?? false;
  }

  /** Another delivery of its line that has stepped aside to wait, if there is one. */
  async waitingInLine({ id }: Claim): Promise<string | null> {
    const [other] = await this.database.manager.query<{ id: string }[]>(
      `SELECT other.id FROM deliveries d JOIN deliveries other USING (tracker, line)
       WHERE d.id = $1 AND other.status = 'waiting' AND other.awaits IS NOT NULL LIMIT 1`,
      [id],
    );
    return other?.id ?? null;
  }

  async release({ id, fence }: Claim, outcome: Outcome): Promise<void> {
    const reason = outcome.reason.slice(0, REASON_CHARS).replaceAll('\0', '');
    const explained = [outcome.status, reason, outcome.workflowId ?? null];
    await this.database.run(RELEASE, [id, fence, ...explained, ...waitOf(outcome)]);
  }
}

function waitOf(outcome: Outcome): [awaits: string | null, seconds: number] {
  if (outcome.status !== 'waiting') return [null, 0];
  const { until } = outcome;
  if (until === 'room') return [until, 0];
  return 'ended' in until ? [until.ended, 0] : [null, until.ms / 1_000];
}
