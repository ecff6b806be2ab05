import {
  Budget,
  checkSection,
  connectModel,
  type ModelOptions,
  roleFor,
  runAgent,
  runTree,
} from '@amelia/agent';
import { type Assignment, checkPassed, type JobResult } from '@amelia/contracts';
import { mkdir } from 'node:fs/promises';
import { StoredJournal } from '../proxy/stored-journal.ts';
import { checkForReview, setUp } from './checks.ts';
import { cliAgentFor } from './cli-agent.ts';
import { nameRun } from './naming.ts';
import type { Runner } from './runner.ts';
import { openSite } from './site.ts';
import { StoredFiles } from './stored-files.ts';
import { openTools } from './tools.ts';

/** They only read, so they do not wait for the setup command. In the evaluator's job nothing from the repository runs at all. */
const READERS: readonly Assignment['kind'][] = [
  'evaluate',
  'consult',
  'brainstorm',
  'review_part',
  'critique',
  'accompany',
];

export async function runJob(runner: Runner): Promise<JobResult> {
  const { proxy, client, shell, checkoutRoot, patience, onText } = runner;
  const [spec, journal] = await Promise.all([client.spec(), StoredJournal.open(client), mkdir(checkoutRoot)]);
  if (spec.steering?.pause) return { outcome: 'paused' };
  journal.steering = spec.steering ?? null;
  const files = new StoredFiles(client, spec);
  // A limit on steps bounds the journal, and is counted from all of it.
  if (spec.max_steps === null) journal.files = files;
  const { assignment, checkpoint } = spec;

  const connection: ModelOptions = {
    spec: spec.model,
    proxyUrl: proxy.url,
    apiKey: proxy.key,
    sessionId: spec.job_id,
    onText,
    onRetry: (retry) => void client.retrying(retry),
    ...patience,
  };

  // The SDK loads while git is at work.
  const [site, model] = await Promise.all([
    openSite(runner, spec, journal, files),
    spec.cli ?? connectModel(connection),
    nameRun(connection, spec, journal),
  ]);
  const { checkout } = site;

  const failedSetup = READERS.includes(assignment.kind) ? null : await setUp(site);
  let checks = failedSetup ? [failedSetup] : [];
  if (assignment.kind === 'review') {
    checks = await checkForReview(site, assignment, failedSetup);
    const doomed = checks.some((check) => check.kind !== 'verify' && !checkPassed(check));
    if (assignment.final && doomed) return { outcome: 'tests_failed' };
  }

  const budget = new Budget(spec.model);
  const workplace = { spec, repository: checkout, shell, budget, checks, journal, record: client };
  const bareRole = roleFor(assignment, workplace);
  const offered = await openTools(bareRole.tools, runner, site, budget);
  const role = { ...bareRole, tools: offered.tools };
  const options = {
    role,
    budget,
    journal,
    checkpointedAt: checkpoint?.journal_length ?? 0,
    crashedRunners: spec.crashed_runners,
    filesSurvive: spec.in_place !== undefined,
    resumedAt: spec.resumed_at,
    maxSteps: spec.max_steps ?? Infinity,
    answers: spec.answers,
    questionsLeft: spec.questions_left,
    oracle: spec.oracle,
    sandboxRemarks: failedSetup ? [checkSection(failedSetup, budget)] : [],
  };
  if (assignment.kind === 'work' && !('program' in model)) {
    return runTree({
      ...options,
      model,
      workplace,
      checkout: {
        ...checkout,
        base: spec.source.commit,
        snapshot: () => files.snapshot(checkout, journal.length),
      },
      connect: (agent, signal) => connectModel({ ...connection, agent, signal }),
      askSteering: () => client.append({ at: journal.length, entries: [] }),
    }).finally(() => offered.close());
  }
  return runAgent({
    ...options,
    model:
      'program' in model
        ? await cliAgentFor(model, spec, runner, { role, journal, budget, checkout: checkout.directory })
        : model,
    openFiles: checkout.open,
    saveCheckpoint: (journalLength) => files.save(checkout, journalLength),
  }).finally(() => offered.close());
}
