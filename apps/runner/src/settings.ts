import { parseOrRefuse, runnerEnvironmentSchema } from '@amelia/contracts';
import { z } from 'zod';

const patienceSchema = z.object({
  AMELIA_MODEL_IDLE_SECONDS: z.coerce.number().positive().max(86_400).default(180),
  AMELIA_MODEL_RETRIES: z.coerce.number().int().min(0).default(8),
});

export interface ProxyAddress {
  readonly url: string;
  readonly key: string;
}

export function readSandbox(env: NodeJS.ProcessEnv): { proxy: ProxyAddress; workDirectory: string } {
  const { AMELIA_PROXY_URL, AMELIA_PROXY_KEY, AMELIA_WORK_DIR } = parseOrRefuse(runnerEnvironmentSchema, env);
  return {
    proxy: { url: AMELIA_PROXY_URL.replace(/\/$/, ''), key: AMELIA_PROXY_KEY },
    workDirectory: AMELIA_WORK_DIR,
  };
}

/** By port, the socket that it leads to. Only a confined local sandbox has any. */
export function readPortSockets(env: NodeJS.ProcessEnv): Record<string, string> {
  return z.record(z.string(), z.string()).parse(JSON.parse(env.AMELIA_PORT_SOCKETS ?? '{}'));
}

/** These come from a person, so a mistake in them is reported as the job's failure. */
export function readPatience(env: NodeJS.ProcessEnv): { idleSeconds: number; retries: number } {
  const patience = parseOrRefuse(patienceSchema, {
    AMELIA_MODEL_IDLE_SECONDS: env.AMELIA_MODEL_IDLE_SECONDS || undefined,
    AMELIA_MODEL_RETRIES: env.AMELIA_MODEL_RETRIES || undefined,
  });
  return { idleSeconds: patience.AMELIA_MODEL_IDLE_SECONDS, retries: patience.AMELIA_MODEL_RETRIES };
}

const FOR_THE_SHELL = 'AMELIA_SHELL_';

/** `AMELIA_SHELL_X` is the agent's X where the runner needs another, as with PATH in a pod. Empty, it unsets X. */
export function shellEnvironment({
  AMELIA_LIFELINE,
  AMELIA_OWN_FILE_SYSTEM,
  AMELIA_PORT_SOCKETS,
  AMELIA_WARM_POD,
  AMELIA_WORK_DIR,
  ...env
}: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const shell = { ...env };
  for (const [name, value] of Object.entries(env)) {
    if (!name.startsWith(FOR_THE_SHELL)) continue;
    const target = name.slice(FOR_THE_SHELL.length);
    delete shell[name];
    if (value) shell[target] = value;
    else delete shell[target];
  }
  return shell;
}
