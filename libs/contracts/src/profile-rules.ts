import { CLI_PROGRAMS, isCliDriver, loginRefusal } from './cli-agent.ts';
import { AmeliaError } from './errors.ts';
import type { Profile, SandboxKind } from './profile.ts';
import { type Driver, isApiDriver, PROVIDERS } from './providers.ts';
import type { SettingScope } from './role-settings.ts';
import type { Role } from './role.ts';
import { isServerSecret } from './setting-values.ts';

export const WORKFLOW_ROLES: readonly Role[] = ['architect', 'developer', 'task_reviewer', 'reviewer'];

/** A workflow's, and those of other runs where the profile gives them a model of their own. */
export function rolesInUse({ roles }: Profile): Role[] {
  return [...WORKFLOW_ROLES, ...(['oracle', 'brainstormer', 'agent'] as const).filter((role) => roles[role])];
}

/** These have the Reviewer's model, unless they are given their own. */
const LIKE_REVIEWER: readonly Role[] = ['task_reviewer', 'evaluator'];

export interface RoleRoute {
  driver: Driver;
  model: string | null;
  baseUrl: string | null;
  apiKeyEnv: string;
}

/** A role's own entry, or else the one that it shares. */
export function settingOf<T>(byRole: Partial<Record<SettingScope, T>>, role: Role): T | undefined {
  return byRole[role] ?? (LIKE_REVIEWER.includes(role) ? byRole.reviewer : undefined) ?? byRole.all;
}

export function routeOf(profile: Profile, role: Role): RoleRoute {
  return routeTo(profile, settingOf(profile.roles, role) ?? profile);
}

/** A CLI agent makes its own calls, so it has none. Nor is a model its own fallback. */
export function fallbackRoutesOf(profile: Profile, role: Role): RoleRoute[] {
  const own = routeOf(profile, role);
  if (!isApiDriver(own.driver)) return [];
  return (settingOf(profile.fallbacks, role) ?? [])
    .filter(({ driver, model }) => driver !== own.driver || model !== own.model)
    .map((fallback) => routeTo(profile, fallback));
}

/** A profile's address and key belong to its own driver, and never go to a role or a fallback that has another. */
function routeTo(profile: Profile, { driver, model }: Pick<RoleRoute, 'driver' | 'model'>): RoleRoute {
  const shared = driver === profile.driver ? profile : null;
  const baseUrl = shared?.base_url ?? null;
  return {
    driver,
    model: model ?? shared?.model ?? null,
    baseUrl,
    apiKeyEnv: shared?.api_key_env ?? usualKeyOf(driver, baseUrl),
  };
}

function usualKeyOf(driver: Driver, baseUrl: string | null): string {
  if (isCliDriver(driver)) return PROVIDERS[CLI_PROGRAMS[driver].provider].keyVariable;
  if (isApiDriver(driver) && driver !== 'api') return PROVIDERS[driver].keyVariable;
  return PROVIDERS[baseUrl ? 'openai' : 'api'].keyVariable;
}

/** Whether the profile names an address or a key for this driver. */
export function hasOwnProvider(profile: Profile, driver: Driver): boolean {
  return profile.driver === driver && (profile.base_url ?? profile.api_key_env) !== null;
}

/** Whether a call would fail for want of the key. A bridge or a server of one's own may need none, and Vertex takes none. */
export function needsKey({ driver, baseUrl }: RoleRoute): boolean {
  return !baseUrl && driver !== 'vertex' && driver !== 'bridge';
}

export function requireModels(profile: Profile, roles = WORKFLOW_ROLES): void {
  for (const role of roles) {
    const { driver, model } = routeOf(profile, role);
    if (model || !isApiDriver(driver)) continue;
    throw new AmeliaError(
      'VALIDATION_ERROR',
      `Driver ${driver} needs a model for the ${role}. Give one with --model, or --role ${role}=${driver}:MODEL.`,
    );
  }
}

