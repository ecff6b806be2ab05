import { checkPassed, LIMITS, type WorkAssignment } from '@amelia/contracts';
import autonomousPrompt from '../prompts/agent.md';
import chatPrompt from '../prompts/chat.md';
import { excerpt, paragraphs, tagged } from '../text.ts';
import { fileTools } from '../tools/file-tools.ts';
import { earlierRunSection } from './earlier-run.ts';
import type { Role, Workplace } from './role.ts';
import { checkSection, systemPrompt } from './sections.ts';

/** The agent that an autonomous run or a chat begins with. */
export function mainAgent({ task, chat, earlier }: WorkAssignment, workplace: Workplace): Role {
  const { spec, repository, shell, budget, checks } = workplace;
  return {
    tools: fileTools(shell, repository.directory),
    submitTool: null,
    converses: chat,
    brief: () => ({
      system: systemPrompt(chat ? chatPrompt : autonomousPrompt, workplace),
      text: paragraphs(
        !!earlier && earlierRunSection(earlier),
        tagged(chat ? 'message' : 'task', task),
        !!spec.test_command && `The project's test command: ${spec.test_command}`,
        ...checks.filter((check) => !checkPassed(check)).map((check) => checkSection(check, budget)),
        chat ? 'Respond to this message.' : 'Carry out this task.',
      ),
    }),
    result(ending) {
      const text = excerpt(ending.trim(), LIMITS.answerChars);
      return chat ? { outcome: 'idle', reply: text } : { outcome: 'worked', summary: text };
    },
  };
}
