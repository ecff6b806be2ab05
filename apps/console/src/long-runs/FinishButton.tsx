import type { RunDetail } from '@amelia/contracts';
import FinishIcon from '@mui/icons-material/CheckRounded';
import Button from '@mui/material/Button';
import { type ReactElement, useState } from 'react';
import { useApi } from '../api/use-api.ts';
import { useRights } from '../auth/rights.ts';
import { FormDialog } from '../forms/FormDialog.tsx';

export function FinishButton({ run: { id, kind, stage } }: { run: RunDetail }): ReactElement | null {
  const api = useApi();
  const [asking, setAsking] = useState(false);
  if (!useRights(id).may('finish') || stage !== 'idle') return null;
  return (
    <>
      <Button variant="outlined" startIcon={<FinishIcon />} onClick={() => setAsking(true)}>
        Finish
      </Button>
      {asking && (
        <FormDialog
          title="Finish the chat?"
          explanation={`It takes no more messages${kind === 'chat' ? ', and its changes are delivered as they stand' : ''}.`}
          submitLabel="Finish the chat"
          onSubmit={() => api.finishChat(id)}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
