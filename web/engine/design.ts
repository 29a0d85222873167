import type { ClinicalVariable } from "../import/setup/covariates.ts";
import type { Study } from "../import/setup/study.ts";
import type { Covariate, Design, OutcomeKind } from "./types.ts";

/** The study's outcome, groups and strata as the core takes them, without covariates. */
export const createDesign = ({
  labels: { names, classLabels, groupIndices, specimenIndices, times },
  positiveClass,
  strata,
}: Pick<Study, "labels" | "positiveClass" | "strata">): Design => ({
  classLabels,
  classCount: names.length,
  groupIndices,
  specimenIndices,
  positiveClass,
  times,
  stratumIndices: strata?.stratumIndices,
});

/** A clinical variable as the core takes it. */
export const toCovariate = ({ values, levels }: ClinicalVariable): Covariate => ({
  values,
  isCategory: levels !== undefined,
});

/** Classes made by a horizon count as classes. */
export const getOutcomeKind = ({ labels }: Pick<Study, "labels">): OutcomeKind =>
  labels.times ? "survival" : "classes";

/** The study's dimensions, against which the core checks a method's options. */
export const getStudyShape = (study: Study) => ({
  geneCount: study.assembly.genes.ids.length,
  sampleCount: study.samples.length,
  classCount: study.labels.names.length,
  outcome: getOutcomeKind(study),
});
