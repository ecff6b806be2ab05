import { type Plan, type PlanTask, statedDependencies } from '@amelia/contracts';
import Box from '@mui/material/Box';
import { alpha, styled } from '@mui/material/styles';
import TextField from '@mui/material/TextField';
import Typography from '@mui/material/Typography';
import { memo, type ReactElement, useState } from 'react';
import { visibleProse } from '../terminal/plain-text.ts';
import { CodeBlock } from '../ui/Code.tsx';
import { Part } from '../ui/Part.tsx';
import { Pill } from '../ui/Pill.tsx';
import { compareWords, isUnchanged, pairTasks, type TaskPair } from './compare.ts';
import { Labelled } from './Task.tsx';

export function PlanChanges({ plan, earlier }: { plan: Plan; earlier: Plan[] }): ReactElement {
  const [chosen, setChosen] = useState(plan.version - 1);
  const base = earlier.find(({ version }) => version === chosen) ?? earlier.at(-1) ?? plan;
  return (
    <>
      {earlier.length > 1 && (
        <Part sx={{ justifyItems: 'start' }}>
          <TextField
            select
            label="Compared with"
            fullWidth={false}
            sx={{ minWidth: 160 }}
            value={base.version}
            onChange={({ target }) => setChosen(Number(target.value))}
            slotProps={{ select: { native: true } }}
          >
            {earlier.map(({ version }) => (
              <option key={version} value={version}>
                Version {version}
              </option>
            ))}
          </TextField>
        </Part>
      )}
      <Part>
        <Heading title="Goal" pill={base.goal === plan.goal ? UNCHANGED : CHANGED} />
        {base.goal !== plan.goal && <Compared before={base.goal} after={plan.goal} />}
      </Part>
      {pairTasks(base.tasks, plan.tasks).map((pair, index) => (
        <TaskChange key={index} {...pair} />
      ))}
    </>
  );
}

const UNCHANGED = <Pill>Unchanged</Pill>;
const CHANGED = <Pill tone="info">Changed</Pill>;
const ADDED = <Pill tone="success">Added</Pill>;
const REMOVED = <Pill tone="error">Removed</Pill>;

function TaskChange({ before, after }: TaskPair): ReactElement {
  const compared = (field: (task: PlanTask) => string): ReactElement => (
    <Compared before={before ? field(before) : ''} after={after ? field(after) : ''} />
  );
  const title = compared((task) => task.title);
  if (isUnchanged({ before, after }))
    return (
      <Part>
        <Heading title={title} pill={UNCHANGED} />
      </Part>
    );
  const either = [before, after];
  return (
    <Part>
      <Heading title={title} pill={before && after ? CHANGED : before ? REMOVED : ADDED} />
      {compared((task) => task.description)}
      {either.some((task) => task?.depends_on) && (
        <Labelled label="Needs">
          {compared((task) => statedDependencies(task) ?? 'all earlier tasks')}
        </Labelled>
      )}
      {either.some((task) => task?.files.length) && (
        <Labelled label="Files">
          <CodeBlock>{compared((task) => task.files.join('\n'))}</CodeBlock>
        </Labelled>
      )}
      {either.some((task) => task?.verify) && (
        <Labelled label="Verify">
          <CodeBlock>{compared((task) => task.verify ?? '')}</CodeBlock>
        </Labelled>
      )}
    </Part>
  );
}

function Heading({ title, pill }: { title: ReactElement | string; pill: ReactElement }): ReactElement {
  return (
    <Box sx={{ display: 'flex', alignItems: 'baseline', justifyContent: 'space-between', gap: 2 }}>
      <Typography variant="h3" sx={{ minWidth: 0 }}>
        {title}
      </Typography>
      {pill}
    </Box>
  );
}

const Marked = styled('span')(({ theme: { palette } }) => ({
  whiteSpace: 'pre-wrap',
  '& ins': {
    textDecorationColor: palette.success.main,
    textUnderlineOffset: 3,
    backgroundColor: alpha(palette.success.light, 0.16),
  },
  '& del': { textDecorationColor: palette.error.main, backgroundColor: alpha(palette.error.light, 0.14) },
}));

const Compared = memo(function Compared({ before, after }: { before: string; after: string }): ReactElement {
  return (
    <Marked>
      {compareWords(visibleProse(before), visibleProse(after)).map(({ value, added, removed }, index) => {
        const Tag = added ? 'ins' : removed ? 'del' : 'span';
        return <Tag key={index}>{value}</Tag>;
      })}
    </Marked>
  );
});
