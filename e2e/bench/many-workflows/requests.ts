import { inboxSchema, usageReportSchema, workflowListSchema } from '@amelia/contracts';
import { Api, succeeded } from '../../support/api.ts';
import { median, timeMs } from '../support/figures.ts';
import { numberFrom } from '../../support/postgres.ts';
import { REPOSITORY_KEY_PREFIX, YEAR } from './history.ts';
import { type Site, totalOf } from './site.ts';

export interface Request {
  name: string;
  method?: 'POST';
  /** `{id}` is another waiting workflow each time. */
  path: string;
}

const REPOSITORY = `repository=${REPOSITORY_KEY_PREFIX}7`;
// Nepal is 5 hours and 45 minutes ahead, so its days are the hardest to put together.
const ZONE = 'time_zone=Asia/Kathmandu';
const A_YEAR = `/usage?from=${YEAR}-01-01&to=${YEAR}-12-31&${ZONE}`;

/** Each gives as many rows at either size. Approving comes last, since it changes the rest. */
export const REQUESTS: Request[] = [
  { name: 'The list, with its total', path: '/workflows' },
  { name: 'A late page of it', path: '/workflows?cursor=200' },
  { name: 'Of a status', path: '/workflows?status=completed' },
  { name: 'Of a repository', path: `/workflows?${REPOSITORY}` },
  { name: 'Of a repository and a rare status', path: `/workflows?${REPOSITORY}&status=failed` },
  { name: 'Of an issue', path: '/workflows?issue_id=copy-77' },
  { name: 'Of worktrees', path: '/workflows?hosted=false' },
  { name: 'The active list', path: '/workflows/active?limit=40' },
  { name: 'The inbox, with its counts', path: '/inbox?limit=40' },
  { name: 'Runs of all kinds', path: '/runs' },
  { name: 'Health', path: '/health' },
  { name: 'Detail', path: '/workflows/{id}' },
  { name: 'Costs of 30 days', path: `/usage?from=${YEAR}-06-01&to=${YEAR}-06-30&${ZONE}` },
  { name: 'Costs of a year', path: A_YEAR },
  { name: 'Approve', method: 'POST', path: '/workflows/{id}/approve' },
];

export const SEARCH: Request = { name: 'A search for one title', path: '/workflows?search=copy-77+28dd2c79' };

/** The median at each site. They take turns, and the first quarter of the requests only warms them up. */
export async function latenciesMs(
  sites: Site[],
  { method, path }: Request,
  times: number,
): Promise<number[]> {
  const trials = await Promise.all(
    sites.map(async (site) => ({ site, ids: await waitingIds(site, times), timesMs: [] as number[] })),
  );
  for (let turn = 0; turn < times; turn++) {
    for (const { site, ids, timesMs } of turn % 2 ? trials : trials.toReversed()) {
      const url = `${site.api.url}/api${path.replace('{id}', ids[turn] ?? '')}`;
      timesMs.push(await timeMs(() => send(url, method)));
    }
  }
  return trials.map(({ timesMs }) => median(timesMs.slice(times / 4)));
}

/** Throws unless the totals, which are kept apart from the rows, agree with them. */
export async function requireTrueTotals(site: Site): Promise<void> {
  const api = new Api(() => [site.api.url]);
  const get = async (path: string): Promise<unknown> => succeeded(await api.get(path));
  const count = (rows: string): Promise<number> => numberFrom(site.sql, `SELECT count(*) FROM ${rows}`);
  const pairs = {
    workflows: [workflowListSchema.parse(await get('/workflows')).total, totalOf(site.size)],
    'workflows of a repository': [
      workflowListSchema.parse(await get(`/workflows?${REPOSITORY}`)).total,
      await count(`workflows WHERE repository_key = '${REPOSITORY_KEY_PREFIX}7'`),
    ],
    'waiting workflows': [inboxSchema.parse(await get('/inbox')).total, site.size.waiting],
    calls: [
      usageReportSchema.parse(await get(A_YEAR)).totals.calls,
      await count(`ledger WHERE model LIKE 'model-%'`),
    ],
  };
  for (const [name, [reported, stored]] of Object.entries(pairs)) {
    if (reported !== stored) throw new Error(`The API reports ${reported} ${name}, and there are ${stored}`);
  }
}

async function send(url: string, method?: string): Promise<void> {
  const response = await fetch(url, { method });
  const body = await response.text();
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${body}`);
}

/** Ids are in no order, so these lie all over the table. */
async function waitingIds({ sql }: Site, count: number): Promise<string[]> {
  const { rows } = await sql.query<{ id: string }>(
    `SELECT id FROM workflows WHERE status = 'blocked' ORDER BY id LIMIT $1`,
    [count],
  );
  return rows.map(({ id }) => id);
}
