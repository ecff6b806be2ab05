import {
  AmeliaError,
  messageOf,
  reportMarkdown,
  type ReportStanding,
  type RunDetail,
  type RunInput,
  type RunOptions,
  shellWord,
} from '@amelia/contracts';
import type { Command } from 'commander';
import type { ApiClient } from '../client/api-client.ts';
import { RunClient } from '../client/run-client.ts';
import type { OwnServer } from '../client/with-server.ts';
import { contextOf } from '../context.ts';
import { lessonsView, whyNone, writtenReport } from '../reports/report-command.ts';
import { showCost } from '../runs/attend.ts';
import { showProgress } from '../runs/progress.ts';
import { takeUp } from '../runs/stay.ts';
import { stopRequested } from '../server/signals.ts';
import { Interrupted } from '../terminal/interrupted.ts';
import { type JsonOption, plain, printResult, warn } from '../terminal/output.ts';
import { type Bookmark, Bookmarks } from './bookmarks.ts';
import { filesOf, writeOutputs } from './outputs.ts';

type Request = Pick<RunInput<'agent'>, 'task' | 'model'> & Pick<RunOptions, 'profile' | 'budget_usd'>;
type Wishes = Pick<Bookmark, 'folder' | 'outputs' | 'wants_report'>;

/** One command's part in a run: it sets the run going, and stays until that ends or the command is told to stop. */
export class HeadlessRun {
  readonly #runs: RunClient;
  readonly #bookmarks: Bookmarks;
  /** What a command needs in order to find this one's data directory. */
  readonly #dataFlag: string;
  readonly #resumeCommand: string;
  readonly #stopping = new AbortController();

  constructor(
    private readonly command: Command,
    private readonly api: ApiClient,
    private readonly server: OwnServer,
  ) {
    const { data } = contextOf(command);
    void stopRequested().then(() => this.#stopping.abort());
    this.#runs = new RunClient(api);
    this.#bookmarks = new Bookmarks(data);
    const named = command.optsWithGlobals<{ dataDir?: string }>().dataDir;
    this.#dataFlag = named ? ` --data-dir ${shellWord(data.root)}` : '';
    this.#resumeCommand = `amelia headless resume${this.#dataFlag}`;
  }

  async start(request: Request, wishes: Wishes): Promise<void> {
    const { folder, outputs } = wishes;
    const earlier = (await this.#bookmarks.latestFirst()).filter((one) => one.folder === folder);
    for (const one of earlier) await this.#refuseIfAtWork(one);

    const in_place = { leave_out: filesOf(outputs) };
    const run_id = await this.#runs
      .start({ kind: 'agent', worktree_path: folder, in_place, ...request })
      .catch((error: unknown) => {
        throw this.#withDataFlag(error);
      });
    const bookmark = { ...wishes, run_id, started_at: new Date().toISOString() };
    await this.#bookmarks.keep(bookmark);
    for (const one of earlier) await this.#giveUp(one);
    warn(`Run ${run_id} works in ${folder}`);
    await this.#seeThrough(bookmark);
  }

  async resume(bookmark: Bookmark, budget_usd: string | undefined): Promise<void> {
    const { run_id, folder } = bookmark;
    await takeUp(this.#runs, run_id, 'agent', budget_usd);
    warn(`Run ${run_id} is taken up in ${folder}`);
    await this.#seeThrough(bookmark);
  }

  async #seeThrough(bookmark: Bookmark): Promise<void> {
    const { run_id } = bookmark;
    const run = await this.#endOf(run_id);
    // Paused, it stays put even if a server is started. It may have just ended, which a resume will find.
    if (!run) await this.#runs.act(run_id, 'pause').catch(() => {});
    await this.#writeOutputs(bookmark);
    if (!run) throw this.#interrupted(run_id);

    const standing = bookmark.wants_report && run.result ? await this.#reportOn(run_id) : null;
    this.#print(run, standing);
    showCost(run);
    if (run.status !== 'failed') await this.#bookmarks.forget(bookmark);
    if (run.status !== 'completed') throw this.#noResult(run);
  }

  /** A critic that fails leaves the run's result, and so the exit status, as it is. */
  async #reportOn(id: string): Promise<ReportStanding | null> {
    try {
      const standing = await writtenReport(this.#runs, id, {});
      if (!standing.report) warn(`note: ${whyNone(id, standing)}`);
      return standing;
    } catch (error) {
      if (!(error instanceof AmeliaError)) throw error;
      warn(`note: there is no report. ${error.message}`);
      return null;
    }
  }

  #print(run: RunDetail, standing: ReportStanding | null): void {
    const report = standing?.report ?? null;
    const options = this.command.opts<JsonOption>();
    const texts = [run.result?.kind === 'agent' && run.result.summary, report && reportMarkdown(report)];
    const text = texts.filter(Boolean).join('\n\n');
    const lessons = standing ? lessonsView(standing) : [];
    if (options.json || text) printResult(options, { ...run, report }, plain(text), ...lessons);
  }

  /** Null if the command is told to stop first. */
  #endOf(id: string): Promise<RunDetail | null> {
    const { signal } = this.#stopping;
    return this.#runs.untilRest(id, showProgress, signal).catch((error: unknown) => {
      if (signal.aborted) return null;
      throw error;
    });
  }

  async #writeOutputs({ run_id, outputs }: Bookmark): Promise<void> {
    await writeOutputs(this.api, run_id, outputs).catch((error: unknown) => {
      throw new AmeliaError(
        'UNAVAILABLE',
        `The files of run ${run_id} could not all be written (${messageOf(error)}). Mend that, then run \`${this.#resumeCommand}\`.`,
      );
    });
  }

  /** A server that lives for this command leaves earlier runs alone. */
  async #refuseIfAtWork({ run_id, folder }: Bookmark): Promise<void> {
    if (this.server.isTemporary) return;
    const run = await this.#runs.detail(run_id).catch(() => null);
    if (run?.status !== 'in_progress' || run.pause) return;
    throw new AmeliaError(
      'WORKFLOW_CONFLICT',
      `Run ${run_id} is at work in ${folder}. Let it finish, or run: amelia cancel ${run_id}`,
    );
  }

  /** Its transcript would no longer fit the folder. */
  async #giveUp(bookmark: Bookmark): Promise<void> {
    // One that has failed or ended refuses.
    await this.#runs.act(bookmark.run_id, 'cancel').catch(() => {});
    await this.#bookmarks.forget(bookmark);
    warn(`note: run ${bookmark.run_id} was unfinished in this folder, and is given up. Its changes stay.`);
  }

  /** Taken as it is, advice on profiles would change those of the default data directory. */
  #withDataFlag(error: unknown): unknown {
    if (!(error instanceof AmeliaError)) return error;
    const message = error.message.replace(/amelia(?= config )/g, () => `amelia${this.#dataFlag}`);
    return new AmeliaError(error.code, message, error.details);
  }

  #interrupted(id: string): Interrupted {
    const how = this.server.isTemporary ? 'is stopped' : 'stops after its step';
    return new Interrupted(`Run ${id} ${how}. Go on with: ${this.#resumeCommand}`);
  }

  #noResult({ id, status, failure_reason }: RunDetail): AmeliaError {
    if (!failure_reason) return new AmeliaError('INVALID_STATE', `Run ${id} is ${status}. Its changes stay.`);
    const reason = failure_reason.replace(/amelia (headless )?resume/g, () => this.#resumeCommand);
    return new AmeliaError('INVALID_STATE', `Run ${id} failed. ${reason}`);
  }
}
