import {
  AmeliaError,
  type Answered,
  hasSandbox,
  type JobSpec,
  LIMITS,
  roleSchema,
  type RunMessage,
  type SentMessage,
  withFastModel,
  withSystemModel,
} from '@amelia/contracts';
import { explainStop } from '@amelia/ledger';
import {
  Checkpoints,
  Consultations,
  Events,
  folderOf,
  type JobReport,
  Messages,
  questionsLeftTo,
  Settings,
  taskOf,
} from '@amelia/store';
import type { RunState } from '@amelia/workflow';
import { requireFolder } from '@amelia/workspace';
import { Injectable } from '@nestjs/common';
import { baseOf } from '../base-of.ts';
import { Briefer } from '../briefing/briefer.ts';
import { WorkerOptions } from '../worker-options.ts';
import { type AgentWork, mayConsult } from './agent-work.ts';
import { cliAccess } from './cli-access.ts';
import { JobHosts } from './job-hosts.ts';
import { mcpAccess } from './mcp-access.ts';
import { modelAccess, usesVertex, withFastAccess } from './model-access.ts';
import { reportOf } from './reports.ts';
import { SandboxRuns } from './sandbox-runs.ts';
import { jobStarted } from './step-events.ts';

/** Briefs a job's agent, and turns its result into the report that the run takes. */
@Injectable()
export class AgentJobs {
  constructor(
    private readonly hosts: JobHosts,
    private readonly sandboxes: SandboxRuns,
    private readonly briefer: Briefer,
    private readonly consultations: Consultations,
    private readonly checkpoints: Checkpoints,
    private readonly events: Events,
    private readonly messages: Messages,
    private readonly settings: Settings,
    private readonly options: WorkerOptions,
  ) {}

  async run(work: AgentWork): Promise<JobReport> {
    const { run, job, assignment } = work;
    const role = roleSchema.parse(job.role);
    const systemModels = await this.settings.get();
    const profile = withSystemModel(run.profile, role, systemModels);
    const { AMELIA_SANDBOX } = this.options.environment;
    if (!hasSandbox(AMELIA_SANDBOX, profile.sandbox)) {
      throw new AmeliaError(
        'VALIDATION_ERROR',
        `The job needs the ${profile.sandbox} sandbox, and a worker with the ${AMELIA_SANDBOX} one took it. Give all workers the same AMELIA_SANDBOX, then run \`amelia resume\`.`,
      );
    }
    const cli = cliAccess(profile, role, this.options);
    const { grant, spec: model } = await withFastAccess(
      await modelAccess(profile, role, this.options, cli),
      withFastModel(profile, role, systemModels),
      role,
      this.options,
    );
    const mcp = mcpAccess(profile, role, this.options);
    // An Oracle that the agent consults gets a copy, as ever.
    const folder = assignment.kind === 'work' ? folderOf(run) : null;
    if (folder) await requireFolder(folder);
    // It is written for a fresh checkout, and `npm ci`, for one, begins by deleting.
    const setup_command = folder ? null : profile.setup_command;
    const briefing = await this.briefer.brief(work);
    const [messages, oracle] = await Promise.all([
      this.messages.ofRun(run.id),
      this.#oracleFor(work),
      this.events.add(work.lease, jobStarted(job, model.name, setup_command)),
    ]);
    const host = await this.hosts.open(work, usesVertex(grant), {
      job_id: job.id,
      issue: taskOf(run),
      assignment,
      ...briefing,
      model,
      ...(cli && { cli }),
      ...(folder && { in_place: folder }),
      mcp_servers: mcp.specs,
      setup_command,
      test_command: profile.test_command,
      command_timeout_seconds: profile.command_timeout_seconds,
      // No budget can stop a program that runs on a person's login, so it keeps the limit.
      max_steps: assignment.kind === 'work' && !cli?.login ? null : profile.max_steps,
      resumed_at: job.resumed_at,
      answers: answersFor(job.id, run.state),
      earlier_messages: earlierMessages(job.id, messages),
      questions_left: questionsLeftTo(run),
      oracle,
      source: await baseOf(run, this.options.bases),
    });
    const report = await reportOf(
      work,
      this.checkpoints,
      await this.sandboxes.result({ ...work, host, grant, mcp: mcp.grants }),
    );
    // The runner ends by itself on a refusal, so that its last files are stored. It does not know the budget.
    if (report.type !== 'job_failed') return report;
    const budget = host.ledger.stopBehind(report.reason);
    return budget ? { ...report, reason: explainStop(budget), budget } : report;
  }

  async #oracleFor({ run, job }: AgentWork): Promise<JobSpec['oracle']> {
    if (!mayConsult(run, job)) return undefined;
    const advice = await this.consultations.adviceTo(job.id);
    return { advice, consultations_left: Math.max(0, LIMITS.consultations - advice.length) };
  }
}

function answersFor(jobId: string, { questions }: RunState): Answered[] {
  return questions.flatMap(({ text, answer, asker }) =>
    answer
      ? { question: text, answer: answer.text, call_id: asker.job_id === jobId ? asker.call_id : null }
      : [],
  );
}

function earlierMessages(jobId: string, messages: SentMessage[]): RunMessage[] {
  return messages.flatMap(({ number, by, text, to, delivered }) =>
    delivered && delivered.job_id !== jobId ? { number, by, text, to } : [],
  );
}
