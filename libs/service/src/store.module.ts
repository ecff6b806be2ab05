import * as store from '@amelia/store';
import { Database, Notifications } from '@amelia/store';
import { type DynamicModule, Module, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';

const REPOSITORIES = [
  store.Arrivals,
  store.Artifacts,
  store.Audit,
  store.Briefings,
  store.Budgets,
  store.Checkpoints,
  store.Consultations,
  store.Deliveries,
  store.Documents,
  store.DirectRuns,
  store.Events,
  store.Forks,
  store.GivenPrices,
  store.Inbox,
  store.Ingestions,
  store.Inquests,
  store.Journal,
  store.JournalGaps,
  store.JournalSearch,
  store.Lessons,
  store.Leases,
  store.Ledger,
  store.LibrarySearch,
  store.LoginCodes,
  store.Messages,
  store.Outbox,
  store.People,
  store.Posts,
  store.PreparedCheckouts,
  store.Profiles,
  store.Receipts,
  store.Records,
  store.ReplacedPlans,
  store.Repositories,
  store.Reservations,
  store.Retention,
  store.Runs,
  store.Settings,
  store.Spaces,
  store.Sweeps,
  store.Threads,
  store.Titles,
  store.Tokens,
  store.Transcripts,
  store.Usage,
  store.Vectors,
  store.Workers,
  store.WaitingRuns,
  store.WaitingWorkflows,
  store.WorkflowCounts,
  store.Workflows,
];

/** Offers the store's repositories to every module. Whoever opened the database closes it. */
@Module({})
export class StoreModule implements OnModuleInit, OnApplicationShutdown {
  constructor(
    private readonly database: Database,
    private readonly notifications: Notifications,
  ) {}

  static on(database: Database): DynamicModule {
    const providers = [
      { provide: Database, useValue: database },
      { provide: Notifications, useValue: new Notifications(database.connection) },
      ...REPOSITORIES.map((Repository) => ({ provide: Repository, useValue: new Repository(database) })),
    ];
    return { module: StoreModule, global: true, providers, exports: providers };
  }

  /** Nest calls this once the routes are built, and before the hooks of the modules that are not global. */
  onModuleInit(): Promise<void> {
    return this.database.connect();
  }

  onApplicationShutdown(): Promise<void> {
    return this.notifications.close();
  }
}
