import type { WorkflowDetail } from '@amelia/contracts';
import ReviewIcon from '@mui/icons-material/FactCheckOutlined';
import Box from '@mui/material/Box';
import Card from '@mui/material/Card';
import Link from '@mui/material/Link';
import type { ReactElement } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import { Comment } from '../../diff/Comment.tsx';
import { Check } from '../../transcript/Check.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { LoadingOrProblem } from '../../ui/LoadingOrProblem.tsx';
import { Markdown } from '../../ui/Markdown.tsx';
import { Section } from '../../ui/Section.tsx';
import { useReviews } from './queries.ts';
import { Verdict } from './Verdict.tsx';

const COLUMN = { display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)' };

/** Each round's test results and verdict, the latest first. */
export function ReviewsTab({ workflow }: { workflow: WorkflowDetail }): ReactElement {
  const { data, error, refetch } = useReviews(workflow.id);
  if (!data) return <LoadingOrProblem error={error} onRetry={refetch} />;
  if (data.length === 0) {
    return (
      <Card>
        <Empty icon={ReviewIcon} title="Nothing is tested yet">
          After each task, its checks run in a fresh sandbox and a Reviewer reads the change.
        </Empty>
      </Card>
    );
  }
  return (
    <Box sx={{ ...COLUMN, gap: 2 }}>
      {data.toReversed().map((one) => (
        <Section
          key={`${one.task}/${one.round}`}
          title={`Task ${one.task}, round ${one.round}`}
          description={workflow.progress[one.task - 1]?.title}
          actions={<Verdict round={one} />}
        >
          <Box sx={{ ...COLUMN, gap: 1.25 }}>
            {one.checks.map((check) => (
              <Check key={check.kind} check={check} />
            ))}
            {one.review && <Markdown>{one.review.summary}</Markdown>}
            {one.review?.comments.map((comment, index) => (
              <Comment key={index} comment={comment} />
            ))}
            <Link
              component={RouterLink}
              to={`?view=changes&task=${one.task}&round=${one.round}`}
              variant="body2"
              sx={{ justifySelf: 'start' }}
            >
              See this round's changes
            </Link>
          </Box>
        </Section>
      ))}
    </Box>
  );
}
