import type { EventType, WorkflowDetail, WorkflowEvent } from '@amelia/contracts';
import Card from '@mui/material/Card';
import { styled } from '@mui/material/styles';
import { memo, type ReactElement } from 'react';
import { visible } from '../../terminal/plain-text.ts';
import { formatMoment, roleName } from '../../ui/format.ts';
import { LoadingOrProblem } from '../../ui/LoadingOrProblem.tsx';
import { useMilestones } from './queries.ts';

const TONES: Record<'success' | 'warning' | 'error', string[]> = {
  success: ['approval_granted', 'task_completed', 'workflow_completed'],
  warning: [
    'approval_required',
    'approval_rejected',
    'task_conflicted',
    'question_asked',
    'protected_change_held',
    'egress_refused',
    'model_retrying',
    'cli_output_skipped',
    'sandbox_lost',
    'job_recovered',
  ],
  error: ['workflow_failed', 'task_failed', 'take_failed', 'post_refused'],
} satisfies Record<string, EventType[]>;

const Timeline = styled('ol')(({ theme: { palette } }) => ({
  margin: 0,
  padding: '12px 20px',
  listStyle: 'none',
  fontSize: '0.8125rem',
  '& li': { display: 'flex', alignItems: 'baseline', gap: 12, paddingBlock: 5, overflowWrap: 'anywhere' },
  '& li::before': {
    content: '""',
    flex: '0 0 8px',
    height: 8,
    borderRadius: 4,
    backgroundColor: palette.divider,
  },
  ...Object.fromEntries(
    (['success', 'warning', 'error'] as const).map((tone) => [
      `& li[data-tone=${tone}]::before`,
      { backgroundColor: palette[tone].main },
    ]),
  ),
  '& b': { fontWeight: 600 },
  '& time': { marginLeft: 'auto', whiteSpace: 'nowrap', fontSize: '0.75rem', color: palette.text.secondary },
}));

/** Who did what and when, the latest first. */
export function ActivityTab({ workflow }: { workflow: WorkflowDetail }): ReactElement {
  const { data, error, refetch } = useMilestones(workflow.id);
  if (!data) return <LoadingOrProblem error={error} onRetry={refetch} />;
  return (
    <Card>
      <Timeline aria-label="Activity">
        {data
          .filter(({ event_type }) => event_type !== 'stage_changed')
          .toReversed()
          .map((event) => (
            <Happening key={event.id} event={event} />
          ))}
      </Timeline>
    </Card>
  );
}

const Happening = memo(function Happening({ event }: { event: WorkflowEvent }): ReactElement {
  const { event_type, agent, message, timestamp } = event;
  const date = new Date(timestamp);
  const isToday = date.toDateString() === new Date().toDateString();
  return (
    <li data-tone={Object.entries(TONES).find(([, types]) => types.includes(event_type))?.[0]}>
      <span>
        {agent !== 'system' && <b>{roleName(agent)}: </b>}
        {visible(message)}
      </span>
      <time dateTime={timestamp}>{isToday ? date.toLocaleTimeString() : formatMoment(timestamp)}</time>
    </li>
  );
});
