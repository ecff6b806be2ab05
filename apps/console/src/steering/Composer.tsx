import { LIMITS, type Steer } from '@amelia/contracts';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Stack from '@mui/material/Stack';
import TextField from '@mui/material/TextField';
import Typography from '@mui/material/Typography';
import { useMutation } from '@tanstack/react-query';
import type { Dispatch, ReactElement, SetStateAction, SyntheticEvent } from 'react';
import { useApi } from '../api/use-api.ts';
import { submitOnControlEnter } from '../ui/keys.ts';
import { Problem } from '../ui/Problem.tsx';

interface Props {
  workflowId: string;
  text: string;
  setText: Dispatch<SetStateAction<string>>;
  /** The sub-agent or task that it is for. */
  agent?: string;
  /** When it will be read. */
  hint: string;
}

export function Composer({ workflowId, text, setText, agent, hint }: Props): ReactElement {
  const api = useApi();
  const sending = useMutation({
    mutationFn: (steer: Steer) => api.steer(workflowId, steer),
    onSuccess: (_, { message }) => setText((typed) => (typed === message ? '' : typed)),
  });
  const excess = text.length - LIMITS.messageChars;

  const send = (event: SyntheticEvent): void => {
    event.preventDefault();
    if (sending.isPending || !text.trim() || excess > 0) return;
    // Only the answer may have been lost, so a second try keeps the id, and the agent hears it once.
    const isRetry =
      sending.isError && sending.variables.message === text && sending.variables.agent === agent;
    sending.mutate(isRetry ? sending.variables : { id: newId(), message: text, agent });
  };

  return (
    <Stack component="form" spacing={1.25} onSubmit={send} onKeyDown={submitOnControlEnter}>
      <TextField
        label={`Message to ${agent ?? 'the agent'}`}
        multiline
        minRows={2}
        maxRows={12}
        value={text}
        onChange={({ target }) => setText(target.value)}
        error={excess > 0}
        helperText={excess > 0 && `Shorten it by ${excess} characters.`}
      />
      <Problem error={sending.error} />
      <Box sx={{ display: 'flex', alignItems: 'center', justifyContent: 'space-between', gap: 2 }}>
        <Typography variant="body2" color="textSecondary">
          {hint}
        </Typography>
        <Button type="submit" size="small" variant="contained">
          Send
        </Button>
      </Box>
    </Stack>
  );
}

/** `crypto.randomUUID` is missing where the console is served over plain HTTP, and this id is no secret. */
function newId(): string {
  const digit = (): string => Math.floor(Math.random() * 16).toString(16);
  return '00000000-0000-0000-0000-000000000000'.replaceAll('0', digit);
}
