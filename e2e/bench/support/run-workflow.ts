import { setTimeout as sleep } from 'node:timers/promises';
import type { ProfileChanges } from '@amelia/contracts';
import type { Installation } from '../../support/installation.ts';

// Rare enough that answering it does not show in the figures.
const POLL_MS = 1_000;
const MAX_STEPS = 10_000;

/** Takes a workflow to its end, with the model's present script. Resolves to its id. */
export async function runWorkflow(
  amelia: Installation,
  settings?: ProfileChanges,
  repository = amelia.repository(),
): Promise<string> {
  const workflow = await amelia.workflow(repository, { max_steps: MAX_STEPS, ...settings });
  await workflow.approvePlan();
  while (!(await workflow.detail()).completed_at) await sleep(POLL_MS);
  await workflow.reaches('completed');
  return workflow.id;
}
