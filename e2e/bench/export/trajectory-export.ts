import { setTimeout as sleep } from 'node:timers/promises';
import { bash, say, workflowScript } from '@amelia/scripted-model';
import type { Installation } from '../../support/installation.ts';
import type { Figure } from '../support/figures.ts';
import { runWorkflow } from '../support/run-workflow.ts';
import { MIB_PER_MB, serverMegabytes } from '../support/memory.ts';

const STEP_MEGABYTES = 2;
// Random, so that the database cannot compress it.
const PRINT = `head -c ${STEP_MEGABYTES * 750_000} /dev/urandom | base64`;
const SETTLE_MS = 2_000;
const SAMPLE_MS = 25;

/** How far the server's memory rises while it sends a large run's trajectory. */
export async function trajectoryExport(amelia: Installation, megabytes: number): Promise<Figure[]> {
  amelia.model.script = workflowScript({
    developer({ step }) {
      amelia.model.calls.length = 0;
      return step * STEP_MEGABYTES < megabytes ? bash(PRINT) : say('Done.');
    },
  });
  const id = await runWorkflow(amelia);
  // A server that has just stored all this has memory to spare, which would hide what the export takes.
  await amelia.stop('SIGTERM');
  await amelia.start();
  await sleep(SETTLE_MS);

  const before = serverMegabytes(amelia);
  let peak = before;
  const sample = (): void => void (peak = Math.max(peak, serverMegabytes(amelia)));
  const sampling = setInterval(sample, SAMPLE_MS);
  const sent = await download(`${amelia.urlsOf('api')[0]}/api/workflows/${id}/trajectory`).finally(() =>
    clearInterval(sampling),
  );
  sample();
  if (sent < megabytes) throw new Error(`The trajectory has ${sent} MB, not ${megabytes}`);

  return [
    {
      name: 'Extra memory to export a trajectory',
      // A figure of 0 would count as not measured.
      value: Math.max((peak - before) * MIB_PER_MB, Number.MIN_VALUE),
      unit: 'MiB',
      baseline: { name: 'its size', value: sent * MIB_PER_MB },
      target: { kind: 'size', under: 100 },
    },
  ];
}

async function download(url: string): Promise<number> {
  let bytes = 0;
  for await (const chunk of (await fetch(url)).body ?? []) bytes += (chunk as Uint8Array).length;
  return bytes / 1e6;
}
