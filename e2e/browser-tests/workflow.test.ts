import { readFileSync } from 'node:fs';
import { bash, demoScenario, requestChanges, say, workflowScript, writeFile } from '@amelia/scripted-model';
import { expect, it } from 'vitest';
import { inDatabase } from '../support/database.ts';
import { eventually } from '../support/eventually.ts';
import { plans, sharedInstallation } from '../support/suite.ts';
import { answered, browserTabs, inspect, photograph, SERVER_AWAY } from './support/tabs.ts';

let amelia;
sharedInstallation((started) => (amelia = started));
const open = browserTabs();

const show = (workflow, query = '') => `/workflows/${workflow.id}/show${query}`;
const click = (page, role, name) => page.getByRole(role, { name }).click();

it('starts a workflow from the form, and shows it through to its branch, checks and changes', async () => {
  const { files, issue, testCommand, script } = demoScenario;
  amelia.model.script = script;
  const repository = amelia.repository(files);
  const page = await open(amelia, '/workflows', { tolerate: [answered(400)] });
  await page.getByText('No workflows yet').waitFor();
  await photograph(page, 'workflows, empty');
  await amelia.profile({ test_command: testCommand, activate: true });

  await click(page, 'link', 'New workflow');
  await page.getByRole('textbox', { name: 'Issue' }).fill('not an id');
  await page.getByLabel('Title').fill(issue.title);
  await page.getByLabel('Description').fill(issue.description);
  await page.getByRole('textbox', { name: 'Folder' }).fill(repository.path);
  await click(page, 'button', 'Start the workflow');
  await page.locator('[name=issue_id][aria-invalid=true]').waitFor();
  await inspect(page, 'start, refused');
  await page.getByRole('textbox', { name: 'Issue' }).fill(issue.id);
  await page.keyboard.press('Enter');

  await page.getByRole('region', { name: 'The plan waits for approval' }).waitFor();
  await photograph(page, 'workflow, waiting');
  await click(page, 'link', 'Review the plan');
  await click(page, 'button', 'Approve plan 1');
  await click(page, 'link', 'Follow the work');

  await page
    .getByRole('region', { name: 'The change is ready' })
    .getByText('amelia/DEMO-1')
    .waitFor({ timeout: 240_000 });
  expect(repository.deliveredBranches()).toEqual(['amelia/DEMO-1']);
  await click(page, 'button', 'Architect');
  await expect
    .poll(() => page.getByRole('log').innerText())
    .toMatch(/git ls-files[^]*src\/bill\.js[^]*Tests failed[^]*Task 2, round 2/);
  await inspect(page, 'workflow, completed');

  await click(page, 'tab', 'Checks');
  await page.getByRole('region', { name: 'Task 2, round 1' }).getByText('Exit status 1').waitFor();
  await photograph(page, 'workflow, reviews');
  await click(page, 'tab', 'Issue');
  await page.getByText('the restaurant is a cent short').waitFor();
  await click(page, 'link', 'Hand out leftover cents');
  await page.reload();
  await page.getByText('const leftover = totalCents % people;').waitFor();
  expect(await page.getByText('src/tip.js').count()).toBe(0);
  await photograph(page, 'workflow, changes');
});

