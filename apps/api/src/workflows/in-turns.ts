/** Each owner's first item, then each one's second, and so on. Within a round the order stays. */
export function inTurns<Item>(items: readonly Item[], ownerOf: (item: Item) => unknown): Item[] {
  const turnsTaken = new Map<unknown, number>();
  const rounds: Item[][] = [];
  for (const item of items) {
    const round = turnsTaken.get(ownerOf(item)) ?? 0;
    turnsTaken.set(ownerOf(item), round + 1);
    (rounds[round] ??= []).push(item);
  }
  return rounds.flat();
}
