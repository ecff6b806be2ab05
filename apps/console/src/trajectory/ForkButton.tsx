import type { StepSummary, WorkflowDetail } from '@amelia/contracts';
import ForkIcon from '@mui/icons-material/CallSplitRounded';
import Button from '@mui/material/Button';
import Dialog from '@mui/material/Dialog';
import DialogActions from '@mui/material/DialogActions';
import DialogContent from '@mui/material/DialogContent';
import DialogContentText from '@mui/material/DialogContentText';
import DialogTitle from '@mui/material/DialogTitle';
import TextField from '@mui/material/TextField';
import { useMutation } from '@tanstack/react-query';
import { type ReactElement, type SyntheticEvent, useState } from 'react';
import { useNavigate } from 'react-router-dom';
import { useApi } from '../api/use-api.ts';
import { useRights } from '../auth/rights.ts';
import { roleName } from '../ui/format.ts';
import { Problem } from '../ui/Problem.tsx';

interface Props {
  workflow: WorkflowDetail;
  step: StepSummary;
}

/** What was typed outlasts a refusal and a closed dialog, since the way out may be to cancel the workflow first. */
export function ForkButton({ workflow, step }: Props): ReactElement | null {
  const api = useApi();
  const navigate = useNavigate();
  const { may } = useRights(workflow.id);
  const [open, setOpen] = useState(false);
  const [model, setModel] = useState('');
  const [message, setMessage] = useState('');
  const forking = useMutation({
    mutationFn: () =>
      api.fork(workflow.id, {
        step: step.step,
        model: model.trim() || null,
        message: message.trim() || null,
      }),
    onSuccess: ({ id }) => navigate(`/workflows/${id}/show`),
  });
  if (!may('fork') || workflow.follow_up) return null;

  const agent = roleName(step.role);
  const close = (): void => {
    setOpen(false);
    forking.reset();
  };
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    if (!forking.isPending) forking.mutate();
  };
  return (
    <>
      <Button size="small" variant="outlined" startIcon={<ForkIcon />} onClick={() => setOpen(true)}>
        Fork from here
      </Button>
      <Dialog open={open} onClose={close} maxWidth="sm" fullWidth>
        <form onSubmit={submit}>
          <DialogTitle>Fork from step {step.step}</DialogTitle>
          <DialogContent sx={{ display: 'grid', gap: 2.5 }}>
            <DialogContentText>
              A new workflow takes over the transcript and the files up to this step, and this one stays as it
              is.{' '}
              {step.role === 'architect'
                ? 'The Architect goes on at once, and its plan needs approval as usual.'
                : `Its plan needs an approval of its own before the ${agent} goes on.`}
            </DialogContentText>
            <TextField
              label="Another model"
              value={model}
              onChange={({ target }) => setModel(target.value)}
              helperText={`For the ${agent}, in place of the profile's. This step had ${step.model}.`}
              slotProps={{ htmlInput: { spellCheck: false, autoCapitalize: 'off' } }}
            />
            <TextField
              label="Message to the agent"
              multiline
              minRows={3}
              maxRows={12}
              value={message}
              onChange={({ target }) => setMessage(target.value)}
              helperText="It is read before the next step. Both fields may stay empty."
            />
            <Problem error={forking.error} />
          </DialogContent>
          <DialogActions>
            <Button variant="outlined" onClick={close}>
              Go back
            </Button>
            <Button type="submit" variant="contained" loading={forking.isPending}>
              Fork
            </Button>
          </DialogActions>
        </form>
      </Dialog>
    </>
  );
}
