import { draw } from '../seeded.ts';

/** How long after a landmark of each phase a moment may fall. */
const SPREAD_MS = {
  planning: 100,
  waiting: 50,
  approved: 30,
  streaming: 100,
  tools: 80,
  command: 300,
  handover: 400,
  testing: 300,
  reviewing: 100,
  delivering: 150,
  delivered: 200,
};
export type Phase = keyof typeof SPREAD_MS;

export interface Moment {
  landmark: string;
  /** Above 1 for a landmark that is hit again when its work is repeated. */
  pass: number;
  delayMs: number;
}

export interface Wishes {
  /** Each gets a moment. A phase that is named again is hit again at the same landmark. */
  required: Phase[];
  /** Other landmarks get one moment each, until there are so many. */
  fillUpTo?: number;
}

const ALL_PHASES = Object.keys(SPREAD_MS) as Phase[];

export function phaseOf(landmark: string): string {
  return landmark.slice(0, landmark.indexOf(':'));
}

/** Picks among an undisturbed run's landmarks, and keeps their order. */
export function chooseMoments(seed: string, landmarks: string[], { required, fillUpTo }: Wishes): Moment[] {
  const shuffled = landmarks.toSorted((a, b) => draw(seed, a) - draw(seed, b));
  const inPhases = (phases: string[]): string[] => shuffled.filter((one) => phases.includes(phaseOf(one)));

  const blows = new Map<string, number>();
  for (const phase of required) {
    const [landmark] = inPhases([phase]);
    if (!landmark) throw new Error(`The undisturbed run had no phase "${phase}"`);
    blows.set(landmark, (blows.get(landmark) ?? 0) + 1);
  }
  if (fillUpTo) {
    const others = inPhases(ALL_PHASES).filter((landmark) => !blows.has(landmark));
    for (const landmark of others.slice(0, fillUpTo - required.length)) blows.set(landmark, 1);
  }

  return landmarks.flatMap((landmark) =>
    Array.from({ length: blows.get(landmark) ?? 0 }, (_, index) => ({
      landmark,
      pass: index + 1,
      delayMs: Math.floor(draw(seed, `${landmark} ${index}`) * SPREAD_MS[phaseOf(landmark) as Phase]),
    })),
  );
}
