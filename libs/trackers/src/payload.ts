import { AmeliaError, TRACKER_FACTS, type TrackerKind, validationError } from '@amelia/contracts';
import type { z } from 'zod';
import type { Happening } from './happening.ts';

/** `wayOut` names the setting of this tracker's webhook that makes its body something else. */
export function payloadIn(body: Buffer, wayOut: string): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    throw new AmeliaError('VALIDATION_ERROR', `The payload is no JSON. ${wayOut}`);
  }
}

/** Says what one kind of payload tells. `Context` is the tracker's way to ask for what the payload leaves out. */
export type Reader<Context, Payload = unknown> = (
  payload: Payload,
  context: Context,
) => Happening[] | Promise<Happening[]>;

/** Makes a tracker's readers. Each ignores a payload that does not fit its schema, and says why. */
export function readersFor<Context>(
  kind: TrackerKind,
): <Payload>(schema: z.ZodType<Payload>, read: Reader<Context, Payload>) => Reader<Context> {
  return (schema, read) => (payload, context) => {
    const { data, error } = schema.safeParse(payload);
    if (!error) return read(data, context);
    const problem = validationError(error.issues).message;
    return ignored(`The payload is not as ${TRACKER_FACTS[kind].name} sends it (${problem}).`);
  };
}

export function ignored(why: string): Happening[] {
  return [{ type: 'ignored', why }];
}
