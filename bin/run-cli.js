import { enableCompileCache } from 'node:module';
import { cachePath } from './cache-path.js';

try {
  enableCompileCache(cachePath('compiled'));
} catch {
  // A container's user may have no home. Then every start compiles.
}

await import(new URL('../dist/cli.js', import.meta.url).href);
