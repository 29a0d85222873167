// The metrics and sentences of a classification within cohorts or batches.

import type { StratumMetric } from "../cohort-text.ts";
import { formatAuc, formatPercent, formatTwoDecimals } from "../numbers.ts";
import type { StrataText, StratumColumn } from "./outcome-text.ts";

/** The AUC as a forest plot shows it. */
export const AUC_METRIC: StratumMetric = { name: "AUC", reference: 0.5, limits: [0, 1], formatValue: formatAuc };

const AUC_COLUMN = {
  heading: "AUC",
  field: "auc",
  format: formatAuc,
  getEstimate: ({ discrimination }) => discrimination,
  getPooled: ({ discrimination }) => discrimination,
} satisfies StratumColumn;

/** The AUC in each stratum, and Hedges' g as a gene's effect. */
export const CLASS_STRATA_TEXT: StrataText = {
  metric: AUC_METRIC,
  getEstimate: AUC_COLUMN.getEstimate,
  getPooled: AUC_COLUMN.getPooled,
  columns: [
    AUC_COLUMN,
    {
      heading: "Balanced accuracy",
      field: "balanced_accuracy",
      format: formatPercent,
      getEstimate: ({ balancedAccuracy }) => balancedAccuracy,
    },
  ],
  tableNote: "The AUC tests the score alone, and the balanced accuracy also tests the cut-off.",
  pooledQuantities: "logit AUCs",
  describeEstimates: (kind) => `The AUC compared only samples of the same ${kind}.`,
  describeLeftOutIntervals: (kind, { labels }) =>
    `${labels.names.length === 2 ? `The AUC of a left-out ${kind} had DeLong's 95% CI, or Newcombe's where that collapsed. ` : ""}The CIs of the accuracies over all left-out samples were widened to cover a cluster-robust interval, with each ${kind} as a cluster.`,
  describeGeneEffect: ({ labels: { names }, positiveClass }) => ({
    metric: { name: "Hedges' g", reference: 0, formatValue: formatTwoDecimals },
    note: `Hedges' g is the difference in means over the SD within the classes: above 0, the gene is higher in ${names[positiveClass]} than in ${names.length > 2 ? "the other classes" : names[1 - positiveClass]}.`,
  }),
};
