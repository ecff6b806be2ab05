import { tmpdir } from 'node:os';
import {
  CLI_PROGRAMS,
  type CliSpec,
  type Finding,
  findingsOf,
  messageOf,
  type Profile,
  type Role,
} from '@amelia/contracts';
import { cliAccess } from '../agents/cli-access.ts';
import type { WorkerOptions } from '../worker-options.ts';
import { checkModel } from './model-check.ts';

const { ok, warning, failed } = findingsOf('model');

const PATIENCE_MS = 10_000;
const QUIET = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1' };

/** A role's model or, where it has an agent program, that program and whatever pays for it. */
export async function checkRole(profile: Profile, role: Role, options: WorkerOptions): Promise<Finding[]> {
  let cli: CliSpec | null;
  try {
    cli = cliAccess(profile, role, options);
  } catch (error) {
    return [failed(messageOf(error), 'Change the profile with `amelia config profile edit`.')];
  }
  return Promise.all([
    ...(cli ? [checkProgram(role, cli, profile, options)] : []),
    ...(cli?.login ? [] : [checkModel(profile, role, options)]),
  ]);
}

async function checkProgram(
  role: Role,
  { program, login }: CliSpec,
  { sandbox }: Profile,
  { secrets }: WorkerOptions,
): Promise<Finding> {
  const { npmPackage, signIn, signInStatus } = CLI_PROGRAMS[program];
  if (sandbox !== 'local') {
    return warning(
      `${role}: whether the job's image has ${program} was not checked.`,
      "Build k8s/cli-agents.Dockerfile, and name it with the profile's --image.",
    );
  }
  const { execa } = await import('execa');
  const { code, exitCode, timedOut } = await execa(program, login ? signInStatus : ['--version'], {
    cwd: tmpdir(),
    env: { PATH: secrets.PATH, USER: secrets.USER, ...QUIET, ...login },
    extendEnv: false,
    stdio: 'ignore',
    timeout: PATIENCE_MS,
    reject: false,
  });
  if (exitCode === 0)
    return ok(`${role}: ${program} is ${login ? 'signed in, with your own login' : 'installed'}.`);
  if (login && !code && !timedOut)
    return failed(`${role}: ${program} is not signed in.`, `Run \`${signIn}\`.`);
  return failed(
    `${role}: ${program} ${code === 'ENOENT' ? "is not on the server's PATH" : 'does not work'}.`,
    `Install it with \`npm install --global ${npmPackage}\`.`,
  );
}
