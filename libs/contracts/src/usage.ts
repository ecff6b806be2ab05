import { z } from 'zod';
import { agentMarkSchema } from './agent-mark.ts';

/** Dollars as a decimal string, since a float cannot hold a price exactly. */
export const usdSchema = z.string().regex(/^\d{1,20}(\.\d{1,40})?$/, 'use an amount such as 2.50');
export type Usd = z.infer<typeof usdSchema>;

/** As `toLocaleString` would, whose first use takes a tenth of a command's time. */
export function withCommas(whole: number | string): string {
  return String(whole).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** For people to read: to the cent, or to three digits where that would hide most of it. */
export function dollars(amount: Usd | number): string {
  const [digits, exponent] = Number(amount).toExponential().split('e').map(Number) as [number, number];
  const places = 2 - Math.min(exponent, 0);
  // Shifted as text, since 1.005 * 100 is less than 100.5.
  const shifted = Math.round(Number(`${digits}e${exponent + places}`));
  const text = String(BigInt(shifted)).padStart(places + 1, '0');
  const cents = text.slice(-places).replace(/0+$/, '');
  return `$${withCommas(text.slice(0, -places))}.${cents.padEnd(2, '0')}`;
}

const countSchema = z.int().min(0);

/** Four counts that do not overlap. Output includes reasoning. */
export const tokenCountsSchema = z.object({
  input_tokens: countSchema,
  output_tokens: countSchema,
  cache_read_tokens: countSchema,
  cache_creation_tokens: countSchema,
});
export type TokenCounts = z.infer<typeof tokenCountsSchema>;

/** What the proxy's meter read from one model call. */
export const meterReadingSchema = z.object({
  /** The model that answered, which is often a dated form of the one asked for. */
  model: z.string().max(200),
  /** The fallback or system model that was asked, where it was not the job's own model. */
  fallback: z.string().max(200).optional(),
  agent_id: agentMarkSchema,
  tokens: tokenCountsSchema,
  /** The part of `cache_creation_tokens` that is kept for an hour, at a higher price. */
  cache_creation_1h_tokens: countSchema,
  reported_cost_usd: usdSchema.nullable(),
  /** The provider's final counts never came. */
  estimated: z.boolean(),
});
export type MeterReading = z.infer<typeof meterReadingSchema>;

export const chargeSchema = z.object({
  /** Null where the price is unknown. */
  cost_usd: usdSchema.nullable(),
  source: z.enum(['reported', 'given', 'price_list', 'bundled', 'subscription', 'unknown']),
  /** The dollars per token that were applied, by bucket. */
  rates: z.record(z.string(), usdSchema).nullable(),
});
export type Charge = z.infer<typeof chargeSchema>;

export const tokenUsageSchema = tokenCountsSchema.extend({
  cost_usd: z
    .number()
    .nullable()
    .describe('Null if the price of any call is unknown, or a subscription paid for all'),
  cost_usd_exact: usdSchema.nullable().describe('The same amount as an exact decimal'),
  calls: countSchema,
  estimated_calls: countSchema.describe('Calls that are in flight, or whose final counts never came'),
  unpriced_calls: countSchema,
  subscription_calls: countSchema.default(0).describe("Paid for by a person's subscription, and in no cost"),
});
export type TokenUsage = z.infer<typeof tokenUsageSchema>;

/** Kept up to date with a run, so that a list needs no sums. */
export const runTotalsSchema = z.object({
  cost_usd: tokenUsageSchema.shape.cost_usd,
  tokens: countSchema.describe('Of all four kinds'),
  duration_ms: countSchema.describe('How long its finished jobs ran. Waiting for people is not in it'),
});
export type RunTotals = z.infer<typeof runTotalsSchema>;
