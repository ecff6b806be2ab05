import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { statedVersions } from './version.js';

const root = join(import.meta.dirname, '..');
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

function copy() {
  const folder = mkdtempSync(join(tmpdir(), 'amelia-version-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const entry of [...statedVersions(root)[version], 'tools'])
    cpSync(join(root, entry), join(folder, entry), { recursive: true });
  return folder;
}

const raise = (folder, to) =>
  execa(process.execPath, [join(folder, 'tools/raise-version.js'), to], { reject: false });

it('has one version for the package, the images and the chart', () => {
  expect(statedVersions(root)).toEqual({ [version]: expect.arrayContaining(['k8s/Dockerfile']) });
});

it('names the file whose version differs', () => {
  const folder = copy();
  writeFileSync(join(folder, 'charts/amelia/Chart.yaml'), 'version: 99.0.0\n');
  expect(statedVersions(folder)).toMatchObject({
    '99.0.0': ['charts/amelia/Chart.yaml'],
    none: ['charts/amelia/Chart.yaml'],
  });
});

it("raises them all with one command, and no dependency's", async () => {
  const folder = copy();
  expect((await raise(folder, '99.1.0-rc.1')).exitCode).toBe(0);
  expect(statedVersions(folder)).toEqual({ '99.1.0-rc.1': statedVersions(root)[version] });
  expect(readFileSync(join(folder, 'package-lock.json'), 'utf8').match(/99\.1\.0-rc/g)).toHaveLength(2);
});

it.each(['', 'v1.2.0', '1.2', '1.2.0+build', '$&'])('refuses "%s" as a version', async (wrong) => {
  expect(await raise(copy(), wrong)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('such as 1.2.0'),
  });
});
