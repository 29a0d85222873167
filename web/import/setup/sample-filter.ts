// Which samples count: the user's filter, and the samples that are no part of the comparison.

import { formatNameList, joinList, quoteText } from "../../common/text.ts";
import type { Assembly, Column } from "../assemble/assemble.ts";
import { InputError } from "../input-error.ts";
import {
  couldBeBlank,
  extractInnerName,
  getTissueKind,
  isBlank,
  isQualityControl,
  isSampleTypeHeading,
  isTissueHeading,
  isUndiagnosed,
} from "../names.ts";
import { parseBarcode } from "./barcodes.ts";
import type { Choices } from "./choices.ts";
import { getBarcodeTypeColumnName, getColumnByName } from "./columns.ts";
import type { Exclusion } from "./exclusions.ts";
import type { AlternativeSetting, Fact } from "./facts.ts";
import { computeLevels, findLevelIndices, findMissingCode } from "./levels.ts";
import { sampleValues } from "./value-sample.ts";

/** The values of one column that count. */
export interface ColumnFilter {
  column: Column;
  values: string[];
}

/** Samples that are left out unless the user says otherwise. */
export interface AutomaticExclusion {
  column: Column;
  sampleIndices: number[];
  reason: string;
  /** Whether only a name speaks for it. */
  isGuess: boolean;
}

/** What `findAutomaticExclusions` needs of the outcome. */
export interface OutcomeLabels {
  /** Each sample's class or status; empty for one that does not count anyway. */
  values: string[];
  /** Undefined for follow-up. */
  classColumn?: Column;
}

/** The fraction of the normal samples that must be in classes of their own, for the class to describe the tissue. */
const MIN_SEPARATED_FRACTION = 0.9;

/**
 * Resolves `where` against `columns`.
 * @throws An input error if it names a column or a value that there is not.
 */
export function resolveFilters(columns: Column[], where: Choices["where"] = []): ColumnFilter[] {
  const valuesByColumn = new Map<Column, string[]>();
  for (const [value, name] of where) {
    const column = getColumnByName(columns, name);
    valuesByColumn.set(column, [...(valuesByColumn.get(column) ?? []), value]);
  }
  return [...valuesByColumn].map(([column, values]) => {
    const { names } = computeLevels(column.values);
    return { column, values: findLevelIndices(values, names, column.name, "value").map((level) => names[level]) };
  });
}

/**
 * Applies the user's `exclude` and `where`.
 * @returns For each of `sampleIds`, why it is left out, or undefined.
 */
export function applyUserFilters(sampleIds: string[], columns: Column[], { exclude, where }: Choices) {
  const excludedIds = new Set(exclude);
  const filters = resolveFilters(columns, where).map(({ column, values }) => ({
    ...computeLevels(column.values),
    values,
    reason: `whose ${quoteText(column.name)} is not ${joinList(values.map(quoteText), "or")}`,
  }));
  return sampleIds.map((id, i): Exclusion | undefined => {
    const reason = excludedIds.has(id)
      ? "excluded by hand"
      : filters.find(({ names, levelIndices, values }) => !values.includes(names[levelIndices[i]]))?.reason;
    return reason ? { reason, isSilent: true } : undefined;
  });
}

/** Throws an input error if `exclude` names a sample that is not among `sampleIds`. */
export function checkExcludedIds(sampleIds: string[], exclude: string[] = []): void {
  const knownIds = new Set(sampleIds);
  const unknownIds = exclude.filter((id) => !knownIds.has(id));
  if (unknownIds.length > 0)
    throw new InputError(`There is no sample called ${formatNameList(unknownIds)} to exclude.`);
}

/** Whether most genes of the samples at `sampleIndices` are missing, or weaker than in nearly all other samples. */
function lacksSignal(assembly: Assembly, sampleIndices: number[]): boolean {
  const ownIndices = new Set(sampleIndices);
  const otherRows = sampleValues(
    assembly,
    [...assembly.samples.keys()].filter((i) => !ownIndices.has(i)),
  );
  const sign = assembly.scale === "ct" ? -1 : 1;
  const fractions = sampleValues(assembly, sampleIndices).flatMap((row, gene) => {
    const others = otherRows[gene].filter(Boolean);
    const countStronger = (value: number) => others.filter((other) => !value || sign * other > sign * value).length;
    return others.length > 0 ? row.map((value) => countStronger(value) / otherRows[gene].length) : [];
  });
  return fractions.filter((fraction) => fraction >= 0.9).length > fractions.length / 2;
}

