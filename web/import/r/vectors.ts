// Vectors as text, for ids and annotation.

import { getAttribute, getClasses, getLength, getNumbers, getSlot, MISSING_INTEGER, type RValue } from "./values.ts";

const MILLISECONDS_PER_DAY = 86_400_000;

/** With 15 significant digits, as R's `as.character`. */
const formatNumber = (number: number) => String(Number.isInteger(number) ? number : Number(number.toPrecision(15)));

/** As "2020-01-31 12:00:00" in UTC, without the time if it is midnight. */
function formatTime(milliseconds: number): string {
  const date = new Date(milliseconds);
  return Number.isNaN(date.getTime())
    ? ""
    : date
        .toISOString()
        .replace(/T(.{8}).*/, " $1")
        .replace(" 00:00:00", "");
}

function createFormatter(value: RValue): (number: number) => string {
  const classes = getClasses(value);
  if (classes.includes("factor")) {
    const levels = getAttribute(value, "levels");
    const labels = levels?.unformatted ? formatNames(levels, Math.min(getLength(levels), 2 ** 21)) : levels?.strings;
    return (code) => labels?.[code - 1] ?? "";
  }
  if (classes.includes("Date")) return (days) => formatTime(Math.floor(days) * MILLISECONDS_PER_DAY);
  if (classes.includes("POSIXct")) return (seconds) => formatTime(1000 * seconds);
  return value.kind === "logical" ? (number) => (number ? "TRUE" : "FALSE") : formatNumber;
}

/** Whether a vector holds quantities, rather than text, logicals, or the codes of a factor or date. */
export const isQuantity = (value?: RValue) =>
  (value?.kind === "integer" || value?.kind === "double") &&
  !getClasses(value).some((name) => name === "factor" || name === "Date" || name === "POSIXct");

/** As `getNumbers`, but converts bit64's `integer64`, whose doubles hold the bits of integers. */
export function getQuantities(value?: RValue) {
  const numbers = getNumbers(value);
  if (value?.kind !== "double" || !getClasses(value).includes("integer64")) return numbers;
  return Float64Array.from(new BigInt64Array(numbers.buffer), (integer) =>
    integer === -(2n ** 63n) ? Number.NaN : Number(integer),
  );
}

function formatElements(value: RValue, format: (number: number) => string): string[] {
  const missingCode = value.kind === "double" ? Number.NaN : MISSING_INTEGER;
  return Array.from(getQuantities(value), (number) =>
    Number.isFinite(number) && number !== missingCode ? format(number) : "",
  );
}

/** A character or numeric vector as text, ignoring its class; undefined unless it has `length` elements. */
export function formatNames(value: RValue | undefined, length: number): string[] | undefined {
  if (!value || getLength(value) !== length || value.items) return undefined;
  if (value.strings) return value.strings.map((text) => text ?? "");
  return value.numbers || value.sequence || value.unformatted
    ? formatElements(value.unformatted ?? value, formatNumber)
    : undefined;
}

/** Expands an S4Vectors `Rle`. */
function formatRuns(value: RValue, length: number): string[] | undefined {
  const [runValues, runLengths] = [getSlot(value, "values"), getSlot(value, "lengths")];
  const runCount = getLength(runLengths);
  const labels = runCount <= length && runValues?.kind !== "s4" ? formatVector(runValues, runCount) : undefined;
  const counts = labels ? Array.from(getNumbers(runLengths)) : [];
  const isValid = counts.every((count) => count > 0 && Number.isInteger(count));
  if (!labels || !isValid || counts.reduce((sum, count) => sum + count, 0) !== length) return undefined;
  return counts.flatMap((count, run) => Array<string>(count).fill(labels[run]));
}

/**
 * Any atomic vector, factor, date or `Rle` as text, with "" for `NA`.
 * @returns Undefined for any other value, or unless it has `length` elements.
 */
export function formatVector(value: RValue | undefined, length: number): string[] | undefined {
  if (value?.kind === "s4") return formatRuns(value, length);
  if (!value?.numbers && !value?.sequence) return formatNames(value, length);
  return getLength(value) === length ? formatElements(value, createFormatter(value)) : undefined;
}
