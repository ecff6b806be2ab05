import { type AuditEntry, auditPageSchema, type AuditQuery, auditQuerySchema } from '@amelia/contracts';
import type { Command } from 'commander';
import { ApiClient } from '../client/api-client.ts';
import { contextOf } from '../context.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, listing, printResult } from '../terminal/output.ts';

export function addAuditCommand(program: Command): void {
  const { action, target, actor, limit, cursor } = auditQuerySchema.shape;
  program
    .command('audit')
    .description('show who did what and from where, newest first, for an admin')
    .option('--action <action>', 'such as workflow.approve, or workflow', checkedBy(action))
    .option('--target <id>', "such as a workflow's id or a profile's name", checkedBy(target))
    .option('--actor <who>', "a person's name, or an id such as github:octocat", checkedBy(actor))
    .option('--limit <n>', 'how many entries (default: 50)', checkedBy(limit))
    .option('--cursor <cursor>', 'go on after an earlier page', checkedBy(cursor))
    .option(...JSON_OPTION)
    .action(show);
}

async function show({ json, ...query }: Partial<AuditQuery> & JsonOption, command: Command): Promise<void> {
  const page = await ApiClient.for(contextOf(command)).get(auditPageSchema, '/audit', query);
  const lines = listing(
    ['AT', 'WHO', 'FROM', 'ACTION', 'TARGET', 'DETAILS'],
    page.entries.map(rowOf),
    'Nothing of the kind is on record.',
  );
  printResult({ json }, page, ...lines, ...(page.cursor ? [`For more, add: --cursor ${page.cursor}`] : []));
}

function rowOf({ at, actor, action, target, details }: AuditEntry): string[] {
  // A name alone may be anybody's own word.
  const who = actor.ids[0] ? `${actor.name} (${actor.ids[0]})` : actor.name;
  return [at, who, actor.address ?? actor.via, action, target, JSON.stringify(details)];
}
