import type { PlanDraft, RunResult } from '@amelia/contracts';
import Box from '@mui/material/Box';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { Severity } from '../diff/Comment.tsx';
import { Task } from '../plans/Task.tsx';
import { visibleName } from '../terminal/plain-text.ts';
import { Code } from '../ui/Code.tsx';
import { Markdown } from '../ui/Markdown.tsx';
import { Part } from '../ui/Part.tsx';
import { Pill } from '../ui/Pill.tsx';
import { Section } from '../ui/Section.tsx';

export function PlanResult({ plan: { goal, tasks } }: { plan: PlanDraft }): ReactElement {
  return (
    <Section title="Plan" flush>
      <Part>
        <Typography variant="h3">Goal</Typography>
        <Markdown>{goal}</Markdown>
      </Part>
      {tasks.map((task, index) => (
        <Task key={index} number={index + 1} task={task} />
      ))}
    </Section>
  );
}

export function ReviewResult({ review }: { review: RunResult<'review'> }): ReactElement {
  const { approved, summary, comments, parts } = review;
  const verdict = approved ? (
    <Pill tone="success">Approved</Pill>
  ) : (
    <Pill tone="warning">Changes requested</Pill>
  );
  return (
    <Section title="Review" description={parts > 1 && `In ${parts} parts`} actions={verdict} flush>
      <Part>
        <Markdown>{summary}</Markdown>
      </Part>
      {comments.map(({ path, line, severity, message }, index) => (
        <Part key={index}>
          {(path || severity) && (
            <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1 }}>
              {severity && <Severity>{severity}</Severity>}
              {path && <Code>{visibleName(line ? `${path}:${line}` : path)}</Code>}
            </Box>
          )}
          <Markdown>{message}</Markdown>
        </Part>
      ))}
    </Section>
  );
}
