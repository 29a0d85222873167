// Text and tables of the methods' cross-validated accuracy. Each metric names its validation scheme.

import { formatCount } from "../../common/text.ts";
import type { MethodResult, StudyResults, Validation } from "../../engine/results.ts";
import {
  getAccuracy,
  getGradedValidation,
  getMainValidation,
  getPrimaryResult,
  testsEachSampleOnce,
} from "../../engine/results.ts";
import { getSchemeInfo } from "../../engine/schemes.ts";
import type { Estimate, Metrics, Performance, SchemeKind } from "../../engine/types.ts";
import { createComparabilityCheck } from "../class-pairs.ts";
import {
  formatApproximateCount,
  formatAuc,
  formatInterval,
  formatNumber,
  formatPercent,
  formatPoints,
  formatRange,
  formatWithInterval,
} from "../numbers.ts";
import { buildConfusionMatrixTable } from "../performance.ts";
import type { Sheet, TextTable } from "../tables.ts";
import { capitalise } from "../tables.ts";
import {
  formatPCell,
  formatSchemeName,
  getPredictionSourceName,
  isFittedToPairs,
  listAllValidations,
  listGainCells,
  listGainHeadings,
  listSchemeNames,
} from "../validation-text.ts";
import type { CohortPlan, KeyMetric, PerformanceText } from "./outcome-text.ts";

interface MetricDefinition {
  name: string;
  getValue(metrics: Metrics): number | null;
  getEstimate(performance: Performance): Estimate;
  format?: typeof formatPercent;
}

function listMetricDefinitions({ study: { labels, positiveClass } }: StudyResults): MetricDefinition[] {
  const { names } = labels;
  const defineRecall = (name: string, label: number): MetricDefinition => ({
    name: `${name} (${names[label]})`,
    getValue: ({ recall }) => recall[label],
    getEstimate: ({ recall }) => recall[label],
  });
  return [
    {
      name: "Accuracy",
      getValue: (metrics) => metrics.accuracy632 ?? metrics.accuracy,
      getEstimate: (metrics) => metrics.accuracy,
    },
    {
      name: "Balanced accuracy",
      getValue: (metrics) => metrics.balancedAccuracy,
      getEstimate: (metrics) => metrics.balancedAccuracy,
    },
    ...(names.length === 2
      ? [defineRecall("Sensitivity", positiveClass), defineRecall("Specificity", 1 - positiveClass)]
      : names.map((_, label) => defineRecall("Sensitivity", label))),
    { name: "AUC", getValue: (metrics) => metrics.auc, getEstimate: (metrics) => metrics.auc, format: formatAuc },
  ];
}

/** In folds of fewer samples, such as those of one patient, the AUC is not comparable with that of k-fold. */
const MAX_SMALL_FOLD_SIZE = 5;

function listValidationNotes(mainValidation: Validation, isPairwise: boolean): string[] {
  const { correctCount, totalCount, baselineAccuracy, noPredictionCount, auc } = mainValidation.metrics;
  const fallbackCount = mainValidation.fits.filter(({ usedFallback }) => usedFallback).length;

  const unpredictedText = testsEachSampleOnce(mainValidation)
    ? formatCount(noPredictionCount, "prediction")
    : `${formatNumber((100 * noPredictionCount) / totalCount, 2)}% of predictions`;
  return [
    testsEachSampleOnce(mainValidation) &&
      `${capitalise(mainValidation.name)}: ${correctCount} of ${totalCount} correct.`,
    testsEachSampleOnce(mainValidation) &&
      auc !== null &&
      mainValidation.fits.length > totalCount / MAX_SMALL_FOLD_SIZE &&
      "Its AUC compares only samples that were held out together.",
    `Predicting the majority class gives ${formatPercent(baselineAccuracy)}.`,
    noPredictionCount > 0 &&
      `${unpredictedText} by ${mainValidation.name} could not be made, and defaulted to the majority class.`,
    fallbackCount > 0 &&
      `In ${fallbackCount} of its ${formatCount(mainValidation.fits.length, "fold")} no gene passed the filter${isPairwise ? " for some pair of classes" : ""}, and the top-ranked gene was used.`,
  ].flatMap((text) => text || []);
}

