// Text and tables on classification performance: predictive values and the confusion matrix.

import { findValidation, type MethodResult, type StudyResults } from "../engine/results.ts";
import type { Estimate } from "../engine/types.ts";
import { formatNumber, formatPercent, formatWithInterval } from "./numbers.ts";
import type { TextTable } from "./tables.ts";
import { formatSchemeName } from "./validation-text.ts";

/** Describes the predictive values of `method` at the requested prevalence; undefined if none was requested. */
export function describePredictiveValues(
  method: MethodResult,
  { results, study: { labels, positiveClass } }: StudyResults,
) {
  const sourceValidation = findValidation(results, method, (validation) => validation.performance?.prevalence);
  if (!sourceValidation?.performance) return undefined;
  const { prevalence, positivePredictiveValue, negativePredictiveValue } = sourceValidation.performance;
  const formatValue = (estimate: Estimate) =>
    estimate.value === null ? "not estimable" : formatWithInterval(estimate, formatPercent);
  return `At a prevalence of ${formatNumber(100 * (prevalence ?? 0), 2)}% ${labels.names[positiveClass]}, the positive predictive value is ${formatValue(positivePredictiveValue)} and the negative predictive value is ${formatValue(negativePredictiveValue)}, by ${formatSchemeName(sourceValidation.name)}.`;
}

/**
 * Builds the table of a confusion matrix.
 * @param confusion Prediction counts, observed class × predicted class.
 * @param names The class names.
 * @param showsCounts If false, shows row percentages, since counts of repeated predictions could be mistaken for
 *   sample counts.
 */
export function buildConfusionMatrixTable(confusion: number[][], names: string[], showsCounts = true): TextTable {
  const formatCells = (row: number[]) =>
    row.map((predictionCount) =>
      showsCounts ? String(predictionCount) : formatPercent(predictionCount / row.reduce((a, b) => a + b)),
    );
  return {
    header: ["True class", ...names.map((name) => `Predicted ${name}`)],
    rows: names.map((name, classIndex) => [name, ...formatCells(confusion[classIndex])]),
  };
}
