import type { WorkflowDetail } from '@amelia/contracts';
import Box from '@mui/material/Box';
import Link from '@mui/material/Link';
import Stack from '@mui/material/Stack';
import { useQuery } from '@tanstack/react-query';
import { Fragment, type ReactElement, type ReactNode } from 'react';
import { Link as RouterLink, useParams } from 'react-router-dom';
import { changesState, useRefreshOn } from '../live/hooks.ts';
import { LoadingOrProblem } from '../ui/LoadingOrProblem.tsx';
import { Page } from '../ui/Page.tsx';
import { Problem } from '../ui/Problem.tsx';
import { WorkflowStatus } from '../ui/WorkflowStatus.tsx';
import { Issue } from './Issue.tsx';

const BACK = { to: '/', label: 'Inbox' };

interface Props<Matter> {
  /** What is to be decided. */
  name: string;
  read: (workflowId: string) => Promise<Matter>;
  children: (matter: Matter, reread: () => Promise<unknown>) => ReactNode;
}

/** The issue of the workflow in the address, beside what a person is to decide on. It is kept up to date. */
export function DecisionPage<Matter extends { workflow: WorkflowDetail }>({
  name,
  read,
  children,
}: Props<Matter>): ReactElement {
  const { id = '' } = useParams();
  const queryKey = ['decisions', name, id];
  // Nothing is kept from an earlier visit, since these pages hold on to what they show first.
  const { data, error, refetch } = useQuery({ queryKey, queryFn: () => read(id), gcTime: 0 });
  useRefreshOn(queryKey, (event) => event.workflow_id === id && changesState(event));

  if (!data) {
    return (
      <Page title={name} back={BACK}>
        <LoadingOrProblem error={error} onRetry={refetch} />
      </Page>
    );
  }
  const { workflow } = data;
  const subtitle = (
    <Stack
      direction="row"
      useFlexGap
      sx={{ alignItems: 'center', flexWrap: 'wrap', columnGap: 1.5, rowGap: 0.5 }}
    >
      <WorkflowStatus {...workflow} />
      <Box component="span" sx={{ minWidth: 0 }}>
        {workflow.issue_id} · {workflow.worktree_name}
      </Box>
      <Link component={RouterLink} to={`/workflows/${id}/show`}>
        Open the workflow
      </Link>
    </Stack>
  );
  return (
    <Page title={workflow.task_title} back={BACK} subtitle={subtitle}>
      <Problem error={error} onRetry={refetch} sx={{ mb: 2 }} />
      <Box
        sx={{
          display: 'grid',
          gridTemplateColumns: { xs: 'minmax(0, 1fr)', lg: 'minmax(0, 5fr) minmax(0, 8fr)' },
          alignItems: 'start',
          gap: { xs: 2, lg: 3 },
        }}
      >
        <Issue workflow={workflow} />
        <Fragment key={id}>{children(data, refetch)}</Fragment>
      </Box>
    </Page>
  );
}
