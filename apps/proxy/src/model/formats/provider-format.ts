import type { OutgoingHttpHeaders } from 'node:http';
import { AmeliaError } from '@amelia/contracts';
import type { Demands } from './demands.ts';

export type JsonObject = Record<string, unknown>;

/** What the proxy must know of one wire format. */
export interface ProviderFormat {
  /** What the format's SDK puts after its base address. */
  path(model: string): string;
  /** If this has a query, the request's own is dropped. */
  endpoint(baseUrl: string, model: string): string;
  credentials(key: string): OutgoingHttpHeaders;
  /** The request's own headers that go on to the provider. */
  headers: readonly string[];
  /**
   * The fields that a request may have. Providers keep adding ways to search the web or to fall
   * back on another model, so one that is not known to be harmless is refused.
   */
  fields: ReadonlySet<string>;
  /** Throws if a tool or a message would have the provider reach the network. Judges each message alone. */
  checkContent(body: JsonObject): void;
  /** The same object if its reply will carry usage as it is, or else a copy that asks for it. */
  askForUsage(body: JsonObject): JsonObject;
  /** What a budget must know of a request that has passed `checkContent`. */
  demands(body: JsonObject): Demands;
  /** A copy that allows each reply this many tokens, reasoning included. */
  limitOutput(body: JsonObject, tokens: number): JsonObject;
}

export function refuse(what: string, wayOut: string): never {
  throw new AmeliaError('FORBIDDEN', `Amelia's proxy does not pass on ${what}. ${wayOut}`);
}

export function refuseField(key: string): never {
  refuse(`the field ${quote(key)}`, 'Leave it out.');
}

export function refuseServerTool(type: unknown): never {
  refuse(
    `tools of type ${quote(type)}, which the provider would run`,
    'Offer only tools that run in the sandbox.',
  );
}

export function refuseRemoteContent(type: unknown): never {
  refuse(`${quote(type)} content that the provider might fetch`, 'Put the data itself in the request.');
}

export function words(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

export function quote(value: unknown): string {
  return JSON.stringify(value ?? null).slice(0, 200);
}

/** Some servers match keys in any case, and would read a `Type` that the checks here had passed over. */
export function fieldsOf(value: unknown): JsonObject {
  if (typeof value !== 'object' || value === null) return {};
  for (const key in value) {
    if (!/^[a-z\d_]+$/.test(key)) refuse(`the field ${quote(key)}`, 'Write field names in lower case.');
  }
  return value as JsonObject;
}

/** The objects of a list. A lone object counts as a list of one, as lenient servers take it. */
export function objectsIn(value: unknown): JsonObject[] {
  const items: unknown[] = Array.isArray(value) ? value : [value];
  return items.filter((item) => typeof item === 'object' && item !== null).map(fieldsOf);
}

export function isDataUrl(value: unknown): boolean {
  return typeof value === 'string' && value.startsWith('data:');
}

/** Vertex dates a model with an `@`. */
export function pathSegment(model: string): string {
  return encodeURIComponent(model).replaceAll('%40', '@');
}
