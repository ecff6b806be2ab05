import type { ReactElement } from 'react';
import { BooleanInput } from 'react-admin';
import { ChoiceInput, CountInput, Fields, LiteralInput } from '../forms/inputs.tsx';
import { Section } from '../ui/Section.tsx';
import { DELIVERY_LABELS, TRACKER_LABELS } from './labels.ts';
import { McpInputs } from './McpInputs.tsx';
import { ModelInputs } from './ModelInputs.tsx';
import { SandboxInputs } from './SandboxInputs.tsx';

export function ProfileInputs(): ReactElement {
  return (
    <>
      <ModelInputs />
      <Section title="The work">
        <Fields>
          <ChoiceInput source="tracker" label="Issues come from" labels={TRACKER_LABELS} />
          <ChoiceInput source="deliver" label="The result goes" labels={DELIVERY_LABELS} />
          <LiteralInput
            source="setup_command"
            label="Setup command"
            helperText="Prepares a fresh checkout."
            multiline
            wide
          />
          <LiteralInput
            source="test_command"
            label="Test command"
            helperText="Must pass before delivery. Without one, the result is marked as untested."
            multiline
            wide
          />
          <BooleanInput
            source="reuse_setup"
            label="Start later jobs from a snapshot"
            helperText="A workflow then clones and sets up once."
          />
        </Fields>
      </Section>
      <Section title="Limits">
        <Fields columns="1fr 1fr 1fr">
          <LiteralInput source="budget_usd" label="Budget in dollars" helperText="For each workflow." />
          <CountInput source="max_review_rounds" label="Review rounds" helperText="For each task." />
          <CountInput source="max_steps" label="Steps" helperText="Model calls in each job." />
          <CountInput
            source="command_timeout_seconds"
            label="Seconds for a command"
            helperText="Setup, tests and verify."
          />
          <CountInput
            source="context_window"
            label="Context window"
            helperText="By default the price list's."
          />
          <CountInput
            source="max_output_tokens"
            label="Tokens in a reply"
            helperText="By default the price list's."
          />
        </Fields>
      </Section>
      <McpInputs />
      <SandboxInputs />
    </>
  );
}
