import { AmeliaError, type Caller, callerSchema, environmentSchema, isConfidential } from '@amelia/contracts';
import { type Command, Option } from 'commander';
import { ApiClient } from '../client/api-client.ts';
import { baseUrl, serverOf } from '../client/server-choice.ts';
import { contextOf } from '../context.ts';
import { ask } from '../terminal/ask.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, plainLine, printResult, table, warn } from '../terminal/output.ts';
import { browserLogin } from './browser-login.ts';

interface LoginOptions extends JsonOption {
  browser: boolean;
  withToken?: boolean;
}

export function addLoginCommands(program: Command): void {
  program
    .command('login')
    .description("sign in to a team's server, which later commands then talk to")
    .argument('[url]', 'default: $AMELIA_URL, or the last one', checkedBy(environmentSchema.shape.AMELIA_URL))
    .option('--no-browser', 'sign in on another machine, and paste a code here')
    .addOption(new Option('--with-token', 'read a token from standard input instead').conflicts('browser'))
    .option(...JSON_OPTION)
    .action(login);
  program
    .command('logout')
    .description('revoke and forget the token that `amelia login` has kept')
    .option(...JSON_OPTION)
    .action(logout);
  program
    .command('whoami')
    .description('show the server, and who it takes you for')
    .option(...JSON_OPTION)
    .action(whoami);
}

async function login(given: string | undefined, options: LoginOptions, command: Command): Promise<void> {
  const context = contextOf(command);
  const { environment, data } = context;
  const address = given ?? environment.AMELIA_URL ?? data.login()?.url;
  if (!address) command.error('error: give the address of the server, such as https://amelia.example.com');
  const url = baseUrl(address);
  if (!isConfidential(url)) warn('note: This address has no TLS, so the network can read your token.');
  data.create();

  const token = await (options.withToken ? pastedToken() : browserLogin(new ApiClient(url, null), options));
  const caller = await callerAt(new ApiClient(url, token));
  data.recordLogin({ url, token });
  printResult(
    options,
    { url, ...caller },
    `Signed in to ${url} as ${plainLine(caller.name)} (${caller.role}).`,
  );

  const chosen = serverOf(context);
  if (chosen.url !== url) warn(`note: Commands talk to ${chosen.url} until you set AMELIA_URL=${url}`);
  else if (chosen.token !== token) warn('note: Commands use AMELIA_TOKEN instead, until you unset it.');
}

async function pastedToken(): Promise<string> {
  const { data: token } = environmentSchema.shape.AMELIA_TOKEN.safeParse(await ask('Token: '));
  if (token) return token;
  throw new AmeliaError('VALIDATION_ERROR', 'That is no token. Give it on standard input, on one line.');
}

async function logout(options: JsonOption, command: Command): Promise<void> {
  const { data } = contextOf(command);
  const login = data.login();
  if (!login) return printResult(options, { url: null }, 'You are not signed in.');
  // Also if the server is gone for good, which must not hold the CLI to it.
  data.forgetLogin();
  await new ApiClient(login.url, login.token).bytes('POST', '/auth/logout').catch((error: AmeliaError) => {
    if (error.code === 'UNAUTHORIZED') return;
    throw new AmeliaError(error.code, `The token is forgotten here, but was not revoked. ${error.message}`);
  });
  printResult(options, { url: login.url }, `Signed out of ${login.url}.`);
}

async function whoami(options: JsonOption, command: Command): Promise<void> {
  const context = contextOf(command);
  const { url } = serverOf(context);
  const caller = await callerAt(ApiClient.for(context));
  const rows = [
    ['server', url],
    ['name', caller.name],
    ['role', caller.role],
    ['ids', caller.ids.join(', ')],
    ['groups', caller.groups.join(', ') || '-'],
  ];
  printResult(options, { url, ...caller }, ...table(rows));
}

function callerAt(api: ApiClient): Promise<Caller> {
  return api.get(callerSchema, '/auth/me');
}
