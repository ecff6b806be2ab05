import { routeOf } from './profile-rules.ts';
import type { Profile, ServerSettings } from './profile.ts';
import { DRIVERS } from './providers.ts';
import { isApiDriver } from './providers.ts';
import type { Role } from './role.ts';

export type SystemModels = Pick<ServerSettings, 'system_model_strong' | 'system_model_fast'>;

/** The profile by which a role works. A critic has the strong model, unless the profile gives it another. */
export function withSystemModel(
  profile: Profile,
  role: Role,
  { system_model_strong }: SystemModels,
): Profile {
  const applies = role === 'critic' && !profile.roles.critic && isUsable(system_model_strong, profile);
  return applies ? withModel(profile, role, system_model_strong) : profile;
}

/** The profile by which a role's titles and summaries are written, or null if its own model writes them. */
export function withFastModel(
  profile: Profile,
  role: Role,
  { system_model_fast }: SystemModels,
): Profile | null {
  if (!isUsable(system_model_fast, profile)) return null;
  const fast = { ...withModel(profile, role, system_model_fast), thinking: {}, fallbacks: {} };
  const [own, route] = [routeOf(profile, role), routeOf(fast, role)];
  const isOwn = route.driver === own.driver && route.model === own.model;
  // An agent program makes its own calls, and its own summaries.
  return isOwn || !isApiDriver(own.driver) || !isApiDriver(route.driver) ? null : fast;
}

/** A sandbox that is handed its keys gets only those that its profile names. */
function isUsable(setting: string, { pass_keys }: Profile): boolean {
  return setting !== '' && !pass_keys;
}

/** A model's id may hold a colon too, so only a driver's name counts as a prefix. */
function withModel(profile: Profile, role: Role, setting: string): Profile {
  const driver = DRIVERS.find((name) => setting.startsWith(`${name}:`));
  const choice = driver
    ? { driver, model: setting.slice(driver.length + 1) }
    : { driver: profile.driver, model: setting };
  return { ...profile, roles: { ...profile.roles, [role]: choice } };
}
