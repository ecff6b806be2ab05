import { type PlanDraft, type PlanTask, statedDependencies } from '@amelia/contracts';

export function planMarkdown(plan: PlanDraft): string {
  return [`## Goal\n\n${plan.goal.trim()}`, ...plan.tasks.map(taskMarkdown)].join('\n\n') + '\n';
}

function taskMarkdown(task: PlanTask, index: number): string {
  const { title, description, files, verify } = task;
  const dependencies = statedDependencies(task);
  const sections = [`## Task ${index + 1}: ${title.trim().replace(/\s+/g, ' ')}`, description.trim()];
  if (dependencies) sections.push(`Depends on: ${dependencies}`);
  if (files.length > 0) sections.push(`Files: ${files.map(inlineCode).join(', ')}`);
  if (verify?.trim()) {
    const fence = backticksAround(verify, 3);
    sections.push(`Verify:\n\n${fence}sh\n${verify.trim()}\n${fence}`);
  }
  return sections.join('\n\n');
}

function inlineCode(text: string): string {
  const ticks = backticksAround(text, 1);
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : `${ticks}${text}${ticks}`;
}

/** More backticks than the text has in a row, so that it cannot end its own code span. */
function backticksAround(text: string, atLeast: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(atLeast, longest + 1));
}
