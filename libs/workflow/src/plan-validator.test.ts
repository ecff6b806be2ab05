import { LIMITS } from '@amelia/contracts';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { planMarkdown } from './plan-markdown.ts';
import { validatePlan } from './plan-validator.ts';
import { planWith } from './testing/play.ts';

const task = { title: 'Port the module', description: 'Use the new API.', files: ['src/auth.ts'] };
const problemsOf = (...tasks) => validatePlan({ goal: 'Port it', tasks });

describe('the plan validator', () => {
  it.each(['src/a.ts', './a b/ü.ts', 'src/../README.md', '..hidden', '.github/ci.yml', '~notes.md', 'docs/'])(
    'accepts the path %s',
    (path) => expect(problemsOf({ ...task, files: [path] })).toEqual([]),
  );

  it.each(['../x', 'a/../../x', '/etc/passwd', '~/.ssh/id', 'C:\\x', '..\\x', ' ../x', '..'])(
    'refuses %s as outside the repository',
    (path) =>
      expect(problemsOf({ ...task, files: [path] })).toEqual([
        expect.stringMatching(/^Task 1 .* outside the repository/),
      ]),
  );

  it.each([
    ['no tasks', [], /no tasks/],
    ['an empty title', [{ ...task, title: ' \n' }], /Task 1 has an empty title/],
    ['an empty description', [{ ...task, description: '' }], /Task 1 has an empty description/],
    ['a duplicate', [task, { ...task, title: ' port  the MODULE' }], /Task 2 is a duplicate: task 1/],
    ["a path in git's folder", [{ ...task, files: ['.GIT/hooks/pre-commit'] }], /belongs to git/],
    ['an empty path', [{ ...task, files: [''] }], /empty path/],
    ['a command that hides a part of itself', [{ ...task, verify: 'rm -r x\rnpm test' }], /invisible/],
    ['too many tasks', Array(LIMITS.planTasks + 1).fill(task), /at most 50/],
    ['too much text', [{ ...task, description: 'x'.repeat(LIMITS.planChars) }], /longer than/],
  ])('sends back a plan with %s', (_, tasks, reason) => {
    expect(problemsOf(...tasks)).toEqual([expect.stringMatching(reason)]);
  });

  it.each([
    [
      [[], [0, 3]],
      'Task 2 depends on tasks 0, 3, which the plan does not have; its tasks are numbered from 1 to 2.',
    ],
    [[[], [2]], 'Task 2 depends on itself; name only earlier tasks.'],
    [
      [[2], [1]],
      expect.stringMatching(/^Task 1 depends on the later task 2; put each task after all that it needs/),
    ],
  ])('sends back the dependencies %j', (dependencies, reason) => {
    expect(validatePlan(planWith(...dependencies))).toEqual([reason]);
  });

  it('names exactly the tasks that depend on anything but earlier ones', async () => {
    const numbers = fc.array(fc.oneof(fc.integer({ min: -1, max: 6 }), fc.maxSafeInteger()), {
      maxLength: 2,
    });
    await fc.assert(
      fc.property(fc.array(fc.option(numbers), { minLength: 1, maxLength: 5 }), (dependencies) => {
        const faulty = dependencies.flatMap((named, index) =>
          named?.some((one) => one < 1 || one > index) ? index + 1 : [],
        );
        const blamed = validatePlan(planWith(...dependencies)).map((problem) =>
          Number(/^Task (\d+) depends/.exec(problem)[1]),
        );
        expect([...new Set(blamed)]).toEqual(faulty);
      }),
      { seed: 9, numRuns: 500 },
    );
  });

  it('accepts a path only if it stays in the repository and out of its git folder', async () => {
    const paths = fc.array(fc.constantFrom('..', '.', '', 'a', '.git', '.Git', '..a'), { minLength: 1 });
    await fc.assert(
      fc.property(paths, fc.constantFrom('/', '\\'), (parts, separator) => {
        if (problemsOf({ ...task, files: [parts.join(separator)] }).length > 0) return;
        const resolved = new URL(`file:///repository/${parts.filter(Boolean).join('/')}`).pathname;
        expect(resolved).toMatch(/^\/repository(\/|$)/);
        expect(resolved).not.toMatch(/\/\.git(\/|$)/i);
      }),
      { seed: 9, numRuns: 500 },
    );
  });

  it('gives every reason at once', () => {
    expect(validatePlan({ goal: '', tasks: [{ title: '', description: '', files: ['/x'] }] })).toHaveLength(
      4,
    );
  });
});

it('keeps a verify command inside its code block, whatever backticks it has', () => {
  expect(planMarkdown({ goal: 'Port it', tasks: [{ ...task, verify: 'echo ```' }] })).toBe(
    '## Goal\n\nPort it\n\n## Task 1: Port the module\n\nUse the new API.\n\nFiles: `src/auth.ts`\n\nVerify:\n\n````sh\necho ```\n````\n',
  );
});
