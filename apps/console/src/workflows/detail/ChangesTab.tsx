import { changesQuerySchema, type WorkflowDetail } from '@amelia/contracts';
import Box from '@mui/material/Box';
import Card from '@mui/material/Card';
import MenuItem from '@mui/material/MenuItem';
import TextField from '@mui/material/TextField';
import ToggleButton from '@mui/material/ToggleButton';
import ToggleButtonGroup from '@mui/material/ToggleButtonGroup';
import type { ReactElement } from 'react';
import { useSearchParams } from 'react-router-dom';
import { Markdown } from '../../ui/Markdown.tsx';
import { Problem } from '../../ui/Problem.tsx';
import { Changes } from './Changes.tsx';
import { begunTasks, taskWithAllWork } from './progress.ts';
import { useReviews } from './queries.ts';
import { Verdict } from './Verdict.tsx';

/** The diff of all the work, of one task, or of a task as it went to one round's review. */
export default function ChangesTab({ workflow }: { workflow: WorkflowDetail }): ReactElement {
  const [address, setAddress] = useSearchParams();
  const { task, round } = changesQuerySchema.safeParse(Object.fromEntries(address)).data ?? {};
  const begun = begunTasks(workflow.progress);
  const reviews = useReviews(workflow.id);

  // Comments go only with the very files that they were made on, or their lines would be wrong.
  const shownTask = task ?? taskWithAllWork(workflow.progress);
  const lastRound = begun.find(({ number }) => number === shownTask)?.round ?? 0;
  const reviewed = reviews.data?.find((one) => one.task === shownTask && one.round === (round ?? lastRound));
  const show = (query: Record<string, number>): void =>
    setAddress([
      ['view', 'changes'],
      ...Object.entries(query).map(([name, value]) => [name, String(value)] as [string, string]),
    ]);

  return (
    <Box sx={{ display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: 2 }}>
      {begun.length > 0 && (
        <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 1.5 }}>
          <TextField
            select
            value={begun.find(({ number }) => number === task)?.number ?? 0}
            onChange={({ target: { value } }) => show(Number(value) ? { task: Number(value) } : {})}
            slotProps={{ htmlInput: { 'aria-label': 'Task' } }}
            sx={{ flex: '0 1 420px', minWidth: 0 }}
          >
            <MenuItem value={0}>All tasks</MenuItem>
            {begun.map(({ number, title }) => (
              <MenuItem key={number} value={number}>
                Task {number}: {title}
              </MenuItem>
            ))}
          </TextField>
          {task && lastRound > 1 && (
            <ToggleButtonGroup
              exclusive
              size="small"
              aria-label="Round"
              value={round ?? lastRound}
              onChange={(_, chosen: number | null) =>
                chosen && show(chosen === lastRound ? { task } : { task, round: chosen })
              }
              sx={{ flexWrap: 'wrap' }}
            >
              {Array.from({ length: lastRound }, (_, index) => (
                <ToggleButton key={index} value={index + 1}>
                  Round {index + 1}
                </ToggleButton>
              ))}
            </ToggleButtonGroup>
          )}
        </Box>
      )}
      <Problem error={reviews.error} onRetry={reviews.refetch} />
      {reviewed?.review && (
        <Card
          sx={{
            display: 'flex',
            flexWrap: { xs: 'wrap', sm: 'nowrap' },
            alignItems: 'start',
            gap: 1.5,
            px: 2,
            py: 1.5,
          }}
        >
          <Verdict round={reviewed} />
          <Markdown>{reviewed.review.summary}</Markdown>
        </Card>
      )}
      <Changes key={`${task}/${round}`} id={workflow.id} query={{ task, round }} reviewed={reviewed} />
    </Box>
  );
}
