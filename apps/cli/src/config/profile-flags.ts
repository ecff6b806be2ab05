import {
  CONFINEMENTS,
  DELIVERIES,
  DRIVERS,
  type Profile,
  PROFILE_DEFAULTS,
  type ProfileChanges,
  profileChangesSchema,
  SANDBOXES,
  TRACKERS,
} from '@amelia/contracts';
import { type Command, Option } from 'commander';
import { addMcpFlags, mcpFlagOf, mcpServersFrom } from './mcp-flags.ts';
import { parsePairs, parseToleration } from './pod-flags.ts';
import { type ByRole, mergeByRole, parseFallback, parseRole, parseThinking } from './role-flags.ts';

interface Flag {
  field: keyof Profile;
  /** For a flag that sets half of the resources. */
  part?: 'requests' | 'limits';
  usage: string;
  about: string;
  choices?: readonly string[];
  parse?: (text: string, earlier: never) => unknown;
}

// An empty value clears a setting.
const text = (value: string): string | null => value.trim() || null;
const number = (value: string): number | null => (value.trim() ? Number(value) : null);
const hosts = (host: string, earlier: string[] = []): string[] =>
  host.trim() ? [...earlier, host.trim()] : [];

const FLAGS: Flag[] = [
  { field: 'driver', usage: '--driver <driver>', about: 'how models are reached', choices: DRIVERS },
  {
    field: 'model',
    usage: '--model <id>',
    about: 'the model of every role that has none of its own',
    parse: text,
  },
  {
    field: 'base_url',
    usage: '--base-url <url>',
    about: "another endpoint than the driver's usual one",
    parse: text,
  },
  {
    field: 'api_key_env',
    usage: '--api-key-env <name>',
    about: "the server's variable that has the key",
    parse: text,
  },
  {
    field: 'roles',
    usage: '--role <role=driver:model>',
    about: "one role's driver and model; may be repeated",
    parse: parseRole,
  },
  {
    field: 'thinking',
    usage: '--thinking <[role=]amount>',
    about: 'off, low, medium, high or a number of tokens; may be repeated',
    parse: parseThinking,
  },
  {
    field: 'fallbacks',
    usage: '--fallback <[role=]driver:model>',
    about: 'stands in during an outage; may be repeated',
    parse: parseFallback,
  },
  { field: 'tracker', usage: '--tracker <tracker>', about: 'where issues come from', choices: TRACKERS },
  {
    field: 'sandbox',
    usage: '--sandbox <sandbox>',
    about: "where agents run; at first the server's own",
    choices: SANDBOXES,
  },
  {
    field: 'confine',
    usage: '--confine <when>',
    about: "close in a local sandbox's files and network; auto does where it can",
    choices: CONFINEMENTS,
  },
  {
    field: 'allow_hosts',
    usage: '--allow-host <host>',
    about: "a host that a sandbox may read from, besides the server's list; may be repeated",
    parse: hosts,
  },
  {
    field: 'pass_keys',
    usage: '--pass-keys',
    about: "give a Daytona sandbox the models' keys, which its agent can then read",
  },
  {
    field: 'image',
    usage: '--image <image>',
    about: 'the toolchain that a pod or container runs',
    parse: text,
  },
  {
    field: 'resources',
    part: 'requests',
    usage: '--requests <amounts>',
    about: "a pod's requests, as cpu=500m,memory=1Gi",
    parse: parsePairs,
  },
  {
    field: 'resources',
    part: 'limits',
    usage: '--limits <amounts>',
    about: "a pod's limits, as cpu=2,memory=4Gi",
    parse: parsePairs,
  },
  {
    field: 'node_selector',
    usage: '--node-selector <key=value>',
    about: "a label of the pods' nodes; may be repeated",
    parse: parsePairs,
  },
  {
    field: 'tolerations',
    usage: '--toleration <key[=value][:effect]>',
    about: 'a taint that pods tolerate; may be repeated',
    parse: parseToleration,
  },
  {
    field: 'runtime_class_name',
    usage: '--runtime-class <name>',
    about: "the pods' RuntimeClass, such as gvisor",
    parse: text,
  },
  {
    field: 'setup_command',
    usage: '--setup-command <command>',
    about: 'prepares a fresh checkout',
    parse: text,
  },
  {
    field: 'reuse_setup',
    usage: '--reuse-setup',
    about: "start a workflow's later jobs from a snapshot of its clone and setup",
  },
  {
    field: 'test_command',
    usage: '--test-command <command>',
    about: 'must pass before delivery',
    parse: text,
  },
  {
    field: 'command_timeout_seconds',
    usage: '--command-timeout <seconds>',
    about: 'for setup, tests and verify',
    parse: number,
  },
  { field: 'max_review_rounds', usage: '--max-review-rounds <n>', about: 'for each task', parse: number },
  { field: 'max_steps', usage: '--max-steps <n>', about: 'model calls in each job', parse: number },
  {
    field: 'context_window',
    usage: '--context-window <tokens>',
    about: "in place of the price list's",
    parse: number,
  },
  {
    field: 'max_output_tokens',
    usage: '--max-output-tokens <tokens>',
    about: 'for each reply',
    parse: number,
  },
  {
    field: 'budget_usd',
    usage: '--budget-usd <amount>',
    about: 'the most that a workflow may cost',
    parse: text,
  },
  { field: 'deliver', usage: '--deliver <where>', about: 'where the result goes', choices: DELIVERIES },
];

