import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { messageOf } from '@amelia/contracts';
import { Command, InvalidArgumentError, Option } from 'commander';
import { execa } from 'execa';
import { isTestCluster } from '../cluster/controls.ts';
import { runCrowd } from './crowd/run.ts';
import { runEmbedded } from './embedded/run.ts';
import { type LoadOptions, runLoad } from './load/run.ts';
import type { Verdict } from './verdicts.ts';

const SET_UPS: Record<string, (options: LoadOptions) => Promise<Verdict[]>> = {
  load: runLoad,
  embedded: runEmbedded,
  'sub-agents': runCrowd,
};
const OTHER_NAMES_OF_LOAD = ['postgres', 'outages', 'processes'];

const { only, ...options } = new Command('npm run chaos --')
  .description('Strikes Amelia at seeded moments of its work, and checks that it kept its promises.')
  .option(
    '--seed <number>',
    'repeat the workflows and blows of an earlier run',
    wholeNumber,
    randomInt(1, 1e6),
  )
  .option('--short', 'few workflows, and every kind of blow, for CI', false)
  .option('--workflows <number>', 'how many the load has (default: 1000, or 40 on the cluster)', wholeNumber)
  .option('--blows <number>', 'at least so many fall on it (default: one for five workflows)', wholeNumber)
  .option('--cluster', 'run the load, and nothing else, on the test cluster', false)
  .addOption(
    new Option('--only <set-up...>', 'run only these set-ups')
      .choices([...Object.keys(SET_UPS), ...OTHER_NAMES_OF_LOAD])
      .conflicts('cluster'),
  )
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts<LoadOptions & { only?: string[] }>();

// Only an orderly exit ends the servers that were started.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

process.exit(options.cluster && !isTestCluster() ? await againOnTestCluster() : await runSetUps());

async function runSetUps(): Promise<number> {
  const wanted = options.cluster
    ? ['load']
    : only?.map((name) => (OTHER_NAMES_OF_LOAD.includes(name) ? 'load' : name));
  const all: Verdict[] = [];
  console.log(`Seed ${options.seed}`);
  for (const [name, run] of Object.entries(SET_UPS)) {
    if (wanted && !wanted.includes(name)) continue;
    console.log(`\n== ${name}`);
    const startedMs = Date.now();
    const verdicts = await run(options).catch((error: unknown) => [
      { claim: 'the run comes to its end', problem: messageOf(error) },
    ]);
    for (const { claim, problem } of verdicts)
      console.log(problem ? `FAILED  ${claim}: ${problem}` : `ok      ${claim}`);
    console.log(`${name} took ${((Date.now() - startedMs) / 1_000).toFixed()} s`);
    all.push(...verdicts);
  }
  const failed = all.filter(({ problem }) => problem).length;
  console.log(`\nSeed ${options.seed}\n${all.length - failed} passed, ${failed} failed`);
  return failed > 0 ? 1 : 0;
}

async function againOnTestCluster(): Promise<number> {
  const launcher = join(import.meta.dirname, '../cluster-tests/support/main.ts');
  const { exitCode = 1 } = await execa(process.execPath, [launcher, ...process.argv], {
    // The blows need the test cluster's controls, so no other cluster will do.
    env: { AMELIA_E2E_KUBECONFIG: '' },
    stdio: 'inherit',
    reject: false,
  });
  return exitCode;
}

function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}
