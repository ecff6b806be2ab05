import { MCP_TIMEOUT_SECONDS } from '@amelia/contracts';
import type { ReactElement } from 'react';
import { CheckboxGroupInput } from 'react-admin';
import { useWatch } from 'react-hook-form';
import { ChoiceInput, CountInput, Fields, LiteralInput, RowsInput, WHOLE_ROW } from '../forms/inputs.tsx';
import { Section } from '../ui/Section.tsx';
import { ROLE_LABELS } from './labels.ts';

const BLANK = { name: null, roles: ['developer'], timeout_seconds: MCP_TIMEOUT_SECONDS, transport: 'stdio' };
const TRANSPORTS = { stdio: 'As a command in the sandbox', http: 'At an address' };
const ROLES = Object.entries(ROLE_LABELS).map(([id, name]) => ({ id, name }));

export function McpInputs(): ReactElement {
  return (
    <Section title="MCP servers" description="More tools for the roles that you choose.">
      <RowsInput
        source="mcp_servers"
        noun="server"
        blank={BLANK}
        row={(path) => <ServerInputs path={path} />}
      />
    </Section>
  );
}

function ServerInputs({ path }: { path: string }): ReactElement {
  const isCommand = useWatch({ name: `${path}.transport` }) === 'stdio';
  return (
    <Fields>
      <LiteralInput source={`${path}.name`} label="Name" />
      <ChoiceInput source={`${path}.transport`} label="Runs" labels={TRANSPORTS} />
      {isCommand ? (
        <LiteralInput source={`${path}.command`} label="Command" helperText="It is given no secret." />
      ) : (
        <>
          <LiteralInput source={`${path}.url`} label="Address" />
          <LiteralInput source={`${path}.api_key_env`} label="Variable with the key" />
          <LiteralInput
            source={`${path}.api_key_header`}
            label="Header for the key"
            helperText="By default, a bearer token."
          />
        </>
      )}
      <CountInput source={`${path}.timeout_seconds`} label="Seconds for each call" />
      <CheckboxGroupInput
        source={`${path}.roles`}
        label="Roles"
        choices={ROLES}
        translateChoice={false}
        helperText={false}
        sx={WHOLE_ROW}
      />
    </Fields>
  );
}
