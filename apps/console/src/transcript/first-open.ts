import type { JobSummary } from '@amelia/contracts';

/** The jobs that a transcript opens with: the one asked for, or else those at work, or else the last. */
export function firstOpen(jobs: readonly JobSummary[], focus?: string | null): JobSummary[] {
  const asked = jobs.filter(({ id }) => id === focus);
  if (asked.length > 0) return asked;
  // Tasks may run side by side. And an agent that has consulted the Oracle goes on in its own job, which is not the last.
  const running = jobs.filter(({ status }) => status === 'running');
  return running.length > 0 ? running : jobs.slice(-1);
}
