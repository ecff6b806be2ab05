import { bash, say, type ScriptedReply, type Turn } from '@amelia/scripted-model';
import { meetingOf } from '../support/agent.ts';
import type { Figure } from '../support/figures.ts';
import type { ClusterInstallation } from '../../cluster-tests/support/cluster-installation.ts';
import { succeeded } from '../../support/api.ts';

const PATIENCE_MS = 600_000;

export async function sideBySide(amelia: ClusterInstallation, count: number): Promise<Figure[]> {
  succeeded(await amelia.api.request('PATCH', '/settings', { max_concurrent: count }));
  const alone = await timeTogether(amelia, 1);
  const value = await timeTogether(amelia, count);
  return [
    { name: `${count} workflows at once`, value, unit: 'ms', baseline: { name: 'one alone', value: alone } },
  ];
}

/** From start to pushed branches. The model answers no Developer until all have asked, so all run at once. */
async function timeTogether(amelia: ClusterInstallation, count: number): Promise<number> {
  const meet = meetingOf(count);
  const developer = async ({ step }: Turn): Promise<ScriptedReply[]> => {
    if (step === 0) await meet();
    return [bash('touch done.txt'), say('Done.')];
  };
  const projects = Array.from({ length: count }, () => amelia.outside.project());

  const beganAt = Date.now();
  const runs = projects.map(async (project) => {
    const workflow = await amelia.workflow({ project, script: { developer } });
    await workflow.approvePlan();
    const { completed_at } = await workflow.reaches('completed', PATIENCE_MS);
    const [loss] = await workflow.eventsOf('sandbox_lost');
    if (loss) throw new Error(loss.message);
    return Date.parse(completed_at ?? '');
  });
  return Math.max(...(await Promise.all(runs))) - beganAt;
}
