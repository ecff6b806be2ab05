import { type Budget, budgetName, type BudgetPeriod } from '@amelia/contracts';
import MenuItem from '@mui/material/MenuItem';
import type { ReactElement } from 'react';
import { useApi } from '../api/use-api.ts';
import { DollarField, Field, FormDialog, type Typed } from '../forms/FormDialog.tsx';
import { VIEWERS_TIME_ZONE } from './period.ts';

interface Props {
  /** Null for a new one. */
  budget: Budget | null;
  /** A stopped workflow, which goes on once the budget is saved. */
  resumes?: string;
  onClose: () => void;
}

/** Sets a daily or monthly budget. */
export function BudgetDialog({ budget, resumes, onClose }: Props): ReactElement {
  const api = useApi();
  const save = async (typed: Typed): Promise<void> => {
    const target = budget ? budget.repository : typed('repository') || null;
    await api.setBudget({
      ...(target?.startsWith('/') ? { worktree_path: target } : { repository: target }),
      period: budget?.period ?? (typed('period') as BudgetPeriod),
      limit_usd: typed('limit_usd'),
      time_zone: typed('time_zone'),
    });
    if (resumes) await api.resumeWithBudget(resumes);
  };
  return (
    <FormDialog
      title={budget ? `Change ${budgetName(budget)}` : 'Add a budget'}
      explanation="A run stops, with its work kept, when its next model call might pass the limit."
      submitLabel={resumes ? 'Save and resume' : 'Save'}
      onSubmit={save}
      onRemove={budget && !resumes ? () => api.removeBudget(budget.id) : undefined}
      onClose={onClose}
      changes={['costs']}
    >
      <DollarField name="limit_usd" label="Limit" required autoFocus defaultValue={budget?.limit_usd} />
      {!budget && (
        <>
          <Field select name="period" label="Per" defaultValue="month">
            <MenuItem value="day">Day</MenuItem>
            <MenuItem value="month">Month</MenuItem>
          </Field>
          <Field
            name="repository"
            label="Repository"
            helperText="Its address, or a worktree's path. Leave it empty for the whole server."
          />
        </>
      )}
      <Field
        name="time_zone"
        label="Time zone"
        required
        defaultValue={budget?.time_zone ?? VIEWERS_TIME_ZONE}
        helperText="A new day or month begins at midnight there."
      />
    </FormDialog>
  );
}
