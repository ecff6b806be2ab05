import { messageOf, type Reply, type ToolCall, type ToolResult } from '@amelia/contracts';
import type { Budget } from '../context/budget.ts';
import { isReferringTool, type Referral, referralIn } from './referrals.ts';
import { shownOutput } from './shown-output.ts';
import type { Tool, ToolOutput } from './tool.ts';

const CUT_OFF =
  'Not run: your reply hit the output limit in the middle of this call. Work in smaller pieces: ' +
  'for a long file, write the first part and add the rest with further calls.';

type Calls = Pick<Reply, 'tool_calls' | 'stop'>;

/** Answers any call that a model may make with exactly one result. */
export class Toolbox {
  readonly #tools: Map<string, Tool>;
  readonly #budget: Budget;
  readonly #signal: AbortSignal | undefined;

  /** The signal ends a command that is running. */
  constructor(tools: readonly Tool[], budget: Budget, signal?: AbortSignal) {
    this.#tools = new Map(tools.map((tool) => [tool.definition.name, tool]));
    this.#budget = budget;
    this.#signal = signal;
  }

  prepare(): void {
    for (const tool of this.#tools.values()) tool.prepare?.();
  }

  changesFiles(call: ToolCall, reply: Reply): boolean {
    return !reasonNotToRun(call, reply) && (this.#tools.get(call.name)?.changesFiles ?? false);
  }

  /** What the call asks of a person or the Oracle, if it is one that may do so. */
  referral(call: ToolCall, reply: Calls): Referral | null {
    return this.#tools.has(call.name) && !reasonNotToRun(call, reply) ? referralIn(call) : null;
  }

  /** For a call that comes by itself, with no reply around it. */
  runAlone(call: ToolCall): Promise<ToolResult> {
    return this.run(call, { tool_calls: [call], stop: 'end' });
  }

  async run(call: ToolCall, reply: Calls): Promise<ToolResult> {
    const shownChars = this.#budget.toolOutputChars(reply.tool_calls.length);
    const { text, isError = false, act } = await this.#output(call, reply, shownChars);
    const { shown, ...record } = shownOutput(text, shownChars);
    return {
      type: 'tool_result',
      call_id: call.id,
      content: shown,
      is_error: isError,
      ...(act && { act }),
      ...record,
    };
  }

  async #output(call: ToolCall, reply: Calls, shownChars: number): Promise<ToolOutput> {
    const reason = reasonNotToRun(call, reply);
    if (reason) return { text: reason, isError: true };
    const tool = this.#tools.get(call.name);
    if (!tool) {
      const offered = [...this.#tools.keys()].join(', ');
      return { text: `There is no tool ${JSON.stringify(call.name)}. You have: ${offered}.`, isError: true };
    }
    try {
      return await tool.run(call.arguments, shownChars, this.#signal);
    } catch (error) {
      return { text: messageOf(error), isError: true };
    }
  }
}

export function errorResult(call: ToolCall, content: string): ToolResult {
  return { type: 'tool_result', call_id: call.id, content, is_error: true };
}

export function reasonNotToRun(call: ToolCall, reply: Calls): string | null {
  if (reply.stop === 'refusal' || reply.stop === 'malformed')
    return 'Not run: the provider stopped this reply before it was complete.';
  const earlier = reply.tool_calls.slice(0, reply.tool_calls.indexOf(call));
  if (call.name.startsWith('submit_') && earlier.some(({ name }) => isReferringTool(name))) {
    return 'Not run: you wrote this before you had the answer. Read it, then submit.';
  }
  // Arguments that were cut off can still be valid JSON.
  return reply.stop === 'length' && call === reply.tool_calls.at(-1) ? CUT_OFF : null;
}
