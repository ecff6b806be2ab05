import { type ModelRequest, roleOf, workflowScript } from '@amelia/scripted-model';
import type { Installation } from '../../support/installation.ts';
import type { Figure } from '../support/figures.ts';
import { runWorkflow } from '../support/run-workflow.ts';

const DRIVERS = ['api', 'anthropic'] as const;
const ROLES = ['architect', 'developer', 'reviewer'] as const;
const LIMIT_BYTES = 8_000;

/** The system prompt and tool definitions that the model receives, for each role and driver. */
export async function promptSizes(amelia: Installation): Promise<Figure[]> {
  const figures: Figure[] = [];
  amelia.model.script = workflowScript();
  for (const driver of DRIVERS) {
    amelia.model.calls.length = 0;
    await runWorkflow(amelia, { driver });
    const requests = amelia.model.calls.map(({ request }) => request);
    for (const role of ROLES) {
      figures.push({
        name: `Prompt and tools, ${role}, ${driver}`,
        value: Math.max(...requests.filter((request) => roleOf(request) === role).map(fixedBytes)),
        unit: 'bytes',
        target: { kind: 'size', under: LIMIT_BYTES },
      });
    }
  }
  return figures;
}

function fixedBytes({ system, body }: ModelRequest): number {
  return Buffer.byteLength(system + JSON.stringify(body.tools));
}