export function withProfileSettings(command: Command): Command {
  for (const { field, usage, about, choices, parse } of FLAGS) {
    const initial = field === 'sandbox' ? null : PROFILE_DEFAULTS[field];
    const option = new Option(usage, typeof initial === 'object' ? about : `${about}; at first ${initial}`);
    if (choices) option.choices(choices);
    if (parse) option.argParser(parse as (text: string, earlier: unknown) => unknown);
    command.addOption(option);
  }
  command.option('--no-pass-keys', 'keep the keys on the server');
  command.option('--no-reuse-setup', 'clone and set up in every job');
  addMcpFlags(command);
  return command.option('--activate', 'make it the profile that workflows use');
}

export function changesNothing(command: Command): boolean {
  return Object.keys(command.opts()).every((option) => option === 'json');
}

/** What the flags change, given the profile so far. `--role ROLE=` removes one. */
export function changesFrom(command: Command, current: Profile = PROFILE_DEFAULTS): ProfileChanges {
  const changes: Record<string, unknown> = command.getOptionValue('activate') ? { activate: true } : {};
  const resources: Record<string, unknown> = { ...current.resources };
  for (const { field, part, usage } of FLAGS) {
    const value: unknown = command.getOptionValue(new Option(usage).attributeName());
    if (value === undefined) continue;
    // Commander turns the null of a cleared setting into an empty string.
    if (part) {
      resources[part] = value || undefined;
      changes.resources = resources.requests || resources.limits ? resources : null;
    } else changes[field] = value === '' ? PROFILE_DEFAULTS[field] : value;
  }
  for (const field of ['roles', 'thinking', 'fallbacks'] as const) {
    if (changes[field]) changes[field] = mergeByRole(current[field], changes[field] as ByRole<unknown>);
  }
  const servers = mcpServersFrom(command, current.mcp_servers);
  if (servers) changes.mcp_servers = servers;

  const parsed = profileChangesSchema.safeParse(changes);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const [field, part, detail] = issue?.path ?? [];
  if (field === 'mcp_servers') return command.error(`error: ${mcpFlagOf(detail)}: ${issue?.message}`);
  const flag = FLAGS.find((one) => one.field === field && (!one.part || one.part === part))?.usage.split(
    ' ',
  )[0];
  return command.error(`error: ${flag}: ${issue?.message}`);
}
