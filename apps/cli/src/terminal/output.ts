import { styleText } from 'node:util';
import { oneLine } from '@amelia/contracts';

/** Text from a model, an issue or a repository must not move the cursor, or hide or reorder what is shown. */
export function plain(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '\uFFFD');
}

export function plainLine(text: string): string {
  return oneLine(plain(text));
}

/** Makes the text plain, and styles it where the terminal shows styles. */
export function styled(style: Parameters<typeof styleText>[0], text: string): string {
  return styleText(style, plain(text));
}

export function indented(text: string, indent: string): string {
  return text.trimEnd().replace(/^(?=.)/gm, indent);
}

/** For lines whose foreign parts have been through `plain` or `styled`. */
export function print(...lines: string[]): void {
  clearProgress();
  process.stdout.write(`${lines.join('\n')}\n`);
}

export function warn(line: string): void {
  clearProgress();
  process.stderr.write(`${plain(line)}\n`);
}

let showsProgress = false;

/** A line that only a terminal shows, and that the next output replaces. */
export function showProgressLine(line: string): void {
  if (!process.stderr.isTTY) return;
  clearProgress();
  process.stderr.write(plainLine(line).slice(0, process.stderr.columns - 1));
  showsProgress = true;
}

function clearProgress(): void {
  if (!showsProgress) return;
  process.stderr.cursorTo(0);
  process.stderr.clearLine(0);
  showsProgress = false;
}

export interface JsonOption {
  json?: boolean;
}

export const JSON_OPTION = ['--json', 'print the result as JSON'] as const;

export function printResult({ json }: JsonOption, result: unknown, ...lines: string[]): void {
  if (json) print(JSON.stringify(result, null, 2));
  else print(...lines);
}

export function table(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(plainLine));
  const widths = (cells[0] ?? []).map((_, column) =>
    Math.max(...cells.map((row) => row[column]?.length ?? 0)),
  );
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** A table under its headings, or else the line that says there is nothing to list. */
export function listing(headings: string[], rows: string[][], whenEmpty: string): string[] {
  return rows.length > 0 ? table([headings, ...rows]) : [whenEmpty];
}
