import { type PlanTask, statedDependencies } from '@amelia/contracts';
import Box from '@mui/material/Box';
import Typography from '@mui/material/Typography';
import type { ReactElement, ReactNode } from 'react';
import { visible, visibleName } from '../terminal/plain-text.ts';
import { Code, CodeBlock } from '../ui/Code.tsx';
import { Markdown } from '../ui/Markdown.tsx';
import { Part } from '../ui/Part.tsx';
import { StepNumber } from '../ui/StepNumber.tsx';

export function Labelled({ label, children }: { label: string; children: ReactNode }): ReactElement {
  return (
    <Box
      sx={{
        display: 'grid',
        gridTemplateColumns: { xs: 'minmax(0, 1fr)', sm: '48px minmax(0, 1fr)' },
        alignItems: 'baseline',
        columnGap: 1,
        rowGap: 0.25,
      }}
    >
      <Typography variant="caption" color="textSecondary">
        {label}
      </Typography>
      {children}
    </Box>
  );
}

export function Task({ number, task }: { number: number; task: PlanTask }): ReactElement {
  const indented = { display: 'grid', gap: 1, pl: { sm: 4.5 } };
  const dependencies = statedDependencies(task);
  return (
    <Part>
      <Box sx={{ display: 'flex', alignItems: 'baseline', gap: 1.5 }}>
        <StepNumber>{number}</StepNumber>
        <Typography variant="h3" sx={{ minWidth: 0 }}>
          {visible(task.title)}
        </Typography>
      </Box>
      <Box sx={indented}>
        <Markdown>{task.description}</Markdown>
        {dependencies && (
          <Labelled label="Needs">
            <Typography variant="body2">{dependencies}</Typography>
          </Labelled>
        )}
        {task.files.length > 0 && (
          <Labelled label="Files">
            <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 0.75 }}>
              {task.files.map((file, index) => (
                <Code key={index}>{visibleName(file)}</Code>
              ))}
            </Box>
          </Labelled>
        )}
        {task.verify && (
          <Labelled label="Verify">
            <CodeBlock>{task.verify}</CodeBlock>
          </Labelled>
        )}
      </Box>
    </Part>
  );
}
