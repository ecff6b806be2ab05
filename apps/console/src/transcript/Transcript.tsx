import type { JobSummary } from '@amelia/contracts';
import Box from '@mui/material/Box';
import { type ReactElement, useState } from 'react';
import { firstOpen } from './first-open.ts';
import { FollowingLog } from './FollowingLog.tsx';
import { JobHeading } from './JobHeading.tsx';
import { JobSteps } from './JobSteps.tsx';
import { useFollow } from './use-follow.ts';

interface Props {
  workflowId: string;
  /** Those of agents, oldest first. */
  jobs: readonly JobSummary[];
  /** The job that is open at first, if not those at work. Jobs that begin later open by themselves. */
  focus?: string | null;
  /** Nothing below it needs to stay in view, so it may be taller. */
  tall?: boolean;
}

/** All that a run's agents said and did. Only the ends of the open jobs are read, so a long run opens as fast as a short one. */
export function Transcript({ workflowId, jobs, focus, tall }: Props): ReactElement {
  const following = useFollow();
  const [open, setOpen] = useState<Record<string, boolean>>(() => {
    const first = firstOpen(jobs, focus);
    return Object.fromEntries(jobs.map((job) => [job.id, first.includes(job)]));
  });

  return (
    <FollowingLog following={following} tall={tall}>
      {jobs.map((job, index) => {
        const isOpen = open[job.id] ?? true;
        return (
          <Box key={job.id} sx={{ borderTop: index ? 1 : 0, borderColor: 'divider' }}>
            <JobHeading job={job} open={isOpen} onToggle={() => setOpen({ ...open, [job.id]: !isOpen })} />
            {isOpen && <JobSteps {...following} workflowId={workflowId} job={job} />}
          </Box>
        );
      })}
    </FollowingLog>
  );
}
