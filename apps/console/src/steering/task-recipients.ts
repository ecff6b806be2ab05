import { type TaskProgress, taskRecipient } from '@amelia/contracts';

export interface TaskRecipient {
  /** As the API takes it, such as `task-2`. */
  name: string;
  label: string;
}

/** The tasks that a message can name: those that are not done, and only while tasks run side by side. */
export function taskRecipients(progress: readonly TaskProgress[]): TaskRecipient[] {
  if (!progress.some(({ activity }) => activity)) return [];
  return progress.flatMap(({ title, status }, index) =>
    status === 'done' ? [] : { name: taskRecipient(index), label: `Task ${index + 1}: ${title}` },
  );
}
