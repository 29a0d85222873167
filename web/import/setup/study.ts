// From an assembly to a study: the samples that are kept, with their classes and groups.

import { formatCount, formatNameList } from "../../common/text.ts";
import type { Assembly, Column } from "../assemble/assemble.ts";
import { type ClassLineUp, listCommonMerges, translateClassName } from "../cohorts/class-names.ts";
import { groupWithinCohorts, listEmptyCohortNotes } from "../cohorts/cohort-studies.ts";
import type { Note } from "../document.ts";
import { type Grouping, resolveGroups } from "../groups/grouping.ts";
import type { Choices } from "./choices.ts";
import { guessPositiveClass } from "./classes.ts";
import { listColumns } from "./columns.ts";
import { type ClinicalVariable, parseCovariates } from "./covariates.ts";
import { type Exclusion, groupExclusions, listExclusionNotes } from "./exclusions.ts";
import type { Fact } from "./facts.ts";
import type { Findings } from "./findings.ts";
import { type FollowUp, STATUSES } from "./follow-up.ts";
import { computeLevels, findLevelIndices, type Levels } from "./levels.ts";
import { parseOutcome } from "./outcome.ts";
import { applyUserFilters, checkExcludedIds, findAutomaticExclusions, getSampleFact } from "./sample-filter.ts";
import { applyRequestedStrata, type Strata } from "./strata.ts";

export interface Labels {
  names: string[];
  classLabels: number[];
  groupIndices: number[];
  /** Where a group holds replicated specimens of several classes: the specimen, whose samples are permuted together. */
  specimenIndices?: number[];
  /** For survival, whose two names are the STATUSES. */
  times?: number[];
}

export interface Study {
  assembly: Assembly;
  /** Indices among the assembly's samples. */
  includedSampleIndices: number[];
  samples: string[];
  columns: Column[];
  /** Without a class column there are no names. */
  labels: Labels;
  classSizes: number[];
  /** Or the column of statuses. */
  classColumn?: string;
  /** For survival, and for classes by a horizon. */
  followUp?: FollowUp;
  covariates: ClinicalVariable[];
  /** Of the assembly's samples, as in "3 samples without a class". */
  exclusions: { reason: string; count: number }[];
  /** Every value of the class column, before any was merged or left out. The sizes are without excluded samples. */
  levels?: Levels;
  grouping: Grouping;
  /** Absent without strata. Automatic ones are decided from the values, so only the study of `Engine.prepare` has them. */
  strata?: Strata;
  /** The column of strata that the user chose; empty for none, and undefined for automatic ones. */
  requestedStrata?: string;
  /** What `Engine.prepare` decided from the values, beside the groups and the strata. */
  findings?: Findings;
  /** With cohorts and classes: which class each cohort's values count as. Absent in a restored study. */
  lineUp?: ClassLineUp;
  /** Values of the class column that were merged, each with its class. */
  mergedClasses: [string, string][];
  /** The class that sensitivity refers to. */
  positiveClass: number;
  /** How the outcome and the choice of samples are known. `listSetupItems` adds the other facts. */
  facts: Record<"outcome" | "samples", Fact>;
  notes: Note[];
  /** Set for a study from a saved analysis, whose groups are final. */
  isRestored?: boolean;
  /** For a restored study: the transform that the setting "auto" resolved to when it was saved. */
  automaticTransform?: string;
}

/** `listSampleNotes` reports these, so they need no other note. */
const UNMATCHED: Exclusion = { reason: "without a match in the sample sheet", isSilent: true };

/** Returns the warning on samples that no sheet lists, and a note on those that the user excluded. */
function listSampleNotes(unmatchedIds: string[], excludedIds: string[] = []): Note[] {
  return [
    unmatchedIds.length > 0 && {
      isWarning: true,
      text: `${formatCount(unmatchedIds.length, "sample has", "samples have")} no single match in the sample sheet: ${formatNameList(unmatchedIds, 10)}.`,
    },
    excludedIds.length > 0 && {
      text: `Excluded ${formatCount(excludedIds.length, "sample")}: ${formatNameList(excludedIds)}.`,
    },
  ].flatMap((note) => note || []);
}

