import { type AnyRunDetail, stepParameterSchema, type StepDetail } from '@amelia/contracts';
import StepsIcon from '@mui/icons-material/FormatListNumberedRounded';
import Box from '@mui/material/Box';
import Card from '@mui/material/Card';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { useSearchParams } from 'react-router-dom';
import { Diff } from '../diff/Diff.tsx';
import { Entries } from '../transcript/Entries.tsx';
import { COLUMN } from '../ui/column.ts';
import { Empty } from '../ui/Empty.tsx';
import { Loading } from '../ui/Loading.tsx';
import { LoadingOrProblem } from '../ui/LoadingOrProblem.tsx';
import { Problem } from '../ui/Problem.tsx';
import { Section } from '../ui/Section.tsx';
import { Moment } from '../ui/Time.tsx';
import { authorOf } from './author.ts';
import { ForkButton } from './ForkButton.tsx';
import { useChangesAt, useStep, useStepsAround } from './queries.ts';
import { StepIndex } from './StepIndex.tsx';
import { Stepper } from './Stepper.tsx';

/** A run one step at a time, with the files as they stood then. The step is in the address. */
export default function StepsTab({ workflow }: { workflow: AnyRunDetail }): ReactElement {
  const [address, setAddress] = useSearchParams();
  const asked = stepParameterSchema.safeParse(address.get('step')).data ?? 1;
  const { data: list, error, refetch } = useStepsAround(workflow.id, asked);
  if (!list) return <LoadingOrProblem error={error} onRetry={refetch} />;
  if (list.total === 0) {
    return (
      <Card>
        <Empty icon={StepsIcon} title="No step yet">
          Once a model has answered, you can go through the run step by step.
        </Empty>
      </Card>
    );
  }

  const step = Math.min(asked, list.total);
  const show = (next: number): void => setAddress({ view: 'steps', step: String(next) }, { replace: true });
  return (
    <>
      <Stepper step={step} total={list.total} onChange={show} />
      <Problem error={error} onRetry={refetch} />
      <Box sx={{ ...COLUMN, gridTemplateColumns: { xs: 'minmax(0, 1fr)', md: '290px minmax(0, 1fr)' } }}>
        <StepIndex run={workflow} steps={list.steps} total={list.total} current={step} onChange={show} />
        <Step workflow={workflow} number={step} />
      </Box>
    </>
  );
}

function Step({ workflow, number }: { workflow: AnyRunDetail; number: number }): ReactElement {
  const { data: step, error, refetch, isPlaceholderData } = useStep(workflow.id, number);
  if (!step) return <LoadingOrProblem error={error} onRetry={refetch} />;
  return (
    <Box sx={COLUMN} aria-busy={isPlaceholderData}>
      <Section
        title={`Step ${step.step}: ${authorOf(step, workflow)}`}
        description={
          <>
            {step.model} · <Moment at={step.at} />
            {step.copied && ' · before the fork'}
          </>
        }
        actions={!('kind' in workflow) && <ForkButton workflow={workflow} step={step} />}
        flush
      >
        <Box key={step.step} sx={{ px: { xs: 2, sm: 2.5 }, pt: 0.75, pb: 1.5 }}>
          <Entries items={step.entries.map((entry, index) => ({ position: step.position + index, entry }))} />
        </Box>
      </Section>
      <DiffSoFar workflowId={workflow.id} step={step} />
    </Box>
  );
}

function DiffSoFar({ workflowId, step }: { workflowId: string; step: StepDetail }): ReactElement {
  const { data, error, refetch } = useChangesAt(workflowId, step);
  return (
    <Box component="section" aria-label="The diff so far" sx={{ mt: 1 }}>
      <Typography variant="h2" sx={{ mb: 0.5 }}>
        The diff so far
      </Typography>
      <Problem error={error} onRetry={refetch} />
      {!data && !error && <Loading />}
      {data &&
        (data.files.length > 0 ? (
          <Diff files={data.files} />
        ) : (
          <Typography color="textSecondary">No file had changed by the end of this step.</Typography>
        ))}
    </Box>
  );
}