it('streams text, and misses and doubles nothing when the server is killed in mid-run', async () => {
  const thought = 'This takes some thought, so it is written slowly, for all to watch. '.repeat(3).trim();
  const gates = [Promise.withResolvers(), Promise.withResolvers()];
  let stalled = true;
  amelia.model.script = workflowScript({
    async developer({ step }) {
      if (step === 1) await gates[0].promise;
      if (step === 1 && stalled) return { text: thought, fault: { kind: 'silence' } };
      if (step === 4) await gates[1].promise;
      return step < 4
        ? { ...bash(`echo output-$((${step} + 100)) | tee log.txt`), text: step === 1 ? thought : '' }
        : say('Done.');
    },
  });
  const workflow = await amelia.workflow(amelia.repository());
  const page = await open(amelia, show(workflow), { tolerate: SERVER_AWAY });
  // Streamed text is not sent again. A page that has followed the approval is sure to have its socket.
  await page.getByRole('region', { name: 'The plan waits for approval' }).waitFor();
  await workflow.approvePlan();
  const log = page.getByRole('log');
  // No event follows this output, since the model is still to answer.
  await log.getByText('output-100').waitFor();
  gates[0].resolve();
  await log.getByText('This takes some thought').waitFor();
  await inspect(page, 'workflow, live');
  const activity = await open(amelia, show(workflow, '?view=activity'), { tolerate: SERVER_AWAY });
  await activity.getByRole('list', { name: 'Activity' }).waitFor();

  // The pages stay away until the run has moved on, so they have something to catch up with.
  await amelia.stop('SIGKILL');
  await page.getByText('The connection is lost').waitFor();
  for (const one of [page, activity]) await one.context().setOffline(true);
  stalled = false;
  // Only a cluster's closed network refuses hosts, so its event is put in by hand before the server starts again.
  await inDatabase(amelia, (sql) =>
    sql.query(`INSERT INTO events (run_id, event_type, agent, message, data)
      VALUES ('${workflow.id}', 'egress_refused', 'developer', 'It is not an allowed host.', '{"host": "cdn.example.com"}')`),
  );
  await eventually('the fifth step', async () =>
    JSON.stringify(await workflow.record()).includes('output-103'),
  );
  for (const one of [page, activity]) await one.context().setOffline(false);

  await log.getByText('output-103').waitFor();
  await page.getByText('The connection is lost').waitFor({ state: 'hidden' });
  await page.getByRole('region', { name: 'Blocked hosts' }).getByText('cdn.example.com').waitFor();
  gates[1].resolve();
  for (const one of [page, activity])
    await one.getByRole('region', { name: 'The change is ready' }).waitFor();
  const transcript = await log.innerText();
  expect(transcript.match(/output-\d+/g)).toEqual(['output-100', 'output-101', 'output-102', 'output-103']);
  expect(transcript.match(/This takes some thought/g)).toHaveLength(3);
  const times = (await workflow.events())
    .filter(({ event_type }) => !['agent_message', 'tool_call', 'stage_changed'].includes(event_type))
    .map(({ timestamp }) => timestamp);
  const shownTimes = activity.getByRole('list', { name: 'Activity' }).locator('time');
  await expect
    .poll(() => shownTimes.evaluateAll((all) => all.map(({ dateTime }) => dateTime)))
    .toEqual(times.reverse());
  await photograph(activity, 'workflow, activity');
});

it('shows why a workflow failed, with review comments on their lines, and offers both ways on', async () => {
  const comments = [
    { path: 'greet.js', line: 2, severity: 'blocker', message: 'This is `undefined` for a guest.' },
    { path: 'README.md', message: 'Say how to call it.' },
  ];
  const greet = (name) => `export function greet(user) {\n  return 'Hello, ' + ${name};\n}\n`;
  const developer = ({ round }) => [
    writeFile('greet.js', greet(round === 1 ? 'user.name' : "(user?.name ?? 'guest')")),
    say('Done.'),
  ];
  amelia.model.script = workflowScript({
    architect: plans('Greet people by name'),
    developer,
    reviewer: [requestChanges('Guests are not greeted.', comments)],
  });
  const repository = amelia.repository({ 'greet.js': greet("'you'") });
  const workflow = await amelia.workflow(repository, { max_review_rounds: 1 });
  await workflow.approvePlan();
  const page = await open(amelia, show(workflow), { phone: true, colorScheme: 'dark' });

  await page
    .getByRole('region', { name: 'This workflow failed' })
    .getByText('not done after 1 round')
    .waitFor();
  await inspect(page, 'workflow, failed, phone');
  await click(page, 'tab', 'Changes');
  await page.getByRole('note').getByText('for a guest').waitFor();
  expect(await page.getByRole('tabpanel').innerText()).toMatch(
    /README.md[^]*user\.name;\s+Reviewer\s+blocker[^]*}/,
  );
  await inspect(page, 'workflow, comments, phone');

  await click(page, 'button', 'Take the work so far');
  await page.getByRole('region', { name: 'The unfinished work was taken' }).waitFor();
  expect(repository.deliveredBranches()).toHaveLength(1);
  amelia.model.script = workflowScript({ developer });
  await click(page, 'button', 'Resume');
  await page.getByRole('region', { name: 'The change is ready' }).waitFor();

  const desk = await open(amelia, show(workflow, '?view=changes&task=1'), { colorScheme: 'dark' });
  await desk.locator('code', { hasText: "?? 'guest'" }).waitFor();
  expect(await desk.getByRole('note').count()).toBe(0);
  await click(desk, 'button', 'Round 1');
  await desk.getByRole('note').getByText('for a guest').waitFor();
  await photograph(desk, 'workflow, comments');
});

