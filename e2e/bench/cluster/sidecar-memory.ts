import { randomBytes } from 'node:crypto';
import { bash, say, type ScriptedReply, type Turn } from '@amelia/scripted-model';
import type { Figure } from '../support/figures.ts';
import type { ClusterInstallation } from '../../cluster-tests/support/cluster-installation.ts';
import { exec } from '../../cluster-tests/support/kubernetes.ts';

const LIMIT_MIB = 100;
const CLONED_BYTES = 30_000_000;
const PATIENCE_MS = 600_000;

const PEAK = ['grep', 'VmHWM', '/proc/1/status'];
const EMPTY_SERVER_PEAK = `http.createServer().listen(0, () => {
  console.log(/VmHWM.*/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[0]);
  process.exit();
})`;

/** The most that a sidecar holds while its agent clones through it, and takes steps that each rewrite a file. */
export async function sidecarMemory(amelia: ClusterInstallation, steps: number): Promise<Figure[]> {
  const peaks = { sidecar: NaN, emptyServer: NaN };
  const developer = async ({ step }: Turn): Promise<ScriptedReply> => {
    if (step === 0)
      return bash('git clone --quiet "$(git remote get-url origin)" /tmp/clone && touch cloned');
    if (step < steps) return bash(`seq ${step} ${step + 100} | tee numbers.txt`);
    const pod = await workflow.runningPod('developer');
    const peakOf = async (command: string[]): Promise<number> =>
      Number(/\d+/.exec((await exec(pod, command, 'sidecar')).output)?.[0]) / 1024;
    peaks.sidecar = await peakOf(PEAK);
    peaks.emptyServer = await peakOf(['node', '-e', EMPTY_SERVER_PEAK]);
    return say('Done.');
  };
  const project = amelia.outside.project({ 'noise.txt': randomBytes(CLONED_BYTES).toString('base64') });
  const workflow = await amelia.workflow({
    project,
    script: { developer },
    profile: { max_steps: steps + 1 },
  });
  await workflow.approvePlan();
  await workflow.reaches('completed', PATIENCE_MS);
  if (!project.hosted.files(workflow.branch).includes('cloned'))
    throw new Error('The agent could not clone.');

  return [
    {
      name: `Sidecar's peak memory, ${steps} steps`,
      value: peaks.sidecar,
      unit: 'MiB',
      baseline: { name: 'empty server', value: peaks.emptyServer },
      target: { kind: 'size', under: LIMIT_MIB },
    },
  ];
}
