import {
  AmeliaError,
  type Conclusion,
  type JobResult,
  roleSchema,
  type StartingFiles,
  startingFilesOf,
} from '@amelia/contracts';
import type { Checkpoints, JobReport } from '@amelia/store';
import { type AgentWork, mayConsult, servesAgent } from './agent-work.ts';
import { runnablePlan } from './runnable-plan.ts';

/** What a job's result means to its run. The result comes from a sandbox, so it may be of any kind. */
export async function reportOf(
  work: AgentWork,
  checkpoints: Checkpoints,
  result: JobResult,
): Promise<JobReport> {
  const { run, job } = work;
  const tree = (await checkpoints.latest(job.id))?.tree ?? null;
  switch (result.outcome) {
    case 'paused':
      return { type: 'paused', jobId: job.id };
    case 'failed':
      return { type: 'job_failed', jobId: job.id, reason: result.reason, tree };
    case 'idle':
      if (servesAgent(work)) throw unfitting(result);
      return { type: 'idle', turn: { job_id: job.id, summary: result.reply, tree: stored(tree) } };
    case 'worked':
      if (servesAgent(work) || run.kind === 'workflow') throw unfitting(result);
      return {
        type: 'concluded',
        conclusion: result,
        work: { job_id: job.id, summary: result.summary, tree: stored(tree) },
      };
    case 'asked': {
      if (servesAgent(work)) throw unfitting(result);
      const { call_id: callId, question } = result;
      return { type: 'asked', jobId: job.id, callId, role: roleSchema.parse(job.role), question };
    }
    case 'consulted': {
      if (!mayConsult(run, job)) throw unfitting(result);
      const { call_id: callId, question, files } = result;
      const trees = await filesToShow(work, tree, checkpoints);
      const asker = roleSchema.parse(job.role);
      return { type: 'consulted', callId, assignment: { kind: 'consult', question, files, asker, ...trees } };
    }
    default:
      if (servesAgent(work) && result.outcome !== 'answered') throw unfitting(result);
      return run.kind === 'workflow' && !servesAgent(work)
        ? workflowReport(result, tree)
        : { type: 'concluded', conclusion: result };
  }
}

async function workflowReport(conclusion: Conclusion, tree: string | null): Promise<JobReport> {
  switch (conclusion.outcome) {
    case 'planned':
      return { type: 'planned', plan: await runnablePlan(conclusion.plan) };
    case 'developed':
      return { type: 'developed', summary: conclusion.summary, tree: stored(tree) };
    case 'reviewed':
      return { type: 'reviewed', review: conclusion.review };
    case 'evaluated':
      return { type: 'evaluated', verdicts: conclusion.verdicts };
    case 'tests_failed':
      return { type: 'tests_failed' };
    default:
      throw unfitting(conclusion);
  }
}

/** The Oracle sees the asker's changes where those outlive its job, and else the files that the asker was given. */
async function filesToShow(
  { run, assignment }: AgentWork,
  latest: string | null,
  checkpoints: Checkpoints,
): Promise<StartingFiles> {
  const { tree, head_tree } = startingFilesOf(assignment);
  return { tree: latest && (await checkpoints.isWork(run.id, latest)) ? latest : tree, head_tree };
}

function stored(tree: string | null): string {
  if (!tree) throw new Error('The runner finished without storing its files.');
  return tree;
}

function unfitting({ outcome }: JobResult): AmeliaError {
  return new AmeliaError(
    'INVALID_STATE',
    `The job's result was refused. This job cannot end as "${outcome}".`,
  );
}
