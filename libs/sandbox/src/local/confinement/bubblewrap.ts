import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf, shellWord } from '@amelia/contracts';
import { withLastWords } from '../../last-words.ts';
import { awayFrom } from './away-from.ts';

const TRIAL_TIMEOUT_MS = 60_000;

/** Every folder that is named nowhere here looks empty. Of two that cover a path, the deeper one decides. */
export interface FileView {
  readonly readable: string[];
  readonly hidden: string[];
  readonly writable: string[];
  /** Inside what is writable. Each must exist. */
  readonly readOnly?: string[];
}

/** The command line that runs `command` with these files, no network, and no sight of other processes. */
export async function confined(command: readonly string[], view: FileView): Promise<[string, ...string[]]> {
  // The package's own entry keeps one policy and one proxy for the whole process, where each job needs its own.
  const runtime = await import('@anthropic-ai/sandbox-runtime/dist/sandbox/linux-sandbox-utils.js');
  const wrapped = await awayFrom(view.writable, () =>
    runtime.wrapCommandWithSandboxLinux({
      command: `exec ${command.map(shellWord).join(' ')}`,
      needsNetworkRestriction: true,
      readConfig: { denyOnly: ['/'], literalDenyOnly: view.hidden, literalAllowWithinDeny: view.readable },
      writeConfig: {
        allowOnly: [],
        literalAllowOnly: view.writable,
        denyWithinAllow: [],
        literalDenyWithinAllow: view.readOnly,
      },
      // Projects' tests need them. The machine's own lie in folders that are hidden.
      allowAllUnixSockets: true,
      // It would search the server's working directory for files to protect, none of which a job can write.
      ripgrepConfig: { command: 'true' },
    }),
  );
  return ['/bin/sh', '-c', `exec ${wrapped}`];
}

/** Null if a job's programs run confined on this machine, and else the reason why not. */
export async function tryConfinement(view: FileView, env: NodeJS.ProcessEnv): Promise<string | null> {
  if (process.platform !== 'linux') return 'Amelia confines jobs on Linux only.';
  const run = promisify(execFile);
  const options = { env, cwd: '/', timeout: TRIAL_TIMEOUT_MS };
  try {
    await run('bwrap', ['--version'], options);
    const tools = ['/bin/sh', '-c', 'git --version && "$0" --version', process.execPath];
    const [program, ...args] = await confined(tools, view);
    await run(program, args, options);
    return null;
  } catch (error) {
    const { code, stderr } = error as { code?: unknown; stderr?: string };
    if (code === 'ENOENT') return 'bubblewrap is not installed.';
    return withLastWords('bubblewrap does not work here', stderr ?? messageOf(error)).replace(/\.?$/, '.');
  }
}
