import { z } from 'zod';
import { MAIN_AGENT } from './agent-name.ts';
import type { AgentEnd, JournalEntry, TreeAct } from './journal.ts';

export const AWAIT_EVENT = 'await_event';

export const agentStatusSchema = z.enum(['working', 'waiting', 'completed', 'failed', 'cancelled']);
export type AgentStatus = z.infer<typeof agentStatusSchema>;

/** A message from another agent, or the news that a child has ended. */
export interface Mail {
  /** Its place among the job's mail, from 1. */
  readonly number: number;
  readonly from: string;
  readonly kind: 'message' | Ending['status'];
  readonly text: string;
}

interface Ending {
  readonly status: AgentEnd['status'] | 'cancelled';
  /** The report, or the reason. */
  readonly text: string;
}

interface Member {
  readonly name: string;
  /** Null for the main agent, as is its task, which is the run's. */
  readonly parent: string | null;
  readonly task: string | null;
  readonly depth: number;
  /** The main agent never has one: it ends with its job. */
  ending: Ending | null;
  /** Mail that its transcript does not hold yet, oldest first. */
  inbox: Mail[];
  /** The tools that its last reply still has to call. */
  openCalls: string[];
  /** Its last reply called no tool, and nothing has answered it. */
  hasReported: boolean;
}
export type TreeAgent = Readonly<Member>;

export function agentOf(entry: JournalEntry): string {
  return ('agent' in entry ? entry.agent : undefined) ?? MAIN_AGENT;
}

/**
 * Who exists in a job, who waits, and which mail is unread, worked out from its journal alone. The server reads
 * journals that it does not trust, so an entry that makes no sense changes nothing.
 */
export class AgentTree {
  readonly #members = new Map<string, Member>();
  #mailSent = 0;

  constructor(entries: Iterable<JournalEntry> = []) {
    this.#add({ name: MAIN_AGENT, parent: null, task: null, depth: 0 });
    for (const entry of entries) this.apply(entry);
  }

  /** The main agent, then the others in the order in which they were spawned. */
  get agents(): TreeAgent[] {
    return [...this.#members.values()];
  }

  /** Those that have not ended. */
  get living(): TreeAgent[] {
    return this.agents.filter(({ ending }) => !ending);
  }

  get(name: string): TreeAgent | undefined {
    return this.#members.get(name);
  }

  /** The living agents below this one, at any depth. */
  below(name: string): string[] {
    const children = this.living.filter(({ parent }) => parent === name);
    return children.flatMap((child) => [child.name, ...this.below(child.name)]);
  }

  /** An agent waits in `await_event`, or with a report that must wait for its children. */
  status({ name, ending, inbox, openCalls, hasReported }: TreeAgent): AgentStatus {
    if (ending) return ending.status;
    const waits = openCalls[0] === AWAIT_EVENT || (hasReported && this.below(name).length > 0);
    return waits && inbox.length === 0 ? 'waiting' : 'working';
  }

  apply(entry: JournalEntry): void {
    const member = this.#members.get(agentOf(entry));
    if (!member || member.ending) return;
    if (entry.type === 'reply') {
      member.openCalls = entry.tool_calls.map(({ name }) => name);
      member.hasReported = entry.tool_calls.length === 0;
    } else if (entry.type === 'tool_result') {
      member.openCalls.shift();
      if (entry.act) this.#act(member, entry.act);
    } else if (entry.type === 'notice') {
      member.hasReported = false;
      member.inbox = member.inbox.filter(({ number }) => number !== entry.mail?.number);
    } else if (entry.type === 'agent_end') {
      this.#end(member, { status: entry.status, text: entry.text }, member.name);
    }
  }

  #act(actor: Member, act: TreeAct): void {
    if (act.type === 'spawn') {
      if (this.#members.has(act.name)) return;
      this.#add({ name: act.name, parent: actor.name, task: act.task, depth: actor.depth + 1 });
    } else if (act.type === 'send') {
      this.#post(act.to, { from: actor.name, kind: 'message', text: act.text });
    } else {
      const target = this.#members.get(act.agents[0] ?? MAIN_AGENT);
      if (!target || !this.below(actor.name).includes(target.name)) return;
      this.#end(target, { status: 'cancelled', text: `${actor.name} cancelled it.` }, actor.name);
    }
  }

  /** The parent is told, unless it was the cause. */
  #end(member: Member, ending: Ending, cause: string): void {
    if (member.parent === null) return;
    const orphaned: Ending = { status: 'cancelled', text: `${member.name}, above it, has ended.` };
    const below = this.below(member.name);
    for (const other of this.#members.values()) if (below.includes(other.name)) other.ending = orphaned;
    member.ending = ending;
    if (member.parent !== cause)
      this.#post(member.parent, { from: member.name, kind: ending.status, text: ending.text });
  }

  #post(to: string, mail: Omit<Mail, 'number'>): void {
    const recipient = this.#members.get(to);
    if (recipient && !recipient.ending) recipient.inbox.push({ number: ++this.#mailSent, ...mail });
  }

  #add(origin: Pick<Member, 'name' | 'parent' | 'task' | 'depth'>): void {
    this.#members.set(origin.name, { ...origin, ending: null, inbox: [], openCalls: [], hasReported: false });
  }
}
