import { projectsOf, type RegisteredRepository } from '@amelia/contracts';
import { Log, Routine, within } from '@amelia/service';
import { Arrivals, Deliveries, type PlacesBehind, Repositories, Sweeps } from '@amelia/store';
import { Setbacks, type Tracker, Trackers } from '@amelia/trackers';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { ApiOptions } from '../api-options.ts';
import { DeliveryDispatcher } from './delivery-dispatcher.ts';
import { Homes } from './homes.ts';

const HOUR_MS = 60 * 60_000;
const DAY_MS = 24 * HOUR_MS;
/** For a tracker whose clock is behind ours, or whose search lags its writes. */
const OVERLAP_MS = 2 * 60_000;
/** Well below `KEPT_MS`, so that a sweep finds nothing again that was pruned. */
const FURTHEST_BACK_MS = 7 * DAY_MS;
const KEPT_MS = 14 * DAY_MS;

/** Fetches what the trackers failed to deliver, at start-up and then regularly, and removes old deliveries. */
@Injectable()
export class Sweeper implements OnModuleDestroy {
  readonly #routines: Routine[] = [];
  #stopped = false;

  constructor(
    private readonly trackers: Trackers,
    private readonly repositories: Repositories,
    private readonly homes: Homes,
    private readonly sweeps: Sweeps,
    private readonly arrivals: Arrivals,
    private readonly deliveries: Deliveries,
    private readonly dispatcher: DeliveryDispatcher,
    private readonly options: ApiOptions,
    private readonly log: Log,
  ) {}

  begin(): void {
    const prune = (): Promise<void> => this.deliveries.prune(new Date(Date.now() - KEPT_MS));
    this.#routines.push(new Routine('Removing old deliveries', HOUR_MS, this.log, prune));
    const seconds = this.options.environment.AMELIA_SWEEP_SECONDS;
    if (seconds > 0)
      this.#routines.push(...this.trackers.all.map((tracker) => this.#every(seconds, tracker)));
  }

  async onModuleDestroy(): Promise<void> {
    this.#stopped = true;
    // A sweep that is cut short is made again, so a slow tracker need not hold up the stop.
    await within(1, Promise.all(this.#routines.map((routine) => routine.stop()))).catch(() => {});
  }

  #every(seconds: number, tracker: Tracker): Routine {
    // Replicas take turns, but one that starts may be the end of an outage.
    let restSeconds = 0;
    return new Routine(
      `Sweeping ${tracker.kind} for missed webhooks`,
      seconds * 1_000,
      this.log,
      async () => {
        await this.#sweep(tracker, restSeconds);
        restSeconds = seconds;
      },
    );
  }

  async #sweep(tracker: Tracker, restSeconds: number): Promise<void> {
    const sweep = await this.sweeps.begin(tracker.kind, restSeconds);
    if (!sweep) return;
    const setbacks = new Setbacks();
    if (tracker.kind === 'github') await this.homes.identifyAll().catch(setbacks.note);
    const behind: PlacesBehind = {};
    for (const places of batchesOf(await this.repositories.list(), tracker)) {
      const sweptTo = Math.min(...places.map((place) => sweep.behind[place] ?? sweep.since.getTime()));
      const since = new Date(Math.max(sweptTo - OVERLAP_MS, Date.now() - FURTHEST_BACK_MS));
      try {
        for await (const delivery of tracker.missed(since, places)) {
          if (this.#stopped) return;
          if (await this.arrivals.storeMissed({ tracker: tracker.kind, ...delivery })) this.dispatcher.wake();
        }
      } catch (error) {
        setbacks.note(error);
        for (const place of places) behind[place] = sweptTo;
      }
    }
    await this.sweeps.finish(sweep, behind);
    setbacks.throwFirst();
  }
}

/** The places that are read together, and so fall behind together. */
function batchesOf(repositories: RegisteredRepository[], tracker: Tracker): string[][] {
  const places = repositories.flatMap((repository) => placesOf(repository, tracker));
  return tracker.sweepsByPlace || places.length === 0 ? places.map((place) => [place]) : [places];
}

function placesOf(repository: RegisteredRepository, { kind }: Tracker): string[] {
  return kind === 'github' ? [repository.url] : projectsOf(repository, kind);
}
