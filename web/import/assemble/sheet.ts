// Joins one sheet to a list of sample ids. The match determines the sheet's id column, header and orientation.

import { quoteText } from "../../common/text.ts";
import { type Document, type Field, getRowValues, type Sheet } from "../document.ts";
import { createInputError } from "../input-error.ts";
import { LIMITS } from "../limits.ts";
import { isPrimaryDiagnosisHeading, isSampleHeading, isUnknownValue } from "../names.ts";
import type { SheetPlan } from "../plan.ts";
import { findMode } from "../read/dialect.ts";
import { computeFraction, getAxes, selectEvenly, toField } from "./axes.ts";
import { createIgnoreFix } from "./file-names.ts";
import { indexByKeys, matchIds, SUBSTRING_RULE, toRName } from "./match.ts";
import { findHeader, getFilledWidth, isCommentRow, isNumericText } from "./sheet-structure.ts";

const MAX_SEARCHED_COLUMN_COUNT = 200;
const MAX_TRANSPOSED_ROW_COUNT = 200;
const MAX_HEADER_ROW_COUNT = 5;
const SAMPLE_NUMBER_PREFIX = /^(s|sample[\s._-]*)(?=\d+$)/i;
const MAX_ID_PART_COUNT = 6;
const MAX_CONVERTED_CELL_COUNT = 3_000_000;

/** The name of the key that joins a sheet without ids by the order of its rows. */
export const ROW_ORDER = "row order";

export type IdLocation = Pick<SheetPlan, "isTransposed" | "idColumn" | "secondIdColumn">;

export interface SheetField extends Field {
  /** Error messages by sample index, for samples whose rows disagree in this column. */
  conflicts: Map<number, string>;
}

export interface SheetMatch {
  location: IdLocation;
  idName: string;
  /** For each sample, the id under which the sheet lists it; empty if it does not. */
  sheetIds: string[];
  /** The numbers of matched samples, of distinct matched sheet ids, and of the sheet's rows with those ids. */
  sampleCount: number;
  idCount: number;
  rowCount: number;
  /** Whether one id of the sheet serves samples with different ids. */
  isShared: boolean;
  /** The differences between ids that were ignored. */
  rules: string[];
  /** The sheet's other columns, with one value for each sample. */
  fields: SheetField[];
  /** Ids that only the sheet has. */
  unmatchedIds: string[];
  /** Set if a matched row is malformed. */
  inputError?: Error;
}

/** Returns the sheet of `document`, or else its table as one: the sample columns, and any values that may be those. */
export function getSheet({ sheet, table, size }: Document): Sheet | undefined {
  if (sheet || !table || (!table.genesIn && size > MAX_CONVERTED_CELL_COUNT)) return sheet;
  const { ids, heading, fields, lines } = getAxes(table, table.genesIn ?? "columns").samples;
  const rows = ids.map((id, row) => [
    id,
    ...fields.map(({ values }) => values[row]),
    ...(table.genesIn ? [] : toField(id, getRowValues(table, row)).values),
  ]);
  return {
    rows: [[heading, ...fields.map(({ name }) => name), ...(table.genesIn ? [] : table.columns.ids)], ...rows],
    lines: [1, ...Array.from(lines)],
    isMostlyNumeric: !table.genesIn,
  };
}

function transposeSheet({ rows, lines }: Sheet): Sheet {
  const width = rows.reduce((maxWidth, row) => Math.max(maxWidth, row.length), 0);
  const fullRows = rows.filter((row) => 2 * getFilledWidth(row) > width);
  return {
    rows: Array.from({ length: width }, (_, column) => fullRows.map((row) => row[column] ?? "")),
    lines: Array(width).fill(lines[0]),
  };
}

/** Whether `sheet` has one row for each of `sampleCount` samples, with or without a header. */
export function canJoinByOrder({ rows: [firstRow, ...otherRows] }: Sheet, sampleCount: number): boolean {
  const hasHeader = !firstRow.some((cell, column) => otherRows.some((row) => row[column] === cell));
  return otherRows.length + Number(!hasHeader) === sampleCount;
}

