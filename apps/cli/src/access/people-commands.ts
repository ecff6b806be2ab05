import { idSchema, peopleListSchema } from '@amelia/contracts';
import type { Command } from 'commander';
import { ApiClient } from '../client/api-client.ts';
import { contextOf } from '../context.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, listing, printResult } from '../terminal/output.ts';

export function addPeopleCommands(program: Command): void {
  const people = program.command('people').description('those who have signed in, for an admin');
  people
    .command('list')
    .description('list them, as they were at their last sign-in')
    .option(...JSON_OPTION)
    .action(list);
  people
    .command('revoke')
    .description("end all of a person's tokens and sessions")
    .argument('<id>', 'as `amelia people list` shows it', checkedBy(idSchema))
    .option(...JSON_OPTION)
    .action(revoke);
}

async function list(options: JsonOption, command: Command): Promise<void> {
  const { people } = await ApiClient.for(contextOf(command)).get(peopleListSchema, '/people');
  const rows = people.map((one) => [one.id, one.name, one.role ?? '-', one.signed_in_at, one.ids.join(', ')]);
  const lines = listing(['ID', 'NAME', 'ROLE', 'SIGNED IN', 'KNOWN AS'], rows, 'Nobody has signed in yet.');
  printResult(options, { people }, ...lines);
}

async function revoke(id: string, options: JsonOption, command: Command): Promise<void> {
  await ApiClient.for(contextOf(command)).bytes('POST', `/people/${id}/revoke`);
  printResult(
    options,
    { revoked: id },
    'Their tokens and sessions are revoked. They can sign in again for as long as the identity provider lets them.',
  );
}
