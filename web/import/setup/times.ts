// The follow-up times in a column of the sample sheet, with their unit.

import type { Field } from "../document.ts";
import { TIME_UNIT_MATCHERS, toWords } from "../names.ts";
import { type ColumnNumbers, findMode, parseQuantities, type Quantity, toColumnNumbers } from "./column-numbers.ts";
import { isDateSerial } from "./dates.ts";

/** How many of each make a year. */
export const TIME_UNITS_PER_YEAR = { days: 365.25, weeks: 52.18, months: 12, years: 1 };
export type TimeUnit = keyof typeof TIME_UNITS_PER_YEAR;

export interface Times extends ColumnNumbers {
  unit?: TimeUnit;
  /** How many values were converted from another unit. */
  convertedCount: number;
  /** A value such as "2.028" whose point was taken as a thousands mark. */
  groupedValue?: string;
}

const CENSORING_MARK = /^\s*[>≥]=?|\+\s*$/;

/** Whether a time is written as censored, as "67.6+" and ">60" are. */
export const hasCensoringMark = (value: string) => CENSORING_MARK.test(value) && /\d/.test(value);

/** Returns `time` with its unit, such as "5 years", or "time 5" without one. */
export const formatTime = (time: number | string, unit?: TimeUnit) =>
  unit ? `${time} ${String(time) === "1" ? unit.slice(0, -1) : unit}` : `time ${time}`;

/** Returns the unit of time that `text` names, if it names one. */
export const findTimeUnit = (text: string) =>
  (Object.keys(TIME_UNIT_MATCHERS) as TimeUnit[]).find((unit) => TIME_UNIT_MATCHERS[unit](text));

/** Returns the values of the column that gives the unit of the column `name`, as "OS.unit" does for "OS.time". */
function findUnitValues(name: string, columns: Field[]): string[] | undefined {
  const words = toWords(name);
  const headings = [`${words} unit`, words.replace(/time$/, "unit")].filter((heading) => heading !== words);
  return columns.find((column) => headings.includes(toWords(column.name).replace(/units$/, "unit")))?.values;
}

/** Whether the points among `numbers` mark thousands: all below 1,000 are then integers, and none above is. */
function hasThousandsPoints(numbers: number[], texts: string[], unit?: TimeUnit): boolean {
  const pointTexts = texts.filter((text) => text.includes("."));
  const integers = numbers.filter((_, i) => !texts[i].includes("."));
  // A spreadsheet that took them for decimals has dropped their trailing zeros.
  if ((unit && unit !== "days") || !pointTexts.every((text) => /^[1-9]\d?\.\d{1,3}(?!\d)/.test(text))) return false;
  const fullCount = pointTexts.filter((text) => /\.\d{3}/.test(text)).length;
  if (fullCount === 0 || integers.some((number) => number >= 1000)) return false;
  const maxDecimal = pointTexts.reduce((max, text) => Math.max(max, Number.parseFloat(text)), 0);
  return (unit === "days" && fullCount === pointTexts.length) || integers.some((number) => number > 10 * maxDecimal);
}

/**
 * Parses a column of times. Its unit is that of its heading, or else of most of its values. A value in another unit is
 * converted; if the column's own unit is unknown, it is unreadable.
 * @param columns The sheet's columns, one of which may give each value's unit.
 */
export function parseTimes({ name, values }: Field, columns: Field[] = []): Times {
  const headingUnit = findTimeUnit(name);
  const texts = values.map((value) => value.replace(CENSORING_MARK, "").trim());
  const quantities = parseQuantities(texts, headingUnit !== "years" && headingUnit !== "months");
  const unitValues = findUnitValues(name, columns);
  const unitBySuffix = new Map<string, TimeUnit | undefined>();
  const valueUnits = quantities.map((quantity, i) => {
    const suffix = quantity?.suffix || unitValues?.[i] || "";
    if (!unitBySuffix.has(suffix)) unitBySuffix.set(suffix, findTimeUnit(suffix));
    return unitBySuffix.get(suffix);
  });
  const indices = [...quantities.keys()].filter((i) => quantities[i]);
  const getQuantity = (i: number) => quantities[i] as Quantity;
  const unit = headingUnit ?? findMode(indices.map((i) => valueUnits[i]));
  const commonSuffix = findMode(indices.map((i) => getQuantity(i).suffix));
  const isGrouped = hasThousandsPoints(
    indices.map((i) => getQuantity(i).number),
    indices.map((i) => texts[i]),
    unit,
  );
  // A spreadsheet turns "1.5" into the first of May, and then stores the date's serial number.
  const hasStrayDates = indices.filter((i) => getQuantity(i).number > 15_000).length < indices.length / 5;
  const numbers = quantities.map((quantity, i) => {
    if (!quantity || (hasStrayDates && isDateSerial(quantity.number))) return null;
    const number = isGrouped && texts[i].includes(".") ? Math.round(1000 * quantity.number) : quantity.number;
    const valueUnit = valueUnits[i];
    if (!valueUnit) return [commonSuffix, ""].includes(quantity.suffix) ? number : null;
    if (valueUnit === unit) return number;
    return unit ? (number * TIME_UNITS_PER_YEAR[unit]) / TIME_UNITS_PER_YEAR[valueUnit] : null;
  });
  return {
    ...toColumnNumbers(numbers, values),
    unit,
    convertedCount: unit ? indices.filter((i) => valueUnits[i] && valueUnits[i] !== unit).length : 0,
    groupedValue: isGrouped ? texts.find((text) => /\d\.\d{3}/.test(text)) : undefined,
  };
}
