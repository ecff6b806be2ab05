import { checkOutcome, shownOutput } from '@amelia/agent';
import {
  AmeliaError,
  checkPassed,
  type CheckResult,
  LIMITS,
  oneLine,
  type RecordedCheck,
  type ReviewAssignment,
} from '@amelia/contracts';
import { shownOnly } from '../proxy/stored-journal.ts';
import type { Site } from './site.ts';

const QUOTED_OUTPUT_CHARS = 1_000;

/** Uses an index of its own, so that the agent's is untouched, and rewrites only the files that differ. */
const RESTORE_FILES =
  'export GIT_INDEX_FILE=.git/reviewed-index; git read-tree "$tree" && ' +
  '{ git update-index -q --refresh; git read-tree --reset -u "$tree"; }';

/** Runs the profile's setup command, or restores what it made. Resolves to its failure, if that is one for an agent to deal with. */
export async function setUp(site: Site): Promise<CheckResult | null> {
  const { spec, checkout, hasChanges, prepared } = site;
  const command = spec.setup_command;
  if (!command) return null;
  const run = (env?: NodeJS.ProcessEnv): Promise<RecordedCheck> =>
    runCheck(site, 'setup', command, LIMITS.toolOutputRecordedBytes, env);
  const setup = await checkout.setUp(async () =>
    prepared ? prepared.setUp(checkout, command, run) : { result: await run() },
  );
  await site.journal.append({ type: 'setup', ...setup });
  const { result } = setup;
  if (checkPassed(result)) return null;
  if (!hasChanges) throw brokenSetup(result);
  return shownOnly(result);
}

/** Runs a review's checks, once in the job's life, and leaves the files as the Developer did. */
export async function checkForReview(
  site: Site,
  assignment: ReviewAssignment,
  failedSetup: CheckResult | null,
): Promise<CheckResult[]> {
  const { spec, journal, checkout, shell } = site;
  const stored = journal.entries.find((entry) => entry.type === 'checks')?.results;
  const verify = assignment.plan.tasks[assignment.task_index]?.verify?.trim();
  const commands = stored
    ? []
    : ([
        ['verify', verify],
        ['test', spec.test_command],
      ] as const);

  const results: RecordedCheck[] = failedSetup ? [failedSetup] : [];
  await checkout.setUp(async () => {
    // The two outputs go into one entry, so they share the limit of one.
    for (const [kind, command] of commands) {
      if (command) results.push(await runCheck(site, kind, command, LIMITS.toolOutputRecordedBytes / 2));
    }
    // A test command may format files or update snapshots, and those are not what would be delivered.
    if (results.length > 0 || spec.setup_command) {
      const tree = spec.checkpoint?.tree ?? assignment.tree ?? spec.source.commit;
      const timeoutSeconds = spec.command_timeout_seconds;
      await shell.run({
        command: `tree=${tree}; ${RESTORE_FILES}`,
        directory: checkout.directory,
        timeoutSeconds,
      });
    }
  });
  if (!stored) await journal.append({ type: 'checks', results });
  return stored ?? results.map(shownOnly);
}

async function runCheck(
  { spec, checkout, shell }: Site,
  kind: CheckResult['kind'],
  command: string,
  keptBytes: number,
  env?: NodeJS.ProcessEnv,
): Promise<RecordedCheck> {
  const timeoutSeconds = spec.command_timeout_seconds;
  const result = await shell.run({ command, directory: checkout.directory, timeoutSeconds, keptBytes, env });
  const { shown, ...record } = shownOutput(result.output, LIMITS.toolOutputShownChars);
  return { kind, command, exit_code: result.exitCode, timed_out: result.timedOut, output: shown, ...record };
}

function brokenSetup(result: CheckResult): AmeliaError {
  const tail = oneLine(result.output.slice(-QUOTED_OUTPUT_CHARS)) || 'no output';
  return new AmeliaError(
    'INVALID_STATE',
    `The setup command \`${result.command}\` ${checkOutcome(result)} before any change was made (${tail}). ` +
      'Correct it with `amelia config profile edit NAME --setup-command CMD`, then run `amelia resume`.',
  );
}
