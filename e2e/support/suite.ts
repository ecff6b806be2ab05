import type { PlanDraft } from '@amelia/contracts';
import { type ScriptedReply, submitPlan, workflowScript } from '@amelia/scripted-model';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { Installation, type InstallationOptions } from './installation.ts';

/** One running installation for all tests of a file. Each test starts with the default script and no calls. */
export function sharedInstallation(
  assign: (amelia: Installation) => void,
  options?: InstallationOptions,
): void {
  let amelia: Installation | undefined;
  beforeAll(async () => {
    amelia = await Installation.start(options);
    assign(amelia);
  });
  beforeEach(() => {
    if (!amelia) return;
    amelia.model.script = workflowScript({});
    amelia.model.calls.length = 0;
  });
  afterAll(() => amelia?.remove());
}

export function planOf(...titles: string[]): PlanDraft {
  return {
    goal: 'Do what the issue asks.',
    tasks: titles.map((title) => ({ title, description: `${title}.`, files: [] })),
  };
}

/** Spares a workflow its Architect. */
export const GIVEN_PLAN = { plan: planOf('Write a note') };

export function plans(...titles: string[]): ScriptedReply[] {
  return [submitPlan(planOf(...titles))];
}

/** A reply that does not come until the caller hangs up. */
export function never(signal: AbortSignal): Promise<ScriptedReply> {
  return new Promise((resolve) => signal.addEventListener('abort', () => resolve({})));
}
