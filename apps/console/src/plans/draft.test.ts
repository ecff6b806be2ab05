import { expect, it } from 'vitest';
import { fieldsOf, planOf } from './draft.ts';

it('passes a plan through its form unchanged, with what each task needs', () => {
  const tasks = [undefined, [], [1, 2]].map((depends_on, index) => ({
    title: `Part ${index + 1}`,
    description: 'Write it.',
    files: ['a.ts', 'b c.ts'],
    verify: index > 0 ? 'npm test' : null,
    depends_on,
  }));
  expect(planOf(fieldsOf({ goal: 'All parts', tasks }))).toEqual({ goal: 'All parts', tasks });
});
