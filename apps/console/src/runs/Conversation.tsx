import type { RunDetail } from '@amelia/contracts';
import Box from '@mui/material/Box';
import Card from '@mui/material/Card';
import LinearProgress from '@mui/material/LinearProgress';
import Typography from '@mui/material/Typography';
import { Fragment, type ReactElement, type ReactNode } from 'react';
import { Code } from '../ui/Code.tsx';
import { roleName } from '../ui/format.ts';
import { Markdown } from '../ui/Markdown.tsx';
import { TimeAgo } from '../ui/Time.tsx';
import { LatestEvent } from '../workflows/detail/LatestEvent.tsx';
import { ReplyForm } from './ReplyForm.tsx';

/** What the person and the agent have said to each other. */
export function Conversation({ run }: { run: RunDetail }): ReactElement | null {
  const { requester, created_at, questions, stage, result } = run;
  // These are asked for without a word, so their result says it all.
  if (result?.kind === 'review' || result?.kind === 'report') return null;
  return (
    <Card sx={{ display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: 2, p: { xs: 2, sm: 2.5 } }}>
      <Box
        role="log"
        aria-label="Turns"
        sx={{ display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: 2 }}
      >
        <Turn by={requester?.name ?? ''} at={created_at} isPerson>
          <Opening run={run} />
        </Turn>
        {questions.map(({ number, role, text, asked_at, answer }) => (
          <Fragment key={number}>
            <Turn by={roleName(role)} at={asked_at}>
              <Markdown>{text}</Markdown>
            </Turn>
            {answer && (
              <Turn by={answer.by} at={answer.at} isPerson>
                {answer.text}
              </Turn>
            )}
          </Fragment>
        ))}
        {result?.kind === 'oracle' && (
          <Turn by="Oracle" at={run.updated_at}>
            <Markdown>{result.answer}</Markdown>
          </Turn>
        )}
      </Box>
      {stage === 'working' && (
        <div>
          <LinearProgress aria-label="The agent is at work" sx={{ height: 2 }} />
          <LatestEvent workflow={run} />
        </div>
      )}
      <ReplyForm run={run} />
    </Card>
  );
}

function Opening({ run: { input, title } }: { run: RunDetail }): ReactNode {
  if (input?.kind === 'brainstorm') return input.topic;
  if (input?.kind === 'plan') return [title, input.task_description].filter(Boolean).join('\n\n');
  if (input?.kind !== 'oracle') return title;
  return (
    <>
      {input.question}
      {input.files.length > 0 && (
        <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 0.75, mt: 1 }}>
          {[...new Set(input.files)].map((pattern) => (
            <Code key={pattern}>{pattern}</Code>
          ))}
        </Box>
      )}
    </>
  );
}

interface TurnProps {
  by: string;
  at: string;
  isPerson?: boolean;
  children: ReactNode;
}

const BUBBLE = {
  justifySelf: 'end',
  px: 2,
  py: 1.25,
  borderRadius: 1.5,
  bgcolor: 'background.inset',
  whiteSpace: 'pre-wrap',
};

function Turn({ by, at, isPerson, children }: TurnProps): ReactElement {
  return (
    <Box sx={{ maxWidth: { sm: '85%' }, minWidth: 0, overflowWrap: 'anywhere', ...(isPerson && BUBBLE) }}>
      <Typography variant="body2" color="textSecondary" sx={{ mb: 0.25 }}>
        <b>{by}</b> · <TimeAgo at={at} />
      </Typography>
      {children}
    </Box>
  );
}