/** Removes the ".0" that pandas appends to an integer. */
const toIdPart = (cell = "") => cell.replace(/^(\d+)\.0+$/, "$1");

/** Returns each row's id. In a join by row order, those are `sampleIds`. */
function listRowIds({ rows }: Sheet, { idColumn, secondIdColumn }: IdLocation, sampleIds: readonly string[]): string[] {
  if (idColumn < 0) return rows.map((_, index) => sampleIds[index - rows.length + sampleIds.length] ?? "");
  return rows.map((row) =>
    secondIdColumn === undefined
      ? (row[idColumn] ?? "")
      : `${toIdPart(row[idColumn])}_${toIdPart(row[secondIdColumn])}`,
  );
}

/** Reads `column` for each sample from its rows. An unknown value does not conflict with a known one. */
function readField(
  file: string,
  { rows, lines }: Sheet,
  column: number,
  rowIndicesBySample: number[][],
  ids: string[],
) {
  const conflicts = new Map<number, string>();
  const getCell = (rowIndex: number) => rows[rowIndex][column] ?? "";
  const listKnownRows = (rowIndices: number[]) => rowIndices.filter((index) => !isUnknownValue(getCell(index)));
  const values = rowIndicesBySample.map((rowIndices, sampleIndex) => {
    if (rowIndices.length === 1) return getCell(rowIndices[0]);
    const knownRows = listKnownRows(rowIndices);
    if (knownRows.length === 0) return rowIndices.map(getCell).find(Boolean) ?? "";
    const value = getCell(knownRows[0]);
    const conflictIndex = knownRows.find((index, i) => i > 0 && getCell(index).toLowerCase() !== value.toLowerCase());
    if (conflictIndex !== undefined) {
      const cause = `the sample ${quoteText(ids[sampleIndex])} is listed twice, as ${quoteText(value)} and as ${quoteText(getCell(conflictIndex))}. Keep one of the two lines, or exclude the sample.`;
      conflicts.set(sampleIndex, createInputError(file, lines[conflictIndex], cause).message);
    }
    return value;
  });
  if (conflicts.size === 0) return { values, conflicts };
  return {
    values,
    conflicts,
    repeatedValues: rowIndicesBySample.map((indices) => listKnownRows(indices).map(getCell)),
  };
}

/**
 * Matches "s01" or "Sample 1" with the 1 in a column that is headed as the samples'. Returns undefined unless most
 * `sampleIds` have that form, and no cell of `rows` has.
 */
function matchSampleNumbers(sampleIds: string[], rowIds: string[], rows: string[][], idColumn: number) {
  const isHeading = (cell = "") => /^sample/i.test(cell) && isSampleHeading(cell);
  if (!rows.slice(0, MAX_HEADER_ROW_COUNT).some((row) => isHeading(row[idColumn]))) return undefined;
  const isPrefixed = (cell: string) => SAMPLE_NUMBER_PREFIX.test(cell);
  if (computeFraction(sampleIds, isPrefixed) < 0.8 || rows.some((row) => row.some(isPrefixed))) return undefined;
  const numbers = sampleIds.map((id) => id.replace(SAMPLE_NUMBER_PREFIX, ""));
  return { sheetIndices: matchIds(numbers, rowIds).sheetIndices, rules: ["the prefix of the samples' numbers"] };
}

