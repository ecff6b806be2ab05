import type { AnyRunDetail, ReportStanding } from '@amelia/contracts';
import ReportIcon from '@mui/icons-material/FactCheckOutlined';
import Alert from '@mui/material/Alert';
import Button from '@mui/material/Button';
import Card from '@mui/material/Card';
import LinearProgress from '@mui/material/LinearProgress';
import Link from '@mui/material/Link';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import { useApi } from '../api/use-api.ts';
import { useHasRole } from '../auth/session.ts';
import { LessonEntry } from '../lessons/LessonEntry.tsx';
import { changesState, useRefreshOn } from '../live/hooks.ts';
import { pageOfRun } from '../runs/kinds.ts';
import { visible } from '../terminal/plain-text.ts';
import { Empty } from '../ui/Empty.tsx';
import { LoadingOrProblem } from '../ui/LoadingOrProblem.tsx';
import { Part } from '../ui/Part.tsx';
import { Problem } from '../ui/Problem.tsx';
import { Section } from '../ui/Section.tsx';
import { Sentence } from '../ui/Sentence.tsx';
import { TimeAgo } from '../ui/Time.tsx';
import { workflowKey } from '../workflows/detail/queries.ts';
import { Companions } from './Companions.tsx';
import { Report } from './Report.tsx';

/** The latest report on a run, its lessons, and the way to ask more. */
export default function ReportTab({ workflow: run }: { workflow: AnyRunDetail }): ReactElement {
  const api = useApi();
  const queryKey = [...workflowKey(run.id), 'report'];
  const { data: standing, error, refetch } = useQuery({ queryKey, queryFn: () => api.reportOn(run.id) });
  // The critic has a run of its own, whose id is not known until it has been read once.
  useRefreshOn(
    queryKey,
    (event) =>
      event.event_type.startsWith('run_') || (event.workflow_id === standing?.run?.id && changesState(event)),
  );
  const ordering = useMutation({ mutationFn: () => api.orderReport(run.id), onSuccess: () => refetch() });
  const isAtRest = run.completed_at !== null || run.stage === 'idle';
  const mayInquire = useHasRole('member') && isAtRest && !run.record_removed_at;
  if (!standing) return <LoadingOrProblem error={error} onRetry={refetch} />;

  const { run: critic, report, outdated, lessons } = standing;
  const order = mayInquire && (
    <Button
      size="small"
      variant={report ? 'outlined' : 'contained'}
      loading={ordering.isPending}
      onClick={() => ordering.mutate()}
    >
      {report ? 'Write a new one' : 'Write a report'}
    </Button>
  );
  const origin = critic && (
    <>
      <TimeAgo at={critic.updated_at} /> ·{' '}
      <Link component={RouterLink} to={`${pageOfRun(critic)}?view=transcript`} underline="always">
        How it was written
      </Link>
    </>
  );
  return (
    <>
      <Problem error={ordering.error ?? error} />
      {report && outdated && (
        <Alert severity="warning">The run has gone on since this report was written.</Alert>
      )}
      {report ? (
        <Report runId={run.id} report={report} description={origin} actions={order} />
      ) : (
        <NoReport standing={standing} isAtRest={isAtRest} order={order} />
      )}
      {lessons.length > 0 && (
        <Section
          title="Lessons"
          description="Later runs on this repository are told those that are accepted."
          flush
        >
          {lessons.map((lesson) => (
            <Part key={lesson.id}>
              <LessonEntry lesson={lesson} />
            </Part>
          ))}
        </Section>
      )}
      <Companions runId={run.id} mayAsk={mayInquire} />
    </>
  );
}

interface NoReportProps {
  standing: ReportStanding;
  isAtRest: boolean;
  order: ReactNode;
}

function NoReport({
  standing: { run: critic, failure_reason },
  isAtRest,
  order,
}: NoReportProps): ReactElement {
  if (critic && !critic.completed_at) {
    const watch = (
      <Button
        size="small"
        variant="outlined"
        component={RouterLink}
        to={`${pageOfRun(critic)}?view=transcript`}
      >
        Watch it
      </Button>
    );
    const isPaused = critic.stage === 'paused';
    return (
      <Card>
        <Empty
          icon={ReportIcon}
          title={isPaused ? 'The critic is paused' : 'The critic is reading the record'}
          action={watch}
        />
        {!isPaused && <LinearProgress aria-label="The critic is at work" sx={{ height: 2 }} />}
      </Card>
    );
  }
  return (
    <Card>
      <Empty icon={ReportIcon} title={failure_reason ? 'The critic failed' : 'No report yet'} action={order}>
        {failure_reason ? (
          <Sentence>{visible(failure_reason)}</Sentence>
        ) : (
          `${isAtRest ? 'A' : 'Once the work is at rest, a'} critic can read the record, and say what was done, what was verified, and what is left.`
        )}
      </Empty>
    </Card>
  );
}
