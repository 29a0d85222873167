// What programs write for a target that they did not detect: a word, 999, −1 or 0. A Ct value then becomes the last cycle.

import { formatCount } from "../../common/text.ts";
import { convertToDoubles, getMissingSentinel, getNumber } from "../cells.ts";
import { getRowValues, type Note, type Table } from "../document.ts";
import { createInputError } from "../input-error.ts";
import { isSampleAnnotationHeading, normaliseName } from "../names.ts";
import { createDecision } from "../plan.ts";
import type { Row } from "../read/grid.ts";
import { ZERO_MEANINGS } from "../read/options.ts";
import { createIndexRange } from "./create-table.ts";
import type { Mapping } from "./mapping.ts";

export const UNDETECTED_WORD = /^(undet(ermined|ected|\.)?|no c[tq])$/i;
/** Whether `value` is one of the codes that no Ct can be mistaken for. */
export const isUndetectedCode = (value: number) => value === 999 || value === -1;
/** A table with more rows or columns than this holds no qPCR data, whatever its range. */
const MAX_QPCR_LINES = 2000;
export const LAST_CYCLES = [40, 45, 50];
export const MAX_CYCLE = 50;
/** Raw Ct values have a larger median than this; differences of them, and most logarithms, have a smaller one. */
const MIN_MEDIAN_CYCLE = 15;
/** Only ribosomal RNA has a lower Ct than this. */
const MIN_REFERENCE_CYCLE = 12;

/** Returns the usual length of a run that gave `maxCycle` as its largest Ct. */
export const findLastCycle = (maxCycle: number) =>
  LAST_CYCLES.find((cycle) => maxCycle <= cycle) ?? Math.ceil(maxCycle);

export const describeUndetected = (count: number, lastCycle: number): Note[] =>
  count === 0
    ? []
    : [
        {
          text: `${formatCount(count, "value is", "values are")} undetermined: not detected, and so set to the last cycle, ${lastCycle}.`,
        },
      ];

/** Returns what a zero means, and records the decision. `hasZeroCycles` says that raw Ct values include zeros. */
export function decideZeros({ grid, decisions, notes }: Mapping, hasZeroCycles: boolean, profileDefault?: string) {
  if (!hasZeroCycles && !profileDefault && !grid.options.zeros) return "values";
  const descriptor = { setting: "zeros", label: "Zeros are", file: grid.name, options: ZERO_MEANINGS } as const;
  const zeros = createDecision(descriptor, grid.options.zeros, () =>
    hasZeroCycles
      ? ["undetected", "No target crosses the threshold at cycle 0"]
      : ["missing", "Proteomics programs write 0 for what they did not quantify"],
  );
  decisions.push(zeros);
  if (zeros.value === "missing")
    notes.push({ text: "Zeros were taken as missing: not quantified, rather than absent." });
  return zeros.value;
}

/** Whether `row` has words after its first cell, and all of them mean "not detected". */
export function isUndetectedRow(row: Row): boolean {
  let [wordCount, undetectedCount] = [0, 0];
  row.forEachWord((column) => {
    wordCount += Number(column > 0);
    undetectedCount += Number(column > 0 && UNDETECTED_WORD.test(row.getText(column)));
  });
  return wordCount > 0 && undetectedCount === wordCount;
}

/**
 * The largest Ct in all columns of `rows` but `textColumns`; 0 if they hold no cycle thresholds.
 * @param knownMaxCycle The largest number in the columns with an undetected word; 0 if they have none.
 */
function findMaxCycle(rows: Row[], textColumns: Set<number>, knownMaxCycle: number): number {
  let [maxCycle, valueCount, typicalCount] = [knownMaxCycle, 0, 0];
  for (const row of rows)
    for (let column = 1; column < row.width; column++) {
      const value = textColumns.has(column) ? Number.NaN : row.getValue(column);
      if (Number.isNaN(value) || isUndetectedCode(value)) continue;
      const isTypical = value > MIN_REFERENCE_CYCLE && value <= MAX_CYCLE;
      valueCount++;
      typicalCount += Number(isTypical);
      // An integer beyond the usual last cycle is more likely an age.
      if (isTypical && (value <= LAST_CYCLES[0] || !Number.isInteger(value))) maxCycle = Math.max(maxCycle, value);
    }
  if (valueCount === 0) return rows.every(isUndetectedRow) ? LAST_CYCLES[0] : 0;
  return knownMaxCycle > 0 || 2 * typicalCount > valueCount ? maxCycle : 0;
}

/** Replaces words such as "Undetermined" by the last cycle, in columns without other words. Returns whether it did. */
export function replaceUndetectedWords({ grid, notes }: Mapping, rows: Row[]): boolean {
  const [candidates, textColumns] = [[] as [Row, number][], new Set<number>()];
  for (const row of rows.filter(({ hasInnerText }) => hasInnerText)) {
    row.forEachWord((column) => {
      if (textColumns.has(column)) return;
      if (UNDETECTED_WORD.test(row.getText(column))) candidates.push([row, column]);
      // A row of classes has words in every column.
      else if (row.countNumbers() > 0) textColumns.add(column);
    });
  }
  const cells = candidates.filter(([, column]) => !textColumns.has(column));
  if (cells.length === 0) return false;
  const appliesCodes = grid.options.profile !== "none";
  const isCycle = (value: number) => value > 0 && !(appliesCodes && isUndetectedCode(value));
  let maxCycle = 0;
  for (const column of new Set(cells.map(([, column]) => column)))
    for (const row of rows) if (isCycle(row.getValue(column))) maxCycle = Math.max(maxCycle, row.getValue(column));
  if (appliesCodes && maxCycle <= MAX_CYCLE) maxCycle = findMaxCycle(rows, textColumns, maxCycle);
  if (maxCycle === 0 || maxCycle > MAX_CYCLE) return false;
  for (const [row, column] of cells) row.replaceWord(column, findLastCycle(maxCycle));
  notes.push(...describeUndetected(cells.length, findLastCycle(maxCycle)));
  return true;
}