/** Builds a column per validation, followed by a column of confidence intervals if it has them. */
function buildMethodTable(method: MethodResult, studyResults: StudyResults): TextTable {
  const { results } = studyResults;
  const mainValidation = getMainValidation(results, method);
  const shownValidations = [...new Set<SchemeKind>([...results.schemes, "kfold"])].flatMap(
    (kind) => method.validations[kind] ?? [],
  );
  const definitions = listMetricDefinitions(studyResults);
  const listCells = ({ getValue, getEstimate, format = formatPercent }: MetricDefinition, row: number) =>
    shownValidations.flatMap(({ metrics, performance }) => [
      row > 0 && metrics.accuracy632 !== undefined ? "–" : format(getValue(metrics)),
      ...(performance ? [formatRange(getEstimate(performance), format)] : []),
    ]);
  return {
    header: [
      "Measure",
      ...shownValidations.flatMap(({ name, performance }) => [capitalise(name), ...(performance ? ["95% CI"] : [])]),
    ],
    rows: mainValidation ? definitions.map((definition, row) => [definition.name, ...listCells(definition, row)]) : [],
    note:
      mainValidation && listValidationNotes(mainValidation, isFittedToPairs(method.key, studyResults.study)).join(" "),
  };
}

/** Balanced accuracy and AUC, and between them the sensitivity and specificity if there are two classes. */
function listKeyMetrics({ metrics, performance }: Validation, studyResults: StudyResults): KeyMetric[] {
  const [, ...definitions] = listMetricDefinitions(studyResults);
  return definitions
    .filter((_, i) => studyResults.study.labels.names.length === 2 || i === 0 || i === definitions.length - 1)
    .filter(({ getValue }) => getValue(metrics) !== null)
    .map(({ name, getValue, getEstimate, format = formatPercent }) => ({
      name,
      value: format(getValue(metrics)),
      detail: formatInterval(performance && getEstimate(performance), format),
    }));
}

function buildComparisonTable({ results }: StudyResults): TextTable {
  const { methods, schemes, comparison } = results;
  const names = listSchemeNames(results);
  const detailScheme =
    getSchemeInfo(schemes[0]).estimator === "testSet"
      ? schemes[0]
      : (comparison?.scheme ?? (schemes.includes("kfold") ? "kfold" : schemes[0]));
  const isPermuted = methods.some(({ permutation }) => permutation);
  const buildRow = (method: MethodResult) => {
    const detailValidation = method.validations[detailScheme];
    return [
      method.name,
      ...schemes
        .map((kind) => method.validations[kind])
        .map((validation) => formatPercent(validation && getAccuracy(validation))),
      formatPercent(detailValidation?.metrics.balancedAccuracy),
      formatAuc(detailValidation?.metrics.auc),
      formatNumber(detailValidation?.geneUsage.meanGeneCount),
      ...listGainCells(results, method, formatPoints),
      ...(isPermuted ? [formatPCell(method.permutation)] : []),
    ];
  };
  const [sourceValidation] = methods.flatMap(({ validations }) => validations[detailScheme] ?? []);
  const notes = [
    sourceValidation &&
      `The ${schemes.length > 1 ? "first columns give" : "first column gives"} the accuracy. Balanced accuracy, AUC and genes are by ${getPredictionSourceName(sourceValidation)}`,
    comparison &&
      `the gain over ${methods.find(({ key }) => key === results.primaryMethodKey)?.name} is in percentage points of balanced accuracy by ${names[schemes.indexOf(comparison.scheme)]}`,
    isPermuted && `the permutation p is that of ${names[0]}`,
  ];
  return {
    header: [
      "Method",
      ...names.map(capitalise),
      "Balanced accuracy",
      "AUC",
      "Genes",
      ...listGainHeadings(results),
      ...(isPermuted ? ["Permutation p"] : []),
    ],
    rows: methods.map(buildRow),
    note: sourceValidation && `${notes.filter(Boolean).join("; ")}.`,
  };
}

const METRICS_WITH_INTERVALS = ["accuracy", "balancedAccuracy", "auc"] as const;

