import { execFile, spawn } from 'node:child_process';
import { randomInt, randomUUID } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Command } from './program.ts';

const PROGRAMS = ['initdb', 'postgres', 'psql', 'valkey-server', 'valkey-cli'];
const START_TIMEOUT_MS = 60_000;
const LOG_TAIL_CHARS = 4_000;

export interface Servers {
  /** Returns the URL of a new, empty database. */
  createDatabase(): Promise<string>;
  redisUrl: string;
  /** Stops PostgreSQL as a crash does, and returns once it has recovered on the same port. */
  restartPostgres(downMs?: number): Promise<void>;
  emptyValkey(): Promise<void>;
  stop(): Promise<void>;
}

type Stop = () => Promise<void>;

/** A folder that only those commands see which are run `inside` it. */
export interface Volume {
  path: string;
  inside: (command: Command) => Command;
}

export function serversAvailable(): boolean {
  return PROGRAMS.every((name) => existsSync(program(name)));
}

/** Starts a PostgreSQL and a Valkey of the caller's own, on loopback. */
export async function startServers(postgresVolume?: Volume): Promise<Servers> {
  if (!serversAvailable()) {
    throw new Error(
      `PostgreSQL and Valkey are not in ${binFolder()}. Run \`npm run install:servers\`, or set AMELIA_TEST_SERVERS to their bin folder.`,
    );
  }
  const folder = await mkdtemp(join(tmpdir(), 'amelia-servers-'));
  const cleanUp = new AsyncDisposableStack();
  cleanUp.defer(() => rm(folder, { recursive: true, force: true }));
  try {
    const postgres = await startPostgres(folder, cleanUp, postgresVolume);
    const valkey = await startValkey(folder, cleanUp);
    return { ...postgres, ...valkey, stop: () => cleanUp.disposeAsync() };
  } catch (error) {
    await cleanUp.disposeAsync();
    throw error;
  }
}

async function startPostgres(
  folder: string,
  cleanUp: AsyncDisposableStack,
  { path, inside }: Volume = { path: folder, inside: (command) => command },
): Promise<Pick<Servers, 'createDatabase' | 'restartPostgres'>> {
  const data = join(path, 'postgres');
  const password = randomUUID();
  const passwordFile = join(folder, 'password');
  await writeFile(passwordFile, password);
  const access = ['--username=amelia', '--auth=scram-sha-256', `--pwfile=${passwordFile}`];
  await run(
    inside(notAsRoot([program('initdb'), data, ...access, '--encoding=UTF8', '--locale=C', '--no-sync'])),
  );

  const port = await freePort();
  const settings = [
    '--listen_addresses=127.0.0.1',
    `--port=${port}`,
    '--unix_socket_directories=',
    '--max_connections=400',
  ];
  // SIGQUIT is the immediate mode: no checkpoint, so the next start recovers from the log.
  const start = (): Promise<Stop> =>
    serve(inside(notAsRoot([program('postgres'), '-D', data, ...settings])), 'SIGQUIT');
  let running = Promise.resolve(await start());
  cleanUp.defer(() => running.then((stop) => stop()));

  const urlOf = (database: string): string => `postgres://amelia:${password}@127.0.0.1:${port}/${database}`;
  let databases = 0;
  return {
    async createDatabase() {
      const name = `test_${++databases}`;
      await run([program('psql'), '--no-psqlrc', '--command', `CREATE DATABASE ${name}`, urlOf('postgres')]);
      return urlOf(name);
    },
    async restartPostgres(downMs = 0) {
      running = running
        .then((stop) => stop())
        .then(() => sleep(downMs))
        .then(start);
      await running;
    },
  };
}

async function startValkey(
  folder: string,
  cleanUp: AsyncDisposableStack,
): Promise<Pick<Servers, 'redisUrl' | 'emptyValkey'>> {
  const password = randomUUID();
  const port = await freePort();
  const settings = join(folder, 'valkey.conf');
  await writeFile(settings, `bind 127.0.0.1\nport ${port}\nrequirepass ${password}\nsave ""\n`);
  cleanUp.defer(await serve([program('valkey-server'), settings, '--dir', folder], 'SIGKILL'));

  const redisUrl = `redis://default:${password}@127.0.0.1:${port}`;
  return { redisUrl, emptyValkey: () => run([program('valkey-cli'), '-e', '-u', redisUrl, 'FLUSHALL']) };
}

/** Returns once the server's log says that it is ready. */
async function serve([file, ...args]: Command, stopSignal: NodeJS.Signals): Promise<Stop> {
  const server = spawn(file, args, {
    env: { ...process.env, LC_ALL: 'C' },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const closed = once(server, 'close');
  const kill = (): boolean => server.kill(stopSignal);
  process.once('exit', kill);
  server.once('exit', () => process.off('exit', kill));

  let log = '';
  const ready = Promise.withResolvers<boolean>();
  for (const output of [server.stdout, server.stderr]) {
    output.setEncoding('utf8').on('data', (text: string) => {
      if (/ready to accept connections/i.test(log + text)) ready.resolve(true);
      log = (log + text).slice(-LOG_TAIL_CHARS);
    });
  }
  const deadline = setTimeout(kill, START_TIMEOUT_MS);
  const started = await Promise.race([ready.promise, closed.then(() => false)]).finally(() =>
    clearTimeout(deadline),
  );
  if (!started) throw new Error(`A server did not start:\n${log}`);
  return async () => {
    kill();
    await closed;
  };
}

async function run([file, ...args]: Command): Promise<void> {
  await promisify(execFile)(file, args);
}

/** PostgreSQL refuses root. In a user namespace it has another id, and can still read root's own files. */
function notAsRoot(command: Command): Command {
  return process.getuid?.() === 0
    ? ['unshare', '--map-user=65534', '--map-group=65534', ...command]
    : command;
}

/**
 * A port that nobody takes during a restart. It is below those that the system hands out, and this process holds its
 * UDP twin to the end, which keeps the suites beside it from picking the same.
 */
export async function freePort(): Promise<number> {
  const port = randomInt(20_000, 32_000);
  const [claim, probe] = [createSocket('udp4').unref(), createServer()];
  try {
    await once(claim.bind(port, '127.0.0.1'), 'listening');
    await once(probe.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    claim.close();
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await once(probe.close(), 'close');
  return port;
}

export function program(name: string): string {
  return join(binFolder(), name);
}

function binFolder(): string {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return resolve(process.env.AMELIA_TEST_SERVERS || join(cache, 'amelia/servers/bin'));
}
