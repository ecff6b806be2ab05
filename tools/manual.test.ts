import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { expect, it } from 'vitest';

const root = join(import.meta.dirname, '..');
const MANUAL = readdirSync(join(root, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];

/** As GitHub makes it. */
function anchorOf(heading) {
  const text = descendants(heading).map(({ value }) => value ?? '');
  return text
    .join('')
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}

function read(page) {
  const options = { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] };
  const nodes = descendants(fromMarkdown(readFileSync(join(root, page), 'utf8'), options));
  const links = nodes
    .filter(({ url }) => url !== undefined && !/^[a-z]+:/.test(url))
    .map(({ url }) => {
      const [path, anchor] = url.split('#');
      return { page, url, anchor, target: path ? join(dirname(page), path) : page };
    });
  return { links, anchors: nodes.filter(({ type }) => type === 'heading').map(anchorOf) };
}

const pages = new Map(['README.md', 'e2e/cluster/README.md', ...MANUAL].map((page) => [page, read(page)]));
const links = [...pages.values()].flatMap((page) => page.links);
const named = ({ page, url }) => `${page}: ${url}`;

it('links only to files that exist', () => {
  expect(links.filter(({ target }) => !existsSync(join(root, target))).map(named)).toEqual([]);
});

it('links only to headings that exist', () => {
  const lost = links.filter(({ target, anchor }) => anchor && !pages.get(target)?.anchors.includes(anchor));
  expect(lost.map(named)).toEqual([]);
});

it('leads from the README to every page', () => {
  const listed = pages.get('README.md').links.map(({ target }) => target);
  expect(MANUAL.filter((page) => !listed.includes(page))).toEqual([]);
});
