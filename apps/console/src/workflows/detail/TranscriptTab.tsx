import type { AnyRunDetail } from '@amelia/contracts';
import TranscriptIcon from '@mui/icons-material/ForumOutlined';
import Card from '@mui/material/Card';
import type { ReactElement } from 'react';
import { useSearchParams } from 'react-router-dom';
import { Transcript } from '../../transcript/Transcript.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { LoadingOrProblem } from '../../ui/LoadingOrProblem.tsx';
import { useJobs } from './queries.ts';

export function TranscriptTab({ workflow }: { workflow: AnyRunDetail }): ReactElement {
  const { data: jobs, error, refetch } = useJobs(workflow.id);
  const [address] = useSearchParams();
  if (!jobs) return <LoadingOrProblem error={error} onRetry={refetch} />;
  return (
    <Card>
      {jobs.length > 0 ? (
        <Transcript
          workflowId={workflow.id}
          jobs={jobs}
          focus={address.get('job')}
          tall={workflow.completed_at !== null}
        />
      ) : (
        <Empty icon={TranscriptIcon} title="No agent has begun">
          What the agents say and do appears here as it happens.
        </Empty>
      )}
    </Card>
  );
}
