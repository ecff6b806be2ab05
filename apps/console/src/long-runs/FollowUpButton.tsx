import type { AnyRunDetail } from '@amelia/contracts';
import FollowIcon from '@mui/icons-material/SubdirectoryArrowRightRounded';
import Button from '@mui/material/Button';
import { type ReactElement, useState } from 'react';
import { useNavigate } from 'react-router-dom';
import { useApi } from '../api/use-api.ts';
import { useRights } from '../auth/rights.ts';
import { useHasRole } from '../auth/session.ts';
import { DollarField, Field, FormDialog, type Typed } from '../forms/FormDialog.tsx';
import { pageOfRun } from '../runs/kinds.ts';
import { USUAL_MODEL, useRunModels } from './use-run-models.ts';

export function FollowUpButton({ run }: { run: AnyRunDetail }): ReactElement | null {
  const [open, setOpen] = useState(false);
  const isApprover = useHasRole('approver');
  if (!useRights(run.id).may('start') || !isApprover || !canBeFollowed(run)) return null;
  return (
    <>
      <Button variant="outlined" startIcon={<FollowIcon />} onClick={() => setOpen(true)}>
        Follow up
      </Button>
      {open && <FollowUpDialog id={run.id} onClose={() => setOpen(false)} />}
    </>
  );
}

function canBeFollowed(run: AnyRunDetail): boolean {
  if (!run.completed_at || run.record_removed_at) return false;
  if (!('kind' in run)) return true;
  return run.input?.kind === 'agent' ? !run.input.in_place : run.kind === 'chat';
}

function FollowUpDialog({ id, onClose }: { id: string; onClose: () => void }): ReactElement {
  const api = useApi();
  const navigate = useNavigate();
  const models = useRunModels();
  const start = async (typed: Typed): Promise<void> => {
    const made = await api.followUp(id, {
      task: typed('task'),
      model: typed('model') || undefined,
      budget_usd: typed('budget_usd') || undefined,
    });
    await navigate(pageOfRun({ id: made.id, kind: 'agent' }), { state: { warnings: made.warnings } });
  };
  return (
    <FormDialog
      title="Follow up"
      explanation="A new autonomous run goes on with these files. It is told the earlier task, how it ended, and the report."
      submitLabel="Start the run"
      onSubmit={start}
      onClose={onClose}
    >
      <Field name="task" label="Task" required multiline minRows={4} maxRows={12} autoFocus />
      {models.length > 0 && (
        <Field
          name="model"
          label="Model"
          select
          slotProps={{ select: { native: true }, inputLabel: { shrink: true } }}
        >
          <option value="">{USUAL_MODEL}</option>
          {models.map((model) => (
            <option key={model}>{model}</option>
          ))}
        </Field>
      )}
      <DollarField name="budget_usd" label="Budget" helperText="Leave it empty for the profile's." />
    </FormDialog>
  );
}
