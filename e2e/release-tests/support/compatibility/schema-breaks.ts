import { isDeepStrictEqual } from 'node:util';

export interface Schema {
  $ref?: string;
  type?: string | string[];
  nullable?: boolean;
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  pattern?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  [keyword: string]: unknown;
}

/** `input` is what people send, and must stay acceptable. `output` is what they read, and must stay there. */
export type Direction = 'input' | 'output';

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems'];

/** Compares JSON Schemas of two documents, in which their references are looked up. */
export class SchemaComparison {
  readonly #documents: { then: unknown; now: unknown };
  /** The references that are being compared, so that a recursive schema ends. */
  readonly #open = new Set<string>();

  constructor(then: unknown, now: unknown) {
    this.#documents = { then, now };
  }

  breaks(at: string, direction: Direction, then: Schema = {}, now: Schema = {}): string[] {
    const pair = then.$ref && `${then.$ref} ${now.$ref}`;
    if (pair && this.#open.has(pair)) return [];
    if (pair) this.#open.add(pair);
    const [old, current] = [formsOf(then, this.#documents.then), formsOf(now, this.#documents.now)];
    // Each old form must live on. Where none fits, the nearest tells best what has changed.
    const breaks = old.flatMap((form) => {
      const fitting = current.filter((candidate) => keepsType(form, candidate, direction));
      const tried = fitting.map((candidate) => this.#breaksOfForm(at, direction, form, candidate));
      return (
        tried.sort((a, b) => a.length - b.length)[0] ?? [`${at} is no longer of type ${String(form.type)}`]
      );
    });
    if (direction === 'output' && current.some(isNull) && !old.some((form) => isNull(form) || !form.type))
      breaks.push(`${at} may now be null`);
    if (pair) this.#open.delete(pair);
    return [...new Set(breaks)];
  }

  #breaksOfForm(at: string, direction: Direction, then: Schema, now: Schema): string[] {
    const lost = now.enum
      ? (then.enum ?? (direction === 'input' ? ['any other'] : [])).filter(
          (value) => !now.enum?.includes(value),
        )
      : [];
    const breaks = [
      ...lost.map((value) => `${at} has lost the value ${String(value)}`),
      ...(direction === 'input' ? stricterInput(at, then, now) : []),
    ];
    for (const [name, schema] of Object.entries(then.properties ?? {})) {
      const current = now.properties?.[name];
      if (!current) breaks.push(`${at}.${name} is gone`);
      else breaks.push(...this.breaks(`${at}.${name}`, direction, schema, current));
      if (current && direction === 'output' && then.required?.includes(name) && !now.required?.includes(name))
        breaks.push(`${at}.${name} may now be missing`);
    }
    if (then.items) breaks.push(...this.breaks(`${at}[]`, direction, then.items, now.items));
    if (typeof then.additionalProperties === 'object' && typeof now.additionalProperties === 'object')
      breaks.push(...this.breaks(`${at}.*`, direction, then.additionalProperties, now.additionalProperties));
    return breaks;
  }
}

function stricterInput(at: string, then: Schema, now: Schema): string[] {
  const tightened = [
    ...LOWER_BOUNDS.filter((bound) => Number(now[bound] ?? -Infinity) > Number(then[bound] ?? -Infinity)),
    ...UPPER_BOUNDS.filter((bound) => Number(now[bound] ?? Infinity) < Number(then[bound] ?? Infinity)),
    // Whether one pattern takes all that another does is left to review.
    ...(now.pattern && !then.pattern && !then.enum ? ['pattern'] : []),
    ...(now.additionalProperties === false && then.additionalProperties !== false
      ? ['additionalProperties']
      : []),
  ];
  const required = (now.required ?? []).filter((name) => !then.required?.includes(name));
  return [
    ...tightened.map((keyword) => `${at} has a stricter ${keyword}`),
    ...required.map((name) => `${at}.${name} is now required`),
    ...('default' in then && !isDeepStrictEqual(then.default, now.default)
      ? [`${at} has another default`]
      : []),
  ];
}

/** The alternatives that a schema allows, each with one type and no reference. */
function formsOf(schema: Schema, document: unknown): Schema[] {
  const { $ref, anyOf, oneOf, allOf = [], nullable, ...own } = schema;
  const alternatives = anyOf ?? oneOf;
  const parts = [...($ref ? [lookUp($ref, document)] : []), ...allOf].map((part) => formsOf(part, document));
  if (alternatives) parts.push(alternatives.flatMap((one) => formsOf(one, document)));
  if ('const' in own) own.enum = [own.const];
  const typed = [own.type].flat().map((type): Schema => (type ? { ...own, type } : own));
  const forms = parts.reduce((all, part) => all.flatMap((a) => part.map((b) => joined(a, b))), typed);
  return nullable ? [...forms, { type: 'null' }] : forms;
}

function joined(a: Schema, b: Schema): Schema {
  return {
    ...b,
    ...a,
    properties: { ...b.properties, ...a.properties },
    required: [...(a.required ?? []), ...(b.required ?? [])],
  };
}

function lookUp(reference: string, document: unknown): Schema {
  const keys = reference.split('/').slice(1);
  const found = keys.reduce((node, key) => (node as Record<string, unknown> | undefined)?.[key], document);
  if (!found) throw new Error(`${reference} leads nowhere.`);
  return found as Schema;
}

function keepsType(then: Schema, now: Schema, direction: Direction): boolean {
  const [narrow, wide] = direction === 'input' ? [then.type, now.type] : [now.type, then.type];
  // An answer that is never null any more breaks no reader.
  if (direction === 'output' && isNull(then)) return true;
  return !wide || narrow === wide || (narrow === 'integer' && wide === 'number');
}

function isNull({ type }: Schema): boolean {
  return type === 'null';
}
