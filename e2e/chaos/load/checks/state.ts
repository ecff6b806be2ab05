// The promises about a workflow's state: 1, 2, 9 and 11.
import { differs } from '../../verdicts.ts';
import type { Dossier } from '../evidence/gather.ts';
import type { Write } from '../evidence/witness.ts';
import { SCRIBBLE } from '../replies.ts';
import type { Check } from './check.ts';
import { claimsOn, deadlineOf, lingers, struck } from './excuses.ts';
import { callsOf, isStored } from './record.ts';

const REFUSED = 422;

export const onlyTruth: Check = (workflow, examine, { blows }) => {
  const { stage, jobs, writes } = workflow;
  examine('endings', differs(stage, fateOf(workflow)));
  for (const job of jobs) {
    examine('jobs', ['queued', 'running'].includes(job.status) && `job ${job.id} is still ${job.status}`);
    for (const claim of claimsOn(job, workflow).filter(({ lost }) => lost))
      examine(
        'lost leases',
        !blows.some((blow) => struck(blow, claim)) && `${claim.holder} lost job ${job.id} unstruck`,
      );
  }

  const comesWith = ({ transaction }: Write, target: string, value?: string): boolean =>
    writes.some(
      (one) => one.transaction === transaction && one.target === target && (value ?? one.value) === one.value,
    );
  const latest = new Map<string | null, Write>();
  for (const write of writes) {
    const { number, target, job_id, value, writer, fence } = write;
    const before = latest.get(job_id);
    if (target === 'workflows' && before && before.value !== value)
      examine(
        'transitions',
        !comesWith(write, 'events', 'stage_changed') && `${value} was stored without its event`,
      );
    else if (target === 'jobs' && !before)
      examine('new jobs', !comesWith(write, 'workflows') && `job ${job_id} was stored without a transition`);
    else if (job_id && (target !== 'jobs' || value === 'done')) {
      const holds =
        before?.value === 'running' && before.writer === writer && (fence ?? before.fence) === before.fence;
      examine('fenced writes', !holds && `${writer} made write ${number}, to ${target}, without the lease`);
    }
    if (target === 'workflows' || target === 'jobs') latest.set(job_id, write);
  }
};

function fateOf({ story, acts, stage }: Dossier): string {
  // Whether a cancel should have won its race is for promise 11.
  if (stage === 'cancelled' && acts.some(({ action }) => action === 'cancel')) return stage;
  if (story.decisions.length === 0) return 'awaiting_approval';
  return story.setback === 'never approved' ? 'failed' : 'completed';
}

export const approvalIsAnEdge: Check = (workflow, examine, run) => {
  const { events, acts, jobs, writes, branches } = workflow;
  const actions: Record<string, string> = { approval_granted: 'approve', approval_rejected: 'reject' };
  const stored = events
    .filter(({ event_type }) => event_type in actions)
    .map(({ event_type, data, at }) => ({
      action: actions[event_type],
      by: data.by,
      planVersion: data.plan_version,
      at,
    }));
  const same = (one: (typeof stored)[number], other: typeof one): boolean =>
    one.action === other.action && one.by === other.by && one.planVersion === other.planVersion;

  for (const decision of stored) {
    const asked = acts.some(
      (act) => same(act, decision) && act.at <= decision.at && (act.status ?? 200) === 200,
    );
    const rivals = stored.filter(({ planVersion }) => planVersion === decision.planVersion).length - 1;
    examine(
      'decisions',
      (!asked || rivals > 0) && `nobody was granted ${JSON.stringify(decision)}, or not alone`,
    );
  }
  for (const act of acts.filter(({ action, status }) => action !== 'cancel' && status !== null)) {
    const isRight =
      act.status === 200 ? stored.some((decision) => same(act, decision)) : act.status === REFUSED;
    examine('answers', !isRight && `${JSON.stringify(act)} is not what happened`);
  }
  for (const job of jobs) {
    if (job.status !== 'cancelled') examine('sandboxes', lingers(job, workflow, run));
    if (job.role !== 'developer') continue;
    const beganAt = claimsOn(job, workflow)[0]?.from ?? Infinity;
    const approved = stored.some(
      ({ action, planVersion, at }) =>
        action === 'approve' && planVersion === job.assignment.plan?.version && at <= beganAt,
    );
    examine('Developers', !approved && `job ${job.id} worked on a plan that was not approved`);
  }
  for (const wait of writes.filter(({ value }) => value === 'approval_required')) {
    const later = writes.filter(
      ({ number, transaction }) => number > wait.number && transaction !== wait.transaction,
    );
    const end = later.find(({ target, value }) => target === 'workflows' && value !== 'awaiting_approval');
    const work = later.find(
      ({ job_id, number, transaction }) =>
        job_id && number < (end?.number ?? Infinity) && transaction !== end?.transaction,
    );
    examine('waits', work ? `job ${work.job_id} was at work while the plan waited` : null);
  }
  for (const { name, files } of branches)
    examine(
      'branches',
      JSON.stringify(files).includes(SCRIBBLE) && `${name} has what an Architect or Reviewer wrote`,
    );
};

