import type { WorkflowDetail, WorkflowResult } from '@amelia/contracts';
import type { ReactElement } from 'react';
import { Callout } from '../../ui/Callout.tsx';
import { Code } from '../../ui/Code.tsx';
import { DeliveryButtons } from './DeliveryButtons.tsx';

const TESTS: Record<WorkflowResult['tests'], string> = {
  passed: 'The tests pass.',
  failed: 'Its last tests failed.',
  untested: 'It is untested.',
};

/** Where the change went, and how far it can be trusted. */
export function Result({
  workflow,
  result,
}: {
  workflow: WorkflowDetail;
  result: WorkflowResult;
}): ReactElement {
  const { branch, empty, reviewed, tests } = result;
  const pull = workflow.status === 'completed' ? workflow.pull_request : null;
  const title = !reviewed
    ? 'The unfinished work was taken'
    : empty
      ? 'No file was changed'
      : 'The change is ready';

  return (
    <Callout
      tone={reviewed && tests === 'passed' ? 'success' : 'info'}
      title={title}
      actions={<DeliveryButtons branch={branch} pull={pull} />}
    >
      {branch ? (
        <>
          {empty ? 'Its empty commits are' : 'It is'} on the branch <Code>{branch}</Code>.{' '}
        </>
      ) : (
        !empty && 'It is in the worktree, not committed. '
      )}
      {!empty && `${reviewed ? 'The Reviewer approved it.' : 'It is not fully reviewed.'} ${TESTS[tests]}`}
    </Callout>
  );
}
