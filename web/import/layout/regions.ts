// Finds the tables in a grid. Markers and new headers divide it into sections; in a section, a region is the header
// rows and the data rows that lie between a preamble and a footer.

import { createInputError } from "../input-error.ts";
import { isIdHeading } from "../names.ts";
import { findMode } from "../read/dialect.ts";
import type { Grid, Row, RowRange } from "../read/grid.ts";
import { parseRange } from "../read/options.ts";
import { createIndexRange } from "./create-table.ts";
import { isUndetectedRow } from "./undetected.ts";

/** A header is searched for in this many rows of a section. */
export const MAX_PREAMBLE_ROWS = 200;
const MAX_FOOTER_ROWS = 30;
const MAX_TITLE_ROWS = 3;
const SECTION_MARKER = /^(\[.+\]|<\/?\w+>|\^TABLE_BEGIN|!\w+_table_(begin|end)|[A-Z_]+_(START|END))$/;

export interface Section extends RowRange {
  /** The marker line that opens it, such as "[Results]". */
  marker?: string;
  /** Its rows without numbers. */
  textRows: Row[];
}

/** The range is that of the data rows. */
export interface Region extends RowRange {
  section: Section;
  headerRows: Row[];
  /** The header row that names the columns. Without it, the texts of all header rows are joined. */
  nameRow?: Row;
  width: number;
}

