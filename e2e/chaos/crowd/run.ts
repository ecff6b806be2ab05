import { inColumns } from '../../support/columns.ts';
import { type Verdict, verdictsOn } from '../verdicts.ts';
import { CROWD_CHECKS } from './checks.ts';
import { runCrowdTrials } from './trial.ts';

const KILLS = { short: 3, full: 20 };

export async function runCrowd({ seed, short }: { seed: number; short: boolean }): Promise<Verdict[]> {
  const { struck, undisturbed } = await runCrowdTrials(`${seed}`, short ? KILLS.short : KILLS.full);
  const rows = struck.hits.map(({ move, delayMs, what, repeats }) => [
    `move ${move} +${delayMs} ms`,
    what,
    String(repeats.length),
  ]);
  console.log(inColumns([['moment', 'blow', 'calls repeated'], ...rows]));
  return verdictsOn(CROWD_CHECKS, struck, undisturbed);
}
