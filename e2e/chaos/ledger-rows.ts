import type { TokenCounts } from '@amelia/contracts';
import { Decimal } from 'decimal.js';
import { openEmbedded } from '../support/database.ts';
import type { Installation } from '../support/installation.ts';

export interface LedgerRow extends TokenCounts {
  cost_usd: string | null;
  estimated: boolean;
}

/** The scripted model's list prices. It serves no cached tokens here. */
const USD_PER_TOKEN = { input: '0.000003', output: '0.000015' };

const ROWS = `
  SELECT input_tokens::int, output_tokens::int, cache_read_tokens::int, cache_creation_tokens::int,
    cost_usd::text, estimated FROM ledger`;

/** From the embedded database. The API gives only totals, in which estimates would hide a wrong row. The server must have stopped. */
export async function ledgerRows(amelia: Installation): Promise<LedgerRow[]> {
  await using embedded = await openEmbedded(amelia);
  return (await embedded.query<LedgerRow>(ROWS)).rows;
}

export function isExactRowOf(row: LedgerRow, usage: TokenCounts): boolean {
  const cost = Decimal.sum(
    Decimal.mul(usage.input_tokens, USD_PER_TOKEN.input),
    Decimal.mul(usage.output_tokens, USD_PER_TOKEN.output),
  );
  const hasTokens = Object.entries(usage).every(([kind, count]) => row[kind as keyof TokenCounts] === count);
  return hasTokens && row.cost_usd !== null && cost.equals(row.cost_usd);
}
