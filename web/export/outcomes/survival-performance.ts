// Text and tables of the methods' cross-validated survival performance. Each metric names its validation scheme.

import type { MethodResult, StudyResults, Validation } from "../../engine/results.ts";
import {
  findSurvivalValidation,
  getGradedValidation,
  getMainValidation,
  getPrimaryResult,
  getStrength,
} from "../../engine/results.ts";
import type { Strength } from "../../engine/types.ts";
import {
  formatApproximateCount,
  formatAuc,
  formatInterval,
  formatNumber,
  formatSigned,
  formatWithInterval,
} from "../numbers.ts";
import {
  buildSurvivalTable,
  formatLogRank,
  formatRatio,
  getStudyTimePoint,
  listSurvivalMetrics,
  UNKNOWN_ESTIMATE,
} from "../survival-text.ts";
import type { Sheet, TextTable } from "../tables.ts";

import {
  formatPCell,
  formatSchemeName,
  listAllValidations,
  listGainCells,
  listGainHeadings,
} from "../validation-text.ts";
import type { PerformanceText } from "./outcome-text.ts";

function buildMethodTable(method: MethodResult, studyResults: StudyResults): TextTable {
  const sourceValidation = findSurvivalValidation(studyResults.results, method);
  if (!sourceValidation?.survivalPerformance) return { header: [], rows: [] };
  const { noPredictionCount, totalCount } = sourceValidation.metrics;
  const notes = [
    sourceValidation.survivalPerformance.hazardRatio.value === null &&
      "The hazard ratio needs events in both groups while both are at risk.",
    noPredictionCount > 0 &&
      `${formatNumber((100 * noPredictionCount) / totalCount, 2)}% of predictions could not be made. They defaulted to high risk if most training patients had the event, and otherwise to low risk.`,
  ];
  return {
    ...buildSurvivalTable(
      sourceValidation.survivalPerformance,
      sourceValidation.name,
      getStudyTimePoint(studyResults),
      studyResults.study.followUp,
    ),
    note: notes.filter(Boolean).join(" "),
  };
}

function describeTestStatistic({ name, survivalPerformance }: Validation): string | undefined {
  if (!survivalPerformance) return undefined;
  const reversalNote =
    survivalPerformance.logRank < 0
      ? " A reversal can be an artefact: if the signal is weak, holding out a patient shifts the rule against that patient's outcome."
      : "";
  const caveat =
    survivalPerformance.p === undefined
      ? `${reversalNote} Cross-validated predictions are not independent, so this statistic can be tested only by permutation.`
      : "";
  return `The risk groups predicted by ${formatSchemeName(name)} give ${formatLogRank(survivalPerformance)}.${caveat}`;
}

/** `strength` is passed only if the permutation test is significant. */
function describeRiskRule(
  subject: string,
  { name, survivalPerformance, stratified }: Validation,
  strength?: Strength,
): string {
  const { concordance = UNKNOWN_ESTIMATE, hazardRatio = UNKNOWN_ESTIMATE } = survivalPerformance ?? {};
  const concordanceText = concordance.value !== null && `a C-index of ${formatWithInterval(concordance, formatAuc)}`;
  const hazardRatioText = hazardRatio.value !== null && formatWithInterval(hazardRatio, formatRatio);
  const sourceText = `by ${formatSchemeName(name)}`;
  const ratioText = hazardRatioText && `a hazard ratio of ${hazardRatioText} for high vs low predicted risk`;
  if (!concordanceText) return ratioText ? `${subject} has ${ratioText} ${sourceText}.` : "";
  // With strata, the verdict gives the pooled hazard ratio instead.
  const estimatesText = ratioText && !stratified ? `${concordanceText} and ${ratioText},` : concordanceText;
  return `${subject} ${strength ? `is ${strength}, with` : "has"} ${estimatesText} ${sourceText}.`;
}

