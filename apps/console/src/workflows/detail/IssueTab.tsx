import { type FollowUp, type Question, TRACKER_FACTS, type WorkflowDetail } from '@amelia/contracts';
import Box from '@mui/material/Box';
import Link from '@mui/material/Link';
import Typography from '@mui/material/Typography';
import type { ReactElement, ReactNode } from 'react';
import { roleName } from '../../ui/format.ts';
import { Markdown } from '../../ui/Markdown.tsx';
import { Section } from '../../ui/Section.tsx';
import { outward } from './outward.ts';

const VERDICTS = { implement: 'To be done', reject: 'Declined', defer: 'Deferred', clarify: 'Asked back' };
const COLUMN = { display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: 2 };

/** What the agents were asked to do, and what they were told since. */
export function IssueTab({ workflow }: { workflow: WorkflowDetail }): ReactElement {
  const { issue, task_description, questions, follow_up } = workflow;
  const link = issue && (
    <Link {...outward(issue.url)} variant="body2">
      Open in {TRACKER_FACTS[issue.tracker].name}
    </Link>
  );
  return (
    <Box sx={COLUMN}>
      {follow_up && <Feedback {...follow_up} />}
      <Section title="Description" actions={link}>
        {task_description.trim() ? (
          <Markdown>{task_description}</Markdown>
        ) : (
          <Typography color="textSecondary">There is only the title.</Typography>
        )}
      </Section>
      {questions.length > 0 && <Questions questions={questions} />}
    </Box>
  );
}

function Feedback({ points, verdicts }: FollowUp): ReactElement {
  return (
    <Section title="Feedback on the pull request">
      <Box sx={COLUMN}>
        {points.map(({ id, author, path, text }, index) => {
          const verdict = verdicts?.[index];
          return (
            <Remark key={id} by={path ? `${author}, on ${path}` : author} text={text}>
              {verdict && <Remark by={VERDICTS[verdict.verdict]} text={verdict.reply} />}
            </Remark>
          );
        })}
      </Box>
    </Section>
  );
}

function Questions({ questions }: { questions: Question[] }): ReactElement {
  return (
    <Section title="Questions">
      <Box sx={COLUMN}>
        {questions.map(({ number, role, text, answer }) => (
          <Remark key={number} by={roleName(role)} text={text}>
            {answer && <Remark by={answer.by} text={answer.text} />}
          </Remark>
        ))}
      </Box>
    </Section>
  );
}

/** Its children are the reply to it. */
function Remark({ by, text, children }: { by: string; text: string; children?: ReactNode }): ReactElement {
  return (
    <div>
      <Typography variant="subtitle2" component="div">
        {by}
      </Typography>
      <Markdown>{text}</Markdown>
      {children && <Box sx={{ mt: 1, pl: 1.5, borderLeft: 3, borderColor: 'divider' }}>{children}</Box>}
    </div>
  );
}
