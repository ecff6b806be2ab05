import { USAGE_DIMENSIONS, type UsageReport } from '@amelia/contracts';
import Box from '@mui/material/Box';
import type { ReactElement } from 'react';
import { capitalised } from '../ui/format.ts';
import { Section } from '../ui/Section.tsx';
import { labelOf } from './names.ts';
import { SumTable } from './SumTable.tsx';

export function Breakdowns({ report }: { report: UsageReport }): ReactElement {
  return (
    <Box sx={{ display: 'grid', gap: 2, gridTemplateColumns: { lg: '1fr 1fr' } }}>
      {USAGE_DIMENSIONS.map((dimension) => (
        <Section key={dimension} title={`By ${dimension}`} flush>
          <SumTable
            heading={capitalised(dimension)}
            rows={report[`by_${dimension}`].map(({ name, ...sum }) => ({
              label: labelOf(dimension, name),
              title: name ?? undefined,
              sum,
            }))}
          />
        </Section>
      ))}
    </Box>
  );
}
