import { checkPassed, type DevelopmentAssignment, LIMITS } from '@amelia/contracts';
import prompt from '../prompts/developer.md';
import { excerpt, paragraphs } from '../text.ts';
import { askHumanTool } from '../tools/ask-human.ts';
import { fileTools } from '../tools/file-tools.ts';
import type { Role, Workplace } from './role.ts';
import {
  checkSection,
  lastReviewSection,
  systemPrompt,
  taskSections,
  testCommandSection,
} from './sections.ts';

export function developer(assignment: DevelopmentAssignment, workplace: Workplace): Role {
  const { spec, repository, shell, budget, checks } = workplace;
  // Where the setup has just failed again, the newer output is enough.
  const earlier = assignment.last_checks.filter(({ kind }) => !checks.some((check) => check.kind === kind));
  const failed = [...checks, ...earlier].filter((check) => !checkPassed(check));
  return {
    tools: [...fileTools(shell, repository.directory), askHumanTool],
    submitTool: null,
    brief: () => ({
      system: systemPrompt(prompt, workplace),
      text: paragraphs(
        taskSections(assignment, workplace),
        testCommandSection(spec.test_command),
        lastReviewSection(assignment.last_review, budget),
        ...failed.map((check) => checkSection(check, budget)),
        assignment.round > 1
          ? 'The last attempt at this task is in the files, and was not accepted. Mend what is reported above.'
          : 'Carry out this task.',
      ),
    }),
    result: (report) => ({ outcome: 'developed', summary: excerpt(report.trim(), LIMITS.reviewTextChars) }),
  };
}
