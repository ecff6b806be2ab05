import { LEAST_THINKING_TOKENS } from '@amelia/contracts';

/** A shorter reply could hardly hold a tool call. */
const LEAST_OUTPUT_TOKENS = 256;

/** What a request asks of the model, beyond the text that can be seen in it. */
export interface Demands {
  /** For each reply, reasoning included. Null where it sets no limit that every server would keep. */
  outputTokens: number | null;
  /** The allowance for thinking, which must stay below that for all output. */
  thinkingTokens?: number | null;
  replies?: number;
  /** The encoded data of each image. */
  images: unknown[];
  /** Whether it holds a PDF, audio or anything else that may unfold into any number of tokens. */
  hasDocuments: boolean;
  /** Tools whose definitions the provider adds to the prompt. */
  providedTools?: number;
  /** Names the part of the request that is billed beyond one prompt and the output limit. */
  unbounded?: string | null;
}

export function positiveInteger(value: unknown): number | null {
  return Number.isSafeInteger(value) && Number(value) > 0 ? Number(value) : null;
}

export function leastOutputTokens({ outputTokens, thinkingTokens }: Demands): number {
  const least = LEAST_OUTPUT_TOKENS + (thinkingTokens ? LEAST_THINKING_TOKENS : 0);
  return Math.min(least, outputTokens ?? least);
}

/** Lowers an allowance for thinking so that an answer still fits after it. */
export function thinkingWithin(thinkingTokens: number, outputTokens: number): number {
  return Math.min(thinkingTokens, Math.max(LEAST_THINKING_TOKENS, outputTokens - LEAST_OUTPUT_TOKENS));
}
