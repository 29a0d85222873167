// Text on sample size planning and learning curves.

import { joinList } from "../common/text.ts";
import { createDesign } from "../engine/design.ts";
import type { Engine } from "../engine/engine.ts";
import type { LearningCurveSet } from "../engine/learning-curves.ts";
import { findValidation, getMainValidation, getPrimaryResult, type StudyResults } from "../engine/results.ts";
import { applyGrouping } from "../import/groups/grouping.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { getPredictionSourceName } from "./validation-text.ts";

/** The default half-width of the planned 95% confidence interval. */
export const DEFAULT_MARGIN = 0.05;

/**
 * Describes the cohort size needed to estimate the primary method's metric; undefined if it cannot be estimated.
 * @param margin The half-width of the 95% confidence interval, on the metric's scale of 0 to 1.
 */
export function describeCohortSize(
  { core }: Engine,
  { study, results }: StudyResults,
  margin: number,
): string | undefined {
  const primaryMethod = getPrimaryResult(results);
  const { metric, performance } = getOutcomeText(study);
  const sourceValidation =
    findValidation(results, primaryMethod, performance.hasInterval) ?? getMainValidation(results, primaryMethod);
  if (!sourceValidation) return undefined;
  const {
    sampleCount,
    balancedSampleCount = sampleCount,
    expectedMetric,
  } = core.estimateCohortSize({
    predictions: sourceValidation.predictions,
    design: createDesign(applyGrouping(study, results.grouping)),
    intervalWidth: 2 * margin,
  });
  if (sampleCount === 0) return undefined;
  const requirement = performance.describeCohortPlan({
    sampleCount,
    balancedSampleCount,
    isGrouped: results.grouping.groupCount < study.samples.length,
    assumption: `That assumes the ${metric.format(expectedMetric)} that it reached by ${getPredictionSourceName(sourceValidation)}`,
  });
  return `To estimate the ${metric.name} of ${primaryMethod.name} to within ${metric.formatMargin(margin)} (a 95% CI), a new cohort needs about ${requirement}`;
}

/** Returns the caption of the learning curves, which names the methods that were skipped as too slow. */
export const describeLearningCurves = ({ repeatCount, skippedMethods }: LearningCurveSet) =>
  `Each point is the mean of ${repeatCount} random splits, tested on the held-out samples. A curve that is still rising indicates that more samples would help.${skippedMethods.length > 0 ? ` ${joinList(skippedMethods)} would be too slow to fit so often.` : ""}`;
