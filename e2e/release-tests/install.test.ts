import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { VERSION } from '@amelia/contracts';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Workflow } from '../support/api.ts';
import { ingest } from '../support/ingest.ts';
import { Installation } from '../support/installation.ts';
import { Repository } from '../support/repository.ts';
import { CHECKOUT } from './support/releases.ts';
import { USERS_NODE, USERS_PATH, usersEnvironment } from '../support/user.ts';

const INSTALL_TIMEOUT_MS = 900_000;

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'amelia-install-')));
const source = join(folder, 'source');
const XDG_CACHE_HOME = join(folder, 'cache');
const npm = (cwd, ...args) =>
  execa('npm', [...args, '--prefer-offline'], {
    cwd,
    env: { ...usersEnvironment(), XDG_CACHE_HOME },
    extendEnv: false,
  });

beforeAll(() => {
  // A repository of the checkout as it stands, with no build. The checkout's own is never touched.
  const files = new Repository(CHECKOUT).git(
    '-c',
    'safe.directory=*',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  );
  for (const file of files.split('\0').filter((name) => name && existsSync(join(CHECKOUT, name))))
    cpSync(join(CHECKOUT, file), join(source, file));
  Repository.create(source, {});
  // The launcher finds this Node 24, and downloads none.
  mkdirSync(join(XDG_CACHE_HOME, 'amelia'), { recursive: true });
  symlinkSync(dirname(dirname(process.execPath)), join(XDG_CACHE_HOME, 'amelia/node-24'));
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

async function tarball() {
  const clone = join(folder, 'clone');
  new Repository(folder).git('clone', source, clone);
  // This saves a second `npm ci`. The install from git goes through the first.
  const [cwd, target] = [CHECKOUT, clone].map((root) => join(root, 'node_modules'));
  // Other suites change the caches meanwhile.
  const modules = readdirSync(cwd).filter((name) => !/^\.(cache|vite)/.test(name));
  const copy = (flags) => execa('cp', [flags, '--', ...modules, target], { cwd });
  mkdirSync(target);
  await copy('-al').catch(() => copy('-af'));
  await npm(clone, 'pack');
  const packed = join(folder, `amelia-${VERSION}.tgz`);
  cpSync(join(clone, `amelia-${VERSION}.tgz`), packed);
  rmSync(clone, { recursive: true });
  return packed;
}

describe.each([
  ["a bare npm pack's tarball", tarball],
  ['a git URL', () => `git+${pathToFileURL(source)}`],
])(`installed globally from %s, with Node ${USERS_NODE.major}`, (_, origin) => {
  let amelia;
  beforeAll(async () => {
    const prefix = mkdtempSync(join(folder, 'prefix-'));
    await npm(folder, 'install', '--global', '--prefix', prefix, await origin());
    const env = { PATH: USERS_PATH, XDG_CACHE_HOME, TMPDIR: prefix };
    amelia = await Installation.create({ layout: 'embedded', env, command: [join(prefix, 'bin/amelia')] });
  }, INSTALL_TIMEOUT_MS);
  afterAll(() => amelia?.remove());

  it('has this version, and runs the demo', async () => {
    expect(await amelia.cli(['--version'])).toMatchObject({ status: 0, stdout: `${VERSION}\n` });
    expect(await amelia.cli(['demo'])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/completed[^]*amelia\//),
    });
  });

  it('takes a workflow to its branch', async () => {
    await amelia.start();
    const repository = amelia.repository();
    const run = async (...args) => {
      const outcome = await amelia.cli(args, { cwd: repository.path });
      expect(outcome).toMatchObject({ status: 0 });
      return outcome.stdout;
    };
    await run(
      'config',
      'profile',
      'create',
      'dev',
      '--model',
      'scripted/model',
      '--test-command',
      'test -f task-1.txt',
      '--activate',
    );
    const workflow = new Workflow(
      amelia.api,
      JSON.parse(await run('start', 'TASK-1', '--title', 'Leave a note', '--json')).id,
    );
    await workflow.reaches('blocked');
    await run('approve');
    await workflow.reaches('completed');
    expect(repository.files('amelia/TASK-1')).toContain('task-1.txt');
  });

  it.each(['/', '/api/docs'])('serves %s with every file that it names', async (path) => {
    const url = new URL(path, amelia.urlsOf('api')[0]);
    const page = await (await fetch(url, { headers: { accept: 'text/html' } })).text();
    const files = page.match(/(?<=(src|href)=["'])[^"':]+\.(js|css)(?=["'])/g);
    expect(files).toContainEqual(expect.stringMatching(/\.js$/));
    for (const file of files) {
      const answer = await fetch(new URL(file, url));
      await answer.arrayBuffer();
      expect([answer.status, answer.headers.get('content-type')], file).toEqual([
        200,
        expect.stringMatching(/javascript|css/),
      ]);
    }
  });

  it('reads a document, which takes a program of its own', async () => {
    await amelia.api.request('PUT', '/knowledge/embeddings', { driver: 'none' });
    expect(await ingest(amelia, 'notes.md', Buffer.from('# Notes\n\nSome text.\n'))).toMatchObject({
      chunks: 1,
    });
  });
});
