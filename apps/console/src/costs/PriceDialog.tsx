import type { GivenPrice } from '@amelia/contracts';
import Box from '@mui/material/Box';
import type { ReactElement } from 'react';
import { useApi } from '../api/use-api.ts';
import { DollarField, Field, FormDialog, type Typed } from '../forms/FormDialog.tsx';

export const PRICE_LABELS = {
  input: 'Input',
  output: 'Output',
  cache_read: 'Cache read',
  cache_write: 'Cache write',
  cache_write_1h: 'Cache write, 1 hour',
} as const;

interface Props {
  /** As much of it as is known. */
  price: Partial<GivenPrice>;
  /** A stopped workflow, which goes on once the price is saved. */
  resumes?: string;
  onClose: () => void;
}

export function PriceDialog({ price, resumes, onClose }: Props): ReactElement {
  const api = useApi();
  const { model } = price;
  const save = async (typed: Typed): Promise<void> => {
    await api.setPrice({
      model: model ?? typed('model'),
      input: typed('input'),
      output: typed('output'),
      cache_read: typed('cache_read') || null,
      cache_write: typed('cache_write') || null,
      cache_write_1h: typed('cache_write_1h') || null,
    });
    if (resumes) await api.resumeWithBudget(resumes);
  };
  return (
    <FormDialog
      title={model ? `The price of ${model}` : 'Give a model a price'}
      explanation="In dollars per million tokens. Cached tokens cost the same as input unless you say otherwise. Earlier calls keep their cost."
      submitLabel={resumes ? 'Save and resume' : 'Save'}
      onSubmit={save}
      onRemove={model && price.input ? () => api.removePrice(model) : undefined}
      onClose={onClose}
      changes={['costs']}
    >
      {!model && (
        <Field name="model" label="Model" required autoFocus helperText="Its id, as the profile has it." />
      )}
      <Box sx={{ display: 'grid', gap: 2, gridTemplateColumns: '1fr 1fr' }}>
        {Object.entries(PRICE_LABELS).map(([name, label]) => (
          <DollarField
            key={name}
            name={name}
            label={label}
            required={!name.startsWith('cache')}
            autoFocus={Boolean(model) && name === 'input'}
            defaultValue={price[name as keyof typeof PRICE_LABELS]}
          />
        ))}
      </Box>
    </FormDialog>
  );
}
