// Installs the PostgreSQL and Valkey that e2e/support/servers.ts starts.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cachePath } from '../bin/cache-path.js';
import { condaForge, install } from '../bin/install.js';

const folder = cachePath('servers');

/** @param {string} root */
function holdsServers(root) {
  return ['bin/postgres', 'bin/valkey-server', 'share/extension/vector.control'].every((file) =>
    existsSync(join(root, file)),
  );
}

if (!holdsServers(folder)) {
  console.error(`Installing PostgreSQL, pgvector and Valkey from conda-forge in ${folder}.`);
  try {
    install(folder, [condaForge('postgresql', 'pgvector', 'valkey-server')], holdsServers);
  } catch (error) {
    console.error(
      `That failed (${/** @type {Error} */ (error).message}). ` +
        'Check that micromamba is installed, or set AMELIA_TEST_SERVERS to a bin folder that has both servers.',
    );
    process.exit(1);
  }
}
