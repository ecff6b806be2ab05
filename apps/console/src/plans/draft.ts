import type { PlanDraft } from '@amelia/contracts';
import { listOf } from '../forms/draft.ts';
import { dependenciesField, dependenciesIn } from './dependencies-field.ts';

/** A plan as its form holds it. */
export interface PlanFields {
  goal: string;
  tasks: Record<'title' | 'description' | 'files' | 'verify' | 'depends_on', string>[];
}

export function fieldsOf({ goal, tasks }: PlanDraft): PlanFields {
  return {
    goal,
    tasks: tasks.map((task) => ({
      ...task,
      files: task.files.join('\n'),
      verify: task.verify ?? '',
      depends_on: dependenciesField(task.depends_on),
    })),
  };
}

export function planOf({ goal, tasks }: PlanFields): PlanDraft {
  return {
    goal,
    tasks: tasks.map(({ title, description, files, verify, depends_on }) => ({
      title,
      description,
      files: listOf(files),
      verify: verify.trim() ? verify : null,
      depends_on: dependenciesIn(depends_on),
    })),
  };
}
