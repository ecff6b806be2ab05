import { positiveInteger, thinkingWithin } from './demands.ts';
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

const FIELDS = `
  model messages stream stream_options tools tool_choice parallel_tool_calls functions function_call
  max_tokens max_completion_tokens n stop seed temperature top_p top_k top_a min_p
  frequency_penalty presence_penalty repetition_penalty logit_bias logprobs top_logprobs
  response_format prediction verbosity reasoning reasoning_effort include_reasoning thinking
  cache_control prompt_cache_key prompt_cache_retention prompt_cache_options
  user safety_identifier metadata store session_id provider transforms usage`;

const OUTPUT_LIMITS = ['max_tokens', 'max_completion_tokens'];

export const openAiChat: ProviderFormat = {
  path: () => '/chat/completions',
  endpoint: (baseUrl) => `${baseUrl}/chat/completions`,
  credentials: (key) => ({ authorization: `Bearer ${key}` }),
  headers: ['http-referer', 'x-title', 'x-openrouter-title', 'x-session-id'],
  fields: words(FIELDS),

  checkContent(body) {
    checkTools(body);
    for (const message of objectsIn(body.messages)) {
      checkTools(message);
      for (const part of objectsIn(message.content)) if (!isInline(part)) refuseRemoteContent(part.type);
    }
  },

  askForUsage(body) {
    const options = fieldsOf(body.stream_options);
    if (!body.stream || options.include_usage === true) return body;
    return { ...body, stream_options: { ...options, include_usage: true } };
  },

  demands(body) {
    const parts = objectsIn(body.messages).flatMap(({ content }) => objectsIn(content));
    const urls = parts.flatMap(({ image_url }) => (image_url ? [fieldsOf(image_url).url ?? image_url] : []));
    const limits = OUTPUT_LIMITS.flatMap((field) => positiveInteger(body[field]) ?? []);
    const replies = positiveInteger(body.n ?? 1);
    return {
      outputTokens: limits.length > 0 ? Math.min(...limits) : null,
      thinkingTokens: positiveInteger(fieldsOf(body.reasoning).max_tokens),
      replies: replies ?? 1,
      images: urls,
      hasDocuments:
        parts.some(({ file }) => file) ||
        urls.some((url) => typeof url !== 'string' || !url.startsWith('data:image/')),
      // Predicted tokens that the model turns down are billed as output, on top of the limit.
      unbounded: body.prediction ? 'the field "prediction"' : replies === null ? 'this value of "n"' : null,
    };
  },

  limitOutput(body, tokens) {
    const given = OUTPUT_LIMITS.filter((field) => field in body);
    // A server that does not know the newer field would ignore it. One that dislikes the older one refuses it.
    const limits = (given.length > 0 ? given : ['max_tokens']).map((field) => [field, tokens] as const);
    const limited = { ...body, ...Object.fromEntries(limits) };
    const reasoning = fieldsOf(body.reasoning);
    const asked = positiveInteger(reasoning.max_tokens);
    return asked === null
      ? limited
      : { ...limited, reasoning: { ...reasoning, max_tokens: thinkingWithin(asked, tokens) } };
  },
};

function checkTools({ tools }: JsonObject): void {
  for (const { type, function: _definition, cache_control: _caching, ...others } of objectsIn(tools)) {
    // Some providers name a tool of their own by a field, whatever its type says.
    const [field] = Object.keys(others);
    if (type !== 'function' || field) refuseServerTool(type === 'function' ? field : type);
  }
}

function isInline({ type, image_url, file, video_url, audio_url, input_audio }: JsonObject): boolean {
  if (video_url ?? audio_url ?? input_audio) return false;
  if (image_url && !isDataUrl(fieldsOf(image_url).url ?? image_url)) return false;
  if (file && (!isDataUrl(fieldsOf(file).file_data) || fieldsOf(file).file_id)) return false;
  return ['text', 'refusal', 'thinking', 'image_url', 'file'].includes(String(type));
}
