import {
  DELIVERY_STATUSES,
  type DeliveryDetail,
  deliveryDetailSchema,
  deliveryIdSchema,
  deliveryPageSchema,
  type DeliveryQuery,
  deliveryQuerySchema,
  type DeliverySummary,
  TRACKER_KINDS,
} from '@amelia/contracts';
import { type Command, Option } from 'commander';
import { ApiClient } from '../client/api-client.ts';
import { contextOf } from '../context.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, listing, plain, printResult, table } from '../terminal/output.ts';

type ListOptions = JsonOption & Partial<Omit<DeliveryQuery, 'workflow_id'>> & { workflow?: string };

export function addWebhookCommands(program: Command): void {
  const { workflow_id, limit } = deliveryQuerySchema.shape;
  const webhooks = program
    .command('webhooks')
    .description('see what GitHub and Jira have sent, and why each did or did not start work');

  webhooks
    .command('list', { isDefault: true })
    .description('list deliveries, newest first')
    .addOption(new Option('--tracker <name>', 'only from this tracker').choices(TRACKER_KINDS))
    .addOption(new Option('--status <status>', 'only with this status').choices(DELIVERY_STATUSES))
    .option('--workflow <id>', 'only about the workflow with this full id', checkedBy(workflow_id))
    .option('-n, --limit <count>', 'how many (default: 50)', checkedBy(limit))
    .option('--cursor <id>', 'only those before this one', checkedBy(deliveryIdSchema))
    .option(...JSON_OPTION)
    .action(async ({ json, workflow, ...filter }: ListOptions, command: Command) => {
      const query = { ...filter, workflow_id: workflow };
      const page = await ApiClient.for(contextOf(command)).get(
        deliveryPageSchema,
        '/webhooks/deliveries',
        query,
      );
      const more = page.cursor ? [`There are more. Add: --cursor ${page.cursor}`] : [];
      printResult({ json }, page, ...listed(page.deliveries), ...more);
    });

  webhooks
    .command('show <id>')
    .description('show one delivery, with its payload')
    .option(...JSON_OPTION)
    .action(async (id: string, options: JsonOption, command: Command) => {
      const path = `/webhooks/deliveries/${encodeURIComponent(id)}`;
      const delivery = await ApiClient.for(contextOf(command)).get(deliveryDetailSchema, path);
      printResult(options, delivery, ...shown(delivery));
    });
}

function listed(deliveries: DeliverySummary[]): string[] {
  const rows = deliveries.map(({ id, received_at, tracker, event, status, reason }) => [
    id,
    received_at,
    tracker,
    event,
    status,
    reason ?? '',
  ]);
  return listing(['ID', 'RECEIVED', 'TRACKER', 'EVENT', 'STATUS', 'WHY'], rows, 'No deliveries.');
}

function shown(delivery: DeliveryDetail): string[] {
  const facts = table([
    ['Event', `${delivery.event}, from ${delivery.tracker}`],
    ['Key', delivery.key],
    ['Received', `${delivery.received_at}, by ${delivery.source}`],
    ['Repeats', String(delivery.repeats)],
    ['Status', delivery.status],
    ['Why', delivery.reason ?? 'It has not been looked at yet.'],
    ['Workflow', delivery.workflow_id ?? 'none'],
  ]);
  return [...facts, '', plain(JSON.stringify(delivery.payload, null, 2))];
}
