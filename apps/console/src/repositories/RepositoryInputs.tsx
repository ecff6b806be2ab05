import type { ReactElement } from 'react';
import { BooleanInput, TextInput, useGetList } from 'react-admin';
import { WHOLE_LIST } from '../api/records.ts';
import { ChoiceInput, CountInput, Fields, LiteralInput, WHOLE_ROW } from '../forms/inputs.tsx';
import { Section } from '../ui/Section.tsx';

export function RepositoryInputs({ isNew }: { isNew?: boolean }): ReactElement {
  const { data: profiles = [] } = useGetList<{ id: string }>('profiles', WHOLE_LIST);
  return (
    <>
      <Section title="Repository">
        <Fields>
          <LiteralInput
            source="url"
            label="Address"
            placeholder="https://github.com/acme/shop"
            autoFocus={isNew}
            wide={!isNew}
          />
          {isNew && (
            <LiteralInput source="name" label="Name" helperText="By default the address's last part." />
          )}
          <ChoiceInput
            source="profile"
            label="Profile"
            labels={Object.fromEntries(profiles.map(({ id }) => [id, id]))}
            none="The active one"
          />
          <LiteralInput
            source="base_branch"
            label="Base branch"
            helperText="By default the repository's own."
          />
        </Fields>
      </Section>
      <Section title="What starts work">
        <Fields>
          <TextInput
            source="triggers.label"
            label="Label"
            helperText="Adding it to an issue starts a workflow."
          />
          <CountInput source="max_follow_ups" label="Follow-up rounds" helperText="On one pull request." />
          <BooleanInput
            source="triggers.comment"
            label="An /amelia comment starts a workflow"
            helperText={false}
            sx={WHOLE_ROW}
          />
        </Fields>
      </Section>
      <Section title="Approval">
        <Fields>
          <LiteralInput
            source="approvers"
            label="Approvers"
            helperText="One on each line, such as group:leads or github:octocat. With none, any approver may."
            multiline
            minRows={5}
          />
          <LiteralInput
            source="protected_paths"
            label="Protected paths"
            helperText="One pattern on each line. Changing these takes a second approval."
            multiline
            minRows={5}
          />
          <BooleanInput
            source="separate_approver"
            label="The requester may not approve"
            helperText={false}
            sx={WHOLE_ROW}
          />
          <BooleanInput
            source="agent_runs"
            label="Allow autonomous runs and chats"
            helperText="An approver starts them. They have no plan to approve, and no Reviewer."
            sx={WHOLE_ROW}
          />
        </Fields>
      </Section>
      <Section title="Jira">
        <Fields>
          <LiteralInput
            source="jira_projects"
            label="Projects"
            helperText="Their issues belong here."
            placeholder="SHOP, OPS"
          />
          <LiteralInput
            source="triggers.jira_assignee"
            label="Assignee"
            helperText="Assigning an issue to this account starts a workflow."
          />
          <TextInput source="jira_transitions.started" label="Status once started" helperText={false} />
          <TextInput
            source="jira_transitions.pull_request"
            label="Status with a pull request"
            helperText={false}
          />
          <TextInput source="jira_transitions.merged" label="Status once merged" helperText={false} />
        </Fields>
      </Section>
    </>
  );
}
