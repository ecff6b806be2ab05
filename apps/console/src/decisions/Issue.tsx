import { TRACKER_FACTS, type WorkflowDetail } from '@amelia/contracts';
import OutwardIcon from '@mui/icons-material/NorthEastRounded';
import Button from '@mui/material/Button';
import Divider from '@mui/material/Divider';
import Stack from '@mui/material/Stack';
import Typography from '@mui/material/Typography';
import useMediaQuery from '@mui/material/useMediaQuery';
import type { ReactElement } from 'react';
import { BaseCommit } from '../ui/BaseCommit.tsx';
import { Facts } from '../ui/Facts.tsx';
import { Folded } from '../ui/Folded.tsx';
import { Markdown } from '../ui/Markdown.tsx';
import { Section } from '../ui/Section.tsx';

/** What was asked for. Where it stands above the plan and not beside it, it takes little room. */
export function Issue({ workflow }: { workflow: WorkflowDetail }): ReactElement {
  const { issue, task_description, requester, base, profile, questions } = workflow;
  const beside = useMediaQuery((theme) => theme.breakpoints.up('lg'), { noSsr: true });
  const link = issue && (
    <Button size="small" href={issue.url} target="_blank" rel="noreferrer" endIcon={<OutwardIcon />}>
      {TRACKER_FACTS[issue.tracker].name}
    </Button>
  );
  return (
    <Section title="Issue" actions={link}>
      <Folded height={beside ? 560 : 112} label="the whole issue">
        <Stack spacing={2} divider={<Divider />}>
          {task_description.trim() ? (
            <Markdown>{task_description}</Markdown>
          ) : (
            <Typography color="textSecondary">It has a title, and no description.</Typography>
          )}
          {questions.map(
            ({ number, text, answer }) =>
              answer && (
                <Stack key={number} spacing={0.5}>
                  <Typography variant="subtitle2" component="p" color="textSecondary">
                    Amelia asked
                  </Typography>
                  <Markdown>{text}</Markdown>
                  <Typography variant="subtitle2" component="p" color="textSecondary">
                    {answer.by} answered
                  </Typography>
                  <Markdown>{answer.text}</Markdown>
                </Stack>
              ),
          )}
          <Facts
            facts={{
              Requester: requester?.name,
              Base: base && <BaseCommit base={base} />,
              Profile: profile,
            }}
          />
        </Stack>
      </Folded>
    </Section>
  );
}
