// Versions 1 and 2 stored the results and an outline of the study, but no reading plan. `migrateAnalysis2` migrates the
// manifest, and `deriveSetup` completes the outline once the files have been read.
import * as v from "valibot";
import type { Results } from "../../engine/results.ts";
import type { Assembly, Column } from "../../import/assemble/assemble.ts";
import type { Document } from "../../import/document.ts";
import { mergeGroups, mergeSampleSets } from "../../import/groups/partitions.ts";
import { parseSpecimenIds, SPECIMEN_COLUMN } from "../../import/groups/specimen-names.ts";
import type { Choices } from "../../import/setup/choices.ts";
import { getColumnByName, listColumns } from "../../import/setup/columns.ts";
import { createEndpoint } from "../../import/setup/endpoints.ts";
import { type Exclusion, groupExclusions, listExclusionNotes } from "../../import/setup/exclusions.ts";
import { describeFollowUp, type FollowUp } from "../../import/setup/follow-up.ts";
import { findLevelIndices } from "../../import/setup/levels.ts";
import type { StudySetup } from "../../import/setup/restore.ts";
import { studyOf } from "../../import/setup/study.ts";
import { formatTime } from "../../import/setup/times.ts";
import { boolean, type Infer, index, strings } from "../schema-parts.ts";
import { STORED_FACT } from "../study-schema.ts";
import { assembleAsStored, matchesOutline } from "./assembly-2.ts";
import { computeVersion2Levels, parseVersion2Covariate, parseVersion2Times } from "./columns-2.ts";

/** What versions 1 and 2 stored of the study. `migrateAnalysis1` adds `isVersion1`, and only version 1 has `groupOf`. */
export const OutlineSchema = v.object({
  genes: index,
  samples: strings,
  labels: v.object({ names: strings, classOf: v.array(index), groupOf: v.optional(v.array(index)) }),
  isFollowed: v.optional(boolean, false),
  isVersion1: v.optional(boolean, false),
});
export type Outline = Infer<typeof OutlineSchema>;

const Manifest = v.looseObject({
  request: v.looseObject({}),
  plan: v.optional(v.looseObject({})),
  study: v.optional(v.unknown()),
});

/** Migrates a manifest of version 2, whose `plan` held the reading options and choices with the guesses filled in. */
export function migrateAnalysis2(contents: unknown) {
  const { request, plan, study, ...otherFields } = v.parse(Manifest, contents);
  return { ...otherFields, request: { ...request, ...plan }, outline: study };
}

/** The names of control classes in version 2; version 1 lacked "-". It must not follow changes to the importer. */
const CONTROL_CLASS =
  /^(normal|control|ctrl|healthy|benign|neg|wt|wild|untreated|mock|vehicle|no|not|non|0|false)(?![a-z]{2})|^-$|negative|wildtype|normal|non-?tumou?r/i;

function derivePositiveClass({ labels, isVersion1 }: Outline, choices: Choices): number {
  if (choices.positive !== undefined)
    return findLevelIndices([choices.positive], labels.names, choices.classColumn ?? "")[0];
  const controlIndex = labels.names.findIndex((name) => CONTROL_CLASS.test(name) && !(isVersion1 && name === "-"));
  return controlIndex === 1 ? 0 : 1;
}

/** Version 2 stored the columns and the sets of near-duplicates that made the groups, but not the groups. */
function deriveGroups({ grouping }: Results, columns: Column[], sampleIds: string[]): number[] {
  const partitions = grouping.columns.map((name) =>
    computeVersion2Levels(getColumnByName(columns, name).values).levelIndices.map((level, i) =>
      level < 0 ? i : sampleIds.length + level,
    ),
  );
  const singletons = [...sampleIds.keys()];
  const groupIndices = grouping.isAutomatic
    ? partitions.reduce(mergeGroups, singletons)
    : (partitions[0] ?? singletons);
  return mergeSampleSets(groupIndices, grouping.nearDuplicates, sampleIds);
}

/** Returns the follow-up that `choices` pin, with the time and the status of each sample of `columns`. */
function deriveFollowUp(columns: Column[], { time = "", event = "", eventValues = [], horizon }: Choices) {
  const [status, eventTimes] = [event, time].map((name) => getColumnByName(columns, name));
  const { names, levelIndices } = computeVersion2Levels(status.values);
  const isEvent = levelIndices.map((level) => eventValues.includes(names[level]));
  // Of several columns of follow-up, version 2 took the first.
  const { censoredTime, otherCensoredTimes = [] } = createEndpoint(status, eventTimes, columns);
  const censoredTimes = columns.find(({ name }) => name === censoredTime || otherCensoredTimes.includes(name));
  const parsedTimes = [censoredTimes ?? eventTimes, eventTimes].map(parseVersion2Times);
  const followUp: FollowUp = {
    event,
    time,
    censoredTime: censoredTimes?.name,
    statuses: names,
    eventValues,
    unit: parsedTimes[1].unit,
    horizon,
  };
  const times = isEvent.map((hasEvent, i) => parsedTimes[Number(hasEvent)].numbers[i] ?? Number.NaN);
  return { followUp, times, statusIndices: levelIndices };
}

