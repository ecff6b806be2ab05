import type { RecordedCall } from '@amelia/contracts';
import { promptTokens } from '@amelia/ledger';
import { isSubscription } from './metrics.ts';

interface Claim {
  /** The call that gave the reply, if the ledger has it. */
  readonly call: RecordedCall | undefined;
  /** Those before it, whose answers are in no journal. */
  readonly passedOver: RecordedCall[];
}

/**
 * Links a job's ledger rows to its replies, each row once. The proxy writes the one and the runner the other,
 * and a command-line agent passes no id between them. So a reply takes a row that was opened before it was
 * stored: the one with its count of tokens, or else the likeliest.
 */
export class UnclaimedCalls {
  readonly #calls: RecordedCall[];
  #takenOverAt = new Date(0);

  /** Oldest first. */
  constructor(calls: readonly RecordedCall[]) {
    this.#calls = [...calls];
  }

  /** What an earlier sandbox asked for is no answer to this one. */
  takenOver(at: Date): void {
    this.#takenOverAt = at;
  }

  claim(storedAt: Date, tokens: number | null): Claim {
    const later = this.#calls.findIndex(({ opened_at }) => opened_at > storedAt);
    const candidates = this.#calls.slice(0, later < 0 ? undefined : later);
    const passedOver = this.#calls.splice(0, indexOfBest(candidates, tokens, this.#takenOverAt) + 1);
    return { call: passedOver.pop(), passedOver };
  }

  rest(): RecordedCall[] {
    return this.#calls.splice(0);
  }
}

function indexOfBest(candidates: readonly RecordedCall[], tokens: number | null, since: Date): number {
  const exact = candidates.findIndex((call) => promptTokens(call) + call.output_tokens === tokens);
  if (exact >= 0) return exact;
  // Codex gives no counts, and may have begun its next call before its reply is stored.
  const answered = candidates.findIndex(
    (call) => call.opened_at >= since && !isSubscription(call) && !call.estimated && call.output_tokens > 0,
  );
  // A subscription's row sums up many replies, and is none's own.
  return tokens === null && answered >= 0
    ? answered
    : candidates.findLastIndex((call) => !isSubscription(call));
}
