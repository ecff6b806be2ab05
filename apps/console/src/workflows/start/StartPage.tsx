import type { ReactElement } from 'react';
import { useApi } from '../../api/use-api.ts';
import { Page } from '../../ui/Page.tsx';
import { firstValues, requestOf } from './start-values.ts';
import { StartForm } from './StartForm.tsx';
import { StartInputs } from './StartInputs.tsx';

export default function StartPage(): ReactElement {
  const api = useApi();
  return (
    <Page title="New workflow" back={{ to: '/workflows', label: 'Workflows' }} narrow>
      <StartForm
        resource="workflows"
        firstValues={firstValues}
        requestOf={requestOf}
        create={api.createWorkflow}
        submitLabel={({ when }) => (when === 'now' ? 'Start the workflow' : 'Queue the workflow')}
        inputs={(choices) => <StartInputs choices={choices} />}
      />
    </Page>
  );
}