/** Finds the blanks and pools that `column` marks; in the class column, the undiagnosed samples and a missing-value code too. */
function findNonStudySamples(
  assembly: Assembly,
  column: Column,
  { values, classColumn }: OutcomeLabels,
): AutomaticExclusion[] {
  const levels = computeLevels(column.values);
  const { names, levelIndices } = levels;
  const missingCode = findMissingCode(levels);
  const isClassColumn = column.name === classColumn?.name;
  const exclusions = names.flatMap((name, level) => {
    const isNamed =
      isBlank(name) || isQualityControl(name) || (isClassColumn && (isUndiagnosed(name) || name === missingCode));
    if (!isNamed && !couldBeBlank(name)) return [];
    const sampleIndices = [...values.keys()].filter((i) => levelIndices[i] === level && values[i]);
    if (sampleIndices.length === 0) return [];
    const isEmpty = (isBlank(name) || couldBeBlank(name)) && lacksSignal(assembly, sampleIndices);
    if (!isNamed && !isEmpty && isClassColumn && assembly.scale !== "ct") return [];
    return [{ column, sampleIndices, reason: `marked as ${quoteText(name)}`, isGuess: !isEmpty }];
  });
  // Classes that are all named as pools are what the study compares.
  return isClassColumn && names.length - exclusions.length < 2 ? [] : exclusions;
}

/** Finds the samples that have a class, but are named as blanks and have no signal. */
function findBlanksByName(assembly: Assembly, column: Column, { values }: OutcomeLabels): AutomaticExclusion[] {
  const sampleIndices = assembly.samples.flatMap((id, i) =>
    values[i] && (isBlank(id) || couldBeBlank(id)) ? [i] : [],
  );
  return sampleIndices.length > 0 && lacksSignal(assembly, sampleIndices)
    ? [{ column, sampleIndices, reason: "named as a blank, and without signal", isGuess: false }]
    : [];
}

/** Whether the classes tell the samples at `normalIndices` from the others, and so describe the tissue, not the patient. */
function separatesNormals({ values, classColumn }: OutcomeLabels, normalIndices: number[]): boolean {
  if (!classColumn) return false;
  const countByClass = (classNames: string[]) => {
    const counts = new Map<string, number>();
    for (const name of classNames) counts.set(name, (counts.get(name) ?? 0) + 1);
    return counts;
  };
  const totalCounts = countByClass(values);
  const separatedCount = [...countByClass(normalIndices.map((i) => values[i]))]
    .filter(([name, count]) => count >= MIN_SEPARATED_FRACTION * (totalCounts.get(name) ?? 0))
    .reduce((sum, [, count]) => sum + count, 0);
  return separatedCount >= MIN_SEPARATED_FRACTION * normalIndices.length;
}

/** Finds the barcodes of normal tissue, and for follow-up the further tumours of a patient who has a primary one. */
function findByBarcode(assembly: Assembly, column: Column, outcome: OutcomeLabels): AutomaticExclusion[] {
  const barcodes = assembly.samples.map((id, i) => (outcome.values[i] ? parseBarcode(id) : undefined));
  const normalIndices = [...barcodes.keys()].filter((i) => barcodes[i]?.isNormal);
  const patientsWithPrimary = new Set(barcodes.flatMap((barcode) => (barcode?.isPrimary ? [barcode.patient] : [])));
  const laterIndices = barcodes.flatMap((barcode, i) =>
    barcode && !barcode.isNormal && !barcode.isPrimary && patientsWithPrimary.has(barcode.patient) ? [i] : [],
  );
  return [
    { reason: "of normal tissue", sampleIndices: separatesNormals(outcome, normalIndices) ? [] : normalIndices },
    { reason: "of a further tumour beside the primary one", sampleIndices: outcome.classColumn ? [] : laterIndices },
  ].map((exclusion) => ({ ...exclusion, column, isGuess: false }));
}

