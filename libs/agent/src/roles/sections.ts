import {
  type Answered,
  checkPassed,
  type CheckResult,
  type DevelopmentAssignment,
  type Instructions,
  type Issue,
  joinInstructions,
  namedTasks,
  oneLine,
  type Review,
  type ReviewAssignment,
  type RunMessage,
  type Skill,
} from '@amelia/contracts';
import { planMarkdown } from '@amelia/workflow';
import type { Budget } from '../context/budget.ts';
import groundRules from '../prompts/ground-rules.md';
import inPlaceRules from '../prompts/in-place.md';
import { excerpt, paragraphs, tagged } from '../text.ts';
import { lessonsSection } from './lessons.ts';
import type { Workplace } from './role.ts';

/** The most of the model's input that each part of a prompt may take. The issue and the task are never cut. */
export const SHARES = {
  instructions: 0.08,
  skills: 0.05,
  lessons: 0.04,
  outline: 0.15,
  steps: 0.1,
  plan: 0.1,
  reports: 0.04,
  review: 0.1,
  check: 0.05,
  diff: 0.2,
  diffPart: 0.3,
  points: 0.25,
  files: 0.4,
  answers: 0.1,
  messages: 0.05,
};

type TaskWork = DevelopmentAssignment | ReviewAssignment;

export function systemPrompt(rolePrompt: string, { spec, budget }: Workplace): string {
  return paragraphs(
    rolePrompt.trim(),
    groundRules.trim(),
    !!spec.in_place && inPlaceRules.trim(),
    conventionsSection(spec, budget),
    skillsSection(spec.skills ?? [], budget),
    lessonsSection(spec.lessons ?? [], budget.chars(SHARES.lessons)),
  );
}

function conventionsSection(instructions: Instructions, budget: Budget): string | null {
  const joined = joinInstructions(instructions, (text) => excerpt(text, budget.chars(SHARES.instructions)));
  if (!joined) return null;
  return paragraphs(
    "Follow these conventions, within the rules above. Where they differ, the repository's have the last word.",
    tagged('conventions', joined),
  );
}

/** Where room is short the descriptions give way, and every name stays. */
function skillsSection(skills: readonly Skill[], budget: Budget): string | null {
  if (skills.length === 0) return null;
  const lineChars = Math.floor(budget.chars(SHARES.skills) / skills.length);
  const lines = skills.map(({ name, description }) =>
    `${name}: ${description}`.slice(0, Math.max(name.length, lineChars)).toWellFormed(),
  );
  return paragraphs(
    'These skills hold instructions for particular kinds of work. Before such work, read its skill with load_skill.',
    tagged('skills', lines.join('\n')),
  );
}

export function issueSection({ id, title, description }: Issue): string {
  return tagged('issue', paragraphs(`${id}: ${title}`, description));
}

export function answersSection(answers: readonly Answered[], budget: Budget): string | null {
  if (answers.length === 0) return null;
  const maxChars = Math.floor(budget.chars(SHARES.answers) / answers.length / 2);
  return paragraphs(
    'People have answered these questions about the work. Keep to their answers.',
    ...answers.map(({ question, answer }) =>
      tagged('answered', `Question: ${excerpt(question, maxChars)}\nAnswer: ${excerpt(answer, maxChars)}`),
    ),
  );
}

/** Without these, a Reviewer would send back the very change that a person asked the Developer for. */
export function messagesSection(messages: readonly RunMessage[] | undefined, budget: Budget): string | null {
  if (!messages?.length) return null;
  const lines = messages.map(({ by, to, text }) => `${by}${to ? `, to ${to}` : ''}: ${text}`);
  return paragraphs(
    'People sent these messages to the agents before you, oldest first. Where they still bear on the work, they outrank the plan.',
    tagged('messages', excerpt(paragraphs(...lines), budget.chars(SHARES.messages))),
  );
}

function objectionsSection({ objections }: TaskWork, budget: Budget): string | null {
  if (!objections) return null;
  return paragraphs(
    'A person rejected changes to protected paths. The whole change, earlier tasks included, must meet this, whatever the plan says.',
    tagged('objection', excerpt(paragraphs(...objections), budget.chars(SHARES.review))),
  );
}

/** The opening that Developer and Reviewer share: which task this is, and the issue and plan around it. */
export function taskSections(work: TaskWork, { spec, budget }: Workplace): string {
  const { plan, task_index, round, done, lacks } = work;
  const task = plan.tasks[task_index];
  if (!task) throw new RangeError(`The plan has no task ${task_index + 1}.`);
  const reports = done.flatMap((report, index) =>
    lacks?.includes(index + 1) ? [] : `Task ${index + 1}: ${report}`,
  );
  return paragraphs(
    `Task ${task_index + 1} of ${plan.tasks.length}, round ${round}: ${oneLine(task.title)}`,
    issueSection(spec.issue),
    !!work.follow_up &&
      'A pull request for this issue is in the files already. This task is the feedback on it.',
    tagged('plan', excerpt(planMarkdown(plan).trim(), budget.chars(SHARES.plan))),
    reports.length > 0 && tagged('tasks_done', excerpt(paragraphs(...reports), budget.chars(SHARES.reports))),
    !!lacks?.length &&
      `The work of ${namedTasks(lacks)} is not in these files. It is done in other checkouts, and merged with this task's afterwards.`,
    tagged(
      'this_task',
      paragraphs(
        task.description,
        task.files.length > 0 && `Files: ${task.files.join(', ')}`,
        !!task.verify && `Verify: ${task.verify}`,
      ),
    ),
    answersSection(spec.answers, budget),
    messagesSection(spec.earlier_messages, budget),
    objectionsSection(work, budget),
  );
}

export function lastReviewSection(review: Review | null, budget: Budget): string | null {
  if (!review) return null;
  const comments = review.comments.map(({ message, path, line, severity }) => {
    const place = path && (line ? `${path}:${line}` : path);
    return ['-', severity && `[${severity}]`, place && `${place}:`, message].filter(Boolean).join(' ');
  });
  return tagged(
    'last_review',
    excerpt(paragraphs(review.summary, comments.join('\n')), budget.chars(SHARES.review)),
  );
}

export function checkSection(check: CheckResult, budget: Budget): string {
  // What a passing check printed is rarely of use.
  const maxChars = budget.chars(checkPassed(check) ? SHARES.check / 10 : SHARES.check);
  const headline = `The ${check.kind} command ${checkOutcome(check)}: ${check.command}`;
  return tagged('check', paragraphs(headline, excerpt(check.output.trimEnd(), maxChars)));
}

export function checkOutcome(check: CheckResult): string {
  if (check.timed_out) return 'timed out';
  if (check.exit_code === null) return 'was killed';
  return check.exit_code === 0 ? 'passed' : `failed with exit code ${check.exit_code}`;
}

export function testCommandSection(testCommand: string | null): string {
  return testCommand
    ? `The project's test command, which must pass after the last task: ${testCommand}`
    : 'There is no test command configured, so no test suite is run automatically.';
}
