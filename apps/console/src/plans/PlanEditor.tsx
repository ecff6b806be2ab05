import { LIMITS, type PlanDraft, type PlanVersion, type WorkflowDetail } from '@amelia/contracts';
import AddIcon from '@mui/icons-material/AddRounded';
import DownIcon from '@mui/icons-material/ArrowDownwardRounded';
import UpIcon from '@mui/icons-material/ArrowUpwardRounded';
import RemoveIcon from '@mui/icons-material/DeleteOutlineRounded';
import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import IconButton from '@mui/material/IconButton';
import Stack from '@mui/material/Stack';
import Typography from '@mui/material/Typography';
import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { Form, TextInput } from 'react-admin';
import { useFieldArray, useFormContext, useFormState } from 'react-hook-form';
import { useApi } from '../api/use-api.ts';
import { MONOSPACE } from '../theme/typography.ts';
import { Problem } from '../ui/Problem.tsx';
import { Section } from '../ui/Section.tsx';
import { ActionBar } from '../ui/ActionBar.tsx';
import { dependenciesField, dependenciesIn, dependenciesProblem, renumbered } from './dependencies-field.ts';
import { Part } from './Task.tsx';

interface PlanFields {
  goal: string;
  tasks: Record<'title' | 'description' | 'files' | 'verify' | 'depends_on', string>[];
}

function fieldsOf({ goal, tasks }: PlanDraft): PlanFields {
  return {
    goal,
    tasks: tasks.map((task) => ({
      ...task,
      files: task.files.join('\n'),
      verify: task.verify ?? '',
      depends_on: dependenciesField(task.depends_on),
    })),
  };
}

function planOf({ goal, tasks }: PlanFields): PlanDraft {
  return {
    goal,
    tasks: tasks.map(({ title, description, files, verify, depends_on }) => ({
      title,
      description,
      files: files.split('\n').flatMap((line) => line.trim() || []),
      verify: verify.trim() ? verify : null,
      depends_on: dependenciesIn(depends_on),
    })),
  };
}

// react-admin would turn an emptied field into null.
const TEXT = { parse: (text: string) => text, helperText: false, margin: 'none' } as const;
const CODE = { ...TEXT, multiline: true, sx: { '& textarea': { fontFamily: MONOSPACE } } };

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
          <Part>
            <TextInput source="goal" label="Goal" multiline autoFocus {...TEXT} />
          </Part>
          <Tasks />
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

function Tasks(): ReactElement {
  const { getValues, setValue } = useFormContext<PlanFields>();
  const { fields, append, ...list } = useFieldArray<PlanFields>({ name: 'tasks' });
  const numbers = fields.map((_, index) => index + 1);
  const renumber = (order: number[]): void =>
    getValues('tasks').forEach(({ depends_on }, index) =>
      setValue(`tasks.${index}.depends_on`, renumbered(depends_on, order)),
    );
  const swap = (one: number, other: number): void => {
    renumber(numbers.with(one, other + 1).with(other, one + 1));
    list.swap(one, other);
  };
  const remove = (index: number): void => {
    renumber(numbers.toSpliced(index, 1));
    list.remove(index);
  };
  return (
    <>
      {fields.map(({ id }, index) => (
        <Part key={id} role="group" aria-label={`Task ${index + 1}`} sx={{ gap: 2 }}>
          <Box sx={{ display: 'flex', alignItems: 'center', my: -0.5 }}>
            <Typography variant="h3" sx={{ flex: 1 }}>
              Task {index + 1}
            </Typography>
            <IconButton aria-label="Move up" disabled={index === 0} onClick={() => swap(index, index - 1)}>
              <UpIcon fontSize="small" />
            </IconButton>
            <IconButton
              aria-label="Move down"
              disabled={index === fields.length - 1}
              onClick={() => swap(index, index + 1)}
            >
              <DownIcon fontSize="small" />
            </IconButton>
            <IconButton aria-label="Remove" disabled={fields.length === 1} onClick={() => remove(index)}>
              <RemoveIcon fontSize="small" />
            </IconButton>
          </Box>
          <TextInput source={`tasks.${index}.title`} label="Title" {...TEXT} />
          <TextInput source={`tasks.${index}.description`} label="Description" multiline {...TEXT} />
          <TextInput
            source={`tasks.${index}.depends_on`}
            label="Needs tasks"
            validate={dependenciesProblem}
            {...TEXT}
            helperText={'As in "1, 2", or "none". If empty, it waits for all before it.'}
          />
          <TextInput source={`tasks.${index}.files`} label="Files, one a line" {...CODE} />
          <TextInput source={`tasks.${index}.verify`} label="Verify command" {...CODE} />
        </Part>
      ))}
      <Part sx={{ justifyItems: 'start', py: 1.5 }}>
        <Button
          startIcon={<AddIcon />}
          disabled={fields.length >= LIMITS.planTasks}
          onClick={() => append({ title: '', description: '', files: '', verify: '', depends_on: '' })}
        >
          Add a task
        </Button>
      </Part>
    </>
  );
}
