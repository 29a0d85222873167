// Concatenates the cohorts' sample columns, and puts their subjects and their classes each in one column.

import { quoteText } from "../../common/text.ts";
import type { Column } from "../assemble/assemble.ts";
import { extractInnerName, isBatchHeading, isPatientHeading, isUnknownValue, normaliseName } from "../names.ts";
import type { Choices } from "../setup/choices.ts";
import { type ClassCandidate, isWeakerRank, rankClassColumns } from "../setup/classes.ts";
import { couldBeClass, getColumnByName, listColumns } from "../setup/columns.ts";
import { findEndpoints, getEndpointColumns } from "../setup/endpoints.ts";
import { qualifyByCohort } from "./cohort-names.ts";
import type { CohortPart, ColumnAlignment } from "./join.ts";
import { restrictFix, runOnCohort } from "./options.ts";

const MAX_ALTERNATIVE_COUNT = 5;

/** Case and punctuation are ignored, but not the signs of "ER+" and "ER-". */
const toColumnKey = (name: string) => normaliseName(name) + (/[+-]$/.exec(name)?.[0] ?? "");

const keyCache = new WeakMap<Column[], string[]>();

/** Returns the column of `columns` that is called `name`, ignoring case and punctuation. */
export function findColumn(columns: Column[], name: string): Column | undefined {
  const exactColumn = columns.find((column) => column.name === name);
  if (exactColumn) return exactColumn;
  if (!keyCache.has(columns))
    keyCache.set(
      columns,
      columns.map((column) => toColumnKey(column.name)),
    );
  return columns[keyCache.get(columns)?.indexOf(toColumnKey(name)) ?? -1];
}

/** Returns a column `name` that holds, for each of `cohorts`, the values of its item of `parts`, or empty ones. */
export function concatenateColumn(name: string, cohorts: CohortPart[], parts: (Column | undefined)[]): Column {
  const presentParts = parts.filter((part) => part !== undefined);
  const { inputError, fixes } = presentParts.find((part) => part.inputError) ?? {};
  const valueLists = cohorts.map(({ assembly }, i) => parts[i]?.values ?? assembly.samples.map(() => ""));
  return {
    name,
    file: presentParts[0].file,
    values: ([] as string[]).concat(...valueLists),
    ...(inputError && { inputError, fixes }),
    ...(presentParts.some((part) => part.repeatedValues) && {
      repeatedValues: valueLists.flatMap((values, i) => parts[i]?.repeatedValues ?? values.map((value) => [value])),
    }),
  };
}

/** Marks the values of `parts` with their cohorts, if one occurs in two: "patient 1" of two studies are two people. */
function separateIds(cohorts: CohortPart[], parts: (Column | undefined)[]): (Column | undefined)[] {
  const ids = parts.flatMap((part) => [...new Set(part?.values)].filter((value) => !isUnknownValue(value)));
  if (new Set(ids).size === ids.length) return parts;
  const qualify = (value: string, i: number) => (isUnknownValue(value) ? "" : qualifyByCohort(value, cohorts[i].name));
  return parts.map((part, i) => part && { ...part, values: part.values.map((value) => qualify(value, i)) });
}

/** Returns every column of `cohorts`, with those of one name concatenated. */
export function concatenateColumns(cohorts: CohortPart[]): Column[] {
  const names = cohorts.flatMap(({ assembly }, i) =>
    assembly.columns
      .map(({ name }) => name)
      .filter((name) => !cohorts.slice(0, i).some((earlier) => findColumn(earlier.assembly.columns, name))),
  );
  return [...new Set(names)].map((name) => {
    const parts = cohorts.map(({ assembly }) => findColumn(assembly.columns, name));
    // With two values, "case" or "patient" is a class.
    const holdsIds =
      isBatchHeading(name) || (isPatientHeading(name) && parts.some((part) => new Set(part?.values).size > 3));
    return concatenateColumn(name, cohorts, holdsIds ? separateIds(cohorts, parts) : parts);
  });
}

