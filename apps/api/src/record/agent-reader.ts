import { MAIN_AGENT, type RecordedJob, type RunAgent } from '@amelia/contracts';
import { type AnyRun, Ledger, Records, Runs } from '@amelia/store';
import { agentsOf, familyOf, type RecordedAgent, stepsOf } from '@amelia/trajectory';
import { Injectable } from '@nestjs/common';

/** Who works in a run, how far each has got, and at what cost. */
@Injectable()
export class AgentReader {
  constructor(
    private readonly runs: Runs,
    private readonly records: Records,
    private readonly ledger: Ledger,
  ) {}

  async list(id: string): Promise<RunAgent[]> {
    const run = await this.runs.get(id);
    const agents: RunAgent[] = [];
    for (const job of await this.records.jobs(id)) {
      if (job.role !== 'delivery') agents.push(...(await this.#ofJob(run, job)));
    }
    return agents;
  }

  async #ofJob(run: AnyRun, job: RecordedJob): Promise<RunAgent[]> {
    const family = familyOf(await agentsOf(job, this.records));
    const steps = Map.groupBy(stepsOf([job]), ({ agent }) => agent);
    const subAgents = family.map(({ name }) => name).filter((name) => name !== MAIN_AGENT);
    const usage = await this.ledger.totalsByAgent(run.id, job.id, subAgents);
    return family.map((agent) => ({
      id: agent.name,
      job_id: job.id,
      role: job.role,
      plan_task: job.plan_task,
      parent: agent.parent,
      depth: agent.depth,
      task: agent.task,
      status: statusOf(agent, job, run),
      result: agent.result,
      steps: steps.get(agent.name)?.length ?? 0,
      started_at: agent.startedAt.toISOString(),
      ended_at: agent.endedAt?.toISOString() ?? null,
      token_usage: usage.get(agent.name) ?? null,
    }));
  }
}

/** The journal has the last word on an agent that has ended. Any other shares the fate of its job. */
function statusOf(agent: RecordedAgent, job: RecordedJob, { stage }: AnyRun): RunAgent['status'] {
  if (agent.endedAt) return agent.status;
  const isMain = agent.parent === null;
  switch (job.status) {
    case 'waiting':
      return stage === 'paused' ? 'stopped' : 'waiting';
    case 'failed':
      return isMain ? 'failed' : 'stopped';
    case 'done':
      return isMain ? 'completed' : 'cancelled';
    case 'cancelled':
      return 'cancelled';
    default:
      return agent.status;
  }
}
