import { z } from 'zod';
import { hostPatternSchema, storedHostsSchema } from './egress.ts';
import { LIMITS } from './limits.ts';
import { mcpServersSchema } from './mcp.ts';
import { podFields } from './pod.ts';
import { DRIVERS } from './providers.ts';
import { usableResourcesSchema } from './resources.ts';
import { fallbacksByRoleSchema, thinkingByRoleSchema } from './role-settings.ts';
import { roleSchema } from './role.ts';
import {
  commandSchema,
  endpointSchema,
  keyVariableSchema,
  modelSchema,
  systemModelSchema,
  variableNameSchema,
} from './setting-values.ts';
import { TRACKER_KINDS } from './tracker-kinds.ts';
import { usdSchema } from './usage.ts';

export const TRACKERS = ['none', ...TRACKER_KINDS] as const;
export const SANDBOXES = ['local', 'docker', 'daytona', 'kubernetes'] as const;
export const CONFINEMENTS = ['auto', 'required', 'off'] as const;
export const DELIVERIES = ['branch', 'worktree', 'pull-request'] as const;

export type SandboxKind = (typeof SANDBOXES)[number];

export const driverSchema = z.enum(DRIVERS);

export const profileNameSchema = z
  .string()
  .normalize()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u,
    'use up to 64 letters, digits, dots, dashes and underscores',
  );

const profileFields = {
  driver: driverSchema,
  model: modelSchema.nullable(),
  base_url: endpointSchema('http://localhost:11434/v1').nullable(),
  api_key_env: variableNameSchema.nullable(),
  roles: z.partialRecord(roleSchema, z.strictObject({ driver: driverSchema, model: modelSchema.nullable() })),
  thinking: thinkingByRoleSchema,
  fallbacks: fallbacksByRoleSchema,
  tracker: z.enum(TRACKERS),
  sandbox: z.enum(SANDBOXES),
  confine: z
    .enum(CONFINEMENTS)
    .describe("Local sandbox only: whether a job's files and network are closed in"),
  allow_hosts: z.array(hostPatternSchema).max(200),
  pass_keys: z
    .boolean()
    .describe('Daytona only: the sandbox gets the keys of its models and MCP servers, and calls them itself'),
  mcp_servers: mcpServersSchema,
  ...podFields,
  setup_command: commandSchema.nullable(),
  reuse_setup: z
    .boolean()
    .describe("Whether a workflow's later jobs start from a snapshot of its clone and setup"),
  test_command: commandSchema.nullable(),
  command_timeout_seconds: z.int().min(1).max(86_400),
  max_review_rounds: z.int().min(1).max(100),
  max_steps: z.int().min(1).max(100_000),
  context_window: z.int().min(4_000).max(100_000_000).nullable(),
  max_output_tokens: z.int().min(256).max(1_000_000).nullable(),
  budget_usd: usdSchema.nullable(),
  deliver: z.enum(DELIVERIES),
};

export const profileSchema = z.strictObject(profileFields);
export type Profile = z.infer<typeof profileSchema>;

export const PROFILE_DEFAULTS: Profile = {
  driver: 'api',
  model: null,
  base_url: null,
  api_key_env: null,
  roles: {},
  thinking: {},
  fallbacks: {},
  tracker: 'none',
  sandbox: 'local',
  confine: 'auto',
  allow_hosts: [],
  pass_keys: false,
  mcp_servers: [],
  image: null,
  resources: null,
  node_selector: null,
  tolerations: null,
  runtime_class_name: null,
  setup_command: null,
  reuse_setup: true,
  test_command: null,
  command_timeout_seconds: 1_800,
  max_review_rounds: 3,
  max_steps: 500,
  context_window: null,
  max_output_tokens: null,
  budget_usd: null,
  deliver: 'branch',
};

/** For what a stored profile lacks. One from before confinement may need files and hosts that it never had to name. */
export const STORED_PROFILE_DEFAULTS: Profile = { ...PROFILE_DEFAULTS, confine: 'off' };

export const profileChangesSchema = profileSchema.partial().extend({
  api_key_env: keyVariableSchema.nullable().optional(),
  resources: usableResourcesSchema.nullable().optional(),
  activate: z.boolean().optional(),
});
export type ProfileChanges = z.infer<typeof profileChangesSchema>;

export const newProfileSchema = profileChangesSchema.extend({ name: profileNameSchema });
export type NewProfile = z.infer<typeof newProfileSchema>;

export const namedProfileSchema = z.object({
  name: z.string(),
  active: z.boolean(),
  ...profileFields,
  confine: profileFields.confine.default('off'),
  allow_hosts: storedHostsSchema,
  pass_keys: profileFields.pass_keys.default(false),
  reuse_setup: profileFields.reuse_setup.default(true),
  mcp_servers: mcpServersSchema.default([]),
  thinking: thinkingByRoleSchema.default({}),
  fallbacks: fallbacksByRoleSchema.default({}),
});
export type NamedProfile = z.infer<typeof namedProfileSchema>;

export const profileListSchema = z.object({ profiles: z.array(namedProfileSchema) });

export const serverSettingsSchema = z.strictObject({
  max_concurrent: z.int().min(1).max(100_000),
  port: z.int().min(1).max(65_535),
  retention_days: z
    .int()
    .min(0)
    .max(36_500)
    .describe("How long a run's transcript and files are kept after it has ended. 0 keeps them for ever"),
  run_models: z
    .array(modelSchema)
    .max(LIMITS.runModels)
    .describe('The models that people may choose for an autonomous run or a chat'),
  public_view: z.boolean('use true or false').describe('Whether visitors with no token may read runs'),
  system_model_strong: systemModelSchema.describe("Writes reports. Empty for the profile's model"),
  system_model_fast: systemModelSchema.describe("Writes titles and summaries. Empty for the profile's model"),
});
export type ServerSettings = z.infer<typeof serverSettingsSchema>;

export const SERVER_SETTINGS_DEFAULTS: ServerSettings = {
  max_concurrent: 5,
  port: 8420,
  retention_days: 0,
  public_view: false,
  run_models: [],
  system_model_strong: '',
  system_model_fast: '',
};

export const serverFactsSchema = z.object({
  sandbox: z.enum(SANDBOXES).describe('Where it runs jobs. Only a local one works on worktrees'),
});
export type ServerFacts = z.infer<typeof serverFactsSchema>;