function computeMatch(file: string, sampleIds: readonly string[], sheet: Sheet, location: IdLocation) {
  const { rows, lines } = sheet;
  const rowIds = listRowIds(sheet, location, sampleIds);
  const rowIndicesById = indexByKeys(rowIds, (id) => [id]);
  const [distinctSampleIds, distinctRowIds] = [[...new Set(sampleIds)], [...rowIndicesById.keys()]];
  const { sheetIndices, rules } =
    matchSampleNumbers(distinctSampleIds, distinctRowIds, rows, location.idColumn) ??
    matchIds(distinctSampleIds, distinctRowIds);
  const sheetIdBySampleId = new Map(
    sheetIndices.flatMap((index, i) => (index < 0 ? [] : [[distinctSampleIds[i], distinctRowIds[index]] as const])),
  );
  if (sheetIdBySampleId.size === 0) return undefined;
  const matchedIds = new Set(sheetIdBySampleId.values());
  const matchedRowIndices = rowIds.flatMap((id, index) => (matchedIds.has(id) ? [index] : []));
  const sheetIds = sampleIds.map((id) => sheetIdBySampleId.get(id) ?? "");

  // The parts of a composite id remain columns, since they may be the patient and the visit.
  const idColumn = location.secondIdColumn === undefined ? location.idColumn : -1;
  const { headerIndex, names } = findHeader(rows, matchedRowIndices, location.idColumn);
  const getName = (column: number) => names[column] || `column ${column + 1}`;
  const primaryColumn = names.findIndex(isPrimaryDiagnosisHeading);
  const rowIndicesBySample = sheetIds.map((id) => {
    const rowIndices = rowIndicesById.get(id) ?? [];
    const primaryRowIndices = rowIndices.filter((index) => /^true$/i.test(rows[index][primaryColumn] ?? ""));
    return primaryRowIndices.length > 0 ? primaryRowIndices : rowIndices;
  });
  const width = matchedRowIndices.reduce((max, index) => Math.max(max, getFilledWidth(rows[index])), names.length);
  const columns = [...Array(width).keys()].filter((column) => column !== idColumn);
  const longRowIndex = matchedRowIndices.find(
    (index) => headerIndex >= 0 && getFilledWidth(rows[index]) > names.length,
  );
  const idNames = [location.idColumn, location.secondIdColumn ?? []].flat().map(getName);
  return {
    location,
    idName: location.idColumn < 0 ? ROW_ORDER : idNames.join(" + "),
    sheetIds,
    sampleCount: sheetIds.filter(Boolean).length,
    idCount: matchedIds.size,
    rowCount: matchedRowIndices.length,
    isShared: matchedIds.size < sheetIdBySampleId.size,
    rules,
    fields: columns.map((column) => ({
      name: columns.length === 1 ? names[column] || "class" : getName(column),
      ...readField(file, sheet, column, rowIndicesBySample, sheetIds),
    })),
    unmatchedIds: distinctRowIds.filter((id) => {
      const [index] = rowIndicesById.get(id) as number[];
      return (
        !matchedIds.has(id) && index > headerIndex && !isCommentRow(rows[index]) && getFilledWidth(rows[index]) > 1
      );
    }),
    inputError:
      longRowIndex === undefined
        ? undefined
        : createInputError(
            file,
            lines[longRowIndex],
            `the row has ${getFilledWidth(rows[longRowIndex])} cells where the header has ${names.length}. Look for an extra separator.`,
            [createIgnoreFix({ name: file })],
          ),
  } satisfies SheetMatch;
}

interface CachedMatch {
  sampleIds: readonly string[];
  match?: SheetMatch;
}

/** Deciding the orientation, proposing a join and applying it all ask for the same match. */
const matchCache = new WeakMap<Sheet, Map<string, CachedMatch>>();

/** `sheet` is already transposed, if `location` says so. */
function matchRows(file: string, sampleIds: readonly string[], sheet: Sheet, location: IdLocation) {
  const entries = matchCache.get(sheet) ?? new Map<string, CachedMatch>();
  matchCache.set(sheet, entries);
  const key = JSON.stringify([file, location.idColumn, location.secondIdColumn, sampleIds.length, sampleIds[0]]);
  if (!entries.get(key)?.sampleIds.every((id, i) => id === sampleIds[i]))
    entries.set(key, { sampleIds, match: computeMatch(file, sampleIds, sheet, location) });
  return entries.get(key)?.match;
}

/**
 * Joins `sheet`, of the file named `file`, by the ids at `location`.
 * @param sampleIds May repeat, as a patient's id does among samples.
 * @returns Undefined if no id matches.
 */
