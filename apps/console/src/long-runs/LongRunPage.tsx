import type { RunDetail } from '@amelia/contracts';
import Box from '@mui/material/Box';
import { type ComponentType, lazy, type ReactElement, Suspense } from 'react';
import { useSearchParams } from 'react-router-dom';
import { RunBudgets } from '../costs/RunBudgets.tsx';
import { Details } from '../runs/Details.tsx';
import { BACK_TO_LONG_RUNS } from '../runs/kinds.ts';
import { RunFrame } from '../runs/RunFrame.tsx';
import { Steering } from '../steering/Steering.tsx';
import { RemovedRecord } from '../trajectory/RemovedRecord.tsx';
import { COLUMN, WITH_SIDE_COLUMN } from '../ui/column.ts';
import { Loading } from '../ui/Loading.tsx';
import { ViewTabs } from '../ui/ViewTabs.tsx';
import { BlockedHosts } from '../workflows/detail/BlockedHosts.tsx';
import { useMilestones } from '../workflows/detail/queries.ts';
import { Spending } from '../workflows/detail/Spending.tsx';
import { AgentTranscript } from './AgentTranscript.tsx';
import { AgentTree } from './AgentTree.tsx';
import { Artifacts } from './Artifacts.tsx';
import { FinishButton } from './FinishButton.tsx';
import { FollowUpButton } from './FollowUpButton.tsx';
import { Delivery, HeldNotice } from './Outcome.tsx';
import { useAgents } from './use-agents.ts';

interface View {
  name: string;
  label: string;
  Content: ComponentType<{ workflow: RunDetail }>;
  /** It takes the side column's room too. */
  wide?: boolean;
}

const TRANSCRIPT: View = { name: 'transcript', label: 'Transcript', Content: AgentTranscript };
const CHANGES: View = {
  name: 'changes',
  label: 'Changes',
  Content: lazy(() => import('./ChangesView.tsx')),
  wide: true,
};
const STEPS: View = {
  name: 'steps',
  label: 'Steps',
  Content: lazy(() => import('../trajectory/StepsTab.tsx')),
  wide: true,
};
const REPORT: View = {
  name: 'report',
  label: 'Report',
  Content: lazy(() => import('../reports/ReportTab.tsx')),
};

/** An autonomous run, a chat or a companion. */
export default function LongRunPage(): ReactElement {
  return <RunFrame list={BACK_TO_LONG_RUNS} Actions={Actions} Body={Body} />;
}

function Actions({ run }: { run: RunDetail }): ReactElement {
  return (
    <>
      <FinishButton run={run} />
      <FollowUpButton run={run} />
    </>
  );
}

function viewsOf({ kind }: RunDetail): [View, ...View[]] {
  const first = kind === 'agent' ? TRANSCRIPT : { ...TRANSCRIPT, label: 'Chat' };
  return kind === 'companion' ? [first] : [first, CHANGES, STEPS, REPORT];
}

function Body({ run }: { run: RunDetail }): ReactElement {
  const [address] = useSearchParams();
  const views = viewsOf(run);
  const view = views.find(({ name }) => name === address.get('view')) ?? views[0];
  const hasTabs = views.length > 1;
  const isTranscript = view === views[0];
  const { agents = [], chosen } = useAgents(run.id);
  const { data: events = [] } = useMilestones(run.id);
  const tree = agents.length > 1 && <AgentTree agents={agents} current={isTranscript ? chosen : undefined} />;
  return (
    <>
      {view !== CHANGES && <HeldNotice run={run} />}
      <Delivery run={run} />
      {hasTabs && <ViewTabs views={views} current={view.name} />}
      <Box sx={view.wide ? COLUMN : WITH_SIDE_COLUMN}>
        <Box {...(hasTabs && { role: 'tabpanel', 'aria-labelledby': `${view.name}-tab` })} sx={COLUMN}>
          {isTranscript && tree && <Box sx={{ display: { lg: 'none' } }}>{tree}</Box>}
          <Suspense fallback={<Loading />}>
            {run.record_removed_at && view !== REPORT ? (
              <RemovedRecord at={run.record_removed_at} />
            ) : (
              <view.Content workflow={run} />
            )}
          </Suspense>
          {/* Hidden and not removed, so that a look at the diff keeps a half-written message. */}
          <Box sx={{ display: isTranscript ? 'contents' : 'none' }}>
            <Steering workflow={run} subAgent={chosen?.parent ? chosen : undefined} />
          </Box>
        </Box>
        {!view.wide && (
          <Box sx={COLUMN}>
            {tree && <Box sx={{ display: { xs: 'none', lg: 'block' } }}>{tree}</Box>}
            <Artifacts runId={run.id} />
            <BlockedHosts events={events} />
            <Spending workflow={run} />
            <RunBudgets workflow={run} />
            <Details run={run} />
          </Box>
        )}
      </Box>
    </>
  );
}