/** A server with pods stores no setting that would take a job or its result out of them. */
export function requireAllowedOn(server: SandboxKind, changes: Partial<Profile>): void {
  const forbidden = forbiddenOn(server, changes);
  if (forbidden) throw new AmeliaError('VALIDATION_ERROR', forbidden);
}

function forbiddenOn(server: SandboxKind, { sandbox, deliver }: Partial<Profile>): string | null {
  if (server === 'local') return null;
  if (sandbox === 'local') {
    return `This server runs every job in a pod, and has no local sandbox. Use --sandbox ${server}.`;
  }
  return deliver === 'worktree'
    ? 'This server has no worktrees to deliver into. Use --deliver branch.'
    : null;
}

/** What a profile asks for that a server with that sandbox cannot do. It starts no workflow. */
export function unavailableIn(profile: Profile, server: SandboxKind): string | null {
  const forbidden = forbiddenOn(server, profile);
  if (forbidden) return forbidden;
  if (isServerSecret(profile.api_key_env)) {
    return `${profile.api_key_env} is kept for the server's own secrets. Name another variable with --api-key-env.`;
  }
  if (profile.driver === 'vertex' && (profile.base_url ?? profile.api_key_env)) {
    return `Driver vertex signs in with the server's Google credentials, at the server's address for Vertex AI. Remove the profile's own with --base-url "" --api-key-env "".`;
  }
  const login = misplacedLogin(profile, server);
  if (login) return login;
  if (!hasSandbox(server, profile.sandbox)) {
    return profile.sandbox === 'kubernetes'
      ? 'Sandbox kubernetes needs a server that was installed with the Helm chart. Point AMELIA_URL at one, or use --sandbox local.'
      : `This server runs every job in a pod, and has no ${profile.sandbox} sandbox. Use --sandbox ${server}.`;
  }
  return misplacedKeys(profile);
}

/** A server in a cluster has pods alone. Any other has all the rest. */
export function hasSandbox(server: SandboxKind, sandbox: SandboxKind): boolean {
  return (server === 'kubernetes') === (sandbox === 'kubernetes');
}

function misplacedKeys({ pass_keys, sandbox, driver, roles, fallbacks }: Profile): string | null {
  if (!pass_keys) return null;
  if (sandbox !== 'daytona') return `Sandbox ${sandbox} never gets a key. Use --no-pass-keys.`;
  const routes = [{ driver }, ...Object.values(roles), ...Object.values(fallbacks).flat()];
  return routes.some((route) => route.driver === 'bridge')
    ? "Driver bridge runs a program of the server's, which a sandbox does not have. Use --no-pass-keys."
    : null;
}

/** An agent program that has no model can only use a person's login. */
function misplacedLogin(profile: Profile, server: SandboxKind): string | null {
  for (const role of [...WORKFLOW_ROLES, 'evaluator' as const]) {
    const { driver, model } = routeOf(profile, role);
    if (model || !isCliDriver(driver)) continue;
    if (server !== 'local') return loginRefusal(driver, role);
    if (profile.sandbox !== 'local') {
      return `With no model, driver ${driver} uses your own login, which only the local sandbox gets. Give the ${role} a model with --model, or use --sandbox local.`;
    }
    if (hasOwnProvider(profile, driver)) {
      return `Driver ${driver} needs a model to use --base-url or --api-key-env. Give one with --model, or remove those to use your own login.`;
    }
  }
  return null;
}

/** Follows "Set", in the message of a job that has failed over its key. */
export function keyAdvice(variable: string, sandbox: SandboxKind): string {
  const how =
    sandbox === 'kubernetes'
      ? `with helm upgrade, as models.keys.${variable} (or in a Secret of models.existingSecrets, and restart the workers with kubectl rollout restart)`
      : 'where the server runs, restart the server';
  return `${variable} ${how}, then run \`amelia resume\`.`;
}
