import { cpSync, globSync, linkSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { Installation } from '../support/installation.ts';
import { CHECKOUT } from '../support/program.ts';
import { takenPort } from '../support/taken-port.ts';

let amelia, server;
const inCopy = (path) => join(amelia.folder, 'copy', path);
const addresses = () => server.stdout.match(/(?<=ready at )\S+/g) ?? [];
const readiness = async (address) => (await fetch(`${address}/api/health/ready`)).status;

async function rebuild() {
  renameSync(inCopy('dist'), inCopy('built'));
  await server.prints(/Waiting for the build to end/);
  utimesSync(inCopy('built/cli.js'), new Date(), new Date());
  renameSync(inCopy('built'), inCopy('dist'));
}

// Other suites run on the checkout's own build meanwhile.
beforeAll(async () => {
  amelia = await Installation.create({ layout: 'embedded' });
  for (const name of ['bin', 'dist', 'package.json'])
    cpSync(join(CHECKOUT, name), inCopy(name), { recursive: true });
  symlinkSync(join(CHECKOUT, 'node_modules'), inCopy('node_modules'));
  amelia.command = [process.execPath, inCopy('bin/amelia.js')];
});
afterAll(async () => {
  await server?.end('SIGTERM');
  await amelia?.remove();
});

describe('server --reload', () => {
  it('can tell a finished build by cli.js, which is written last', () => {
    const writtenAt = (file) => statSync(join(CHECKOUT, file)).mtimeMs;
    const programs = globSync('dist/*.{js,mjs}', { cwd: CHECKOUT });
    expect(programs).toContain('dist/runner.js');
    expect(programs.filter((file) => writtenAt(file) > writtenAt('dist/cli.js'))).toEqual([]);
  });

  it('starts again after a build, and not for a hard link to its code', async () => {
    server = amelia.launch(['server', '--reload', '--port', '0']);
    const first = await eventually('the server', () => {
      linkSync(inCopy('dist/cli.js'), inCopy('link'));
      rmSync(inCopy('link'));
      return addresses()[0];
    });
    expect(await readiness(first)).toBe(200);

    await rebuild();
    expect(await readiness(await eventually('the second server', () => addresses()[1]))).toBe(200);
    expect(await server.end('SIGINT')).toMatchObject({ status: 0, stderr: '' });
    expect(addresses()).toHaveLength(2);
  });

  it('tries a server that has failed again after the next build', async () => {
    await using taken = await takenPort();
    server = amelia.launch(['server', '--reload', '--port', String(taken.port)]);
    await server.prints(/The server has failed/);
    expect(server.stderr).toMatch(/is in use/);

    await rebuild();
    await server.prints(/(The server has failed[^]*){2}/);
    expect((await server.end('SIGTERM')).status).toBe(1);
  });
});
