import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Routine } from './routine.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

it('waits before its first run if it is told to, and then keeps its interval', async () => {
  const work = vi.fn(async () => {});
  const routine = new Routine('Working', 100, console, work, { firstAfterMs: 30 });
  const runs = [];
  for (const ms of [29, 1, 99, 1]) {
    await vi.advanceTimersByTimeAsync(ms);
    runs.push(work.mock.calls.length);
  }
  await routine.stop();
  expect(runs).toEqual([0, 1, 1, 2]);
});

it('stops during that wait, with no run and no timer left', async () => {
  const work = vi.fn(async () => {});
  await new Routine('Working', 100, console, work, { firstAfterMs: 30 }).stop();
  expect([work.mock.calls.length, vi.getTimerCount()]).toEqual([0, 0]);
});

it('runs once for several wishes, at the earliest, and then keeps its interval', async () => {
  const runs = [];
  const startedAt = Date.now();
  const routine = new Routine('Working', 100, console, async () => void runs.push(Date.now() - startedAt));
  for (const ms of [50, 20, 70]) routine.wakeWithin(ms);
  await vi.advanceTimersByTimeAsync(150);
  await routine.stop();
  expect([runs, vi.getTimerCount()]).toEqual([[0, 20, 120], 0]);
});
