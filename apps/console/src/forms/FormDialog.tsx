import Button from '@mui/material/Button';
import Dialog from '@mui/material/Dialog';
import DialogActions from '@mui/material/DialogActions';
import DialogContent from '@mui/material/DialogContent';
import DialogContentText from '@mui/material/DialogContentText';
import DialogTitle from '@mui/material/DialogTitle';
import InputAdornment from '@mui/material/InputAdornment';
import TextField, { type TextFieldProps } from '@mui/material/TextField';
import { type QueryKey, useMutation, useQueryClient } from '@tanstack/react-query';
import { createContext, type ReactElement, type ReactNode, useContext, useState } from 'react';
import { ApiError } from '../api/http.ts';
import { Problem } from '../ui/Problem.tsx';

/** What was typed into the field of this name, without spaces around it. */
export type Typed = (name: string) => string;

const Complaints = createContext<Record<string, string>>({});

interface Props {
  title: string;
  explanation: string;
  submitLabel: string;
  onSubmit: (typed: Typed) => Promise<unknown>;
  onRemove?: () => Promise<unknown>;
  onClose: () => void;
  /** The queries to read again afterwards, where no event tells of the change. */
  changes?: QueryKey;
  children?: ReactNode;
}

/** A few fields, or none, and one action. It stays open, as it was typed, until the server has taken them. */
export function FormDialog({
  title,
  explanation,
  submitLabel,
  onSubmit,
  onRemove,
  onClose,
  changes,
  children,
}: Props): ReactElement {
  const client = useQueryClient();
  const [names, setNames] = useState<string[]>([]);
  const { mutate, isPending, error } = useMutation({
    mutationFn: (change: () => Promise<unknown>) => change(),
    onSuccess: onClose,
    onSettled: () => changes && client.invalidateQueries({ queryKey: changes }),
  });
  const complaints = error instanceof ApiError ? error.fields : {};
  return (
    <Dialog
      open
      fullWidth
      maxWidth="xs"
      onClose={(_event, reason) => reason === 'escapeKeyDown' && onClose()}
      slotProps={{ paper: { sx: { m: 2, width: '100%' } } }}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          setNames([...form.keys()]);
          if (!isPending) mutate(() => onSubmit((name) => ((form.get(name) as string | null) ?? '').trim()));
        }}
      >
        <DialogTitle>{title}</DialogTitle>
        <DialogContent sx={{ display: 'grid', gap: 2.5 }}>
          <DialogContentText>{explanation}</DialogContentText>
          <Complaints value={complaints}>{children}</Complaints>
          <Problem error={names.some((name) => name in complaints) ? null : error} />
        </DialogContent>
        <DialogActions>
          {onRemove && (
            <Button color="error" disabled={isPending} onClick={() => mutate(onRemove)} sx={{ mr: 'auto' }}>
              Remove
            </Button>
          )}
          <Button variant="outlined" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" variant="contained" loading={isPending}>
            {submitLabel}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}

/** It bears the API's name for it, so that the server's complaint lands beside it. */
export function Field({ helperText, ...props }: TextFieldProps): ReactElement {
  const complaint = useContext(Complaints)[props.name ?? ''];
  const help = complaint ? <span role="alert">Please {complaint}.</span> : helperText;
  return <TextField {...props} error={Boolean(complaint)} helperText={help} />;
}

export function DollarField(props: TextFieldProps): ReactElement {
  return (
    <Field
      autoComplete="off"
      slotProps={{
        input: { startAdornment: <InputAdornment position="start">$</InputAdornment> },
        htmlInput: {
          inputMode: 'decimal',
          pattern: String.raw`\s*\d+(\.\d+)?\s*`,
          title: 'An amount such as 2.50',
        },
      }}
      {...props}
    />
  );
}
