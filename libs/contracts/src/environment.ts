import { z } from 'zod';
import { credentialListSchema } from './credentials.ts';
import { DEFAULT_ALLOWED_HOSTS, hostPatternSchema, privateHostSchema } from './egress.ts';
import { parseOrRefuse } from './errors.ts';
import { listenAddressSchema } from './listen-address.ts';
import { kubernetesSettingsSchema } from './pod.ts';
import { type ApiDriver, PROVIDERS } from './providers.ts';
import { signInFields } from './sign-in-settings.ts';

const DAYTONA_URL = 'https://app.daytona.io/api';

function urlSchema(protocol: RegExp, example: string): z.ZodOptional<z.ZodURL> {
  return z.url({ protocol, error: `use an address such as ${example}` }).optional();
}

const providerUrlFields = Object.fromEntries(
  Object.values(PROVIDERS).map(({ urlVariable, url }) => [urlVariable, urlSchema(/^https?$/, url)]),
) as Record<(typeof PROVIDERS)[ApiDriver]['urlVariable'], z.ZodOptional<z.ZodURL>>;

/** Words with commas or spaces between them. */
export const wordsSchema = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));

const jsonSchema = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue('use JSON');
    return z.NEVER;
  }
});

export const gatewayKeySchema = z.string().min(32, 'use at least 32 random characters');

export const environmentSchema = z.object({
  AMELIA_DATA_DIR: z.string().optional(),
  AMELIA_LISTEN: listenAddressSchema.optional(),
  AMELIA_TLS_CERT: z.string().optional(),
  AMELIA_TLS_KEY: z.string().optional(),
  AMELIA_URL: urlSchema(/^https?$/, 'http://localhost:8420'),
  AMELIA_EVENTS_URL: urlSchema(/^https?$/, 'http://localhost:8421'),
  AMELIA_TOKEN: z
    .string()
    .regex(/^[!-~]+$/, 'use printable ASCII characters without spaces')
    .optional(),
  ...signInFields,
  // Not z.url(): an address with a socket's folder in its query has no host.
  AMELIA_DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'use an address such as postgres://user:password@localhost/amelia')
    .optional(),
  AMELIA_REDIS_URL: urlSchema(/^rediss?$/, 'redis://localhost:6379'),
  AMELIA_PRICES_URL: urlSchema(/^https?$/, 'https://openrouter.ai/api/v1/models'),
  ...providerUrlFields,
  GOOGLE_APPLICATION_CREDENTIALS: z.string().optional(),
  GOOGLE_CLOUD_PROJECT: z.string().optional(),
  GOOGLE_CLOUD_LOCATION: z
    .string()
    .regex(/^[a-z][a-z\d-]*$/, 'use global, or a region such as us-east5')
    .default('global'),
  // A bridge has no usual address to give as the example.
  BRIDGE_BASE_URL: urlSchema(/^https?$/, 'https://models.example.com/v1'),
  AMELIA_BRIDGE_COMMAND: z.string().optional(),
  AMELIA_BRIDGE_HOSTS: wordsSchema.pipe(z.array(hostPatternSchema)).default([]),
  GITHUB_TOKEN: z.string().optional(),
  AMELIA_GITHUB_URL: urlSchema(/^https?$/, 'https://github.example.com').default('https://github.com'),
  AMELIA_GITHUB_API_URL: urlSchema(/^https?$/, 'https://github.example.com/api/v3'),
  AMELIA_GITHUB_APP_ID: z.string().optional(),
  AMELIA_GITHUB_APP_PRIVATE_KEY: z.string().optional(),
  AMELIA_GITHUB_WEBHOOK_SECRET: z.string().optional(),
  AMELIA_GITHUB_WRITE_GAP_MS: z.coerce.number().min(0).max(60_000).default(1_000),
  AMELIA_OUTGOING_WEBHOOK_URL: urlSchema(/^https?$/, 'https://hooks.slack.com/services/…'),
  JIRA_BASE_URL: urlSchema(/^https?$/, 'https://example.atlassian.net'),
  JIRA_API_URL: urlSchema(/^https?$/, 'https://api.atlassian.com/ex/jira/CLOUD_ID'),
  JIRA_EMAIL: z.string().optional(),
  JIRA_API_TOKEN: z
    .string()
    .regex(/^[!-~]+$/, 'use printable ASCII characters without spaces')
    .optional(),
  JIRA_WEBHOOK_SECRET: z.string().optional(),
  AMELIA_GIT_CREDENTIALS: credentialListSchema.default([]),
  AMELIA_REGISTRY_CREDENTIALS: credentialListSchema.default([]),
  AMELIA_ALLOW_HOSTS: wordsSchema.pipe(z.array(hostPatternSchema)).default(DEFAULT_ALLOWED_HOSTS),
  DAYTONA_API_KEY: z
    .string()
    .regex(/^[!-~]+$/, 'use printable ASCII characters without spaces')
    .optional(),
  DAYTONA_API_URL: urlSchema(/^https?$/, DAYTONA_URL).default(DAYTONA_URL),
  DAYTONA_TARGET: z.string().optional(),
  /** The sandbox that this server runs jobs in. With `local`, a profile may also choose `docker` or `daytona`. */
  AMELIA_SANDBOX: z.enum(['local', 'kubernetes']).default('local'),
  AMELIA_KUBERNETES: jsonSchema.pipe(kubernetesSettingsSchema).optional(),
  AMELIA_GATEWAY_KEY: gatewayKeySchema.optional(),
  AMELIA_SANDBOX_READABLE: z
    .string()
    .transform((paths) => paths.split(':').filter(Boolean))
    .pipe(z.array(z.string().startsWith('/', 'use absolute paths, with colons between them')))
    .default([]),
  AMELIA_GATEWAY_PRIVATE_HOSTS: wordsSchema.pipe(z.array(privateHostSchema)).default([]),
  /** Where the chart is installed, for the commands that the doctor advises. */
  AMELIA_RELEASE_NAMESPACE: z.string().default('NAMESPACE'),
  AMELIA_STARTUP_WAIT_SECONDS: z.coerce.number().min(0).max(86_400).default(0),
  AMELIA_LEASE_SECONDS: z.coerce.number().min(1).max(3_600).default(20),
  AMELIA_SWEEP_SECONDS: z.coerce.number().min(0).max(86_400).default(300),
  AMELIA_WORKER_CONCURRENCY: z.coerce.number().int().min(1).max(10_000).default(10),
  AMELIA_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
});
export type Environment = z.infer<typeof environmentSchema>;

/** A variable that is set but empty counts as not set, as `NAME= amelia …` is meant. */
export function givenVariables(variables: Record<string, string | undefined>): Record<string, string> {
  const given = Object.entries(variables).flatMap(([name, value]): [string, string][] =>
    value?.trim() ? [[name, value.trim()]] : [],
  );
  return Object.fromEntries(given);
}

export function readEnvironment(variables: Record<string, string | undefined>): Environment {
  return parseOrRefuse(environmentSchema, givenVariables(variables), { jitless: true });
}
