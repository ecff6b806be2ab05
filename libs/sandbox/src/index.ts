export { SandboxesByProfile } from './by-profile.ts';
export { openBareSandbox } from './local/bare-sandbox.ts';
export { LocalSandboxes, type LocalSandboxOptions } from './local/local-sandboxes.ts';
export { platformSandboxes } from './platforms.ts';
export type { JobStandings, Sandbox, SandboxProvider, SandboxRequest, WarmPool } from './sandbox.ts';
