import type { AnyRunDetail, WorkflowEvent } from '@amelia/contracts';
import { styled } from '@mui/material/styles';
import { type ReactElement, useState } from 'react';
import { changesState, useLive } from '../../live/hooks.ts';
import { visible } from '../../terminal/plain-text.ts';
import { roleName } from '../../ui/format.ts';

const Line = styled('div')(({ theme: { palette } }) => ({
  // Its size is fixed, so a change of text lays out nothing else.
  contain: 'strict',
  height: 20,
  marginTop: 12,
  fontSize: '0.8125rem',
  lineHeight: '20px',
  whiteSpace: 'nowrap',
  overflow: 'hidden',
  textOverflow: 'ellipsis',
  color: palette.text.secondary,
  '& b': { fontWeight: 600, color: palette.text.primary },
}));

/** What is happening just now. It is drawn from the event itself, with no request in between. */
export function LatestEvent({ workflow }: { workflow: AnyRunDetail }): ReactElement {
  const [heard, hear] = useState<WorkflowEvent>();
  // The stages are shown right above.
  const isNews = (event: WorkflowEvent): boolean =>
    event.workflow_id === workflow.id && event.event_type !== 'stage_changed';
  useLive({ event: (event) => isNews(event) && hear(event) });
  const read = workflow.recent_events.findLast(isNews);
  const event = heard && heard.sequence > (read?.sequence ?? 0) ? heard : read;
  return (
    <Line role="marquee" aria-label="Latest event">
      {event && event.agent !== 'system' && <b>{speakerOf(event)}: </b>}
      {event && visible(event.message)}
    </Line>
  );
}

/** A step has a `task` only where tasks run side by side. Other events name theirs in their message. */
function speakerOf(event: WorkflowEvent): string {
  const { task } = event.data;
  const role = roleName(event.agent);
  return typeof task === 'number' && !changesState(event) ? `${role} of task ${task}` : role;
}
