// Text of an external validation, which assesses a model's score and its cutoff separately.

import { type FittedModel, getModelOutcome } from "../engine/fitted-model.ts";
import { type CohortPrediction, selectLabelledPredictions } from "../engine/predict.ts";
import { getModelGenes } from "../engine/saved-model.ts";
import { getEndpointName } from "../import/setup/endpoint-name.ts";
import { formatAuc } from "./numbers.ts";
import { getModelOutcomeText } from "./outcomes/registry.ts";
import {
  type DescribedScore,
  describeAdjustedScore,
  describeContradiction,
  describeIndependentUnits,
  describeScoreByStratum,
  describeUncertainPooling,
  formatEstimate,
  formatUnits,
} from "./score-evaluation.ts";

const WITHHELD_NOTE = "The predictions are withheld, so the cut-off is untested.";

/**
 * Returns the evaluation of the model's score, with the names that its text needs. Returns undefined unless the cohort
 * has both of two classes, or follow-up.
 */
export const describeModelScore = (
  { scoreEvaluation, covariates, strata }: CohortPrediction,
  fittedModel: FittedModel,
): DescribedScore | undefined =>
  scoreEvaluation && {
    evaluation: scoreEvaluation,
    outcome: getModelOutcome(fittedModel),
    positiveName: fittedModel.classNames[fittedModel.positiveClass],
    covariates,
    strata,
  };

/**
 * Returns the verdicts on the score and on the cutoff, with their headline and sentences. Returns undefined unless the
 * cohort has both of two classes, or follow-up, and no labelled sample was a training sample.
 */
export function buildExternalVerdict(prediction: CohortPrediction, fittedModel: FittedModel) {
  const { cutoffVerdict, isRescaled, samplePredictions, grouping } = prediction;
  const { terms, external } = getModelOutcomeText(fittedModel);
  const findings = external.describeFindings(prediction, isRescaled ? "rescaled cut-off" : "locked cut-off");
  const labelledPredictions = selectLabelledPredictions(samplePredictions);
  const score = describeModelScore(prediction, fittedModel);
  if (!findings || !score || labelledPredictions.some(({ isTraining }) => isTraining)) return undefined;
  const { cutoffText, inconclusiveHeadline } = findings;
  const { verdict, estimate, discrimination } = score.evaluation;
  const subject = getModelGenes(fittedModel.model).length === 1 ? "gene" : "score";
  const cutoffClause = !cutoffText
    ? "; its cut-off needs a common scale"
    : cutoffVerdict === "yes"
      ? `, and so does its cut-off${isRescaled ? " after rescaling" : ""}`
      : cutoffVerdict === "unclear"
        ? "; whether its cut-off does is unclear"
        : ", but its cut-off does not";
  const headline = {
    yes: `The ${subject} validates in this cohort${describeContradiction(score) || cutoffClause}`,
    no: `The ${subject} does not validate in this cohort`,
    reversed: `The ${subject} has the opposite direction in this cohort`,
    unclear:
      describeUncertainPooling(`The ${subject}`, score) ??
      inconclusiveHeadline ??
      `These samples do not show that the ${subject} validates`,
  }[verdict];
  const strataSentences = describeScoreByStratum(`The ${subject}`, score);
  const isGrouped = discrimination.groupCount < discrimination.sampleCount;
  const endpointText = score.outcome === "survival" ? ` for ${getEndpointName(prediction.endpoint)}` : "";
  const sentences = [
    strataSentences.length === 0 &&
      `On ${formatUnits(discrimination, "new sample")}, the ${subject}'s ${terms.scoreMetric}${endpointText} is ${formatEstimate(estimate, formatAuc)}, where 0.5 is chance.${subject === "gene" ? " That does not depend on the scale of measurement." : ""}`,
    ...strataSentences,
    cutoffText ?? WITHHELD_NOTE,
    ...(score.covariates.length > 0 ? describeAdjustedScore(score).sentences : []),
    isGrouped && grouping && describeIndependentUnits(grouping),
  ].flatMap((text) => text || []);
  return {
    score,
    isValidated: verdict === "yes" && cutoffVerdict === "yes" && Boolean(cutoffText) && !describeContradiction(score),
    geneVerdict: verdict,
    cutoffVerdict: cutoffText ? cutoffVerdict : ("untested" as const),
    headline,
    sentences,
  };
}

/** Builds the table of the model's metrics on the new samples. */
export const buildExternalMetricsTable = (prediction: CohortPrediction, model: FittedModel) =>
  getModelOutcomeText(model).external.buildTable(prediction, model);
