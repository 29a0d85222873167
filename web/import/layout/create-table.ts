// Every wide format ends here: from rows and the roles of their columns to a `Table`.

import { formatCount, formatNameList, quoteText } from "../../common/text.ts";
import { countTableCells, createNumberedIds, type Field, type Note, type Table } from "../document.ts";
import { createInputError, type SuggestedFix } from "../input-error.ts";
import { DECIMAL_FIXES } from "../read/dialect.ts";
import { type Grid, type Row, toTableBlocks } from "../read/grid.ts";

export interface Layout {
  /** A name for each column; empty if the file has no header. */
  header: string[];
  headerLine?: number;
  rows: Row[];
  width: number;
  idColumn?: number;
  annotationColumns: number[];
  valueColumns: number[];
  /** Rows that describe the columns. */
  annotationRows?: Row[];
}

export const NON_NUMERIC_FIX: SuggestedFix = {
  label: "Take text among the values as missing",
  setting: "nonNumeric",
  value: "missing",
};

/** Returns the integers from `start` up to, but not including, `end`. */
export const createIndexRange = (start: number, end: number) =>
  Array.from({ length: Math.max(end - start, 0) }, (_, i) => start + i);

export const getColumnName = (header: string[], column: number) => header[column] || `column ${column + 1}`;

/** Returns the error for a word in a value column. */
export function createNonNumericError(grid: Grid, header: string[], row: Row, column: number): Error {
  const text = row.getText(column);
  const isPunctuated = /^[-+]?\d[\d.,]*$/.test(text);
  const advice = isPunctuated ? "Is the decimal sign another?" : "Correct the cell, or take it as missing.";
  const cause = `${quoteText(text)} under ${quoteText(getColumnName(header, column))} is not a number. ${advice}`;
  return createInputError(grid.name, row.line, cause, [...(isPunctuated ? DECIMAL_FIXES : []), NON_NUMERIC_FIX]);
}

/** Returns the note on the cells `words`, which the option `nonNumeric` made missing. */
export function describeNonNumeric(words: string[]): Note[] {
  const text = `${formatCount(words.length, "cell")} of text (${formatNameList([...new Set(words)], 3)}) counted as missing.`;
  return words.length > 0 ? [{ text }] : [];
}

/** Whether `row` has too few or too many cells. Empty cells past the last column do not count. */
export const isRagged = (grid: Grid, row: Row, width: number) =>
  row.width < width ? !grid.isTrimmed : row.width > width && row.listTrimmedTexts().length > width;

/** Throws for the first of `raggedRows` unless the option `raggedRows` is set, and then returns a note on them. */
export function checkRaggedRows(grid: Grid, raggedRows: Row[], width: number): Note[] {
  if (raggedRows.length === 0) return [];
  const [row] = raggedRows;
  const rowsText = formatCount(raggedRows.length, "row");
  if (grid.options.raggedRows) {
    const action = grid.options.raggedRows === "skip" ? "Skipped" : "Padded or truncated";
    return [{ text: `${action} ${rowsText} without ${width} cells, from line ${row.line}.` }];
  }
  const advice =
    row.index === grid.end - 1 && row.width < width
      ? "The file may be cut off; if so, download or save it again."
      : "Look for a lost or extra separator.";
  const cause = `the row ${quoteText(row.getText(0))} has ${row.width} cells where ${width} are expected. ${advice}`;
  throw createInputError(grid.name, row.line, cause, [
    { label: `Skip ${rowsText}`, setting: "raggedRows", value: "skip" },
    {
      label: row.width < width ? "Take the last cells as missing" : "Ignore the extra cells",
      setting: "raggedRows",
      value: "pad",
    },
  ]);
}

/** Returns the table of `layout`. Throws an input error for ragged rows, and for words among the values. */
export function createTable(grid: Grid, layout: Layout): Table {
  const { header, width, idColumn, valueColumns } = layout;
  const raggedRows = layout.rows.filter((row) => isRagged(grid, row, width));
  const notes = checkRaggedRows(grid, raggedRows, width);
  const rows =
    grid.options.raggedRows === "skip" ? layout.rows.filter((row) => !isRagged(grid, row, width)) : layout.rows;
  if (rows.length === 0 || valueColumns.length === 0)
    throw createInputError(grid.name, undefined, "it holds no table of numbers.");

  const isValueColumn = new Uint8Array(width);
  for (const column of valueColumns) isValueColumn[column] = 1;
  const errorByColumn = new Map<number, string>();
  const words: string[] = [];
  let currentRow = rows[0];
  const checkWord = (column: number) => {
    if (isValueColumn[column] && grid.options.nonNumeric) {
      words.push(currentRow.getText(column));
    } else if (!errorByColumn.has(column)) {
      const error = createNonNumericError(grid, header, currentRow, column);
      if (isValueColumn[column]) throw error;
      errorByColumn.set(column, error.message);
    }
  };
  const ids = idColumn === undefined ? createNumberedIds("Row", rows.length) : Array<string>(rows.length);
  const lines = new Uint32Array(rows.length);
  for (let i = 0; i < rows.length; i++) {
    currentRow = rows[i];
    if (idColumn !== 0 || currentRow.hasInnerText) currentRow.forEachWord(checkWord);
    if (idColumn !== undefined) ids[i] = currentRow.getText(idColumn);
    lines[i] = currentRow.line;
  }

  const readColumnField = (column: number): Field => ({
    name: getColumnName(header, column),
    values: rows.map((row) => row.getLabel(column)),
    inputError: errorByColumn.get(column),
  });
  const readRowField = (row: Row, index: number): Field => ({
    name:
      row.getText(idColumn ?? 0) ||
      (valueColumns[0] > 0 && row.getText(valueColumns[0] - 1)) ||
      (index === 0 ? "class" : `line ${row.line}`),
    values: valueColumns.map((column) => row.getLabel(column)),
  });
  return {
    rows: {
      ids,
      heading: header[idColumn ?? -1] ?? "",
      hasGeneratedIds: idColumn === undefined,
      lines,
      fields: layout.annotationColumns.map(readColumnField),
    },
    columns: {
      ids:
        header.length === 0
          ? createNumberedIds("Column", valueColumns.length)
          : valueColumns.map((column) => getColumnName(header, column)),
      heading: "",
      hasGeneratedIds: header.length === 0,
      lines: new Uint32Array(valueColumns.length).fill(layout.headerLine ?? rows[0].line),
      fields: (layout.annotationRows ?? []).map(readRowField),
    },
    blocks: toTableBlocks(rows),
    offsets: Uint32Array.from(valueColumns),
    notes: [...notes, ...describeNonNumeric(words)],
  };
}

/** Wraps `table`, which was read from `grid`, as a document of the named `format`. */
export const createTableDocument = (grid: Grid, format: string, table: Table) => ({
  name: grid.name,
  format,
  size: countTableCells(table),
  table,
});
