import type { PlanVersion, WorkflowDetail } from '@amelia/contracts';
import Alert from '@mui/material/Alert';
import Button from '@mui/material/Button';
import Stack from '@mui/material/Stack';
import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { Form } from 'react-admin';
import { useFormState } from 'react-hook-form';
import { useApi } from '../api/use-api.ts';
import { Problem } from '../ui/Problem.tsx';
import { Section } from '../ui/Section.tsx';
import { ActionBar } from '../ui/ActionBar.tsx';
import { fieldsOf, type PlanFields, planOf } from './draft.ts';
import { PlanInputs } from './PlanInputs.tsx';

interface Props {
  workflow: WorkflowDetail;
  original: PlanVersion;
  latest: PlanVersion;
  onSaved: (version: number) => Promise<void>;
  onCancel: () => void;
}

export function PlanEditor({ workflow, original, latest, onSaved, onCancel }: Props): ReactElement {
  const api = useApi();
  const [initial] = useState(() => fieldsOf(original));
  const [replaces, setReplaces] = useState(original.version);
  const saving = useMutation({
    mutationFn: (fields: PlanFields) =>
      api.editPlan(workflow.id, { ...planOf(fields), sources: original.sources, plan_version: replaces }),
    onSuccess: ({ version }) => onSaved(version),
  });
  const overtaken = latest.version !== replaces && !saving.isPending;
  const keepMine = (): void => {
    saving.reset();
    setReplaces(latest.version);
  };

  return (
    <Form
      defaultValues={initial}
      onSubmit={(fields: unknown) => saving.mutate(fields as PlanFields)}
      warnWhenUnsavedChanges
    >
      <Stack spacing={2} useFlexGap>
        <Section
          title={`Edit plan ${original.version}`}
          description="Saving makes a new version, which then waits for approval."
          flush
        >
          <PlanInputs />
        </Section>
        <ActionBar>
          {overtaken ? (
            <Alert
              severity="warning"
              action={
                <Button color="inherit" size="small" onClick={keepMine}>
                  Keep mine
                </Button>
              }
            >
              Plan {latest.version} has arrived meanwhile. Keep your edit to save it in that plan's place, or
              discard it.
            </Alert>
          ) : (
            <Problem error={saving.error} />
          )}
          <Button variant="outlined" onClick={onCancel}>
            Discard
          </Button>
          <Save version={replaces + 1} disabled={overtaken} loading={saving.isPending} />
        </ActionBar>
      </Stack>
    </Form>
  );
}

function Save({
  version,
  disabled,
  loading,
}: {
  version: number;
  disabled: boolean;
  loading: boolean;
}): ReactElement {
  const { isDirty } = useFormState();
  return (
    <Button type="submit" variant="contained" disabled={disabled || !isDirty} loading={loading}>
      Save as plan {version}
    </Button>
  );
}
