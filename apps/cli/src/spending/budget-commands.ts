import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  AmeliaError,
  type Budget,
  BUDGET_PERIODS,
  budgetListSchema,
  budgetName,
  type BudgetPeriod,
  budgetSchema,
  dollars,
  type NewBudget,
  parseOrRefuse,
  repositoryKey,
  repositoryListSchema,
  repositorySchema,
  timeZoneSchema,
  usdSchema,
} from '@amelia/contracts';
import { findWorktreeRoot } from '@amelia/workspace';
import { type Command, Option } from 'commander';
import { ApiClient } from '../client/api-client.ts';
import { contextOf } from '../context.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, listing, plain, printResult } from '../terminal/output.ts';

interface BudgetOptions extends JsonOption {
  per: BudgetPeriod;
  repository?: string;
  timeZone?: string;
}

export function addBudgetCommands(program: Command): void {
  const budget = program
    .command('budget')
    .description('limit what the server or a repository spends in a day or a month');
  const change = (name: string, description: string): Command =>
    budget
      .command(name)
      .description(description)
      .addOption(new Option('--per <period>', 'which budget').choices(BUDGET_PERIODS).makeOptionMandatory())
      .option(
        '--repository <which>',
        "a repository's name or address, or a worktree's path (default: the whole server)",
      )
      .option(...JSON_OPTION);

  budget
    .command('list', { isDefault: true })
    .description('show the budgets, and what is used of each')
    .option(...JSON_OPTION)
    .action(list);
  change('set', 'set or change a budget, for an admin')
    .argument('<amount>', 'in dollars', checkedBy(usdSchema))
    .option('--time-zone <name>', 'whose midnight begins a period (at first: UTC)', checkedBy(timeZoneSchema))
    .action(set);
  change('delete', 'remove a budget, for an admin').action(remove);
}

async function list(options: JsonOption, command: Command): Promise<void> {
  const found = await ApiClient.for(contextOf(command)).get(budgetListSchema, '/budgets');
  const lines = listing(
    ['FOR', 'PER', 'LIMIT', 'SPENT', 'HELD', 'TIME ZONE'],
    found.budgets.map(rowOf),
    'There is no daily or monthly budget. Set one with: amelia budget set 50 --per day',
  );
  printResult(options, found, ...lines);
}

async function set(limit_usd: string, options: BudgetOptions, command: Command): Promise<void> {
  const api = ApiClient.for(contextOf(command));
  const body = {
    ...(await targetOf(api, options)),
    period: options.per,
    limit_usd,
    time_zone: options.timeZone,
  };
  const budget = await api.send(budgetSchema, 'PUT', '/budgets', body);
  const line = `Set ${budgetName(budget)} to ${dollars(budget.limit_usd)}. Spent so far: ${spentOf(budget)}.`;
  printResult(options, budget, plain(line));
}

async function remove(options: BudgetOptions, command: Command): Promise<void> {
  const api = ApiClient.for(contextOf(command));
  const { budgets } = await api.get(budgetListSchema, '/budgets');
  const candidates = budgets.filter(({ period }) => period === options.per);
  // As it is listed, which also finds that of a worktree that is gone.
  let found = candidates.find(({ repository }) => repository === (options.repository ?? null));
  if (!found) {
    const { repository, worktree_path } = await targetOf(api, options);
    const key = repository ? repositoryKey(repository) : worktree_path;
    found = candidates.find((one) => one.repository === key);
  }
  if (!found)
    throw new AmeliaError('NOT_FOUND', 'There is no such budget. See them with: amelia budget list');
  const removed = await api.send(budgetSchema, 'DELETE', `/budgets/${found.id}`);
  printResult(options, removed, plain(`Removed ${budgetName(removed)}.`));
}

async function targetOf(
  api: ApiClient,
  { repository: which }: BudgetOptions,
): Promise<Pick<NewBudget, 'repository' | 'worktree_path'>> {
  if (which === undefined) return {};
  const { repositories } = await api.get(repositoryListSchema, '/repositories');
  const registered = repositories.find(({ name }) => name === which);
  if (registered) return { repository: registered.url };
  if (existsSync(which)) return { worktree_path: await findWorktreeRoot(resolve(which)) };
  return { repository: parseOrRefuse(repositorySchema, which) };
}

function rowOf(budget: Budget): string[] {
  const { repository, period, limit_usd, held_usd, time_zone } = budget;
  return [
    repository ?? 'the server',
    period ?? '',
    dollars(limit_usd),
    spentOf(budget),
    dollars(held_usd),
    time_zone ?? '',
  ];
}

function spentOf({ spent_usd, unpriced_calls }: Budget): string {
  return unpriced_calls > 0 ? `${dollars(spent_usd)} + unknown` : dollars(spent_usd);
}
