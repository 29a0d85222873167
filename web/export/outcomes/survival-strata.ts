// The metrics and sentences of survival within cohorts or batches.

import type { StratumMetric } from "../cohort-text.ts";
import { formatAuc } from "../numbers.ts";
import { formatRatio, UNKNOWN_ESTIMATE } from "../survival-text.ts";
import type { StrataText, StratumColumn } from "./outcome-text.ts";

/** The hazard ratio as a forest plot shows it. */
export const HAZARD_RATIO_METRIC: StratumMetric = {
  name: "hazard ratio",
  longName: "hazard ratio for high vs low risk",
  reference: 1,
  isLogarithmic: true,
  formatValue: formatRatio,
};

const UNKNOWN_POOLED_ESTIMATE = {
  estimate: UNKNOWN_ESTIMATE,
  iSquared: null,
  tauSquared: null,
  heterogeneityP: null,
  weights: [],
};

const HAZARD_RATIO_COLUMN = {
  heading: "Hazard ratio",
  field: "hazard_ratio",
  format: formatRatio,
  getEstimate: ({ hazardRatio }) => hazardRatio,
  getPooled: ({ hazardRatio }) => hazardRatio ?? UNKNOWN_POOLED_ESTIMATE,
} satisfies StratumColumn;

/** The hazard ratio of the predicted risk groups in each stratum, and that per SD as a gene's effect. */
export const SURVIVAL_STRATA_TEXT: StrataText = {
  metric: HAZARD_RATIO_METRIC,
  getEstimate: HAZARD_RATIO_COLUMN.getEstimate,
  getPooled: HAZARD_RATIO_COLUMN.getPooled,
  columns: [
    HAZARD_RATIO_COLUMN,
    {
      heading: "C-index",
      field: "concordance",
      format: formatAuc,
      getEstimate: ({ discrimination }) => discrimination,
      getPooled: ({ discrimination }) => discrimination,
    },
  ],
  tableNote: "The hazard ratio is for high vs low predicted risk. The C-index tests the score without its cut-off.",
  pooledQuantities: "log hazard ratios and logit C-indices",
  describeEstimates: (kind) =>
    `Log-rank scores were computed within each ${kind}, log-rank tests and Cox models were stratified by ${kind}, and the C-index compared only patients of the same ${kind}.`,
  describeLeftOutIntervals: (kind) => `Each left-out ${kind} counted as a test set for its 95% CIs.`,
  describeGeneEffect: () => ({
    metric: { ...HAZARD_RATIO_METRIC, name: "hazard ratio per SD", longName: undefined },
    note: "Above 1, higher expression is associated with a higher risk.",
  }),
};
