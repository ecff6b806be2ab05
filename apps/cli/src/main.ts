import { AmeliaError, messageOf, VERSION } from '@amelia/contracts';
import { Command, CommanderError } from 'commander';
import { addServerCommands } from './server/commands.ts';
import { Interrupted } from './terminal/interrupted.ts';
import { warn } from './terminal/output.ts';
import { addDecisionCommands } from './workflows/decision-commands.ts';
import { addStartCommands } from './workflows/start-commands.ts';
import { addSteeringCommands } from './workflows/steering-commands.ts';
import { addWatchCommands } from './workflows/watch-commands.ts';

const FAILED = 1;
const WRONG_USAGE = 2;
const INTERRUPTED = 130;

const program = new Command('amelia')
  .description('Turns an issue into a reviewed branch: an Architect plans, you approve, agents do the work.')
  .version(VERSION)
  .option('--data-dir <path>', 'where Amelia keeps its data (default: $AMELIA_DATA_DIR, or ~/.amelia)')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();

program.commandsGroup('Workflows:');
addStartCommands(program);
addWatchCommands(program);
addDecisionCommands(program);
addSteeringCommands(program);
// People run those and `dev` all day, and they need not wait for the rest to load.
const wanted = process.argv[2];
if (wanted === 'dev') addServerCommands(program);
else if (!program.commands.some((command) => command.name() === wanted))
  (await import('./other-commands.ts')).addOtherCommands(program);

// Such as `amelia logs | head`.
process.stdout.on('error', () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : WRONG_USAGE);
  if (error instanceof Interrupted) {
    warn(error.message);
    process.exit(INTERRUPTED);
  }
  const traced = process.env.AMELIA_LOG_LEVEL === 'debug' && !(error instanceof AmeliaError);
  warn(`error: ${traced && error instanceof Error ? error.stack : messageOf(error)}`);
  process.exit(FAILED);
}
