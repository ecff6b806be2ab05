import type { PlanTask } from '@amelia/contracts';
import { type Change, diffArrays, diffWordsWithSpace } from 'diff';

// The time that a diff takes grows with the square of its changes.
const MOST_CHANGED_WORDS = 600;

/** A task that is new has no `before`, and one that was dropped no `after`. */
export interface TaskPair {
  before?: PlanTask;
  after?: PlanTask;
}

/** Tasks are told by their titles. Where some make way for others in the same place, they were rewritten. */
export function pairTasks(before: PlanTask[], after: PlanTask[]): TaskPair[] {
  const [olds, news] = [[...before], [...after]];
  const pairs: TaskPair[] = [];
  let replaceable: TaskPair[] = [];
  for (const { added, removed, count } of diffArrays(titlesOf(before), titlesOf(after))) {
    if (removed) {
      replaceable = olds.splice(0, count).map((task) => ({ before: task }));
      pairs.push(...replaceable);
    } else if (added) {
      for (const task of news.splice(0, count)) {
        const replaced = replaceable.shift();
        if (replaced) replaced.after = task;
        else pairs.push({ after: task });
      }
    } else {
      replaceable = [];
      pairs.push(...news.splice(0, count).map((task) => ({ before: olds.shift(), after: task })));
    }
  }
  return pairs;
}

function titlesOf(tasks: PlanTask[]): string[] {
  return tasks.map(({ title }) => title);
}

export function isUnchanged({ before, after }: TaskPair): boolean {
  const content = (task?: PlanTask): string =>
    JSON.stringify(
      task && [task.title, task.description, task.files, task.verify || null, task.depends_on ?? null],
    );
  return content(before) === content(after);
}

type Words = Pick<Change, 'value' | 'added' | 'removed'>;

/** Texts that have little in common are shown one after the other, since a weave of the two cannot be read. */
export function compareWords(before: string, after: string): Words[] {
  const changes = diffWordsWithSpace(before, after, { maxEditLength: MOST_CHANGED_WORDS }) ?? [];
  const kept = changes.filter(({ added, removed }) => !added && !removed);
  const keptChars = kept.reduce((sum, { value }) => sum + value.length, 0);
  if (changes.length > 0 && keptChars >= Math.min(before.length, after.length) / 2) return changes;
  return [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ].filter(({ value }) => value);
}
