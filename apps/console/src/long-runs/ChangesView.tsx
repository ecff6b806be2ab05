import type { RunDetail } from '@amelia/contracts';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { useApi } from '../api/use-api.ts';
import { Judgement } from '../decisions/Judgement.tsx';
import { LoadingOrProblem } from '../ui/LoadingOrProblem.tsx';
import { Changes } from '../workflows/detail/Changes.tsx';
import { workflowKey } from '../workflows/detail/queries.ts';

/** The diff, and the decision on it while one is due. */
export default function ChangesView({ workflow: { id, stage } }: { workflow: RunDetail }): ReactElement {
  return stage === 'awaiting_second_approval' ? <HeldChange id={id} /> : <Changes id={id} />;
}

function HeldChange({ id }: { id: string }): ReactElement {
  const api = useApi();
  const { data, error, refetch } = useQuery({
    queryKey: [...workflowKey(id), 'held change'],
    queryFn: () => api.heldChangeOfRun(id),
    // The judgement holds on to what it shows first.
    gcTime: 0,
  });
  if (data) return <Judgement current={data} reread={refetch} />;
  return <LoadingOrProblem error={error} onRetry={refetch} />;
}
