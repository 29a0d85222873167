// The text for an outcome of two or more classes, including survival times dichotomised at a horizon.

import { formatCount } from "../../common/text.ts";
import type { FittedModel } from "../../engine/fitted-model.ts";
import type { Validation } from "../../engine/results.ts";
import { countErrorsBySample, isMostlyMisclassified } from "../../engine/results.ts";
import { getEndpointName, getEventName } from "../../import/setup/endpoint-name.ts";
import type { Study } from "../../import/setup/study.ts";
import { formatTime } from "../../import/setup/times.ts";
import { formatPercent, formatPoints } from "../numbers.ts";
import { createEndpointTerms, formatTimePoint } from "../survival-text.ts";
import { CLASS_EXTERNAL_TEXT } from "./classes-external.ts";
import { CLASS_GENE_TEXT } from "./classes-genes.ts";
import { CLASS_PERFORMANCE_TEXT } from "./classes-performance.ts";
import { CLASS_STRATA_TEXT } from "./classes-strata.ts";
import type { ObservedColumn, OutcomeText, PredictionTally } from "./outcome-text.ts";

function describeLabelSizes({ labels, classSizes, followUp }: Study): string[] {
  return labels.names.map((name, label) => {
    if (!followUp?.horizon) return `${classSizes[label]} ${/^\d/.test(name) ? "in class " : ""}${name}`;
    return name === "event"
      ? `${formatCount(classSizes[label], name)} by ${formatTime(followUp.horizon, followUp.unit)}`
      : `${classSizes[label]} without`;
  });
}

function listObservedColumns({ labels }: Study): ObservedColumn[] {
  const getClassName = (sampleIndex: number) => labels.names[labels.classLabels[sampleIndex]];
  return [{ heading: "True class", field: "truth", formatCell: getClassName, getValue: getClassName }];
}

function tallyPredictions(validation: Validation, { labels }: Study): PredictionTally {
  const errors = countErrorsBySample(validation, labels.classLabels);
  return {
    heading: "Times misclassified",
    counts: errors.map(({ errorCount }) => errorCount),
    isMisclassified: errors.map(isMostlyMisclassified),
  };
}

/** Classification, with balanced accuracy as the primary metric. */
const CLASS_TEXT: OutcomeText = {
  terms: {
    outcome: "the class",
    label: "class",
    samples: "samples",
    regression: "Logistic",
    scoreMetric: "AUC",
    predicts: "tells these classes apart",
    predictsInPart: "partly separates these classes",
    isAssociated: "differs between these classes",
    areAssociated: "differ between the classes",
    confounded: "confounded with the class",
    fallbackPrediction: "the largest training class",
  },
  metric: {
    name: "balanced accuracy",
    shortName: "accuracy",
    permutationStatistic: "balanced accuracy",
    negligibleGain: 0.05,
    format: formatPercent,
    formatDifference: formatPoints,
    formatMagnitude: (difference) => formatCount(Math.round(1000 * Math.abs(difference)) / 10, "point"),
    formatMargin: (margin) => `±${Math.round(100 * margin)} points`,
  },
  samples: { describeLabelSizes, formatLabelHeading: (name) => name, listObservedColumns, tallyPredictions },
  genes: CLASS_GENE_TEXT,
  performance: CLASS_PERFORMANCE_TEXT,
  strata: CLASS_STRATA_TEXT,
  external: CLASS_EXTERNAL_TEXT,
};

/** Creates the text for classes. If `followUp` is given, they are the statuses at its horizon, and its endpoint is named. */
export function createClassText(followUp?: FittedModel["followUp"]): OutcomeText {
  if (!followUp?.horizon) return CLASS_TEXT;
  const endpointName = getEndpointName(followUp);
  const prefix = endpointName.startsWith("time to ") ? `${getEventName(endpointName)} by` : `${endpointName} at`;
  const outcome = `${prefix} ${formatTimePoint({ time: followUp.horizon, unit: followUp.unit })}`;
  return { ...CLASS_TEXT, terms: { ...CLASS_TEXT.terms, ...createEndpointTerms(outcome) } };
}
