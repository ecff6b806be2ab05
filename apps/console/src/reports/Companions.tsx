import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Link from '@mui/material/Link';
import TextField from '@mui/material/TextField';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, type SyntheticEvent, useState } from 'react';
import { Link as RouterLink, useNavigate } from 'react-router-dom';
import { useApi } from '../api/use-api.ts';
import { useRefreshOn } from '../live/hooks.ts';
import { pageOfRun } from '../runs/kinds.ts';
import { submitOnControlEnter } from '../ui/keys.ts';
import { Part } from '../ui/Part.tsx';
import { Problem } from '../ui/Problem.tsx';
import { Section } from '../ui/Section.tsx';
import { WorkflowStatus } from '../ui/WorkflowStatus.tsx';

/** The chats about a run, and the start of another. */
export function Companions({ runId, mayAsk }: { runId: string; mayAsk: boolean }): ReactElement | null {
  const api = useApi();
  const queryKey = ['companions', runId];
  const { data, error, refetch } = useQuery({
    queryKey,
    queryFn: () => api.runsOfKinds(['companion'], { of: runId }),
  });
  useRefreshOn(queryKey, ({ event_type }) => /^(run|chat)_/.test(event_type));
  const companions = data?.records ?? [];
  if (!mayAsk && companions.length === 0) return null;
  return (
    <Section
      title="Companion"
      description="It answers from the record and the files, and changes nothing."
      flush
    >
      <Problem error={error} onRetry={refetch} sx={{ m: 2 }} />
      {companions.map((companion) => (
        <Part key={companion.id}>
          <Box sx={{ display: 'flex', alignItems: 'center', justifyContent: 'space-between', gap: 2 }}>
            <Link
              component={RouterLink}
              to={pageOfRun(companion)}
              sx={{ fontWeight: 600, overflowWrap: 'anywhere' }}
            >
              {companion.title}
            </Link>
            <WorkflowStatus {...companion} />
          </Box>
        </Part>
      ))}
      {mayAsk && (
        <Part>
          <Question runId={runId} />
        </Part>
      )}
    </Section>
  );
}

function Question({ runId }: { runId: string }): ReactElement {
  const api = useApi();
  const navigate = useNavigate();
  const [message, setMessage] = useState('');
  const asking = useMutation({
    mutationFn: () => api.createRun({ kind: 'companion', of: runId, message }),
    onSuccess: ({ id, warnings }) => navigate(pageOfRun({ id, kind: 'companion' }), { state: { warnings } }),
  });
  const ask = (event: SyntheticEvent): void => {
    event.preventDefault();
    if (message.trim() && !asking.isPending) asking.mutate();
  };
  return (
    <Box component="form" onSubmit={ask} onKeyDown={submitOnControlEnter} sx={{ display: 'grid', gap: 1.25 }}>
      <TextField
        label="Ask about this run"
        multiline
        minRows={2}
        maxRows={12}
        value={message}
        onChange={({ target }) => setMessage(target.value)}
      />
      <Problem error={asking.error} />
      <Button
        type="submit"
        size="small"
        variant="contained"
        loading={asking.isPending}
        sx={{ justifySelf: 'end' }}
      >
        Ask
      </Button>
    </Box>
  );
}
