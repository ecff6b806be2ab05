import { z } from 'zod';
import { agentNameSchema } from './agent-name.ts';
import { LIMITS } from './limits.ts';

/** A message to whichever agent of a run is the next to take a step. */
export const runMessageSchema = z.object({
  number: z.int32().min(1).describe("Its place among this run's messages, from 1"),
  by: z.string(),
  text: z.string().max(LIMITS.messageChars),
  to: agentNameSchema
    .optional()
    .describe('The sub-agent or, as in task-2, the task that it is for. The main agent gets all others'),
});
export type RunMessage = z.infer<typeof runMessageSchema>;

/**
 * What people want of a job just now. It comes with the job's spec and with the answer to each append,
 * so a step takes no extra round trip. Null stands for nothing.
 */
export const steeringSchema = z.object({
  /** Oldest first. Each is offered until a journal holds it, as the `message` of a notice. */
  messages: z.array(runMessageSchema),
  /** The runner is to store its files before the next model call, and end with the outcome `paused`. */
  pause: z.boolean(),
});
export type Steering = z.infer<typeof steeringSchema>;

export const sentMessageSchema = runMessageSchema.extend({
  id: z.guid(),
  sent_at: z.iso.datetime(),
  delivered: z
    .object({ role: z.string(), job_id: z.uuid(), position: z.int(), at: z.iso.datetime() })
    .nullable()
    .describe("Its place in a job's journal. Null until an agent has it"),
});
export type SentMessage = z.infer<typeof sentMessageSchema>;

export const pauseSchema = z.object({ by: z.string(), at: z.iso.datetime() });
export type Pause = z.infer<typeof pauseSchema>;

/** What a message's `to` calls the plan's task at this index. */
export function taskRecipient(index: number): string {
  return `task-${index + 1}`;
}
