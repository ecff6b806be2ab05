import { listenAddressSchema } from '@amelia/contracts';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { contextOf } from '../context.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import type { PartName } from './compose.ts';
import type { PartOptions } from './serve-part.ts';
import type { ServeOptions } from './serve.ts';

const PARTS: PartName[] = ['api', 'events', 'worker'];
// As in the store, which is too large to load for a flag.
const WORKER_ROLES = ['architect', 'developer', 'reviewer'];

export function addServerCommands(program: Command): void {
  const listening = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option('-p, --port <port>', 'the port to listen on; 0 takes any free one', portNumber)
      .option('--bind-all', 'listen on every interface, and require a token')
      .addOption(
        new Option('--listen <host:port>', 'the address to listen on; any but loopback requires a token')
          .argParser(checkedBy(listenAddressSchema))
          .conflicts(['port', 'bindAll']),
      )
      .option('--tls-cert <file>', 'serve HTTPS with this PEM certificate')
      .option('--tls-key <file>', "that certificate's private key")
      // All is closed by then, but BullMQ on PostgreSQL leaves timers that run for up to five seconds.
      .hook('postAction', () => process.exit());

  listening('dev', 'run all of Amelia on this machine, by default on port 8420')
    .option('--no-dashboard', 'serve no console')
    .action(serveAll);

  listening('server', 'the same as dev, never with a console')
    .option('--reload', "restart when Amelia's own code is rebuilt")
    .action(async (options: ServeOptions & { reload?: boolean }, command: Command) => {
      if (options.reload) await (await import('./reload.ts')).serveWithReload();
      else await serveAll(options, command);
    });

  listening('service', 'run one part as a process of its own, on PostgreSQL')
    .addArgument(new Argument('<part>', 'the part to run').choices(PARTS))
    .option(
      '--role <role>',
      `for a worker: ${WORKER_ROLES.join(', ')}; may be repeated (default: all)`,
      workerRoles,
    )
    .option('--no-dashboard', 'for the api: serve no console')
    .action(async (part: PartName, options: PartOptions, command: Command) => {
      if (options.role && part !== 'worker') command.error('error: --role is for a worker');
      await (await import('./serve-part.ts')).servePart(contextOf(command), part, options);
    });

  program
    .command('demo')
    .description('take a sample repository from issue to branch, with a scripted model and no key')
    .option('-y, --yes', 'approve the plan without being asked')
    .action(async (options: { yes?: boolean }) => (await import('../demo/demo.ts')).runDemo(options));
}

async function serveAll(options: ServeOptions, command: Command): Promise<void> {
  await (await import('./serve.ts')).serveAll(contextOf(command), options);
}

function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('Give a number up to 65535.');
  return Number(text);
}

function workerRoles(role: string, earlier: string[] = []): string[] {
  if (!WORKER_ROLES.includes(role))
    throw new InvalidArgumentError(`The roles are ${WORKER_ROLES.join(', ')}.`);
  return [...new Set([...earlier, role])];
}
