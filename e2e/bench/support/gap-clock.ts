import type { ModelCall, ScriptedModel } from '@amelia/scripted-model';

/** Times an agent from its model's side. */
export class GapClock {
  readonly #model: ScriptedModel;
  #previous: ModelCall | undefined;

  constructor(model: ScriptedModel) {
    this.#model = model;
  }

  /** Call it once for each request: the time from the end of the reply before to this one's arrival. */
  gapMs(): number {
    // Kept requests would fill the heap of the process that holds the clock.
    const call = this.#model.calls.splice(0).at(-1);
    const gapMs = (call?.receivedAt ?? NaN) - (this.#previous?.repliedAt ?? NaN);
    this.#previous = call;
    return gapMs;
  }
}
