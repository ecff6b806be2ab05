import { positiveInteger, thinkingWithin } from './demands.ts';
import {
  fieldsOf,
  type JsonObject,
  objectsIn,
  type ProviderFormat,
  refuseRemoteContent,
  refuseServerTool,
  words,
} from './provider-format.ts';

const FIELDS = `
  model messages system stream tools tool_choice max_tokens stop_sequences temperature top_p top_k
  thinking output_config output_format cache_control context_management metadata`;

/** Anthropic defines these, but the caller runs them. */
const CLIENT_TOOL = /^(custom|(bash|text_editor|computer|memory)_\d+)$/;

const BLOCKS = new Set<unknown>([
  'text',
  'thinking',
  'redacted_thinking',
  'tool_use',
  'tool_result',
  'image',
  'document',
  'compaction',
]);
const INLINE_SOURCES = new Set<unknown>(['base64', 'text', 'content']);

export const anthropic: ProviderFormat = {
  path: () => '/v1/messages',
  endpoint: (baseUrl) => `${baseUrl.replace(/\/v1$/, '')}/v1/messages`,
  credentials: (key) => ({ 'x-api-key': key }),
  headers: ['anthropic-version', 'anthropic-beta'],
  fields: words(FIELDS),

  checkContent(body) {
    for (const { type } of objectsIn(body.tools)) {
      if (type != null && !(typeof type === 'string' && CLIENT_TOOL.test(type))) refuseServerTool(type);
    }
    checkBlocks(body.system);
    for (const message of objectsIn(body.messages)) checkBlocks(message.content);
  },

  askForUsage: (body) => body,

  demands(body) {
    const blocks = [body.system, ...objectsIn(body.messages).map(({ content }) => content)].flatMap(blocksIn);
    const edits = objectsIn(fieldsOf(body.context_management).edits);
    return {
      outputTokens: positiveInteger(body.max_tokens),
      thinkingTokens: positiveInteger(fieldsOf(body.thinking).budget_tokens),
      images: blocks.filter(({ type }) => type === 'image').map(({ source }) => fieldsOf(source).data),
      hasDocuments: blocks.some(({ type }) => type === 'document'),
      providedTools: objectsIn(body.tools).filter(({ type }) => type != null && type !== 'custom').length,
      unbounded: edits.every(({ type }) => String(type).startsWith('clear_'))
        ? null
        : 'compaction by the provider',
    };
  },

  limitOutput(body, max_tokens) {
    const thinking = fieldsOf(body.thinking);
    const asked = positiveInteger(thinking.budget_tokens);
    if (asked === null) return { ...body, max_tokens };
    return {
      ...body,
      max_tokens,
      thinking: { ...thinking, budget_tokens: thinkingWithin(asked, max_tokens) },
    };
  },
};

function blocksIn(content: unknown): JsonObject[] {
  return objectsIn(content).flatMap((block) => [block, ...blocksIn(block.content)]);
}

function checkBlocks(blocks: unknown): void {
  for (const block of objectsIn(blocks)) {
    const source = fieldsOf(block.source);
    const inline = block.source === undefined || INLINE_SOURCES.has(source.type);
    if (!BLOCKS.has(block.type) || !inline) refuseRemoteContent(block.type);
    checkBlocks(block.content);
    checkBlocks(source.content);
  }
}
