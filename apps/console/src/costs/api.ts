import {
  type Budget,
  budgetListSchema,
  type GivenPrice,
  givenPriceListSchema,
  type NewBudget,
  type UsageQuery,
  type UsageReport,
  usageReportSchema,
  type Usd,
} from '@amelia/contracts';
import { http, path } from '../api/http.ts';

export const costActions = {
  usage: (query: UsageQuery, signal?: AbortSignal): Promise<UsageReport> =>
    http.get('/usage', usageReportSchema, query, signal),

  budgets: async (): Promise<Budget[]> => (await http.get('/budgets', budgetListSchema)).budgets,
  budgetsOf: async (workflowId: string): Promise<Budget[]> =>
    (await http.get(path`/workflows/${workflowId}/budgets`, budgetListSchema)).budgets,
  setBudget: (body: NewBudget): Promise<unknown> => http.send('PUT', '/budgets', { body }),
  removeBudget: (id: string): Promise<unknown> => http.send('DELETE', path`/budgets/${id}`),
  /** With no amount, the run keeps the budget that it has. */
  resumeWithBudget: (workflowId: string, budget_usd?: Usd): Promise<unknown> =>
    http.send('POST', path`/workflows/${workflowId}/resume`, { body: { budget_usd } }),

  prices: async (): Promise<GivenPrice[]> => (await http.get('/prices', givenPriceListSchema)).prices,
  setPrice: (body: GivenPrice): Promise<unknown> => http.send('PUT', '/prices', { body }),
  removePrice: (model: string): Promise<unknown> => http.send('DELETE', '/prices', { query: { model } }),
};
