import {
  ACCESS_ROLES,
  type AccessRole,
  DAY_SECONDS,
  idSchema,
  issuedTokenSchema,
  LIMITS,
  newTokenSchema,
  tokenListSchema,
} from '@amelia/contracts';
import { type Command, Option } from 'commander';
import { z } from 'zod';
import { ApiClient } from '../client/api-client.ts';
import { contextOf } from '../context.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, listing, printResult, warn } from '../terminal/output.ts';

const UNIT_SECONDS: Record<string, number> = { m: 60, h: 3_600, d: DAY_SECONDS };

const lifetimeSchema = z
  .string()
  .regex(/^\d{1,9}[mhd]$/, 'give minutes, hours or days, such as 15m, 12h or 30d')
  .transform((text): number | undefined => parseInt(text) * (UNIT_SECONDS[text.slice(-1)] ?? 0))
  .pipe(newTokenSchema.shape.expires_in_seconds);

export function addTokenCommands(program: Command): void {
  const token = program.command('token').description('API tokens, for programs');
  token
    .command('create')
    .description('make a token, and print it once')
    .argument('<name>', 'what it is for', checkedBy(newTokenSchema.shape.name))
    .addOption(new Option('--role <role>', 'the most that it may do').choices(ACCESS_ROLES).default('viewer'))
    .option(
      '--expires <time>',
      `such as 12h; at most ${LIMITS.tokenDays}d (default: 30d)`,
      checkedBy(lifetimeSchema),
    )
    .option(...JSON_OPTION)
    .action(create);
  token
    .command('list')
    .description('list your tokens and sessions')
    .option('--all', "everyone's, for an admin")
    .option(...JSON_OPTION)
    .action(list);
  token
    .command('revoke')
    .description('end a token or session at once')
    .argument('<id>', 'as `amelia token list` shows it')
    .option(...JSON_OPTION)
    .action(revoke);
}

async function create(
  name: string,
  options: JsonOption & { role: AccessRole; expires?: number },
  command: Command,
): Promise<void> {
  const wanted = { name, role: options.role, expires_in_seconds: options.expires };
  const token = await ApiClient.for(contextOf(command)).send(issuedTokenSchema, 'POST', '/tokens', wanted);
  printResult(options, token, token.secret);
  if (!options.json) warn(`It has the ${token.role} role until ${token.expires_at}, and is not shown again.`);
}

async function list(options: JsonOption & { all?: boolean }, command: Command): Promise<void> {
  const query = { all: String(options.all ?? false) };
  const { tokens } = await ApiClient.for(contextOf(command)).get(tokenListSchema, '/tokens', query);
  const rows = tokens.map(({ id, name, kind, owner, role, expires_at, last_used_at }) =>
    [id, name, kind, owner, role, expires_at, last_used_at].map((cell) => cell ?? '-'),
  );
  const lines = listing(
    ['ID', 'NAME', 'KIND', 'OWNER', 'ROLE', 'EXPIRES', 'LAST USED'],
    rows,
    'No tokens yet. Make one with: amelia token create NAME',
  );
  printResult(options, { tokens }, ...lines);
}

async function revoke(id: string, options: JsonOption, command: Command): Promise<void> {
  // Not quoted, as commander would: people paste the token itself here.
  if (!idSchema.safeParse(id).success) command.error('error: give its id, as `amelia token list` shows it');
  await ApiClient.for(contextOf(command)).bytes('DELETE', `/tokens/${id}`);
  printResult(options, { revoked: id }, 'The token is revoked.');
}
