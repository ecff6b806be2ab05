// Installs what confines the local sandbox, and the stand-ins in e2e/sandbox-tests, unless the machine has it.
import { spawnSync } from 'node:child_process';
import { aptInstall } from './apt.js';

if (spawnSync('bwrap', ['--version']).error) {
  console.error("Installing Debian's bubblewrap.");
  try {
    aptInstall('bubblewrap');
  } catch {
    console.error('That failed. Install bubblewrap yourself, so that bwrap is on the PATH.');
    process.exit(1);
  }
}