export const matchSheet = (
  file: string,
  sampleIds: readonly string[],
  sheet: Sheet,
  location: IdLocation,
): SheetMatch | undefined =>
  matchRows(file, sampleIds, location.isTransposed ? transposeSheet(sheet) : sheet, location);

/** Whether a match is of a column that is no id: a category within the samples' names, or a few measurements. */
function isSpurious({ sheetIds, idCount, rowCount, isShared, rules }: SheetMatch, sheetRowCount: number): boolean {
  if (isShared && rules.includes(SUBSTRING_RULE) && (rowCount >= 2 * idCount || idCount < 3)) return true;
  return 4 * idCount < Math.min(sheetRowCount - 1, sheetIds.length) && sheetIds.filter(Boolean).every(isNumericText);
}

/** Returns the pairs of columns that could make up the ids together, as Illumina's Sentrix id and position do. */
function listIdPartPairs(sampleIds: readonly string[], { rows }: Sheet, columns: number[]): [number, number][] {
  const allIds = sampleIds.map(toRName).join("\n");
  const sampledRows = selectEvenly(rows, 20);
  const isIdPart = (cell = "") => cell !== "" && allIds.includes(toRName(toIdPart(cell)));
  const partColumns = columns
    .filter((column) => computeFraction(sampledRows, (row) => isIdPart(row[column])) >= 0.25)
    .slice(0, MAX_ID_PART_COUNT);
  return partColumns.flatMap((a) => partColumns.flatMap((b): [number, number][] => (a === b ? [] : [[a, b]])));
}

function findMatchesInRows(file: string, sampleIds: readonly string[], sheet: Sheet, isTransposed: boolean) {
  const { rows } = sheet;
  const width = Math.min(findMode(rows.slice(-50).map((row) => row.length)) ?? 0, MAX_SEARCHED_COLUMN_COUNT);
  const columns = [...Array(width).keys()];
  const minIdCount = Math.min(rows.length, new Set(sampleIds).size) / 4;
  const matches: SheetMatch[] = [];
  const addMatch = (idColumn: number, secondIdColumn?: number) => {
    const match = matchRows(file, sampleIds, sheet, { isTransposed, idColumn, secondIdColumn });
    if (!match || isSpurious(match, rows.length)) return false;
    matches.push(match);
    const { sampleCount, idCount, rowCount, isShared } = match;
    return !isShared && rowCount === idCount && sampleCount >= Math.min(sampleIds.length, rows.length - 1);
  };
  for (const column of columns) {
    if (new Set(rows.map((row) => row[column])).size < minIdCount) continue;
    // Numbers match by chance, so only a complete match of other ids ends the search.
    if (addMatch(column) && !/^x?[\d.]+$/i.test(sampleIds[0])) break;
  }
  const isGood = ({ idCount, rowCount, isShared }: SheetMatch) =>
    idCount > 2 * minIdCount && !(isShared && rowCount > idCount);
  if (!matches.some(isGood) && !isTransposed && !sheet.isMostlyNumeric && sampleIds.length <= LIMITS.maxSamples)
    listIdPartPairs(sampleIds, sheet, columns).some(([first, second]) => addMatch(first, second));
  return matches;
}

/** Returns a match for each column of `sheet` that holds some of `sampleIds`; if none does, for each such row. */
export function findSheetMatches(file: string, sampleIds: readonly string[], sheet: Sheet): SheetMatch[] {
  const matches = findMatchesInRows(file, sampleIds, sheet, false);
  const canTranspose = sheet.rows.length <= MAX_TRANSPOSED_ROW_COUNT && !sheet.isMostlyNumeric;
  if (!canTranspose || matches.some(({ idCount }) => idCount > 1)) return matches;
  return [...matches, ...findMatchesInRows(file, sampleIds, transposeSheet(sheet), true)];
}

/** Returns the first column of `sheet` without its header, as examples of its ids. */
export const listFirstColumn = ({ rows }: Sheet) =>
  rows
    .filter((row) => !isCommentRow(row) && getFilledWidth(row) > 1)
    .slice(1)
    .flatMap((row) => row[0] || []);
