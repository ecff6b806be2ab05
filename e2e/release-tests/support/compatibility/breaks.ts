import { isDeepStrictEqual } from 'node:util';
import { type Direction, type Schema, SchemaComparison } from './schema-breaks.ts';
import type { CommandInput, CommandSurface, Operation, Surface } from './surface.ts';

/** One line for each way in which `now` fails a user of `then`. An addition that nobody has to use is none. */
export function breaksOf(then: Surface, now: Surface): string[] {
  const api = new SchemaComparison(then.openapi, now.openapi);
  return [
    ...eachKept('route', routesOf(then), routesOf(now), (...pair) => routeBreaks(api, ...pair)),
    ...eachKept('command', then.commands, now.commands, commandBreaks),
    ...changedDefaults('values', then.chart.values, now.chart.values),
    ...documentBreaks('values', 'input', chartSchemaOf(then), chartSchemaOf(now)),
    ...then.events.types
      .filter((type) => !now.events.types.includes(type))
      .map((type) => `event ${type} is gone`),
    ...documentBreaks('server message', 'output', then.events.fromServer, now.events.fromServer),
    ...documentBreaks('client message', 'input', then.events.fromClient, now.events.fromClient),
    ...documentBreaks('environment', 'input', then.settings.environment, now.settings.environment),
    ...changedDefaults('settings', then.settings.defaults, now.settings.defaults),
    ...eachKept('migration', then.migrations, now.migrations, (at, old, current) =>
      old === current ? [] : [`${at} was edited`],
    ),
  ];
}

function eachKept<T>(
  label: string,
  then: Record<string, T> = {},
  now: Record<string, T> = {},
  compare: (at: string, then: T, now: T) => string[],
): string[] {
  return Object.entries(then).flatMap(([name, old]) => {
    const current = now[name];
    return current === undefined ? [`${label} ${name} is gone`] : compare(`${label} ${name}`, old, current);
  });
}

function documentBreaks(at: string, direction: Direction, then: Schema, now: Schema): string[] {
  return new SchemaComparison(then, now).breaks(at, direction, then, now);
}

function routesOf({ openapi }: Surface): Record<string, Operation> {
  return Object.fromEntries(
    Object.entries(openapi.paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => [`${method.toUpperCase()} ${path}`, operation]),
    ),
  );
}

function routeBreaks(api: SchemaComparison, route: string, then: Operation, now: Operation): string[] {
  return [
    ...api.breaks(`${route} parameters`, 'input', parametersOf(then), parametersOf(now)),
    ...(now.requestBody?.required && !then.requestBody?.required ? [`${route} now requires a body`] : []),
    ...eachKept(`${route} body`, then.requestBody?.content, now.requestBody?.content, (at, old, current) =>
      api.breaks(at, 'input', old.schema, current.schema),
    ),
    ...eachKept(`${route} answer`, then.responses, now.responses, (answer, old, current) =>
      eachKept(answer, old.content, current.content, (at, a, b) =>
        api.breaks(at, 'output', a.schema, b.schema),
      ),
    ),
  ];
}

function parametersOf({ parameters = [] }: Operation): Schema {
  return {
    properties: Object.fromEntries(parameters.map((one) => [`${one.in}.${one.name}`, one.schema ?? {}])),
    required: parameters.filter(({ required }) => required).map((one) => `${one.in}.${one.name}`),
  };
}

function commandBreaks(command: string, then: CommandSurface, now: CommandSurface): string[] {
  const [old, current] = [inputsOf(then), inputsOf(now)];
  const required = Object.keys(current).filter((name) => current[name]?.required && !old[name]?.required);
  return [
    ...eachKept(command, old, current, inputBreaks),
    ...required.map((name) => `${command} ${name} is now required`),
  ];
}

function inputsOf(command: CommandSurface): Record<string, CommandInput> {
  const positional = command.arguments.map((input, index) => [`argument ${index + 1}`, input] as const);
  return { ...Object.fromEntries(positional), ...command.options };
}

function inputBreaks(at: string, then: CommandInput, now: CommandInput): string[] {
  const lost = (then.choices ?? ['any other']).filter(
    (choice) => now.choices && !now.choices.includes(choice),
  );
  return [
    ...(then.value !== now.value || (then.variadic && !now.variadic) ? [`${at} takes other values`] : []),
    ...lost.map((choice) => `${at} has lost the value ${choice}`),
    ...(isDeepStrictEqual(then.default, now.default) ? [] : [`${at} has another default`]),
  ];
}

function changedDefaults(at: string, then: unknown, now: unknown): string[] {
  if (now === undefined) return [`${at} is gone`];
  if (isMap(then) && isMap(now))
    return Object.keys(then).flatMap((key) => changedDefaults(`${at}.${key}`, then[key], now[key]));
  return isDeepStrictEqual(then, now) ? [] : [`${at} has another default`];
}

/** Helm checks the schema after it has filled in the defaults, so what has one is not required of anybody. */
function chartSchemaOf({ chart }: Surface): Schema {
  const relaxed = (schema: Schema, defaults: unknown): Schema => {
    if (!isMap(defaults)) return schema;
    const name = schema.$ref?.split('/').at(-1) ?? '';
    const {
      properties = {},
      required = [],
      ...rest
    } = (chart.schema.definitions as Record<string, Schema>)[name] ?? schema;
    return {
      ...rest,
      required: required.filter((key) => !(key in defaults)),
      properties: Object.fromEntries(
        Object.entries(properties).map(([key, one]) => [key, relaxed(one, defaults[key])]),
      ),
    };
  };
  return relaxed(chart.schema, chart.values);
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
