import { runListSchema } from '@amelia/contracts';
import { type Api, succeeded } from '../../../support/api.ts';
import { Run } from '../../../support/run.ts';

const LISTS = [
  '/profiles',
  '/settings',
  '/repositories',
  '/prices',
  '/tokens?all=true',
  '/people',
  '/audit',
  '/knowledge',
  '/lessons',
  '/workflows',
  '/runs',
];
const OF_A_RUN = [
  '',
  '/events',
  '/jobs',
  '/agents',
  '/steps',
  '/reviews',
  '/artifacts',
  '/trajectory',
  '/diff',
];

/** By path, what the API answers about all that is stored. Routes whose answer moves with the clock are left out. */
export async function recordAnswers(api: Api): Promise<Record<string, unknown>> {
  const { runs } = runListSchema.parse(succeeded(await api.get('/runs')));
  const days = runs.map(({ created_at }) => created_at.slice(0, 10)).sort();
  const paths = [...LISTS, `/usage?from=${days[0]}&to=${days.at(-1)}`];
  for (const { id, kind, status } of runs) {
    const jobs = await new Run(api, id).jobs();
    paths.push(...OF_A_RUN.map((part) => `/runs/${id}${part}`));
    paths.push(...jobs.map((job) => `/runs/${id}/jobs/${job.id}/journal`));
    if (kind === 'workflow') paths.push(`/workflows/${id}`, `/workflows/${id}/plans`);
    if (kind === 'agent' && status === 'completed')
      paths.push(`/runs/${id}/report`, `/runs/${id}/artifacts/greeting.txt`);
  }
  const answers: Record<string, unknown> = {};
  for (const path of paths) {
    const { status, body } = await api.get(path);
    // Some kinds of run have no diff.
    if (status < 300 || !path.endsWith('/diff')) answers[path] = succeeded({ status, body });
  }
  return answers;
}

/** A trajectory names the version that exports it, which is not part of what was stored. */
export function withoutExporter(key: string, value: unknown): unknown {
  return key === 'agent' && typeof value === 'object' && value ? { ...value, version: undefined } : value;
}
