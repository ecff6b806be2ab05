import { type ModelSpec, type Prompt, wireFormatSchema } from '@amelia/contracts';
import { DRIVERS } from './registry.ts';

const PROMPT: Prompt = { type: 'prompt', system: 'Nobody reads this.', text: 'Nor this.', tools: [] };

/** Loads each SDK, and has it build a request that goes nowhere. The first real one then finds its code compiled. */
export async function rehearseDrivers(signal: AbortSignal): Promise<void> {
  const fetch = (): Promise<Response> => Promise.resolve(Response.json({}, { status: 400 }));
  for (const format of wireFormatSchema.options) {
    if (signal.aborted) return;
    const spec: ModelSpec = {
      format,
      name: 'none',
      openrouter: false,
      context_window: 1,
      max_output_tokens: 1,
    };
    const create = await DRIVERS[format]();
    await create({ spec, baseUrl: 'http://127.0.0.1', apiKey: 'none', sessionId: 'none', fetch })
      .open(PROMPT)
      .attempt({ maxOutputTokens: 1, textOnly: false, signal, onEvent: () => {} })
      .catch(() => {});
  }
}
