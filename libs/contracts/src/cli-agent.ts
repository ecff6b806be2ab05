import { z } from 'zod';
import type { ApiDriver } from './providers.ts';
import type { Role } from './role.ts';
import { tokenCountsSchema } from './usage.ts';

/** The drivers that are agent programs of their own. Each is named for its program. */
export const CLI_DRIVERS = ['claude', 'codex'] as const;
export type CliDriver = (typeof CLI_DRIVERS)[number];

interface CliFacts {
  /** Through the proxy, a program has this driver's format, address and key. */
  provider: ApiDriver;
  npmPackage: string;
  signIn: string;
  /** The arguments with which it exits with 0 only if it is signed in. */
  signInStatus: string[];
}

export const CLI_PROGRAMS: Record<CliDriver, CliFacts> = {
  claude: {
    provider: 'anthropic',
    npmPackage: '@anthropic-ai/claude-code',
    signIn: 'claude auth login',
    signInStatus: ['auth', 'status'],
  },
  codex: {
    provider: 'openai',
    npmPackage: '@openai/codex',
    signIn: 'codex login',
    signInStatus: ['login', 'status'],
  },
};

export function isCliDriver(driver: string): driver is CliDriver {
  return (CLI_DRIVERS as readonly string[]).includes(driver);
}

/** The variables by which a program finds a person's login. Amelia never reads the login itself. */
export const loginVariablesSchema = z.object({
  HOME: z.string(),
  CLAUDE_CONFIG_DIR: z.string().optional(),
  CODEX_HOME: z.string().optional(),
  ANTHROPIC_BASE_URL: z.string().optional(),
});

export const cliSpecSchema = z.object({
  program: z.enum(CLI_DRIVERS),
  /** Null leaves the choice to the program, which only one with a login can make. */
  model: z.string().nullable(),
  /** Null where the program calls its model through the proxy. */
  login: loginVariablesSchema.nullable(),
});
export type CliSpec = z.infer<typeof cliSpecSchema>;

/** What a signed-in program says that it has used, since it last said. A repeat of the same id changes nothing. */
export const subscriptionUseSchema = z.object({
  id: z.uuid(),
  model: z.string().max(200),
  tokens: tokenCountsSchema,
});
export type SubscriptionUse = z.infer<typeof subscriptionUseSchema>;

export function loginRefusal(driver: CliDriver, role: Role): string {
  return (
    `With no model, driver ${driver} uses a person's own login, which a server that others can reach never does. ` +
    `Give the ${role} a model with --model or --role ${role}=${driver}:MODEL, and the server a key.`
  );
}

/** The tokens of `claude setup-token` and of a claude.ai login. A service may not relay them. */
export function isSubscriptionToken(key: string): boolean {
  return /^sk-ant-o[ar]t/.test(key);
}