function buildComparisonTable({ results }: StudyResults): TextTable {
  const { methods, comparison, primaryMethodKey } = results;
  const findSourceValidation = (method: MethodResult) =>
    comparison ? method.validations[comparison.scheme] : findSurvivalValidation(results, method);
  const [sourceValidation] = methods.flatMap((method) => findSourceValidation(method) ?? []);
  const isPermuted = methods.some(({ permutation }) => permutation);
  const buildRow = (method: MethodResult) => {
    const validation =
      findSourceValidation(method)?.name === sourceValidation?.name ? findSourceValidation(method) : undefined;
    return [
      method.name,
      formatAuc(validation?.survivalPerformance?.concordance.value),
      formatRatio(validation?.survivalPerformance?.hazardRatio.value),
      formatNumber(validation?.geneUsage.meanGeneCount),
      ...listGainCells(results, method, formatSigned),
      ...(isPermuted ? [formatPCell(method.permutation)] : []),
    ];
  };
  const notes = [
    `By ${sourceValidation?.name}`,
    comparison && `the gain is in C-index, over ${methods.find(({ key }) => key === primaryMethodKey)?.name}`,
    isPermuted &&
      `the permutation p is that of ${methods.flatMap(({ permutation }) => permutation?.validation ?? [])[0]}`,
  ];
  return {
    header: [
      ...["Method", "C-index", "Hazard ratio", "Genes"],
      ...listGainHeadings(results),
      ...(isPermuted ? ["Permutation p"] : []),
    ],
    rows: methods.map(buildRow),
    note: sourceValidation && `${notes.filter(Boolean).join("; ")}.`,
  };
}

const buildSheet = (studyResults: StudyResults): Sheet => ({
  header: [
    ...["method", "validation", "log_rank_chi_square", "mean_genes", "permutation_p"],
    ...["concordance", "hazard_ratio"].flatMap((name) => [name, `${name}_low`, `${name}_high`]),
  ],
  rows: listAllValidations(studyResults).map(({ method, validation, isMain }) => {
    const { survivalPerformance, geneUsage } = validation;
    return [
      ...[
        method.key,
        validation.name,
        survivalPerformance && survivalPerformance.logRank ** 2,
        geneUsage.meanGeneCount,
      ],
      isMain ? method.permutation?.p : undefined,
      ...[survivalPerformance?.concordance, survivalPerformance?.hazardRatio].flatMap((estimate) => [
        estimate?.value,
        estimate?.low,
        estimate?.high,
      ]),
    ];
  }),
});

function describePrimaryMethod(subject: string, isSignificant: boolean, { results }: StudyResults) {
  const primaryMethod = getPrimaryResult(results);
  const { given } = primaryMethod.validations;
  const gradedValidation = getGradedValidation(primaryMethod);
  const mainValidation = getMainValidation(results, primaryMethod);
  if (!mainValidation) return undefined;
  const sourceValidation = gradedValidation ?? findSurvivalValidation(results, primaryMethod) ?? mainValidation;
  const givenSplitText = gradedValidation && given === mainValidation ? ` ${describeRiskRule("It", given)}` : "";
  return (
    describeRiskRule(subject, sourceValidation, isSignificant ? getStrength(primaryMethod) : undefined) + givenSplitText
  );
}

/** The C-index, and the hazard ratio and survival of the predicted risk groups. */
export const SURVIVAL_PERFORMANCE_TEXT: PerformanceText = {
  getPrimaryEstimate: ({ survivalPerformance }) => survivalPerformance?.concordance,
  listKeyMetrics: ({ survivalPerformance }, studyResults) =>
    (survivalPerformance
      ? listSurvivalMetrics(survivalPerformance, getStudyTimePoint(studyResults), studyResults.study.followUp)
      : []
    ).map(({ name, estimate, format }) => ({
      name,
      value: format(estimate.value),
      detail: formatInterval(estimate, format),
    })),
  hasInterval: ({ survivalPerformance }) => survivalPerformance?.strength !== undefined,
  getValidatedMetrics({ survivalPerformance }) {
    const concordance = survivalPerformance?.concordance.value;
    return typeof concordance === "number" ? { concordance } : undefined;
  },
  describePrimaryMethod,
  describeTestStatistic,
  describeCohortPlan: ({ sampleCount, isGrouped, assumption }) =>
    `${formatApproximateCount(sampleCount)} ${isGrouped ? "independent " : ""}patients, with follow-up as long as in this study. ${assumption}.`,
  buildMethodTable,
  buildComparisonTable,
  buildSheet,
};
