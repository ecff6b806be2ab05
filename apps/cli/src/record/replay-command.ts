import { tmpdir } from 'node:os';
import { AmeliaError, PROFILE_DEFAULTS } from '@amelia/contracts';
import { openBareSandbox } from '@amelia/sandbox';
import {
  planReplay,
  readTrajectory,
  replay,
  type ReplayPlan,
  type ReplayReport,
} from '@amelia/trajectory/replay';
import { findWorktreeRoot, lookForCommit } from '@amelia/workspace';
import { stopRequested } from '../server/signals.ts';
import { ask, isYes } from '../terminal/ask.ts';
import { type JsonOption, print, printResult, warn } from '../terminal/output.ts';
import { planView, reportView, siteView } from './replay-views.ts';

export interface ReplayOptions extends JsonOption {
  dryRun?: boolean;
  yes?: boolean;
}

export async function replayFile(file: string, options: ReplayOptions): Promise<void> {
  const plan = planReplay(await readTrajectory(file));
  const worktree = await findWorktreeRoot(process.cwd());
  const { head, found } = await lookForCommit(worktree, plan.base_commit);
  if (!found) {
    throw new AmeliaError(
      'INVALID_WORKTREE',
      `The trajectory was made for commit ${plan.base_commit}, which ${worktree} does not have. Replay it in a checkout of its repository, or first run: git fetch origin ${plan.base_commit}`,
    );
  }

  const site = { worktree, head, parent: tmpdir() };
  const announcement = [...planView(plan), '', ...siteView(plan, site)].join('\n');
  if (options.dryRun) return printResult(options, plan, announcement);
  (options.json ? warn : print)(`${announcement}\n`);
  if (process.stdin.isTTY && !options.yes && !isYes(await ask('Run them? [y/N] '))) {
    throw new AmeliaError('INVALID_STATE', 'Nothing was run.');
  }

  const report = await inSandbox(plan, site);
  printResult(options, report, ...reportView(report));
  if (report.outcome === 'differs') process.exitCode = 1;
}

async function inSandbox(
  plan: ReplayPlan,
  { worktree, parent }: { worktree: string; parent: string },
): Promise<ReplayReport> {
  const stop = new AbortController();
  await using sandbox = await openBareSandbox(parent, 'amelia-replay');
  // The commands have process groups of their own, which a Ctrl-C does not reach.
  void stopRequested().then(() => {
    stop.abort(new AmeliaError('INVALID_STATE', 'The replay was stopped.'));
    return sandbox.endProcesses();
  });
  const setupTimeoutSeconds = PROFILE_DEFAULTS.command_timeout_seconds;
  return await replay(plan, { ...sandbox, worktree, setupTimeoutSeconds, signal: stop.signal });
}
