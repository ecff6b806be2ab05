// The root package's scripts. Each works in a fresh clone, also where the machine's Node is older than 24.
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { exitAs, runChild } from '../bin/child.js';
import { requireNode24 } from '../bin/node-24.js';
import { relaunch } from '../bin/relaunch.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const [name = '', ...args] = process.argv.slice(2);
const toolPath = [dirname(requireNode24()), join(root, 'node_modules/.bin'), process.env.PATH].join(
  delimiter,
);

/** Every unit test, and whole workflows on the built product. The other end-to-end tests take minutes more. */
const QUICK_TESTS = ['apps/', 'libs/', 'tools/', 'e2e/scripted-model/', 'e2e/tests/workflow.test.ts'];

/** @type {Record<string, () => Promise<void>>} */
const scripts = {
  build,
  async start() {
    await build();
    undoNpmSetup();
    await relaunch(['dev', ...args]);
  },
  async test() {
    await build();
    await vitest(args.length > 0 ? args : QUICK_TESTS);
  },
  async 'test:e2e'() {
    await build();
    await vitest(['--project', 'e2e', ...args]);
  },
  async 'test:servers'() {
    await build();
    await vitest(['--project', 'e2e', ...args], { AMELIA_E2E_SETUP: 'servers' });
  },
  async 'test:browser'() {
    await build();
    await vitest(['--project', 'browser', ...args]);
  },
  async 'test:clis'() {
    await build();
    await vitest(['--project', 'clis', ...args]);
  },
  async 'test:sandboxes'() {
    await build();
    await vitest(['--project', 'sandboxes', ...args]);
  },
  async 'test:release'() {
    await build();
    await vitest(['--project', 'release', ...args]);
  },
  async 'release:keep'() {
    await build();
    await run(['node', 'e2e/release-tests/keep.ts', ...args]);
  },
  async screenshots() {
    await build();
    await run(['node', 'e2e/screenshots/main.ts']);
  },
  async lint() {
    // Without a cached project graph, ESLint skips the rule on module boundaries.
    await run(['nx', 'show', 'projects'], { stdout: 'ignore' });
    await run(['eslint', '--max-warnings', '0', '.']);
    await run(['oxlint', '--type-aware', '--deny-warnings', '.']);
    await run(['prettier', '--check', '.']);
  },
  async typecheck() {
    await run(['tsc', '-p', 'tsconfig.source.json']);
    await run(['tsc', '-p', 'apps/console/tsconfig.source.json']);
    await run(['tsc', '-p', 'e2e/bench/console']);
  },
  'dev:console': () => run(['vite', 'apps/console', ...args]),
  format: () => run(['prettier', '--write', '--log-level', 'warn', '.']),
  async chaos() {
    await build();
    await run(['node', 'e2e/chaos/main.ts', ...args]);
  },
  cluster: () => run(['setpriv', '--pdeathsig', 'TERM', 'node', 'e2e/cluster/main.ts', ...args]),
  'cluster:trial': () => onCluster(['node', 'e2e/cluster-tests/trial.ts', ...args]),
  'test:cluster': () => onCluster(['vitest', 'run', '--project', 'cluster', ...args]),
  async recall() {
    await build();
    await run(['node', 'e2e/recall/main.ts', ...args]);
  },
  async bench() {
    await build();
    await run(['node', 'e2e/bench/main.ts', ...args]);
  },
};

const script = scripts[name];
if (!script) {
  console.error(`There is no script "${name}". Choose from: ${Object.keys(scripts).join(', ')}.`);
  process.exit(2);
}
// npm writes this file last, so an interrupted installation is done again.
if (!existsSync(join(root, 'node_modules/.package-lock.json'))) {
  console.error('Installing dependencies with `npm ci`.');
  await run(
    ['npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'],
    {
      stdout: 'ignore',
    },
  );
}
await script();

async function build() {
  // Suites that run side by side share one build.
  if (process.env.AMELIA_TEST_BUILT) return;
  await run(['rolldown', '-c'], { stdout: 'ignore' });
  // Second, since rolldown empties dist.
  await run(['vite', 'build', 'apps/console'], { stdout: 'ignore', env: { NODE_ENV: 'production' } });
}

/**
 * Tests start the same programs hundreds of times, so they keep what Node has compiled. Benchmarks do not.
 *
 * @param {string[]} selection
 * @param {NodeJS.ProcessEnv} [env]
 */
function vitest(selection, env) {
  const NODE_COMPILE_CACHE = join(root, 'node_modules/.cache/node');
  return run(['vitest', 'run', ...selection], { env: { NODE_COMPILE_CACHE, ...env } });
}

/** @param {string[]} command */
async function onCluster(command) {
  await build();
  await run(['node', 'e2e/cluster-tests/support/main.ts', ...command]);
}

/**
 * Runs a tool on Node 24, and exits if it fails.
 *
 * @param {[string, ...string[]]} command
 * @param {{ env?: NodeJS.ProcessEnv, stdout?: 'inherit' | 'ignore' }} [options]
 */
async function run([program, ...programArgs], { env, stdout = 'inherit' } = {}) {
  const ending = await runChild(program, programArgs, {
    cwd: root,
    env: { ...process.env, ...env, PATH: toolPath },
    stdio: ['inherit', stdout, 'inherit'],
  });
  if (ending.code !== 0) exitAs(ending);
}

/** npm moves to the package's folder, and puts its tools on PATH, ending with node-gyp, ahead of the user's. */
function undoNpmSetup() {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  process.env.PATH = folders
    .slice(folders.findIndex((folder) => folder.endsWith('node-gyp-bin')) + 1)
    .join(delimiter);
  process.chdir(process.env.INIT_CWD ?? '.');
}
