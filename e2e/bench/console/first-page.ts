import { gzipSync } from 'node:zlib';
import type { Browser } from 'playwright-core';
import type { Figure } from '../support/figures.ts';

const UNDER_BYTES = 450_000;

/** Every script that a browser with an empty cache asks for, until the page is shown and the network is quiet. */
export async function firstPageScripts(browser: Browser, url: string, name: string): Promise<Figure> {
  await using context = await browser.newContext();
  const page = await context.newPage();
  const bodies: Promise<Buffer>[] = [];
  page.on('response', (response) => {
    if (response.headers()['content-type']?.includes('javascript')) bodies.push(response.body());
  });
  await page.goto(url, { waitUntil: 'networkidle' });
  await page.getByRole('heading', { level: 1 }).waitFor();

  const value = (await Promise.all(bodies)).reduce((bytes, body) => bytes + gzipSync(body).length, 0);
  return {
    name: `Scripts of ${name}, gzipped`,
    value,
    unit: 'bytes',
    target: { kind: 'size', under: UNDER_BYTES },
  };
}
