import {
  AmeliaError,
  type Answered,
  type JobResult,
  type JobSpec,
  LIMITS,
  type Notice,
  oneLine,
  type Prompt,
  type Reply,
  type ToolCall,
  type ToolResult,
} from '@amelia/contracts';
import type { Budget } from '../context/budget.ts';
import { ContextWindow } from '../context/context-window.ts';
import type { Model } from '../drivers/model.ts';
import type { Role } from '../roles/role.ts';
import { excerpt } from '../text.ts';
import type { Referral } from '../tools/referrals.ts';
import { shownOutput } from '../tools/shown-output.ts';
import { errorResult, Toolbox } from '../tools/toolbox.ts';
import { Checkpoints, type SaveCheckpoint } from './checkpoints.ts';
import type { Journal } from './journal.ts';
import {
  idleNudge,
  LOOP_WARNING,
  type Nudge,
  recoveryNotice,
  refusedFilesNudge,
  sandboxNotice,
} from './notices.ts';
import { Progress } from './progress.ts';
import type { SelfDrivenAgent } from './self-driven.ts';
import { deliverMessages, waitingMessage } from './steering.ts';
import { type Succession, takeOver } from './takeover.ts';
import type { Team } from './team.ts';

const MAX_NUDGES = 3;
const QUOTED_CHARS = 2_000;
const TRY_AGAIN =
  'Run `amelia resume` to try again, or first choose another model with `amelia config profile edit`.';

export interface AgentOptions extends Succession {
  readonly role: Role;
  readonly model: Model | SelfDrivenAgent;
  readonly budget: Budget;
  readonly journal: Journal;
  readonly saveCheckpoint: SaveCheckpoint;
  /** Present where the model is asked before the files are fetched. No call is answered until they are there. */
  readonly openFiles?: () => Promise<unknown>;
  /** The journal's length when a person last resumed the job. */
  readonly resumedAt: number;
  readonly maxSteps: number;
  /** What an agent that had already started must be told about its new sandbox. */
  readonly sandboxRemarks: readonly string[];
  readonly answers: readonly Answered[];
  readonly questionsLeft: number;
  readonly oracle?: JobSpec['oracle'];
  /** Present in a tree of agents. */
  readonly team?: Team;
}

/** Works from wherever the journal ends until the job does, asks a question or is paused. A failure is thrown as an `AmeliaError`. */
export function runAgent(options: AgentOptions): Promise<JobResult> {
  return new AgentLoop(options).run();
}

class AgentLoop {
  readonly #options: AgentOptions;
  readonly #journal: Journal;
  readonly #toolbox: Toolbox;
  readonly #checkpoints: Checkpoints;
  readonly #progress: Progress;
  readonly #selfDriven: SelfDrivenAgent | null;

  constructor(options: AgentOptions) {
    const { role, journal } = options;
    this.#options = options;
    this.#journal = journal;
    this.#toolbox = new Toolbox(role.tools, options.budget);
    this.#checkpoints = new Checkpoints(options.saveCheckpoint, journal);
    this.#progress = new Progress(journal, role.submitTool, options.resumedAt);
    this.#selfDriven = 'takeTurn' in options.model ? options.model : null;
  }

