// The numbers in a column of the sample sheet.

import { isUnknownValue } from "../names.ts";
import { indexValues } from "./levels.ts";

const NUMBER = /^([-+−]?(?:\d[\d.,]*|[.,]\d+)(?:e[-+]?\d+)?)\s*(\p{L}*)\.?$/iu;
const COMMA_GROUPED = /^[-+−]?([1-9]\d{0,2}(,\d{3})+|\d{1,3})(\.\d+)?$/;

export interface ColumnNumbers {
  /** Null where a value is unknown or unreadable. */
  numbers: (number | null)[];
  /** The indices of the values that are neither unknown nor numbers. */
  unreadableIndices: number[];
}

export interface Quantity {
  number: number;
  /** The word after the number, in lower case and singular; empty for none. */
  suffix: string;
}

/**
 * Parses each of `values` as a number with an optional unit; undefined where it is none.
 * @param canGroupByComma Whether "1,250" is 1250 in a column whose commas all precede three digits.
 */
export function parseQuantities(values: string[], canGroupByComma = true): (Quantity | undefined)[] {
  const { distinctValues, valueIndices } = indexValues(values);
  const matches = distinctValues.map((value) =>
    NUMBER.exec(
      value
        .normalize("NFKC")
        .trim()
        .replace(/(?<=\d)[ '’](?=\d{3}(\D|$))/g, ""),
    ),
  );
  const isGrouped = canGroupByComma && matches.every((match) => !match || COMMA_GROUPED.test(match[1]));
  const quantities = matches.map((match) => {
    const number = Number(match?.[1].replace("−", "-").replaceAll(",", isGrouped ? "" : "."));
    return match && Number.isFinite(number)
      ? { number, suffix: match[2].toLowerCase().replace(/(?<=..)s$/, "") }
      : undefined;
  });
  return valueIndices.map((index) => quantities[index]);
}

/** Returns `numbers` with the indices at which one is null although its text in `values` is not unknown. */
export const toColumnNumbers = (numbers: (number | null)[], values: string[]): ColumnNumbers => ({
  numbers,
  unreadableIndices: [...values.keys()].filter((i) => numbers[i] === null && !isUnknownValue(values[i])),
});

/** Returns the commonest of `items`, and the first of those that tie. */
export function findMode<Item>(items: Item[]): Item | undefined {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** Parses `values` as numbers. One in another unit than the commonest is unreadable. */
export function parseNumbers(values: string[]): ColumnNumbers {
  const quantities = parseQuantities(values);
  const unit = findMode(quantities.map((quantity) => quantity?.suffix).filter(Boolean));
  return toColumnNumbers(
    quantities.map((quantity) => (quantity && [unit, ""].includes(quantity.suffix) ? quantity.number : null)),
    values,
  );
}

/** Whether more than four fifths of the known values are numbers. */
export const isMostlyNumbers = ({ numbers, unreadableIndices }: ColumnNumbers) =>
  numbers.filter((number) => number !== null).length > 4 * unreadableIndices.length;
