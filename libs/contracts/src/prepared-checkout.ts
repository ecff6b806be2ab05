import { z } from 'zod';
import { LIMITS } from './limits.ts';

/**
 * A prepared checkout is a run's clone and all that its setup command made, as they were before any agent ran.
 * The run has one `stored`, or it is `wanted` of this job, or it is `missing` and this job's files cannot give one.
 */
export const preparedStandingSchema = z.enum(['stored', 'wanted', 'missing']);
export type PreparedStanding = z.infer<typeof preparedStandingSchema>;

/** It travels in numbered parts, which only runners read. This one describes the others, and is sent after them. */
export const MANIFEST_PART = 0;

export const preparedPartSchema = z
  .int()
  .min(MANIFEST_PART)
  .max(LIMITS.preparedBytes / LIMITS.preparedPartBytes);

/** Whether a job started from the prepared checkout. The note says why not, and whether the job made one. */
export const preparedUseSchema = z.object({
  used: z.boolean(),
  note: z.string().max(LIMITS.preparedNoteChars),
});
export type PreparedUse = z.infer<typeof preparedUseSchema>;

export const preparedReceiptSchema = z.object({ accepted: z.boolean() });

/** The id by which `JobHost.pack` gives a part. */
export function preparedPackId(part: number): string {
  return `prepared-${part}`;
}

export function preparedPartOf(packId: string): number | null {
  const part = /^prepared-(\d{1,6})$/.exec(packId)?.[1];
  return part ? Number(part) : null;
}
