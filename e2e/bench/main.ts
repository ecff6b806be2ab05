// `npm run bench -- [NAME...] [--without NAME] [--short] [--both-databases]`.
// Each benchmark is a folder here, and a process of its own.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { machine } from './support/machine.ts';

const BENCHMARKS = [
  'steps',
  'first-token',
  'horizon',
  'large-repository',
  'tasks',
  'start',
  'later-jobs',
  'webhooks',
  'many-workflows',
  'events',
  'workers',
  'export',
  'library',
  'console',
  'cluster',
];

const ON_CLUSTER = [process.execPath, join(import.meta.dirname, '../cluster-tests/support/main.ts')];

const { values, positionals: named } = parseArgs({
  allowPositionals: true,
  options: {
    short: { type: 'boolean', default: false },
    'both-databases': { type: 'boolean', default: false },
    without: { type: 'string', multiple: true, default: [] },
  },
});
const unknown = [...named, ...values.without].find((name) => !BENCHMARKS.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${BENCHMARKS.join(', ')}.`);
  process.exit(2);
}

console.log(machine());
if (values.short) console.log('A short run tries the methods. Its times are not judged.');
const failed: string[] = [];
for (const name of named.length > 0 ? named : BENCHMARKS) {
  if (!values.without.includes(name) && !(await passes(name))) failed.push(name);
}
console.log(
  failed.length > 0 ? `\nMissed a target, or failed: ${failed.join(', ')}.` : '\nNo target missed.',
);
process.exitCode = failed.length > 0 ? 1 : 0;

async function passes(name: string): Promise<boolean> {
  const benchmark = [
    process.execPath,
    join(import.meta.dirname, name, 'main.ts'),
    ...(['short', 'both-databases'] as const).flatMap((flag) => (values[flag] ? `--${flag}` : [])),
  ];
  const [program = '', ...programArgs] = name === 'cluster' ? [...ON_CLUSTER, ...benchmark] : benchmark;
  const { failed } = await execa(program, programArgs, { stdio: 'inherit', reject: false });
  return !failed;
}
