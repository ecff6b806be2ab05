import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Link from '@mui/material/Link';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Form } from 'react-admin';
import { useFormState, useWatch } from 'react-hook-form';
import { Link as RouterLink, useNavigate } from 'react-router-dom';
import { ApiError } from '../../api/http.ts';
import { useApi } from '../../api/use-api.ts';
import { useHasRole } from '../../auth/session.ts';
import { ActionBar } from '../../ui/ActionBar.tsx';
import { LoadingOrProblem } from '../../ui/LoadingOrProblem.tsx';
import { Problem } from '../../ui/Problem.tsx';
import type { StartChoices } from '../api.ts';

interface Props<Values, Request> {
  /** Whose page shows the new run. */
  resource: 'workflows' | 'runs' | 'agent-runs';
  firstValues: (choices: StartChoices, isAdmin: boolean) => Values;
  requestOf: (values: Values) => Request;
  create: (request: Request) => Promise<{ id: string; warnings: string[] }>;
  submitLabel: (values: Values) => string;
  inputs: (choices: StartChoices) => ReactNode;
}

/** Starts a run of any kind, and leads to its page. */
export function StartForm<Values extends object, Request extends object>(
  props: Props<Values, Request>,
): ReactElement {
  const { data, error, refetch } = useQuery({
    queryKey: ['workflows', 'start-choices'],
    queryFn: useApi().startChoices,
    // The form takes its first values from these, so they must not be old.
    gcTime: 0,
  });
  if (data) return <FormWithChoices {...props} choices={data} />;
  return <LoadingOrProblem error={error} onRetry={refetch} />;
}

function FormWithChoices<Values extends object, Request extends object>(
  props: Props<Values, Request> & { choices: StartChoices },
): ReactElement {
  const { resource, firstValues, requestOf, create, submitLabel, inputs, choices } = props;
  const navigate = useNavigate();
  const isAdmin = useHasRole('admin');
  const [defaultValues] = useState(() => firstValues(choices, isAdmin));
  const { mutateAsync, error } = useMutation({ mutationFn: create });

  /** Resolves to the server's complaints, by field. */
  const submit = async (values: object): Promise<Record<string, string> | void> => {
    const request = requestOf(values as Values);
    try {
      const { id, warnings } = await mutateAsync(request);
      await navigate(`/${resource}/${id}/show`, { state: { warnings } });
    } catch (failure) {
      // A complaint about a field that is not shown could never be mended, and would hold the form up.
      const complaints = Object.entries(failure instanceof ApiError ? failure.fields : {});
      return Object.fromEntries(complaints.filter(([field]) => field in request));
    }
  };

  return (
    <Form defaultValues={defaultValues} onSubmit={submit} disableInvalidFormNotification noValidate>
      <Box sx={{ display: 'grid', gap: 2 }}>
        {choices.profiles.length === 0 && (
          <Alert severity="info">
            A {resource === 'workflows' ? 'workflow' : 'run'} needs a profile, and there is none yet.{' '}
            <Link component={RouterLink} to="/" underline="always">
              See the first steps
            </Link>
          </Alert>
        )}
        {inputs(choices)}
        <ActionBar>
          <Problem error={error} />
          <SubmitButton label={submitLabel} />
        </ActionBar>
      </Box>
    </Form>
  );
}

function SubmitButton<Values>({ label }: { label: (values: Values) => string }): ReactElement {
  const values = useWatch() as Values;
  return (
    <Button type="submit" variant="contained" loading={useFormState().isSubmitting}>
      {label(values)}
    </Button>
  );
}
