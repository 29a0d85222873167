// An excerpt of a grid, on which the page lets the user map its rows and columns.

import type { GridPreview } from "../document.ts";
import type { Grid } from "../read/grid.ts";
import { createIndexRange } from "./create-table.ts";
import type { Mapping } from "./mapping.ts";
import type { Section } from "./regions.ts";

const TOP_ROW_COUNT = 60;
const CONTEXT_ROW_COUNT = 6;
const MAX_SECTIONS = 12;
const [LEFT_COLUMN_COUNT, RIGHT_COLUMN_COUNT] = [45, 5];
const MAX_CELL_LENGTH = 40;

/** Returns the top of `grid`, and the rows around the boundaries of `sections` and of the region of `mapping`. */
export function createPreview(grid: Grid, sections: Section[], mapping?: Mapping): GridPreview {
  const { region, roles = [] } = mapping ?? {};
  const headerRows = region?.headerRows ?? [];
  const boundaries = [...sections.slice(0, MAX_SECTIONS), ...(region ? [region] : [])].flatMap(({ start, end }) => [
    start,
    end,
  ]);
  const indices = new Set([
    // A table that starts at the top needs no search for its header.
    ...createIndexRange(
      0,
      region && region.start < CONTEXT_ROW_COUNT && mapping?.roles.includes("value")
        ? 2 * CONTEXT_ROW_COUNT
        : TOP_ROW_COUNT,
    ),
    ...headerRows.map((row) => row.index),
    ...boundaries.flatMap((index) => createIndexRange(index - CONTEXT_ROW_COUNT / 2, index + CONTEXT_ROW_COUNT)),
  ]);
  const rows = [...indices]
    .filter((index) => index >= 0 && index < grid.end)
    .sort((a, b) => a - b)
    .map((index) => grid.getRow(index));
  const columnCount = Math.max(region?.width ?? 0, ...rows.map((row) => row.width));
  const columnIndices = [
    ...createIndexRange(0, Math.min(columnCount, LEFT_COLUMN_COUNT)),
    ...createIndexRange(Math.max(LEFT_COLUMN_COUNT, columnCount - RIGHT_COLUMN_COUNT), columnCount),
  ];
  const getLines = (start: number, end: number): [number, number] | undefined =>
    start < end ? [grid.getRow(start).line, grid.getRow(end - 1).line] : undefined;
  return {
    files: [grid.name],
    rows: rows.map((row) => ({
      index: row.index,
      line: row.line,
      cells: columnIndices.map((column) => row.getText(column).slice(0, MAX_CELL_LENGTH)),
    })),
    columnIndices,
    headerLines:
      headerRows.length > 0 ? getLines(headerRows[0].index, headerRows[headerRows.length - 1].index + 1) : undefined,
    dataLines: region && getLines(region.start, region.end),
    roles,
  };
}
