import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { succeeded } from '../support/api.ts';
import { sharedInstallation } from '../support/suite.ts';
import { answered, browserTabs, inspect, photograph } from './support/tabs.ts';

// An open page keeps its days, so the viewer's midnight must not fall in the test. Eucla's is at 15:15 UTC.
const TIME_ZONE = new Date().getUTCHours() === 15 ? 'Pacific/Chatham' : 'Australia/Eucla';

let amelia;
sharedInstallation((started) => (amelia = started));
const open = browserTabs();

it("shows costs as they come, in the viewer's days, marks what is unknown, and exports them", async () => {
  const page = await open(amelia, '/costs', { timezoneId: TIME_ZONE });
  await page.getByText('No model was called in these days').waitFor();
  await inspect(page, 'costs empty');

  const agents = amelia.model.script;
  const usage = { input_tokens: 100_000, cache_read_tokens: 300_000, output_tokens: 10_000 };
  amelia.model.script = async (request) => ({ ...(await agents(request)), usage });
  await amelia.workflow(amelia.repository());
  await amelia.workflow(amelia.repository(), { model: '=house/model' });
  const models = page.getByRole('region', { name: 'By model' });
  await models.getByRole('row', { name: /scripted\/model .* 75% \$0\.54$/ }).waitFor();
  await models.getByRole('row', { name: /=house\/model .* Unknown$/ }).waitFor();

  await page.getByRole('combobox', { name: 'Period' }).click();
  await page.getByRole('option', { name: 'Last 7 days' }).click();
  await page.reload();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Export CSV' }).click(),
  ]);
  const csv = await text(await download.createReadStream());
  expect(csv).toContain(`(${TIME_ZONE}),,0.54,2,`);
  expect(csv).toContain("model,'=house/model,,0,1,");
  expect(csv.match(/^day,/gm)).toHaveLength(7);
  await models.waitFor();
});

it('lets an admin set a budget, keeping what was typed if it is refused, and a viewer only see it', async () => {
  const page = await open(amelia, '/costs', { tolerate: [answered(400)] });
  await page.getByRole('button', { name: 'Add a budget' }).click();
  await page.getByRole('textbox', { name: 'Limit' }).fill('250');
  await page.getByRole('textbox', { name: 'Time zone' }).fill('Mars/Olympus');
  await page.keyboard.press('Enter');
  await page.getByRole('alert').getByText('name a time zone').waitFor();
  await inspect(page, 'costs budget refused');
  await page.getByRole('textbox', { name: 'Time zone' }).fill('Asia/Kolkata');
  await page.keyboard.press('Enter');
  await page.getByRole('progressbar', { name: 'Whole server, per month' }).waitFor();

  const { secret } = succeeded(await amelia.api.post('/tokens', { name: 'viewer', role: 'viewer' }));
  const viewer = await open(amelia, '/costs', {
    extraHTTPHeaders: { authorization: `Bearer ${secret}` },
    phone: true,
    colorScheme: 'dark',
  });
  await viewer.getByText('of $250.00').waitFor();
  expect(await viewer.getByRole('button', { name: /budget|price/ }).count()).toBe(0);
});

it('takes a stopped workflow on, by giving its model a price and then raising its budget', async () => {
  const workflow = await amelia.workflow(amelia.repository(), { model: 'house/other', budget_usd: '0.01' });
  const page = await open(amelia, `/workflows/${workflow.id}/show`);
  await page.getByRole('button', { name: 'Give the model a price' }).click();
  await page.getByRole('textbox', { name: 'Input' }).fill('3');
  await page.getByRole('textbox', { name: 'Output' }).fill('15');
  await page.getByRole('button', { name: 'Save and resume' }).click();

  const raise = page.getByRole('button', { name: 'Raise the budget' });
  await raise.waitFor();
  await photograph(page, 'costs stopped');
  await raise.click();
  await page.getByRole('textbox', { name: 'Budget in all' }).fill('2');
  await inspect(page, 'costs raising');
  await page.getByRole('button', { name: 'Raise and resume' }).click();
  await page.getByRole('region', { name: 'Budget' }).getByText('of $2.00').waitFor();
  await workflow.reaches('blocked');
});
