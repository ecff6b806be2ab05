import type { ServerMessage, WorkflowEvent } from '@amelia/contracts';

/** How messages are written for one sort of client. An event is written once, however many are sent it. */
export class Encoding {
  readonly #events = new WeakMap<WorkflowEvent, Buffer>();

  constructor(readonly message: (message: ServerMessage) => string) {}

  event(payload: WorkflowEvent): Buffer {
    const encoded = this.#events.get(payload) ?? Buffer.from(this.message({ type: 'event', payload }));
    this.#events.set(payload, encoded);
    return encoded;
  }
}
