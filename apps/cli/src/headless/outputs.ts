import { constants } from 'node:fs';
import { access, open, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { AmeliaError, messageOf } from '@amelia/contracts';
import { z } from 'zod';
import type { ApiClient } from '../client/api-client.ts';
import { WorkflowClient } from '../client/workflow-client.ts';
import { download } from '../record/download.ts';

/** The files that a run is to leave, by their absolute paths. */
export const outputsSchema = z.object({
  patch: z.string().optional(),
  trajectory: z.string().optional(),
  prediction: z.object({ file: z.string(), instance_id: z.string() }).optional(),
});
export type Outputs = z.infer<typeof outputsSchema>;

export interface OutputFlags {
  patch?: string;
  trajectory?: string;
  prediction?: string;
  instanceId?: string;
}

/** A line of SWE-bench's predictions file. */
interface Prediction {
  instance_id: string;
  model_name_or_path: string;
  model_patch: string;
}

/** Asked before the work is paid. */
export async function outputsOf({
  patch,
  trajectory,
  prediction,
  instanceId,
}: OutputFlags): Promise<Outputs> {
  const outputs = {
    patch: patch && (await writable(patch)),
    trajectory: trajectory && (await writable(trajectory)),
    prediction:
      prediction && instanceId ? { file: await writable(prediction), instance_id: instanceId } : undefined,
  };
  const twice = filesOf(outputs).find((file, index, all) => all.indexOf(file) < index);
  if (twice)
    throw new AmeliaError(
      'VALIDATION_ERROR',
      `${JSON.stringify(twice)} is named twice. Give each option its own file.`,
    );
  return outputs;
}

export function filesOf({ patch, trajectory, prediction }: Outputs): string[] {
  return [patch, trajectory, prediction?.file].flatMap((file) => file || []);
}

/** Of the run as far as it has got. */
export async function writeOutputs(api: ApiClient, id: string, outputs: Outputs): Promise<void> {
  const { patch, trajectory, prediction } = outputs;
  if (trajectory) await download(api, `/runs/${id}/trajectory`, 'The trajectory', trajectory);
  if (patch) await download(api, `/runs/${id}/diff`, 'The patch', patch);
  if (!prediction) return;
  const model_patch = (await api.bytes('GET', `/runs/${id}/diff`)).toString();
  const model_name_or_path = await systemOf(api, id);
  await addPrediction(prediction.file, {
    instance_id: prediction.instance_id,
    model_name_or_path,
    model_patch,
  });
}

/** Adds a line with one write, so that runs side by side can share the file. */
async function addPrediction(file: string, prediction: Prediction): Promise<void> {
  await using handle = await open(file, 'a+');
  const { size } = await handle.stat();
  const last = size > 0 ? (await handle.read(Buffer.alloc(1), 0, 1, size - 1)).buffer.toString() : '\n';
  await handle.write(`${last === '\n' ? '' : '\n'}${JSON.stringify(prediction)}\n`);
}

async function systemOf(api: ApiClient, id: string): Promise<string> {
  for await (const { event_type, data } of new WorkflowClient(api).events(id)) {
    if (event_type === 'job_started' && typeof data.model === 'string') return `amelia/${data.model}`;
  }
  return 'amelia';
}

async function writable(name: string): Promise<string> {
  try {
    const file = join(await realpath(dirname(resolve(name))), basename(resolve(name)));
    const existing = await stat(file).catch(() => null);
    if (existing?.isDirectory()) throw new Error('it is a folder');
    await access(existing ? file : dirname(file), constants.W_OK);
    return file;
  } catch (error) {
    throw new AmeliaError(
      'VALIDATION_ERROR',
      `${JSON.stringify(name)} cannot be written (${messageOf(error)}). Name a file in a folder that exists.`,
    );
  }
}
