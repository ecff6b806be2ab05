import { LIMITS, namedTasks, type PlanDraft, type PlanTask } from '@amelia/contracts';

const NUMBERS_NAMED = 10;

/** Says what is wrong with a plan, in words that its author can act on. An empty list accepts it. */
export function validatePlan(plan: PlanDraft): string[] {
  if (plan.tasks.length > LIMITS.planTasks) {
    return [`The plan has ${plan.tasks.length} tasks. Use at most ${LIMITS.planTasks}.`];
  }
  if (JSON.stringify(plan).length > LIMITS.planChars) {
    return [`The plan is longer than ${LIMITS.planChars} characters. Say it more briefly.`];
  }
  const problems: string[] = [];
  if (isBlank(plan.goal)) problems.push('The goal is empty.');
  if (plan.tasks.length === 0) problems.push('The plan has no tasks.');

  const titles = plan.tasks.map((task) => task.title.normalize().trim().replace(/\s+/g, ' ').toLowerCase());
  plan.tasks.forEach((task, index) => {
    const found = [...taskProblems(task), ...dependencyProblems(plan, index + 1)];
    const twin = titles.indexOf(titles[index] ?? '');
    if (twin < index && !isBlank(task.title))
      found.push(`is a duplicate: task ${twin + 1} has the same title`);
    problems.push(...found.map((problem) => `Task ${index + 1} ${problem}.`));
  });
  return problems;
}

function taskProblems({ title, description, files, verify }: PlanTask): string[] {
  const problems = files.flatMap((path) => pathProblem(path) ?? []);
  if (isBlank(title)) problems.push('has an empty title');
  if (title.length > LIMITS.titleChars) problems.push(`has a title over ${LIMITS.titleChars} characters`);
  if (isBlank(description)) problems.push('has an empty description');
  if (verify && verify.length > LIMITS.commandChars) {
    problems.push(`has a verify command over ${LIMITS.commandChars} characters`);
  }
  // The approver must be able to read exactly what will run.
  if (verify && /[^\P{C}\n\t]/u.test(verify)) problems.push('has invisible characters in its verify command');
  return problems;
}

/** A cycle always has a reference to a later task, so refusing those refuses it too. */
function dependencyProblems({ tasks }: PlanDraft, own: number): string[] {
  const named = [...new Set(tasks[own - 1]?.depends_on)];
  const unknown = named.filter((number) => !tasks[number - 1]).slice(0, NUMBERS_NAMED);
  const later = named.filter((number) => number > own && tasks[number - 1]);
  return [
    unknown.length > 0 &&
      `depends on ${namedTasks(unknown)}, which the plan does not have; its tasks are numbered from 1 to ${tasks.length}`,
    named.includes(own) && 'depends on itself; name only earlier tasks',
    later.length > 0 &&
      `depends on the later ${namedTasks(later)}; put each task after all that it needs, and make one task of those that need each other`,
  ].filter((problem) => problem !== false);
}

function pathProblem(path: string): string | null {
  if (isBlank(path)) return 'names an empty path';
  const quoted = JSON.stringify(path.slice(0, 200));
  if (/\p{Cc}/u.test(path)) return `names ${quoted}, which has control characters`;
  const parts = path.trim().split(/[\\/]/);
  if (/^([\\/]|~([\\/]|$)|[a-z]:[\\/])/i.test(path.trim()) || climbsOut(parts)) {
    return `names ${quoted}, which is outside the repository; give paths relative to its root`;
  }
  return parts.some((part) => part.toLowerCase() === '.git') ? `names ${quoted}, which belongs to git` : null;
}

function climbsOut(parts: string[]): boolean {
  let depth = 0;
  for (const part of parts) {
    if (part === '..') depth -= 1;
    else if (part !== '.' && part !== '') depth += 1;
    if (depth < 0) return true;
  }
  return false;
}

function isBlank(text: string): boolean {
  return text.trim() === '';
}
