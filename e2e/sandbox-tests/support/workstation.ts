import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ProfileChanges } from '@amelia/contracts';
import { roleOf, workflowScript } from '@amelia/scripted-model';
import { descendantsOf, type ProcessEntry } from '../../support/process-tree.ts';
import { EventSocket } from '../../support/event-socket.ts';
import { type Installation, MODEL_KEY } from '../../support/installation.ts';
import type { SandboxUnderTest, Site } from './conformance.ts';

/** Where one kind of sandbox lives, as the test sees it from outside. */
export interface Whereabouts {
  readonly profile: ProfileChanges;
  lose(runId: string): Promise<void> | void;
  list(runId: string): Promise<string[]> | string[];
}

/** A sandbox of `amelia dev`. Its trials share the model, so they take turns. */
export function onWorkstation(amelia: Installation, site: Site, where: Whereabouts): SandboxUnderTest {
  return {
    site,
    listen: () => EventSocket.open(amelia.urlsOf('events')[0] ?? ''),
    secrets: () => Promise.resolve([MODEL_KEY, amelia.env.DAYTONA_API_KEY ?? []].flat()),
    async start(script, profile) {
      const repository = amelia.repository();
      amelia.model.script = workflowScript(script);
      amelia.model.calls.length = 0;
      const workflow = await amelia.workflow(repository, { ...where.profile, ...profile });
      return {
        workflow,
        calls: (role) => amelia.model.calls.filter(({ request }) => roleOf(request) === role),
        delivered: (path) => repository.git('show', `amelia/TASK-1:${path}`),
        loseSandbox: async () => where.lose(workflow.id),
        remains: async () => [...(await where.list(workflow.id)), ...sandboxFiles(amelia)],
      };
    },
  };
}

export function sandboxFiles({ dataDirectory }: Installation): string[] {
  const folder = join(dataDirectory, 'sandboxes');
  return existsSync(folder) ? readdirSync(folder) : [];
}

export function processesOf(amelia: Installation): ProcessEntry[] {
  return amelia.running('developer').flatMap(({ program }) => descendantsOf(program?.child.pid));
}
