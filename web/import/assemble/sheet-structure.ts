// The structure of a sheet: its header, and the kinds of its columns.

import type { Document } from "../document.ts";
import { LIMITS } from "../limits.ts";
import {
  getNameShape,
  isGeneAnnotationHeading,
  isIdHeading,
  isSampleAnnotationHeading,
  isUnknownValue,
} from "../names.ts";
import { findMode } from "../read/dialect.ts";
import { computeFraction, selectEvenly } from "./axes.ts";

/** The header is compared with as many rows as hold about `PROFILED_CELL_COUNT` cells, within these limits. */
const [MIN_PROFILED_ROW_COUNT, MAX_PROFILED_ROW_COUNT] = [200, 2000];
const PROFILED_CELL_COUNT = 50_000;
/** A wider document is a sheet only if it holds much text. */
const MAX_SHEET_COLUMN_COUNT = 300;

export const isCommentRow = (row: string[]) => row[0]?.startsWith("#");

/** Returns the number of cells up to the last non-empty one. */
export const getFilledWidth = (row: string[]) => row.findLastIndex(Boolean) + 1;

export const isNumericText = (text: string) => /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i.test(text);

/** Whether `document` was kept as text, and has the dimensions of a sample sheet. */
export const couldBeSheet = ({ sheet, table }: Document) =>
  sheet !== undefined &&
  !table?.genesIn &&
  sheet.rows.length <= 4 * LIMITS.maxSamples &&
  (!sheet.isMostlyNumeric || (sheet.rows.at(-1)?.length ?? 0) <= MAX_SHEET_COLUMN_COUNT);

/** With many cohorts, each document is compared with every other. */
const mixedColumnsCache = new WeakMap<Document, boolean>();

/** Whether the numeric columns of `document` are of several kinds (codes, integers, measurements), as no assay's are. */
export function hasMixedColumns(document: Document): boolean {
  const isMixed = mixedColumnsCache.get(document) ?? computeHasMixedColumns(document);
  mixedColumnsCache.set(document, isMixed);
  return isMixed;
}

function computeHasMixedColumns(document: Document): boolean {
  if (!couldBeSheet(document)) return false;
  const allRows = document.sheet?.rows.filter((row) => !isCommentRow(row)) ?? [];
  const width = findMode(selectEvenly(allRows, 20).map(getFilledWidth)) ?? 0;
  const [header = [], ...rows] = allRows.slice(allRows.findIndex((row) => getFilledWidth(row) >= width - 1));
  const sampledRows = selectEvenly(rows, 100);
  const counts = { annotation: 0, integer: 0, fractional: 0 };
  for (let column = 1; column < header.length; column++) {
    const cells = sampledRows.map((row) => row[column] ?? "").filter((cell) => !isUnknownValue(cell));
    if (computeFraction(cells, isNumericText) <= 0.5) continue;
    const isInteger = !cells.some((cell) => /[.,]\d*[1-9]/.test(cell));
    const isCode = isInteger && new Set(cells).size <= Math.min(5, cells.length / 3);
    if (isCode || isSampleAnnotationHeading(header[column]) || isGeneAnnotationHeading(header[column]))
      counts.annotation++;
    else counts[isInteger ? "integer" : "fractional"]++;
  }
  const { annotation, integer, fractional } = counts;
  return 3 * (annotation + Math.min(integer, fractional)) >= annotation + integer + fractional;
}

