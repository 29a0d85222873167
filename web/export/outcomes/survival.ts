// The text for a time to an event. The labels are the statuses, and the predictions are risk groups.

import { formatCount } from "../../common/text.ts";
import type { Validation } from "../../engine/results.ts";
import { type EndpointColumns, getEndpointName } from "../../import/setup/endpoint-name.ts";
import type { Study } from "../../import/setup/study.ts";
import { createNumberColumn } from "../gene-column.ts";
import { formatAuc, formatNumber, formatSigned } from "../numbers.ts";
import { createEndpointTerms } from "../survival-text.ts";
import { capitalise } from "../tables.ts";
import type { EffectSizeText, GeneTestText, ObservedColumn, OutcomeText, PredictionTally } from "./outcome-text.ts";
import { SURVIVAL_EXTERNAL_TEXT } from "./survival-external.ts";
import { SURVIVAL_PERFORMANCE_TEXT } from "./survival-performance.ts";
import { SURVIVAL_STRATA_TEXT } from "./survival-strata.ts";

const describeLabelSizes = ({ labels, classSizes }: Study) =>
  labels.names
    .map((name, label) => (name === "event" ? formatCount(classSizes[label], name) : `${classSizes[label]} ${name}`))
    .reverse();

function listObservedColumns({ labels: { names, classLabels, times = [] } }: Study): ObservedColumn[] {
  const getStatus = (sampleIndex: number) => names[classLabels[sampleIndex]];
  return [
    { heading: "Time", field: "time", formatCell: (i) => formatNumber(times[i], 6), getValue: (i) => times[i] },
    { heading: "Status", field: "status", formatCell: getStatus, getValue: getStatus },
  ];
}

function tallyPredictions({ predictions }: Validation, { samples }: Study): PredictionTally {
  const counts = samples.map(() => 0);
  for (const [i, sampleIndex] of predictions.sample.entries())
    if (predictions.predicted[i] !== 0) counts[sampleIndex]++;
  return { heading: "Times predicted high risk", counts };
}

const GENE_TEST: GeneTestText = {
  summary: "absolute correlations of the log-rank scores with a gene's values and with its ranks",
  statistics: [
    { name: "correlation with the log-rank scores", divisor: 1 },
    { name: "rank correlation with the log-rank scores", divisor: 1 },
  ],
};

const EFFECT_SIZE: EffectSizeText = {
  axis: { label: "Correlation with the log-rank scores", scale: 1 },
  caveat: "",
  note: "",
  // That table has a column of correlations with the top gene already.
  isShownForAlternatives: false,
  listColumns: ({ effectSize }) => [
    createNumberColumn("Correlation", effectSize, (correlation) => correlation.toFixed(2)),
  ],
  listLargestEffectRows: () => [],
};

/** Creates the text for the endpoint of `followUp`, with the C-index as the primary metric. */
export const createSurvivalText = (followUp?: EndpointColumns): OutcomeText => ({
  terms: {
    label: "status",
    samples: "patients",
    regression: "Cox",
    scoreMetric: "C-index",
    ...createEndpointTerms(getEndpointName(followUp)),
    fallbackPrediction: "high risk if most training patients had the event, and otherwise to low",
  },
  metric: {
    name: "C-index",
    shortName: "C-index",
    permutationStatistic: "the C-index of the predictions",
    negligibleGain: 0.03,
    format: formatAuc,
    formatDifference: formatSigned,
    formatMagnitude: (difference) => String(Number(Math.abs(difference).toFixed(3))),
    formatMargin: (margin) => `±${margin.toFixed(2)}`,
  },
  samples: { describeLabelSizes, formatLabelHeading: capitalise, listObservedColumns, tallyPredictions },
  genes: { describeTest: () => GENE_TEST, describeEffectSize: () => EFFECT_SIZE },
  performance: SURVIVAL_PERFORMANCE_TEXT,
  strata: SURVIVAL_STRATA_TEXT,
  external: SURVIVAL_EXTERNAL_TEXT,
});
