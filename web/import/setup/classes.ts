// Which column holds the class, each sample's class, and which class is the positive one.

import { formatNameList } from "../../common/text.ts";
import type { Assembly, Column } from "../assemble/assemble.ts";
import { COHORT_COLUMN } from "../cohorts/cohort-names.ts";
import { ignoreInputError } from "../input-error.ts";
import { LIMITS } from "../limits.ts";
import {
  CLASS_HEADING_MATCHERS,
  extractInnerName,
  hasClassSuffix,
  hasClassWord,
  isBackgroundHeading,
  isBatchHeading,
  isBlank,
  isCaseHeading,
  isControlClass,
  isFactorHeading,
  isPatientHeading,
  isQualityControl,
  isSexHeading,
  isSexValue,
  isUndiagnosed,
  rateCaseClass,
  rateReferenceClass,
} from "../names.ts";
import { parseBarcode } from "./barcodes.ts";
import type { Choices } from "./choices.ts";
import {
  couldBeClass,
  isDerivedColumn,
  isShortenedNameColumn,
  PATIENT_BARCODE_COLUMN,
  SHORT_NAME_COLUMN,
} from "./columns.ts";
import { computeLevels, findLevelIndex, findLevelIndices } from "./levels.ts";
import { isNameClassColumn } from "./name-classes.ts";

/** The evidence that a column holds the class, strongest first. */
const CLASS_RANKS = [
  "declared",
  "experimental factor",
  "class heading",
  "group heading",
  "status heading",
  "class suffix",
  "control value",
  "class word",
  "unnamed",
  "unbalanced",
  "incomplete",
  "sparse",
  "sample type",
  "background",
  "unusable",
] as const;
export type ClassRank = (typeof CLASS_RANKS)[number];

/** A column in which one value has a larger fraction of the samples is seldom what a study compares. */
const MAX_CLASS_FRACTION = 0.8;

export interface ClassCandidate {
  column: Column;
  rank: ClassRank;
}

/** Whether `rank` is weaker evidence than `otherRank`. */
export const isWeakerRank = (rank: ClassRank, otherRank: ClassRank) =>
  CLASS_RANKS.indexOf(rank) > CLASS_RANKS.indexOf(otherRank);

/** Whether a column holds the sex, by its heading or its values. */
export function isSexColumn({ name, values }: Pick<Column, "name" | "values">): boolean {
  const { names } = computeLevels(values);
  return isSexHeading(name) || (names.length > 0 && names.every(isSexValue));
}

/** Whether `column` only repeats the sample types in the barcodes `sampleIds`. */
const repeatsBarcodeTypes = ({ values }: Column, sampleIds: string[]) =>
  values.every((value, i) => !value || value === parseBarcode(sampleIds[i])?.sampleType);

const countKnownValues = ({ values }: Column) => computeLevels(values).sizes.reduce((sum, size) => sum + size, 0);

/** `maxKnownCount` is the number of samples that the most complete candidate describes. */
function rankColumn(column: Column, assembly: Assembly, maxKnownCount: number): ClassRank | undefined {
  const heading = extractInnerName(column.name);
  if (column.name === assembly.sourceTables[0].table.classColumn || /^class$/i.test(column.name)) {
    // A metabolomics sheet may use its "Class" to tell the samples from the quality controls.
    const { names } = computeLevels(column.values);
    return names.length > 1 && names.filter((name) => !isQualityControl(name) && !isBlank(name)).length < 2
      ? "sparse"
      : "declared";
  }
  const headingIndex = CLASS_HEADING_MATCHERS.findIndex((isMatch) => isMatch(heading));
  if (!couldBeClass(column)) return headingIndex >= 0 ? "unusable" : undefined;
  if (repeatsBarcodeTypes(column, assembly.samples)) return "sample type";
  const { names, sizes } = computeLevels(column.values);
  // With two values, "case" or "patient" says who is one, and numbers nobody.
  if (isPatientHeading(heading)) return names.length === 2 && isCaseHeading(heading) ? "group heading" : undefined;
  const classSizes = sizes.filter(
    (size, i) =>
      size >= LIMITS.minClassSize && ![isQualityControl, isBlank, isUndiagnosed].some((isMatch) => isMatch(names[i])),
  );
  if (headingIndex < 0 && (isBatchHeading(heading) || isBackgroundHeading(heading) || isSexColumn(column)))
    return "background";
  if (classSizes.length < 2) return "sparse";
  if (countKnownValues(column) < maxKnownCount / 2) return "incomplete";
  if (isFactorHeading(column.name)) return "experimental factor";
  if (headingIndex >= 0) return (["class heading", "group heading", "status heading"] as const)[headingIndex];
  if (hasClassSuffix(heading)) return "class suffix";
  const classifiedCount = classSizes.reduce((sum, size) => sum + size);
  if (classifiedCount < 0.5 * column.values.filter(Boolean).length || column.inputError) return "sparse";
  if (names.some(isControlClass)) return "control value";
  if (Math.max(...classSizes) > MAX_CLASS_FRACTION * classifiedCount) return "unbalanced";
  return hasClassWord(heading) ? "class word" : "unnamed";
}

