import { messageOf, type ToolDefinition, type TreeAct, validationError } from '@amelia/contracts';
import { z } from 'zod';

export interface ToolOutput {
  readonly text: string;
  readonly isError?: boolean;
  readonly act?: TreeAct;
}

export interface Tool {
  readonly definition: ToolDefinition;
  /** Whether a call needs a checkpoint after it, and must be repeated if that is lost. */
  readonly changesFiles: boolean;
  /** Called while the model thinks, for work that would otherwise delay a call. */
  readonly prepare?: () => void;
  /** What it throws becomes an error result. Text beyond `shownChars` reaches only the record. */
  run(rawArguments: string, shownChars: number, signal?: AbortSignal): Promise<ToolOutput>;
}

interface ToolSpec<Input> {
  readonly name: string;
  readonly description: string;
  readonly input: z.ZodType<Input>;
  readonly changesFiles: boolean;
  readonly prepare?: () => void;
  run(input: Input, shownChars: number, signal?: AbortSignal): Promise<ToolOutput> | ToolOutput;
}

export function defineTool<Input>(spec: ToolSpec<Input>): Tool {
  const { $schema, ...parameters } = z.toJSONSchema(spec.input, { io: 'input' });
  const names = Object.keys(parameters.properties ?? {});
  const usage = names.map((name) => (parameters.required?.includes(name) ? name : `${name}?`)).join(', ');
  return {
    definition: { name: spec.name, description: spec.description, parameters },
    changesFiles: spec.changesFiles,
    prepare: spec.prepare,
    async run(rawArguments, shownChars, signal) {
      let input: Input;
      try {
        input = parseArguments(spec.input, rawArguments);
      } catch (error) {
        const problem = error instanceof SyntaxError ? 'are not valid JSON' : 'are wrong';
        const text = `The arguments ${problem} (${messageOf(error)}). Call ${spec.name} with { ${usage} }.`;
        return { text, isError: true };
      }
      return spec.run(input, shownChars, signal);
    },
  };
}

export function parseArguments<Input>(schema: z.ZodType<Input>, rawArguments: string): Input {
  const parsed = schema.safeParse(JSON.parse(rawArguments.trim() || '{}'));
  if (!parsed.success) throw validationError(parsed.error.issues);
  return parsed.data;
}
