import type { AnyRunDetail, StepSummary } from '@amelia/contracts';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Card from '@mui/material/Card';
import ListItemButton from '@mui/material/ListItemButton';
import Typography from '@mui/material/Typography';
import { Fragment, type ReactElement, useEffect, useRef } from 'react';
import { visible } from '../terminal/plain-text.ts';
import { authorOf } from './author.ts';

interface Props {
  run: AnyRunDetail;
  /** A stretch of the run's steps. */
  steps: readonly StepSummary[];
  total: number;
  current: number;
  onChange: (step: number) => void;
}

/** The steps near the current one, under their agents. A phone has no room for it. */
export function StepIndex({ run, steps, total, current, onChange }: Props): ReactElement {
  const list = useRef<HTMLElement>(null);
  const first = steps[0]?.step ?? total + 1;
  const last = steps.at(-1)?.step ?? total;

  // Not `scrollIntoView`, which would move the page too.
  useEffect(() => {
    const [box, row] = [list.current, list.current?.querySelector<HTMLElement>('[aria-current=step]')];
    if (!box || !row) return;
    const lowest = row.offsetTop + 2 * row.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(Math.max(box.scrollTop, lowest), row.offsetTop - 2 * row.offsetHeight);
  }, [current, first]);

  return (
    <Card
      ref={list}
      component="nav"
      aria-label="Steps"
      sx={{
        display: { xs: 'none', md: 'block' },
        position: 'sticky',
        top: 16,
        alignSelf: 'start',
        maxHeight: '70vh',
        overflowY: 'auto',
        p: 0.75,
      }}
    >
      {first > 1 && (
        <Button size="small" fullWidth onClick={() => onChange(first - 1)}>
          Earlier steps
        </Button>
      )}
      {steps.map((one, index) => (
        <Fragment key={one.step}>
          {(one.job_id !== steps[index - 1]?.job_id || one.agent_id !== steps[index - 1]?.agent_id) && (
            <Typography variant="subtitle2" component="div" sx={{ px: 1.25, pt: 1, pb: 0.25 }}>
              {authorOf(one, run)}
            </Typography>
          )}
          <ListItemButton
            selected={one.step === current}
            aria-current={one.step === current && 'step'}
            onClick={() => onChange(one.step)}
            sx={{ gap: 1.25, px: 1.25, py: 0.5, borderRadius: '6px' }}
          >
            <Box
              sx={{
                minWidth: `${String(last).length}ch`,
                flex: 'none',
                textAlign: 'right',
                typography: 'body2',
                fontVariantNumeric: 'tabular-nums',
                color: 'text.secondary',
              }}
            >
              {one.step}
            </Box>
            <Typography variant="body2" component="div" noWrap>
              {visible(one.summary) || 'An empty reply'}
            </Typography>
          </ListItemButton>
        </Fragment>
      ))}
      {last < total && (
        <Button size="small" fullWidth onClick={() => onChange(last + 1)}>
          Later steps
        </Button>
      )}
    </Card>
  );
}
