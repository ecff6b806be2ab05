import type { PlanVersion, TokenUsage } from '@amelia/contracts';
import Box from '@mui/material/Box';
import Stack from '@mui/material/Stack';
import Tab from '@mui/material/Tab';
import Tabs from '@mui/material/Tabs';
import TextField from '@mui/material/TextField';
import Typography from '@mui/material/Typography';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Markdown } from '../ui/Markdown.tsx';
import { Cost } from '../ui/Money.tsx';
import { Part } from '../ui/Part.tsx';
import { Section } from '../ui/Section.tsx';
import { TimeAgo } from '../ui/Time.tsx';
import { PlanChanges } from './PlanChanges.tsx';
import { Task } from './Task.tsx';

interface Props {
  plan: PlanVersion;
  versions: PlanVersion[];
  usage: TokenUsage | null;
  onRead: (version: number) => void;
}

export function PlanCard({ plan, versions, usage, onRead }: Props): ReactElement {
  const [tab, setTab] = useState<'plan' | 'changes'>('plan');
  const earlier = versions.filter(({ version }) => version < plan.version);
  const rejection = earlier.at(-1)?.rejection;
  const author = (
    <>
      {plan.edited_by
        ? `${plan.version === 1 ? 'Given' : 'Edited'} by ${plan.edited_by}`
        : 'Written by the Architect'}{' '}
      {plan.created_at && <TimeAgo at={plan.created_at} />}
    </>
  );
  const chooser = versions.length > 1 && (
    <TextField
      select
      fullWidth={false}
      value={plan.version}
      onChange={({ target }) => onRead(Number(target.value))}
      slotProps={{ select: { native: true }, htmlInput: { 'aria-label': 'Version' } }}
    >
      {versions.map(({ version }) => (
        <option key={version} value={version}>
          Version {version}
        </option>
      ))}
    </TextField>
  );

  return (
    <Section title={`Plan ${plan.version}`} description={author} actions={chooser} flush>
      <Figures plan={plan} usage={usage} />
      {earlier.length > 0 && (
        <Tabs value={tab} onChange={(_event, next: typeof tab) => setTab(next)} sx={{ px: 0.5 }}>
          <Tab value="plan" label="Plan" />
          <Tab value="changes" label="What changed" />
        </Tabs>
      )}
      {rejection && (
        <Part sx={{ bgcolor: 'background.inset' }}>
          <Typography variant="subtitle2" component="p" color="textSecondary">
            {rejection.by} rejected plan {earlier.at(-1)?.version}
          </Typography>
          <Markdown>{rejection.feedback}</Markdown>
        </Part>
      )}
      {tab === 'changes' ? (
        <PlanChanges plan={plan} earlier={earlier} />
      ) : (
        <>
          <Part>
            <Typography variant="h3">Goal</Typography>
            <Markdown>{plan.goal}</Markdown>
          </Part>
          {plan.tasks.map((task, index) => (
            <Task key={index} number={index + 1} task={task} />
          ))}
          {!!plan.sources?.length && (
            <Part>
              <Typography variant="h3">Sources</Typography>
              <Stack component="ul" sx={{ m: 0, pl: 2.5, overflowWrap: 'anywhere' }}>
                {plan.sources.map((source) => (
                  <Typography component="li" key={source}>
                    {source}
                  </Typography>
                ))}
              </Stack>
            </Part>
          )}
        </>
      )}
    </Section>
  );
}

function Figures({ plan: { tasks }, usage }: Pick<Props, 'plan' | 'usage'>): ReactElement {
  const figures: Record<string, ReactNode> = {
    Tasks: tasks.length,
    Files: new Set(tasks.flatMap(({ files }) => files)).size,
    Commands: tasks.filter(({ verify }) => verify).length,
    'Cost so far': <Cost usage={usage} />,
  };
  return (
    <Stack
      component="dl"
      direction="row"
      sx={{
        m: 0,
        px: { xs: 2, sm: 2.5 },
        py: 1.5,
        columnGap: { xs: 2, sm: 6 },
        justifyContent: { xs: 'space-between', sm: 'start' },
        borderBottom: 1,
        borderColor: 'divider',
      }}
    >
      {Object.entries(figures).map(([label, value]) => (
        <Box key={label}>
          <Typography component="dt" variant="caption" color="textSecondary">
            {label}
          </Typography>
          <Typography component="dd" variant="h5">
            {value}
          </Typography>
        </Box>
      ))}
    </Stack>
  );
}
