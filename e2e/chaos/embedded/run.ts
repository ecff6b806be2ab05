import { inColumns } from '../../support/columns.ts';
import { type Verdict, verdictsOn } from '../verdicts.ts';
import { CHECKS, repeatsAfter, stageAt } from './checks.ts';
import { chooseMoments, type Wishes } from './moments.ts';
import { runTrial } from './trial.ts';

/** A command that is hit three times would be given up if those deaths were held against it. */
const SHORT: Wishes = { required: ['planning', 'command', 'command', 'command', 'reviewing', 'delivered'] };
const FULL: Wishes = {
  required: [...SHORT.required, 'approved', 'streaming', 'testing', 'delivering'],
  fillUpTo: 20,
};

/** One workflow on `amelia dev`, first left alone and then with the whole server killed again and again. */
export async function runEmbedded({ seed, short }: { seed: number; short: boolean }): Promise<Verdict[]> {
  const undisturbed = await runTrial([]);
  const struck = await runTrial(
    chooseMoments(`${seed} embedded`, undisturbed.landmarks, short ? SHORT : FULL),
  );
  const rows = struck.hits.map((hit) => [
    `${hit.landmark}${hit.pass > 1 ? ', again' : ''} +${hit.delayMs} ms`,
    stageAt(hit, struck),
    hit.what,
    String(repeatsAfter(hit, struck)),
  ]);
  console.log(inColumns([['moment', 'stage', 'blow', 'calls repeated'], ...rows]));
  const calm = verdictsOn(CHECKS, undisturbed, undisturbed);
  return [
    ...calm.map(({ claim, problem }) => ({ claim: `undisturbed: ${claim}`, problem })),
    ...verdictsOn(CHECKS, struck, undisturbed),
  ];
}
