import { positiveInteger } from './demands.ts';
import {
  fieldsOf,
  isDataUrl,
  type JsonObject,
  objectsIn,
  type ProviderFormat,
  refuseRemoteContent,
  refuseServerTool,
  words,
} from './provider-format.ts';

// Not `background`, whose usage never passes the meter. Nor `previous_response_id`, `conversation` and
// `prompt`, which bring in tools and input that the provider has stored and the proxy has not seen.
const FIELDS = `
  model input instructions stream stream_options tools tool_choice parallel_tool_calls max_tool_calls
  max_output_tokens temperature top_p top_logprobs text reasoning include truncation
  prompt_cache_key prompt_cache_retention prompt_cache_options
  user safety_identifier metadata client_metadata store`;

const CLIENT_TOOLS = new Set<unknown>(['function', 'custom', 'namespace', 'local_shell', 'apply_patch']);

const ITEMS = new Set<unknown>([
  'message',
  'reasoning',
  'compaction',
  'additional_tools',
  'tool_search_call',
  'tool_search_output',
  ...['function', 'custom_tool', 'local_shell', 'shell', 'apply_patch'].flatMap((tool) => [
    `${tool}_call`,
    `${tool}_call_output`,
  ]),
]);
const TEXT_PARTS = new Set<unknown>(['input_text', 'output_text', 'reasoning_text', 'text', 'refusal']);

export const openAiResponses: ProviderFormat = {
  path: () => '/responses',
  endpoint: (baseUrl) => `${baseUrl}/responses`,
  credentials: (key) => ({ authorization: `Bearer ${key}` }),
  headers: [
    'openai-beta',
    'originator',
    'session_id',
    'session-id',
    'x-openai-internal-codex-responses-lite',
  ],
  fields: words(FIELDS),

  checkContent(body) {
    checkTools(body);
    for (const item of objectsIn(body.input)) {
      // With neither a type nor a role, an item refers to one that the provider has stored.
      const type = item.type ?? (item.role ? 'message' : 'item_reference');
      if (!ITEMS.has(type)) refuseRemoteContent(type);
      checkTools(item);
      for (const part of partsOf(item)) if (!isInline(part)) refuseRemoteContent(part.type);
    }
  },

  askForUsage: (body) => body,

  demands(body) {
    const items = objectsIn(body.input);
    const parts = items.flatMap(partsOf);
    return {
      outputTokens: positiveInteger(body.max_output_tokens),
      images: parts.filter(({ type }) => type === 'input_image').map(({ image_url }) => image_url),
      // What a compaction item unfolds into cannot be seen either.
      hasDocuments: [...parts, ...items].some(({ type }) => type === 'input_file' || type === 'compaction'),
      providedTools: objectsIn(body.tools).filter(({ type }) => type !== 'function').length,
    };
  },

  limitOutput: (body, max_output_tokens) => ({ ...body, max_output_tokens }),
};

function partsOf({ type, content, output }: JsonObject): JsonObject[] {
  return (type === 'shell_call_output' ? [content] : [content, output]).flatMap(objectsIn);
}

/** A namespace holds tools of its own, and so do the items that load tools in mid-conversation. */
function checkTools({ tools }: JsonObject): void {
  for (const tool of objectsIn(tools)) {
    if (!runsInSandbox(tool)) refuseServerTool(tool.type);
    checkTools(tool);
  }
}

function runsInSandbox({ type, environment, execution }: JsonObject): boolean {
  if (type === 'shell') return fieldsOf(environment).type === 'local';
  return type === 'tool_search' ? execution === 'client' : CLIENT_TOOLS.has(type);
}

function isInline({ type, image_url, file_data, file_url, file_id }: JsonObject): boolean {
  if (file_url ?? file_id) return false;
  if (type === 'input_image') return isDataUrl(image_url);
  return !image_url && (type === 'input_file' ? isDataUrl(file_data) : TEXT_PARTS.has(type));
}
