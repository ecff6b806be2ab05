import { once } from 'node:events';
import { cp, mkdir, mkdtemp, readdir, rm, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';

const AS_NODE_20 = `data:text/javascript,Object.defineProperty(process.versions,'node',{value:'20.0.0'})`;

const CLI = `
const args = process.argv.slice(2);
process.on('SIGTERM', () => process.exit(42));
console.log(JSON.stringify({ args, path: process.env.PATH, pid: process.pid }));
if (args[0] === 'wait') setTimeout(() => console.log('outlived'), 20_000);
if (args[0] === 'fail') process.exitCode = 2;
`;

/** A stand-in for a package manager, which leaves a Node 24 at `root` under its --prefix. */
function installer({ root = '.', status = 0 } = {}) {
  return `#!/bin/sh
PATH=/usr/bin:/bin
while [ "$1" != --prefix ]; do shift; done
for last; do :; done
bin="$2/${root}/bin"
mkdir -p "$bin"
printf '#!/bin/sh\\n[ "$1" = --version ] && echo v24.0.0 || exec "%s" "$@"\\n' "${process.execPath}" > "$bin/node"
chmod +x "$bin/node"
exit ${status}
`;
}

async function machine(programs: Record<string, string> = { micromamba: installer() }) {
  const home = await mkdtemp(join(tmpdir(), 'amelia läuncher '));
  onTestFinished(() => rm(home, { recursive: true }));
  const put = async (path: string, content: string) => {
    await mkdir(dirname(join(home, path)), { recursive: true });
    await writeFile(join(home, path), content, { mode: 0o755 });
  };
  await cp(join(import.meta.dirname, '../bin'), join(home, 'bin'), { recursive: true });
  await put('package.json', '{"type":"module"}');
  await put('dist/cli.js', CLI);
  for (const [name, script] of Object.entries(programs)) await put(`programs/${name}`, script);

  const env = { PATH: join(home, 'programs'), XDG_CACHE_HOME: join(home, 'cache') };
  const node = (...args: string[]) =>
    execa(process.execPath, args, { cwd: home, env, extendEnv: false, reject: false });
  return {
    home,
    put,
    path: env.PATH,
    cached: async () =>
      (await readdir(join(home, 'cache/amelia'))).filter((name) => name.startsWith('node-')),
    onNode24: (...args: string[]) => node('bin/amelia.js', ...args),
    onNode20: (...args: string[]) => node('--import', AS_NODE_20, 'bin/amelia.js', ...args),
  };
}

it('runs in the same process on Node 24', async () => {
  const amelia = (await machine({})).onNode24('status');
  expect(JSON.parse((await amelia).stdout)).toMatchObject({ args: ['status'], pid: amelia.pid });
});

it('keeps compiled code in the cache folder, and runs without one', async () => {
  const [usual, blocked] = await Promise.all([machine({}), machine({})]);
  await blocked.put('cache', 'a file');
  for (const { onNode24 } of [usual, blocked])
    expect(await onNode24()).toMatchObject({ exitCode: 0, stderr: '' });
  const kept = await readdir(join(usual.home, 'cache/amelia/compiled'), { recursive: true });
  expect(kept.length).toBeGreaterThan(1);
});

it('keeps the compiled code of the latest three builds, and removes the rest', async () => {
  const { home, put, onNode24 } = await machine({});
  const cache = join(home, 'cache/amelia/compiled');
  for (const [seconds, build] of ['c-oldest', 'b-older', 'a-old'].entries()) {
    await put(`cache/amelia/compiled/${build}/entry`, '');
    await utimes(join(cache, build), seconds, seconds);
  }
  const current = expect.stringContaining(process.version);

  await onNode24();
  await onNode24();
  expect((await readdir(cache)).sort()).toEqual(['a-old', 'b-older', current]);

  await put('dist/cli.js', `${CLI}// Built again.`);
  await onNode24();
  expect((await readdir(cache)).sort()).toEqual(['a-old', current, current]);
});

it('says how to build when there is no build', async () => {
  const { home, onNode24 } = await machine();
  await rm(join(home, 'dist'), { recursive: true });
  expect(await onNode24()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('npm run build') });
});

it('installs Node 24 once, and passes on arguments, PATH and exit status unchanged', async () => {
  const { onNode20, path } = await machine();
  expect(await onNode20()).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/^.*installing.*$/) });

  const second = await onNode20('fail', 'two words', '--help');
  expect(second).toMatchObject({ exitCode: 2, stderr: '' });
  expect(JSON.parse(second.stdout)).toMatchObject({ args: ['fail', 'two words', '--help'], path });
});

it('goes on to npm when micromamba fails, and keeps nothing of the failure', async () => {
  const { onNode20, cached } = await machine({
    micromamba: installer({ status: 1 }),
    npm: installer({ root: 'node_modules/${last%@*}' }),
  });
  expect((await onNode20()).exitCode).toBe(0);
  expect(await cached()).toHaveLength(2);
});

it('says what to do when nothing can install Node 24', async () => {
  const { onNode20 } = await machine({});
  expect(await onNode20()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/Install Node 24 and try again\.$/),
  });
});

it('replaces a half-finished installation', async () => {
  const { onNode20, put } = await machine();
  await put('cache/amelia/node-24/bin/node', '');
  expect((await onNode20()).exitCode).toBe(0);
  expect(await onNode20()).toMatchObject({ exitCode: 0, stderr: '' });
});

it('keeps one copy when several first runs race', async () => {
  const { onNode20, cached } = await machine();
  const runs = await Promise.all([onNode20(), onNode20(), onNode20()]);
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  expect(await cached()).toHaveLength(2);
});

it.each([
  ['SIGTERM', { exitCode: 42 }],
  ['SIGINT', { signal: 'SIGINT' }],
  ['SIGKILL', { signal: 'SIGKILL' }],
] as const)('leaves no process behind after %s', async (signal, ending) => {
  const amelia = (await machine()).onNode20('wait');
  await once(amelia.stdout, 'data');
  amelia.kill(signal);
  // The result comes only when every process that holds the output pipe has ended.
  expect(await amelia).toMatchObject({ ...ending, stdout: expect.not.stringContaining('outlived') });
});
