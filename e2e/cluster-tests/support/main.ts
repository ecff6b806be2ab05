// Runs a command with a cluster that has Amelia's image: the test cluster, or the one in AMELIA_E2E_KUBECONFIG.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '@amelia/contracts';
import { execa } from 'execa';
import { makeImage } from '../../cluster/controls.ts';
import { installation } from '../../cluster/programs.ts';

const IMAGE = 'amelia:e2e';
/** Each of the hundreds of runs of Helm and kubectl is over before collecting its garbage pays. */
const RARE_COLLECTION = { GOGC: 'off', GOMEMLIMIT: '256MiB' };
const checkout = join(import.meta.dirname, '../../..');
const command = process.argv.slice(2);
const { AMELIA_E2E_KUBECONFIG: kubeconfig, CI } = process.env;

process.exitCode = kubeconfig ? await onGivenCluster(kubeconfig) : await onTestCluster();

async function onGivenCluster(KUBECONFIG: string): Promise<number> {
  const missing = ['AMELIA_E2E_IMAGE', 'AMELIA_E2E_HOST_ADDRESS'].filter((name) => !process.env[name]);
  if (missing.length === 0) return run(command, { KUBECONFIG, TEST_CLUSTER_DIR: '' });
  console.error(`With AMELIA_E2E_KUBECONFIG, set ${missing.join(' and ')} too. See docs/testing.md.`);
  return 2;
}

async function onTestCluster(): Promise<number> {
  const obstacle = await whyNoTestCluster();
  if (obstacle) {
    console.error(`Nothing was run, since the test cluster cannot start here. ${obstacle}`);
    return CI ? 1 : 0;
  }
  const folder = await mkdtemp(join(tmpdir(), 'amelia-image-'));
  try {
    const image = await makeImage(join(folder, 'amelia'), { from: 'node:24-bookworm', user: '1000:1000' });
    await execa('node', [join(checkout, 'k8s/assemble-image.js'), join(image, 'rootfs')]);
    const images = join(folder, 'images.json');
    await writeFile(images, JSON.stringify({ [IMAGE]: image }));
    const cluster = ['node', join(checkout, 'e2e/cluster/main.ts'), '--images', images];
    return await run([...cluster, '--', ...command], { ...RARE_COLLECTION, AMELIA_E2E_IMAGE: IMAGE });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function whyNoTestCluster(): Promise<string | null> {
  if (process.getuid?.() !== 0) return 'It needs Linux and root, to make namespaces.';
  try {
    installation('servers');
    installation('cluster');
    await execa('unshare', ['--net', '--mount', '--pid', '--fork', 'true']);
    return null;
  } catch (error) {
    return messageOf(error);
  }
}

async function run([program = '', ...args]: string[], env: Record<string, string>): Promise<number> {
  const child = execa(program, args, { env, stdio: 'inherit', reject: false });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  const { exitCode, signal } = await child;
  return signal ? 128 + constants.signals[signal] : (exitCode ?? 1);
}
