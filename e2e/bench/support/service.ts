import type { Installation } from '../../support/installation.ts';
import type { Variables } from '../../support/program.ts';

export interface Service extends AsyncDisposable {
  url: string;
  pid: number | undefined;
  end(signal: NodeJS.Signals): Promise<unknown>;
}

/** One more process on the installation's servers, such as `['worker', '--role', 'architect']`. */
export async function startService(amelia: Installation, part: string[], env?: Variables): Promise<Service> {
  const program = amelia.launch(['service', ...part, '--port', '0'], { env });
  const [, port] = await program.prints(/"url":"http:\/\/[^:]+:(\d+)/);
  return {
    url: `http://127.0.0.1:${port}`,
    pid: program.child.pid,
    end: (signal) => program.end(signal),
    [Symbol.asyncDispose]: async () => void (await program.end('SIGTERM')),
  };
}
