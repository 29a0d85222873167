// Which samples are not independent, and so stay in one fold, as far as the user, the headings and the names tell.
// `engine/subjects.ts` completes the groups from the values.

import { formatNameList, joinList, quoteText } from "../../common/text.ts";
import type { Column } from "../assemble/assemble.ts";
import type { Field } from "../document.ts";
import { isBatchHeading, isPatientHeading, isSiteHeading } from "../names.ts";
import { getColumnByName } from "../setup/columns.ts";
import { findEndpoints, getEndpointColumns } from "../setup/endpoints.ts";
import { computeLevels } from "../setup/levels.ts";
import type { Labels, Study } from "../setup/study.ts";
import { type CandidateSources, findCandidate } from "./candidates.ts";
import {
  assignGroups,
  canHoldOut,
  countGroups,
  getMinGroupCount,
  indexKeys,
  mergeGroups,
  toGroupIndices,
} from "./partitions.ts";
import { parseSpecimenIds, SPECIMEN_COLUMN } from "./specimen-names.ts";

/** Subjects that were inferred from the values. */
export interface SubjectEvidence {
  /** The name of the candidate that marks them. */
  column: string;
  /** The ids of two samples of one subject. */
  exampleIds: string[];
  /** The intraclass correlation, pooled over genes. */
  correlation: number;
  /** Otherwise the evidence is inconclusive, and grouping is the conservative choice. */
  isEvident: boolean;
}

export interface Grouping {
  /** The columns or candidates whose values join samples. */
  columns: string[];
  /** Samples that were joined for having nearly the same values. */
  nearDuplicates: string[][];
  /** How many groups there are, counting a lone sample as one. */
  groupCount: number;
  /** Otherwise the user named the column, or asked for no groups. */
  isAutomatic: boolean;
  /** A column of batches that cannot be held out, since one of them is all of a class. */
  confoundingBatchColumn?: string;
  subjects?: SubjectEvidence;
  /** Set until `Engine.prepare` has examined the values. */
  isProvisional?: boolean;
  /** The group of each sample, if the values changed the groups. */
  groupIndices?: number[];
  /** As in `Labels`. */
  specimenIndices?: number[];
}

/** What the groups are derived from. */
export type GroupSources = Pick<Study, "samples" | "columns" | "classColumn" | "followUp"> & {
  labels: Omit<Labels, "groupIndices">;
};

/** Returns the labels of which each needs groups to train on. Survival can do without censored samples, so it has one. */
export const getStratumLabels = ({ classLabels, times }: GroupSources["labels"]) =>
  times ? classLabels.map(() => 0) : classLabels;

/** Returns the sample names and the columns of a study that are not an outcome, for `listCandidates`. */
export function getCandidateSources({
  samples,
  columns,
  classColumn,
  followUp,
  labels,
}: GroupSources): CandidateSources {
  const endpoints = [...findEndpoints(columns), ...(followUp ? [followUp] : [])];
  const outcomeColumns = new Set([classColumn, ...endpoints.flatMap(getEndpointColumns)]);
  const hasClasses = !labels.times && labels.names.length > 0;
  return {
    samples,
    columns: columns.filter(({ name, inputError }) => !outcomeColumns.has(name) && !inputError),
    classValues: hasClasses ? labels.classLabels.map((label) => labels.names[label]) : undefined,
  };
}

/** Returns the first column that is headed as one of subjects and names some more than once. */
export const findSubjectColumn = ({ columns, classColumn }: GroupSources) =>
  columns.find(
    ({ name, values }) =>
      name !== classColumn &&
      isPatientHeading(name) &&
      computeLevels(values).names.length > 2 &&
      countGroups(assignGroups(values)) < values.length,
  );

/** Whether nearly all samples lie in groups of one outcome, so that a group's effect would pass for the outcome's. */
function isNested(groupIndices: number[], outcomes: number[]): boolean {
  const outcomeByGroup = new Map(groupIndices.map((group, i) => [group, outcomes[i]]));
  const mixedGroups = new Set(groupIndices.filter((group, i) => outcomeByGroup.get(group) !== outcomes[i]));
  return groupIndices.filter((group) => mixedGroups.has(group)).length <= groupIndices.length / 5;
}

/**
 * Groups the samples by `subjectColumn`, by the batches and sites that are nested in the outcome, and by the specimens
 * in their names, as far as a group can still be held out.
 */
