import { z } from 'zod';
import { agentNameSchema } from './agent-name.ts';
import { LIMITS } from './limits.ts';
import { preparedUseSchema } from './prepared-checkout.ts';
import { checkResultSchema } from './review.ts';
import { runMessageSchema } from './steering.ts';

export const wireFormatSchema = z.enum(['openai-chat', 'openai-responses', 'anthropic', 'gemini']);
export type WireFormat = z.infer<typeof wireFormatSchema>;

export const toolDefinitionSchema = z.object({
  name: z.string(),
  description: z.string(),
  parameters: z.record(z.string(), z.unknown()),
});
export type ToolDefinition = z.infer<typeof toolDefinitionSchema>;

export const toolCallSchema = z.object({
  /** Unique within the journal. */
  id: z.string(),
  /** The id that the provider gave, where that was empty or taken. */
  provider_id: z.string().optional(),
  name: z.string(),
  /** As the model wrote them, which may not be JSON. */
  arguments: z.string(),
});
export type ToolCall = z.infer<typeof toolCallSchema>;

/** Present where the model was shown only a part of the output. */
const fullOutput = { full_output: z.string().optional() };

/** The sub-agent whose transcript holds the entry. Absent for the main agent. */
const owner = { agent: agentNameSchema.optional() };

/** What a call did to the tree of agents. It is stored as part of the result, so it happens exactly once. */
const treeActSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('spawn'), name: agentNameSchema, task: z.string().max(LIMITS.requestChars) }),
  z.object({ type: z.literal('send'), to: agentNameSchema, text: z.string().max(LIMITS.agentMessageChars) }),
  // The agent that was named, then those below it.
  z.object({ type: z.literal('cancel'), agents: z.array(agentNameSchema).max(LIMITS.agents) }),
]);
export type TreeAct = z.infer<typeof treeActSchema>;

const promptSchema = z.object({
  type: z.literal('prompt'),
  ...owner,
  system: z.string(),
  tools: z.array(toolDefinitionSchema),
  text: z.string(),
});
export type Prompt = z.infer<typeof promptSchema>;

const replySchema = z.object({
  type: z.literal('reply'),
  ...owner,
  model: z.string(),
  text: z.string(),
  tool_calls: z.array(toolCallSchema),
  /** `malformed`: the provider dropped a tool call that it could not read. */
  stop: z.enum(['end', 'length', 'refusal', 'malformed']),
  /** The provider's count of the request and this reply together. */
  context_tokens: z.int().min(0).nullable(),
  /** What only its maker understands and wants back unchanged, such as signed thinking. */
  native: z
    .object({ format: wireFormatSchema, maker: z.string().optional(), content: z.unknown() })
    .optional(),
  /** In an agent program's reply: the checkout's folder, since its calls name files by their whole paths. */
  checkout: z.string().optional(),
  /** The first lines that an agent program printed before this reply, and that could not be read. */
  skipped_lines: z.array(z.string().max(LIMITS.cliSkippedLineChars)).max(LIMITS.cliSkippedLines).optional(),
});
export type Reply = z.infer<typeof replySchema>;

const toolResultSchema = z.object({
  type: z.literal('tool_result'),
  ...owner,
  call_id: z.string(),
  content: z.string(),
  is_error: z.boolean(),
  act: treeActSchema.optional(),
  /** Among several agents: the files that the call changed, and those in which it saw others' changes. */
  files: z.object({ changed: z.array(z.string()), seen: z.array(z.string()) }).optional(),
  ...fullOutput,
});
export type ToolResult = z.infer<typeof toolResultSchema>;

/** A message from the runner to the model. */
const noticeSchema = z.object({
  type: z.literal('notice'),
  ...owner,
  kind: z.enum(['nudge', 'loop', 'recovery', 'workspace', 'steering', 'mail']),
  text: z.string(),
  /** In a `steering` notice: what a person sent, which `text` quotes. */
  message: runMessageSchema.optional(),
  /** In a `mail` notice: which message, or news of a child's end, `text` quotes. */
  mail: z.object({ number: z.int().min(1), from: agentNameSchema }).optional(),
});
export type Notice = z.infer<typeof noticeSchema>;

/** A new runner writes one with no call when it takes over, then one before each call that it runs again. */
const takeoverSchema = z.object({ type: z.literal('takeover'), ...owner, call_id: z.string().nullable() });

/** From here on the model sees the prompt, this summary, and the entries from `keep_from`. */
const compactionSchema = z.object({
  type: z.literal('compaction'),
  ...owner,
  /** What the model was asked, in order to write the summary. */
  instruction: z.string(),
  summary: z.string(),
  /** The rest of the reply that held the summary, for the record. */
  reply: replySchema.omit({ type: true, agent: true, text: true }).optional(),
  keep_from: z.int().min(0),
});
export type Compaction = z.infer<typeof compactionSchema>;

/** A model was asked for the run's title, outside any agent's conversation. */
const namingSchema = z.object({
  type: z.literal('naming'),
  system: z.string(),
  text: z.string(),
  answer: z.string(),
  reply: replySchema.omit({ type: true, agent: true, text: true }),
});
export type Naming = z.infer<typeof namingSchema>;

const recordedCheckSchema = checkResultSchema.extend(fullOutput);
export type RecordedCheck = z.infer<typeof recordedCheckSchema>;

/** A sub-agent's last entry, unless it is cancelled. */
const agentEndSchema = z.object({
  type: z.literal('agent_end'),
  agent: agentNameSchema,
  status: z.enum(['completed', 'failed']),
  /** Its report, or why it failed. */
  text: z.string().max(LIMITS.agentMessageChars),
  /** Those below it that were still at work, and end with it. */
  cancelled: z.array(agentNameSchema).max(LIMITS.agents),
});
export type AgentEnd = z.infer<typeof agentEndSchema>;

const setupSchema = z.object({
  type: z.literal('setup'),
  result: recordedCheckSchema,
  prepared: preparedUseSchema.optional(),
});

/** Written once, by a Reviewer's runner, before its agent starts. */
const checksSchema = z.object({ type: z.literal('checks'), results: z.array(recordedCheckSchema).max(3) });

/** A job's journal is a list of these, numbered from 0. Each holds only what is new. */
export const journalEntrySchema = z.discriminatedUnion('type', [
  promptSchema,
  replySchema,
  toolResultSchema,
  noticeSchema,
  takeoverSchema,
  compactionSchema,
  namingSchema,
  setupSchema,
  checksSchema,
  agentEndSchema,
]);
export type JournalEntry = z.infer<typeof journalEntrySchema>;
