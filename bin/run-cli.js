import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { cachePath } from './cache-path.js';

// An `import` would load all that the module puts off.
const { existsSync, readdirSync, rmSync, statSync } = process.getBuiltinModule('node:fs');

const CLI = new URL('../dist/cli.js', import.meta.url);
/** More than one, since a checkout and a global installation may take turns. */
const BUILDS_KEPT = 3;

try {
  cacheCompiledCode(cachePath('compiled'));
} catch {
  // A container's user may have no home. Then every start compiles.
}
await import(CLI.href);

/**
 * Node never removes an entry. So each build has a folder of its own, and its first start removes the oldest.
 *
 * @param {string} cache
 */
function cacheCompiledCode(cache) {
  const own = join(cache, `${process.version}-${Math.trunc(statSync(CLI).mtimeMs)}`);
  const isFirstStart = !existsSync(own);
  enableCompileCache(own);
  if (!isFirstStart || !existsSync(own)) return;

  const newestFirst = readdirSync(cache)
    .map((name) => join(cache, name))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const folder of newestFirst.slice(BUILDS_KEPT)) rmSync(folder, { recursive: true, force: true });
}
