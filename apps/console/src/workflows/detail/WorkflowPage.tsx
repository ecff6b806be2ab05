import type { WorkflowDetail, WorkflowEvent } from '@amelia/contracts';
import Box from '@mui/material/Box';
import Card from '@mui/material/Card';
import Link from '@mui/material/Link';
import { type ComponentType, lazy, type ReactElement, Suspense } from 'react';
import { useParams, useSearchParams } from 'react-router-dom';
import { FollowUpButton } from '../../long-runs/FollowUpButton.tsx';
import { PauseButton, PauseNotice } from '../../steering/Pause.tsx';
import { Steering } from '../../steering/Steering.tsx';
import { RunBudgets } from '../../costs/RunBudgets.tsx';
import { DownloadButton } from '../../trajectory/DownloadButton.tsx';
import { RemovedRecord } from '../../trajectory/RemovedRecord.tsx';
import { COLUMN, WITH_SIDE_COLUMN } from '../../ui/column.ts';
import { Loading } from '../../ui/Loading.tsx';
import { Page } from '../../ui/Page.tsx';
import { Problem } from '../../ui/Problem.tsx';
import { StatusLine } from '../../ui/StatusLine.tsx';
import { TimeAgo } from '../../ui/Time.tsx';
import { ViewTabs } from '../../ui/ViewTabs.tsx';
import { ActivityTab } from './ActivityTab.tsx';
import { BlockedHosts } from './BlockedHosts.tsx';
import { CancelButton } from './CancelButton.tsx';
import { Details } from './Details.tsx';
import { Failure } from './Failure.tsx';
import { IssueTab } from './IssueTab.tsx';
import { LatestEvent } from './LatestEvent.tsx';
import { outward } from './outward.ts';
import { phasesOf } from './phases.ts';
import { useFreshWorkflow, useJobs, useMilestones, useWorkflow } from './queries.ts';
import { Result } from './Result.tsx';
import { ReviewsTab } from './ReviewsTab.tsx';
import { Spending } from './Spending.tsx';
import { Stages } from './Stages.tsx';
import { StartWarnings } from './StartWarnings.tsx';
import { Tasks } from './Tasks.tsx';
import { TranscriptTab } from './TranscriptTab.tsx';
import { Waiting } from './Waiting.tsx';

interface View {
  /** In the address, as `?view=`. */
  name: string;
  label: string;
  Content: ComponentType<{ workflow: WorkflowDetail }>;
  /** It takes the side column's room too. */
  wide?: boolean;
  /** It shows what retention removes. */
  ofRecord?: boolean;
}

const VIEWS: [View, ...View[]] = [
  { name: 'transcript', label: 'Transcript', Content: TranscriptTab, ofRecord: true },
  {
    name: 'changes',
    label: 'Changes',
    Content: lazy(() => import('./ChangesTab.tsx')),
    wide: true,
    ofRecord: true,
  },
  {
    name: 'steps',
    label: 'Steps',
    Content: lazy(() => import('../../trajectory/StepsTab.tsx')),
    wide: true,
    ofRecord: true,
  },
  { name: 'reviews', label: 'Checks', Content: ReviewsTab },
  { name: 'activity', label: 'Activity', Content: ActivityTab },
  { name: 'issue', label: 'Issue', Content: IssueTab },
];

const REPORT: View = {
  name: 'report',
  label: 'Report',
  Content: lazy(() => import('../../reports/ReportTab.tsx')),
};

const BACK = { to: '/workflows', label: 'Workflows' };

export default function WorkflowPage(): ReactElement {
  const id = (useParams().id ?? '').toLowerCase();
  return <LiveWorkflow key={id} id={id} />;
}

function LiveWorkflow({ id }: { id: string }): ReactElement {
  useFreshWorkflow(id);
  const { data: workflow, error, refetch } = useWorkflow(id);
  const { data: events = [] } = useMilestones(id);
  // Asked for beside the detail, so that the transcript need not wait for the one and then the other.
  useJobs(id);

  if (!workflow && !error) return <Loading />;
  return (
    <Page
      title={workflow?.task_title ?? 'Workflow'}
      back={BACK}
      subtitle={workflow && <Byline workflow={workflow} />}
      actions={workflow && <Actions workflow={workflow} />}
    >
      <Box sx={COLUMN}>
        <Problem error={error} onRetry={refetch} />
        {workflow && <Body workflow={workflow} events={events} />}
      </Box>
    </Page>
  );
}

function Byline({ workflow }: { workflow: WorkflowDetail }): ReactElement {
  const { issue, issue_id, worktree_name, started_at, created_at } = workflow;
  return (
    <StatusLine of={workflow}>
      {issue ? (
        <Link {...outward(issue.url)} underline="always">
          {issue_id}
        </Link>
      ) : (
        issue_id
      )}{' '}
      · {worktree_name} · {started_at ? 'started' : 'queued'} <TimeAgo at={started_at ?? created_at} />
    </StatusLine>
  );
}

function Actions({ workflow }: { workflow: WorkflowDetail }): ReactElement {
  return (
    <>
      <PauseButton workflow={workflow} />
      <FollowUpButton run={workflow} />
      <DownloadButton workflow={workflow} />
      <CancelButton workflow={workflow} />
    </>
  );
}

function Body({ workflow, events }: { workflow: WorkflowDetail; events: WorkflowEvent[] }): ReactElement {
  const [address] = useSearchParams();
  const views = workflow.completed_at ? [...VIEWS, REPORT] : VIEWS;
  const view = views.find(({ name }) => name === address.get('view')) ?? VIEWS[0];
  const phases = phasesOf(workflow, events);
  const current = phases.find((phase) => phase.current)?.state ?? 'ahead';
  return (
    <>
      <StartWarnings />
      <PauseNotice workflow={workflow} />
      <Waiting workflow={workflow} />
      {workflow.status === 'failed' && <Failure workflow={workflow} />}
      {workflow.result && <Result workflow={workflow} result={workflow.result} />}
      <Card sx={{ px: { xs: 2, sm: 2.5 }, py: 1.75 }}>
        <Stages phases={phases} />
        {current === 'running' && <LatestEvent workflow={workflow} />}
      </Card>
      <Box sx={view.wide ? COLUMN : WITH_SIDE_COLUMN}>
        <Box sx={COLUMN}>
          <ViewTabs views={views} current={view.name} />
          <Box role="tabpanel" aria-labelledby={`${view.name}-tab`} sx={COLUMN}>
            <Suspense fallback={<Loading />}>
              {view.ofRecord && workflow.record_removed_at ? (
                <RemovedRecord at={workflow.record_removed_at} />
              ) : (
                <view.Content workflow={workflow} />
              )}
            </Suspense>
          </Box>
          <Steering workflow={workflow} />
        </Box>
        {!view.wide && (
          <Box sx={COLUMN}>
            <Tasks workflow={workflow} current={current} />
            <BlockedHosts events={events} />
            <Spending workflow={workflow} />
            <RunBudgets workflow={workflow} />
            <Details workflow={workflow} />
          </Box>
        )}
      </Box>
    </>
  );
}
