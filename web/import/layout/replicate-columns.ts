// A wide table of Ct values with the replicates side by side, under headings such as "IL6 Ct 1" and "IL6 Ct 2".

import { createRowBlock, getRowValues, type Table } from "../document.ts";
import { findLastCycle } from "./undetected.ts";

const REPLICATE_HEADING = /^(.+?)[\s._-]+c[tqp][\s._-]?\d$/i;
const MAX_COLUMNS = 5000;

/** Returns the indices of the `headings` of each name; undefined unless most are replicates of another. */
export function groupReplicateColumns(headings: string[]): Map<string, number[]> | undefined {
  if (headings.length > MAX_COLUMNS) return undefined;
  const columnsByName = new Map<string, number[]>();
  for (const [column, heading] of headings.entries()) {
    const name = REPLICATE_HEADING.exec(heading)?.[1] ?? heading;
    columnsByName.set(name, [...(columnsByName.get(name) ?? []), column]);
  }
  const replicateCount = headings.filter((heading) => REPLICATE_HEADING.test(heading)).length;
  return 2 * replicateCount > headings.length && columnsByName.size < headings.length ? columnsByName : undefined;
}

/**
 * Replaces the columns of `table` by the mean of each group in `columnsByName`. Undetected values, which equal the last
 * cycle, are excluded; a group with no detected value keeps that cycle number.
 */
export function averageReplicateColumns(table: Table, columnsByName: Map<string, number[]>): void {
  const groups = [...columnsByName.values()];
  const rows = table.rows.ids.map((_, row) => getRowValues(table, row));
  const replicateColumns = groups.filter((group) => group.length > 1).flat();
  const lastCycle = findLastCycle(
    rows.reduce((max, row) => Math.max(max, ...replicateColumns.map((column) => row[column] || 0)), 0),
  );
  const computeMean = (values: number[]) => {
    const detected = values.filter((value) => !Number.isNaN(value) && value !== lastCycle);
    return detected.length === 0 && values.includes(lastCycle)
      ? lastCycle
      : detected.reduce((a, b) => a + b, 0) / detected.length;
  };
  table.blocks = rows.map((row) =>
    createRowBlock(Float64Array.from(groups, (group) => computeMean(group.map((column) => row[column])))),
  );
  table.offsets = Uint32Array.from(groups.keys());
  const fields = table.columns.fields
    .filter(({ values }) => groups.every((group) => group.every((column) => values[column] === values[group[0]])))
    .map(({ name, values }) => ({ name, values: groups.map(([column]) => values[column]) }))
    .filter(({ values }) => String(values) !== String([...columnsByName.keys()]));
  table.columns = { ...table.columns, ids: [...columnsByName.keys()], fields };
  table.notes.push({ text: "Ct values that stand side by side are replicates, and were averaged." });
}
