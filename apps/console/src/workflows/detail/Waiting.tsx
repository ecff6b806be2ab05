import type { WorkflowDetail } from '@amelia/contracts';
import StartIcon from '@mui/icons-material/PlayArrowRounded';
import Button from '@mui/material/Button';
import type { ReactElement } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import { useRights } from '../../auth/rights.ts';
import { Callout } from '../../ui/Callout.tsx';
import { counted, roleName } from '../../ui/format.ts';
import { Markdown } from '../../ui/Markdown.tsx';
import { Problem } from '../../ui/Problem.tsx';
import { useCommand } from './queries.ts';

/** What a workflow needs from a person, if anything. */
export function Waiting({ workflow }: { workflow: WorkflowDetail }): ReactElement | null {
  const { id, status, stage, plan, question, protected_change: change } = workflow;
  const { may } = useRights(id);
  const start = useCommand(id);
  const link = (to: string, label: string): ReactElement => (
    <Button component={RouterLink} to={to} variant="contained">
      {label}
    </Button>
  );

  if (stage === 'awaiting_approval' && plan) {
    return (
      <Callout
        tone="warning"
        title="The plan waits for approval"
        actions={link(`/workflows/${id}/plan`, may('approve') ? 'Review the plan' : 'Read the plan')}
      >
        Version {plan.version} has {counted(plan.tasks.length, 'task')}. No {workflow.forked_from && 'more '}
        code is written until it is approved.
      </Callout>
    );
  }
  if (stage === 'awaiting_answer' && question) {
    return (
      <Callout
        tone="warning"
        title={`The ${roleName(question.role)}${question.task ? ` of task ${question.task}` : ''} asks`}
        actions={may('answer') && link(`/workflows/${id}/question`, 'Answer')}
      >
        <Markdown>{question.text}</Markdown>
      </Callout>
    );
  }
  if (stage === 'awaiting_second_approval' && change) {
    return (
      <Callout
        tone="warning"
        title="The change touches protected paths"
        actions={link(`/workflows/${id}/protected-change`, may('allow') ? 'Decide' : 'Read the change')}
      >
        Nothing is pushed until an approver allows its {counted(change.path_count, 'protected path')}.
      </Callout>
    );
  }
  if (status !== 'pending') return null;
  const button = may('start') && (
    <Button
      variant="contained"
      startIcon={<StartIcon />}
      loading={start.isPending}
      onClick={() => start.mutate('start')}
    >
      Start
    </Button>
  );
  return (
    <Callout tone="info" title="This workflow is queued" actions={button}>
      {plan
        ? 'It has a plan, and asks for its approval once it is started.'
        : 'It asks for approval of a plan once it is started.'}
      <Problem error={start.error} sx={{ mt: 1 }} />
    </Callout>
  );
}