/** Returns a function that counts the cells of a row that resemble, and that differ from, those of `dataRows`. */
function createRowComparer(dataRows: string[][], idColumn: number) {
  const profiles: { values: Set<string>; isClosed: boolean; isNumeric: boolean }[] = [];
  const getProfile = (column: number) => {
    const cells = dataRows.map((row) => row[column] ?? "").filter((cell) => !isUnknownValue(cell));
    const values = new Set(column === idColumn ? cells.map(getNameShape) : cells);
    const isNumeric = computeFraction(cells, isNumericText) > 0.8;
    return { values, isClosed: !isNumeric && 2 * values.size <= cells.length, isNumeric };
  };
  return (row: string[]) => {
    let [similarCount, dissimilarCount] = [0, 0];
    row.forEach((cell, column) => {
      if (column !== idColumn && isUnknownValue(cell)) return;
      profiles[column] ??= getProfile(column);
      const { values, isClosed, isNumeric } = profiles[column];
      const isSimilar = column === idColumn ? values.has(getNameShape(cell)) && !isIdHeading(cell) : values.has(cell);
      if (isSimilar) similarCount++;
      else if (column === idColumn || isClosed || (isNumeric && !isNumericText(cell))) dissimilarCount++;
    });
    return { similarCount, dissimilarCount };
  };
}

/**
 * Finds the header among the rows above the first listed sample. Those may also be titles, comments and other samples.
 * @param matchedRowIndices The ascending indices of the rows that list a sample of the table.
 * @param idColumn The index of the column of ids, or −1.
 * @returns The header's index, or −1, and its names by column.
 */
export function findHeader(rows: string[][], matchedRowIndices: number[], idColumn: number) {
  const [firstIndex] = matchedRowIndices;
  const widths = matchedRowIndices.map((index) => getFilledWidth(rows[index]));
  const dataWidth = widths.reduce((a, b) => Math.max(a, b));
  const width = Math.max(dataWidth, getFilledWidth(rows[firstIndex - 1] ?? []));
  const profiledRowCount = Math.min(
    Math.max(PROFILED_CELL_COUNT / width, MIN_PROFILED_ROW_COUNT),
    MAX_PROFILED_ROW_COUNT,
  );
  const compareRow = createRowComparer(rows.slice(firstIndex, firstIndex + profiledRowCount), idColumn);
  const candidates: string[][] = [];
  for (const [index, row] of rows.slice(0, firstIndex).entries()) {
    const isFull =
      row.filter(Boolean).length >= Math.max(width - 1, 1) * 0.75 &&
      (width > 2 || getFilledWidth(row) === width || index === firstIndex - 1);
    if (!isFull) continue;
    const { similarCount, dissimilarCount } = compareRow(row);
    if (similarCount > dissimilarCount && !isCommentRow(row)) break;
    // A heading may equal a value below it. A later row that does so is data.
    const isFirst = candidates.every(isCommentRow);
    if (isFirst || (getFilledWidth(row) <= width && 4 * similarCount < dissimilarCount)) candidates.push(row);
  }
  const maxWidth = candidates.reduce((max, row) => Math.max(max, isCommentRow(row) ? 0 : getFilledWidth(row)), 0);
  const uncommentedRows = candidates.filter(
    (row) => !isCommentRow(row) && getFilledWidth(row) >= Math.min(maxWidth, dataWidth),
  );
  // Of a title and a header that both fill the row, the header has the short cells.
  const header: string[] | undefined =
    uncommentedRows.find((row) => row.every((cell) => !/\s.*\s/.test(cell))) ??
    uncommentedRows[0] ??
    candidates.find((row) => getFilledWidth(row) <= width);
  if (!header) return { headerIndex: -1, names: [] };

  const names = header.slice(0, getFilledWidth(header)).map((cell) => cell.replace(/^#\s*/, ""));
  // R writes no heading over its row names, which are the ids or row numbers.
  const rowNames = matchedRowIndices.map((index) => rows[index][0]);
  const hasRowNames =
    names.length === dataWidth - 1 &&
    findMode(widths) === dataWidth &&
    (idColumn === 0 ||
      (new Set(rowNames).size === rowNames.length &&
        (rowNames.every(isNumericText) || !isIdHeading(names[0]) || isIdHeading(names[idColumn - 1] ?? "?"))));
  return { headerIndex: rows.indexOf(header), names: hasRowNames ? ["", ...names] : names };
}
