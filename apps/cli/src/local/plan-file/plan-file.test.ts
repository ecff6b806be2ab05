import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LIMITS } from '@amelia/contracts';
import * as fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { loadPlanFile } from './load.ts';
import { readPlanText } from './read.ts';
import { writePlanText } from './write.ts';

const FILE = {
  title: 'Cache the café’s menu',
  details: 'It is slow.',
  plan: {
    goal: 'Read the menu once.',
    tasks: [
      {
        title: 'Add a `cache`',
        description:
          'Keep:\n\n- the dishes\n  - and prices\n\n### Mind\n\n```sh\n# Task 9: no task\n* no bullet\n```',
        files: ['src/__init__.py', 'a, b.ts'],
        verify: 'npm test\nnpm run lint',
      },
      { title: 'Use it', description: 'In the handler.', files: [] },
    ],
  },
};
const CLEAN = writePlanText('TASK-1', FILE);
const FILES = 'Files: `src/__init__.py`, `a, b.ts`';

const folder = mkdtempSync(join(tmpdir(), 'amelia-plans-'));
afterAll(() => rmSync(folder, { recursive: true }));

function load(content) {
  writeFileSync(join(folder, 'plan.md'), content);
  return loadPlanFile(join(folder, 'plan.md'));
}

describe('a plan file', () => {
  it('quotes nothing that needs no quoting', () => expect(CLEAN).not.toContain('>'));

  it.each(
    Object.entries({
      'no change': CLEAN,
      'a BOM and CRLF': `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`,
      'UTF-16': Buffer.from(`\uFEFF${CLEAN}`, 'utf16le'),
      'front matter': `---\ntitle: Other\n# a remark\ntags: [a]\n---\n${CLEAN}`,
      'deeper headings': CLEAN.replace(/^#(?! Task 9)/gm, '##'),
      'higher headings': CLEAN.replace(/^##/gm, '#'),
      'underlined headings': CLEAN.replace(/^## (.*)/gm, '$1\n---'),
      'closed and bold headings': CLEAN.replace(/^## (.*)/gm, '## **$1** ##'),
      'tasks without numbers, under one heading': CLEAN.replace('## Task 1', '## Tasks\n\n## Task 1').replace(
        /^## Task \d/gm,
        '## Task',
      ),
      'no-break spaces': CLEAN.replace(/^(##?) (?!Task 9)/gm, '$1\u00A0'),
      'no space after the marks': CLEAN.replace(/^## /gm, '##'),
      'trailing spaces': CLEAN.replace(/(dishes|Keep:|Goal)$/gm, '$1  '),
      'colour codes': CLEAN.replace(/^(## Task 2.*|Files:)/gm, '\u001B[1;32m$1\u001B[0m'),
      'other bullets': CLEAN.replace('- the', '* the').replace('- and', '+ and'),
      'files as a list': CLEAN.replace(FILES, '**Files:**\n\n* `src/__init__.py` (new)\n* a, b.ts'),
      'files under a heading': CLEAN.replace(FILES, '### Files\n1. src/__init__.py\n2. a, b.ts'),
      'files as an item, not all in backticks': CLEAN.replace(FILES, '- files: src/__init__.py, `a, b.ts`'),
      'rules between the tasks': CLEAN.replaceAll('\n## Task', '\n---\n\n## Task'),
      'a task that is commented out': `${CLEAN}\n<!--\n## Task 3: Later\n\nFiles: x\n-->\n`,
    }),
  )('gives the same plan with %s', async (_name, content) => {
    expect(await load(content)).toEqual(FILE);
  });

  it('keeps the passages that the plan cites', async () => {
    const file = { ...FILE, plan: { ...FILE.plan, sources: ['menu.pdf, page 3', '1. guide.md › Caching'] } };

    expect(await load(writePlanText('TASK-1', file))).toEqual(file);
  });

  it('takes a command in backticks on the line of its label', async () => {
    expect((await load(`${CLEAN}\nVerify: \`make test\`\n`)).plan.tasks[1].verify).toBe('make test');
  });

  it.each([
    ['Depends on: none', []],
    ['- **Depends on:** Task 1.', [1]],
    ['Depends on: the cache of task 1', undefined],
  ])('reads "%s" as the dependencies %j', async (line, numbers) => {
    expect((await load(`${CLEAN}\n${line}\n`)).plan.tasks[1].depends_on).toEqual(numbers);
  });

  it.each([
    ['', 'It has no goal'],
    [`${CLEAN.replace('## Task 2', '## Task 3')}\nDepends on: 1`, 'this is task 2 of the file, not 3'],
    ['## Goal\n\nSomething.', 'The plan has no tasks.'],
    [`${CLEAN}\n## Clean up\n`, /Line \d+: the heading "Clean up" is no task. Write it as "Task 3: TITLE"/],
    [CLEAN.replace('## Task 2: Use it', '**Use it**\n\nFiles: b'), /Line \d+: this task has "Files:" twice/],
    [`${CLEAN}\nVerify: remove all files and look`, /Line \d+: "Verify:" takes one shell command/],
    [CLEAN.replace('It is slow.', '## Task 0: First'), 'Line 3: this task stands above the goal'],
    [CLEAN.replace('lint\n```', 'lint'), 'Line 27: this code block is not closed'],
    [
      `${CLEAN.replace('lint\n```', 'lint')}\nVerify:\n\n\`\`\`sh\ntrue\n\`\`\`\n`,
      'Line 27: this code block is not closed',
    ],
    [CLEAN.replace('src/', '../'), 'outside the repository'],
    [Buffer.from(CLEAN, 'latin1'), 'It is not text in UTF-8'],
    [' '.repeat(LIMITS.planFileBytes + 1), 'It is larger than 512 KiB'],
  ])('is refused with its name and the cause (%#)', async (content, cause) => {
    const loading = load(content);
    await expect(loading).rejects.toThrow(cause);
    await expect(loading).rejects.toThrow('plan.md cannot be used');
  });

  it('is read back as the plan that was written, whatever its texts hold', async () => {
    const piece = fc.constantFrom(
      ...[
        '## Goal',
        '## Task 2: x',
        '## Tasks',
        '## Sources',
        '# x',
        '### y',
        '#',
        'Files: a',
        'Verify:',
        '```',
        '~~~',
        '`',
        '---',
        '===',
        '<!--',
        '-->',
      ],
      ...[
        '<pre>',
        '> ',
        '* ',
        '- ',
        '1. ',
        '**',
        '\\',
        ',',
        'none',
        'é😀',
        '[a]: b',
        ' ',
        '    ',
        '\t',
        '\n',
        '\n',
        '\n\n',
      ],
    );
    const text = fc
      .array(piece, { minLength: 1, maxLength: 8 })
      .map((pieces) => pieces.join('').trim())
      .filter(Boolean);
    const line = text.map((one) => one.replace(/\s+/g, ' '));
    const task = fc.record(
      {
        title: line,
        description: text,
        files: fc.array(line, { maxLength: 2 }),
        verify: text,
        depends_on: fc.array(fc.integer({ min: 1, max: 50 }), { maxLength: 2 }),
      },
      { requiredKeys: ['title', 'description', 'files'] },
    );
    const plan = fc.record({ goal: text, tasks: fc.array(task, { minLength: 1, maxLength: 3 }) });
    await fc.assert(
      fc.asyncProperty(fc.record({ title: line, details: text, plan }), async (file) => {
        expect(readPlanText(writePlanText('task', file))).toEqual(file);
      }),
      { seed: 7, numRuns: 100 },
    );
  });
});
