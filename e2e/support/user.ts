import { spawnSync } from 'node:child_process';
import { delimiter, dirname } from 'node:path';

const folders = (process.env.PATH ?? '')
  .split(delimiter)
  .filter((folder) => !folder.includes('node_modules'));

function majorOfNodeIn(folder: string): number {
  const { stdout } = spawnSync(`${folder}/node`, ['--version'], { encoding: 'utf8' });
  return Number.parseInt(stdout?.slice(1));
}

/** The oldest Node on the PATH that Amelia supports, since that one has to hand over to another. */
export const USERS_NODE = [dirname(process.execPath), ...folders]
  .map((folder) => ({ folder, major: majorOfNodeIn(folder) }))
  .filter(({ major }) => major >= 20)
  .reduce((oldest, node) => (node.major < oldest.major ? node : oldest));

export const USERS_PATH = [USERS_NODE.folder, ...folders].join(delimiter);

/** This shell's, with its settings for the registry, and without what `npm run` and the tests have added. */
export function usersEnvironment(): NodeJS.ProcessEnv {
  const added =
    /^(npm_(?!config_(registry|cache|userconfig)$)|AMELIA_|VITEST|NODE_ENV$|NODE_PATH$|INIT_CWD$)/;
  const kept = Object.entries(process.env).filter(([name]) => !added.test(name));
  // So that no dependency's install script reports home, or downloads Node's headers.
  const offline = { SCARF_ANALYTICS: 'false', npm_config_nodedir: dirname(USERS_NODE.folder) };
  return { ...Object.fromEntries(kept), ...offline, PATH: USERS_PATH };
}
