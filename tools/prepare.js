// Builds Amelia for an install from a git URL, where npm runs `prepare` and not `prepack`.
import { existsSync, lstatSync, mkdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { exitAs, runChild } from '../bin/child.js';

const { npm_config_global: isGlobal, npm_config_global_prefix: prefix = '', ...env } = process.env;

if (env._PACOTE_NO_PREPARE_) {
  // npm first runs an install inside its clone. That inherits --global, and so puts a link to the clone where the
  // package is about to be unpacked. The bundled dependency in package.json keeps the two from happening at once.
  const target = join(prefix, 'lib/node_modules/amelia');
  if (isGlobal && lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink()) {
    unlinkSync(target);
    mkdirSync(target);
  }
} else if (env.npm_package_resolved && !existsSync('dist/console')) {
  // Then it packs the clone. A plain `npm install` in a checkout has no such variable, and builds nothing.
  exitAs(await runChild(process.execPath, ['tools/run.js', 'build'], { env, stdio: ['ignore', 2, 2] }));
}
