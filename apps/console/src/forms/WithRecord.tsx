import { type ReactNode, useState } from 'react';
import { type RaRecord, useGetOne } from 'react-admin';
import { LoadingOrProblem } from '../ui/LoadingOrProblem.tsx';

interface Props<Item> {
  resource: string;
  id: string;
  children: (record: Item) => ReactNode;
}

/** Shows a record as the server has it now, never from the cache. A later read that fails leaves a form in place. */
export function WithRecord<Item extends RaRecord>({ resource, id, children }: Props<Item>): ReactNode {
  const [shownAt] = useState(Date.now);
  const { data, error, dataUpdatedAt, refetch } = useGetOne<Item>(
    resource,
    { id },
    { refetchOnMount: 'always' },
  );
  if (data && dataUpdatedAt >= shownAt) return children(data);
  return <LoadingOrProblem error={error} onRetry={refetch} />;
}
