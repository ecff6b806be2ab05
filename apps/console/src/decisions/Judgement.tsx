import type { AnyRunDetail, ChangedFile, ProtectedChange } from '@amelia/contracts';
import ShieldIcon from '@mui/icons-material/ShieldOutlined';
import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Card from '@mui/material/Card';
import Stack from '@mui/material/Stack';
import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useMemo, useState } from 'react';
import { useApi } from '../api/use-api.ts';
import { useRights } from '../auth/rights.ts';
import { Diff } from '../diff/Diff.tsx';
import { visibleName } from '../terminal/plain-text.ts';
import { Code } from '../ui/Code.tsx';
import { Empty } from '../ui/Empty.tsx';
import { counted } from '../ui/format.ts';
import { Problem } from '../ui/Problem.tsx';
import { Section } from '../ui/Section.tsx';
import { ActionBar } from '../ui/ActionBar.tsx';
import type { HeldChange } from './api.ts';
import { FeedbackDialog } from './FeedbackDialog.tsx';
import { Notice } from './Notice.tsx';

interface Props {
  current: HeldChange<AnyRunDetail>;
  reread: () => Promise<unknown>;
}

/** A change to protected paths, to allow or send back. */
export function Judgement({ current, reread }: Props): ReactElement {
  const api = useApi();
  const { id, stage, protected_change: latest } = current.workflow;
  const { may, whyNot } = useRights(id);
  // Another change never slides in under someone's finger.
  const [shown, show] = useState(current);
  const [rejecting, setRejecting] = useState(false);
  const change = shown.workflow.protected_change;
  const allowing = useMutation({
    mutationFn: (tree: string) => api.allowChange(id, tree),
    onSettled: reread,
  });

  if (!change) {
    if (latest) show(current);
    return (
      <Card>
        <Empty icon={ShieldIcon} title="No change to protected paths is waiting" />
      </Card>
    );
  }
  const same = latest?.tree === change.tree;
  const waiting = same && stage === 'awaiting_second_approval';
  const next = latest && !same ? { label: 'Read the new change', onClick: () => show(current) } : undefined;
  const allowed = same && latest.allowed;
  const refusal = whyNot('allow') && <Alert severity="info">{whyNot('allow')}</Alert>;

  return (
    <Stack spacing={2} useFlexGap>
      {!waiting && (
        <Notice
          severity={allowed ? 'success' : 'info'}
          follow={'kind' in current.workflow ? undefined : id}
          action={next}
        >
          {allowed ? `${allowed.by} allowed this change.` : 'This change no longer waits for a decision.'}
        </Notice>
      )}
      <Touched change={change} files={shown.files} />
      {!waiting && <Problem error={allowing.error} />}
      {waiting && !may('reject') && refusal}
      {waiting && may('reject') && (
        <ActionBar role="group" aria-label="Your decision">
          {refusal}
          <Problem error={allowing.error} />
          <Button variant="outlined" onClick={() => setRejecting(true)}>
            Reject
          </Button>
          {may('allow') && (
            <Button
              variant="contained"
              loading={allowing.isPending}
              onClick={() => allowing.mutate(change.tree)}
            >
              Allow the push
            </Button>
          )}
        </ActionBar>
      )}
      {rejecting && (
        <FeedbackDialog
          title="Reject the change"
          explanation="Nothing is pushed. The agent reads your feedback, and reworks the change."
          onSend={(feedback) =>
            api
              .rejectChange(id, change.tree, feedback)
              .then(reread)
              .then(() => setRejecting(false))
          }
          onClose={() => setRejecting(false)}
        />
      )}
    </Stack>
  );
}

function Touched({ change, files }: { change: ProtectedChange; files: ChangedFile[] }): ReactElement {
  const { paths, path_count } = change;
  const protectedFirst = useMemo(
    () => files.toSorted((a, b) => Number(paths.includes(b.path)) - Number(paths.includes(a.path))),
    [files, paths],
  );
  const unseen = paths.some((path) => !files.some((file) => file.path === path));
  return (
    <>
      <Section
        title={`The work touches ${counted(path_count, 'protected path')}`}
        description="Nothing is pushed until a person allows it."
      >
        <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 0.75 }}>
          {paths.map((path) => (
            <Code key={path}>{visibleName(path)}</Code>
          ))}
          {path_count > paths.length && `and ${path_count - paths.length} more`}
        </Box>
        {unseen && (
          <Alert severity="warning" sx={{ mt: 2 }}>
            The diff below lacks one of these: it was moved, or one task changed it and a later one changed it
            back. Every commit is pushed, so read each task's changes on the workflow's page.
          </Alert>
        )}
      </Section>
      <Diff files={protectedFirst} />
    </>
  );
}
