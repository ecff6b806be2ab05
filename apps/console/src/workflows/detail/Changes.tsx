import type { ChangesQuery, ReviewRound } from '@amelia/contracts';
import DiffIcon from '@mui/icons-material/DifferenceOutlined';
import Card from '@mui/material/Card';
import type { ReactElement } from 'react';
import { Diff } from '../../diff/Diff.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { LoadingOrProblem } from '../../ui/LoadingOrProblem.tsx';
import { useChanges } from './queries.ts';

interface Props {
  id: string;
  query?: ChangesQuery;
  reviewed?: ReviewRound;
}

export function Changes({ id, query = {}, reviewed }: Props): ReactElement {
  const { data, error, refetch } = useChanges(id, query);
  if (!data) return <LoadingOrProblem error={error} onRetry={refetch} />;
  if (data.files.length > 0) return <Diff files={data.files} comments={reviewed?.review?.comments} />;
  return (
    <Card>
      <Empty icon={DiffIcon} title="No file has changed">
        Changes appear here as they are made.
      </Empty>
    </Card>
  );
}
