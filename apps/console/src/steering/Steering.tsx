import type { AnyRunDetail, RunAgent, SentMessage } from '@amelia/contracts';
import Box from '@mui/material/Box';
import Card from '@mui/material/Card';
import Stack from '@mui/material/Stack';
import TextField from '@mui/material/TextField';
import Typography from '@mui/material/Typography';
import { type ReactElement, useState } from 'react';
import { useRights } from '../auth/rights.ts';
import { Pill } from '../ui/Pill.tsx';
import { TimeAgo } from '../ui/Time.tsx';
import { Composer } from './Composer.tsx';
import { isAgentAtWork, takesMessages } from './stages.ts';
import { taskRecipients } from './task-recipients.ts';

interface Props {
  workflow: AnyRunDetail;
  /** The one to write to, if not the main agent. */
  subAgent?: RunAgent;
}

/** Where a person writes to the agent. A message stays here until the transcript has it. */
export function Steering({ workflow, subAgent }: Props): ReactElement | null {
  const { id, stage, messages } = workflow;
  const [text, setText] = useState('');
  const [chosen, setChosen] = useState('');
  const tasks = 'progress' in workflow ? taskRecipients(workflow.progress) : [];
  const task = tasks.find(({ name }) => name === chosen)?.name;
  const isListening = takesMessages(stage) && !subAgent?.ended_at;
  // What was being typed when the workflow ended is not thrown away.
  const mayWrite = useRights(id).may('steer') && (isListening || text !== '');
  const waiting = messages.filter(({ delivered }) => !delivered);
  if (!mayWrite && waiting.length === 0) return null;

  return (
    <Card
      component="section"
      aria-label="Steering"
      sx={{ display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: 2, p: 2 }}
    >
      {waiting.length > 0 && (
        <Stack
          component="ol"
          aria-label="Messages that wait"
          spacing={1}
          sx={{ m: 0, p: 0, listStyle: 'none' }}
        >
          {waiting.map((message) => (
            <WaitingMessage
              key={message.id}
              message={message}
              isTooLate={stage === 'cancelled' || stage === 'completed'}
            />
          ))}
        </Stack>
      )}
      {mayWrite && tasks.length > 0 && (
        <TextField
          select
          label="For"
          value={task ?? ''}
          onChange={({ target }) => setChosen(target.value)}
          slotProps={{ select: { native: true }, inputLabel: { shrink: true } }}
        >
          <option value="">The first task that is not done</option>
          {tasks.map(({ name, label }) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </TextField>
      )}
      {mayWrite && (
        <Composer
          workflowId={id}
          text={text}
          setText={setText}
          agent={subAgent?.id ?? task}
          hint={whenRead(workflow)}
        />
      )}
    </Card>
  );
}

function whenRead({ stage, status, pause }: AnyRunDetail): string {
  if (stage === 'idle') return 'Take your time: waiting costs nothing.';
  return isAgentAtWork({ stage, status }) && !pause
    ? 'It is read before the next step.'
    : 'It is read once the work goes on.';
}

function WaitingMessage({ message, isTooLate }: { message: SentMessage; isTooLate: boolean }): ReactElement {
  const { by, to, text, sent_at } = message;
  return (
    <Box
      component="li"
      sx={{ px: 1.5, py: 1.25, borderRadius: 1, border: '1px dashed', borderColor: 'divider' }}
    >
      <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1, mb: 0.5 }}>
        <Typography variant="body2" color="textSecondary" sx={{ mr: 'auto' }}>
          {by}
          {to && ` to ${to}`} · <TimeAgo at={sent_at} />
        </Typography>
        <Pill tone={isTooLate ? 'neutral' : 'info'}>
          {isTooLate ? 'Never delivered' : 'Waits for the next step'}
        </Pill>
      </Box>
      <Typography sx={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>{text}</Typography>
    </Box>
  );
}
