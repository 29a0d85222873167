// The clinical columns that a gene is to add to.

import { formatCount, formatNameList, quoteText } from "../../common/text.ts";
import type { Column } from "../assemble/assemble.ts";
import type { Note } from "../document.ts";
import { InputError } from "../input-error.ts";
import { isMostlyNumbers, parseNumbers } from "./column-numbers.ts";
import { getColumnByName } from "./columns.ts";
import { cacheByValues, computeLevels, indexValues } from "./levels.ts";

/** A grade or stage that is written as a number need not act in equal steps. */
const MAX_CODED_LEVELS = 5;
const MAX_LEVELS = 30;
const MIN_SAMPLES_PER_LEVEL = 3;

export interface ClinicalVariable {
  name: string;
  /** A category's values number its levels. */
  values: (number | null)[];
  levels?: string[];
  /** The indices of values that are no numbers, in a column of numbers. */
  unreadableIndices: number[];
}

const parseClinicalValues = cacheByValues((values): Omit<ClinicalVariable, "name"> => {
  // Registries write the oldest ages as ">89".
  const stripBound = (value: string) => value.replace(/^\s*[<>≤≥]=?\s*|\+\s*$/g, "");
  const { distinctValues } = indexValues(values);
  if (distinctValues.length > MAX_CODED_LEVELS) {
    const hasBounds = distinctValues.some((value) => stripBound(value) !== value);
    const parsed = parseNumbers(hasBounds ? values.map(stripBound) : values);
    if (isMostlyNumbers(parsed) && new Set(parsed.numbers.filter((number) => number !== null)).size > MAX_CODED_LEVELS)
      return { values: parsed.numbers, unreadableIndices: parsed.unreadableIndices };
  }
  const { names, levelIndices } = computeLevels(values);
  return { values: levelIndices.map((level) => (level < 0 ? null : level)), levels: names, unreadableIndices: [] };
});

/** Parses a column as numbers if it has more than five different ones, and otherwise as a category. */
export const parseClinicalVariable = ({ name, values }: Pick<Column, "name" | "values">): ClinicalVariable => ({
  name,
  ...parseClinicalValues(values),
});

/** Returns why a variable cannot be a covariate, or undefined if it can. */
export function findCovariateError({ name, levels, values }: ClinicalVariable): string | undefined {
  if (!levels) return undefined;
  if (levels.length < 2)
    return `The column ${quoteText(name)} does not vary among these samples, so it cannot be a covariate.`;
  return levels.length > Math.min(MAX_LEVELS, values.length / MIN_SAMPLES_PER_LEVEL)
    ? `The column ${quoteText(name)} has ${levels.length} different values that are not numbers, too many for a covariate among ${formatCount(values.length, "sample")}.`
    : undefined;
}

/**
 * Parses the columns called `names`, with a warning for each that has unreadable values.
 * @param samples The id of each value of a column.
 * @throws An input error if one is absent or cannot be a covariate.
 */
export function parseCovariates(columns: Column[], samples: string[], names: string[] = []) {
  const covariates = [...new Set(names.map((name) => getColumnByName(columns, name)))].map(parseClinicalVariable);
  const [errorMessage] = covariates.flatMap((covariate) => findCovariateError(covariate) ?? []);
  if (errorMessage) throw new InputError(errorMessage);
  const notes: Note[] = covariates.flatMap(({ name, unreadableIndices }) => {
    const text = `${quoteText(name)} is not a number for ${formatNameList(unreadableIndices.map((i) => samples[i]))}, and counts as missing there.`;
    return unreadableIndices.length > 0 ? [{ text, isWarning: true }] : [];
  });
  return { covariates, notes };
}
