import type { WorkflowDetail } from '@amelia/contracts';
import Link from '@mui/material/Link';
import type { ReactElement } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import { BaseCommit } from '../../ui/BaseCommit.tsx';
import { Facts } from '../../ui/Facts.tsx';
import { formatDuration } from '../../ui/format.ts';
import { Section } from '../../ui/Section.tsx';
import { outward } from './outward.ts';

export function Details({ workflow }: { workflow: WorkflowDetail }): ReactElement {
  const { base, approval, follow_up, forked_from, pull_request, started_at, completed_at } = workflow;
  return (
    <Section title="Details">
      <Facts
        facts={{
          Repository: workflow.repository,
          Folder: workflow.worktree_path,
          Base: base && <BaseCommit base={base} />,
          Branch: workflow.branch ?? pull_request?.branch,
          'Pull request': pull_request && <Link {...outward(pull_request.url)}>#{pull_request.number}</Link>,
          Follows: follow_up && (
            <Link component={RouterLink} to={`/workflows/${follow_up.follows}/show`}>
              The first workflow, as round {follow_up.round}
            </Link>
          ),
          'Forked from': forked_from && (
            <Link
              component={RouterLink}
              to={`/workflows/${forked_from.workflow_id}/show?view=steps&step=${forked_from.step}`}
            >
              Step {forked_from.step} of another workflow
            </Link>
          ),
          'Designed in': workflow.made_from && (
            <Link component={RouterLink} to={`/runs/${workflow.made_from}/show`}>
              A brainstorm
            </Link>
          ),
          Profile: workflow.profile,
          Requester: workflow.requester?.name,
          Approver: approval?.by,
          Took:
            started_at && completed_at && formatDuration(Date.parse(completed_at) - Date.parse(started_at)),
        }}
      />
    </Section>
  );
}
