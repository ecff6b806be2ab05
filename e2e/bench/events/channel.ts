import { randomUUID } from 'node:crypto';
import type { Sql } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import type { Listener } from './listener.ts';

/** A run to which events are written as any process writes them: the database orders them and wakes the replicas. */
export class Channel {
  readonly runId = randomUUID();
  written = 0;
  readonly #eventBytes: number;

  private constructor(eventBytes: number) {
    this.#eventBytes = eventBytes;
  }

  static async create(sql: Sql, eventBytes: number): Promise<Channel> {
    const channel = new Channel(eventBytes);
    await sql.query(`INSERT INTO runs (id, kind) VALUES ('${channel.runId}', 'workflow')`);
    return channel;
  }

  async write(sql: Sql, events = 1): Promise<void> {
    await sql.query(`
      INSERT INTO events (run_id, event_type, agent, message, data)
      SELECT '${this.runId}', 'agent_message', 'developer', '', json_build_object('text', repeat('x', ${this.#eventBytes}))
      FROM generate_series(1, ${events})`);
    this.written += events;
  }

  async reaches(listeners: Listener[]): Promise<void> {
    await eventually('every listener to have the last event', () =>
      listeners.every(({ sequence }) => sequence === this.written),
    );
  }
}
