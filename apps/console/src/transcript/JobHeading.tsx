import type { JobSummary } from '@amelia/contracts';
import ChevronIcon from '@mui/icons-material/ChevronRightRounded';
import Box from '@mui/material/Box';
import ButtonBase from '@mui/material/ButtonBase';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { roleName } from '../ui/format.ts';
import { Pill, type Tone } from '../ui/Pill.tsx';
import { TimeAgo } from '../ui/Time.tsx';

const STATUSES: Partial<Record<JobSummary['status'], [Tone, string]>> = {
  queued: ['neutral', 'Queued'],
  running: ['info', 'Running'],
  waiting: ['warning', 'Waiting'],
  failed: ['error', 'Failed'],
  cancelled: ['neutral', 'Cancelled'],
};

interface Props {
  job: JobSummary;
  open: boolean;
  onToggle: () => void;
}

export function JobHeading({ job, open, onToggle }: Props): ReactElement {
  const [tone, status] = STATUSES[job.status] ?? [];
  return (
    <Box component="h2" sx={{ position: 'sticky', top: 0, zIndex: 1, m: 0, typography: 'body2' }}>
      <ButtonBase
        aria-expanded={open}
        onClick={onToggle}
        sx={{
          width: '100%',
          justifyContent: 'flex-start',
          gap: 1,
          height: 42,
          pl: { xs: 1.5, sm: 2 },
          pr: { xs: 2, sm: 2.5 },
          font: 'inherit',
          whiteSpace: 'nowrap',
          color: 'text.secondary',
          bgcolor: open ? 'background.inset' : 'background.paper',
          boxShadow: ({ palette }) => (open ? `0 1px ${palette.divider}` : 'none'),
          '&:hover': { bgcolor: 'background.inset' },
          '&.Mui-focusVisible': { outlineOffset: -2 },
        }}
      >
        <ChevronIcon fontSize="small" sx={{ transform: open ? 'rotate(90deg)' : 'none' }} />
        <Typography variant="h4" component="span" color="textPrimary">
          {roleName(job.role)}
        </Typography>{' '}
        {job.task && `Task ${job.task}${job.round === 1 ? '' : `, round ${job.round}`}`}{' '}
        <Box component="span" sx={{ ml: 'auto', fontSize: 12 }}>
          {status ? (
            <Pill tone={tone} dot>
              {status}
            </Pill>
          ) : (
            <TimeAgo at={job.created_at} />
          )}
        </Box>
      </ButtonBase>
    </Box>
  );
}
