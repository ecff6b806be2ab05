import { execFile } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { AmeliaError, messageOf } from '@amelia/contracts';
import { OLDEST_GIT } from '@amelia/workspace';

export async function createSampleRepository(
  directory: string,
  files: Record<string, string>,
): Promise<void> {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(directory, path)), { recursive: true });
    await writeFile(join(directory, path), content);
  }
  // None of the user's own git settings, such as hooks or signing.
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  const identity = ['-c', 'user.name=Amelia', '-c', 'user.email=amelia@localhost'];
  try {
    for (const args of [
      ['init', '--initial-branch=main'],
      ['add', '.'],
      [...identity, 'commit', '-m', 'Add the sample'],
    ]) {
      await promisify(execFile)('git', args, { cwd: directory, env });
    }
  } catch (error) {
    throw new AmeliaError(
      'UNAVAILABLE',
      `The demo needs git ${OLDEST_GIT} or newer (${messageOf(error).split('\n')[0]}).`,
    );
  }
}