  async run(): Promise<JobResult> {
    const { role } = this.#options;
    const advance = this.#advancer(await this.#prompt());
    let news = await this.#recover();
    try {
      for (;;) {
        const result = (await this.#answerCalls()) ?? (await this.#heedPeople()) ?? (await this.#conclude());
        if (result) return result;
        if (news) await this.#journal.append(news);
        news = null;
        if (this.#isSteered()) continue;
        const excess = this.#brokenLimit();
        if (excess) throw excess;
        await advance();
      }
    } catch (error) {
      // The files may be ahead of the journal if a call's result could not be stored.
      const filesMatchJournal = error instanceof AmeliaError && !this.#progress.catchUp().nextCall;
      if (filesMatchJournal && !role.submitTool) await this.#checkpoints.saveNow();
      throw error;
    }
  }

  /** The way to get on: a model's next reply, or a whole turn of an agent that runs its own tools. */
  #advancer(prompt: Prompt): () => Promise<void> {
    const { model, budget } = this.#options;
    if ('takeTurn' in model) {
      return () =>
        model.takeTurn({
          prompt,
          toolbox: this.#toolbox,
          progress: this.#progress,
          checkpoints: this.#checkpoints,
          isReferral: (call) => this.#referral(call, { tool_calls: [call], stop: 'end' }) !== null,
          isLoopWanted: () =>
            this.#isSteered() || this.#progress.loopGuard.verdict === 'warn' || !!this.#brokenLimit(),
        });
    }
    const context = new ContextWindow(model, prompt, this.#journal, budget);
    const whileThinking = (): void => {
      this.#checkpoints.startIfChanged();
      // A failure to get the files is thrown at the first call.
      Promise.resolve(this.#options.openFiles?.()).then(
        () => this.#toolbox.prepare(),
        () => {},
      );
    };
    return async () => {
      const reply = await context.nextReply(whileThinking);
      if (reply) await this.#journal.append(this.#progress.catchUp().withUniqueCallIds(reply));
      // Even steps that changed no file are forgotten only behind a checkpoint.
      else this.#checkpoints.noteChange();
    };
  }

  async #prompt(): Promise<Prompt> {
    const stored = this.#journal.entries.find((entry) => entry.type === 'prompt');
    if (stored) return stored;
    const { role } = this.#options;
    const tools = role.tools.map((tool) => tool.definition);
    const prompt: Prompt = { type: 'prompt', ...(await role.brief()), tools };
    await this.#journal.append(prompt);
    return prompt;
  }

  /** Resolves to what the model must hear of its new sandbox, if anything. */
  async #recover(): Promise<Notice | null> {
    const started = this.#journal.entries.some((entry) => entry.type === 'reply');
    const isDone = this.#progress.catchUp().acceptedSubmission && !waitingMessage(this.#journal);
    if (!started || isDone) return null;
    const { sandboxRemarks } = this.#options;
    const { nextCall } = this.#progress;
    // The last runner stored its files and left in order, so there is nothing to take over.
    if (nextCall ? this.#answerTo(nextCall.call) : this.#wasIdle()) return sandboxNotice(sandboxRemarks);
    const remarks = await (this.#selfDriven?.takeOver(this.#options.checkpointedAt, this.#progress) ??
      this.#options.team?.takeOver() ??
      takeOver(this.#journal, this.#toolbox, this.#options));
    this.#checkpoints.noteChange();
    return recoveryNotice([...sandboxRemarks, ...remarks], this.#options.filesSurvive);
  }

  /** Whether this runner wakes a chat that had stored its files after its last reply. */
  #wasIdle(): boolean {
    const { role, checkpointedAt, resumedAt } = this.#options;
    const { unansweredReply, steps } = this.#progress;
    return !!role.converses && !!unansweredReply && steps === 0 && checkpointedAt >= resumedAt;
  }

  /** Gives each call its result, unless one is a question that the job must end on. */
  async #answerCalls(): Promise<JobResult | null> {
    await this.#checkpoints.stored();
    for (let next; (next = this.#progress.catchUp().nextCall);) {
      const { call, reply } = next;
      await this.#options.openFiles?.();
      if (this.#progress.acceptedSubmission) {
        await this.#journal.append(errorResult(call, 'Not run: the job had ended.'));
        continue;
      }
      const outcome =
        this.#answerTo(call) ??
        this.#selfDriven?.leftOpen(call) ??
        (await this.#refer(call, reply)) ??
        (await this.#run(call, reply));
      if (!outcome) continue;
      if ('outcome' in outcome) return outcome;
      await this.#journal.append(outcome);
      if (this.#toolbox.changesFiles(call, reply)) this.#checkpoints.noteChange();
    }
    return null;
  }

  /** Null where the team has stored the result. */
  async #run(call: ToolCall, reply: Reply): Promise<ToolResult | JobResult | null> {
    const { team } = this.#options;
    if (!team) return this.#toolbox.run(call, reply);
    const outcome = await team.answer(call, reply);
    if (outcome === 'unsaved') this.#checkpoints.noteChange();
    return outcome === 'paused' ? this.#pause() : null;
  }

  #answerTo({ id }: ToolCall): ToolResult | null {
    const { answers, oracle, budget } = this.#options;
    const answered = answers.find(({ call_id }) => call_id === id);
    if (answered) return { type: 'tool_result', call_id: id, content: answered.answer, is_error: false };
    const advice = oracle?.advice.find(({ call_id }) => call_id === id);
    if (!advice) return null;
    const { shown, ...record } = shownOutput(advice.text, budget.toolOutputChars(1));
    return { type: 'tool_result', call_id: id, content: shown, is_error: advice.is_error, ...record };
  }

  /** Null also where the job may put no more such questions. */
  #referral(call: ToolCall, reply: Pick<Reply, 'tool_calls' | 'stop'>): Referral | null {
    const { questionsLeft, oracle } = this.#options;
    const referral = this.#toolbox.referral(call, reply);
    const left = referral?.outcome === 'asked' ? questionsLeft : (oracle?.consultations_left ?? 0);
    return left > 0 ? referral : null;
  }

  async #refer(call: ToolCall, reply: Reply): Promise<Referral | ToolResult | null> {
    const referral = this.#referral(call, reply);
    if (!referral) return null;
    const refusal = await this.#checkpoints.saveNow();
    return refusal
      ? errorResult(call, `Not asked, since your files could not be kept meanwhile. ${refusal}`)
      : referral;
  }

  #isSteered(): boolean {
    return !!(this.#journal.steering?.pause || waitingMessage(this.#journal));
  }

  /** Hands the model what people have sent, unless they want it to stop. Then the messages wait with the job. */
  async #heedPeople(): Promise<JobResult | null> {
    if (this.#journal.steering?.pause) return this.#pause();
    await deliverMessages(this.#journal, this.#options.role);
    await this.#options.team?.deliverMail();
    this.#progress.catchUp();
    return null;
  }

  async #pause(): Promise<JobResult> {
    // If the files are refused, the next runner makes them again, as after a crash.
    await this.#checkpoints.saveNow();
    return { outcome: 'paused' };
  }

  /** Resolves to the job's result, or else tells the model whatever it needs in order to go on. */
  async #conclude(): Promise<JobResult | null> {
    const { role } = this.#options;
    const { acceptedSubmission, unansweredReply, loopGuard } = this.#progress;
    if (acceptedSubmission) return role.result(acceptedSubmission.arguments);
    if (unansweredReply && !role.submitTool && isReport(unansweredReply)) {
      const refusal = await this.#checkpoints.saveNow();
      if (!refusal) return this.#report(unansweredReply.text);
      await this.#nudge(refusedFilesNudge(refusal));
    } else if (unansweredReply) {
      await this.#nudge(idleNudge(unansweredReply, role.submitTool));
    }
    const refusal = this.#checkpoints.takeNewRefusal();
    if (refusal) await this.#journal.append(refusedFilesNudge(refusal).notice);
    if (loopGuard.verdict === 'warn') await this.#journal.append(LOOP_WARNING);
    return null;
  }

  async #report(text: string): Promise<JobResult | null> {
    const { role, team } = this.#options;
    if (!team || (await team.acceptReport(text))) return role.result(text);
    return (await this.#heedPeople()) ?? this.#conclude();
  }

  async #nudge({ notice, complaint }: Nudge): Promise<void> {
    if (this.#progress.idleReplies > MAX_NUDGES) throw stuck(complaint);
    await this.#journal.append(notice);
  }

  #brokenLimit(): AmeliaError | null {
    const { role, maxSteps } = this.#options;
    const { rejections, loopGuard, steps } = this.#progress;
    if (rejections.length > LIMITS.invalidPlans) {
      return stuck(
        `${role.submitTool} was refused ${rejections.length} times, lastly for this: ${rejections.at(-1)}`,
      );
    }
    if (loopGuard.verdict === 'stop') {
      return stuck(
        'The model was stuck in a loop, repeating the same calls with the same results after a warning.',
      );
    }
    if (steps >= maxSteps) {
      return new AmeliaError(
        'INVALID_STATE',
        `The job reached its limit of ${maxSteps} steps. Run \`amelia resume\` to allow as many again, or ` +
          'first raise the limit with `amelia config profile edit NAME --max-steps N`.',
      );
    }
    return null;
  }
}

function isReport(reply: Reply): boolean {
  return reply.stop === 'end' && reply.text.trim() !== '';
}

function stuck(complaint: string): AmeliaError {
  return new AmeliaError('INVALID_STATE', oneLine(`${excerpt(complaint, QUOTED_CHARS)} ${TRY_AGAIN}`));
}
