import type { RecordedCall } from '@amelia/contracts';
import { Money, promptTokens } from '@amelia/ledger';
import type { AtifFinalMetrics, AtifMetrics } from '../atif/schema.ts';

export function isSubscription({ price_source }: RecordedCall): boolean {
  return price_source === 'subscription';
}

export function metricsOf(call: RecordedCall): AtifMetrics {
  return {
    prompt_tokens: promptTokens(call),
    completion_tokens: call.output_tokens,
    cached_tokens: call.cache_read_tokens,
    cost_usd: call.cost_usd === null ? undefined : Number(call.cost_usd),
    extra: {
      cache_creation_input_tokens: call.cache_creation_tokens,
      cost_usd_exact: call.cost_usd,
      price_source: call.price_source,
      estimated: call.estimated,
      call_id: call.id,
    },
  };
}

/** As in the ledger, there is no cost if any price is unknown, or a subscription paid for all. */
export function totalsOf(calls: readonly RecordedCall[], steps: number): AtifFinalMetrics {
  const sum = (count: (call: RecordedCall) => number): number =>
    calls.reduce((total, call) => total + count(call), 0);
  const paid = calls.filter((call) => !isSubscription(call));
  const unpriced = paid.filter(({ cost_usd }) => cost_usd === null).length;
  const hasCost = unpriced === 0 && (paid.length > 0 || calls.length === 0);
  const cost = hasCost ? paid.reduce((usd, call) => usd.add(call.cost_usd ?? 0), new Money(0)) : null;
  return {
    total_prompt_tokens: sum(promptTokens),
    total_completion_tokens: sum((call) => call.output_tokens),
    total_cached_tokens: sum((call) => call.cache_read_tokens),
    total_cost_usd: cost?.toNumber(),
    total_steps: steps,
    extra: {
      total_cache_creation_input_tokens: sum((call) => call.cache_creation_tokens),
      total_cost_usd_exact: cost?.toFixed() ?? null,
      calls: calls.length,
      estimated_calls: sum(({ estimated }) => Number(estimated)),
      unpriced_calls: unpriced,
      subscription_calls: calls.length - paid.length,
    },
  };
}