/** Finds the samples that `column` marks as normal tissue beside tumours. */
function findNormalTissue(column: Column, { values }: OutcomeLabels): AutomaticExclusion[] {
  const { names, levelIndices } = computeLevels(column.values);
  const kinds = names.map(getTissueKind);
  const sampleIndices = [...values.keys()].filter((i) => values[i] && kinds[levelIndices[i]] === "normal");
  return kinds.includes("tumour") ? [{ column, sampleIndices, reason: "of normal tissue", isGuess: true }] : [];
}

/**
 * Finds the samples that are no part of the comparison: blanks, pools, undiagnosed samples, and normal tissue that has
 * only its patient's outcome. A filter on a column turns off what that column would leave out, as does a choice of
 * classes for the class column. None is left out if that would leave no comparison.
 * @param columns All columns of `assembly`, with the derived ones.
 */
export function findAutomaticExclusions(
  assembly: Assembly,
  columns: Column[],
  outcome: OutcomeLabels,
  { where, classes, merge }: Choices,
): AutomaticExclusion[] {
  const { classColumn, values } = outcome;
  const filteredColumns = resolveFilters(columns, where).map(({ column }) => column);
  const isTissueColumn = ({ name }: Column) => isTissueHeading(extractInnerName(name));
  const barcodeColumn = columns.find(({ name }) => name === getBarcodeTypeColumnName(assembly));
  const isTissueChosen = filteredColumns.some(
    (column) =>
      column === barcodeColumn ||
      (isTissueColumn(column) && column.values.some((value) => getTissueKind(value) === "normal")),
  );
  const mergedValues = new Set(merge?.map(([value]) => `marked as ${quoteText(value)}`));
  const candidates = columns
    .filter((column) => !filteredColumns.includes(column) && !column.inputError)
    .flatMap((column) => {
      if (column === barcodeColumn) return isTissueChosen ? [] : findByBarcode(assembly, column, outcome);
      if (column.name === classColumn?.name)
        return classes
          ? []
          : [
              ...findNonStudySamples(assembly, column, outcome).filter(({ reason }) => !mergedValues.has(reason)),
              ...findBlanksByName(assembly, column, outcome),
            ];
      return [
        ...(isSampleTypeHeading(column.name) ? findNonStudySamples(assembly, column, outcome) : []),
        ...(!classColumn && !barcodeColumn && !isTissueChosen && isTissueColumn(column)
          ? findNormalTissue(column, outcome)
          : []),
      ];
    });
  const remainingValues = [...values];
  return candidates.flatMap((exclusion) => {
    const sampleIndices = new Set(exclusion.sampleIndices.filter((i) => remainingValues[i]));
    const otherValues = new Set(remainingValues.filter((value, i) => value && !sampleIndices.has(i)));
    if (sampleIndices.size === 0 || otherValues.size < (classColumn ? 2 : 1)) return [];
    for (const i of sampleIndices) remainingValues[i] = "";
    return [{ ...exclusion, sampleIndices: [...sampleIndices] }];
  });
}

/** Returns the fact of which samples count, given the `exclusions` that `findAutomaticExclusions` found. */
export function getSampleFact(exclusions: AutomaticExclusion[], { where, exclude, classes }: Choices): Fact {
  const guess = exclusions.find(({ isGuess }) => isGuess);
  const describeExclusions = (items: AutomaticExclusion[]) =>
    joinList(items.map(({ sampleIndices, reason }) => `${sampleIndices.length} ${reason}`));
  const evidence = `Samples that are no part of the comparison are left out: ${describeExclusions(exclusions)}.`;
  if (!guess) {
    if (exclusions.length > 0) return { basis: "evident", evidence };
    return where?.length || exclude?.length || classes
      ? { basis: "declared", evidence: "As set." }
      : { basis: "evident", evidence: "Every sample with an outcome counts." };
  }
  const { column } = guess;
  const keepAll: AlternativeSetting = {
    label: "Keep them",
    setting: "where",
    value: column.name,
    values: computeLevels(column.values).names,
  };
  return {
    basis: "guessed",
    evidence,
    question: {
      text: `Do these samples count: ${describeExclusions(exclusions.filter((exclusion) => exclusion.column === column))}?`,
      guess: "Leave them out",
      alternatives: [keepAll],
    },
  };
}
