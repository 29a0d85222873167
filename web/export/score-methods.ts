// The sentences of a methods section on the evaluation of a fixed score: a tested marker's, or a saved model's.

import { formatThousands, joinList, quoteText } from "../common/text.ts";
import { CITATIONS, type Cite, type Sentences } from "./cited-text.ts";
import { type DescribedScore, getIntervalName, getRegressionName, isPooled } from "./score-evaluation.ts";

/** Whether some of the scored samples share a group. */
export const hasScoredGroups = ({ evaluation: { discrimination } }: DescribedScore) =>
  discrimination.groupCount < discrimination.sampleCount;

/** Describes the AUC or C-index of `score`, and its interval. */
export function describeDiscrimination(score: DescribedScore, cite: Cite): Sentences {
  const { evaluation, outcome, strata } = score;
  const { intervalMethod } = evaluation.discrimination;
  const isSurvival = outcome === "survival";
  const intervalCitation = { analytic: CITATIONS.deLong, score: CITATIONS.newcombe, jackknife: "" }[intervalMethod];
  return [
    `Discrimination was measured by ${isSurvival ? `Harrell's C-index${cite(CITATIONS.harrell)}` : "the area under the ROC curve (AUC)"} in the expected direction, with ${getIntervalName(score)}${isSurvival || isPooled(evaluation) ? "" : cite(intervalCitation)}.`,
    intervalMethod === "jackknife" &&
      "Each jackknife interval was widened to cover the score interval at the effective number of groups.",
    strata &&
      `Samples were compared within each ${strata.kind} only${isPooled(evaluation) ? `, and the estimates were pooled as logits in a random-effects model fitted by restricted maximum likelihood${cite(CITATIONS.pooling)}` : ""}.`,
  ];
}

/** Describes the regression of the outcome on `score` and its covariates; empty if there is none. */
export function describeRegression(score: DescribedScore, cite: Cite): Sentences {
  const { evaluation, outcome, covariates, strata } = score;
  const { regression } = evaluation;
  if (!regression) return [];
  const covariateText = joinList(covariates.map(({ name }) => quoteText(name)));
  return [
    `The score, in units of its standard deviation, entered an unpenalised ${getRegressionName(outcome, regression)}${outcome === "survival" ? " with Efron's method for ties" : ""}${covariateText && `, together with ${covariateText}, on the ${formatThousands(regression.sampleCount)} complete cases`}${strata ? `, with a baseline for each ${strata.kind}` : ""}.`,
    covariates.some(({ levels }) => !levels) && "Numeric covariates entered linearly.",
    hasScoredGroups(score)
      ? "The Wald intervals used Student's t and the larger of the model-based variance and the jackknife variance over groups."
      : "Its intervals and tests were Wald's.",
    regression.terms[0].status === "separated" &&
      `The score had no finite estimate, because it separated the outcomes${hasScoredGroups(score) ? "" : ", so its p-value came from the likelihood-ratio test"}.`,
    regression.proportionalHazardsP !== undefined &&
      `The proportional hazards assumption was tested for the score by its scaled Schoenfeld residuals against Kaplan–Meier time${cite(CITATIONS.grambsch)}.`,
  ];
}