/** Whether a sample of the rows of `table` looks like raw Ct values, apart from codes and a few clinical values. */
function hasCycleRange(table: Table): boolean {
  const rowCount = table.rows.ids.length;
  const step = Math.ceil(rowCount / 20);
  const values = createIndexRange(0, Math.ceil(rowCount / step))
    .flatMap((i) => getRowValues(table, i * step).slice(0, 100))
    .filter((value) => value > 0 && !isUndetectedCode(value));
  const countAbove = (limit: number) => values.filter((value) => value > limit).length;
  return 2 * countAbove(MIN_MEDIAN_CYCLE) > values.length && 10 * countAbove(MAX_CYCLE) < values.length;
}

/** Calls `replace` on each value of `table` outside the lines that `isSkipped` names, and stores what it returns. */
export function mapValues(
  table: Table,
  replace: (value: number) => number | undefined,
  isSkipped: (id: string) => boolean,
) {
  const offsets = table.offsets.filter((_, column) => !isSkipped(table.columns.ids[column]));
  let rowIndex = 0;
  for (const block of table.blocks) {
    block.starts.forEach((start, row) => {
      if (isSkipped(table.rows.ids[rowIndex++])) return;
      for (const offset of offsets) {
        const value = offset < block.widths[row] ? getNumber(block, start + offset) : Number.NaN;
        const replacement = Number.isNaN(value) ? undefined : replace(value);
        if (replacement === undefined) continue;
        if (!Number.isNaN(replacement)) convertToDoubles(block);
        block.values[start + offset] = Number.isNaN(replacement) ? getMissingSentinel(block) : replacement;
      }
    });
  }
}

const isCycleHeading = (heading: string) => /(^| )c[tqp]( |$)/.test(normaliseName(heading));

/** Declares the scale of a wide table of Ct values, and replaces its codes 999, −1 and 0 as the option `zeros` says. */
export function replaceUndetectedCodes(mapping: Mapping, table: Table): void {
  const { grid, header, profile } = mapping;
  if (isCycleHeading(header[0] ?? "") || (header.length > 3 && header.slice(1).every(isCycleHeading)))
    table.scale = "ct";
  const isCycleRange =
    grid.options.profile !== "none" &&
    (table.scale ? table.scale === "ct" : Math.max(table.rows.ids.length, table.offsets.length) <= MAX_QPCR_LINES) &&
    hasCycleRange(table);
  let [zeroCount, codeCount, minValue, maxCycle] = [0, 0, MAX_CYCLE, 0];
  const countCodes = (value: number): undefined => {
    if (value === 0) zeroCount++;
    else if (isUndetectedCode(value)) codeCount++;
    else [minValue, maxCycle] = [Math.min(minValue, value), Math.max(maxCycle, value)];
  };
  // A class that is coded as 0 and 1 must stay so.
  if (isCycleRange || grid.options.zeros === "undetected") mapValues(table, countCodes, isSampleAnnotationHeading);
  const hasCodes = isCycleRange && codeCount > 0 && minValue > 0 && maxCycle <= MAX_CYCLE;
  const zeros = decideZeros(
    mapping,
    isCycleRange &&
      zeroCount > 0 &&
      (hasCodes || table.scale === "ct" || /pcr|(^| )c[tq]s?( |$)/.test(normaliseName(grid.name))),
    profile?.defaults?.zeros,
  );
  if (zeros === "missing") {
    const isSkipped = (id: string) => grid.options.profile !== "none" && isSampleAnnotationHeading(id);
    mapValues(table, (value) => (value === 0 ? Number.NaN : undefined), isSkipped);
  }
  if (
    isCycleRange &&
    zeroCount > 0 &&
    zeros === "values" &&
    minValue > MIN_MEDIAN_CYCLE / 2 &&
    maxCycle <= MAX_CYCLE &&
    !grid.options.zeros
  ) {
    const cause = `${formatCount(zeroCount, "value is", "values are")} 0, and all others are at least ${Math.floor(minValue)}. What does 0 mean?`;
    throw createInputError(grid.name, undefined, cause, [
      { label: "Not detected: these are Ct values", setting: "zeros", value: "undetected" },
      { label: "Missing", setting: "zeros", value: "missing" },
      { label: "A value", setting: "zeros", value: "values" },
    ]);
  }
  if (!hasCodes && zeros !== "undetected") return;
  const lastCycle = findLastCycle(maxCycle);
  const isCode = (value: number) => isUndetectedCode(value) || (value === 0 && zeros === "undetected");
  mapValues(table, (value) => (isCode(value) ? lastCycle : undefined), isSampleAnnotationHeading);
  table.scale = "ct";
  mapping.notes.push(...describeUndetected(codeCount + (zeros === "undetected" ? zeroCount : 0), lastCycle));
}
