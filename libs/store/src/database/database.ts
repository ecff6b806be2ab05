import { messageOf } from '@amelia/contracts';
import pg from 'pg';
import { DataSource, type EntityManager } from 'typeorm';
import { ProfileRow, RepositoryRow, SettingRow } from '../configuration/entities.ts';
import { type EmbeddedServer, startEmbeddedServer } from '../embedded/embedded-server.ts';
import { JobRow } from '../jobs/entities.ts';
import { EventRow } from '../record/entities.ts';
import { DirectRunRow, Run, RunRow } from '../runs/entities.ts';
import { WorkflowRow } from '../workflows/entities.ts';
import { migrate } from './migrate.ts';
import { isOutage, Unusable } from './outage.ts';

export type DatabaseLocation =
  | { kind: 'embedded'; directory: string }
  | { kind: 'embedded'; server: EmbeddedServer }
  | { kind: 'postgresql'; url: string };

/** SQL that is planned once per connection. Its name must be unique. */
export interface Statement {
  name: string;
  text: string;
}

export class Database {
  readonly #source: DataSource;
  readonly #statements: pg.Pool;
  #connected: Promise<void> | undefined;

  private constructor(
    readonly kind: DatabaseLocation['kind'],
    readonly connection: pg.ClientConfig,
    private readonly embedded: EmbeddedServer | null,
  ) {
    this.#source = new DataSource({
      type: 'postgres',
      driver: pg,
      // One stays open, so that a job that comes after a quiet spell does not begin with a login.
      extra: { ...connection, min: 1 },
      installExtensions: false,
      entities: [
        SettingRow,
        ProfileRow,
        RepositoryRow,
        RunRow,
        Run,
        WorkflowRow,
        DirectRunRow,
        JobRow,
        EventRow,
      ],
    });
    this.#statements = new pg.Pool({ ...connection, idleTimeoutMillis: 600_000 });
    // The pool replaces a connection that broke while idle; the next query reports an outage.
    this.#statements.on('error', () => {});
  }

  static open(location: DatabaseLocation): Promise<Database> {
    return Database.at(location).connectOrClose();
  }

  /** It takes no query until `connect` has resolved. */
  static at(location: DatabaseLocation): Database {
    if (location.kind === 'embedded') {
      const server = 'server' in location ? location.server : startEmbeddedServer(location.directory);
      return new Database('embedded', server.connection, server);
    }
    const connection = {
      connectionString: location.url,
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
      // A frozen process must not hold its locks for ever.
      idle_in_transaction_session_timeout: 15_000,
    };
    return new Database('postgresql', connection, null);
  }

  /** Connects, and brings the schema up to date. May be repeated. */
  connect(): Promise<void> {
    return (this.#connected ??= this.#connect());
  }

  async connectOrClose(): Promise<this> {
    await this.connect().catch(async (error: unknown) => {
      await this.close();
      throw error;
    });
    return this;
  }

  async #connect(): Promise<void> {
    try {
      await this.embedded?.started;
      await this.#source.initialize();
      await migrate(this.#source);
    } catch (error) {
      if (this.embedded) throw error;
      throw new Unusable(
        `PostgreSQL cannot be used (${messageOf(error)}).`,
        'Check AMELIA_DATABASE_URL, and that the server is running and has pgvector.',
        isOutage(error),
      );
    }
  }

  get manager(): EntityManager {
    return this.#source.manager;
  }

  /** Use only `manager` inside: the embedded database serves nobody else until the end. */
  transaction<T>(work: (manager: EntityManager) => Promise<T>): Promise<T> {
    return this.#source.transaction(work);
  }

  /** One statement in one round trip, for what happens at every step of an agent. */
  async run<Row extends pg.QueryResultRow>(statement: Statement, values: unknown[] = []): Promise<Row[]> {
    return (await this.#statements.query<Row>({ ...statement, values })).rows;
  }

  async isReachable(): Promise<boolean> {
    return this.#statements.query('SELECT 1').then(
      () => true,
      () => false,
    );
  }

  /** Does for the embedded database what PostgreSQL's background processes do for a real one. */
  async maintain(): Promise<void> {
    if (!this.embedded) return;
    await this.#statements.query('VACUUM ANALYZE');
    await this.#statements.query('CHECKPOINT');
  }

  async close(): Promise<void> {
    await this.#statements.end();
    if (this.#source.isInitialized) await this.#source.destroy();
    await this.embedded?.stop();
  }
}
