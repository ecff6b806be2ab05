import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { VERSION } from '@amelia/contracts';
import { execa } from 'execa';
import { load } from 'js-yaml';
import { expect, it, onTestFinished } from 'vitest';
import { program } from '../cluster/programs.ts';
import { CHECKOUT } from './support/releases.ts';

it("packages a chart that has this version, and runs this version's image", async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'amelia-chart-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const helm = async (...args) =>
    (await execa(program('helm'), args, { cwd, env: { HOME: cwd }, extendEnv: false })).stdout;
  const archive = `amelia-${VERSION}.tgz`;

  await helm('package', join(CHECKOUT, 'charts/amelia'));

  expect(load(await helm('show', 'chart', archive))).toMatchObject({ version: VERSION, appVersion: VERSION });
  const rendered = await helm('template', 'amelia', archive);
  expect([...new Set(rendered.match(/(?<=image"?: ?"?)amelia:[\w.-]+/g))]).toEqual([`amelia:${VERSION}`]);
});
