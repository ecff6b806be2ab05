import { setTimeout as sleep } from 'node:timers/promises';
import { usageReportSchema } from '@amelia/contracts';
import pg from 'pg';
import { succeeded } from '../../support/api.ts';
import { Installation } from '../../support/installation.ts';
import { type Figure, median } from '../support/figures.ts';

const FEW_RUNS = 1_000;
const CALLS_PER_RUN = 3;
const REQUESTS = 21;

// Nepal is 5 hours and 45 minutes ahead, so its days are the hardest to put together.
const REPORTS = {
  '30 days': 'from=2025-06-01&to=2025-06-30&time_zone=Asia/Kathmandu',
  'a year': 'from=2025-01-01&to=2025-12-31&time_zone=Asia/Kathmandu',
};

// Run n, of those from $1 to $2, is at some moment of 2025, for one of 20 repositories and one of 50 people.
const NUMBERED = `(SELECT n, md5(n::text)::uuid AS id FROM generate_series($1::int, $2::int) n) numbered`;
const ADD_RUNS = [
  `INSERT INTO runs (id, kind) SELECT id, 'workflow' FROM ${NUMBERED}`,
  `UPDATE run_totals SET repository = 'https://git.example/project-' || n % 20, person = 'Person ' || n % 50
   FROM ${NUMBERED} WHERE run_id = id`,
  `INSERT INTO ledger (id, run_id, job_id, role, model, input_tokens, output_tokens, cache_read_tokens,
     cache_creation_tokens, cost_usd, price_source, estimated, opened_at, settled_at)
   SELECT gen_random_uuid(), id, id, (ARRAY['architect', 'developer', 'reviewer'])[1 + call % 3], 'model-' || n % 4,
     300, 500, 9000, 700, 0.013725, 'price_list', false, at, at
   FROM ${NUMBERED}, generate_series(1, ${CALLS_PER_RUN}) call,
     LATERAL (SELECT timestamptz '2025-01-01Z' + n * 7919::bigint % 520000 * interval '1 minute' + call * interval '5 minutes' AS at) moment`,
];

/** Reports on costs, from a small ledger and then from a large one. It throws if one misses a call. */
export async function usageReports(manyRuns: number): Promise<Figure[]> {
  await using amelia = await Installation.start({ layout: 'postgres' });
  await addRuns(amelia, 1, FEW_RUNS);
  const few = await timeReports(amelia, FEW_RUNS);
  await addRuns(amelia, FEW_RUNS + 1, manyRuns);
  const many = await timeReports(amelia, manyRuns);
  return Object.keys(REPORTS).map((period, index) => ({
    name: `Costs of ${period}, at ${manyRuns} runs`,
    value: many[index] ?? NaN,
    unit: 'ms',
    baseline: { name: `at ${FEW_RUNS}`, value: few[index] ?? NaN },
    target: { kind: 'ratio', atMost: 2 },
  }));
}

async function addRuns(amelia: Installation, first: number, last: number): Promise<void> {
  const client = new pg.Client(amelia.env.AMELIA_DATABASE_URL);
  await client.connect();
  try {
    for (const statement of ADD_RUNS) await client.query(statement, [first, last]);
    while ((await client.query('SELECT FROM ledger WHERE NOT rolled_up LIMIT 1')).rowCount) await sleep(200);
    // As autovacuum would have, had the rows come over a year.
    await client.query('VACUUM ANALYZE');
  } finally {
    await client.end();
  }
}

async function timeReports(amelia: Installation, runs: number): Promise<number[]> {
  const { totals } = usageReportSchema.parse(succeeded(await amelia.api.get(`/usage?${REPORTS['a year']}`)));
  if (totals.calls !== runs * CALLS_PER_RUN)
    throw new Error(`The report has ${totals.calls} calls for ${runs} runs`);
  const medians = [];
  for (const query of Object.values(REPORTS)) {
    const timesMs = [];
    while (timesMs.length < 2 * REQUESTS) {
      const beganMs = performance.now();
      succeeded(await amelia.api.get(`/usage?${query}`));
      timesMs.push(performance.now() - beganMs);
    }
    // The first half warms the server up.
    medians.push(median(timesMs.slice(REQUESTS)));
  }
  return medians;
}
