import type { PlanVersion } from '@amelia/contracts';
import PlanIcon from '@mui/icons-material/ChecklistRounded';
import Card from '@mui/material/Card';
import Stack from '@mui/material/Stack';
import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { useApi } from '../api/use-api.ts';
import { ForkNotice } from '../trajectory/ForkNotice.tsx';
import { Empty } from '../ui/Empty.tsx';
import { FeedbackDialog } from '../decisions/FeedbackDialog.tsx';
import { Problem } from '../ui/Problem.tsx';
import type { PlanReview } from './api.ts';
import { DecisionBar } from './DecisionBar.tsx';
import { PlanCard } from './PlanCard.tsx';
import { PlanEditor } from './PlanEditor.tsx';
import { Standing } from './Standing.tsx';

type Props = PlanReview & { reread: () => Promise<unknown> };

export function Review(props: Props): ReactElement {
  const latest = props.versions.at(-1);
  if (latest) return <ReviewOfVersions {...props} latest={latest} />;
  return (
    <Card>
      <Empty icon={PlanIcon} title="There is no plan yet">
        {props.workflow.stage === 'planning' && 'The Architect is at work. Its plan will appear here.'}
      </Empty>
    </Card>
  );
}

function ReviewOfVersions({
  workflow,
  versions,
  latest,
  reread,
}: Props & { latest: PlanVersion }): ReactElement {
  const api = useApi();
  // A newer plan never slides in under someone's finger. They ask for it, or for the one that follows their own change.
  const [wanted, setWanted] = useState(latest.version);
  const [activity, setActivity] = useState<'reading' | 'editing' | 'rejecting'>('reading');
  const shown = versions.find(({ version }) => version === wanted) ?? latest;
  const waiting = workflow.stage === 'awaiting_approval' && shown.version === workflow.plan?.version;

  const approval = useMutation({
    mutationFn: () => api.approvePlan(workflow.id, shown.version),
    onSettled: reread,
  });
  const read = (version: number): void => {
    approval.reset();
    setWanted(version);
    setActivity('reading');
  };
  const awaitNext = async (version: number): Promise<void> => {
    await reread();
    read(version);
  };

  if (activity === 'editing') {
    return (
      <PlanEditor
        workflow={workflow}
        original={shown}
        latest={latest}
        onSaved={awaitNext}
        onCancel={() => setActivity('reading')}
      />
    );
  }
  return (
    <Stack spacing={2} useFlexGap>
      <Standing workflow={workflow} shown={shown} latest={latest} onRead={read} />
      {waiting && <ForkNotice workflow={workflow} />}
      <PlanCard
        key={shown.version}
        plan={shown}
        versions={versions}
        usage={workflow.token_usage}
        onRead={read}
      />
      {waiting ? (
        <DecisionBar
          workflowId={workflow.id}
          version={shown.version}
          approval={approval}
          onEdit={() => setActivity('editing')}
          onReject={() => setActivity('rejecting')}
        />
      ) : (
        <Problem error={approval.error} sx={{ position: 'sticky', bottom: 16 }} />
      )}
      {activity === 'rejecting' && (
        <FeedbackDialog
          title={`Reject plan ${shown.version}`}
          explanation="The Architect reads your feedback, and writes a new plan."
          onSend={async (feedback) => {
            await api.rejectPlan(workflow.id, shown.version, feedback);
            await awaitNext(shown.version + 1);
          }}
          onClose={() => setActivity('reading')}
        />
      )}
    </Stack>
  );
}