it('keeps odd output and file names as text, and draws little of a long transcript or a huge diff', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const counting = { calls: Array.from({ length: 40 }, (_, index) => bash(`echo ${index}`).calls[0]) };
  amelia.model.script = workflowScript({
    developer: [
      { ...counting, text: 'The very first step.' },
      bash(
        `seq -f 'line %g' 50000 | tee long.txt; head -c 300000 /dev/urandom > image.png; head -c 2000000 /dev/zero | tr '\\0' x > minified.js`,
      ),
      {
        ...bash(
          `echo hi > '${markup}'; printf '\\033[2J\\033[31mred\\033[0m 1%%\\r\\033[31mred\\033[0m done\\n'`,
        ),
        text: markup,
      },
      say('Done.'),
    ],
  });
  const workflow = await amelia.workflow(amelia.repository());
  await workflow.approvePlan();
  await workflow.reaches('completed');
  const job = (await workflow.jobs()).find(({ role }) => role === 'developer');
  const page = await open(amelia, show(workflow, `?job=${job.id}`));
  const log = page.getByRole('log');

  await log.getByText('red done', { exact: true }).waitFor();
  await log.getByText(markup, { exact: true }).waitFor();
  expect(await log.innerText()).not.toMatch(/The very first step|line 1\n/);
  await photograph(page, 'workflow, long');
  await click(log, 'button', /^Show all [\d,]+ lines/);
  expect(await log.innerText()).toMatch(/line 1\n/);
  const [download] = await Promise.all([page.waitForEvent('download'), click(log, 'button', 'Download all')]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('line 25000\n');
  await click(log, 'button', 'Show earlier steps');
  await log.getByText('The very first step.').waitFor();

  await click(page, 'tab', 'Changes');
  await page.getByText('A binary file').waitFor();
  await page.getByRole('button', { name: markup }).waitFor();
  await page.getByRole('button', { name: '1,999,000 more characters' }).waitFor();
  await click(page, 'button', /long\.txt.*\+50,000/);
  await page.getByText('line 1', { exact: true }).waitFor();
  await expect
    .poll(async () => {
      await page.evaluate('scrollTo(0, document.body.scrollHeight)');
      return page.getByText('line 50000', { exact: true }).count();
    })
    .toBe(1);
  expect(await page.locator('main *').count()).toBeLessThan(2_000);
  expect(await page.locator('main img').count()).toBe(0);
});

it('keeps search, filter and page in the address, and starts and cancels in bulk', async () => {
  const [repository, profile] = [amelia.repository(), await amelia.profile()];
  for (let number = 1; number <= 27; number++) {
    const request = { issue_id: `BULK-${number}`, task_title: `Translate page ${number}`, start: false };
    await amelia.api.post('/workflows', { ...request, profile, worktree_path: repository.path });
  }
  const page = await open(amelia, '/workflows');
  const titles = () => page.locator('tbody').getByRole('link').allInnerTexts();

  await page.getByRole('searchbox').fill('TRANSLATE');
  await page.getByText('27 workflows').waitFor();
  await click(page, 'button', 'Older');
  await expect.poll(titles).toEqual(['Translate page 2', 'Translate page 1']);
  await page.reload();
  await expect.poll(titles).toEqual(['Translate page 2', 'Translate page 1']);
  expect(await page.getByRole('searchbox').inputValue()).toBe('TRANSLATE');

  // One worktree runs one workflow at a time.
  await page.getByRole('checkbox', { name: 'Select all' }).check();
  await click(page, 'button', 'Start 2');
  await page.getByRole('alert').getByText('BULK-2').waitFor();
  await page.getByRole('row', { name: /BULK-1.*Needs approval/ }).waitFor();
  await inspect(page, 'workflows, bulk');
  await page
    .getByRole('row', { name: /BULK-1/ })
    .getByRole('checkbox')
    .check();
  await click(page, 'button', 'Cancel 2');
  // The notice is gone after four seconds, so the page itself looks out for it.
  await page.evaluate(() => {
    const look = () => (window.wasTold ||= document.body.textContent.includes('2 workflows cancelled'));
    new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
  });
  await click(page, 'button', 'Cancel 2 workflows');
  await expect.poll(() => page.evaluate(() => window.wasTold)).toBe(true);

  await click(page, 'combobox', 'Status');
  await click(page, 'option', 'Cancelled');
  await page.getByText('2 workflows', { exact: true }).waitFor();
  const phone = await open(amelia, page.url(), { phone: true });
  await phone.getByRole('row', { name: /BULK-1.*Cancelled/ }).waitFor();
  await photograph(phone, 'workflows, phone');
  await page.getByRole('searchbox').fill('nothing like it');
  await click(page, 'button', 'Show all');
  await expect.poll(titles).toHaveLength(25);
  expect(await page.getByRole('searchbox').inputValue()).toBe('');
  await photograph(page, 'workflows');
});
