import type { RunDetail } from '@amelia/contracts';
import Box from '@mui/material/Box';
import type { ReactElement } from 'react';
import { useSearchParams } from 'react-router-dom';
import { RunBudgets } from '../costs/RunBudgets.tsx';
import { Steering } from '../steering/Steering.tsx';
import { RemovedRecord } from '../trajectory/RemovedRecord.tsx';
import { COLUMN, WITH_SIDE_COLUMN } from '../ui/column.ts';
import { ViewTabs } from '../ui/ViewTabs.tsx';
import { Spending } from '../workflows/detail/Spending.tsx';
import { TranscriptTab } from '../workflows/detail/TranscriptTab.tsx';
import { Conversation } from './Conversation.tsx';
import { Details } from './Details.tsx';
import { BACK_TO_RUNS } from './kinds.ts';
import { RunFrame } from './RunFrame.tsx';
import { RunResult } from './RunResult.tsx';

export default function RunPage(): ReactElement {
  return <RunFrame list={BACK_TO_RUNS} Body={Body} />;
}

function viewsOf({ kind }: RunDetail): { name: string; label: string }[] {
  return [
    { name: 'conversation', label: kind === 'oracle' || kind === 'brainstorm' ? 'Conversation' : 'Result' },
    { name: 'transcript', label: 'Transcript' },
  ];
}

function Body({ run }: { run: RunDetail }): ReactElement {
  const [address] = useSearchParams();
  const view = address.get('view') === 'transcript' ? 'transcript' : 'conversation';
  return (
    <Box sx={WITH_SIDE_COLUMN}>
      <Box sx={COLUMN}>
        <ViewTabs views={viewsOf(run)} current={view} />
        <Box role="tabpanel" aria-labelledby={`${view}-tab`}>
          {/* Hidden and not removed, so that a look at the transcript keeps a half-written answer. */}
          <Box sx={{ ...COLUMN, ...(view !== 'conversation' && { display: 'none' }) }}>
            <Conversation run={run} />
            <RunResult run={run} />
          </Box>
          {view === 'transcript' && <Record run={run} />}
        </Box>
      </Box>
      <Box sx={COLUMN}>
        <Spending workflow={run} />
        <RunBudgets workflow={run} />
        <Details run={run} />
      </Box>
    </Box>
  );
}

function Record({ run }: { run: RunDetail }): ReactElement {
  if (run.record_removed_at) return <RemovedRecord at={run.record_removed_at} />;
  return (
    <Box sx={COLUMN}>
      <TranscriptTab workflow={run} />
      <Steering workflow={run} />
    </Box>
  );
}
