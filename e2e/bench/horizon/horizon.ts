import { type Figure, median } from '../support/figures.ts';
import type { Installation } from '../../support/installation.ts';
import { LongRun, type Sample } from './long-run.ts';

const MAX_MEMORY_RATIO = 1.5;
const MAX_RESUME_RATIO = 2;

export interface Horizon {
  earlyStep: number;
  lastStep: number;
  resumes: number;
}

/** One run goes to the last step. Another stops at the early one, so that the two can take turns at resuming. */
export async function horizon(
  amelia: Installation,
  { earlyStep, lastStep, resumes }: Horizon,
): Promise<Figure[]> {
  const [long, short] = [new LongRun(amelia), new LongRun(amelia)];
  const [early = [], late = []] = await long.start([earlyStep, lastStep]);
  console.log(`${lastStep} steps took ${long.compactions} compactions.`);
  await short.start([earlyStep]);

  const longMs: number[] = [];
  const shortMs: number[] = [];
  for (let round = 0; round < resumes; round++) {
    longMs.push(await long.resumeMs());
    shortMs.push(await short.resumeMs());
  }

  const compared = (name: string, values: number[], earlier: number[]): Omit<Figure, 'unit'> => ({
    name: `${name} at step ${lastStep}`,
    value: median(values),
    baseline: { name: `at step ${earlyStep}`, value: median(earlier) },
  });
  const sampled = (name: string, key: keyof Sample): Omit<Figure, 'unit'> =>
    compared(
      name,
      late.map((sample) => sample[key]),
      early.map((sample) => sample[key]),
    );
  return [
    {
      ...sampled("The runner's memory", 'runnerMegabytes'),
      unit: 'MB',
      target: { kind: 'ratio', atMost: MAX_MEMORY_RATIO },
    },
    {
      ...compared('Resuming', longMs, shortMs),
      unit: 'ms',
      target: { kind: 'ratio', atMost: MAX_RESUME_RATIO },
    },
    { ...sampled('A step', 'stepMs'), unit: 'ms' },
  ];
}
