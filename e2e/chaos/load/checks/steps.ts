// The promises about a job's steps: 3, 4, 7 and 8.
import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { JournalEntry } from '@amelia/contracts';
import type { ModelMessage } from '@amelia/scripted-model';
import { isExactRowOf } from '../../ledger-rows.ts';
import { differs } from '../../verdicts.ts';
import { LONG_OUTPUT_LINES } from '../probes.ts';
import type { Check } from './check.ts';
import { blowsAtRunner, meets } from './excuses.ts';
import { callsOf, commandsOf, isStored, repliesOf, resultsOf, wasInterrupted } from './record.ts';

const NO_TOKENS = { input_tokens: 0, output_tokens: 0, cache_read_tokens: 0, cache_creation_tokens: 0 };

export const noStepTwice: Check = (workflow, examine, run) => {
  for (const job of workflow.jobs) {
    const calls = callsOf(job, workflow);
    const unspent = new Set(blowsAtRunner(job, workflow, run));
    for (const [index, call] of calls.entries()) {
      const next = calls[index + 1];
      if (isStored(call, job)) examine('stored replies', null);
      else if (call.broken) examine('broken streams', null);
      else if (!next && job.status === 'cancelled') examine('calls cut off by a cancel', null);
      else {
        const blow = [...unspent].find((one) => meets(one, { from: call.at, until: next?.at ?? call.at }));
        if (blow) unspent.delete(blow);
        examine(
          'calls lost to a blow',
          !blow && `"${call.reply?.text}" was bought in vain, and no blow explains it`,
        );
      }
    }
    const steps = calls
      .filter((call) => isStored(call, job))
      .map(({ messages }) => messages.filter(({ role }) => role === 'assistant').length);
    examine('jobs', differs(steps, [...steps.keys()]));
  }
};

export const filesAgree: Check = (workflow, examine, run) => {
  const diaries: Record<string, string[]> = {};
  for (const job of workflow.jobs) {
    const lostRunners = blowsAtRunner(job, workflow, run).length;
    for (const { command, result } of commandsOf(job)) {
      const [, task, mark] = /note\.sh (\d) (\w+)/.exec(command) ?? [];
      if (wasInterrupted(result))
        examine('calls given up', lostRunners < 2 && `"${command}" was given up too soon`);
      else if (mark) {
        const lines = (diaries[`diary-${task}`] ??= []).push(`began ${mark}`, `ended ${mark}`);
        examine('commands', differs(result.content.trim(), `lines: ${lines}`));
      }
    }
    for (const [index, entry] of job.journal.entries()) {
      if (entry.type !== 'takeover' || entry.call_id) continue;
      const next = job.journal
        .slice(index)
        .find((one) => one.type === 'reply' || (one.type === 'notice' && one.kind === 'recovery'));
      const hadBegun = job.journal.slice(0, index).some(({ type }) => type === 'reply');
      examine('resumes', hadBegun && next?.type === 'reply' && `job ${job.id} was not told what it had lost`);
    }
  }
  for (const { files } of workflow.branches) {
    const delivered = Object.entries(files).filter(([name]) => name.startsWith('diary'));
    examine('branches', differs(Object.fromEntries(delivered), diaries));
  }
};

