// How the checks read a journal, and match it with the model's log.
import type { Reply, ToolResult } from '@amelia/contracts';
import type { StoredJob } from '../evidence/database.ts';
import type { Dossier } from '../evidence/gather.ts';
import type { CallRecord } from '../evidence/logs.ts';
import type { Probe } from '../probes.ts';

export function repliesOf({ journal }: StoredJob): Reply[] {
  return journal.filter((entry) => entry.type === 'reply');
}

/** Its agent's calls, in their order. No two jobs of a workflow have the same prompt. */
export function callsOf({ journal }: StoredJob, { calls }: Dossier): CallRecord[] {
  const prompt = journal.find((entry) => entry.type === 'prompt');
  return calls.filter(({ messages: [first] }) => first?.role === 'user' && first.text === prompt?.text);
}

export function isStored(call: CallRecord, job: StoredJob): boolean {
  return repliesOf(job).some(({ text }) => text === call.reply?.text);
}

/** The shell commands that have a result. */
export function commandsOf(job: StoredJob): { command: string; result: ToolResult }[] {
  const results = job.journal.filter((entry) => entry.type === 'tool_result');
  return repliesOf(job)
    .flatMap(({ tool_calls }) => tool_calls)
    .flatMap(({ id, name, arguments: input }) => {
      const result = results.find(({ call_id }) => call_id === id);
      return name === 'bash' && result
        ? { command: (JSON.parse(input) as { command: string }).command, result }
        : [];
    });
}

export function wasInterrupted({ content }: ToolResult): boolean {
  return content.startsWith('Interrupted');
}

export function resultsOf(probe: Probe, { jobs }: Dossier): ToolResult[] {
  return jobs
    .flatMap(commandsOf)
    .filter(({ command, result }) => command.startsWith(`# ${probe}\n`) && !wasInterrupted(result))
    .map(({ result }) => result);
}
