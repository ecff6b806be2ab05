import { z } from 'zod';
import type { CommandResult, Shell } from '../shell/shell.ts';
import { defineTool, type Tool } from './tool.ts';

const DEFAULT_TIMEOUT_SECONDS = 120;
const MAX_TIMEOUT_SECONDS = 3_600;
/** Linux passes no single argument of 128 KiB or more. */
const MAX_COMMAND_BYTES = 128_000;

const input = z.object({
  command: z
    .string()
    .refine((command) => !command.includes('\0'), 'a command cannot hold a NUL character')
    .refine((command) => Buffer.byteLength(command) <= MAX_COMMAND_BYTES, 'too long; split it up'),
  timeout_seconds: z
    .number()
    .positive()
    .nullish()
    .describe(`Default ${DEFAULT_TIMEOUT_SECONDS}, at most ${MAX_TIMEOUT_SECONDS}`),
});

export function bashTool(shell: Shell, directory: string): Tool {
  return defineTool({
    name: 'bash',
    description:
      'Runs a command in a fresh shell at the repository root, with no input or terminal: `cd` and ' +
      'variables do not carry over. Of long output you see the start and the end. A process started ' +
      'with `&` lives until your job ends; send its output to a file.',
    input,
    changesFiles: true,
    prepare: () => shell.prepare(directory),
    async run({ command, timeout_seconds }, shownChars, signal) {
      const timeoutSeconds = Math.min(timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS);
      const result = await shell.run({ command, directory, timeoutSeconds, signal });
      const notes = [
        result.output.length > shownChars &&
          `[The output was ${result.outputBytes} bytes. Narrow it with grep, head or tail.]`,
        exitNote(result, timeoutSeconds),
      ].filter(Boolean);
      const text = [result.output, ...notes].filter(Boolean).join('\n');
      return { text: text || '(no output)', isError: result.exitCode !== 0 };
    },
  });
}

function exitNote({ exitCode, timedOut }: CommandResult, timeoutSeconds: number): string | null {
  if (timedOut) return `[The command timed out after ${timeoutSeconds} s and was killed.]`;
  if (exitCode === null) return '[The command was killed by a signal.]';
  return exitCode === 0 ? null : `[Exit code ${exitCode}]`;
}
