export { Audit, recordAudit } from './access/audit.ts';
export { LoginCodes } from './access/login-codes.ts';
export { type Identity, type KnownPerson, People } from './access/people.ts';
export { type LiveToken, shownToken, Tokens } from './access/tokens.ts';
export { Profiles } from './configuration/profiles.ts';
export { Repositories } from './configuration/repositories.ts';
export { Settings } from './configuration/settings.ts';
export { Database } from './database/database.ts';
export { Notifications } from './database/notifications.ts';
export { isDatabaseFull, isOutage, Unusable } from './database/outage.ts';
export type { JobRow } from './jobs/entities.ts';
export { type DatabaseClock, type JobClaim, type Lease, leaseLost, Leases } from './jobs/leases.ts';
export { Outbox } from './jobs/outbox.ts';
export { type QueueName, queueOf, WORKER_ROLES } from './jobs/queue-names.ts';
export { Queues } from './jobs/queues.ts';
export { checkRedis } from './jobs/redis.ts';
export { Documents } from './knowledge/documents.ts';
export { type Ingestion, Ingestions, type Setback } from './knowledge/ingestions.ts';
export { KnowledgeQueues, type QueryOrder } from './knowledge/knowledge-queues.ts';
export { LibrarySearch } from './knowledge/library-search.ts';
export { type Space, Spaces } from './knowledge/spaces.ts';
export { type StoredPassage, Vectors } from './knowledge/vectors.ts';
export { Artifacts } from './record/artifacts.ts';
export { Checkpoints } from './record/checkpoints.ts';
export { Events } from './record/events.ts';
export { JournalGaps } from './record/journal-gaps.ts';
export { Journal } from './record/journal.ts';
export { JournalSearch } from './record/journal-search.ts';
export { Ledger, type Opening } from './record/ledger.ts';
export { PreparedCheckouts } from './record/prepared-checkouts.ts';
export { Records, type RecordStanding } from './record/records.ts';
export { Retention } from './record/retention.ts';
export { Transcripts } from './record/transcripts.ts';
export { Inquests } from './reports/inquests.ts';
export { Lessons } from './reports/lessons.ts';
export {
  type Alongside,
  type AnyRun,
  earlierOf,
  folderOf,
  questionsLeftTo,
  rolesOf,
  RunNotFound,
  taskOf,
} from './runs/any-run.ts';
export { Briefings } from './runs/briefings.ts';
export { Consultations } from './runs/consultations.ts';
export { DirectRuns, type NewDirectRun } from './runs/direct-runs.ts';
export { type DirectRunRow, originOf, type Run } from './runs/entities.ts';
export type { JobReport } from './runs/finish-job.ts';
export type { NewRun } from './runs/new-run.ts';
export { overrideBudget, Runs } from './runs/runs.ts';
export { Titles } from './runs/titles.ts';
export { WaitingRuns } from './runs/waiting.ts';
export { Messages } from './steering/messages.ts';
export { Budgets } from './spending/budgets.ts';
export { GivenPrices } from './spending/given-prices.ts';
export { Reservations } from './spending/reservations.ts';
export { Usage } from './spending/usage.ts';
export * from './threads/message.ts';
export { type ClaimedPost, Posts, type Receipt } from './threads/posts.ts';
export { type Reply, type Shown, Threads } from './threads/threads.ts';
export { Arrivals } from './webhooks/arrivals.ts';
export { Deliveries } from './webhooks/deliveries.ts';
export { type Claim, Inbox } from './webhooks/inbox.ts';
export type { Outcome, Postponed, Settled } from './webhooks/outcome.ts';
export { type Cause, Forestalled, Receipts } from './webhooks/receipts.ts';
export { type PlacesBehind, Sweeps } from './webhooks/sweeps.ts';
export type { WorkflowRow } from './workflows/entities.ts';
export { Forks, type NewFork } from './workflows/forks.ts';
export type { NewRound, PullRequestHistory, Round } from './workflows/rounds.ts';
export type { ListedWorkflow, WorkflowFilter } from './workflows/listing.ts';
export { Workflows } from './workflows/workflows.ts';
export { ReplacedPlans } from './workflows/replaced-plans.ts';
export { WorkflowCounts } from './workflows/counts.ts';
export { WaitingWorkflows } from './workflows/waiting.ts';
export { type Census, censusOfQueues, takeCensus } from './operations/census.ts';
export { Inquiries } from './operations/inquiries.ts';
export { readSchemaState, type SchemaState } from './operations/schema-state.ts';
export { Workers } from './operations/workers.ts';