export const everyTokenCounted: Check = (workflow, examine, run) => {
  const { calls, jobs, ledger } = workflow;
  const unmatched = new Set(calls);
  for (const row of ledger.filter(({ estimated }) => !estimated)) {
    // A call that never got to the model is settled at nothing. Such a row stands for no call in the model's log.
    if (isExactRowOf(row, NO_TOKENS)) continue;
    const call = [...unmatched].find(({ usage }) => usage && isExactRowOf(row, usage));
    examine('exact rows', !(call && unmatched.delete(call)) && `no call cost ${JSON.stringify(row)}`);
  }
  for (const job of jobs) {
    const estimates = ledger.filter(({ job_id, estimated }) => job_id === job.id && estimated);
    const fromShell = job.role === 'architect' ? calls.filter(({ role }) => role === 'shell') : [];
    const unsettled = [...callsOf(job, workflow), ...fromShell].filter((call) => unmatched.has(call));
    for (const call of unsettled.slice(0, estimates.length)) unmatched.delete(call);
    // A blow may cut off one call's settlement and, if that call had been answered in full, the next call too.
    const blows = blowsAtRunner(job, workflow, run).length;
    const answered = unsettled.filter((call) => isStored(call, job)).length;
    const broken = unsettled.filter((call) => call.broken).length;
    const most = broken + blows + Math.min(blows, answered) + (job.status === 'cancelled' ? 1 : 0);
    for (const [index, { cost_usd }] of estimates.entries()) {
      const isFree = !(Number(cost_usd) > 0);
      examine(
        'estimates',
        (index >= most || isFree) && `job ${job.id} has an estimate of ${cost_usd} that nothing explains`,
      );
    }
  }
  for (const call of calls) examine('calls', unmatched.has(call) && `"${call.reply?.text}" has no row`);
};

export const verbatimRecord: Check = (workflow, examine) => {
  const unrecorded = new Set(workflow.calls.filter(({ role }) => role !== 'shell'));
  for (const job of workflow.jobs) {
    const calls = callsOf(job, workflow);
    const prompt = job.journal.find((entry) => entry.type === 'prompt');
    const opening = [hash('sha256', prompt?.system ?? ''), prompt?.tools.map(({ name }) => name)];
    const recorded = job.journal.flatMap(storedMessage);
    const beginnings = recorded.map((_, index) => [...opening, inTurns(recorded.slice(0, index + 1))]);
    for (const call of calls) {
      const sent = [call.systemDigest, call.tools, inTurns(call.messages.map(sentMessage))];
      if (beginnings.some((beginning) => isDeepStrictEqual(sent, beginning))) unrecorded.delete(call);
    }
    const unstored = new Set(calls.filter(({ usage }) => usage).map(({ reply }) => reply));
    for (const { text, tool_calls } of repliesOf(job)) {
      const stored = { text, calls: tool_calls.map((call) => `${call.name} ${call.arguments}`) };
      const answer = [...unstored].find((reply) => isDeepStrictEqual(reply, stored));
      examine(
        'replies',
        !(answer && unstored.delete(answer)) && `the model never answered "${text}", or only once`,
      );
    }
  }
  for (const call of workflow.calls.filter(({ role }) => role !== 'shell'))
    examine('requests', unrecorded.has(call) && `the request for "${call.reply?.text}" is in no journal`);

  for (const { content, full_output } of resultsOf('long output', workflow)) {
    const whole = Array.from({ length: LONG_OUTPUT_LINES }, (_, index) => index + 1).join('\n');
    examine(
      'long outputs',
      (content.includes(whole) || !full_output?.includes(whole)) && 'an output is not cut, or not kept',
    );
  }
};

/** Notices in a row, as after two crashes, travel as the paragraphs of one message. */
function inTurns(messages: string[][]): string[][] {
  const turns: string[][] = [];
  for (const message of messages) {
    const followsUser = message[0] === 'user' && turns.at(-1)?.[0] === 'user';
    turns.push(followsUser ? ['user', `${turns.pop()?.[1]}\n\n${message[1]}`] : message);
  }
  return turns;
}

function storedMessage(entry: JournalEntry): string[][] {
  if (entry.type === 'prompt' || entry.type === 'notice') return [['user', entry.text]];
  if (entry.type === 'tool_result') return [['tool', entry.call_id, entry.content]];
  if (entry.type !== 'reply') return [];
  return [
    ['assistant', entry.text, ...entry.tool_calls.flatMap((call) => [call.id, call.name, call.arguments])],
  ];
}

function sentMessage(message: ModelMessage): string[] {
  if (message.role === 'user') return ['user', message.text];
  if (message.role === 'tool') return ['tool', message.callId, message.content];
  const calls = message.calls.flatMap((call) => [call.id, call.name, JSON.stringify(call.arguments)]);
  return ['assistant', message.text, ...calls];
}
