import { expect, it } from 'vitest';
import { OutageWatch } from './outage-watch.ts';

const at = (second) => new Date(Date.UTC(2026, 0, 1, 12, 0, second));
const seconds = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);

/** The readings at which a lease may be taken away. */
function reapedAt(readings, { lease = 20, started = -3_600 } = {}) {
  const watch = new OutageWatch(lease * 1_000);
  return readings.filter((second) => watch.couldLeasesBeRenewed({ now: at(second), started: at(started) }));
}

it('lets a new worker take over at once, and through short delays', () => {
  expect(reapedAt([0, 1, 9, 10])).toEqual([0, 1, 9, 10]);
});

it('gives holders a whole lease after a gap', () => {
  expect(reapedAt([0, ...seconds(45, 66)])).toEqual([0, 65, 66]);
});

it('does so too for a restart that this worker did not see', () => {
  expect(reapedAt(seconds(0, 18), { started: -3 })).toEqual([17, 18]);
});

it('takes no usual wait for an outage, however short the lease', () => {
  expect(reapedAt(seconds(0, 3), { lease: 1 })).toEqual([0, 1, 2, 3]);
});
