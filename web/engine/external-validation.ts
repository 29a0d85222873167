// Evaluates a model's predictions on new samples, with their groups, covariates and cohorts as a study would have them.

import type { Assembly } from "../import/assemble/assemble.ts";
import { groupWithinCohorts } from "../import/cohorts/cohort-studies.ts";
import { type Grouping, resolveGroups } from "../import/groups/grouping.ts";
import { countGroups, indexKeys } from "../import/groups/partitions.ts";
import { catchInputError } from "../import/input-error.ts";
import type { Choices } from "../import/setup/choices.ts";
import { listColumns } from "../import/setup/columns.ts";
import { type ClinicalVariable, parseCovariates } from "../import/setup/covariates.ts";
import type { Strata } from "../import/setup/strata.ts";
import type { Study } from "../import/setup/study.ts";
import type { Cohort } from "./cohort.ts";
import { createDesign, toCovariate } from "./design.ts";
import type { Engine } from "./engine.ts";
import type { FittedModel } from "./fitted-model.ts";
import type { ObservedOutcomes } from "./observed-outcomes.ts";
import type { TaskOptions } from "./pool.ts";
import { Preparation } from "./preparation.ts";
import { settingsOf } from "./settings.ts";
import type { ExternalValidation } from "./types.ts";

/** What the evaluation needs of one sample's prediction. */
interface ScoredSample {
  /** An index into the cohort's included samples. */
  position: number;
  partIndex: number;
  predicted?: number;
  isWithheld: boolean;
  score?: number;
}

/** An external validation, with the groups and covariates that it used. */
export interface CohortValidation extends ExternalValidation {
  grouping?: Grouping;
  /** The cohorts or batches within which the score was evaluated. */
  strata?: Pick<Strata, "kind" | "names">;
  covariates: ClinicalVariable[];
}

/**
 * Returns the new samples with an observed outcome as a study; undefined if there are none.
 * @param observedOutcomes For each of `includedSampleIndices`.
 * @param partCount The number of cohorts or batches that are scaled separately.
 * @throws An input error if `choices` name a group or a covariate that there is not.
 */
export function createLabelledStudy(
  { classNames, positiveClass }: FittedModel,
  assembly: Assembly,
  includedSampleIndices: number[],
  { classLabels, times, column: classColumn, followUp }: ObservedOutcomes,
  choices: Choices,
  partCount: number,
): Study | undefined {
  const selectLabelled = <T>(values: T[]) => values.filter((_, position) => classLabels[position] >= 0);
  const sampleIndices = selectLabelled(includedSampleIndices);
  if (sampleIndices.length === 0) return undefined;
  const samples = sampleIndices.map((i) => assembly.samples[i]);
  const columns = listColumns(assembly).map((column) => ({
    ...column,
    values: sampleIndices.map((i) => column.values[i]),
  }));
  const labels = { names: classNames, classLabels: selectLabelled(classLabels), times: times && selectLabelled(times) };
  const sources = { samples, columns, classColumn: classColumn ?? followUp?.event, followUp, labels };
  const { groupIndices, grouping, derivedColumns } = resolveGroups(sources, assembly.name, choices.group);
  const evidentFact = { basis: "evident", evidence: "" } as const;
  return groupWithinCohorts({
    ...sources,
    ...parseCovariates(columns, samples, choices.covariates),
    assembly,
    includedSampleIndices: sampleIndices,
    columns: [...columns, ...derivedColumns],
    labels: { ...labels, groupIndices },
    classSizes: classNames.map((_, label) => labels.classLabels.filter((sampleLabel) => sampleLabel === label).length),
    grouping,
    positiveClass,
    exclusions: [],
    mergedClasses: [],
    facts: { outcome: evidentFact, samples: evidentFact },
    // Several parts are themselves the strata. A single one is searched for batches.
    requestedStrata: partCount === 1 && choices.strata === undefined ? undefined : "",
  });
}

