// The dates in a column of the sample sheet, as text or as a spreadsheet's serial numbers.

import type { Field } from "../document.ts";
import {
  hasFollowUpWord,
  isDateHeading,
  isStartHeading,
  isTimeHeading,
  isUnknownValue,
  MONTH_ABBREVIATIONS,
} from "../names.ts";
import { type ColumnNumbers, toColumnNumbers } from "./column-numbers.ts";

export const DATE_ORDERS = ["day-first", "month-first"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const MILLISECONDS_PER_DAY = 86_400_000;
/** Excel's serial number of 1 January 1970. */
const UNIX_EPOCH_SERIAL = 25_569;
const DATE = /^(\d{1,4}|[a-z]{3,9})([-/. ]) ?(\d{1,2}|[a-z]{3,9})[-/., ]+(\d{1,4})(?:[ t]\d{1,2}:\d\d.*)?$/i;

/** Whether `number` is a spreadsheet's serial number of a date from 1968 to 2064. As days, it would exceed 68 years. */
export const isDateSerial = (number: number) => number >= 25_000 && number <= 60_000;

const matchDate = (text: string) => DATE.exec(text.trim().replace(/^(\d{1,2})([a-z]{3})(\d{4})$/i, "$1-$2-$3"));
const isNumeric = (text: string) => /^\d/.test(text);

/** Returns the serial number of the date `text`, or null if it is no date under `order`. */
function parseDate(text: string, order: DateOrder): number | null {
  if (isDateSerial(Number(text))) return Math.floor(Number(text));
  const [, first, , second, third] = matchDate(text) ?? /^((?:19|20)\d\d)()(\d\d)(\d\d)$/.exec(text.trim()) ?? [];
  if (!first) return null;
  const isMonthFirst = !isNumeric(first) || (isNumeric(second) && order === "month-first");
  const [yearText, monthText, dayText] = /^\d{4}$/.test(first)
    ? [first, second, third]
    : isMonthFirst
      ? [third, first, second]
      : [third, second, first];
  const month = isNumeric(monthText)
    ? Number(monthText) - 1
    : MONTH_ABBREVIATIONS.indexOf(monthText.slice(0, 3).toLowerCase());
  const year = Number(yearText) + (yearText.length > 2 ? 0 : Number(yearText) < 50 ? 2000 : 1900);
  const date = new Date(Date.UTC(year, month, Number(dayText)));
  return date.getUTCMonth() === month ? date.getTime() / MILLISECONDS_PER_DAY + UNIX_EPOCH_SERIAL : null;
}

/** Parses `values` as dates, in days since the end of 1899. `order` applies where day and month are both numbers. */
export const parseDates = (values: string[], order: DateOrder): ColumnNumbers =>
  toColumnNumbers(
    values.map((value) => parseDate(value, order)),
    values,
  );

/** Whether more than four fifths of a column's known values are dates. */
export function isDateColumn({ name, values }: Field): boolean {
  const knownValues = values.filter((value) => !isUnknownValue(value));
  // Under any other heading, eight digits may be an id.
  const allowsCompactDates = [isDateHeading, isTimeHeading, isStartHeading, hasFollowUpWord].some((isMatch) =>
    isMatch(name),
  );
  const dates = knownValues.filter(
    (value) =>
      DATE_ORDERS.some((order) => parseDate(value, order) !== null) && (!/^\d{8}$/.test(value) || allowsCompactDates),
  );
  return dates.length > 0.8 * knownValues.length;
}

/**
 * Infers the order of day and month from `values`, the dates of one sheet.
 * @returns The order, or a date that reads both ways if the values allow both orders or neither.
 */
export function inferDateOrder(values: string[]): { order: DateOrder; ambiguousDate?: string } {
  const readings = values.map((text) => ({
    text,
    dayFirst: parseDate(text, "day-first"),
    monthFirst: parseDate(text, "month-first"),
  }));
  const needsDayFirst = readings.some(({ dayFirst, monthFirst }) => dayFirst !== null && monthFirst === null);
  const needsMonthFirst = readings.some(({ dayFirst, monthFirst }) => dayFirst === null && monthFirst !== null);
  if (needsDayFirst !== needsMonthFirst) return { order: needsDayFirst ? "day-first" : "month-first" };
  const ambiguousDate = readings.find(
    // No country writes the month first with points.
    ({ text, dayFirst, monthFirst }) =>
      dayFirst && monthFirst && dayFirst !== monthFirst && matchDate(text)?.[2] !== ".",
  )?.text;
  return { order: "day-first", ambiguousDate };
}
