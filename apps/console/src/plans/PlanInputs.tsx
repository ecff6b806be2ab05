import { LIMITS } from '@amelia/contracts';
import AddIcon from '@mui/icons-material/AddRounded';
import DownIcon from '@mui/icons-material/ArrowDownwardRounded';
import UpIcon from '@mui/icons-material/ArrowUpwardRounded';
import RemoveIcon from '@mui/icons-material/DeleteOutlineRounded';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import IconButton from '@mui/material/IconButton';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { TextInput } from 'react-admin';
import { useFieldArray, useFormContext } from 'react-hook-form';
import { MONOSPACE } from '../theme/typography.ts';
import { Part } from '../ui/Part.tsx';
import { dependenciesProblem, renumbered } from './dependencies-field.ts';
import type { PlanFields } from './draft.ts';

// react-admin would turn an emptied field into null.
const TEXT = { parse: (text: string) => text, helperText: false, margin: 'none' } as const;
const CODE = { ...TEXT, multiline: true, sx: { '& textarea': { fontFamily: MONOSPACE } } };

export function PlanInputs(): ReactElement {
  return (
    <>
      <Part>
        <TextInput source="goal" label="Goal" multiline autoFocus {...TEXT} />
      </Part>
      <Tasks />
    </>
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
