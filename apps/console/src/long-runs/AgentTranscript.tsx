import { type JobSummary, MAIN_AGENT, type RunAgent, type RunDetail } from '@amelia/contracts';
import Card from '@mui/material/Card';
import LinearProgress from '@mui/material/LinearProgress';
import type { ReactElement, ReactNode } from 'react';
import { FollowingLog } from '../transcript/FollowingLog.tsx';
import { JobSteps } from '../transcript/JobSteps.tsx';
import { Message } from '../transcript/Message.tsx';
import { useFollow } from '../transcript/use-follow.ts';
import { LoadingOrProblem } from '../ui/LoadingOrProblem.tsx';
import { Section } from '../ui/Section.tsx';
import { useJobs } from '../workflows/detail/queries.ts';
import { nameOf, useAgents } from './use-agents.ts';

/** What the chosen agent was told, and what it has said and done. */
export function AgentTranscript({ workflow: run }: { workflow: RunDetail }): ReactElement {
  const { agents, chosen, ...reading } = useAgents(run.id);
  const jobs = useJobs(run.id);
  const job = jobs.data?.find(({ id }) => id === chosen?.job_id) ?? jobs.data?.at(-1);
  if (!agents || !job) {
    const { error, refetch } = reading.error ? reading : jobs;
    return <LoadingOrProblem error={error} onRetry={refetch} />;
  }

  const steps = <Steps key={job.id + (chosen?.id ?? MAIN_AGENT)} run={run} job={job} agent={chosen} />;
  if (!chosen || (chosen.id === MAIN_AGENT && chosen.role !== 'oracle')) return <Card>{steps}</Card>;
  return (
    <Section title={nameOf(chosen)} description={chosen.parent && `Started by ${chosen.parent}`} flush>
      {steps}
    </Section>
  );
}

interface StepsProps {
  run: RunDetail;
  job: JobSummary;
  agent: RunAgent | undefined;
}

function Steps({ run, job, agent }: StepsProps): ReactElement {
  const following = useFollow();
  const hasEnded = Boolean(agent?.ended_at);
  const isAtWork = run.stage === 'working' && !hasEnded;
  return (
    <>
      <FollowingLog following={following} tall={run.completed_at !== null}>
        <JobSteps
          {...following}
          workflowId={run.id}
          job={job}
          agent={agent?.id ?? MAIN_AGENT}
          hasEnded={hasEnded}
          opening={openingOf(run, agent)}
        />
      </FollowingLog>
      {isAtWork && <LinearProgress aria-label="The agent is at work" sx={{ height: 2 }} />}
    </>
  );
}

function openingOf({ input, requester }: RunDetail, agent: RunAgent | undefined): ReactNode {
  if (agent?.parent && agent.task) return <Message by={agent.parent} text={agent.task} />;
  if (!input || agent?.role === 'oracle') return null;
  const text = input.kind === 'agent' ? input.task : 'message' in input && input.message;
  return text && <Message by={requester?.name ?? 'Someone'} text={text} />;
}
