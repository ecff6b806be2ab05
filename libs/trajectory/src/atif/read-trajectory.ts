import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { AmeliaError, LIMITS, messageOf, validationError } from '@amelia/contracts';
import { legacyHookDecode as decode } from '@exodus/bytes/encoding-lite.js';
import { z } from 'zod';
import { type Trajectory, trajectorySchema } from './schema.ts';

const EXPORT_AGAIN = 'Export it again with: amelia trajectory ID --output FILE';

const versionSchema = z.object({ schema_version: z.string().startsWith('ATIF-') });

/** Any ATIF v1 document, whoever wrote it. */
export async function readTrajectory(file: string): Promise<Trajectory> {
  const document = parseJson(file, await readText(file));
  const version = versionSchema.safeParse(document).data?.schema_version;
  if (!version)
    throw refusal(file, `is JSON, but no ATIF trajectory: it has no such schema_version. ${EXPORT_AGAIN}`);
  if (!version.startsWith('ATIF-v1.'))
    throw refusal(file, `is ${version.slice(0, 20)}, and Amelia reads ATIF-v1.`);
  const parsed = checked(file, document);
  if (parsed.success) return parsed.data;
  throw refusal(file, `is not valid ATIF (${validationError(parsed.error.issues).message}). ${EXPORT_AGAIN}`);
}

async function readText(file: string): Promise<string> {
  const unreadable = (error: unknown): never => {
    throw refusal(file, `cannot be read (${messageOf(error)}). Give the path of a trajectory.`);
  };
  const limit = LIMITS.trajectoryFileBytes;
  // A pipe has no size, so the reading stops at the limit too.
  const bytes =
    (await stat(file).catch(unreadable)).size <= limit &&
    (await buffer(createReadStream(file, { end: limit })).catch(unreadable));
  if (bytes && bytes.length <= limit) return decode(bytes);
  throw new AmeliaError(
    'PAYLOAD_TOO_LARGE',
    `${file} is over ${limit / 2 ** 20} MiB. A replay needs no whole outputs, so drop them with: jq -c 'del(.. | .full_output?)'`,
  );
}

function parseJson(file: string, text: string): unknown {
  if (text.trim() === '') throw refusal(file, `is empty. ${EXPORT_AGAIN}`);
  try {
    return JSON.parse(text);
  } catch (error) {
    const problem = /^\s*\{/.test(text) ? 'is cut short or damaged' : 'is not JSON';
    throw refusal(file, `${problem} (${messageOf(error).replace(/\s+/g, ' ')}). ${EXPORT_AGAIN}`);
  }
}

function checked(file: string, document: unknown): z.ZodSafeParseResult<Trajectory> {
  try {
    return trajectorySchema.safeParse(document);
  } catch (error) {
    // The schema calls itself for each embedded trajectory, and so can run out of stack.
    if (error instanceof RangeError) throw refusal(file, `is nested too deeply to be read. ${EXPORT_AGAIN}`);
    throw error;
  }
}

function refusal(file: string, problem: string): AmeliaError {
  return new AmeliaError('VALIDATION_ERROR', `${file} ${problem}`);
}