export function groupByColumns({ columns, classColumn, labels }: GroupSources, subjectColumn?: Field) {
  const stratumLabels = getStratumLabels(labels);
  let groupIndices = [...stratumLabels.keys()];
  const usedColumns: string[] = [];
  let confoundingBatchColumn: string | undefined;
  if (subjectColumn) {
    groupIndices = mergeGroups(groupIndices, assignGroups(subjectColumn.values));
    usedColumns.push(subjectColumn.name);
  }
  for (const { name, values } of columns) {
    const isBatch = isBatchHeading(name);
    if (name === classColumn || (name !== SPECIMEN_COLUMN && !isBatch && !isSiteHeading(name))) continue;
    const columnGroups = assignGroups(values);
    const mergedGroups = mergeGroups(groupIndices, columnGroups);
    if (countGroups(mergedGroups) === countGroups(groupIndices)) continue;
    if (name !== SPECIMEN_COLUMN) {
      if (!isNested(columnGroups, labels.times ?? stratumLabels)) continue;
      // With fewer, a "site" is more likely a part of the body, and so the class by another name.
      if (!isBatch && getMinGroupCount(columnGroups, stratumLabels) < 3) continue;
      if (!canHoldOut(columnGroups, stratumLabels)) confoundingBatchColumn ??= name;
    }
    if (!canHoldOut(mergedGroups, stratumLabels)) continue;
    groupIndices = mergedGroups;
    usedColumns.push(name);
  }
  return { groupIndices, columns: usedColumns, confoundingBatchColumn };
}

/**
 * Returns the groups that are known without the values, and the columns that are derived for them.
 * @param file The file name that a derived column reports.
 * @param requestedColumn The user's column or candidate; "" for no groups, and undefined for automatic ones.
 */
export function resolveGroups(
  sources: GroupSources,
  file: string,
  requestedColumn?: string,
): { groupIndices: number[]; grouping: Grouping; derivedColumns: Column[] } {
  const { samples, labels } = sources;
  const hasOutcome = labels.classLabels.length > 0;
  const titleLists = sources.columns.filter(({ name }) => name === "title").map(({ values }) => values);
  const specimenIds = [samples, ...titleLists]
    .map((names) => parseSpecimenIds(names, hasOutcome ? getStratumLabels(labels) : names.map(() => 0)))
    .find(Boolean);
  const derivedColumns = specimenIds ? [{ name: SPECIMEN_COLUMN, values: specimenIds, file }] : [];
  const columns = [...sources.columns, ...derivedColumns];
  const isAutomatic = requestedColumn === undefined;
  const createResult = ({ groupIndices, ...fields }: { groupIndices: number[]; columns: string[] }) => ({
    groupIndices,
    grouping: {
      ...fields,
      nearDuplicates: [],
      groupCount: countGroups(groupIndices),
      isAutomatic,
      isProvisional: true,
    },
    derivedColumns,
  });
  if (isAutomatic && hasOutcome)
    return createResult(groupByColumns({ ...sources, columns }, findSubjectColumn(sources)));
  if (!requestedColumn) return createResult({ groupIndices: [...samples.keys()], columns: [] });

  const candidate = columns.some(({ name }) => name === requestedColumn)
    ? undefined
    : findCandidate(getCandidateSources({ ...sources, columns }), requestedColumn);
  const { name, values } = candidate ?? getColumnByName(columns, requestedColumn);
  if (candidate) derivedColumns.push({ name, values, file });
  return createResult({
    groupIndices: candidate ? toGroupIndices(candidate.levelIndices) : assignGroups(values),
    columns: [name],
  });
}

/** Returns `study` with `grouping`, which `Engine.prepare` completed for it and which its results hold. */
export const applyGrouping = (study: Study, grouping: Grouping): Study => ({
  ...study,
  labels: {
    ...study.labels,
    groupIndices: grouping.groupIndices ?? study.labels.groupIndices,
    ...(grouping.specimenIndices && { specimenIndices: grouping.specimenIndices }),
  },
  grouping,
});

/**
 * Returns `study` with the samples of each of `levelGroups` in one fold; unchanged if no group could then be held out.
 * Its former groups are still permuted as units.
 * @param column The name of the column that `levelGroups` come from.
 */
export function mergeIntoGroups(study: Study, column: string, levelGroups: number[]): Study {
  const { labels, grouping } = study;
  const groupIndices = mergeGroups(labels.groupIndices, levelGroups);
  if (!canHoldOut(groupIndices, getStratumLabels(labels))) return study;
  const unitKeys = labels.groupIndices.map((group, i) => `${group} ${labels.classLabels[i]} ${labels.times?.[i]}`);
  return applyGrouping(study, {
    ...grouping,
    columns: [...grouping.columns, column],
    groupIndices,
    groupCount: countGroups(groupIndices),
    ...(grouping.groupCount < groupIndices.length && { specimenIndices: indexKeys(unitKeys) }),
  });
}

/** Returns a sentence that says which samples stay in one fold; undefined if all are independent. */
export function describeGrouping({ columns, nearDuplicates, groupCount, subjects }: Grouping): string | undefined {
  const describeColumn = (name: string) => {
    if (name === SPECIMEN_COLUMN) return "are named for one specimen";
    if (name !== subjects?.column) return `share their ${quoteText(name)}`;
    return `${subjects.isEvident ? "come" : "may come"} from one subject (by ${quoteText(name)}, such as ${formatNameList(subjects.exampleIds)})`;
  };
  const reasons = columns.map(describeColumn);
  if (nearDuplicates.length > 0)
    reasons.push(`have nearly the same values (such as ${formatNameList(nearDuplicates[0], 2)})`);
  return reasons.length > 0
    ? `Samples that ${joinList(reasons, "or")} stay in one fold: ${groupCount} groups.`
    : undefined;
}