/** Finds the outcome, and for each sample of `assembly` the first reason to leave it out, if there is one. */
function selectSamples(assembly: Assembly, columns: Column[], choices: Choices) {
  checkExcludedIds(assembly.samples, choices.exclude);
  const exclusions = applyUserFilters(assembly.samples, columns, choices);
  const isFilteredOut = exclusions.map(Boolean);
  const outcome = parseOutcome(assembly, columns, choices, (i) => isFilteredOut[i]);
  const automaticExclusions = findAutomaticExclusions(
    assembly,
    columns,
    {
      values: (outcome.values ?? []).map((value, i) => (isFilteredOut[i] ? "" : value)),
      classColumn: outcome.followUp ? undefined : outcome.column,
    },
    choices,
  );
  for (const { sampleIndices, reason } of automaticExclusions)
    for (const i of sampleIndices) exclusions[i] = { reason };
  const unmatchedIds = new Set(assembly.unmatchedSamples);
  outcome.exclusions.forEach((exclusion, i) => {
    exclusions[i] ??= exclusion && unmatchedIds.has(assembly.samples[i]) ? UNMATCHED : exclusion;
  });
  const notes = [
    ...listSampleNotes(
      assembly.samples.filter((id, i) => unmatchedIds.has(id) && !isFilteredOut[i]),
      choices.exclude && [...new Set(choices.exclude)],
    ),
    ...outcome.notes,
    ...listExclusionNotes(assembly.samples, exclusions),
  ];
  const levels = outcome.levels && {
    ...outcome.levels,
    sizes: outcome.levels.names.map(
      (_, level) => outcome.levels?.levelIndices.filter((index, i) => index === level && !isFilteredOut[i]).length ?? 0,
    ),
  };
  return {
    ...outcome,
    levels,
    exclusions,
    notes,
    isFilteredOut,
    sampleFact: getSampleFact(automaticExclusions, choices),
  };
}

/**
 * Decides the outcome, the samples that count and their groups.
 * @param choices What the user has declared; all else is inferred or guessed.
 * @throws An input error if `choices` name a column, value or sample that there is not.
 */
export function studyOf(assembly: Assembly, choices: Choices = {}): Study {
  const allColumns = listColumns(assembly);
  const {
    column,
    values: outcomes,
    levels,
    lineUp,
    followUp,
    times,
    exclusions,
    notes,
    fact,
    sampleFact,
    isFilteredOut,
  } = selectSamples(assembly, allColumns, choices);
  const includedSampleIndices = [...exclusions.keys()].filter((i) => !exclusions[i]);
  // An unchanged array keeps its cached levels.
  const selectIncluded = <T>(values: T[]) =>
    values.length === includedSampleIndices.length ? values : includedSampleIndices.map((i) => values[i]);
  const columns = allColumns
    .map((sheetColumn) => (lineUp && sheetColumn.name === column?.name ? column : sheetColumn))
    .map((sheetColumn) => ({ ...sheetColumn, values: selectIncluded(sheetColumn.values) }));
  const {
    names,
    levelIndices: classLabels,
    sizes: classSizes,
  } = computeLevels(outcomes ? selectIncluded(outcomes) : [], times && STATUSES);
  const { covariates, notes: covariateNotes } = parseCovariates(
    columns,
    selectIncluded(assembly.samples),
    choices.covariates,
  );

  const outcomeLabels = { names, classLabels, ...(times && { times: selectIncluded(times) }) };
  const { groupIndices, grouping, derivedColumns } = resolveGroups(
    { samples: selectIncluded(assembly.samples), columns, classColumn: column?.name, followUp, labels: outcomeLabels },
    assembly.name,
    choices.group,
  );
  columns.push(...derivedColumns);
  const positiveClass = times
    ? 1
    : choices.positive === undefined
      ? guessPositiveClass(names)
      : findLevelIndices([translateClassName(choices.positive, lineUp)], names, column?.name ?? "")[0];
  const study: Study = {
    assembly,
    includedSampleIndices,
    samples: selectIncluded(assembly.samples),
    columns,
    labels: { ...outcomeLabels, groupIndices },
    followUp,
    covariates,
    exclusions: groupExclusions(assembly.samples, exclusions).map(({ reason, ids }) => ({ reason, count: ids.length })),
    classSizes,
    classColumn: column?.name,
    levels,
    grouping,
    requestedStrata: choices.strata,
    lineUp,
    mergedClasses: lineUp ? listCommonMerges(lineUp) : (choices.merge ?? []),
    positiveClass,
    facts: { outcome: fact, samples: sampleFact },
    notes: [...assembly.notes, ...notes, ...covariateNotes],
  };
  if (outcomes) study.notes.push(...listEmptyCohortNotes(study, isFilteredOut));
  return applyRequestedStrata(groupWithinCohorts(study));
}
