import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Contracts from '@amelia/contracts';
import { load } from 'js-yaml';
import { z } from 'zod';
import { type Api, succeeded } from '../../../support/api.ts';
import { type Command, Program } from '../../../support/program.ts';
import type { Release } from '../releases.ts';
import type { Schema } from './schema-breaks.ts';

export interface CommandInput {
  required: boolean;
  /** Of an option: whether it takes one. */
  value?: string;
  variadic: boolean;
  choices?: string[];
  default?: unknown;
}

export interface CommandSurface {
  help: string;
  arguments: CommandInput[];
  options: Record<string, CommandInput>;
}

interface Content {
  required?: boolean;
  content?: Record<string, { schema?: Schema }>;
}

export interface Operation {
  parameters?: { name: string; in: string; required?: boolean; schema?: Schema }[];
  requestBody?: Content;
  responses: Record<string, Content>;
}

/** All that a release promises to keep. Each part is a file of that release's folder. */
export interface Surface {
  openapi: { paths: Record<string, Record<string, Operation>> };
  commands: Record<string, CommandSurface>;
  chart: { values: unknown; schema: Schema };
  events: { types: readonly string[]; fromServer: Schema; fromClient: Schema };
  settings: { environment: Schema; defaults: unknown };
  /** Each file's checksum. */
  migrations: Record<string, string>;
}

const PARTS = ['openapi', 'commands', 'chart', 'events', 'settings', 'migrations'] as const;

export function amelia(checkout: string, ...nodeFlags: string[]): Command {
  return [process.execPath, ...nodeFlags, join(checkout, 'bin/amelia.js')];
}

export function fileOf(part: string): string {
  // It has over a megabyte.
  return part === 'openapi' ? 'openapi.json.gz' : `${part}.json`;
}

export function keptSurface(release: Release): Surface {
  const parts = PARTS.map((part) => [part, JSON.parse(release.read(fileOf(part))) as unknown]);
  return Object.fromEntries(parts) as Surface;
}

/** Of a built checkout, whose server `api` reaches. `folder` is a temporary one. */
export async function readSurface(checkout: string, api: Api, folder: string): Promise<Surface> {
  const read = (path: string): string => readFileSync(join(checkout, path), 'utf8');
  const contracts = (await import(
    pathToFileURL(join(checkout, 'libs/contracts/src/index.ts')).href
  )) as typeof Contracts;
  const migrations = readdirSync(join(checkout, 'migrations/src')).filter((name) => /^\d/.test(name));
  const surface = {
    openapi: succeeded(await api.get('/docs-json')),
    commands: await readCommands(checkout, folder),
    chart: {
      values: load(read('charts/amelia/values.yaml')),
      schema: JSON.parse(read('charts/amelia/values.schema.json')) as unknown,
    },
    events: {
      types: contracts.EVENT_TYPES,
      fromServer: schemaOf(contracts.serverMessageSchema, 'output'),
      fromClient: schemaOf(contracts.clientMessageSchema, 'input'),
    },
    settings: {
      environment: schemaOf(contracts.environmentSchema, 'input'),
      defaults: {
        environment: contracts.readEnvironment({}),
        server: contracts.SERVER_SETTINGS_DEFAULTS,
        profile: contracts.PROFILE_DEFAULTS,
        repository: contracts.REPOSITORY_DEFAULTS,
      },
    },
    migrations: Object.fromEntries(
      migrations.map((name) => [
        name,
        createHash('sha256')
          .update(read(`migrations/src/${name}`))
          .digest('hex'),
      ]),
    ),
  };
  // As it would be read from its files.
  return JSON.parse(JSON.stringify(surface)) as Surface;
}

function schemaOf(schema: z.ZodType, io: 'input' | 'output'): unknown {
  return z.toJSONSchema(schema, { io, unrepresentable: 'any' });
}

async function readCommands(checkout: string, folder: string): Promise<unknown> {
  const COMMANDS_FILE = join(folder, 'commands.json');
  const command = amelia(checkout, '--import', import.meta.resolve('./print-commands.ts'));
  const { status, stderr } = await new Program(['--help'], { command, env: { HOME: folder, COMMANDS_FILE } })
    .ended;
  if (status !== 0) throw new Error(`amelia --help failed: ${stderr}`);
  return JSON.parse(readFileSync(COMMANDS_FILE, 'utf8'));
}
