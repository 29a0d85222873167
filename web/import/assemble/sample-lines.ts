// Finds the lines on a table's sample axis that are no samples, but describe the genes.

import { type Axis, getCell, type Table } from "../document.ts";
import { getNameShape, isGeneAnnotationHeading } from "../names.ts";
import type { LineGuess } from "../plan.ts";
import { findMode } from "../read/dialect.ts";
import { isDerivedColumn } from "../setup/columns.ts";
import { getLineValues, selectEvenIndices, selectEvenly } from "./axes.ts";
import { isPlaceholderName, isSequence, type LineProfile, profileLine } from "./line-profile.ts";

const SAMPLED_ROW_COUNT = 100;
const REFERENCE_COLUMN_COUNT = 10;
const MAX_MAGNITUDE_RATIO = 1000;

/** Returns a function that says how a column differs from the typical samples, if it does in both name and values. */
function createColumnComparer(table: Table, isListed: (lineIndex: number) => boolean) {
  const { ids } = table.columns;
  const rows = selectEvenIndices(table.rows.ids.length, SAMPLED_ROW_COUNT);
  const profileColumn = (column: number) => profileLine(rows.map((row) => getCell(table, row, column)));
  const shapes = ids.map(getNameShape);
  const listedColumns = [...ids.keys()].filter(isListed);
  const usualShape = findMode(shapes);
  const sampleColumns =
    listedColumns.length > 0 ? listedColumns : [...ids.keys()].filter((i) => shapes[i] === usualShape);
  const sampleShapes = new Set(sampleColumns.map((column) => shapes[column]));
  let references: LineProfile[] | undefined;
  return (column: number): string | undefined => {
    if (sampleShapes.has(shapes[column]) || sampleColumns.length < 3) return undefined;
    references ??= selectEvenly(sampleColumns, REFERENCE_COLUMN_COUNT).map(profileColumn);
    const { valueCount, levelCount, decimalCount, min, max } = profileColumn(column);
    if (valueCount === 0)
      return getLineValues(table, table.columns, column).every(Number.isNaN) ? "It holds no value" : undefined;
    if (levelCount > 1 && references.every((sample) => (sample.decimalCount === 0) !== (decimalCount === 0)))
      return "Its name and precision are unlike the samples'";
    const magnitude = Math.max(max, -min);
    const isOtherMagnitude = (sample: LineProfile) =>
      sample.max > MAX_MAGNITUDE_RATIO * magnitude || magnitude > MAX_MAGNITUDE_RATIO * Math.abs(sample.max);
    return references.every(isOtherMagnitude) ? "Its name and scale are unlike the samples'" : undefined;
  };
}

/**
 * Returns the guessed role, by line index, of each line on the sample axis `axis` that is no sample.
 * @param isListed Whether a sheet lists the line as a sample.
 */
export function guessSampleLines(table: Table, axis: Axis, isListed: (lineIndex: number) => boolean) {
  const guesses = new Map<number, LineGuess>();
  if (table.hasDeclaredAnnotations) return guesses;
  const compareColumn =
    axis === table.columns && !axis.hasGeneratedIds ? createColumnComparer(table, isListed) : undefined;
  const fields = axis.fields.filter(({ name }) => !isDerivedColumn(name));
  const findEvidence = (name: string, index: number) => {
    if (isGeneAnnotationHeading(name)) return "Its name, which no sample sheet lists";
    if (isPlaceholderName(name) && !axis.hasGeneratedIds) return "It has no heading";
    if (index < 2 && isSequence(getLineValues(table, axis, index))) return "It is a running number";
    return fields.some(({ values }) => values[index]) ? undefined : compareColumn?.(index);
  };
  axis.ids.forEach((name, index) => {
    const evidence = isListed(index) ? undefined : findEvidence(name, index);
    if (evidence) guesses.set(index, { role: "annotation", evidence });
  });
  return guesses;
}
