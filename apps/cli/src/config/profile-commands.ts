import {
  AmeliaError,
  type NamedProfile,
  profileNameSchema,
  type SandboxKind,
  unavailableIn,
} from '@amelia/contracts';
import type { Command } from 'commander';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, listing, printResult, warn } from '../terminal/output.ts';
import { withConfiguration } from './configuration.ts';
import { changesFrom, changesNothing, withProfileSettings } from './profile-flags.ts';
import { profileView } from './profile-view.ts';

const NO_PROFILE = 'Create one with: amelia config profile create dev --driver api --model MODEL --activate';

const profileName = checkedBy(profileNameSchema);

export function addProfileCommands(config: Command): void {
  const profile = config.command('profile').description('which models do the work, and how it is checked');
  const subcommand = (name: string, description: string): Command =>
    profile
      .command(name)
      .description(description)
      .option(...JSON_OPTION);
  const name = ['<name>', "the profile's name", profileName] as const;

  withProfileSettings(subcommand('create', 'create a profile').argument(...name)).action(create);
  withProfileSettings(
    subcommand('edit', 'change a profile; an empty value clears a setting').argument(...name),
  ).action(edit);
  subcommand('list', 'list the profiles').action(list);
  subcommand('show', 'show a profile')
    .argument('[name]', 'default: the active one', profileName)
    .action(show);
  subcommand('activate', 'make a profile the one that workflows use')
    .argument(...name)
    .action(activate);
  subcommand('delete', 'delete a profile')
    .argument(...name)
    .action(remove);
}

async function create(name: string, options: JsonOption, command: Command): Promise<void> {
  const changes = changesFrom(command);
  await withConfiguration(command, async ({ profiles, sandbox }) =>
    report('Created', options, await profiles.create({ name, ...changes }), await sandbox()),
  );
}

async function edit(name: string, options: JsonOption, command: Command): Promise<void> {
  if (changesNothing(command)) command.error('error: say what to change, such as --model');
  await withConfiguration(command, async ({ profiles, sandbox }) => {
    const changes = changesFrom(command, await profiles.get(name));
    report('Changed', options, await profiles.update(name, changes), await sandbox());
  });
}

async function activate(name: string, options: JsonOption, command: Command): Promise<void> {
  const profile = await withConfiguration(command, ({ profiles }) =>
    profiles.update(name, { activate: true }),
  );
  printResult(options, profile, `Profile "${name}" is now active.`);
}

function report(verb: string, options: JsonOption, profile: NamedProfile, server: SandboxKind): void {
  const use = profile.active
    ? 'It is active.'
    : `Activate it with: amelia config profile activate ${profile.name}`;
  printResult(options, profile, `${verb} profile "${profile.name}". ${use}`);
  const unavailable = unavailableIn(profile, server);
  if (unavailable) warn(`note: It cannot run a workflow. ${unavailable}`);
  if (profile.allow_hosts.length > 0 && profile.sandbox === 'local' && profile.confine !== 'required') {
    warn(
      'note: A local job that is not confined can reach every host, whatever --allow-host says. To rule that out, use --confine required.',
    );
  }
  const { image, resources, node_selector, tolerations, runtime_class_name } = profile;
  if (
    (image ?? resources ?? node_selector ?? tolerations ?? runtime_class_name) &&
    profile.sandbox === 'local'
  ) {
    warn('note: The local sandbox has no pod, and ignores the settings of one.');
  }
  if (profile.pass_keys && !unavailable) {
    warn('note: With --pass-keys an agent can read the keys, and spend them outside the ledger and budgets.');
  }
}

async function list(options: JsonOption, command: Command): Promise<void> {
  const profiles = await withConfiguration(command, (configuration) => configuration.profiles.list());
  const rows = profiles.map((one) => [
    one.name,
    one.active ? 'yes' : '',
    one.driver,
    one.model ?? '',
    one.test_command ?? '',
  ]);
  const lines = listing(
    ['NAME', 'ACTIVE', 'DRIVER', 'MODEL', 'TESTS'],
    rows,
    `No profiles yet. ${NO_PROFILE}`,
  );
  printResult(options, { profiles }, ...lines);
}

async function show(name: string | undefined, options: JsonOption, command: Command): Promise<void> {
  const profile = await withConfiguration(command, async ({ profiles }) =>
    name ? profiles.get(name) : (await profiles.list()).find(({ active }) => active),
  );
  if (!profile) throw new AmeliaError('NOT_FOUND', `No profile is active. ${NO_PROFILE}`);
  printResult(options, profile, ...profileView(profile));
}

async function remove(name: string, options: JsonOption, command: Command): Promise<void> {
  await withConfiguration(command, ({ profiles }) => profiles.delete(name));
  printResult(options, { deleted: name }, `Deleted profile "${name}".`);
}
