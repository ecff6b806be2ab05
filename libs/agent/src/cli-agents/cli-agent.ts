import { mkdir } from 'node:fs/promises';
import {
  type CliDriver,
  LIMITS,
  type ModelRetry,
  oneLine,
  type SubscriptionUse,
  type ToolCall,
  type ToolResult,
} from '@amelia/contracts';
import type { Budget } from '../context/budget.ts';
import type { Journal } from '../loop/journal.ts';
import type { Progress } from '../loop/progress.ts';
import type { Controls, SelfDrivenAgent } from '../loop/self-driven.ts';
import type { Role } from '../roles/role.ts';
import type { Shell } from '../shell/shell.ts';
import { excerpt } from '../text.ts';
import { FILE_TOOLS } from '../tools/file-tools.ts';
import { isReferringTool } from '../tools/referrals.ts';
import { claude } from './claude/program.ts';
import { codex } from './codex/program.ts';
import { crashedError, failureError, missingError } from './errors.ts';
import { lostChanges, nextMessage, openingMessage } from './messages.ts';
import type { CliProgram, OutputReader, Setting } from './program.ts';
import { interrupted } from './recorder.ts';
import { RunningProgram } from './running-program.ts';
import { ToolServer } from './tool-server.ts';
import { Turn } from './turn.ts';
import { UsageRows } from './usage.ts';

const PROGRAMS: Record<CliDriver, CliProgram> = { claude, codex };
/** In a row, with no step between them. */
const MAX_CRASHES = 3;

export interface CliAgentOptions extends Omit<Setting, 'instructions' | 'access' | 'toolServers'> {
  readonly role: Role;
  readonly journal: Journal;
  readonly budget: Budget;
  readonly shell: Shell;
  /** A program that prints nothing for this long has hung. */
  readonly silenceSeconds: number;
  readonly onText: (text: string) => void;
  readonly onRetry: (retry: ModelRetry) => void;
  readonly onSubscriptionUse: (use: SubscriptionUse) => Promise<void>;
}

/** One conversation of the program's, which lasts through its turns until it crashes. */
interface Session {
  readonly reader: OutputReader;
  readonly usage: UsageRows;
  /** How many of the journal's entries it knows of. */
  knownEntries: number;
}

/** A real agent program, run once for each turn. */
export class CliAgent implements SelfDrivenAgent {
  readonly #options: CliAgentOptions;
  readonly #program: CliProgram;
  #session: Session | null = null;
  #crashes = 0;

  constructor(options: CliAgentOptions) {
    this.#options = options;
    this.#program = PROGRAMS[options.cli.program];
  }

  async takeTurn(controls: Controls): Promise<void> {
    const { role, journal, cli } = this.#options;
    const access = accessOf(role);
    // A program has file tools of its own.
    const served = role.tools
      .map(({ definition }) => definition)
      .filter(({ name }) => access === 'none' || !FILE_TOOLS.includes(name));
    using server = new ToolServer(served, this.#options.key, (name, input) =>
      this.#answer(name, input, controls, turn),
    );
    const setting = {
      ...this.#options,
      access,
      instructions: controls.prompt.system,
      toolServers: await server.listen(),
    };
    const session = (this.#session ??= {
      reader: this.#program.newReader(setting),
      usage: new UsageRows(),
      knownEntries: 0,
    });
    const entriesBefore = journal.entries.length;

    using program = await this.#start(setting, session, controls);
    const turn: Turn = new Turn({
      ...this.#options,
      program,
      controls,
      reader: session.reader,
      toolName: (name) => server.nameOf(name),
      afterStep: () => this.#reportUsage(session),
    });
    await turn.follow();
    const exit = await program.exited;
    session.knownEntries = journal.entries.length;

    const tookSteps = journal.entries.length > entriesBefore;
    if (tookSteps) this.#crashes = 0;
    if (turn.ending) throw failureError(cli, turn.ending);
    if (tookSteps && program.isInterrupted) return;
    if (exit.isMissing) throw missingError(cli, exit.how);
    this.#startAfresh(turn.ending === null ? 'ended its turn without a reply' : exit.how);
  }

  leftOpen(call: ToolCall): ToolResult | null {
    return isReferringTool(call.name) || call.name === this.#options.role.submitTool
      ? null
      : interrupted(call);
  }

  async takeOver(checkpointedAt: number, progress: Progress): Promise<string[]> {
    const { journal } = this.#options;
    const text = lostChanges(journal.entries, checkpointedAt);
    await journal.append({ type: 'takeover', call_id: null });
    if (!text || !progress.unansweredReply) return text ? [text] : [];
    // The report was of files that are gone, so it must not end the job.
    await journal.append({ type: 'notice', kind: 'workspace', text });
    return [];
  }

  async #start(
    setting: Setting,
    { reader, knownEntries }: Session,
    { prompt }: Controls,
  ): Promise<RunningProgram> {
    const { cli, journal, shell, silenceSeconds } = this.#options;
    await mkdir(setting.folder, { recursive: true });
    const { args, env, preface = '' } = await this.#program.launch(setting, reader.sessionId);
    const message = reader.sessionId
      ? nextMessage(journal.entries.slice(knownEntries))
      : openingMessage(prompt, journal.entries, this.#options);
    const companion = shell.start('exec "$0" "$@"', setting.checkout, { args: [cli.program, ...args], env });
    return new RunningProgram(companion, preface ? `${preface}\n\n${message}` : message, silenceSeconds);
  }

  /** An accepted submission ends the job and a question suspends it, which is for the loop to do. */
  async #answer(
    name: string,
    input: string,
    { toolbox, isReferral }: Controls,
    turn: Turn,
  ): Promise<ToolResult> {
    const call = { id: '', name, arguments: input };
    if (isReferral(call)) return turn.hold(name);
    const result = await toolbox.runAlone(call);
    return name === this.#options.role.submitTool && !result.is_error ? turn.hold(name) : result;
  }

  async #reportUsage({ reader, usage }: Session): Promise<void> {
    if (!this.#options.cli.login) return;
    for (const use of usage.addedIn(await reader.usage())) await this.#options.onSubscriptionUse(use);
  }

  /** The files are as the program left them, but its session may not be. */
  #startAfresh(how: string): void {
    const { cli, onRetry } = this.#options;
    if (++this.#crashes === MAX_CRASHES) throw crashedError(cli, MAX_CRASHES, how);
    this.#session = null;
    onRetry({
      problem: oneLine(excerpt(`${cli.program} ${how}`, LIMITS.retryProblemChars)),
      wait_seconds: 0,
    });
  }
}

/** A role that has no shell of Amelia's gets none of the program's. */
function accessOf({ tools }: Role): Setting['access'] {
  const has = (name: string): boolean => tools.some(({ definition }) => definition.name === name);
  if (!has('bash')) return 'none';
  return has('write_file') ? 'shell_and_edits' : 'shell';
}
