import type { RunDetail } from '@amelia/contracts';
import Button from '@mui/material/Button';
import type { ReactElement } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import { useRights } from '../auth/rights.ts';
import { Callout } from '../ui/Callout.tsx';
import { Code } from '../ui/Code.tsx';
import { counted } from '../ui/format.ts';
import { DeliveryButtons } from '../workflows/detail/DeliveryButtons.tsx';

const UNCHECKED = 'No Reviewer has read it, and Amelia ran no tests on it.';

export function HeldNotice({
  run: { id, stage, protected_change: change },
}: {
  run: RunDetail;
}): ReactElement | null {
  const { may } = useRights(id);
  if (stage !== 'awaiting_second_approval' || !change) return null;
  const button = (
    <Button component={RouterLink} to="?view=changes" variant="contained">
      {may('allow') ? 'Decide' : 'Read the change'}
    </Button>
  );
  return (
    <Callout tone="warning" title="The change touches protected paths" actions={button}>
      Nothing is pushed until an approver allows its {counted(change.path_count, 'protected path')}.
    </Callout>
  );
}

/** Where the change went. */
export function Delivery({ run: { input, result } }: { run: RunDetail }): ReactElement | null {
  if (!result || !('delivery' in result)) return null;
  if (input?.kind === 'agent' && input.in_place)
    return (
      <Callout tone="info" title="The work is in its folder">
        {UNCHECKED}
      </Callout>
    );
  if (!result.delivery)
    return (
      <Callout tone="info" title="Nothing was delivered">
        There was no change to the files.
      </Callout>
    );

  const { branch, pull_request } = result.delivery;
  return (
    <Callout
      tone="info"
      title="The change is delivered"
      actions={<DeliveryButtons branch={branch} pull={pull_request} />}
    >
      {branch ? (
        <>
          It is on the branch <Code>{branch}</Code>.
        </>
      ) : (
        'It is in the worktree, not committed.'
      )}{' '}
      {UNCHECKED}
    </Callout>
  );
}
