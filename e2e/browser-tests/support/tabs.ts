import { join } from 'node:path';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import type { Installation } from '../../support/installation.ts';
import { seriousFindings } from './axe.ts';
import { DESKTOP, launchChromium, PHONE } from './browser.ts';

const PATIENCE_MS = 120_000;
/** A test's page is closed before optimising its code has paid off. */
const NO_OPTIMISER = '--js-flags=--no-maglev --no-turbofan';

/** What Chromium itself logs while the server is away. */
export const SERVER_AWAY = [/WebSocket connection to .* failed/, /net::ERR_/];

/** What Chromium itself logs for an answer with this status. */
export const answered = (status: number): RegExp => new RegExp(`responded with a status of ${status}`);

export interface TabOptions extends BrowserContextOptions {
  phone?: boolean;
  /** Signs in by the token URL. */
  token?: string;
  /** Errors in the browser's console that the test brings about on purpose. */
  tolerate?: RegExp[];
}

export type OpenTab = (amelia: Installation, path?: string, options?: TabOptions) => Promise<Page>;

/**
 * One Chromium for a file's tests. Each tab is another visitor, with cookies of their own. A test fails if one of
 * its tabs logs an error, or is left on a page that does not pass `inspect`.
 */
export function browserTabs(): OpenTab {
  let browser: Browser;
  const tabs: Page[] = [];
  const errors: string[] = [];

  beforeAll(async () => void (browser = await launchChromium(NO_OPTIMISER)));
  afterAll(() => browser?.close());
  afterEach(async ({ task }) => {
    try {
      for (const [index, page] of tabs.entries()) {
        if (page.isClosed()) continue;
        if (task.result?.state === 'fail') await photograph(page, `failed ${task.name} ${index}`);
        else await inspect(page);
      }
      expect([...errors], "Errors in the browser's console").toEqual([]);
    } finally {
      await Promise.all(tabs.splice(0).map((page) => page.context().close()));
      errors.length = 0;
    }
  });

  return async (amelia, path = '/', { phone, token, tolerate = [], ...options } = {}) => {
    const baseURL = amelia.urlsOf('api')[0];
    const context = await browser.newContext({
      ...(phone ? PHONE : DESKTOP),
      baseURL,
      // Otherwise axe measures the contrast of what is still fading in.
      reducedMotion: 'reduce',
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const note = (error: string): unknown => tolerate.some((one) => one.test(error)) || errors.push(error);
    context.on(
      'console',
      (message) => message.type() === 'error' && note(`${message.text()} (${message.location().url})`),
    );
    context.on('weberror', (error) => note(error.error().stack ?? error.error().message));
    const page = await context.newPage();
    tabs.push(page);
    const address = new URL(path, baseURL);
    if (token) address.searchParams.set('token', token);
    await page.goto(address.href);
    return page;
  };
}

/** Fails on a serious axe finding, or if the page is wider than its window. With a name, it is photographed too. */
export async function inspect(page: Page, name?: string): Promise<void> {
  if (name) await photograph(page, name);
  expect(await seriousFindings(page), `Accessibility of ${page.url()}`).toEqual([]);
  const width = await page.evaluate<number>('document.documentElement.scrollWidth');
  expect(width, `The width of ${page.url()}`).toBeLessThanOrEqual(page.viewportSize()?.width ?? 0);
}

/** Saves the whole page in the folder AMELIA_TEST_SCREENSHOTS, if that is set. */
export async function photograph(page: Page, name: string): Promise<void> {
  const folder = process.env.AMELIA_TEST_SCREENSHOTS;
  if (folder)
    await page.screenshot({ path: join(folder, `${name.replace(/\W+/g, '-')}.png`), fullPage: true });
}
