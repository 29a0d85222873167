// Text of a classifier's external validation.

import type { FittedModel } from "../../engine/fitted-model.ts";
import type { CohortPrediction } from "../../engine/predict.ts";
import type { Estimate } from "../../engine/types.ts";
import { formatAuc, formatPercent, formatRange } from "../numbers.ts";
import { getIntervalName } from "../score-evaluation.ts";
import type { TextTable } from "../tables.ts";
import type { ExternalFindings, ExternalValidationText, ObservedColumn } from "./outcome-text.ts";

function listObservedColumns({ samplePredictions }: CohortPrediction, { classNames }: FittedModel): ObservedColumn[] {
  if (samplePredictions.every(({ observedClass }) => observedClass === undefined)) return [];
  const getValue = (sampleIndex: number): string | undefined =>
    classNames[samplePredictions[sampleIndex].observedClass ?? -1];
  return [
    { heading: "True class", field: "truth", formatCell: (sampleIndex) => getValue(sampleIndex) ?? "–", getValue },
  ];
}

function describeFindings(
  { performance, scoreEvaluation, maxBalancedAccuracy }: CohortPrediction,
  cutoffName: string,
): ExternalFindings | undefined {
  if (!scoreEvaluation) return undefined;
  const { verdict } = scoreEvaluation;
  const bestCutoffText =
    verdict === "yes" && maxBalancedAccuracy !== undefined
      ? ` A cut-off optimised post hoc would give ${formatPercent(Math.min(maxBalancedAccuracy, maxBalancedAccuracy < 1 ? 0.99 : 1))}.`
      : "";
  return {
    cutoffText:
      performance &&
      `At the ${cutoffName} the balanced accuracy is ${formatPercent(performance.balancedAccuracy.value)} (95% CI ${formatRange(performance.balancedAccuracy)}).${bestCutoffText}`,
  };
}

function buildTable(
  { performance, scoreEvaluation, grouping, metrics }: CohortPrediction,
  { classNames, positiveClass }: FittedModel,
): TextTable {
  const buildRows = (name: string, estimate?: Estimate, format = formatPercent) =>
    typeof estimate?.value === "number" ? [[name, format(estimate.value), formatRange(estimate, format)]] : [];
  const hasGroups = grouping && metrics && grouping.groupCount < metrics.totalCount;
  const getRecallName = (label: number) =>
    classNames.length > 2 || label === positiveClass ? "Sensitivity" : "Specificity";
  return {
    header: ["Measure", "Value", "95% CI"],
    rows: [
      ...buildRows("AUC", scoreEvaluation?.estimate, formatAuc),
      ...[...new Set([positiveClass, ...classNames.keys()])].flatMap((label) =>
        buildRows(`${getRecallName(label)} (${classNames[label]})`, performance?.recall[label]),
      ),
      ...buildRows("Accuracy", performance?.accuracy),
    ],
    note: [
      scoreEvaluation && `The AUC has ${getIntervalName({ evaluation: scoreEvaluation, outcome: "classes" })}.`,
      performance && `Proportions have Clopper–Pearson CIs${hasGroups ? ", at the effective number of groups" : ""}.`,
    ]
      .filter(Boolean)
      .join(" "),
  };
}

/** The AUC of the score, and the accuracy at the cutoff. */
export const CLASS_EXTERNAL_TEXT: ExternalValidationText = { listObservedColumns, describeFindings, buildTable };