/** Returns the columns of `cohort` that could be its class, the likeliest first. */
function listClassCandidates({ assembly }: CohortPart, isRequested: boolean): Column[] {
  const endpointColumns = findEndpoints(assembly.columns).flatMap(getEndpointColumns);
  // Beside survival, only a column that is headed as a class is the outcome unasked.
  const weakestRank = endpointColumns.length > 0 && !isRequested ? "status heading" : "sample type";
  // The class column of a cohort of one class is unusable alone.
  const isLikelyClass = ({ column, rank }: ClassCandidate) =>
    !isWeakerRank(rank, weakestRank) || (rank === "unusable" && new Set(column.values).size < 3);
  return rankClassColumns(assembly, listColumns(assembly))
    .filter((candidate) => !endpointColumns.includes(candidate.column.name) && isLikelyClass(candidate))
    .map(({ column }) => column);
}

/**
 * Returns the class column of the joined study, where the cohorts name it differently. A cohort that lacks the
 * requested column gives its own likeliest one, but only if the requested one is the likeliest in another cohort.
 * @throws An input error if a cohort's option names a column that it lacks.
 */
export function alignClassColumns(
  cohorts: CohortPart[],
  { classColumn, time, event, horizon }: Choices,
): ColumnAlignment | undefined {
  if ((time ?? event ?? horizon) !== undefined) return undefined;
  const candidateLists = cohorts.map((cohort) => listClassCandidates(cohort, classColumn !== undefined));
  const declaredColumns = cohorts.map(({ name, assembly, options: { classColumn: ownName } }) =>
    ownName ? runOnCohort(name, () => getColumnByName(listColumns(assembly), ownName)) : undefined,
  );
  const findNamesake = (name: string, i: number) => {
    const { columns } = cohorts[i].assembly;
    const column =
      findColumn(columns, name) ??
      columns.find((other) => toColumnKey(extractInnerName(other.name)) === toColumnKey(extractInnerName(name)));
    return column && (classColumn || couldBeClass(column) || candidateLists[i].includes(column)) ? column : undefined;
  };
  const likeliestNames = cohorts.flatMap((_, i) => (declaredColumns[i] ?? candidateLists[i][0])?.name ?? []);
  const countCohorts = (name: string) => cohorts.filter((_, i) => findNamesake(name, i)).length;
  const cohortCounts = [...new Set(likeliestNames)].map((name) => ({ name, count: countCohorts(name) }));
  const name = classColumn ?? cohortCounts.sort((a, b) => b.count - a.count)[0]?.name;
  if (name === undefined) return undefined;
  const canSubstitute = likeliestNames.some((likeliestName) => toColumnKey(likeliestName) === toColumnKey(name));
  const parts = cohorts.map(
    (_, i) => declaredColumns[i] ?? findNamesake(name, i) ?? (canSubstitute ? candidateLists[i][0] : undefined),
  );
  if (parts.every((part) => !part || toColumnKey(part.name) === toColumnKey(name))) return undefined;
  const guesses = cohorts.flatMap((cohort, i) => {
    const part = parts[i];
    if (!part || declaredColumns[i] || findNamesake(name, i)) return [];
    const alternatives = candidateLists[i]
      .slice(1, 1 + MAX_ALTERNATIVE_COUNT)
      .map((column) =>
        restrictFix({ label: column.name, setting: "classColumn" as const, value: column.name }, cohort.name),
      );
    const text = `Which column of ${quoteText(cohort.name)} stands for ${quoteText(name)}?`;
    return alternatives.length > 0 ? [{ text, guess: part.name, alternatives }] : [];
  });
  const sourceTexts = cohorts.flatMap((cohort, i) =>
    parts[i] && parts[i].name !== name ? [`${quoteText(parts[i].name)} in ${cohort.name}`] : [],
  );
  return {
    columns: [concatenateColumn(name, cohorts, parts)],
    sourceNames: parts.map((part) => (part ? [part.name] : [])),
    description: `The column ${quoteText(name)} is ${sourceTexts.join(", ")}.`,
    questions: guesses,
  };
}
