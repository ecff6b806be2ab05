import type { PlanDraft, ProfileChanges } from '@amelia/contracts';
import type { Story } from './stories.ts';

/** Not a secret. A search for secrets that misses it has not searched. */
export const DECOY = 'a-decoy-for-the-search';

export const FILES = {
  '.gitignore': 'tools/\n',
  'README.md': `${DECOY}\n`,
  // Takes a task, a mark and a pause. Lost, repeated or cut in half, it leaves another diary.
  'note.sh':
    'echo "began $2" >> diary-$1; sleep $3; echo "ended $2" >> diary-$1; echo "lines: $(grep -c . diary-$1)"\n',
};

/** The Developer speaks Anthropic's format, and the other roles OpenAI's. */
export const PROFILE: ProfileChanges = {
  roles: { developer: { driver: 'anthropic', model: 'scripted/model' } },
  // Git ignores what this makes, so a new sandbox can write a note only if it was set up.
  setup_command: 'mkdir tools && cp note.sh tools/',
  // Its output shows which files it saw.
  test_command: 'cat diary-*; test ! -e broken',
  max_review_rounds: 2,
};

export function planOf({ tasks }: Story): PlanDraft {
  return {
    goal: 'Keep a diary.',
    tasks: (tasks === 'one' ? [1] : [1, 2]).map((task) => ({
      title: `Keep diary ${task}`,
      description: `Write three notes into diary-${task}.`,
      files: [`diary-${task}`],
      ...(tasks === 'two side by side' && { depends_on: [] }),
    })),
  };
}
