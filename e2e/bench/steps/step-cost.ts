import { bash, say, type ScriptedReply, workflowScript } from '@amelia/scripted-model';
import type { Installation } from '../../support/installation.ts';
import { connect } from '../../support/postgres.ts';
import { lastOutputIn, noiseAt } from '../support/agent.ts';
import type { Figure } from '../support/figures.ts';
import { ProcessorTimes } from '../support/processor-time.ts';
import { runWorkflow } from '../support/run-workflow.ts';
import { countStatements } from '../support/statements.ts';
import { tableBytes } from './stored-bytes.ts';

const FILES = 10;

const COUNTERS = `
  SELECT (SELECT sum(calls) FROM pg_stat_statements)::float8 AS statements,
    pg_snapshot_xmax(pg_current_snapshot())::text::float8 AS commits,
    (pg_current_wal_insert_lsn() - '0/0')::float8 AS log_bytes,
    (SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer') AS checkpointer`;

type Counters = Record<'statements' | 'commits' | 'log_bytes' | 'checkpointer', number>;

/** What a step takes of each part, as the mean over the second half of a job. It restarts PostgreSQL. */
export async function stepCost(amelia: Installation, steps: number): Promise<Figure[]> {
  await amelia.stop('SIGTERM');
  await countStatements(amelia);
  await amelia.start();
  const first = steps / 2;
  const readings: Figure[][] = [];
  amelia.model.script = workflowScript({
    async developer({ step, request }) {
      amelia.model.calls.length = 0;
      const runner = Number.parseInt(lastOutputIn(request));
      if (step === first || step === steps) readings.push(await totals(amelia, runner));
      return step < steps ? stepAt(step) : say('Done.');
    },
  });
  await runWorkflow(amelia);

  const [before = [], after = []] = readings;
  return after.map(({ name, value, unit }, index) => ({
    name: `A step's ${name}`,
    value: (value - (before[index]?.value ?? NaN)) / (steps - first),
    unit,
  }));
}

/** A sentence, and a command that writes a file of 1 KB and prints 2 KB. The shell's parent is the runner. */
function stepAt(step: number): ScriptedReply {
  const file = `file-${step % FILES}.txt`;
  return {
    ...say(`This is step ${step}.`),
    ...bash(`echo $PPID; echo ${noiseAt(step)} > ${file}; cat ${file} ${file}`),
  };
}

async function totals(amelia: Installation, runner: number): Promise<Figure[]> {
  const storedBytes = await tableBytes(amelia);
  await using sql = await connect(amelia.env.AMELIA_DATABASE_URL);
  const [{ statements, commits, log_bytes, checkpointer }] = (await sql.query(COUNTERS)).rows as [Counters];
  const times = new ProcessorTimes();
  const server = amelia.processes[0]?.program?.child.pid ?? NaN;
  return [
    { name: 'CPU in the worker, with its proxy', value: times.ownMs(server), unit: 'ms' },
    { name: 'CPU in PostgreSQL', value: times.descendantsMs(times.parentOf(checkpointer)), unit: 'ms' },
    { name: 'CPU in the runner', value: times.ownMs(runner), unit: 'ms' },
    { name: 'CPU in git and the shell', value: times.descendantsMs(runner), unit: 'ms' },
    { name: 'statements', value: statements, unit: 'count' },
    { name: 'commits that write', value: commits, unit: 'count' },
    { name: 'tables and indexes', value: storedBytes, unit: 'bytes' },
    { name: 'write-ahead log', value: log_bytes, unit: 'bytes' },
  ];
}