/** Returns `study` with the groups and batches that all of its table's genes show, as an analysis of it would have them. */
async function findDesign(engine: Engine, study: Study, taskOptions: TaskOptions): Promise<Study> {
  const { assembly, labels, grouping } = study;
  const hasOutcome = labels.times !== undefined || new Set(labels.classLabels).size > 1;
  const isDecided = !grouping.isAutomatic && study.requestedStrata !== undefined;
  if (isDecided || !hasOutcome || assembly.genes.ids.length === 0) return study;
  const createDataset = engine.createDataset.bind(engine);
  const preparation = new Preparation(
    engine.core,
    createDataset,
    study,
    settingsOf({ normalise: "none" }),
    taskOptions,
  );
  return (await catchInputError(preparation.run()))?.study ?? study;
}

/**
 * Returns the strata of `scoredSamples`: the cohort's parts, or else the batches that its values show. Those are found
 * with the outcomes, and so affect the evaluation but never a prediction.
 * @param getColumnValues Returns a column's value for each of `scoredSamples`, if there is such a column.
 */
function selectStrata(
  { parts }: Cohort,
  { strata }: Study,
  scoredSamples: ScoredSample[],
  getColumnValues: (name: string) => string[] | undefined,
): Omit<Strata, "column"> | undefined {
  if (parts.length > 1) {
    const stratumIndices = scoredSamples.map(({ partIndex }) => partIndex);
    return { kind: "cohort", names: parts.map(({ name = "" }) => name), stratumIndices };
  }
  const values = strata && getColumnValues(strata.column)?.map((value) => value || "not given");
  return strata && values && { kind: strata.kind, names: [...new Set(values)], stratumIndices: indexKeys(values) };
}

/**
 * Evaluates the score and the cut-off of a model in `cohort`, the score within each of its parts or batches.
 * @param scoredSamples The samples that count. Each has an observed outcome.
 */
export async function validateExternally(
  engine: Engine,
  cohort: Cohort,
  scoredSamples: ScoredSample[],
  taskOptions: TaskOptions,
): Promise<CohortValidation> {
  const { labelledStudy, includedSampleIndices } = cohort;
  if (!labelledStudy || scoredSamples.length === 0) return { covariates: [] };
  const { labels, positiveClass, covariates } = labelledStudy;
  const groupedStudy = await findDesign(engine, labelledStudy, taskOptions);
  // Preparing can omit a sample, which is then a group of its own.
  const groupBySample = new Map(
    groupedStudy.includedSampleIndices.map((sampleIndex, i) => [
      sampleIndex,
      `group ${groupedStudy.labels.groupIndices[i]}`,
    ]),
  );
  const studyIndexBySample = new Map(labelledStudy.includedSampleIndices.map((sampleIndex, i) => [sampleIndex, i]));
  const studyIndices = scoredSamples.map(
    ({ position }) => studyIndexBySample.get(includedSampleIndices[position]) as number,
  );
  const selectScored = <T>(values: T[]) => studyIndices.map((i) => values[i]);
  const groupIndices = indexKeys(
    selectScored(labelledStudy.includedSampleIndices).map((i) => groupBySample.get(i) ?? `sample ${i}`),
  );
  const strata = selectStrata(cohort, groupedStudy, scoredSamples, (name) => {
    const column = labelledStudy.columns.find((candidate) => candidate.name === name);
    return column && selectScored(column.values);
  });
  const predictedSamples = scoredSamples.flatMap(({ isWithheld }, i) => (isWithheld ? [] : [i]));
  const design = createDesign({
    labels: {
      names: labels.names,
      classLabels: selectScored(labels.classLabels),
      groupIndices,
      times: labels.times && selectScored(labels.times),
    },
    positiveClass,
  });
  const job = {
    design: {
      ...design,
      stratumIndices: strata?.stratumIndices,
      covariates: covariates.map((covariate) => toCovariate({ ...covariate, values: selectScored(covariate.values) })),
    },
    decisionScores: scoredSamples.map(({ score }) => score ?? null),
    predictedSamples,
    predictedLabels: predictedSamples.map((i) => scoredSamples[i].predicted ?? -1),
  };
  const validation = await engine.compute("validateExternally", job, taskOptions);
  const { survivalPerformance, scoreEvaluation } = validation;
  // With strata, the C-index to report is the pooled one.
  if (survivalPerformance && scoreEvaluation) survivalPerformance.concordance = scoreEvaluation.estimate;
  return {
    ...validation,
    grouping: { ...groupedStudy.grouping, groupCount: countGroups(groupIndices) },
    strata,
    covariates,
  };
}
