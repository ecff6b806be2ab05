import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkflowDetail, WorkflowEvent } from '@amelia/contracts';
import type { ModelCall } from '@amelia/scripted-model';
import { succeeded } from '../../support/api.ts';
import { eventually } from '../../support/eventually.ts';
import { Installation } from '../../support/installation.ts';
import { Beacons } from './beacons.ts';
import { type LedgerRow, ledgerRows } from '../ledger-rows.ts';
import { Listener } from '../listener.ts';
import { type Moment, phaseOf } from './moments.ts';
import {
  descendantsOf,
  killProgram,
  livingProcesses,
  type ProcessEntry,
} from '../../support/process-tree.ts';
import { Progress } from './progress.ts';
import { FILES, profile, script } from './scenario.ts';

const LEASE_SECONDS = 3;
/** Abandoned sandboxes are looked for once in every lease. */
const TIDY_MS = 4 * LEASE_SECONDS * 1_000;

export interface Hit extends Moment {
  what: string;
  at: Date;
  /** How many calls the model had got by then. */
  callsBefore: number;
}

/** All that one run left to be seen. */
export interface Trial {
  hits: Hit[];
  landmarks: string[];
  detail: WorkflowDetail;
  branches: string[];
  /** The tree and subject of each commit, oldest first. */
  commits: string[];
  counter: string;
  calls: ModelCall[];
  ledger: LedgerRow[];
  storedEvents: WorkflowEvent[];
  heardEvents: WorkflowEvent[];
  leftovers: string[];
}

/** Takes the scenario from issue to branch, with the server killed at each moment. The one human act is the approval. */
export async function runTrial(plan: Moment[]): Promise<Trial> {
  await using amelia = await Installation.create({
    layout: 'embedded',
    env: { AMELIA_LEASE_SECONDS: `${LEASE_SECONDS}` },
  });
  const repository = amelia.repository(FILES);
  const beacons = new Beacons(amelia.folder);
  const progress = new Progress(beacons);
  using watching = new DisposableStack();
  watching.use(beacons.watch((name) => progress.pass(name)));
  amelia.model.script = progress.observing(script(beacons));
  const temporary = join(amelia.folder, 'temporary');
  mkdirSync(temporary);
  Object.assign(amelia.env, { PATH: beacons.pathWithWatchedGit(repository), TMPDIR: temporary });

  await amelia.start();
  await using listener = new Listener(
    () => amelia.urlsOf('events'),
    (event) => progress.hear(event),
  );
  await listener.connected();
  const workflow = await progress.holding(() => amelia.workflow(repository, profile(beacons)));
  /** Every process that a victim had started. None may be left at the end. */
  const offspring: ProcessEntry[] = [];

  const hits: Hit[] = [];
  const strike = async (moments: Moment[]): Promise<void> => {
    for (const moment of moments) {
      await progress.reaches(moment.landmark, moment.pass);
      await sleep(moment.delayMs);
      const when = { at: new Date(), callsBefore: amelia.model.calls.length };
      const reach = moment.delayMs % 2 === 0 ? 'alone' : 'with its descendants';
      await progress.holding(async () => {
        offspring.push(...(await killProgram(amelia.processes[0]?.program, reach)));
        await amelia.start();
        await listener.connected();
      });
      hits.push({ ...moment, ...when, what: `kill -9 server ${reach}` });
    }
  };
  const early = plan.filter((moment) => ['planning', 'waiting'].includes(phaseOf(moment.landmark)));
  await strike(early);
  await progress.reaches('waiting: approval is asked for');
  succeeded(await workflow.act('approve'));
  await strike(plan.slice(early.length));
  await progress.reaches('completed: the end');

  const look = (): string[] =>
    leftoversOf(amelia, offspring, [join(amelia.dataDirectory, 'sandboxes'), temporary]);
  await eventually('tidiness', () => look().length === 0, TIDY_MS).catch(() => {});
  const leftovers = look();
  const [detail, storedEvents] = await Promise.all([workflow.detail(), workflow.events()]);
  await amelia.stop('SIGTERM');
  return {
    hits,
    landmarks: [...progress.passes.keys()],
    detail,
    branches: repository.deliveredBranches(),
    commits: repository.git('log', '--reverse', '--format=%T %s', `trunk..${detail.branch}`).split('\n'),
    counter: repository.git('show', `${detail.branch}:counter`),
    calls: amelia.model.calls,
    ledger: await ledgerRows(amelia),
    storedEvents,
    heardEvents: listener.events,
    leftovers,
  };
}

function leftoversOf(amelia: Installation, offspring: ProcessEntry[], folders: string[]): string[] {
  const living = livingProcesses();
  const orphans = living.filter(({ pid, command }) =>
    offspring.some((known) => known.pid === pid && known.command === command),
  );
  const children = amelia.processes.flatMap(({ program }) => descendantsOf(program?.child.pid, living));
  return [
    ...[...orphans, ...children].map(({ pid, command }) => `process ${pid} (${command})`),
    ...folders.flatMap((folder) => readdirSync(folder).map((name) => `folder ${name}`)),
  ];
}
