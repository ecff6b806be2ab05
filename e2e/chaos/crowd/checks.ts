import { agentOf, AgentTree, type JournalEntry, MAIN_AGENT } from '@amelia/contracts';
import { differs, listed } from '../verdicts.ts';
import type { CrowdTrial } from './crowd.ts';
import { FINAL_COUNT, PARTS } from './parts.ts';

const SUB_AGENTS = [...PARTS.keys()].filter((name) => name !== MAIN_AGENT).sort();

/** Each gives null if the promise was kept, and otherwise what was seen instead. */
export const CROWD_CHECKS: Record<string, (trial: CrowdTrial, undisturbed: CrowdTrial) => string | null> = {
  'the same files and report': ({ result }, { result: calm }) =>
    differs([result.tree, result.summary], [calm.tree, calm.summary]),

  "each command's effect once": ({ counter }) => differs(counter, FINAL_COUNT),

  'all 19 sub-agents completed': ({ journal }) => {
    const completed = new AgentTree(journal).agents.filter(({ ending }) => ending?.status === 'completed');
    return differs(completed.map(({ name }) => name).sort(), SUB_AGENTS);
  },

  'each agent was told each of its messages once': ({ heard }) =>
    listed(
      [...PARTS].flatMap(
        ([agent, moves]) =>
          differs(heard.get(agent)?.toSorted(), moves.flatMap(({ after }) => after).sort()) ?? [],
      ),
    ),

  'in the order in which they were sent': ({ heard, journal }) => {
    const sent = journal.flatMap(textSentBy);
    const place = (text: string): number => sent.indexOf(text);
    const inOrder = (texts: string[]): string[] => texts.toSorted((one, other) => place(one) - place(other));
    return listed([...heard.values()].flatMap((texts) => differs(texts, inOrder(texts)) ?? []));
  },

  'each agent repeats at most one model call per blow': ({ strayRepeats }) => listed(strayRepeats),

  'and at most one command': ({ journal }) => listed(commandsBeyondTheFirst(journal)),

  'no call failed or was given up': ({ journal }) =>
    listed(journal.flatMap((entry) => (entry.type === 'tool_result' && entry.is_error ? entry.content : []))),

  'one event for each start, message and end': (trial, undisturbed) => {
    const counts = ({ events }: CrowdTrial): number[] =>
      ['agent_spawned', 'agent_message_sent', 'agent_ended'].map(
        (type) => events.filter(({ event_type }) => event_type === type).length,
      );
    return differs(counts(trial), [SUB_AGENTS.length, counts(undisturbed)[1], SUB_AGENTS.length]);
  },

  'a ledger row for every call': ({ ledgerCalls = 0, modelCalls }) =>
    ledgerCalls < modelCalls ? `${ledgerCalls} rows for ${modelCalls} calls` : null,
};

function textSentBy(entry: JournalEntry): string[] {
  if (entry.type === 'agent_end') return [entry.text];
  return entry.type === 'tool_result' && entry.act?.type === 'send' ? [entry.act.text] : [];
}

/** A new runner marks its arrival in each transcript, and then each call that it makes in place of the last. */
function commandsBeyondTheFirst(journal: JournalEntry[]): string[] {
  const commands = new Set<string>();
  const madeAgain = new Map<string, number>();
  return journal.flatMap((entry) => {
    const agent = agentOf(entry);
    if (entry.type === 'reply')
      for (const { id, name } of entry.tool_calls) if (name === 'bash') commands.add(`${agent} ${id}`);
    if (entry.type !== 'takeover') return [];
    if (entry.call_id === null) madeAgain.set(agent, 0);
    if (!commands.has(`${agent} ${entry.call_id}`)) return [];
    const count = (madeAgain.get(agent) ?? 0) + 1;
    madeAgain.set(agent, count);
    return count > 1 ? `${entry.call_id} of ${agent}` : [];
  });
}
