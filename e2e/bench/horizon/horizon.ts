import { type Figure, median } from '../support/figures.ts';
import type { Installation } from '../../support/installation.ts';
import { LongRun, type Samples } from './long-run.ts';

const MAX_GAP_RATIO = 1.2;
const MAX_MEMORY_RATIO = 1.5;
const MAX_RESUME_RATIO = 2;

export interface Horizon {
  firstStep: number;
  earlyStep: number;
  lastStep: number;
  /** How many steps a gap is the median of. */
  gapSteps: number;
  resumes: number;
}

/** One run goes to the last step. Another stops at the early one, so that the two can take turns at resuming. */
export async function horizon(
  amelia: Installation,
  { firstStep, earlyStep, lastStep, gapSteps, resumes }: Horizon,
): Promise<Figure[]> {
  const [long, short] = [new LongRun(amelia), new LongRun(amelia)];
  const marks = [...new Set([firstStep, earlyStep, lastStep])];
  const samples = await long.start(marks, gapSteps);
  console.log(`${lastStep} steps took ${long.compactions} compactions.`);
  await short.start([earlyStep], gapSteps);

  const inTurns = async (time: (run: LongRun) => Promise<number>): Promise<(step: number) => number[]> => {
    const longMs: number[] = [];
    const shortMs: number[] = [];
    for (let round = 0; round < resumes; round++) {
      longMs.push(await time(long));
      shortMs.push(await time(short));
    }
    return (step) => (step === lastStep ? longMs : shortMs);
  };
  const sampled =
    (key: keyof Samples) =>
    (step: number): number[] =>
      samples[marks.indexOf(step)]?.[key] ?? [];
  const compared = (
    name: string,
    valuesAt: (step: number) => number[],
    step: number,
    atMost?: number,
  ): Figure => ({
    name: `${name} at step ${lastStep}`,
    value: median(valuesAt(lastStep)),
    unit: 'ms',
    baseline: { name: `at step ${step}`, value: median(valuesAt(step)) },
    ...(atMost && { target: { kind: 'ratio', atMost } }),
  });
  return [
    compared('The gap', sampled('gapsMs'), firstStep, MAX_GAP_RATIO),
    compared('The gap', sampled('gapsMs'), earlyStep),
    {
      ...compared("The runner's memory", sampled('runnerMegabytes'), earlyStep, MAX_MEMORY_RATIO),
      unit: 'MB',
    },
    compared('Resuming', await inTurns((run) => run.resumeMs()), earlyStep, MAX_RESUME_RATIO),
    compared('The diff', await inTurns((run) => run.diffMs()), earlyStep),
  ];
}
