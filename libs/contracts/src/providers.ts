import type { CliDriver } from './cli-agent.ts';
import type { WireFormat } from './journal.ts';

export const DRIVERS = [
  'api',
  'openai',
  'anthropic',
  'claude',
  'codex',
  'gemini',
  'vertex',
  'bridge',
] as const;
export type Driver = (typeof DRIVERS)[number];

/** A driver with which Amelia's own agent calls a provider's API. */
export type ApiDriver = Exclude<Driver, CliDriver>;

/** What a driver speaks, and where the server finds its address and key if the profile names none. */
export interface Provider<UrlVariable extends string = string> {
  format: (model: string) => WireFormat;
  url: string;
  /** The server's variable that takes the place of `url`. */
  urlVariable: UrlVariable;
  keyVariable: string;
}

export const PROVIDERS = {
  api: provider(
    () => 'openai-chat',
    'https://openrouter.ai/api/v1',
    'OPENROUTER_BASE_URL',
    'OPENROUTER_API_KEY',
  ),
  openai: provider(
    () => 'openai-responses',
    'https://api.openai.com/v1',
    'OPENAI_BASE_URL',
    'OPENAI_API_KEY',
  ),
  anthropic: provider(
    () => 'anthropic',
    'https://api.anthropic.com',
    'ANTHROPIC_BASE_URL',
    'ANTHROPIC_API_KEY',
  ),
  gemini: provider(
    () => 'gemini',
    'https://generativelanguage.googleapis.com',
    'GOOGLE_GEMINI_BASE_URL',
    'GEMINI_API_KEY',
  ),
  vertex: provider(
    (model) => (model.startsWith('claude') ? 'anthropic' : 'gemini'),
    'https://aiplatform.googleapis.com',
    'GOOGLE_VERTEX_BASE_URL',
    'GOOGLE_APPLICATION_CREDENTIALS',
  ),
  // The sandbox speaks this format to the proxy, which translates. The address is only a name for messages.
  bridge: provider(() => 'openai-chat', 'https://bridge', 'BRIDGE_BASE_URL', 'BRIDGE_API_KEY'),
} satisfies Record<ApiDriver, Provider>;

export const API_DRIVERS = DRIVERS.filter(isApiDriver);

export function isApiDriver(driver: string): driver is ApiDriver {
  return Object.hasOwn(PROVIDERS, driver);
}

function provider<UrlVariable extends string>(
  format: Provider['format'],
  url: string,
  urlVariable: UrlVariable,
  keyVariable: string,
): Provider<UrlVariable> {
  return { format, url, urlVariable, keyVariable };
}
