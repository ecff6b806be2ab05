/** Lines up the cells of `rows`, to the left but for the columns in `alignedRight`, counted from 0. */
export function inColumns(rows: string[][], alignedRight: number[] = []): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const padded = (cell: string, column: number): string =>
    alignedRight.includes(column) ? cell.padStart(widthOf(column)) : cell.padEnd(widthOf(column));
  return rows.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}
