import { z } from 'zod';

/** The folders in which a setup command's work is looked for. `work` holds the checkout. */
export const ROOT_NAMES = ['work', 'home', 'temporary'] as const;
export type RootName = (typeof ROOT_NAMES)[number];

export function byRoot<T>(valueOf: (root: RootName) => T): Record<RootName, T> {
  return { work: valueOf('work'), home: valueOf('home'), temporary: valueOf('temporary') };
}

const pathsSchema = z.array(z.string());

/** A compressed tar archive, in consecutive parts. */
const archiveSchema = z.object({ first_part: z.int(), parts: z.int(), sha256: z.string() });
export type Archive = z.infer<typeof archiveSchema>;

const placeSchema = z.object({
  roots: z.record(z.enum(ROOT_NAMES), z.string()),
  /** Is part of each root's path, where those differ from one sandbox to the next. */
  sandbox_id: z.string().nullable(),
  system: z.string(),
});
export type Place = z.infer<typeof placeSchema>;

/** What the setup command did within one root, by paths from there. */
const layerSchema = z.object({
  /** A new folder stands for all that is in it. */
  made: pathsSchema,
  removed: pathsSchema,
  /** The files and links that name the sandbox. */
  bound: pathsSchema,
  archive: archiveSchema.nullable(),
});
export type Layer = z.infer<typeof layerSchema>;

/** By paths from the checkout, whose own is ".". */
const inputsSchema = z.object({ read: pathsSchema, listed: pathsSchema, written: pathsSchema });
export type Inputs = z.infer<typeof inputsSchema>;

const setupSchema = z.object({
  layers: z.record(z.enum(ROOT_NAMES), layerSchema),
  /** Or why any change to the files counts. */
  inputs: z.union([inputsSchema, z.string()]),
});
export type StoredSetup = z.infer<typeof setupSchema>;

export const manifestSchema = z.object({
  place: placeSchema,
  clone: archiveSchema.nullable(),
  /** Or why what the command did could not be kept. */
  setup: z.union([setupSchema, z.string()]),
});
export type Manifest = z.infer<typeof manifestSchema>;
