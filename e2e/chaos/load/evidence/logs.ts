import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TokenCounts, WorkflowEvent } from '@amelia/contracts';
import type { ModelMessage } from '@amelia/scripted-model';
import type { Network } from '../sites/site.ts';
import type { Story } from '../stories.ts';

// All times are milliseconds since 1970, on the one machine that runs everything.

export interface CallRecord {
  issue: string;
  /** An agent's, or `shell`. */
  role: string;
  model: string;
  hasRealKey: boolean;
  systemDigest: string;
  tools: string[];
  messages: ModelMessage[];
  at: number;
  abortedAt: number | null;
  /** The model ended it, in good order or not. */
  ended: boolean;
  /** Each call is its tool's name and its arguments. */
  reply: { text: string; calls: string[] } | null;
  /** Its stream was broken on purpose. */
  broken: boolean;
  /** Null unless the whole reply was served. */
  usage: TokenCounts | null;
}

/** One try of a person's request. */
export interface Act {
  issue: string;
  action: 'approve' | 'reject' | 'cancel';
  by: string;
  planVersion: number | null;
  at: number;
  /** Null if there was no answer. */
  status: number | null;
}

export interface BlowRecord {
  kind: string;
  /** The workflow that it was aimed at. */
  issue: string;
  victims: string[];
  from: number;
  until: number;
}

/** What those around the product noted. */
export interface Logs {
  stories: Story[];
  /** `before` is the fingerprint from before the project's first workflow. */
  projects: { issue: string; path: string; before: string }[];
  model: CallRecord[];
  acts: Act[];
  blows: BlowRecord[];
  sandboxes: { jobId: string; lastSeenAt: number }[];
  clients: WorkflowEvent[][];
  visits: ReturnType<Network['visits']>;
}

export function logFile(folder: string, name: string): string {
  return join(folder, `${name}.json`);
}

export function writeLogs(folder: string, logs: Partial<Logs>): void {
  for (const [name, log] of Object.entries(logs)) writeFileSync(logFile(folder, name), JSON.stringify(log));
}

export function readLog<Name extends keyof Logs>(folder: string, name: Name): Logs[Name] {
  return JSON.parse(readFileSync(logFile(folder, name), 'utf8')) as Logs[Name];
}
