import { bash, say, workflowScript } from '@amelia/scripted-model';
import type { Browser } from 'playwright-core';
import { type Database, onEachDatabase, short } from '../support/benchmark.ts';
import type { Figure } from '../support/figures.ts';
import { launchChromium } from '../../browser-tests/support/browser.ts';
import { inDatabase } from '../../support/database.ts';
import { Installation } from '../../support/installation.ts';
import { copyStep, copyWorkflow } from './bulk.ts';
import { eventToScreen } from './event-to-screen.ts';
import { firstPageScripts } from './first-page.ts';
import { compareOpening, type Destination } from './opening.ts';

const SMALL = { steps: 10, workflows: 20 };
const REPORT = 'That was the last step.';

const { large, rounds, events } = short
  ? { large: { steps: 5_000, workflows: 10_000 }, rounds: 1, events: 8 }
  : { large: { steps: 5_000, workflows: 100_000 }, rounds: 9, events: 60 };

await onEachDatabase('The console', async (layout) => {
  await using browser = await launchChromium();
  return await measure(browser, layout);
});

async function measure(browser: Browser, layout: Database): Promise<Figure[]> {
  await using few = await Installation.start({ layout });
  await using many = await Installation.start({ layout });
  const [origin = ''] = few.urlsOf('api');
  const firstSteps = await firstPageScripts(browser, origin, 'an empty install');
  const [smallPages, largePages] = await Promise.all([fill(few, SMALL), fill(many, large)]);
  const compare = (page: keyof Pages, name: string, baseline: string): Promise<Figure> => {
    const small = { ...smallPages[page], name: baseline };
    return compareOpening(
      browser,
      { name, large: largePages[page], small, judged: page !== 'search' },
      rounds,
    );
  };
  const workflows = `${large.workflows.toLocaleString('en')} workflows`;
  return [
    firstSteps,
    await firstPageScripts(browser, origin, 'the inbox'),
    await compare('transcript', `Opening ${large.steps.toLocaleString('en')} steps`, `${SMALL.steps} steps`),
    await compare('list', `Opening a list of ${workflows}`, `${SMALL.workflows} workflows`),
    await compare('search', `Finding the oldest of ${workflows}`, `${SMALL.workflows} workflows`),
    ...(await eventToScreen(browser, many, events)),
  ];
}

type Pages = Record<'transcript' | 'list' | 'search', Destination>;

/** One real workflow is run. Its steps and its row are then copied in the database, since running so many would take hours. */
async function fill(amelia: Installation, size: typeof SMALL): Promise<Pages> {
  const step = { ...bash('seq 40'), text: 'I will **count** once more, to see what `seq` prints.' };
  amelia.model.script = workflowScript({
    developer: [step, say(REPORT)],
    reviewer: [{ fault: { kind: 'silence' } }],
  });
  const workflow = await amelia.workflow(amelia.repository());
  await workflow.approvePlan();
  await workflow.reaches('reviewing');
  await workflow.act('cancel');
  const job = (await workflow.jobs()).find(({ role }) => role === 'developer');
  if (!job) throw new Error('No Developer has run');
  await inDatabase(amelia, async (sql) => {
    await copyStep(sql, job.id, size.steps - 2);
    await copyWorkflow(sql, workflow.id, size.workflows - 1);
    // What either database does by itself before long.
    await sql.query('VACUUM ANALYZE');
  });

  const [origin = ''] = amelia.urlsOf('api');
  const search = new URLSearchParams({ filter: JSON.stringify({ search: 'task-1' }) });
  return {
    transcript: {
      origin,
      path: `/workflows/${workflow.id}/show?job=${job.id}`,
      shows: ['[role="log"]', REPORT],
    },
    list: { origin, path: '/workflows', shows: ['tbody', `COPY-${size.workflows - 1}`] },
    search: { origin, path: `/workflows?${search}`, shows: ['tbody', 'TASK-1'] },
  };
}
