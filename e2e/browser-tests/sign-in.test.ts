import { afterAll, beforeAll, expect, it } from 'vitest';
import { succeeded, Workflow } from '../support/api.ts';
import { ACCOUNT_HEADER } from '../support/oidc/identity-provider.ts';
import { OPERATOR_TOKEN, Team } from '../support/oidc/team.ts';
import { freePort } from '../support/servers.ts';
import { answered, browserTabs, inspect } from './support/tabs.ts';

// The end of a session closes its socket, which may try again before the next page is there.
const SOCKET_REFUSED = /WebSocket connection/;

let team, workflow, planPath;
const open = browserTabs();

beforeAll(async () => {
  team = await Team.start({ AMELIA_PUBLIC_URL: `http://127.0.0.1:${await freePort()}` });
  succeeded(await team.operator.post('/profiles', { name: 'team', model: 'scripted/model', activate: true }));
  const request = {
    issue_id: 'TEAM-1',
    task_title: 'Leave a note',
    worktree_path: team.amelia.repository().path,
  };
  workflow = new Workflow(team.operator, succeeded(await team.operator.post('/workflows', request)).id);
  planPath = `/workflows/${workflow.id}/plan`;
  await workflow.reaches('awaiting_approval');
});
afterAll(() => team?.remove());

async function signedIn(account, groups, path, options = {}) {
  team.browser(account, groups);
  const page = await open(team.amelia, path, { extraHTTPHeaders: { [ACCOUNT_HEADER]: account }, ...options });
  await page.getByRole('link', { name: 'Continue with single sign-on' }).click();
  return page;
}

const buttons = (page) => page.getByRole('main').getByRole('button').allTextContents();

it('brings a viewer back from the provider to their link, where they can do nothing', async () => {
  const page = await signedIn('Vera', ['viewers'], planPath);
  await page.getByText('This takes an approver').waitFor();
  await inspect(page, 'plan, as a viewer');

  expect(new URL(page.url()).pathname).toBe(planPath);
  expect(await buttons(page)).toEqual([]);
  expect(await page.getByRole('link', { name: 'Audit log' }).count()).toBe(0);
  const headers = { origin: new URL(page.url()).origin };
  expect((await page.request.post(`/api/workflows/${workflow.id}/approve`, { headers })).status()).toBe(403);

  await page.goto('/workflows');
  await page.getByRole('link', { name: 'Leave a note' }).waitFor();
  expect(
    await page
      .getByRole('checkbox')
      .or(page.getByRole('link', { name: 'New workflow' }))
      .count(),
  ).toBe(0);
  await Promise.all([
    page.waitForResponse(/rights$/),
    page.getByRole('link', { name: 'Leave a note' }).click(),
  ]);
  await page.getByRole('link', { name: 'Read the plan' }).waitFor();
  expect(await page.getByRole('button', { name: /^(Cancel|Pause|Send)$/ }).count()).toBe(0);
});

it('tells someone with no role why they cannot come in', async () => {
  const page = await signedIn('Nora', ['strangers'], planPath);
  await page.getByText('None of your groups has a role here').waitFor();
  await page.getByRole('heading', { name: 'Sign in to Amelia' }).waitFor();
});

it("signs in by the token's URL, and keeps the token nowhere", async () => {
  const page = await open(team.amelia, `${planPath}?kept=1`, {
    token: OPERATOR_TOKEN,
    tolerate: [SOCKET_REFUSED],
  });
  await page.getByRole('button', { name: 'Approve plan 1' }).waitFor();
  expect(page.url()).toMatch(/plan\?kept=1$/);
  await page.reload();
  await page.getByRole('button', { name: 'Approve plan 1' }).waitFor();

  const stored = await page.context().storageState();
  expect(JSON.stringify(stored)).not.toContain(OPERATOR_TOKEN);
  expect(stored.cookies).toMatchObject([
    { name: `amelia_session_${new URL(page.url()).port}`, httpOnly: true },
  ]);

  const foreign = { headers: { origin: 'https://elsewhere.test' }, data: { token: OPERATOR_TOKEN } };
  expect((await page.request.post('/api/auth/session', foreign)).status()).toBe(403);
  expect((await page.request.delete('/api/auth/session')).status()).toBe(403);

  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByRole('heading', { name: 'Sign in to Amelia' }).waitFor();
  expect((await team.holding(stored.cookies[0].value).get('/auth/me')).status).toBe(401);
});

it('refuses a wrong token, and gives an API token its own role and no more', async () => {
  const { secret } = succeeded(await team.operator.post('/tokens', { name: 'Wall screen', role: 'viewer' }));
  const page = await open(team.amelia, planPath, {
    token: 'wrong',
    tolerate: [SOCKET_REFUSED, answered(401)],
  });
  await page.getByText('That token is wrong').waitFor();
  await inspect(page, 'sign in');

  await page.getByLabel('Token').fill(` ${secret} `);
  await page.keyboard.press('Enter');
  await page.getByText('This takes an approver').waitFor();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByRole('heading', { name: 'Sign in to Amelia' }).waitFor();
  expect((await team.holding(secret).get('/auth/me')).status).toBe(200);
});

it('keeps what was typed when a session ends, and goes on after a new sign-in', async () => {
  const page = await signedIn('Ada', ['approvers'], planPath, {
    tolerate: [SOCKET_REFUSED, answered(401)],
  });
  await page.getByRole('button', { name: 'Reject' }).click();
  await page.getByLabel('What should change?').fill('Say more.');
  const ada = succeeded(await team.operator.get('/people')).people.find(({ name }) => name === 'Ada');
  succeeded(await team.operator.post(`/people/${ada.id}/revoke`));
  await page.getByRole('heading', { name: 'Your session has ended' }).waitFor();
  await inspect(page, 'session ended');

  const [other] = await Promise.all([
    page.context().waitForEvent('page'),
    page.getByRole('link', { name: 'Continue with single sign-on' }).click(),
  ]);
  await other.getByRole('button', { name: 'Approve plan 1' }).waitFor();
  await other.close();
  await page.getByRole('button', { name: 'Send it back' }).click();
  await page.getByRole('button', { name: 'Approve plan 2' }).waitFor();
  expect(succeeded(await team.operator.get(`/workflows/${workflow.id}/plans`)).versions[0].rejection).toEqual(
    { by: 'Ada', feedback: 'Say more.' },
  );
});
