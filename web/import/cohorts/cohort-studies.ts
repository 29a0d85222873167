// Each cohort of a study as a study of its own. Subjects are found in each alone, since each has its own sheet and names.

import { quoteText } from "../../common/text.ts";
import type { Note } from "../document.ts";
import { applyGrouping, type Grouping, resolveGroups } from "../groups/grouping.ts";
import { countGroups, indexKeys } from "../groups/partitions.ts";
import { listColumns } from "../setup/columns.ts";
import type { Study } from "../setup/study.ts";
import type { Cohort } from "./join.ts";
import { findPartColumns } from "./table-parts.ts";

export interface CohortStudy {
  cohort: Cohort;
  /** With its own assembly, sample names and columns, and its provisional groups. */
  study: Study;
  /** The index of each of its samples among those of the joined study. */
  joinedIndices: number[];
}

function selectCohortStudy(study: Study, cohort: Cohort, joinedIndices: number[]): Study {
  const { assembly, sampleStart, name } = cohort;
  const { labels, followUp } = study;
  const includedSampleIndices = joinedIndices.map((i) => study.includedSampleIndices[i] - sampleStart);
  const cohortIndex = study.assembly.cohorts?.findIndex((other) => other.name === name) ?? 0;
  const outcomeNames = study.assembly.alignments?.flatMap(({ sourceNames }) => sourceNames[cohortIndex]) ?? [];
  const sources = {
    samples: includedSampleIndices.map((i) => assembly.samples[i]),
    columns: listColumns(assembly)
      .filter((column) => !outcomeNames.includes(column.name))
      .map((column) => ({ ...column, values: includedSampleIndices.map((i) => column.values[i]) })),
    classColumn: study.classColumn,
    followUp,
    labels: {
      names: labels.names,
      classLabels: joinedIndices.map((i) => labels.classLabels[i]),
      ...(labels.times && { times: joinedIndices.map((i) => labels.times?.[i] ?? 0) }),
    },
  };
  const { groupIndices, grouping, derivedColumns } = resolveGroups(sources, assembly.name);
  return {
    ...study,
    ...sources,
    assembly,
    includedSampleIndices,
    columns: [...sources.columns, ...derivedColumns],
    labels: { ...sources.labels, groupIndices },
    grouping,
    strata: undefined,
  };
}

/** Returns the cohorts of `study` that have samples in it; none if it has no cohorts. */
export const listCohortStudies = (study: Study): CohortStudy[] =>
  (study.assembly.cohorts ?? []).flatMap((cohort) => {
    const joinedIndices = findPartColumns(cohort, study.includedSampleIndices);
    return joinedIndices.length > 0
      ? [{ cohort, study: selectCohortStudy(study, cohort, joinedIndices), joinedIndices }]
      : [];
  });

/** Returns `study` with the groups of all `cohortStudies`. No group spans two cohorts. */
export function joinGroupings(study: Study, cohortStudies: CohortStudy[]): Study {
  const joinIndices = (getIndices: (cohortStudy: Study) => number[]) =>
    indexKeys(cohortStudies.flatMap((cohort, i) => getIndices(cohort.study).map((index) => `${i} ${index}`)));
  const groupings = cohortStudies.map((cohort) => cohort.study.grouping);
  const groupIndices = joinIndices(({ labels }) => labels.groupIndices);
  const subjects = groupings.map((grouping) => grouping.subjects).filter((evidence) => evidence !== undefined);
  const grouping: Grouping = {
    columns: [...new Set(groupings.flatMap(({ columns }) => columns))],
    nearDuplicates: cohortStudies.flatMap(({ study: { grouping: ownGrouping, samples }, joinedIndices }) =>
      ownGrouping.nearDuplicates.map((ids) => ids.map((id) => study.samples[joinedIndices[samples.indexOf(id)]])),
    ),
    groupCount: countGroups(groupIndices),
    isAutomatic: true,
    confoundingBatchColumn: groupings.find((own) => own.confoundingBatchColumn)?.confoundingBatchColumn,
    subjects: subjects.find(({ isEvident }) => !isEvident) ?? subjects[0],
    ...(groupings.some(({ isProvisional }) => isProvisional) && { isProvisional: true }),
    groupIndices,
  };
  if (groupings.some(({ specimenIndices }) => specimenIndices))
    grouping.specimenIndices = joinIndices(({ labels, samples }) => labels.specimenIndices ?? [...samples.keys()]);
  return applyGrouping(study, grouping);
}

/** Returns `study` with the automatic groups of each of its cohorts; unchanged without cohorts or an outcome. */
export const groupWithinCohorts = (study: Study): Study =>
  study.assembly.cohorts && study.grouping.isAutomatic && study.labels.names.length > 0
    ? joinGroupings(study, listCohortStudies(study))
    : study;

/**
 * Returns a warning on each cohort of `study` that has no sample with an outcome.
 * @param isFilteredOut For each sample of the assembly, whether the user left it out.
 */
export const listEmptyCohortNotes = (
  { assembly, includedSampleIndices, classColumn = "" }: Study,
  isFilteredOut: boolean[],
): Note[] =>
  (assembly.cohorts ?? [])
    .filter((cohort) => findPartColumns(cohort, includedSampleIndices).length === 0)
    .filter(({ sampleStart, assembly: { samples } }) => samples.some((_, i) => !isFilteredOut[sampleStart + i]))
    .map(({ name, lostGeneCount }) => ({
      isWarning: true,
      text: `The cohort ${quoteText(name)} is not analysed, since ${quoteText(classColumn)} gives none of its samples an outcome. Choose its column${lostGeneCount > 0 ? ", or remove its files to regain the genes that it lacks" : ""}.`,
    }));
