// A study as plain data, without its matrix: everything that was decided about the files, whether set or guessed.

import { runSteps } from "../../common/time-slices.ts";
import type { Assembly, Column } from "../assemble/assemble.ts";
import { applyPlan } from "../assemble/single-study.ts";
import { joinCohorts } from "../cohorts/join.ts";
import type { Document } from "../document.ts";
import type { Plan } from "../plan.ts";
import type { Study } from "./study.ts";

/** The decisions that make a study of some documents. */
export interface StudySetup {
  plan: Plan;
  /** Ids of the genes that automatic normalisation uses. */
  housekeepingIds: string[];
  /** Columns that no file holds, such as subjects parsed from sample names; one value for each included sample. */
  derivedColumns: Column[];
  /** Set if several studies were joined. */
  joined?: {
    cohorts: { name: string; sources: string[]; plan: Plan }[];
    /** The columns of the joined assembly, in which the cohorts' are lined up. */
    columns: Column[];
  };
  study: Omit<Study, "assembly" | "samples" | "columns" | "classSizes" | "isRestored" | "lineUp">;
}

/** Returns the decisions that led to `study`. */
export const captureSetup = (study: Study): StudySetup => ({
  plan: study.assembly.plan,
  housekeepingIds: study.assembly.housekeeping,
  derivedColumns: study.columns.slice(study.assembly.columns.length),
  joined: study.assembly.cohorts && {
    cohorts: study.assembly.cohorts.map(({ name, sources, assembly }) => ({ name, sources, plan: assembly.plan })),
    columns: study.assembly.columns,
  },
  study,
});

/** Returns the columns of `assembly`, with only the values of the samples at `sampleIndices`. */
export const selectColumnValues = (assembly: Assembly, sampleIndices: number[]): Column[] =>
  assembly.columns.map((column) => ({ ...column, values: sampleIndices.map((i) => column.values[i]) }));

function restoreAssembly(documents: Document[], { plan, joined }: StudySetup): Assembly {
  if (!joined) return runSteps(applyPlan(documents, plan));
  const parts = joined.cohorts.map(({ name, sources, plan: cohortPlan }) => {
    const cohortDocuments = documents.filter((document) => sources.includes(document.sources[0]));
    return { name, sources, options: {}, assembly: runSteps(applyPlan(cohortDocuments, cohortPlan)) };
  });
  return { ...joinCohorts(parts, {}), plan, columns: joined.columns, alignments: undefined };
}

/**
 * Rebuilds a study from `setup` without guessing.
 * @param documents The files of the original study, read with the same options.
 */
export function restoreStudy(documents: Document[], setup: StudySetup): Study {
  const assembly = { ...restoreAssembly(documents, setup), housekeeping: setup.housekeepingIds };
  const { includedSampleIndices, labels } = setup.study;
  return {
    ...setup.study,
    assembly,
    samples: includedSampleIndices.map((i) => assembly.samples[i]),
    columns: [...selectColumnValues(assembly, includedSampleIndices), ...setup.derivedColumns],
    classSizes: labels.names.map((_, classIndex) => labels.classLabels.filter((label) => label === classIndex).length),
    isRestored: true,
  };
}