const buildSheet = (studyResults: StudyResults): Sheet => ({
  header: [
    ...["method", "validation", "accuracy", "balanced_accuracy", "baseline", "auc", "mean_genes", "permutation_p"],
    ...["accuracy", "balanced_accuracy", "auc"].flatMap((name) => [`${name}_low`, `${name}_high`]),
  ],
  rows: listAllValidations(studyResults).flatMap(({ method, validation, isMain }) => {
    const { name, metrics, performance } = validation;
    const { accuracy, accuracy632, balancedAccuracy, baselineAccuracy, auc } = metrics;
    const bounds = METRICS_WITH_INTERVALS.flatMap((metricName) => [
      performance?.[metricName].low,
      performance?.[metricName].high,
    ]);
    const [meanGeneCount, p] = [validation.geneUsage.meanGeneCount, isMain ? method.permutation?.p : undefined];
    return [
      ...(accuracy632 === undefined
        ? []
        : [[method.key, name, accuracy632, null, baselineAccuracy, null, meanGeneCount, null, ...bounds]]),
      [
        method.key,
        getPredictionSourceName(validation),
        accuracy,
        balancedAccuracy,
        baselineAccuracy,
        auc,
        meanGeneCount,
        p,
        ...bounds,
      ],
    ];
  }),
});

function describePrimaryMethod(subject: string, isSignificant: boolean, studyResults: StudyResults) {
  const { results, study } = studyResults;
  const isComparable = createComparabilityCheck(studyResults);
  const { names } = study.labels;
  const primaryMethod = getPrimaryResult(results);
  const { given } = primaryMethod.validations;
  const gradedValidation = getGradedValidation(primaryMethod);
  const mainValidation = getMainValidation(results, primaryMethod);
  const weakestPair = gradedValidation?.grades?.find(({ firstClass, secondClass }) =>
    isComparable(firstClass, secondClass),
  );
  if (!gradedValidation?.performance || !weakestPair)
    return (
      mainValidation &&
      `${subject} has an accuracy of ${formatPercent(getAccuracy(mainValidation))} by ${formatSchemeName(mainValidation.name)}.`
    );

  const { balancedAccuracy } = gradedValidation.performance;
  const accuracyText = `a balanced accuracy of ${formatWithInterval(balancedAccuracy, formatPercent)} by ${formatSchemeName(gradedValidation.name)}`;
  const givenSplitText =
    given && given === mainValidation
      ? ` On the given split it predicts ${given.metrics.correctCount} of ${given.metrics.totalCount} correctly.`
      : "";
  if (!isSignificant) return `${subject} has ${accuracyText}.${givenSplitText}`;
  if (names.length === 2) return `${subject} is ${weakestPair.strength}, with ${accuracyText}.${givenSplitText}`;
  return `${subject} has ${accuracyText}, where chance is ${formatPercent(1 / names.length)}. Its weakest ${weakestPair === gradedValidation.grades?.[0] ? "" : "comparable "}pair, ${names[weakestPair.firstClass]} vs ${names[weakestPair.secondClass]}, is ${weakestPair.strength} at ${formatPercent(weakestPair.balancedAccuracy)}.${givenSplitText}`;
}

function describeCohortPlan({ sampleCount, balancedSampleCount, isGrouped, assumption }: CohortPlan): string {
  const balancedOption =
    balancedSampleCount < 0.9 * sampleCount
      ? ` with this study's class proportions, or ${formatApproximateCount(balancedSampleCount)} in equal classes`
      : "";
  return `${formatApproximateCount(sampleCount)} ${isGrouped ? "independent " : ""}samples${balancedOption}. ${assumption}; a value nearer 50% needs more samples.`;
}

/** Accuracy, sensitivity, specificity and AUC. */
export const CLASS_PERFORMANCE_TEXT: PerformanceText = {
  getPrimaryEstimate: ({ performance }) => performance?.balancedAccuracy,
  listKeyMetrics,
  hasInterval: ({ performance }) => performance !== undefined,
  getValidatedMetrics: (validation) => ({
    accuracy: getAccuracy(validation),
    balancedAccuracy: validation.metrics.balancedAccuracy,
  }),
  describePrimaryMethod,
  describeCohortPlan,
  buildMethodTable,
  buildComparisonTable,
  buildConfusionTable: (validation, { labels }) =>
    buildConfusionMatrixTable(validation.metrics.confusion, labels.names, testsEachSampleOnce(validation)),
  buildSheet,
};
