// Summaries of a row or column of numbers, by which one that is unlike the others is recognised.

const MAX_DECIMAL_COUNT = 7;
const MAX_PRECISION_VALUE_COUNT = 100;
const MIN_SEQUENCE_LENGTH = 5;

export interface LineProfile {
  /** The number of values that are not missing, and of distinct ones. */
  valueCount: number;
  levelCount: number;
  min: number;
  max: number;
  mean: number;
  standardDeviation: number;
  /** The most decimals, and the most significant digits, that a value is written with. */
  decimalCount: number;
  digitCount: number;
}

function countDecimals(value: number): number {
  let [count, scaledValue] = [0, Math.abs(value)];
  for (; count < MAX_DECIMAL_COUNT && Math.abs(scaledValue - Math.round(scaledValue)) > 1e-13 * scaledValue; count++)
    scaledValue *= 10;
  return count;
}

/** Summarises `lineValues`, ignoring the missing ones. */
export function profileLine(lineValues: number[]): LineProfile {
  const values = lineValues.filter(Number.isFinite);
  const profile = { min: Infinity, max: -Infinity, mean: 0, decimalCount: 0, digitCount: 0 };
  for (const value of values) {
    profile.min = Math.min(profile.min, value);
    profile.max = Math.max(profile.max, value);
    profile.mean += value / values.length;
  }
  for (const value of [...values.slice(0, MAX_PRECISION_VALUE_COUNT), values.find((x) => x % 1) ?? 0]) {
    const decimalCount = countDecimals(value);
    profile.decimalCount = Math.max(profile.decimalCount, decimalCount);
    profile.digitCount = Math.max(profile.digitCount, decimalCount + Math.floor(Math.log10(Math.abs(value))) + 1);
  }
  const sumOfSquares = values.reduce((sum, value) => sum + (value - profile.mean) ** 2, 0);
  return {
    ...profile,
    valueCount: values.length,
    levelCount: new Set(values).size,
    standardDeviation: Math.sqrt(sumOfSquares / values.length),
  };
}

/** Whether `values` are consecutive numbers, as row numbers are. */
export const isSequence = (values: number[]) =>
  values.length >= MIN_SEQUENCE_LENGTH && values.every((value, i) => value === values[0] + i);

/** Whether `name` was made up by the reader for a column without a heading. */
export const isPlaceholderName = (name: string) => /^column \d+$/.test(name);
