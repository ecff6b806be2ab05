import type { AnyRunDetail } from '@amelia/contracts';
import PauseIcon from '@mui/icons-material/PauseRounded';
import ContinueIcon from '@mui/icons-material/PlayArrowRounded';
import Button from '@mui/material/Button';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useNotify } from 'react-admin';
import { useApi } from '../api/use-api.ts';
import { useRights } from '../auth/rights.ts';
import { Callout } from '../ui/Callout.tsx';
import { Problem } from '../ui/Problem.tsx';
import { isAgentAtWork } from './stages.ts';

export function PauseButton({ workflow }: { workflow: AnyRunDetail }): ReactNode {
  const { id, pause } = workflow;
  const notify = useNotify();
  const pausing = useMutation({
    mutationFn: useApi().pause,
    onError: ({ message }) => notify(message, { type: 'error' }),
  });
  if (!useRights(id).may('pause') || pause || !isAgentAtWork(workflow)) return null;
  return (
    <Button
      variant="outlined"
      startIcon={<PauseIcon />}
      loading={pausing.isPending}
      onClick={() => pausing.mutate(id)}
    >
      Pause
    </Button>
  );
}

export function PauseNotice({ workflow: { id, stage, pause } }: { workflow: AnyRunDetail }): ReactNode {
  const continuing = useMutation({ mutationFn: useApi().continue });
  const { may } = useRights(id);
  if (!pause) return null;
  const button = may('continue') && (
    <Button
      variant="contained"
      startIcon={<ContinueIcon />}
      loading={continuing.isPending}
      onClick={() => continuing.mutate(id)}
    >
      Continue
    </Button>
  );
  const isPaused = stage === 'paused';
  return (
    <Callout
      tone={isPaused ? 'warning' : 'info'}
      title={isPaused ? `${pause.by} paused the work` : `${pause.by} asked for a pause`}
      actions={button}
    >
      {isPaused
        ? 'It holds no sandbox and costs nothing. The agent will go on from where it stopped.'
        : 'The agent stops before its next step.'}
      <Problem error={continuing.error} sx={{ mt: 1 }} />
    </Callout>
  );
}
