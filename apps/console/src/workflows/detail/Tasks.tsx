import { checkPassed, type TaskActivity, type TaskProgress, type WorkflowDetail } from '@amelia/contracts';
import Box from '@mui/material/Box';
import Link from '@mui/material/Link';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import { Section } from '../../ui/Section.tsx';
import type { Phase } from './phases.ts';
import { StateMark } from './StateMark.tsx';

const STOPPED: Partial<Record<TaskActivity, Phase['state']>> = {
  awaiting_merge: 'waiting',
  awaiting_answer: 'waiting',
  paused: 'waiting',
  failed: 'failed',
};

/** `current` is the state of the phase that the workflow is in, and so of a task that runs alone. */
export function Tasks({
  workflow,
  current,
}: {
  workflow: WorkflowDetail;
  current: Phase['state'];
}): ReactElement | null {
  const { id, plan, progress } = workflow;
  if (!plan) return null;
  const states = { waiting: 'ahead', active: current, done: 'done' } as const;
  const planLink = (
    <Link component={RouterLink} to={`/workflows/${id}/plan`} variant="body2">
      Plan
    </Link>
  );
  return (
    <Section title="Tasks" actions={planLink}>
      <Box component="ol" sx={{ display: 'grid', gap: 1.5, m: 0, p: 0, listStyle: 'none' }}>
        {plan.tasks.map(({ title }, index) => {
          const task = progress[index];
          return (
            <Box component="li" key={index} sx={{ display: 'flex', gap: 1, typography: 'body2' }}>
              <StateMark
                state={
                  task?.activity ? (STOPPED[task.activity] ?? 'running') : states[task?.status ?? 'waiting']
                }
              />
              <Box sx={{ minWidth: 0, overflowWrap: 'anywhere' }}>
                {task?.round ? (
                  <>
                    <Link
                      component={RouterLink}
                      to={`?view=changes&task=${index + 1}`}
                      color="textPrimary"
                      sx={{ fontWeight: 560 }}
                    >
                      {title}
                    </Link>
                    <Typography variant="caption" component="div" color="textSecondary">
                      {standingOf(task)}
                    </Typography>
                  </>
                ) : (
                  title
                )}
              </Box>
            </Box>
          );
        })}
      </Box>
    </Section>
  );
}

function standingOf({ status, activity, round, checks, review }: TaskProgress): string {
  const tests = checks.length > 0 && (checks.every(checkPassed) ? 'checks passed' : 'checks failed');
  const verdict = status === 'done' ? 'approved' : review?.approved === false && 'changes requested';
  return [`Round ${round}`, tests, verdict, activity?.replace('_', ' ')].filter(Boolean).join(' · ');
}
