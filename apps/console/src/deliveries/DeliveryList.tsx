import { type DeliveryStatus, type DeliverySummary, TRACKER_KINDS, webhookPath } from '@amelia/contracts';
import WebhookIcon from '@mui/icons-material/WebhookOutlined';
import Box from '@mui/material/Box';
import type { ReactElement, ReactNode } from 'react';
import { DataTable } from 'react-admin';
import { useApi } from '../api/use-api.ts';
import { useRefreshOn } from '../live/hooks.ts';
import { TRACKER_NAMES } from '../profiles/labels.ts';
import { Empty } from '../ui/Empty.tsx';
import { Log } from '../ui/Log.tsx';
import { Page } from '../ui/Page.tsx';
import { Pill, type Tone } from '../ui/Pill.tsx';
import { Note, WIDE_ONLY } from '../ui/RecordTable.tsx';
import { TimeAgo } from '../ui/Time.tsx';
import { DeliveryPanel } from './DeliveryPanel.tsx';

const Column = DataTable.Col<DeliverySummary>;

const STATUSES: Record<DeliveryStatus, string> = {
  waiting: 'Waiting',
  acted: 'Acted on',
  ignored: 'Ignored',
  refused: 'Refused',
  failed: 'Failed',
};
const TONES: Record<DeliveryStatus, Tone> = {
  waiting: 'info',
  acted: 'success',
  ignored: 'neutral',
  refused: 'warning',
  failed: 'error',
};

export default function DeliveryList(): ReactElement {
  useRefreshOn(['deliveries'], ({ event_type }) => event_type === 'workflow_created');
  return (
    <Page
      title="Webhooks"
      subtitle="What the trackers have sent, and why each delivery did or did not start work."
    >
      <Log
        read={useApi().deliveries}
        filters={{
          tracker: { label: 'Tracker', choices: TRACKER_NAMES },
          status: { label: 'Outcome', choices: STATUSES },
        }}
        expand={<DeliveryPanel />}
        empty={(isFiltered) => (
          <Empty icon={WebhookIcon} title={isFiltered ? 'No delivery matches' : 'Nothing has arrived yet'}>
            {!isFiltered &&
              `Point a webhook at ${TRACKER_KINDS.map(webhookPath).join(' or ')}. One with a wrong signature is not kept.`}
          </Empty>
        )}
      >
        <Column label="Event" render={eventCell} />
        <Column
          label="Outcome"
          render={({ status }) => <Pill tone={TONES[status]}>{STATUSES[status]}</Pill>}
        />
        <Column label="Why" sx={WIDE_ONLY} render={({ reason }) => reason} />
      </Log>
    </Page>
  );
}

function eventCell({ event, tracker, received_at }: DeliverySummary): ReactNode {
  return (
    <Box sx={{ minWidth: { md: 200 } }}>
      <b>{event}</b>
      <Note>
        {TRACKER_NAMES[tracker]} · <TimeAgo at={received_at} />
      </Note>
    </Box>
  );
}
