import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { ChangedEntry } from '@amelia/workspace';
import { findIn } from './contents.ts';
import type { Inputs } from './manifest.ts';

/** Tools look for these by name, which leaves no trace where there is none. */
const MANIFESTS = new RegExp(
  `^(${[
    String.raw`.*[.-]lock(b|file|\.\w+)?|.*requirements.*\.(txt|in)|constraints.*\.txt`,
    String.raw`package\.(json|yaml)|npm-shrinkwrap\.json|pnpm-workspace\.yaml|\.pnpmfile\.cjs|deno\.jsonc?|bunfig\.toml`,
    String.raw`\.(npm|yarn|nvm)rc(\.yml)?|binding\.gyp|[jt]sconfig.*\.json`,
    String.raw`(pyproject|uv|poetry|pixi|Cargo|rust-toolchain|mise)\.toml|setup\.(py|cfg)|Pipfile|environment\.ya?ml|build\.rs`,
    String.raw`go\.(mod|sum|work)|Gemfile|.*\.gemspec|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift|Podfile`,
    String.raw`pom\.xml|.*\.gradle(\.kts)?|gradle\.properties|.*\.sbt|.*\.(cs|fs|vb)proj|Directory\..*\.props|nuget\.config|global\.json`,
    String.raw`(GNU)?makefile|CMakeLists\.txt|\.gitattributes|\.tool-versions|\.\w+-version`,
  ].join('|')})$`,
  'i',
);

/** The command and the files of a job, in `directory`, which has `changes` from the base. */
export interface Work {
  readonly command: string;
  readonly directory: string;
  readonly changes: readonly ChangedEntry[];
}

/** A path of the change for which the setup command might do something else than it did at the base, if there is one. */
export function changedInput(inputs: Inputs, work: Work): string | undefined {
  const read = new Set(inputs.read);
  const listed = new Set(inputs.listed);
  const written = new Set(inputs.written);
  const aroundWritten = new Set(inputs.written.flatMap(withParents));
  const matters = ({ path, isInBoth }: ChangedEntry): boolean =>
    read.has(path) ||
    MANIFESTS.test(basename(path)) ||
    aroundWritten.has(path) ||
    withParents(path).some((part) => written.has(part)) ||
    // A new dotfile at the top is some tool's settings.
    (!isInBoth && (listed.has(dirname(path)) || /^\.[^/]*$/.test(path)));
  return work.changes.find(matters)?.path ?? namedByScripts(inputs, work);
}

/** A script may only ask whether a file is there. A folder's name is too common a word, so its files speak for it. */
function namedByScripts({ read }: Inputs, { command, directory, changes }: Work): string | undefined {
  const folders = new Set(changes.map(({ path }) => dirname(path)));
  const paths = changes.filter(({ isInBoth }) => !isInBoth).map(({ path }) => path);
  const inCommand = paths.find((path) =>
    new RegExp(`(?<![\\w-])${RegExp.escape(path)}(?![\\w.-])`).test(command),
  );
  const needles = paths.filter((path) => !folders.has(path)).map((path) => Buffer.from(path));
  if (inCommand || needles.length === 0) return inCommand;
  return read
    .values()
    .map((path) => join(directory, path))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => findIn(file, needles)[0]?.toString())
    .find(Boolean);
}

function withParents(path: string): string[] {
  return path.split('/').map((_, index, names) => names.slice(0, index + 1).join('/'));
}
