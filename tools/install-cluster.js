// Installs the programs of the test cluster, e2e/cluster. Its images also need `npm run install:servers`.
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { cachePath } from '../bin/cache-path.js';
import { condaForge, install } from '../bin/install.js';
import { aptInstall } from './apt.js';

const CONDA_PACKAGES = [
  'kubernetes-server=1.34',
  'kubernetes-client=1.34',
  'kubernetes-helm=4',
  'etcd',
  'bubblewrap>=0.11',
  'python=3.12',
  'pip',
];
const CONDA_PROGRAMS = ['kube-apiserver', 'kubectl', 'helm', 'etcd', 'bwrap', 'python3', 'pip'];
/** What conda-forge lacks. */
const DEBIAN_PROGRAMS = { nftables: '/usr/sbin/nft', iproute2: '/usr/sbin/ip' };

const folder = cachePath('cluster');

/** @param {string} root */
function holdsCondaPrograms(root) {
  return CONDA_PROGRAMS.every((name) => existsSync(join(root, 'bin', name)));
}

try {
  if (!holdsCondaPrograms(folder)) {
    console.error(`Installing Kubernetes' control plane, kubectl and Helm from conda-forge in ${folder}.`);
    install(folder, [condaForge(...CONDA_PACKAGES)], holdsCondaPrograms);
  }
  const missing = Object.entries(DEBIAN_PROGRAMS).flatMap(([name, file]) => (existsSync(file) ? [] : [name]));
  if (missing.length > 0) {
    console.error(`Installing ${missing.join(' and ')} with apt-get.`);
    aptInstall(...missing);
  }
  for (const file of Object.values(DEBIAN_PROGRAMS)) {
    const link = join(folder, 'bin', basename(file));
    if (existsSync(link)) continue;
    rmSync(link, { force: true });
    symlinkSync(file, link);
  }
} catch (error) {
  console.error(
    `That failed (${/** @type {Error} */ (error).message}). The test cluster needs Debian or Ubuntu, root and micromamba.`,
  );
  process.exit(1);
}
