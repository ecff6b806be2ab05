import type { PlanTask } from '@amelia/contracts';
import { isBlank, type Line, PlanSyntaxError } from './outline.ts';

const LABEL = /^(?:[-•]\s+)?[*_]{0,2}(files?|verify)[*_]{0,2} ?:[*_]{0,2}(?:\s+(.*))?$/is;
const HEADING_LABEL = /^[*_]{0,2}(files?|verify)[*_:]*$/i;
// A line that says more than this is prose, and stays in the description.
const DEPENDENCIES =
  /^(?:[-•]\s+)?[*_]{0,2}(depends on)[*_]{0,2} ?:[*_]{0,2}\s+(none|no other task|(?:tasks? )?\d{1,9}(?:(?:, ?|,? and )(?:task )?\d{1,9})*)\.?$/i;
const LIST_ITEM = /^(\s*)(?:[-•–]|\d+[.)])\s+(?:\[[ x]\] +)?(.*)$/is;
const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/gs;
const ENTRY = /(?:(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|[^,])+/gs;

interface Fields extends Pick<PlanTask, 'files' | 'verify' | 'depends_on'> {
  /** The lines that are none of these. */
  rest: Line[];
}

/** Takes `Depends on:`, `Files:` and `Verify:` out of a task's lines. */
export function taskFields(lines: readonly Line[]): Fields {
  const fields: Fields = { files: [], rest: [] };
  const seen = new Set<string>();
  const left = [...lines];
  for (let line; (line = left.shift());) {
    const [, label, value = ''] = labelOf(line) ?? [];
    if (!label) {
      fields.rest.push(line);
      continue;
    }
    const name = /^file/i.test(label) ? 'Files' : /^verify/i.test(label) ? 'Verify' : 'Depends on';
    if (seen.has(name))
      throw new PlanSyntaxError(
        line,
        `this task has "${name}:" twice. Begin each task with a heading, such as "## Task 2: TITLE".`,
      );
    seen.add(name);
    if (name === 'Files') fields.files = value ? pathsIn(value) : takeListedPaths(line, left);
    else if (name === 'Verify') fields.verify = takeCommand(line, value, left);
    else fields.depends_on = (value.match(/\d+/g) ?? []).map(Number);
  }
  return fields;
}

function labelOf(line: Line): RegExpExecArray | null {
  if (line.kind === 'heading') return HEADING_LABEL.exec(line.title);
  return line.kind === 'text' ? (LABEL.exec(line.text.trim()) ?? DEPENDENCIES.exec(line.text.trim())) : null;
}

function pathsIn(text: string): string[] {
  if (/^none\.?$/i.test(text)) return [];
  return (text.match(ENTRY) ?? []).flatMap((entry) => codeOr(entry)).filter(Boolean);
}

function takeListedPaths(label: Line, left: Line[]): string[] {
  // Under a label that is an item itself, only the items that are set further in are its own.
  const labelIndent = LIST_ITEM.exec(label.text)?.[1]?.length ?? -1;
  const paths: string[] = [];
  for (let line; (line = left[0]) && !labelOf(line); left.shift()) {
    if (isBlank(line)) continue;
    const [, indent = '', item] = (line.kind === 'text' && LIST_ITEM.exec(line.text)) || [];
    if (item === undefined || indent.length <= labelIndent) break;
    paths.push(...codeOr(item));
  }
  return paths;
}

/** Words are never taken for a command, since it will be run. */
function takeCommand(label: Line, value: string, left: Line[]): string | undefined {
  if (/^none\.?$/i.test(value)) return undefined;
  while (!value && left[0] && isBlank(left[0])) left.shift();
  const next = value ? undefined : left.shift();
  if (next?.kind === 'code') return next.code.trim() || undefined;
  const text = (next?.text ?? value).trim();
  if (!text) return undefined;
  const [span] = text.matchAll(CODE_SPAN);
  if (span?.[0] === text) return span[2]?.trim();
  throw new PlanSyntaxError(
    label,
    '"Verify:" takes one shell command, in backticks or in a code block. Write it so, or reword the line.',
  );
}

function codeOr(text: string): string[] {
  const spans = [...text.matchAll(CODE_SPAN)].map(([, , code = '']) => code.trim());
  return spans.length > 0 ? spans : [text.trim()];
}
