import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../../support/eventually.ts';
import type { Installation } from '../../../support/installation.ts';
import { killEach, killProgram, type Reach, runnersUnder } from '../../../support/process-tree.ts';
import type { Witness } from '../evidence/witness.ts';
import type { Fleet } from './fleet.ts';
import { sandboxed } from './local-processes.ts';
import { type Aim, type Blow, DATABASE, type Harm } from './site.ts';

const FREEZE_MS = 2_000;
/** Past this a frozen worker is woken, though nobody has taken its job. */
const LONGEST_FREEZE_MS = 20_000;

export function localBlows(amelia: Installation, fleet: Fleet): Record<string, Blow> {
  const { servers } = amelia;
  if (!servers) throw new Error('This layout has no PostgreSQL or Valkey');

  async function kill(name: string, reach: Reach): Promise<Harm | null> {
    const server = fleet.named(name);
    if (!server) return null;
    await killProgram(server.program, reach);
    return { victims: [name], over: fleet.start([server]) };
  }

  async function freeze(
    name: string,
    witness: Witness,
    meanwhile: () => Promise<unknown>,
  ): Promise<Harm | null> {
    const child = fleet.named(name)?.program?.child;
    if (!child?.kill('SIGSTOP')) return null;
    const over = meanwhile().finally(() => child.kill('SIGCONT'));
    // Its locks then hold up the others, for longer than these short leases last.
    return { victims: (await witness.isInTransaction(name)) ? [name, DATABASE] : [name], over };
  }

  /** Only among the workers' descendants. Its commands have the same folder, and are left alone. */
  function runnersOf({ jobId }: Aim): { pid: number }[] {
    const pids = sandboxed(amelia).flatMap((one) => (one.jobId === jobId ? one.pid : []));
    return amelia
      .running('worker')
      .flatMap(({ program }) => runnersUnder(program))
      .filter(({ pid }) => pids.includes(pid));
  }

  const killWorker = (reach: Reach): Blow => ({
    part: 'worker',
    strike: ({ holder }) => kill(holder, reach),
  });
  const atReplicaOf = (part: string): Record<string, Blow> => ({
    [`kill ${part}`]: { part, strike: () => kill(fleet.eldest(part), 'alone') },
    [`freeze ${part}`]: {
      part,
      strike: ({ witness }) => freeze(fleet.eldest(part), witness, () => sleep(FREEZE_MS)),
    },
  });

  return {
    'kill worker': killWorker('alone'),
    'kill worker and runners': killWorker('with its descendants'),
    // It wakes while its successor is at work, so the job is running and only the fence is stale.
    'freeze worker': {
      part: 'worker',
      strike: (aim) =>
        freeze(aim.holder, aim.witness, () =>
          eventually('a successor', () => aim.witness.hasPassedOn(aim), LONGEST_FREEZE_MS).catch(() => {}),
        ),
    },
    'kill runner': {
      part: 'runner',
      strike(aim) {
        const runners = runnersOf(aim);
        killEach(runners);
        return Promise.resolve(runners.length > 0 ? { victims: [aim.jobId] } : null);
      },
    },
    'freeze runner': {
      part: 'runner',
      strike(aim) {
        const runners = runnersOf(aim);
        killEach(runners, 'SIGSTOP');
        const over = sleep(FREEZE_MS).then(() => killEach(runners, 'SIGCONT'));
        return Promise.resolve(runners.length > 0 ? { victims: [], over } : null);
      },
    },
    ...atReplicaOf('api'),
    ...atReplicaOf('events'),
    'restart PostgreSQL': {
      part: 'database',
      strike: () => Promise.resolve({ victims: [DATABASE], over: fleet.rideOut(servers.restartPostgres()) }),
    },
    'empty Valkey': { part: 'queues', strike: () => servers.emptyValkey().then(() => ({ victims: [] })) },
  };
}
