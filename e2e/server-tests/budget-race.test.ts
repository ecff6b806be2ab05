import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash, say, workflowScript } from '@amelia/scripted-model';
import { expect, it } from 'vitest';
import { succeeded } from '../support/api.ts';
import { billedNanoUsd, dearestReply } from '../support/dearest-reply.ts';
import { eventually } from '../support/eventually.ts';
import { Installation } from '../support/installation.ts';
import { clearOfMonthsEnd } from '../support/month.ts';
import { planOf } from '../support/suite.ts';

const CALLS_PER_WORKER = 50;

// Waits for the other sandbox, so that all calls are made at once.
const RACER = `
  import { readdirSync, writeFileSync } from 'node:fs';
  import { setTimeout } from 'node:timers/promises';
  const [folder, name] = process.argv.slice(2);
  writeFileSync(folder + '/ready/' + name, '');
  while (readdirSync(folder + '/ready').length < 2) await setTimeout(1);
  const call = async () => {
    const response = await fetch(process.env.AMELIA_PROXY_URL + '/openai/v1/chat/completions', {
      method: 'POST',
      headers: { authorization: 'Bearer ' + process.env.AMELIA_PROXY_KEY },
      body: JSON.stringify({ model: 'scripted/model', user: name, max_tokens: 4000, messages: [{ role: 'user', content: 'Go' }] }),
    });
    await response.text();
    return response.status;
  };
  writeFileSync(folder + '/' + name, JSON.stringify(await Promise.all(Array.from({ length: ${CALLS_PER_WORKER} }, call))));`;

it('lets 100 racing calls on two workers use a budget up, and never pass it', async () => {
  await using amelia = await Installation.create({ layout: 'processes', replicas: 1 });
  // Architects and Developers have a worker process each.
  await amelia.start(['api', 'architect', 'developer'].flatMap((part) => amelia.running(part)));
  const folder = join(amelia.folder, 'race');
  mkdirSync(join(folder, 'ready'), { recursive: true });
  writeFileSync(join(folder, 'racer.mjs'), RACER);
  const races = (name) => [bash(`node '${folder}/racer.mjs' '${folder}' ${name}`), say('Done')];

  await clearOfMonthsEnd();
  const developing = await amelia.workflow(amelia.repository(), {}, { plan: planOf('Race') });
  succeeded(await amelia.api.request('PUT', '/budgets', { period: 'month', limit_usd: '2' }));
  const agents = workflowScript({ architect: races('architect'), developer: races('developer') });
  amelia.model.script = (request) =>
    request.body.user ? { ...dearestReply(request), delayMs: 200 } : agents(request);
  const planning = await amelia.workflow(amelia.repository());
  await developing.approvePlan();

  for (const workflow of [planning, developing])
    expect((await workflow.reaches('failed')).budget_stop).toMatchObject({ budget: { scope: 'server' } });
  const statuses = ['architect', 'developer'].flatMap((name) =>
    JSON.parse(readFileSync(join(folder, name), 'utf8')),
  );
  const raced = amelia.model.calls.filter(({ request }) => request.body.user);
  expect(statuses.toSorted()).toEqual([
    ...Array(raced.length).fill(200),
    ...Array(100 - raced.length).fill(403),
  ]);
  // Unchecked, the calls would have cost $6.
  const billed = billedNanoUsd(amelia.model.calls) / 1e9;
  expect(billed).toBeLessThanOrEqual(2);
  expect(billed).toBeGreaterThan(1.99);

  const budget = await eventually('all calls to be settled', async () => {
    const [server] = succeeded(await amelia.api.get('/budgets')).budgets;
    return server.held_usd === '0' && server;
  });
  expect(Number(budget.spent_usd)).toBe(billed);
  expect(succeeded(await amelia.api.get('/usage')).totals.cost_usd).toBe(billed);
});