/**
 * Returns the columns that could hold the class, the likeliest first.
 * @param columns The columns of `assembly`, without the values of samples that are filtered out.
 */
export function rankClassColumns(assembly: Assembly, columns: Column[]): ClassCandidate[] {
  const eligibleColumns = columns.filter(
    ({ name }) =>
      name !== SHORT_NAME_COLUMN &&
      !isNameClassColumn(name) &&
      name !== PATIENT_BARCODE_COLUMN &&
      !(assembly.cohorts && name === COHORT_COLUMN) &&
      !isDerivedColumn(name),
  );
  const maxKnownCount = eligibleColumns
    .filter(couldBeClass)
    .reduce((max, column) => Math.max(max, countKnownValues(column)), 0);
  return eligibleColumns
    .flatMap((column) => {
      const isOnlyColumn =
        eligibleColumns.length === 1 &&
        !isShortenedNameColumn(column.name) &&
        !repeatsBarcodeTypes(column, assembly.samples);
      const rank = rankColumn(column, assembly, maxKnownCount) ?? (isOnlyColumn ? "unusable" : undefined);
      return rank ? [{ column, rank }] : [];
    })
    .sort((a, b) => CLASS_RANKS.indexOf(a.rank) - CLASS_RANKS.indexOf(b.rank));
}

/** Whether `column` has the classes that `choices` merge, compare or take as positive. */
export function fitsClassChoices(column: Column, choices: Choices): boolean {
  try {
    const { values } = parseClasses(column, choices);
    return choices.positive === undefined || findLevelIndex(choices.positive, [...new Set(values)]) >= 0;
  } catch (error) {
    return ignoreInputError(error) ?? false;
  }
}

/** Whether two columns divide the samples in the same way. */
export function isSamePartition(first: Column, second: Column): boolean {
  const [a, b] = [first, second].map(({ values }) => computeLevels(values).levelIndices);
  const [bByA, aByB] = [new Map<number, number>(), new Map<number, number>()];
  return a.every((level, i) => {
    if (bByA.has(level) || aByB.has(b[i])) return bByA.get(level) === b[i];
    bByA.set(level, b[i]);
    aByB.set(b[i], level);
    return true;
  });
}

/**
 * Applies the merging and the choice of classes to `column`.
 * @returns Its `levels`, each sample's class in `values` ("" for none), and a note on respelt values.
 */
export function parseClasses(column: Column, { merge = [], classes }: Choices) {
  const levels = computeLevels(column.values);
  const mergedNames = [...levels.names];
  for (const [value, className] of merge)
    mergedNames[findLevelIndices([value], levels.names, column.name)[0]] = className;
  const { names, levelIndices } = computeLevels(levels.levelIndices.map((level) => mergedNames[level] ?? ""));
  const requestedIndices = classes ? findLevelIndices(classes, names, column.name) : [...names.keys()];
  const respeltValues = new Set(
    column.values.filter((value, i) => value.trim() !== (levels.names[levels.levelIndices[i]] ?? value.trim())),
  );
  return {
    levels,
    values: levelIndices.map((level) => (requestedIndices.includes(level) ? names[level] : "")),
    notes:
      respeltValues.size > 0
        ? [{ text: `${formatNameList([...respeltValues])} took the most frequent spelling of the class.` }]
        : [],
  };
}

/**
 * Returns the index in `classNames` of the positive class, which rules are stated for and sensitivity refers to: the
 * one that is not the reference, or else the one that names a disease or its progression, or else the second.
 */
export function guessPositiveClass(classNames: string[]): number {
  const [first = "", second = ""] = classNames;
  const preferenceForFirst =
    rateReferenceClass(second) - rateReferenceClass(first) || rateCaseClass(first) - rateCaseClass(second);
  return preferenceForFirst > 0 ? 0 : 1;
}
