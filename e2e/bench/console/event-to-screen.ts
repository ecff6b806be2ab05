import { bash, say, workflowScript } from '@amelia/scripted-model';
import type { Browser } from 'playwright-core';
import { type Figure, median } from '../support/figures.ts';
import { EventSocket } from '../../support/event-socket.ts';
import { eventually } from '../../support/eventually.ts';
import type { Installation } from '../../support/installation.ts';

const MODEL_DELAY_MS = 250;
const TWO_FRAMES_MS = 2_000 / 60;
const AT_MOST = 3;

/** Both times start at the event's own timestamp, which is taken in the transaction that stores it. */
export async function eventToScreen(
  browser: Browser,
  amelia: Installation,
  steps: number,
): Promise<Figure[]> {
  const command = (step: number): string => `echo step-${step}.`;
  const watched = Promise.withResolvers<void>();
  amelia.model.script = workflowScript({
    async developer({ step }) {
      await watched.promise;
      return { ...(step < steps ? bash(command(step)) : say('Done.')), delayMs: MODEL_DELAY_MS };
    },
  });
  const workflow = await amelia.workflow(amelia.repository());
  await workflow.approvePlan();

  using bare = await EventSocket.open(amelia.urlsOf('events')[0] ?? '');
  const heardAt = new Map<string, number>();
  bare.socket.on('message', () => {
    const message = bare.messages.at(-1);
    if (message?.type === 'event') heardAt.set(message.payload.id, Date.now());
  });
  await using context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(`${amelia.urlsOf('api')[0]}/workflows/${workflow.id}/show`);
  await page.getByRole('log').getByText('Instructions').last().waitFor();
  const drawn = await page.evaluateHandle(watchDrawing);
  watched.resolve();
  await eventually(
    'the last step',
    () => bare.events.some(({ message }) => message === 'Done.'),
    steps * 5_000,
  );
  const { line, transcript } = await drawn.jsonValue();
  await workflow.reaches('completed');

  const calls = bare.events.filter(({ message }) => message.includes('echo step-'));
  const delay = (timeOf: (id: string, step: number) => number | undefined): number =>
    median(calls.map(({ id, timestamp }, step) => (timeOf(id, step) ?? Infinity) - Date.parse(timestamp)));
  const baseline = { name: 'a bare client', value: delay((id) => heardAt.get(id)) };
  const atMost = Math.max(AT_MOST, Math.floor(10 * (1 + TWO_FRAMES_MS / baseline.value)) / 10);
  return [
    {
      name: 'From an event to the screen',
      value: delay((_, step) => line[step]),
      unit: 'ms',
      baseline,
      target: { kind: 'ratio', atMost },
    },
    {
      name: 'From that event to its whole entry',
      value: delay((_, step) => transcript[step]),
      unit: 'ms',
      baseline,
    },
  ];
}

/** Runs in the page. For each step, it notes when the frame that first shows it has been drawn. */
function watchDrawing(): Record<'line' | 'transcript', Record<number, number>> {
  const watch = (selector: string): Record<number, number> => {
    const element = document.querySelector(selector);
    if (!element) throw new Error(`The page has no ${selector}`);
    const times: Record<number, number> = {};
    new MutationObserver(() => {
      const step = Number([...element.textContent.matchAll(/step-(\d+)\./g)].at(-1)?.[1]);
      // A task that is queued within a frame runs once that frame is painted.
      requestAnimationFrame(() => setTimeout(() => (times[step] ??= Date.now())));
    }).observe(element, { subtree: true, childList: true, characterData: true });
    return times;
  };
  return { line: watch('[aria-label="Latest event"]'), transcript: watch('[role="log"]') };
}
