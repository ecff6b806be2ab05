import { cpSync, mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type CreateWorkflow, type ProfileChanges, workflowCreatedSchema } from '@amelia/contracts';
import {
  type ScriptedModel,
  type ScriptedModelOptions,
  startScriptedModel,
  workflowScript,
} from '@amelia/scripted-model';
import { Api, succeeded, Workflow } from './api.ts';
import { AMELIA, type Command, type Outcome, Program, type Variables } from './program.ts';
import { Repository } from './repository.ts';
import { freePort, type Servers, startServers } from './servers.ts';

export const MODEL_KEY = 'sk-the-real-key-of-the-scripted-model';

/**
 * - `embedded`: `amelia dev` as it comes.
 * - `postgres`: `amelia dev` on PostgreSQL and Valkey.
 * - `processes`: on those servers, api, events and workers as processes of their own.
 */
export type Layout = 'embedded' | 'postgres' | 'processes';

export const SUITE_LAYOUT: Layout = process.env.AMELIA_E2E_SETUP === 'servers' ? 'processes' : 'embedded';

export interface InstallationOptions {
  layout?: Layout;
  /** In the `processes` layout. With 1, each role has a worker of its own. With more, each worker serves every role. */
  replicas?: number;
  /** In the `processes` layout. False starts no event service, for tests that follow no live events. */
  events?: boolean;
  env?: Variables;
  /** What is run as `amelia`, if not this checkout's build. */
  command?: Command;
  model?: Partial<ScriptedModelOptions>;
}

export interface ServerProcess {
  args: string[];
  /** Kept across restarts. */
  port: number;
  program?: Program;
}

const ROLES = ['architect', 'developer', 'reviewer'];

function servicesOf(replicas: number, events: boolean): string[][] {
  const workers = replicas === 1 ? ROLES.map((role) => ['worker', '--role', role]) : [['worker']];
  return [['api'], ...(events ? [['events']] : []), ...workers].flatMap((part) =>
    Array.from({ length: replicas }, () => ['service', ...part]),
  );
}

