import { execFileSync } from 'node:child_process';

/** @param {string[]} packages */
export function aptInstall(...packages) {
  for (const args of [['update'], ['install', '--no-install-recommends', ...packages]]) {
    execFileSync('apt-get', ['--yes', '--quiet', ...args], {
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
      stdio: ['ignore', 'ignore', 'inherit'],
    });
  }
}