export const isComment = (row: Row) => /^(#|\/\/|!)/.test(row.getText(0));
export const countFilledCells = (row: Row) => row.countNumbers() + row.countWords();
export const computeDistinctFraction = (texts: string[]) => new Set(texts).size / texts.length;
const followsBlankLine = (grid: Grid, index: number) => grid.getRow(index).line > grid.getRow(index - 1).line + 1;

/** A gene without values may be named like a marker, but then lies between rows of numbers that have one width. */
function isMarker(grid: Grid, row: Row): boolean {
  if (!SECTION_MARKER.test(row.getText(0)) || row.countWords() > 1) return false;
  if (row.index === 0 || row.index + 1 === grid.end) return true;
  const nextRow = grid.getRow(row.index + 1);
  return nextRow.countNumbers() === 0 || row.width !== nextRow.width;
}

/** Returns where a new table starts, if `row` is a new header after data rows, a blank line and perhaps a title. */
function findTableStart(grid: Grid, row: Row, { start, textRows }: Section): number | undefined {
  const wordCount = row.countWords();
  if (wordCount < 3 || row.index + 1 === grid.end) return undefined;
  const isTitle = (index: number) => countFilledCells(grid.getRow(index)) <= 1;
  let index = row.index;
  while (index > Math.max(start, row.index - MAX_TITLE_ROWS) && isTitle(index - 1)) index--;
  if (index < start + 2 || !followsBlankLine(grid, index)) return undefined;
  const nextRow = grid.getRow(row.index + 1);
  const isRepeat = (header: Row) => [1, 2].every((column) => header.getText(column) === row.getText(column));
  const isHeader =
    grid.getRow(index - 1).countNumbers() > 0 &&
    nextRow.countNumbers() > 0 &&
    2 * wordCount > countFilledCells(nextRow) &&
    computeDistinctFraction(row.listTrimmedTexts()) > 0.5;
  return isHeader && !textRows.slice(0, MAX_PREAMBLE_ROWS).some(isRepeat) ? index : undefined;
}

/** Returns the sections of `grid`, in order. There is at least one, and a section may be empty. */
export function findSections(grid: Grid): Section[] {
  const sections: Section[] = [{ start: 0, end: grid.end, textRows: [] }];
  for (const row of grid.listTextRows()) {
    const section = sections[sections.length - 1];
    if (isMarker(grid, row)) {
      section.end = row.index;
      sections.push({ start: row.index + 1, end: grid.end, marker: row.getText(0), textRows: [] });
      continue;
    }
    const tableStart = findTableStart(grid, row, section);
    if (tableStart === undefined) section.textRows.push(row);
    else {
      section.end = tableStart;
      sections.push({ start: tableStart, end: grid.end, textRows: [row] });
    }
  }
  return sections;
}

/** Estimates how many numbers `rows` hold. */
export function estimateNumberCount(grid: Grid, rows: RowRange): number {
  const sample = grid.sampleRows(rows, 50);
  const count = sample.reduce((sum, row) => sum + row.countNumbers(), 0);
  return count && Math.round((count * (rows.end - rows.start)) / sample.length);
}

/** Returns the usual number of cells in `rows`, less the trailing columns that are empty throughout. */
function measureWidth(grid: Grid, rows: RowRange): number {
  const topRows = grid
    .listRows({ start: rows.start, end: Math.min(rows.end, rows.start + 2 * MAX_PREAMBLE_ROWS) })
    .filter((row) => row.width > 1);
  const sample = topRows.filter((row, i) => !isComment(row) || i === topRows.length - 1).reverse();
  let width = grid.isTrimmed
    ? grid.listRows(rows).reduce((maxWidth, row) => Math.max(maxWidth, row.width), 1)
    : (findMode(sample.map((row) => row.width)) ?? 1);
  while (width > 1 && !grid.findRow(rows, (row) => row.getText(width - 1) !== "")) width--;
  return width;
}

/** Returns the end of `rows` without their footer: sentences, or sparse rows after a blank line. */
function findDataEnd(grid: Grid, rows: RowRange, width: number): number {
  let end = rows.end;
  for (let index = end - 1; index > rows.start && index >= end - MAX_FOOTER_ROWS; index--) {
    const row = grid.getRow(index);
    const isText = row.countNumbers() === 0;
    if (countFilledCells(row) > 2 || (!isText && width < 6)) break;
    // A lone id is not a footnote, but a row that was truncated.
    if (followsBlankLine(grid, index) || (isText && index === end - 1 && /\s.*\s|: /.test(row.getText(0)))) end = index;
  }
  return end;
}

function findNameRow(headerRows: Row[], width: number): Row | undefined {
  return headerRows.find((row) => {
    const texts = row.listTrimmedTexts();
    const names = texts.slice(Math.max(1, texts.findIndex(Boolean)));
    return texts.length <= width && computeDistinctFraction(names) > 0.8;
  });
}

/** Returns the region of `section` whose data start below `headerRows`, or at `start`. */
export function createRegion(grid: Grid, section: Section, headerRows: Row[], start?: number): Region {
  const rows = { start: start ?? (headerRows.at(-1)?.index ?? section.start - 1) + 1, end: section.end };
  const namedWidth = Math.max(0, ...headerRows.map((row) => row.listTrimmedTexts().length));
  const width = Math.max(measureWidth(grid, rows), namedWidth);
  const nameRow = headerRows.length === 1 ? headerRows[0] : findNameRow(headerRows, width);
  return { ...rows, end: findDataEnd(grid, rows, width), section, headerRows, nameRow, width };
}

const isSequenceRow = (row: Row, width: number) =>
  createIndexRange(2, width).every((column) => row.getValue(column) === row.getValue(column - 1) + 1);

/** Whether `row` only numbers the columns above their real header `nextRow`, as pandas writes a transposed frame. */
const isColumnIndexRow = (row: Row, nextRow: Row | undefined, width: number) =>
  width > 3 &&
  nextRow?.countWords() === width &&
  isSequenceRow(row, width) &&
  computeDistinctFraction(nextRow.listTrimmedTexts()) > 0.8;

/** Whether a row of numbers is a header all the same: numbered samples, or classes. */
function isNumericHeader(row: Row, nextRow: Row | undefined, width: number): boolean {
  if (isIdHeading(row.getText(0)) || /^(class|label|group)/i.test(row.getText(0))) return true;
  const hasIntegers = (anyRow: Row) => createIndexRange(1, width).every((column) => !(anyRow.getValue(column) % 1));
  return (
    width > 3 && hasIntegers(row) && (isSequenceRow(row, width) || (nextRow !== undefined && !hasIntegers(nextRow)))
  );
}

/** Whether each heading of `row` spans several columns, as merged cells do when they are saved as text. */
export function isSpanningRow(row: Row): boolean {
  const texts = row.listTrimmedTexts().slice(1);
  return texts.filter(Boolean).length > 1 && texts.every((text, i) => !text || !texts[i + 1]) && !isComment(row);
}

/** Guesses the region of `section` from where its words and numbers lie. */
export function guessRegion(grid: Grid, section: Section): Region {
  const width = measureWidth(grid, section);
  const isFull = (row: Row) =>
    countFilledCells(row) > Math.max(width / 2, width > 2 ? 1 : 0) ||
    (countFilledCells(row) >= width - 2 && row.getText(0) === "");
  const isWideEnough = (row: Row) => grid.isTrimmed || row.width >= width - 1;
  const hasData = (row: Row) => !isComment(row) && isWideEnough(row) && row.countNumbers() > 0;
  const isMostlyNumeric = (row: Row) => hasData(row) && row.countNumbers() >= row.countWords() - 1;
  const isUndetected = (row: Row) => grid.options.profile !== "none" && row.width >= width && isUndetectedRow(row);
  const topRows = grid.listRows({
    start: section.start,
    end: Math.min(section.end, section.start + MAX_PREAMBLE_ROWS),
  });
  if (topRows.length > 2 && isColumnIndexRow(topRows[0], topRows[1], width)) topRows.shift();
  const firstDataRow =
    topRows.find((row, i) => row.width > 1 && isFull(row) && (isMostlyNumeric(row) || (i > 0 && isUndetected(row)))) ??
    topRows.slice(1).find(hasData);
  const preamble = firstDataRow ? topRows.slice(0, topRows.indexOf(firstDataRow)) : [];
  const fullRows = preamble.filter(
    (row) => isFull(row) && isWideEnough(row) && (width > 2 || countFilledCells(row) === 2),
  );
  const candidates = fullRows.every(isComment) ? fullRows.slice(-1) : fullRows.filter((row) => !isComment(row));
  // A header that is several names short is reported, and not skipped as a title.
  if (candidates.length === 0 && width > 4)
    candidates.push(...preamble.slice(-1).filter((row) => isFull(row) && !isComment(row)));

  let nameRow = findNameRow(candidates, width);
  const joinTexts = (column: number) => candidates.map((row) => row.getText(column)).join("\t");
  const isJoined =
    !nameRow &&
    candidates.length > 1 &&
    candidates.length <= 3 &&
    computeDistinctFraction(createIndexRange(1, width).map(joinTexts)) === 1;
  if (!isJoined) nameRow ??= candidates[0];
  const isUnheaded = !isJoined && (!nameRow || isComment(nameRow));
  if (firstDataRow && isUnheaded && isNumericHeader(firstDataRow, topRows[preamble.length + 1], width))
    nameRow = firstDataRow;
  const headerRows = isJoined
    ? candidates
    : [...candidates.filter((row) => row.line < (nameRow?.line ?? 0)), ...(nameRow ? [nameRow] : [])];
  const rowAbove = preamble.find((row) => row.line === (headerRows[0]?.line ?? 0) - 1);
  if (nameRow && rowAbove && isSpanningRow(rowAbove)) {
    headerRows.unshift(rowAbove);
    if (nameRow !== firstDataRow && !findNameRow([nameRow], width)) nameRow = undefined;
  }
  const start =
    headerRows.length > 0 ? headerRows[headerRows.length - 1].index + 1 : (firstDataRow?.index ?? section.start);
  return { start, end: findDataEnd(grid, { start, end: section.end }, width), section, headerRows, nameRow, width };
}

/** Returns the row indices of the lines that `text` names, such as "3", "3-5" or "6-". */
function findLines(grid: Grid, text: string, setting: "headerRows" | "dataRows"): RowRange {
  const [firstLine, lastLine] = parseRange(text) ?? [0, 0];
  const findIndex = (line: number) => grid.findRow(grid, (row) => row.line >= line)?.index ?? grid.end;
  const rows = { start: findIndex(firstLine), end: findIndex(lastLine + 1) };
  if (rows.start < rows.end && (setting === "dataRows" || rows.end - rows.start <= MAX_PREAMBLE_ROWS)) return rows;
  const cause = rows.start < rows.end ? `are over ${MAX_PREAMBLE_ROWS} rows` : "are empty";
  throw createInputError(
    grid.name,
    undefined,
    `the ${setting === "dataRows" ? "data" : "header"} rows ${text} ${cause}.`,
    [{ label: "Detect the rows", setting, value: "auto" }],
  );
}

/**
 * Applies the options `headerRows` and `dataRows`.
 * @param detectRegion Returns the region among some sections, where `headerRows` is not set.
 */
export function selectRegion(grid: Grid, sections: Section[], detectRegion: (sections: Section[]) => Region): Region {
  const { headerRows = "auto", dataRows = "auto" } = grid.options;
  const header = /^\d/.test(headerRows) ? findLines(grid, headerRows, "headerRows") : undefined;
  const data = dataRows === "auto" ? undefined : findLines(grid, dataRows, "dataRows");
  const firstIndex = data?.start ?? header?.end;
  const candidates =
    firstIndex === undefined ? sections : sections.filter(({ start }) => start <= firstIndex).slice(-1);
  let region = header
    ? createRegion(grid, candidates[0], grid.listRows(header), data?.start)
    : detectRegion(candidates);
  if (headerRows === "none")
    region = createRegion(grid, region.section, [], data?.start ?? region.nameRow?.index ?? region.start);
  if (!data) return region;
  const end = dataRows.endsWith("-") ? region.end : data.end;
  const start = Math.max(data.start, (region.headerRows.at(-1)?.index ?? -1) + 1);
  return { ...region, start, end: Math.max(start, end) };
}
