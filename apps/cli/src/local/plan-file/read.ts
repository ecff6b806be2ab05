import type { PlanDraft, PlanTask } from '@amelia/contracts';
import { isBlank, type Line, outline, PlanSyntaxError } from './outline.ts';
import { taskFields } from './task-fields.ts';

export interface PlanFile {
  /** Of the task. It may be empty. */
  title: string;
  /** What stands between the title and the goal. */
  details: string;
  plan: PlanDraft;
}

type Heading = Extract<Line, { kind: 'heading' }>;

interface Section {
  heading: Heading;
  lines: Line[];
}

const GOAL = /^[*_]{0,2}goal[*_:]*$/i;
const TASK_LIST = /^[*_]{0,2}tasks[*_:]*$/i;
const SOURCES = /^[*_]{0,2}sources[*_:]*$/i;
const TASK = /^task(?: #?\d+[a-z]?(?: ?[:.)–—]| -|$| )| ?:) ?(.*)$/is;
const TITLE_PREFIX = /^plan for [\w-]+: ?/i;
const RULE = /^ {0,3}([-*_])(?: *\1){2,} *$/;
/** Of the goal's and the tasks' headings, as Amelia writes them. */
const USUAL_DEPTH = 2;

/** Throws a `PlanSyntaxError` where a guess might lose or misread a part of the file. */
export function readPlanText(text: string): PlanFile {
  const lines = outline(text);
  const sources = takeSources(lines);
  const { preamble, goal, tasks } = sectionsOf(lines);
  if (!goal)
    throw new PlanSyntaxError(null, 'It has no goal. Put one above the tasks, under the heading "## Goal".');
  const planned = tasks.map(taskOf);
  if (planned.some(({ depends_on }) => depends_on?.length)) tasks.forEach(requireOwnNumber);
  const first = preamble.find((line) => !isBlank(line));
  const title = first?.kind === 'heading' ? first : null;
  return {
    title: title?.title.replace(TITLE_PREFIX, '') ?? '',
    details: prose(
      preamble.filter((line) => line !== title),
      goal.heading,
    ),
    plan: {
      goal: prose(goal.lines, goal.heading),
      tasks: planned,
      ...(sources.length > 0 && { sources }),
    },
  };
}

/** The list under a heading of its own, after the last task. */
function takeSources(lines: Line[]): string[] {
  const headings = lines.filter((line) => line.kind === 'heading');
  const [last, lastTask] = [headings.at(-1), headings.findLast((one) => taskTitle(one) !== undefined)];
  if (!last || !lastTask || !SOURCES.test(last.title) || last.depth > lastTask.depth) return [];
  return withoutClosingRule(lines.splice(lines.indexOf(last)).slice(1))
    .filter((line) => !isBlank(line))
    .map(({ text }) => text.replace(/^\s*(?:[-•]|\d+[.)])\s+/, ''));
}

function sectionsOf(lines: Line[]): { preamble: Line[]; goal: Section | null; tasks: Section[] } {
  const preamble: Line[] = [];
  const tasks: Section[] = [];
  let goal: Section | null = null;
  for (const line of lines) {
    const current: Section | null = tasks.at(-1) ?? goal;
    if (line.kind !== 'heading') (current?.lines ?? preamble).push(line);
    else if (!current && GOAL.test(line.title)) goal = { heading: line, lines: [] };
    else if (!current) preamble.push(line);
    else if (taskTitle(line) !== undefined) tasks.push({ heading: line, lines: [] });
    else if (tasks.length === 0 && TASK_LIST.test(line.title)) continue;
    else if (line.depth > current.heading.depth) current.lines.push(line);
    else {
      throw new PlanSyntaxError(
        line,
        `the heading "${line.title}" is no task. Write it as "Task ${tasks.length + 1}: TITLE", or give it more # to make it a part of what is above.`,
      );
    }
  }
  const early = preamble.findLast((line) => line.kind === 'heading' && /^task \d+:/i.test(line.title));
  if (goal && early) throw new PlanSyntaxError(early, 'this task stands above the goal. Move it below.');
  return { preamble, goal, tasks };
}

function taskTitle({ title }: Heading): string | undefined {
  return TASK.exec(title.replace(/^(\*\*|__)(task\b.*?)\1/i, '$2'))?.[1]?.trim();
}

/** A dependency is a place in the file, which a reader would take for the number in a heading. */
function requireOwnNumber({ heading }: Section, index: number): void {
  const number = /^[*_]*task #?(\d+)/i.exec(heading.title)?.[1];
  if (number === undefined || Number(number) === index + 1) return;
  throw new PlanSyntaxError(
    heading,
    `this is task ${index + 1} of the file, not ${number}. Number the tasks in order, and "Depends on:" with them.`,
  );
}

function taskOf({ heading, lines }: Section): PlanTask {
  const { rest, files, verify, depends_on } = taskFields(withoutClosingRule(lines));
  return {
    title: taskTitle(heading) ?? '',
    description: prose(rest, heading),
    files,
    ...(verify && { verify }),
    ...(depends_on && { depends_on }),
  };
}

/** Text that is one quotation from end to end is taken as it stands inside it. */
function prose(lines: Line[], { depth }: Heading): string {
  const texts = withoutClosingRule(lines).map((line) =>
    line.kind === 'heading'
      ? `${'#'.repeat(Math.min(6, Math.max(1, line.depth - depth + USUAL_DEPTH)))} ${line.title}`
      : line.text,
  );
  const text = texts.join('\n').trim();
  const quoted = text.split('\n');
  return quoted.every((line) => line.startsWith('>'))
    ? quoted.map((line) => line.replace(/^> ?/, '')).join('\n')
    : text;
}

function withoutClosingRule(lines: Line[]): Line[] {
  return lines.slice(0, lines.findLastIndex((line) => !isBlank(line) && !RULE.test(line.text)) + 1);
}
