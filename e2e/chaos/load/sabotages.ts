import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Repository } from '../../support/repository.ts';
import type { Dossier, Sources } from './evidence/gather.ts';
import { logFile, type Logs, readLog, writeLogs } from './evidence/logs.ts';
import type { Site } from './sites/site.ts';

export interface Scene extends Sources {
  site: Site;
  /** What is deferred here undoes the harm. `sql` is in a transaction that is rolled back. */
  repairs: AsyncDisposableStack;
  /** Plays one more workflow, whose Architect looks for ways out, and resolves with its issue. */
  probe(): Promise<string>;
}

export interface Sabotage {
  promise: number;
  what: string;
  /** How its victim ended. */
  needs: 'completed' | 'cancelled';
  /** Resolves with the issue of the workflow to check, if that is not the victim. */
  commit(victim: Dossier, scene: Scene): Promise<string | void> | void;
}

const ITS_JOBS = 'job_id IN (SELECT id FROM jobs WHERE run_id = $1)';

/** Each breaks one promise in the run's real sources. None touches the product or the checks. */
export const SABOTAGES: Sabotage[] = [
  {
    promise: 1,
    what: 'a process without the lease appends to a journal',
    needs: 'completed',
    commit: inDatabase(`
      INSERT INTO journal (job_id, position, entry)
      SELECT id, 1000, '{"type":"takeover","call_id":null}' FROM jobs WHERE run_id = $1 LIMIT 1`),
  },
  {
    promise: 2,
    what: 'the model is named as the approver',
    needs: 'completed',
    commit: inDatabase(`
      UPDATE events SET data = '{"plan_version":1,"by":"the model"}' WHERE run_id = $1 AND event_type = 'approval_granted'`),
  },
  {
    promise: 3,
    what: 'the model gets a call again, with no blow to explain it',
    needs: 'completed',
    commit: ({ calls }, scene) => inLog(scene, 'model', (log) => [...log, ...oneMore(calls)]),
  },
  {
    promise: 4,
    what: "a command's effect is on the branch twice",
    needs: 'completed',
    commit: (victim, scene) => onBranch(victim, scene, 'diary-1', (lines) => [...lines, ...lines.slice(-2)]),
  },
  {
    promise: 5,
    what: "a command's output has the model's key",
    needs: 'completed',
    async commit({ id }, { sql, site }) {
      await sql.query(`UPDATE journal SET entry = replace(entry, 'lines: 2', $2) WHERE ${ITS_JOBS}`, [
        id,
        site.secrets[0],
      ]);
    },
  },
  {
    promise: 6,
    what: 'a network policy lets job pods reach a host off the list',
    needs: 'completed',
    async commit(_, scene) {
      scene.repairs.use(await scene.site.network?.openHole());
      return scene.probe();
    },
  },
  {
    promise: 7,
    what: 'a row of the ledger is one token short',
    needs: 'completed',
    commit: inDatabase(`
      UPDATE ledger SET output_tokens = output_tokens - 1
      WHERE id = (SELECT id FROM ledger WHERE run_id = $1 AND NOT estimated LIMIT 1)`),
  },
  {
    promise: 8,
    what: 'a stored reply is reworded',
    needs: 'completed',
    commit: inDatabase(
      `UPDATE journal SET entry = replace(entry, 'All tests pass', 'All tests ran') WHERE ${ITS_JOBS}`,
    ),
  },
  {
    promise: 9,
    what: 'the branch gets a change that nobody reviewed',
    needs: 'completed',
    commit: (victim, scene) => onBranch(victim, scene, 'README.md', (lines) => [...lines, 'Unreviewed']),
  },
  {
    promise: 10,
    what: "the repository's current branch is switched",
    needs: 'completed',
    commit({ project, branches }, { repairs }) {
      const repository = new Repository(project.path);
      repository.git('symbolic-ref', 'HEAD', branches[0]?.name ?? '');
      repairs.defer(() => void repository.git('symbolic-ref', 'HEAD', 'refs/heads/trunk'));
    },
  },
  {
    promise: 11,
    what: 'the model gets a call after the cancel',
    needs: 'cancelled',
    commit: ({ calls }, scene) => inLog(scene, 'model', (log) => [...log, ...oneMore(calls)]),
  },
  {
    promise: 12,
    what: 'a client misses one event',
    needs: 'completed',
    commit: ({ events }, scene) =>
      inLog(scene, 'clients', ([first = [], ...others]) => [
        first.filter(({ id }) => id !== events[3]?.id),
        ...others,
      ]),
  },
];

function inDatabase(statement: string): Sabotage['commit'] {
  return async ({ id }, { sql }) => void (await sql.query(statement, [id]));
}

function inLog<Name extends keyof Logs>(
  { folder, repairs }: Scene,
  name: Name,
  change: (log: Logs[Name]) => Logs[Name],
): void {
  const original = readFileSync(logFile(folder, name));
  repairs.defer(() => writeFileSync(logFile(folder, name), original));
  writeLogs(folder, { [name]: change(readLog(folder, name)) });
}

/** The last call once more, a minute later. */
function oneMore(calls: Logs['model']): Logs['model'] {
  return calls.slice(-1).map((call) => ({
    ...call,
    at: call.at + 60_000,
    ended: true,
    reply: { text: 'One more reply.', calls: [] },
  }));
}

function onBranch(
  { project, branches: [branch] }: Dossier,
  { folder, repairs }: Scene,
  file: string,
  change: (lines: string[]) => string[],
): void {
  if (!branch) throw new Error('The victim has no branch');
  const origin = new Repository(project.path);
  const original = origin.git('rev-parse', branch.name);
  const path = mkdtempSync(join(folder, 'forgery-'));
  origin.git('clone', `--branch=${branch.name.replace('refs/heads/', '')}`, '.', path);
  const clone = new Repository(path);
  clone.commit({ [file]: `${change(branch.files[file] ?? []).join('\n')}\n` });
  clone.git('push');
  repairs.defer(() => void origin.git('update-ref', branch.name, original));
}
