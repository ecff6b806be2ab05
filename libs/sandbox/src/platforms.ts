import type { Environment, SandboxKind } from '@amelia/contracts';
import type { Platform } from './tunnelled/platform.ts';
import { type TunnelledSandboxOptions, TunnelledSandboxes } from './tunnelled/tunnelled-sandboxes.ts';

type PlatformKind = Exclude<SandboxKind, 'local' | 'kubernetes'>;

/** One folder for each. Its SDK is loaded only once a job needs it. */
const PLATFORMS: Record<PlatformKind, (environment: Environment) => Promise<Platform>> = {
  docker: async () => new (await import('./docker/docker-platform.ts')).DockerPlatform(),
  daytona: async (environment) =>
    new (await import('./daytona/daytona-platform.ts')).DaytonaPlatform(environment),
};

/** The sandboxes of every platform, by their kind. */
export function platformSandboxes(
  environment: Environment,
  options: Omit<TunnelledSandboxOptions, 'kind' | 'platform'>,
): Record<string, TunnelledSandboxes> {
  return Object.fromEntries(
    Object.entries(PLATFORMS).map(([kind, load]) => [
      kind,
      new TunnelledSandboxes({ ...options, kind, platform: () => load(environment) }),
    ]),
  );
}
