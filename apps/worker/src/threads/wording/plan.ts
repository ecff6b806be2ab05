import { type Plan, type PlanTask, statedDependencies } from '@amelia/contracts';
import { codeBlock, codeSpan, inert, inertLine } from '@amelia/trackers';
import { paragraphs } from './text.ts';

/** The goal and each task. A command is shown exactly, since approving the plan lets it run. */
export function planSections({ goal, tasks, sources = [] }: Plan): string[] {
  const cited =
    sources.length > 0 &&
    paragraphs('### Sources', sources.map((source) => `- ${inertLine(source)}`).join('\n'));
  return [inert(goal), ...tasks.map(taskSection), ...(cited ? [cited] : [])];
}

function taskSection(task: PlanTask, index: number): string {
  const { title, description, files, verify } = task;
  const dependencies = statedDependencies(task);
  return paragraphs(
    `### Task ${index + 1}: ${inertLine(title)}`,
    inert(description),
    dependencies !== null && `Depends on: ${dependencies}`,
    files.length > 0 && `Files: ${files.map(codeSpan).join(', ')}`,
    !!verify?.trim() && paragraphs('Verified by running:', codeBlock(verify.trim(), 'sh')),
  );
}
