#!/usr/bin/env node
import { existsSync } from 'node:fs';

if (!existsSync(new URL('../dist/cli.js', import.meta.url))) {
  console.error('Amelia is not built yet. Run `npm run build` in its folder.');
  process.exit(1);
} else if (Number.parseInt(process.versions.node) >= 24) {
  await import('./run-cli.js');
} else {
  const { relaunch } = await import('./relaunch.js');
  await relaunch(process.argv.slice(2));
}
