import type { ReactElement } from 'react';
import { RadioButtonGroupInput, required, SelectInput, TextInput } from 'react-admin';
import { useWatch } from 'react-hook-form';
import { useHasRole } from '../../auth/session.ts';
import { WHOLE_ROW } from '../../forms/inputs.tsx';
import type { StartChoices } from '../api.ts';
import { takesWorktrees, type WhereValues } from './start-values.ts';

const REQUIRED = required();

const SOURCES = [
  { id: 'worktree', name: 'A folder on the server' },
  { id: 'repository', name: 'A repository' },
];

interface ProfileChoice {
  /** The repository's own, or else the active one. */
  usual: string | undefined;
  chosen: string | undefined;
  isRegistered: boolean;
}

export function useProfileChoice({ profiles, repositories }: StartChoices): ProfileChoice {
  const { source, repository, profile } = useWatch<WhereValues>();
  const registered = source === 'repository' ? repositories.find(({ url }) => url === repository) : undefined;
  const usual = registered?.profile ?? profiles.find(({ active }) => active)?.name;
  return { usual, chosen: profile || usual, isRegistered: registered !== undefined };
}

/** Where a run of any kind works, and with what. They go inside `Fields`. */
export function WhereInputs({ choices }: { choices: StartChoices }): ReactElement {
  const { profiles, repositories } = choices;
  const isAdmin = useHasRole('admin');
  const source = useWatch<WhereValues, 'source'>({ name: 'source' });
  const { usual, isRegistered } = useProfileChoice(choices);
  return (
    <>
      {takesWorktrees(choices, isAdmin) && (
        <RadioButtonGroupInput
          source="source"
          sx={WHOLE_ROW}
          label="Work on"
          choices={SOURCES}
          helperText={false}
        />
      )}
      {source === 'worktree' ? (
        <TextInput
          source="worktree_path"
          sx={WHOLE_ROW}
          label="Folder"
          validate={REQUIRED}
          helperText="The absolute path of a git checkout. Agents work in a copy of its last commit."
        />
      ) : (
        <>
          {repositories.length > 0 ? (
            <SelectInput
              source="repository"
              choices={repositories}
              optionValue="url"
              translateChoice={false}
              validate={REQUIRED}
            />
          ) : (
            <TextInput
              source="repository"
              validate={REQUIRED}
              helperText="The URL to fetch from and push to."
            />
          )}
          <TextInput source="base_branch" helperText="Leave it empty for the default." />
        </>
      )}
      {(isAdmin || !isRegistered) && (profiles.length > 1 || !usual) && (
        <SelectInput
          source="profile"
          choices={profiles}
          optionValue="name"
          translateChoice={false}
          emptyText="The usual one"
          helperText={
            usual
              ? `Its models, commands and limits. Usually “${usual}”.`
              : 'No profile is active, so choose one.'
          }
        />
      )}
      <TextInput
        source="budget_usd"
        label="Budget in dollars"
        helperText="The most that it may cost. Leave it empty for the profile's."
      />
    </>
  );
}
