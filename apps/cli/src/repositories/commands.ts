import { type RegisteredRepository, repositoryNameSchema, repositorySchema } from '@amelia/contracts';
import type { Command } from 'commander';
import { withConfiguration } from '../config/configuration.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, listing, printResult, table } from '../terminal/output.ts';
import { changesFrom, withRepositoryFlags } from './flags.ts';

const repositoryName = checkedBy(repositoryNameSchema);

export function addRepositoryCommands(program: Command): void {
  const repo = program
    .command('repo')
    .description('the repositories that the server works on, and their rules');
  const subcommand = (name: string, description: string): Command =>
    repo
      .command(name)
      .description(description)
      .option(...JSON_OPTION);
  const name = ['<name>', 'as `amelia repo list` shows it', repositoryName] as const;

  withRepositoryFlags(
    subcommand('add', 'register a repository; once there is one, no other is worked on')
      .argument('<url>', 'its address')
      .option('--name <name>', 'default: the last part of the address', repositoryName),
  ).action(add);
  withRepositoryFlags(
    subcommand('edit', 'change its rules; a flag replaces a whole list, and an empty value clears')
      .argument(...name)
      .option('--url <url>', 'its new address'),
  ).action(edit);
  subcommand('list', 'list the repositories').action(list);
  subcommand('show', 'show a repository and its rules')
    .argument(...name)
    .action(show);
  subcommand('remove', 'stop working on a repository')
    .argument(...name)
    .action(remove);
}

async function add(url: string, options: JsonOption & { name?: string }, command: Command): Promise<void> {
  const wanted = { ...changesFrom(command), url: address(url, command), name: options.name };
  const added = await withConfiguration(command, ({ repositories }) => repositories.add(wanted));
  printResult(options, added, `Registered "${added.name}".`, ...view(added));
}

async function edit(name: string, options: JsonOption & { url?: string }, command: Command): Promise<void> {
  const changes = changesFrom(command);
  if (options.url !== undefined) changes.url = address(options.url, command);
  if (Object.keys(changes).length === 0) command.error('error: say what to change, such as --approver');
  const changed = await withConfiguration(command, ({ repositories }) => repositories.update(name, changes));
  printResult(options, changed, `Changed "${name}".`, ...view(changed));
}

async function list(options: JsonOption, command: Command): Promise<void> {
  const repositories = await withConfiguration(command, (configuration) => configuration.repositories.list());
  const rows = repositories.map((one) => [one.name, one.url, one.profile, one.jira_projects].map(shown));
  const lines = listing(
    ['NAME', 'URL', 'PROFILE', 'JIRA'],
    rows,
    'No repository is registered, so any can be worked on. Add one with: amelia repo add URL',
  );
  printResult(options, { repositories }, ...lines);
}

async function show(name: string, options: JsonOption, command: Command): Promise<void> {
  const repository = await withConfiguration(command, ({ repositories }) => repositories.get(name));
  printResult(options, repository, ...view(repository));
}

async function remove(name: string, options: JsonOption, command: Command): Promise<void> {
  const left = await withConfiguration(command, async ({ repositories }) => {
    await repositories.remove(name);
    return repositories.list();
  });
  const effect = left.length === 0 ? ' None is left, so any repository can be worked on.' : '';
  printResult(options, { removed: name }, `Removed "${name}".${effect}`);
}

/** Not an argument's parser, whose refusal would quote a password in the address. */
function address(text: string, command: Command): string {
  const { data, error } = repositorySchema.safeParse(text);
  return error ? command.error(`error: ${error.issues[0]?.message}`) : data;
}

function view({ triggers, jira_transitions, ...rest }: RegisteredRepository): string[] {
  const within = (field: string, parts: Record<string, Value>): [string, Value][] =>
    Object.entries(parts).map(([part, value]) => [`${field}.${part}`, value]);
  const rows = [
    ...Object.entries(rest),
    ...within('triggers', triggers),
    ...within('jira_transitions', jira_transitions),
  ];
  return table(rows.map(([key, value]) => [key, shown(value)]));
}

type Value = string | number | boolean | string[] | null;

function shown(value: Value): string {
  return [value ?? []].flat().join(', ') || '-';
}