/** The built product with a scripted model, all in a temporary folder. Every outside address is the model's. */
export class Installation {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), 'amelia-e2e-')));
  readonly dataDirectory = join(this.folder, 'données privées');
  readonly api = new Api(() => this.urlsOf('api'));
  readonly model: ScriptedModel;
  readonly servers: Servers | null;
  readonly env: Variables;
  readonly processes: ServerProcess[];
  command: Command = AMELIA;
  #made = 0;

  private constructor(
    model: ScriptedModel,
    servers: Servers | null,
    env: Variables,
    processes: ServerProcess[],
  ) {
    this.model = model;
    this.servers = servers;
    this.processes = processes;
    this.env = {
      HOME: this.folder,
      USER: 'tester',
      AMELIA_DATA_DIR: this.dataDirectory,
      AMELIA_PRICES_URL: model.pricesUrl,
      OPENROUTER_BASE_URL: model.baseUrl,
      ANTHROPIC_BASE_URL: model.url,
      OPENAI_BASE_URL: model.baseUrl,
      GOOGLE_GEMINI_BASE_URL: model.url,
      GOOGLE_VERTEX_BASE_URL: model.url,
      DAYTONA_API_URL: model.url,
      DOCKER_HOST: `unix://${join(this.folder, 'no-engine.sock')}`,
      // Google's library would otherwise look for credentials at the cloud's metadata address.
      METADATA_SERVER_DETECTION: 'none',
      OPENROUTER_API_KEY: MODEL_KEY,
      ANTHROPIC_API_KEY: MODEL_KEY,
      ...env,
    };
  }

  /** Not started yet. */
  static async create({
    layout = SUITE_LAYOUT,
    replicas = 2,
    events = true,
    env,
    command = AMELIA,
    model,
  }: InstallationOptions = {}): Promise<Installation> {
    const scripted = await startScriptedModel({ script: workflowScript({}), apiKey: MODEL_KEY, ...model });
    const servers = layout === 'embedded' ? null : await startServers();
    const addresses = servers && {
      AMELIA_DATABASE_URL: await servers.createDatabase(),
      AMELIA_REDIS_URL: servers.redisUrl,
    };
    const commands = layout === 'processes' ? servicesOf(replicas, events) : [['dev']];
    const processes = await Promise.all(commands.map(async (args) => ({ args, port: await freePort() })));
    const amelia = new Installation(scripted, servers, { ...addresses, ...env }, processes);
    amelia.command = command;

    // Making a database takes several seconds, so the suite makes one and copies it.
    const template = process.env.AMELIA_E2E_DATABASE_TEMPLATE;
    if (template && !servers) cpSync(template, join(amelia.dataDirectory, 'database'), { recursive: true });
    return amelia;
  }

  static async start(options?: InstallationOptions): Promise<Installation> {
    const amelia = await Installation.create(options);
    await amelia.start().catch(async (error: unknown) => {
      await amelia.remove();
      throw error;
    });
    return amelia;
  }

  async start(processes = this.processes): Promise<void> {
    await Promise.all(
      processes.map(async (one) => {
        one.program = new Program([...one.args, '--port', String(one.port)], {
          env: this.env,
          command: this.command,
        });
        one.port = Number((await one.program.prints(/(?:ready at |"url":")https?:\/\/[^:]+:(\d+)/))[1]);
      }),
    );
  }

  async stop(signal: NodeJS.Signals, processes = this.processes): Promise<void> {
    await Promise.all(processes.flatMap(({ program }) => program?.end(signal) ?? []));
  }

  async remove(): Promise<void> {
    await this.stop('SIGTERM');
    await this.model.close();
    await this.servers?.stop();
    await rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.remove();
  }

  /** The processes that run a part, such as `api` or `developer`. */
  running(part: string): ServerProcess[] {
    const runsIt = (args: string[]): boolean =>
      args[0] === 'dev' ||
      args.includes(part) ||
      (ROLES.includes(part) && args.includes('worker') && !args.includes('--role'));
    return this.processes.filter(({ args }) => runsIt(args));
  }

  urlsOf(part: 'api' | 'events'): string[] {
    const scheme = this.env.AMELIA_TLS_CERT ? 'https' : 'http';
    return this.running(part).map(({ port }) => `${scheme}://127.0.0.1:${port}`);
  }

  launch(
    args: string[],
    { cwd = this.folder, env, input }: { cwd?: string; env?: Variables; input?: string } = {},
  ): Program {
    const separate = this.processes.length > 1 && this.processes[0]?.program;
    const addresses = separate && {
      AMELIA_URL: this.urlsOf('api')[0],
      AMELIA_EVENTS_URL: this.urlsOf('events')[0],
    };
    return new Program(args, {
      cwd,
      input,
      command: this.command,
      env: { ...this.env, ...addresses, ...env },
    });
  }

  cli(...command: Parameters<Installation['launch']>): Promise<Outcome> {
    return this.launch(...command).ended;
  }

  repository(files?: Record<string, string>): Repository {
    return Repository.create(join(this.folder, `dépôt ${++this.#made}`), files);
  }

  /** Makes a profile with these settings, and returns its name. */
  async profile(settings: ProfileChanges = {}): Promise<string> {
    const name = `profile-${++this.#made}`;
    // Many tests watch an agent from outside, by files and process ids that confinement would hide.
    const usual = { model: 'scripted/model', confine: 'off' };
    succeeded(await this.api.post('/profiles', { name, ...usual, ...settings }));
    return name;
  }

  async workflow(
    repository: Repository,
    settings?: ProfileChanges,
    request: Partial<CreateWorkflow> = {},
  ): Promise<Workflow> {
    const answer = await this.api.post('/workflows', {
      issue_id: 'TASK-1',
      task_title: 'Do the task',
      worktree_path: repository.path,
      profile: await this.profile(settings),
      ...request,
    });
    return new Workflow(this.api, workflowCreatedSchema.parse(succeeded(answer)).id);
  }
}
