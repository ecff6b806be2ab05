import type { QueueState, WorkerState } from '@amelia/contracts';
import QueueIcon from '@mui/icons-material/DnsOutlined';
import RefreshIcon from '@mui/icons-material/RefreshRounded';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Typography from '@mui/material/Typography';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { DataTable } from 'react-admin';
import { useApi } from '../api/use-api.ts';
import { changesState, useRefreshOn } from '../live/hooks.ts';
import { Empty } from '../ui/Empty.tsx';
import { capitalised, counted, formatDuration } from '../ui/format.ts';
import { Page } from '../ui/Page.tsx';
import { Pill } from '../ui/Pill.tsx';
import { Note, RecordTable, WIDE_ONLY } from '../ui/RecordTable.tsx';
import { Section } from '../ui/Section.tsx';
import { TimeAgo } from '../ui/Time.tsx';

const Column = DataTable.Col<WorkerState>;

export default function QueuesPage(): ReactElement {
  useRefreshOn(['queues'], changesState);
  const { data, error, refetch } = useQuery({ queryKey: ['queues'], queryFn: useApi().queues });
  const refresh = (
    <Button variant="outlined" startIcon={<RefreshIcon />} onClick={() => void refetch()}>
      Refresh
    </Button>
  );
  return (
    <Page
      title="Queues and workers"
      subtitle="The jobs that wait for each role, and who takes them."
      actions={refresh}
    >
      <Box sx={{ display: 'grid', gridTemplateColumns: 'repeat(auto-fit, minmax(230px, 1fr))', gap: 2 }}>
        {data?.queues.map((queue) => (
          <QueueCard key={queue.name} {...queue} />
        ))}
      </Box>
      {data && (
        <Typography variant="h2" sx={{ mt: 4, mb: 1.5 }}>
          Workers
        </Typography>
      )}
      <RecordTable
        records={data?.workers}
        error={error}
        onRetry={refetch}
        empty={
          <Empty icon={QueueIcon} title="No worker is running">
            Jobs wait until one starts. Nothing is lost meanwhile.
          </Empty>
        }
      >
        <Column label="Worker" render={hostCell} />
        <Column label="Jobs" render={({ jobs, alive }) => alive && jobs} />
        <Column
          label="At most"
          sx={WIDE_ONLY}
          render={({ concurrency }) => `${concurrency} from each queue`}
        />
        <Column label="Version" sx={WIDE_ONLY} render={({ version }) => version} />
        <Column label="Started" sx={WIDE_ONLY} render={({ started_at }) => <TimeAgo at={started_at} />} />
        <Column label="State" align="right" render={stateCell} />
      </RecordTable>
    </Page>
  );
}

function QueueCard({ name, waiting, running, longest_wait_seconds, workers }: QueueState): ReactElement {
  const staff = (
    <Pill tone={workers > 0 ? 'neutral' : 'error'}>
      {workers > 0 ? counted(workers, 'worker') : 'No worker'}
    </Pill>
  );
  return (
    <Section title={capitalised(name)} actions={staff}>
      <Box sx={{ display: 'grid', gridTemplateColumns: '1fr 1fr' }}>
        <Figure label="running" count={running} />
        <Figure label="waiting" count={waiting} />
      </Box>
      {waiting > 0 && (
        <Typography variant="body2" color="textSecondary" sx={{ mt: 1 }}>
          The oldest has waited {formatDuration(longest_wait_seconds * 1_000)}.
        </Typography>
      )}
    </Section>
  );
}

function Figure({ label, count }: { label: string; count: number }): ReactElement {
  return (
    <Typography color="textSecondary">
      <Typography
        variant="h1"
        component="span"
        color={count > 0 ? 'textPrimary' : 'inherit'}
        sx={{ mr: 0.5 }}
      >
        {count}
      </Typography>{' '}
      {label}
    </Typography>
  );
}

function hostCell({ host, queues }: WorkerState): ReactNode {
  return (
    <>
      <b>{host}</b>
      <Note>{queues.join(', ')}</Note>
    </>
  );
}

function stateCell({ alive, seen_at }: WorkerState): ReactNode {
  return (
    <>
      <Pill tone={alive ? 'success' : 'error'} dot>
        {alive ? 'Alive' : 'Silent'}
      </Pill>
      <Note>{!alive && <TimeAgo at={seen_at} />}</Note>
    </>
  );
}
