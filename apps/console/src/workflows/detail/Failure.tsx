import type { AnyRunDetail, WorkflowEvent } from '@amelia/contracts';
import ResumeIcon from '@mui/icons-material/ReplayRounded';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { useRights } from '../../auth/rights.ts';
import { BudgetRemedy } from '../../costs/BudgetRemedy.tsx';
import { visible } from '../../terminal/plain-text.ts';
import { Callout } from '../../ui/Callout.tsx';
import { Problem } from '../../ui/Problem.tsx';
import { Sentence } from '../../ui/Sentence.tsx';
import { useCommand } from './queries.ts';

/** Why it failed, and the two ways on. */
export function Failure({ workflow }: { workflow: AnyRunDetail }): ReactElement {
  const { id, failure_reason, recent_events } = workflow;
  const isDirect = 'kind' in workflow;
  const noun = isDirect ? 'run' : 'workflow';
  const taking = !isDirect && workflow.taking;
  const { may, whyNot } = useRights(id);
  const command = useCommand(id);
  const under = command.isPending && command.variables;
  const hasWork = !isDirect && workflow.progress.length > 0 && !workflow.result;

  const actions = (may('resume') || may('take')) && (
    <>
      {may('take') && hasWork && (
        <Button
          variant="outlined"
          loading={taking || under === 'take'}
          onClick={() => command.mutate('take')}
        >
          Take the work so far
        </Button>
      )}
      {may('resume') && (
        <Button
          variant={workflow.budget_stop ? 'outlined' : 'contained'}
          startIcon={<ResumeIcon />}
          disabled={taking}
          loading={under === 'resume'}
          onClick={() => command.mutate('resume')}
        >
          Resume
        </Button>
      )}
      {!taking && <BudgetRemedy workflow={workflow} />}
    </>
  );
  const ways = `Resuming goes on from the last step, with the profile as it is now.${
    hasWork ? ' Taking the work puts it on a branch as it stands, marked as not fully reviewed.' : ''
  }`;
  return (
    <Callout
      tone="error"
      title={workflow.budget_stop ? `A budget has stopped this ${noun}` : `This ${noun} failed`}
      actions={actions}
    >
      <Box sx={{ whiteSpace: 'pre-wrap' }}>
        <Sentence>{visible(failure_reason ?? '')}</Sentence>
      </Box>
      <Typography variant="body2" color="textSecondary" sx={{ mt: 0.75 }}>
        {actions ? ways : whyNot('resume')}
      </Typography>
      <Problem error={command.error ?? (taking ? null : failedTake(recent_events))} sx={{ mt: 1 }} />
    </Callout>
  );
}

function failedTake(events: WorkflowEvent[]): Error | null {
  const last = events.at(-1);
  return last?.event_type === 'take_failed'
    ? new Error(`The work could not be taken. ${last.message}`)
    : null;
}