export const testedAndReviewed: Check = (workflow, examine) => {
  const { status, branches, jobs, story } = workflow;
  examine('workflows', differs(branches.length, status === 'completed' ? 1 : 0)?.concat(' branches') ?? null);
  const [branch] = branches;
  const review = jobs.findLast(({ assignment }) => assignment.kind === 'review');
  if (status !== 'completed' || !branch) return;
  if (!review) return examine('verdicts', 'it had no review');

  const verdict = callsOf(review, workflow).findLast((call) => isStored(call, review))?.reply?.calls[0];
  examine(
    'verdicts',
    !verdict?.startsWith('submit_review {"approved":true') && `the last verdict was ${verdict}`,
  );
  examine('trees', differs(branch.tree, review.assignment.tree));

  const beforeAgent = review.journal.slice(
    0,
    review.journal.findIndex(({ type }) => type === 'reply'),
  );
  const test = beforeAgent
    .flatMap((entry) => (entry.type === 'checks' ? entry.results : []))
    .find(({ kind }) => kind === 'test');
  const diaries = Object.entries(branch.files).flatMap(([name, lines]) =>
    name.startsWith('diary') ? lines : [],
  );
  examine('test runs', differs([test?.exit_code, test?.output.trim()], [0, diaries.join('\n')]));
  if (story.setback) examine('setbacks', differs(review.assignment.round, 2));
};

export const cancelStops: Check = (workflow, examine, run) => {
  const { acts, status, writes, calls, jobs, branches } = workflow;
  const cancel = writes.find(({ target, value }) => target === 'workflows' && value === 'cancelled');
  const tries = acts.filter(({ action }) => action === 'cancel');
  const answer = tries.at(-1)?.status;
  if (answer === 200) examine('cancels', differs(status, 'cancelled'));
  else if (answer) {
    const wasDelivering = writes.some(
      ({ target, value }) => target === 'workflows' && value === 'delivering',
    );
    const isRight = answer === REFUSED && (cancel ? tries.length > 1 : wasDelivering);
    examine('refusals', !isRight && `a cancel got ${answer}`);
  }
  if (!cancel) return;

  examine('deliveries withheld', branches.length > 0 && 'it has a branch');
  const committed = writes.findLast(({ transaction }) => transaction === cancel.transaction) ?? cancel;
  const late = writes.find(({ number }) => number > committed.number);
  examine('records closed', late ? `${late.writer} wrote to ${late.target} after the cancel` : null);
  // A call whose row was opened just before the cancel may arrive just after it.
  const permits = writes.filter(
    ({ target, number }) => target === 'ledger' && number < committed.number,
  ).length;
  const stopped = jobs.filter((job) => job.status === 'cancelled');
  const deadline = Math.max(committed.at, ...stopped.map((job) => deadlineOf(job, workflow, run)));
  for (const [index, { at, ended, abortedAt }] of calls.entries()) {
    const stoppedAt = ended ? at : (abortedAt ?? Infinity);
    examine(
      'calls',
      (index >= permits || stoppedAt > deadline) && `call ${index + 1} began or went on after the cancel`,
    );
  }
  for (const job of stopped) examine('sandboxes', lingers(job, workflow, run));
};
