import {
  Budget,
  checkSection,
  connectModel,
  consultOracleTool,
  historyTools,
  keepArtifactTool,
  type ModelOptions,
  openMcpTools,
  roleFor,
  runAgent,
  runTree,
  searchKnowledgeTool,
  type Shell,
  TREE_TOOL_COUNT,
} from '@amelia/agent';
import { type Assignment, checkPassed, type JobResult } from '@amelia/contracts';
import { type Checkout, type CheckoutRequest, deferCheckout, openCheckout } from '@amelia/workspace';
import { mkdir } from 'node:fs/promises';
import type { JobClient } from '../proxy/job-client.ts';
import { StoredJournal } from '../proxy/stored-journal.ts';
import type { ProxyAddress } from '../settings.ts';
import { mayAskFirst } from './ask-first.ts';
import { checkForReview, setUp } from './checks.ts';
import { cliAgentFor } from './cli-agent.ts';
import { nameRun } from './naming.ts';
import { skillTools } from './skills.ts';
import { StoredFiles } from './stored-files.ts';

/** They only read, so they do not wait for the setup command. In the evaluator's job nothing from the repository runs at all. */
const READERS: readonly Assignment['kind'][] = [
  'evaluate',
  'consult',
  'brainstorm',
  'review_part',
  'critique',
  'accompany',
];

export interface Runner {
  readonly proxy: ProxyAddress;
  readonly client: JobClient;
  readonly shell: Shell;
  readonly checkoutRoot: string;
  readonly patience: { idleSeconds: number; retries: number };
  readonly onText: (text: string, agent?: string) => void;
}

export async function runJob(runner: Runner): Promise<JobResult> {
  const { proxy, client, shell, checkoutRoot, patience, onText } = runner;
  const [spec, journal] = await Promise.all([client.spec(), StoredJournal.open(client), mkdir(checkoutRoot)]);
  if (spec.steering?.pause) return { outcome: 'paused' };
  journal.steering = spec.steering ?? null;
  const files = new StoredFiles(client, spec);
  // A limit on steps bounds the journal, and is counted from all of it.
  if (spec.max_steps === null) journal.files = files;
  const { assignment, checkpoint } = spec;
  const work = 'tree' in assignment ? assignment : null;
  const tree = checkpoint?.tree ?? work?.tree ?? null;

  const connection: ModelOptions = {
    spec: spec.model,
    proxyUrl: proxy.url,
    apiKey: proxy.key,
    sessionId: spec.job_id,
    onText,
    onRetry: (retry) => void client.retrying(retry),
    ...patience,
  };

  const prepared =
    spec.prepared && new (await import('../prepared/prepared-checkout.ts')).PreparedCheckout(runner, spec);

  const asksFirst = mayAskFirst(spec, journal);
  const open = (request: CheckoutRequest): Checkout | Promise<Checkout> =>
    asksFirst ? deferCheckout(request) : openCheckout(request);
  // The SDK loads while git is at work.
  const [checkout, model] = await Promise.all([
    open({
      root: checkoutRoot,
      source: spec.source,
      packs: files.packs(),
      headTree: work?.head_tree ?? null,
      tree,
      folder: spec.in_place,
      restoreClone: prepared?.restoreClone,
    }),
    spec.cli ?? connectModel(connection),
    nameRun(connection, spec, journal),
  ]);

  const site = { spec, journal, checkout, shell, prepared };
  const failedSetup =
    asksFirst || READERS.includes(assignment.kind)
      ? null
      : await setUp(site, tree !== null || ('follow_up' in assignment && !!assignment.follow_up));
  let checks = failedSetup ? [failedSetup] : [];
  if (assignment.kind === 'review') {
    checks = await checkForReview(site, assignment, failedSetup);
    const doomed = checks.some((check) => check.kind !== 'verify' && !checkPassed(check));
    if (assignment.final && doomed) return { outcome: 'tests_failed' };
  }

  const budget = new Budget(spec.model);
  const workplace = { spec, repository: checkout, shell, budget, checks, journal, record: client };
  const bareRole = roleFor(assignment, workplace);
  const ownTools = [
    ...bareRole.tools,
    ...(assignment.kind === 'work' ? historyTools(client) : []),
    ...(spec.oracle ? [consultOracleTool] : []),
    ...(spec.knowledge ? [searchKnowledgeTool((question) => client.searchKnowledge(question))] : []),
    ...(assignment.kind === 'work'
      ? [keepArtifactTool(checkout.directory, (label, content) => client.keepArtifact(label, content))]
      : []),
    ...(await skillTools(spec.skills ?? [], {
      ...runner,
      checkout,
      isInPlace: spec.in_place !== undefined,
      isResumed: journal.length > 0,
    })),
  ];
  const mcp = await openMcpTools({
    servers: spec.mcp_servers,
    entries: journal.entries,
    directory: checkout.directory,
    shell,
    proxy,
    budget,
    otherTools: ownTools.length + (assignment.kind === 'work' ? TREE_TOOL_COUNT : 0),
  });
  const role = { ...bareRole, tools: [...ownTools, ...mcp.tools] };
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
    }).finally(() => mcp.close());
  }
  return runAgent({
    ...options,
    model:
      'program' in model
        ? await cliAgentFor(model, spec, runner, { role, journal, budget, checkout: checkout.directory })
        : model,
    openFiles: checkout.open,
    saveCheckpoint: (journalLength) => files.save(checkout, journalLength),
  }).finally(() => mcp.close());
}
