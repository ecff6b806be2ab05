import { InitialSchema1798156800000 } from './1798156800000-initial-schema.ts';
import { HostedWorkflows1798243200000 } from './1798243200000-hosted-workflows.ts';
import { QueuedAt1798263000000 } from './1798263000000-queued-at.ts';
import { Access1798300000000 } from './1798300000000-access.ts';
import { FollowUps1798310000000 } from './1798310000000-follow-ups.ts';
import { IssueLinks1798315000000 } from './1798315000000-issue-links.ts';
import { Webhooks1798320000000 } from './1798320000000-webhooks.ts';
import { Posts1798330000000 } from './1798330000000-posts.ts';
import { SweepsBehind1798335000000 } from './1798335000000-sweeps-behind.ts';
import { Inbox1798400000000 } from './1798400000000-inbox.ts';
import { Search1798410000000 } from './1798410000000-search.ts';
import { Steering1798420000000 } from './1798420000000-steering.ts';
import { Workers1798425000000 } from './1798425000000-workers.ts';
import { Spending1798430000000 } from './1798430000000-spending.ts';
import { ForksAndRetention1798440000000 } from './1798440000000-forks-and-retention.ts';
import { DirectRuns1798500000000 } from './1798500000000-direct-runs.ts';
import { Knowledge1798520000000 } from './1798520000000-knowledge.ts';
import { MessageRecipients1798610000000 } from './1798610000000-message-recipients.ts';
import { Artifacts1798620000000 } from './1798620000000-artifacts.ts';
import { CallsOfAgents1798620000001 } from './1798620000001-calls-of-agents.ts';
import { EntriesOfAgents1798620000002 } from './1798620000002-entries-of-agents.ts';
import { LongJournals1798630000000 } from './1798630000000-long-journals.ts';
import { Reports1798640000000 } from './1798640000000-reports.ts';
import { Briefings1798660000000 } from './1798660000000-briefings.ts';
import { LocalBriefings1798670000000 } from './1798670000000-local-briefings.ts';
import { PreparedCheckouts1798740000000 } from './1798740000000-prepared-checkouts.ts';
import { FairTurns1798760000000 } from './1798760000000-fair-turns.ts';
import { WorkflowCounts1798760000001 } from './1798760000001-workflow-counts.ts';
import { OwedJobsById1798760000002 } from './1798760000002-owed-jobs-by-id.ts';

/** Oldest first. A released migration is never edited: add another. */
export const MIGRATIONS = [
  InitialSchema1798156800000,
  HostedWorkflows1798243200000,
  QueuedAt1798263000000,
  Access1798300000000,
  FollowUps1798310000000,
  IssueLinks1798315000000,
  Webhooks1798320000000,
  Posts1798330000000,
  SweepsBehind1798335000000,
  Inbox1798400000000,
  Search1798410000000,
  Steering1798420000000,
  Workers1798425000000,
  Spending1798430000000,
  ForksAndRetention1798440000000,
  DirectRuns1798500000000,
  Knowledge1798520000000,
  MessageRecipients1798610000000,
  Artifacts1798620000000,
  CallsOfAgents1798620000001,
  EntriesOfAgents1798620000002,
  LongJournals1798630000000,
  Reports1798640000000,
  Briefings1798660000000,
  LocalBriefings1798670000000,
  PreparedCheckouts1798740000000,
  FairTurns1798760000000,
  WorkflowCounts1798760000001,
  OwedJobsById1798760000002,
];
