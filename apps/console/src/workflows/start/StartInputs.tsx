import type { ReactElement } from 'react';
import { RadioButtonGroupInput, required, TextInput } from 'react-admin';
import { Fields, WHOLE_ROW } from '../../forms/inputs.tsx';
import { Section } from '../../ui/Section.tsx';
import type { StartChoices } from '../api.ts';
import { useProfileChoice, WhereInputs } from './WhereInputs.tsx';

const REQUIRED = required();

const WHENS = [
  { id: 'now', name: 'Start now' },
  { id: 'plan', name: 'Plan now, start later' },
  { id: 'later', name: 'Only queue it' },
];

export function StartInputs({ choices }: { choices: StartChoices }): ReactElement {
  const { chosen } = useProfileChoice(choices);
  const tracker = choices.profiles.find(({ name }) => name === chosen)?.tracker ?? 'none';

  return (
    <>
      <Section title="What to do">
        <Fields columns="1fr 2fr">
          <TextInput
            source="issue_id"
            label="Issue"
            validate={REQUIRED}
            autoFocus
            helperText={
              tracker === 'none' ? 'It names the branch: LOGIN-7, say.' : 'Such as 123 or PROJ-123.'
            }
          />
          <TextInput
            source="task_title"
            label="Title"
            isRequired={tracker === 'none'}
            helperText={
              tracker === 'none'
                ? 'The change, in one line.'
                : 'Leave it empty to read the issue from the tracker.'
            }
          />
          <TextInput
            source="task_description"
            sx={WHOLE_ROW}
            label="Description"
            multiline
            minRows={4}
            helperText="What the Architect should know. Markdown works."
          />
        </Fields>
      </Section>
      <Section title="Where and when">
        <Fields columns="1fr 1fr">
          <WhereInputs choices={choices} />
          <RadioButtonGroupInput
            source="when"
            sx={WHOLE_ROW}
            choices={WHENS}
            helperText="No code is written until someone approves the plan."
          />
        </Fields>
      </Section>
    </>
  );
}
