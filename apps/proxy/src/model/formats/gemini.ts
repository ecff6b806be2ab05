import { positiveInteger, thinkingWithin } from './demands.ts';
import {
  type JsonObject,
  pathSegment,
  type ProviderFormat,
  refuseField,
  refuseRemoteContent,
  refuseServerTool,
  words,
} from './provider-format.ts';

// Google reads each key in two spellings, and names a kind of tool or part by its key. So the keys are listed at
// every level that could hold one. `cachedContent` is absent, as it brings in tools that the proxy has not seen.
const FIELDS = words('contents systemInstruction tools toolConfig generationConfig safetySettings labels');
const TOOL = words('functionDeclarations');
const TOOL_CONFIG = words('functionCallingConfig');
const CONTENT = words('role parts');
const PART = words('text thought thoughtSignature functionCall functionResponse inlineData');
const FUNCTION_RESPONSE = words('id name response');
const GENERATION_CONFIG = words(`
  maxOutputTokens temperature topP topK seed stopSequences presencePenalty frequencyPenalty
  thinkingConfig responseMimeType responseSchema responseJsonSchema`);
const THINKING_CONFIG = words('includeThoughts thinkingBudget thinkingLevel');

const path = (model: string): string => `/v1beta/models/${model}:streamGenerateContent`;

export const gemini: ProviderFormat = {
  path,
  // Without the query, the reply would be one JSON list, which cannot be metered as it passes.
  endpoint: (baseUrl, model) => `${baseUrl.replace(/\/v1beta$/, '')}${path(pathSegment(model))}?alt=sse`,
  credentials: (key) => ({ 'x-goog-api-key': key }),
  headers: ['x-goog-api-client'],
  fields: FIELDS,

  checkContent(body) {
    listed(body.tools, TOOL, refuseServerTool);
    listed(body.toolConfig, TOOL_CONFIG);
    for (const { functionResponse } of partsOf(body))
      listed(functionResponse, FUNCTION_RESPONSE, refuseRemoteContent);
    for (const { thinkingConfig } of listed(body.generationConfig, GENERATION_CONFIG))
      listed(thinkingConfig, THINKING_CONFIG);
  },

  askForUsage: (body) => body,

  demands(body) {
    const { config, thinking } = settingsOf(body);
    return {
      outputTokens: positiveInteger(config.maxOutputTokens),
      thinkingTokens: positiveInteger(thinking.thinkingBudget),
      images: [],
      // Google looks at the data to tell an image from a film.
      hasDocuments: partsOf(body).some(({ inlineData }) => inlineData),
    };
  },

  limitOutput(body, maxOutputTokens) {
    const { config, thinking } = settingsOf(body);
    const asked = positiveInteger(thinking.thinkingBudget);
    const lowered = asked && {
      thinkingConfig: {
        ...thinking,
        thinkingBudget: thinkingWithin(asked, maxOutputTokens),
      },
    };
    return { ...body, generationConfig: { ...config, maxOutputTokens, ...(lowered || {}) } };
  },
};

function partsOf({ systemInstruction, contents }: JsonObject): JsonObject[] {
  return listed([systemInstruction, contents], CONTENT).flatMap(({ parts }) =>
    listed(parts, PART, refuseRemoteContent),
  );
}

function settingsOf(body: JsonObject): { config: JsonObject; thinking: JsonObject } {
  const [config = {}] = listed(body.generationConfig, GENERATION_CONFIG);
  const [thinking = {}] = listed(config.thinkingConfig, THINKING_CONFIG);
  return { config, thinking };
}

/** The objects of a list, or a lone one. Refuses any that has a key besides these. */
function listed(value: unknown, keys: ReadonlySet<string>, refuseKey = refuseField): JsonObject[] {
  if (Array.isArray(value)) return value.flatMap((item) => listed(item, keys, refuseKey));
  if (typeof value !== 'object' || value === null) return [];
  for (const key in value) if (!keys.has(key)) refuseKey(key);
  return [value as JsonObject];
}
