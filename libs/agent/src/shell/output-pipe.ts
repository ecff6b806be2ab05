import { execFileSync } from 'node:child_process';
import { closeSync, constants, existsSync, openSync, readSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';

/** No pipe holds more, so anything beyond it was written after the shell had exited. */
const PIPE_CAPACITY_BYTES = 1024 * 1024;
const scratch = Buffer.allocUnsafe(64 * 1024);

export interface OutputPipe {
  /** For the command's stdout and stderr alike, which keeps their order. */
  readonly writeFd: number;
  read(onData: (chunk: Buffer) => void): void;
  /** Call once the shell has exited. Collects what is left, without waiting for background processes. */
  finish(): void;
}

/**
 * A named pipe, since Node's own pipes are sockets: `echo > /dev/stderr` fails on those, and they
 * cannot be emptied at once when the shell exits.
 */
export function openOutputPipe(path: string): OutputPipe {
  if (!existsSync(path)) execFileSync('mkfifo', ['-m', '600', path]);
  const readFd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writeFd = openSync(path, constants.O_WRONLY);
  const reader = new Socket({ fd: readFd, writable: false });
  let onData: (chunk: Buffer) => void = () => {};
  return {
    writeFd,
    read(listener) {
      reader.on('data', (onData = listener));
    },
    finish() {
      closeSync(writeFd);
      if (drain(readFd, onData) === 'closed') {
        reader.destroy();
        return;
      }
      // A background process keeps this pipe, and must not block on it. The next command gets a new one.
      reader.off('data', onData).resume().unref();
      rmSync(path, { force: true });
    },
  };
}

function drain(fd: number, onData: (chunk: Buffer) => void): 'closed' | 'held' {
  try {
    for (let total = 0; total <= PIPE_CAPACITY_BYTES;) {
      const bytes = readSync(fd, scratch);
      if (bytes === 0) return 'closed';
      onData(Buffer.from(scratch.subarray(0, bytes)));
      total += bytes;
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
  }
  return 'held';
}
