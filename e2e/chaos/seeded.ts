import { hash } from 'node:crypto';

/** From 0 up to 1. It depends on its words alone, so one more draw elsewhere changes no other. */
export function draw(seed: string, subject: string): number {
  return hash('sha256', `${seed} ${subject}`, 'buffer').readUInt32BE() / 2 ** 32;
}

export function pick<T>(seed: string, subject: string, choices: readonly T[]): T {
  const choice = choices[Math.floor(draw(seed, subject) * choices.length)];
  if (choice === undefined) throw new Error(`There is no choice of ${subject}`);
  return choice;
}

export function shuffled<T>(seed: string, items: readonly T[]): T[] {
  return items
    .map((item, index) => ({ item, place: draw(seed, `place ${index}`) }))
    .sort((one, other) => one.place - other.place)
    .map(({ item }) => item);
}