/** Returns the indices of the stored samples; undefined if they cannot be told. */
function findStoredSamples(assembly: Assembly, choices: Choices, { samples, labels }: Outline): number[] | undefined {
  const indexById = new Map(assembly.samples.map((id, i) => [id, i]));
  const indices = samples.map((id) => indexById.get(id) ?? -1);
  if (!indices.includes(-1)) return indices;
  // Some samples were named otherwise, such as by the whole heading of their column.
  const study = studyOf(assembly, choices);
  return String(study.labels.classLabels) === String(labels.classOf) ? study.includedSampleIndices : undefined;
}

/** Returns the ids of the genes that automatic normalisation used for `results`. */
function deriveHousekeepingIds({ genes }: Assembly, { preprocessing }: Results): string[] {
  return (preprocessing.housekeeping ?? []).map((gene) => genes.ids[gene]);
}

/**
 * Derives the setup of a study of version 1 or 2, whatever this version would guess. The samples, classes, groups and
 * transform come from `outline` and `results`. The rest follows from `storedChoices` by the rules of those versions,
 * and is checked against the stored gene count and mean.
 * @returns The setup, and the choices that give its genes; undefined if `documents` no longer give the stored study.
 */
export function deriveSetup(
  documents: Document[],
  storedChoices: Choices,
  outline: Outline,
  results: Results,
): { setup: StudySetup; choices: Choices } | undefined {
  const matrixOutline = { geneCount: outline.genes, sampleIds: outline.samples, mean: results.summary.mean ?? 0 };
  const { assembly, choices } = assembleAsStored(documents, storedChoices, matrixOutline);
  const sampleIndices = findStoredSamples(assembly, choices, outline);
  const { names, classOf: classLabels } = outline.labels;
  if (sampleIndices?.length !== classLabels.length || !matchesOutline(assembly, sampleIndices, matrixOutline))
    return undefined;

  const selectStored = <Value>(values: Value[]) => sampleIndices.map((i) => values[i]);
  const allColumns = listColumns(assembly);
  const { followUp, times, statusIndices } = outline.isFollowed ? deriveFollowUp(assembly.columns, choices) : {};
  const outcomeColumn = getColumnByName(allColumns, followUp?.event ?? choices.classColumn ?? "");
  const survivalTimes = followUp?.horizon === undefined ? times && selectStored(times) : undefined;
  const columns = allColumns.map((column) => ({ ...column, values: selectStored(column.values) }));
  const specimens = [
    selectStored(assembly.samples),
    ...columns.filter(({ name }) => name === "title").map(({ values }) => values),
  ]
    .map((sampleNames) => parseSpecimenIds(sampleNames, survivalTimes ? classLabels.map(() => 0) : classLabels))
    .find(Boolean);
  if (specimens) columns.push({ name: SPECIMEN_COLUMN, values: specimens, file: assembly.name });
  const groupIndices = outline.labels.groupOf ?? deriveGroups(results, columns, outline.samples);
  if (new Set(groupIndices).size !== results.grouping.groupCount || survivalTimes?.some(Number.isNaN)) return undefined;

  const levels = followUp ? undefined : computeVersion2Levels(outcomeColumn.values);
  const [storedIndices, unmatchedIds] = [new Set(sampleIndices), new Set(assembly.unmatchedSamples)];
  const exclusions = assembly.samples.map((id, i): Exclusion | undefined => {
    if (storedIndices.has(i)) return undefined;
    if (choices.exclude?.includes(id)) return { reason: "excluded by hand" };
    if (unmatchedIds.has(id)) return { reason: "without a match in the sample sheet", isWarning: true };
    if (levels?.levelIndices[i] === -1) return { reason: "without a class" };
    if (levels) return { reason: "of a class that was not compared", isSilent: true };
    if (statusIndices?.[i] === -1) return { reason: "without a status" };
    return followUp?.horizon && Number(times?.[i]) >= 0
      ? { reason: `censored before ${formatTime(followUp.horizon, followUp.unit)}` }
      : { reason: "without a usable time", isWarning: true };
  });
  const followUpText = followUp && describeFollowUp(followUp);
  const study: StudySetup["study"] = {
    includedSampleIndices: sampleIndices,
    labels: { names, classLabels, groupIndices, times: survivalTimes },
    classColumn: outcomeColumn.name,
    followUp,
    levels,
    mergedClasses: choices.merge ?? [],
    positiveClass: survivalTimes ? 1 : derivePositiveClass(outline, choices),
    covariates: [...new Set(choices.covariates?.map((name) => getColumnByName(columns, name)))].map(
      parseVersion2Covariate,
    ),
    grouping: results.grouping,
    exclusions: groupExclusions(assembly.samples, exclusions).map(({ reason, ids }) => ({ reason, count: ids.length })),
    facts: { outcome: STORED_FACT, samples: STORED_FACT },
    notes: [
      ...assembly.notes,
      ...(followUpText ? [{ text: followUpText }] : []),
      ...listExclusionNotes(assembly.samples, exclusions),
    ],
  };
  const derivedColumns = columns.slice(assembly.columns.length);
  return {
    setup: { plan: assembly.plan, housekeepingIds: deriveHousekeepingIds(assembly, results), derivedColumns, study },
    choices,
  };
}
