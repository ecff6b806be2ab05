import type { Browser, Page } from 'playwright-core';
import { type Figure, median } from '../support/figures.ts';

const AT_MOST = 2;

export interface Destination {
  origin: string;
  path: string;
  /** The page is open once an element that matches the selector has this text, and has been drawn. */
  shows: [selector: string, text: string];
}

interface Comparison {
  name: string;
  large: Destination;
  small: Destination & { name: string };
  /** Without it, the figure is only shown. */
  judged?: boolean;
}

/** The two take turns, so that whatever else the machine does slows both. The first turn fills the browser's cache. */
export async function compareOpening(
  browser: Browser,
  { name, large, small, judged = true }: Comparison,
  rounds: number,
): Promise<Figure> {
  await using context = await browser.newContext();
  const page = await context.newPage();
  const times = { large: [] as number[], small: [] as number[] };
  for (let round = 0; round <= rounds; round++) {
    times.small.push(await openingMs(page, small));
    times.large.push(await openingMs(page, large));
  }
  return {
    name,
    value: median(times.large.slice(1)),
    unit: 'ms',
    baseline: { name: small.name, value: median(times.small.slice(1)) },
    ...(judged && { target: { kind: 'ratio', atMost: AT_MOST } }),
  };
}

/** Timed from within the running console, since its own start would be the same for both and flatter the ratio. */
async function openingMs(page: Page, { origin, path, shows }: Destination): Promise<number> {
  await page.goto(origin);
  await page.getByRole('heading', { name: 'Inbox' }).waitFor();
  return page.evaluate(
    async ([to, selector, text]) => {
      const frame = (): Promise<unknown> => new Promise((resolve) => requestAnimationFrame(resolve));
      const isShown = (): boolean =>
        [...document.querySelectorAll(selector)].some(({ textContent }) => textContent.includes(text));
      await new Promise((resolve) => requestIdleCallback(resolve));
      const start = performance.now();
      history.pushState(null, '', to);
      dispatchEvent(new PopStateEvent('popstate'));
      while (!isShown()) {
        if (performance.now() - start > 30_000) throw new Error(`${to} does not show "${text}"`);
        await frame();
      }
      await frame();
      return performance.now() - start;
    },
    [path, ...shows] as const,
  );
}
