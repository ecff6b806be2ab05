// Installs the real `claude` and `codex` that e2e/cli-agent-tests drives. Neither is a dependency of Amelia.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { cachePath } from '../bin/cache-path.js';
import { install } from '../bin/install.js';

/** Keep k8s/cli-agents.Dockerfile at the same versions. */
const PROGRAMS = [
  { program: 'claude', name: '@anthropic-ai/claude-code', version: '2.1.358' },
  { program: 'codex', name: '@openai/codex', version: '0.177.3' },
];

// `npm run` hands down this project's ignore-scripts, but `claude` is put in place by its install script.
const FLAGS = [
  '--global',
  '--loglevel=error',
  '--ignore-scripts=false',
  '--allow-scripts=@anthropic-ai/claude-code',
];

const folder = cachePath('cli-agents');
const packages = PROGRAMS.map(({ name, version }) => `${name}@${version}`);

/** @param {string} root */
function holdsPrograms(root) {
  return PROGRAMS.every(({ program, version }) => {
    const { status, stdout } = spawnSync(join(root, 'bin', program), ['--version'], { encoding: 'utf8' });
    return status === 0 && stdout.includes(version);
  });
}

if (!holdsPrograms(folder)) {
  console.error(`Installing ${packages.join(' and ')} in ${folder}.`);
  try {
    install(
      folder,
      [
        {
          program: 'npm',
          args: (prefix) => ['install', ...FLAGS, '--prefix', prefix, ...packages],
        },
      ],
      holdsPrograms,
    );
  } catch (error) {
    console.error(
      `That failed (${/** @type {Error} */ (error).message}). Check that npm can reach its registry.`,
    );
    process.exit(1);
  }
}
