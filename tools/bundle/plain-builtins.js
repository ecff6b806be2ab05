import { isBuiltin } from 'node:module';

/** As rolldown writes it: on a line of its own, with a default name, a namespace, a list, or the first and another. */
const IMPORT = /^import (?:([\w$]+),? )?(?:\* as ([\w$]+) |(\{[^}]*\}) )?from "([^"]+)";$/gm;

/**
 * An `import` of one of Node's own modules reads all of its exports, and so loads what Node had put off:
 * with `node:http` comes all of undici. This takes only the exports that are named.
 *
 * @type {import('rolldown').Plugin}
 */
export const plainBuiltins = { name: 'plain-builtins', renderChunk: withPlainBuiltins };

/**
 * @param {string} code
 * @returns {string}
 */
export function withPlainBuiltins(code) {
  // Imports come first. Further down, the same words could be part of a string.
  const [head = ''] = /^(?:(?:import |#!|\/\/).*\n|\n)*/.exec(code) ?? [];
  return head.replace(IMPORT, plainImport) + code.slice(head.length);
}

/**
 * @param {string} statement
 * @param {string | undefined} name
 * @param {string | undefined} namespace
 * @param {string | undefined} list
 * @param {string} id
 */
function plainImport(statement, name, namespace, list, id) {
  if (!isBuiltin(id) || /\bdefault as /.test(list ?? '')) return statement;
  return [name, namespace, list?.replaceAll(' as ', ': ')]
    .flatMap((names) => (names ? `const ${names} = process.getBuiltinModule("${id}");` : []))
    .join(' ');
}
