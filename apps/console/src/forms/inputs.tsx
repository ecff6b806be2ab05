import AddIcon from '@mui/icons-material/AddRounded';
import RemoveIcon from '@mui/icons-material/DeleteOutlineRounded';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import FormHelperText from '@mui/material/FormHelperText';
import Stack from '@mui/material/Stack';
import type { ReactElement, ReactNode } from 'react';
import { SelectInput, type SelectInputProps, TextInput, type TextInputProps } from 'react-admin';
import { useFieldArray, useFormState } from 'react-hook-form';
import { MONOSPACE } from '../theme/typography.ts';

/** For an input inside `Fields`. */
export const WHOLE_ROW = { gridColumn: '1 / -1' };

/** Inputs side by side, and on a phone one below the other. */
export function Fields({
  columns = '1fr 1fr',
  children,
}: {
  columns?: string;
  children: ReactNode;
}): ReactElement {
  return (
    <Box
      sx={{
        display: 'grid',
        gridTemplateColumns: { xs: 'minmax(0, 1fr)', sm: columns },
        gap: 2,
        alignItems: 'start',
        '& .MuiFormControl-root': { m: 0, minWidth: 0 },
        // Only choices are marked as required, and they always have a value.
        '& :is(.MuiFormLabel-root, legend) span[aria-hidden]': { display: 'none' },
        // An input that gets the focus must not be hidden behind the form's bar.
        '& input, & textarea, & [role=combobox]': { scrollMarginBottom: 220 },
      }}
    >
      {children}
    </Box>
  );
}

/** For what a machine reads: a model, a command, an address. A `wide` one takes a whole row. */
export function LiteralInput({ wide, ...props }: TextInputProps & { wide?: boolean }): ReactElement {
  return (
    <TextInput
      helperText={false}
      autoComplete="off"
      slotProps={{ htmlInput: { spellCheck: false, autoCapitalize: 'none' } }}
      sx={{ gridColumn: wide ? '1 / -1' : undefined, '& input, & textarea': { fontFamily: MONOSPACE } }}
      {...props}
    />
  );
}

/** Unlike a number field, it keeps a mistyped value for the schema to complain of. */
export function CountInput(props: TextInputProps): ReactElement {
  return (
    <TextInput
      helperText={false}
      autoComplete="off"
      parse={wholeOrText}
      slotProps={{ htmlInput: { inputMode: 'numeric' } }}
      {...props}
    />
  );
}

export function wholeOrText(text: string): number | string | null {
  return /^\d{1,15}$/.test(text) ? Number(text) : text || null;
}

interface ChoiceProps extends Omit<SelectInputProps, 'choices'> {
  /** Each value's label. */
  labels: Record<string, string>;
  /** What it means to choose none. Without this, one must be chosen. */
  none?: string;
}

export function ChoiceInput({ labels, none, ...props }: ChoiceProps): ReactElement {
  return (
    <SelectInput
      choices={Object.entries(labels).map(([id, name]) => ({ id, name }))}
      translateChoice={false}
      helperText={false}
      isRequired={!none}
      emptyText={none}
      slotProps={{ select: { displayEmpty: true }, inputLabel: { shrink: true } }}
      {...props}
    />
  );
}

interface RowsProps {
  source: string;
  /** What one row is, such as "server". */
  noun: string;
  blank: object;
  /** Given the path of a row, for its inputs' sources. */
  row: (path: string) => ReactNode;
}

/** A list of groups of inputs. */
export function RowsInput({ source, noun, blank, row }: RowsProps): ReactElement {
  const { fields, append, remove } = useFieldArray({ name: source });
  const error = useFormState().errors[source];
  const message = error?.root?.message ?? error?.message;
  return (
    <Stack spacing={2} sx={{ alignItems: 'flex-start', gridColumn: '1 / -1' }}>
      {fields.map(({ id }, index) => (
        <Box
          key={id}
          role="group"
          aria-label={`${noun} ${index + 1}`}
          sx={{ width: 1, p: 2, pb: 1, border: 1, borderColor: 'divider', borderRadius: 1 }}
        >
          {row(`${source}.${index}`)}
          <Button
            size="small"
            color="inherit"
            startIcon={<RemoveIcon />}
            sx={{ mt: 1 }}
            onClick={() => remove(index)}
          >
            Remove
          </Button>
        </Box>
      ))}
      {typeof message === 'string' && <FormHelperText error>{message}</FormHelperText>}
      <Button variant="outlined" size="small" startIcon={<AddIcon />} onClick={() => append(blank)}>
        Add a {noun}
      </Button>
    </Stack>
  );
}
