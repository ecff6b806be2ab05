import { roleOf, say, workflowScript, writeFile } from '@amelia/scripted-model';
import { expect, it } from 'vitest';
import { Api, succeeded, Workflow } from '../support/api.ts';
import { billedNanoUsd, dearestReply } from '../support/dearest-reply.ts';
import { clearOfMonthsEnd } from '../support/month.ts';
import { sharedInstallation } from '../support/suite.ts';

let amelia;
sharedInstallation((one) => (amelia = one), { events: false });

async function cli(args, cwd) {
  const { status, stdout, stderr } = await amelia.cli(args, { cwd });
  expect(status, stderr).toBe(0);
  return stdout;
}

it('shortens the last reply, stops at the limit with the work kept, and goes on under a raised budget', async () => {
  const repository = amelia.repository();
  const agents = workflowScript({
    developer: [writeFile('a.txt', 'a\n'), writeFile('b.txt', 'b\n'), say('Done')],
  });
  amelia.model.script = async (request) => ({
    ...(await agents(request)),
    ...(roleOf(request) === 'developer' && { usage: dearestReply(request).usage }),
  });
  const profile = await amelia.profile({ max_output_tokens: 8_000 });
  const args = ['start', 'TASK-1', '--title', 'T', '-p', profile, '--budget-usd', '0.25', '--json'];
  const workflow = new Workflow(amelia.api, JSON.parse(await cli(args, repository.path)).id);
  await workflow.approvePlan();

  const stopped = await workflow.reaches('failed');
  expect(stopped.failure_reason).toMatch(
    /^Stopped at this run's budget: .* of \$0\.25 .*amelia resume --budget-usd/,
  );
  expect(stopped.budget_stop).toMatchObject({ cause: 'limit', budget: { scope: 'run', limit_usd: '0.25' } });
  const [, whole, shortened] = amelia.model.calls.map(
    ({ request: { body } }) => body.max_tokens ?? body.max_completion_tokens,
  );
  expect([amelia.model.calls.length, whole]).toEqual([3, 8_000]);
  expect(shortened).toBeLessThan(8_000);
  expect(billedNanoUsd(amelia.model.calls)).toBeLessThanOrEqual(0.25e9);
  expect(succeeded(await amelia.api.get(`/workflows/${workflow.id}/diff`))).toSatisfy((diff) =>
    JSON.stringify(diff).includes('b.txt'),
  );

  await cli(['resume', workflow.id, '--budget-usd', '1']);
  const done = await workflow.reaches('completed');
  expect(repository.git('show', 'amelia/TASK-1:b.txt')).toBe('b');
  // No step was bought twice.
  expect(amelia.model.calls).toHaveLength(5);
  const cost_usd = billedNanoUsd(amelia.model.calls) / 1e9;
  expect(done).toMatchObject({
    budget_usd: '1',
    budget_stop: null,
    totals: { cost_usd },
    token_usage: { cost_usd },
  });
  expect(done.totals.duration_ms).toBeGreaterThan(0);

  const report = JSON.parse(await cli(['usage', '--time-zone', 'Asia/Kathmandu', '--json']));
  expect(report.by_repository).toContainEqual(expect.objectContaining({ name: repository.path, cost_usd }));
  expect(report.by_role.map(({ name }) => name).sort()).toEqual(['architect', 'developer', 'reviewer']);
  expect(report.days).toHaveLength(30);
  expect(await cli(['usage', '--by', 'person'])).toMatch(/PERSON +COST.*\ntester +\$0\.\d+ +5 /);
});

it("refuses a model of unknown price under a worktree's budget, until someone gives it one", async () => {
  await clearOfMonthsEnd();
  const repository = amelia.repository();
  await cli(['budget', 'set', '5', '--per', 'month', '--repository', '.'], repository.path);
  const workflow = await amelia.workflow(repository, { model: '=house/model' });
  expect((await workflow.reaches('failed')).failure_reason).toContain('amelia price set =house/model');
  expect(amelia.model.calls).toEqual([]);

  await cli(['price', 'set', '=house/model', '--input', '3', '--output', '15']);
  succeeded(await workflow.act('resume'));
  const { token_usage } = await workflow.reaches('blocked');
  expect(token_usage.cost_usd).toBe(billedNanoUsd(amelia.model.calls) / 1e9);
  expect(
    JSON.parse(
      await cli(['budget', 'delete', '--per', 'month', '--repository', '.', '--json'], repository.path),
    ),
  ).toMatchObject({
    repository: repository.path,
    spent_usd: token_usage.cost_usd_exact,
  });
  expect(await cli(['usage', '--csv'])).toContain(`\r\nmodel,'=house/model,${token_usage.cost_usd_exact},`);
  succeeded(await workflow.act('cancel'));
});

it('keeps the whole reservation of a dropped stream', async () => {
  amelia.model.script = () => ({ text: 'Half a', fault: { kind: 'cut' } });
  const workflow = await amelia.workflow(amelia.repository(), { budget_usd: '0.1' });
  const { budget } = (await workflow.reaches('failed')).budget_stop;
  // The provider may have billed the first try in full, which leaves nothing for a second.
  expect(amelia.model.calls).toHaveLength(1);
  expect(Number(budget.spent_usd) + Number(budget.held_usd)).toBeCloseTo(0.1, 4);
});

it("keeps a fork under the budget of its source's profile, if its own profile has none", async () => {
  const source = await amelia.workflow(amelia.repository(), { budget_usd: '3' });
  await source.reaches('blocked');
  succeeded(await source.act('cancel'));

  const { id } = succeeded(await source.act('fork', { step: 1, profile: await amelia.profile() }));

  const fork = new Workflow(amelia.api, id);
  expect((await fork.detail()).budget_usd).toBe('3');
  succeeded(await fork.act('cancel'));
});

it("lets only an approver give a run more than its profile's budget", async () => {
  const { secret } = succeeded(await amelia.api.post('/tokens', { name: 'member', role: 'member' }));
  const member = new Api(() => amelia.urlsOf('api'), { authorization: `Bearer ${secret}` });
  const profile = await amelia.profile({ budget_usd: '2' });
  const request = {
    issue_id: 'A',
    task_title: 'T',
    worktree_path: amelia.repository().path,
    profile,
    start: false,
  };
  expect((await member.post('/workflows', { ...request, budget_usd: '2.01' })).status).toBe(403);
  succeeded(await member.post('/workflows', { ...request, budget_usd: '1' }));
});

it.each([
  ['/usage?time_zone=Mars/Olympus', /time_zone: name a time zone/],
  ['/usage?from=2026-02-30', /from: give a day/],
  ['/usage?from=2026-02-02&to=2026-02-01', /no later than 2026-02-01/],
  ['/usage/csv?from=2000-01-01&to=2099-01-01', /at most 3660 days/],
])('refuses %s', async (path, message) => {
  expect(await amelia.api.get(path)).toMatchObject({
    status: 400,
    body: { error: expect.stringMatching(message) },
  });
});
