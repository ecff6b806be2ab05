import type { Budget, BudgetStop, Usd, AnyRunDetail } from '@amelia/contracts';
import Button from '@mui/material/Button';
import { type ReactElement, useState } from 'react';
import { useCanAccess } from 'react-admin';
import { useApi } from '../api/use-api.ts';
import { useRights } from '../auth/rights.ts';
import { DollarField, FormDialog } from '../forms/FormDialog.tsx';
import { formatUsd } from '../ui/format.ts';
import { BudgetDialog } from './BudgetDialog.tsx';
import { PriceDialog } from './PriceDialog.tsx';

/** The way on for a workflow that a budget has stopped, for those who may take it. */
export function BudgetRemedy({
  workflow: { id, budget_stop: stop },
}: {
  workflow: AnyRunDetail;
}): ReactElement | null {
  const [open, setOpen] = useState(false);
  const { canAccess: isAdmin } = useCanAccess({ resource: 'costs', action: 'edit' });
  const { may } = useRights(id);
  if (!stop || stop.cause === 'unbounded' || !may('resume')) return null;
  if (!isAdmin && (stop.cause === 'no_price' || stop.budget.scope !== 'run')) return null;
  return (
    <>
      <Button variant="contained" onClick={() => setOpen(true)}>
        {stop.cause === 'no_price' ? 'Give the model a price' : 'Raise the budget'}
      </Button>
      {open && <RemedyDialog stop={stop} resumes={id} onClose={() => setOpen(false)} />}
    </>
  );
}

interface DialogProps {
  resumes: string;
  onClose: () => void;
}

function RemedyDialog({
  stop,
  ...props
}: DialogProps & { stop: Exclude<BudgetStop, { cause: 'unbounded' }> }): ReactElement {
  if (stop.cause === 'no_price') return <PriceDialog price={{ model: stop.model }} {...props} />;
  if (stop.budget.scope !== 'run') return <BudgetDialog budget={stop.budget} {...props} />;
  return <RunBudgetDialog budget={stop.budget} neededUsd={stop.needed_usd} {...props} />;
}

function RunBudgetDialog({
  budget,
  neededUsd,
  resumes,
  onClose,
}: DialogProps & { budget: Budget; neededUsd: Usd }): ReactElement {
  const api = useApi();
  const least =
    Math.ceil(100 * (Number(budget.spent_usd) + Number(budget.held_usd) + Number(neededUsd))) / 100;
  return (
    <FormDialog
      title="Raise this run's budget"
      explanation={`It has spent ${formatUsd(budget.spent_usd)} of ${formatUsd(budget.limit_usd)}, and goes on from its last step.`}
      submitLabel="Raise and resume"
      onSubmit={(typed) => api.resumeWithBudget(resumes, typed('budget_usd'))}
      onClose={onClose}
      changes={['costs']}
    >
      <DollarField
        name="budget_usd"
        label="Budget in all"
        required
        autoFocus
        defaultValue={(2 * least).toFixed(2)}
        helperText={`Its next call needs at least ${formatUsd(least)}.`}
      />
    </FormDialog>
  );
}
