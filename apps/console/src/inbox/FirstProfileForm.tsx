import type { Driver, NewProfile } from '@amelia/contracts';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import TextField, { type TextFieldProps } from '@mui/material/TextField';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { ApiError } from '../api/http.ts';
import { useApi } from '../api/use-api.ts';
import { Problem } from '../ui/Problem.tsx';
import { INBOX_KEY } from './use-inbox.ts';

/** The usual first choices. A profile's own form has every driver and setting. */
const PROVIDERS = {
  OpenRouter: { driver: 'api', example: 'minimax/minimax-m2' },
  Anthropic: { driver: 'anthropic', example: 'claude-sonnet-4-5' },
  'Google Gemini': { driver: 'gemini', example: 'gemini-2.5-pro' },
  'OpenAI-compatible': { driver: 'api', example: 'qwen3-coder' },
} satisfies Record<string, { driver: Driver; example: string }>;

export function FirstProfileForm(): ReactElement {
  const client = useQueryClient();
  const [provider, setProvider] = useState<keyof typeof PROVIDERS>('OpenRouter');
  const [fields, setFields] = useState({ name: 'default', model: '', base_url: '', test_command: '' });
  const { mutate, error, isPending } = useMutation({
    mutationFn: useApi().addProfile,
    onSuccess: () => client.invalidateQueries({ queryKey: INBOX_KEY }),
  });

  const { driver, example } = PROVIDERS[provider];
  const ownEndpoint = provider === 'OpenAI-compatible';
  const profile: NewProfile = {
    ...fields,
    activate: true,
    driver,
    base_url: ownEndpoint ? fields.base_url.trim() : null,
    test_command: fields.test_command.trim() || null,
  };
  const problems = error instanceof ApiError ? error.fields : {};
  const field = (name: keyof typeof fields, help: string): TextFieldProps => ({
    value: fields[name],
    onChange: ({ target }) => setFields({ ...fields, [name]: target.value }),
    error: name in problems,
    helperText: problems[name] ?? help,
    slotProps: { htmlInput: { autoCapitalize: 'none', spellCheck: false } },
  });

  return (
    <Box
      component="form"
      sx={{ display: 'grid', gridTemplateColumns: { sm: '1fr 1fr' }, gap: 2, pt: 0.5 }}
      onSubmit={(event) => {
        event.preventDefault();
        mutate(profile);
      }}
    >
      <TextField
        select
        label="Provider"
        value={provider}
        onChange={({ target }) => setProvider(target.value as typeof provider)}
        slotProps={{ select: { native: true } }}
      >
        {Object.keys(PROVIDERS).map((name) => (
          <option key={name}>{name}</option>
        ))}
      </TextField>
      <TextField label="Model" required {...field('model', `Such as ${example}`)} />
      {ownEndpoint && (
        <TextField
          label="Base URL"
          required
          sx={{ gridColumn: '1 / -1' }}
          {...field('base_url', 'Such as http://localhost:11434/v1')}
        />
      )}
      <TextField label="Test command" {...field('test_command', 'Must pass at the end. Such as npm test')} />
      <TextField label="Profile name" required {...field('name', 'You can add more profiles later')} />
      {!Object.keys(fields).some((name) => name in problems) && (
        <Problem error={error} sx={{ gridColumn: '1 / -1' }} />
      )}
      <Button type="submit" variant="contained" loading={isPending} sx={{ justifySelf: 'start' }}>
        Create the profile
      </Button>
    </Box>
  );
}
