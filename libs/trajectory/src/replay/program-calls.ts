import { shellWord } from '@amelia/contracts';
import { z } from 'zod';

export interface Call {
  readonly tool: string;
  readonly arguments: Record<string, unknown>;
}

/** A program names files by their full path, in a sandbox that is long gone. */
const OLD_CHECKOUT = /^\/.*?\/checkout\/repository(\/|$)/s;
/** As long as Claude Code lets a command run. */
const TIMEOUT_SECONDS = 600;
/** Stands in a plan for the folder of the replay's checkout, which does not exist yet. */
const CHECKOUT = '%CHECKOUT%';
const NEEDS_NO_QUOTES = /^[\w/.+-]+$/;

const pathSchema = z.string().transform((path) => path.replace(OLD_CHECKOUT, ''));

const commandSchema = z
  .object({ command: z.string(), cwd: pathSchema.optional(), run_in_background: z.unknown().optional() })
  .transform(({ command, cwd, run_in_background }) => {
    const placed = cwd ? `cd -- ${shellWord(cwd)} && ${command}` : command;
    return [bash(run_in_background === true ? `( ${placed}\n) &` : placed)];
  });

function onFile(tool: string): z.ZodType<Call[]> {
  return z
    .looseObject({ file_path: pathSchema })
    .transform(({ file_path: path, ...rest }) => [{ tool, arguments: { ...rest, path } }]);
}

const changeSchema = z.union([
  z
    .object({ kind: z.literal('add'), path: pathSchema, content: z.string() })
    .transform(({ path, content }): Call => ({ tool: 'write_file', arguments: { path, content } })),
  z
    .object({ kind: z.literal('delete'), path: pathSchema })
    .transform(({ path }) => bash(`rm -- ${shellWord(path)}`)),
  z
    .object({ path: pathSchema, unified_diff: z.string(), move_path: pathSchema.nullish() })
    .transform(({ path, unified_diff, move_path }) => {
      const patch = `--- a/${path}\t\n+++ b/${path}\t\n${unified_diff}`;
      const edit = unified_diff && `printf %s ${shellWord(patch)} | git apply --unidiff-zero`;
      const to = move_path && shellWord(`./${move_path}`);
      const move = to && `mkdir -p "$(dirname ${to})" && mv -- ${shellWord(path)} ${to}`;
      return bash([edit, move].filter(Boolean).join(' && '));
    }),
]);

/** The tools of Claude Code and Codex that Amelia has the equal of. */
const EQUALS = new Map<string, z.ZodType<Call[]>>([
  ['Bash', commandSchema],
  ['Write', onFile('write_file')],
  ['Edit', onFile('edit_file')],
  ['command_execution', commandSchema],
  ['file_change', z.object({ changes: z.array(changeSchema) }).transform(({ changes }) => changes)],
]);

/** An agent program's call as calls of Amelia's own tools, if it is one and enough of it is on record. */
export function translated({ tool, arguments: input }: Call): Call[] | undefined {
  return EQUALS.get(tool)?.safeParse(input).data;
}

/** A command that names the old checkout, as in `cd FOLDER && make`, is to work on the new one. */
export function outOf(oldCheckout: string | undefined, call: Call): Call {
  return oldCheckout ? withFolder(call, oldCheckout, CHECKOUT) : call;
}

/** The command may not have quoted its folder. `.` is safe anywhere, but right only until a `cd`. */
export function into(newCheckout: string, call: Call): Call {
  return withFolder(call, CHECKOUT, NEEDS_NO_QUOTES.test(newCheckout) ? newCheckout : '.');
}

function withFolder(call: Call, from: string, to: string): Call {
  const { command } = call.arguments;
  if (typeof command !== 'string') return call;
  return { ...call, arguments: { ...call.arguments, command: command.replaceAll(from, to) } };
}

/** A program refuses edits that Amelia's tools would make, such as one to a file that it has not read. */
export function isProgramsEdit({ tool }: Call): boolean {
  return EQUALS.has(tool) && EQUALS.get(tool) !== commandSchema;
}

function bash(command: string): Call {
  return { tool: 'bash', arguments: { command, timeout_seconds: TIMEOUT_SECONDS } };
}
