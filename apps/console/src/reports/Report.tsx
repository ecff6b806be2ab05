import { REPORT_SECTIONS, type ReportFinding, type RunReport } from '@amelia/contracts';
import DoneIcon from '@mui/icons-material/CheckRounded';
import LeftIcon from '@mui/icons-material/RadioButtonUncheckedRounded';
import VerifiedIcon from '@mui/icons-material/VerifiedOutlined';
import DoubtIcon from '@mui/icons-material/WarningAmberRounded';
import Box from '@mui/material/Box';
import Typography from '@mui/material/Typography';
import type { ReactElement, ReactNode } from 'react';
import { counted } from '../ui/format.ts';
import { Markdown } from '../ui/Markdown.tsx';
import { Part } from '../ui/Part.tsx';
import { Pill } from '../ui/Pill.tsx';
import { Section } from '../ui/Section.tsx';
import { CitedSteps } from './CitedSteps.tsx';

const MARKS = {
  done: <DoneIcon fontSize="small" color="action" />,
  verified: <VerifiedIcon fontSize="small" color="success" />,
  left: <LeftIcon fontSize="small" color="action" />,
  unsupported: <DoubtIcon fontSize="small" color="warning" />,
};

interface Props {
  /** The run that it is about. */
  runId: string;
  report: RunReport;
  description?: ReactNode;
  actions?: ReactNode;
}

export function Report({ runId, report, description, actions }: Props): ReactElement {
  const { summary, asked, unsupported } = report;
  return (
    <Section title="The critic's report" description={description} actions={actions} flush>
      <Part>
        <Markdown>{summary}</Markdown>
        {unsupported.length > 0 && (
          <div>
            <Pill tone="warning">{counted(unsupported.length, 'claim')} without evidence</Pill>
          </div>
        )}
      </Part>
      <Band heading="Asked">
        <Markdown>{asked}</Markdown>
      </Band>
      {REPORT_SECTIONS.map(([key, heading]) => (
        <Band key={key} heading={heading}>
          <Findings runId={runId} findings={report[key]} mark={MARKS[key]} />
        </Band>
      ))}
    </Section>
  );
}

function Band({ heading, children }: { heading: string; children: ReactNode }): ReactElement {
  return (
    <Part sx={{ gridTemplateColumns: { sm: '120px minmax(0, 1fr)' }, columnGap: 2 }}>
      <Typography variant="h3">{heading}</Typography>
      {children}
    </Part>
  );
}

function Findings({
  runId,
  findings,
  mark,
}: {
  runId: string;
  findings: ReportFinding[];
  mark: ReactElement;
}): ReactElement {
  if (findings.length === 0) return <Typography color="textSecondary">Nothing.</Typography>;
  return (
    <Box component="ul" sx={{ display: 'grid', gap: 1.25, m: 0, p: 0 }}>
      {findings.map(({ text, steps }, index) => (
        <Box component="li" key={index} sx={{ display: 'flex', gap: 1.25, minWidth: 0 }}>
          {mark}
          <Box
            sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'baseline', gap: '4px 10px', minWidth: 0 }}
          >
            <Markdown>{text}</Markdown>
            <CitedSteps runId={runId} steps={steps} />
          </Box>
        </Box>
      ))}
    </Box>
  );
}
