import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { SUITE_LAYOUT } from './installation.ts';
import { CHECKOUT, Program } from './program.ts';

const TEMPLATES = join(CHECKOUT, 'node_modules/.cache/amelia-databases');

/** Provides the empty embedded database that each installation starts from. All suites of one build share it. */
export default async function setUp(): Promise<void> {
  if (SUITE_LAYOUT !== 'embedded') return;
  const build = String(Math.trunc((await stat(join(CHECKOUT, 'dist/cli.js'))).mtimeMs));
  const template = join(TEMPLATES, build);
  if (!existsSync(template)) {
    await removeOtherThan(build);
    await make(template);
  }
  process.env.AMELIA_E2E_DATABASE_TEMPLATE = template;
}

async function removeOtherThan(build: string): Promise<void> {
  await mkdir(TEMPLATES, { recursive: true });
  for (const name of await readdir(TEMPLATES))
    if (!name.startsWith(build)) await rm(join(TEMPLATES, name), { recursive: true, force: true });
}

/** It appears whole or not at all, since suites may start side by side. */
async function make(template: string): Promise<void> {
  const folder = await mkdtemp(`${template}-`);
  try {
    const { status, stderr } = await new Program(['config', 'profile', 'list'], {
      env: { AMELIA_DATA_DIR: folder },
    }).ended;
    if (status !== 0) throw new Error(`No database could be made: ${stderr}`);
    await rename(join(folder, 'database'), template).catch((error: unknown) => {
      if (!existsSync(template)) throw error;
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
