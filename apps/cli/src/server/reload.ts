import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { print } from '../terminal/output.ts';
import { stopRequested } from './signals.ts';

const LOOK_EVERY_MS = 250;

/**
 * Runs the same command in a child process, once for each build. Node's watch mode will not do: it loses the files
 * that a build removes, and takes a new hard link to one for a change.
 */
export async function serveWithReload(): Promise<void> {
  const { resolve } = createRequire(import.meta.url);
  const command = [resolve('#launcher'), ...process.argv.slice(2).filter((word) => word !== '--reload')];
  // A build removes this file first, and writes it last.
  const bundle = resolve('#cli');
  const builtAt = (): number | undefined => statSync(bundle, { throwIfNoEntry: false })?.mtimeMs;
  const stopping = new AbortController();
  void stopRequested().then(() => stopping.abort());

  while (!stopping.signal.aborted) {
    const build = builtAt();
    if (build === undefined) print('Waiting for the build to end.');
    await using _server = build === undefined ? null : startServer(command);
    while (!stopping.signal.aborted && builtAt() === build) await sleep(LOOK_EVERY_MS);
  }
}

function startServer(command: string[]): AsyncDisposable {
  const server = spawn(process.execPath, command, { stdio: 'inherit' });
  const ended = once(server, 'exit').then(() => {
    process.exitCode = server.exitCode ?? 0;
    if (server.exitCode !== 0 && !server.killed)
      print('The server has failed. It starts again after the next build.');
  });
  return {
    [Symbol.asyncDispose]() {
      server.kill();
      return ended;
    },
  };
}
