// The sentences of the methods section on the measures of performance and their confidence intervals. The constants
// and their measured coverage come from the core's catalogue, and have not changed since Monogene 0.2.0.

import { formatExactPercent, joinList } from "../common/text.ts";
import { getOutcomeKind } from "../engine/design.ts";
import { getPrimaryResult, getStrength, type StudyResults, type Validation } from "../engine/results.ts";
import { CATALOGUE, type CoverageRange, type OutcomeKind } from "../engine/types.ts";
import { CITATIONS, type Cite, type Sentences } from "./cited-text.ts";
import { formatPercent } from "./numbers.ts";
import { findProvenance, isFirstRelease, isGrouped, type SchemeRun } from "./procedures.ts";
import { describeStratifiedEstimates } from "./strata-methods.ts";
import { formatSchemeName } from "./validation-text.ts";

const { constants, calibration } = CATALOGUE;

type SchemeShape = Pick<SchemeRun, "kind" | "name" | "splitCount" | "repeatCount">;

/** Formats a measured coverage: "95–100%". */
export const formatCoverage = ({ min, max }: CoverageRange) =>
  `${formatExactPercent(min).replace("%", "")}–${formatExactPercent(max)}`;

/** The scheme under which the constants were calibrated, within a sentence. */
export const CALIBRATED_SCHEME_NAME = `${calibration.repeatCount} × ${calibration.foldCount}-fold cross-validation`;

/** Whether the simulations that set the constants used `scheme`. They had no strata. */
export const isCalibrated = ({ results }: StudyResults, { kind, repeatCount, splitCount }: SchemeShape) =>
  kind === "kfold" &&
  !results.strata &&
  repeatCount === calibration.repeatCount &&
  splitCount === calibration.repeatCount * calibration.foldCount;

/** Whether a validation has confidence intervals. */
export const hasInterval = ({ performance, survivalPerformance }: Validation) =>
  [performance?.accuracy, survivalPerformance?.concordance, survivalPerformance?.hazardRatio].some(
    (estimate) => typeof estimate?.low === "number",
  );

interface IntervalText {
  /** Defines the measures that `validations` hold. */
  describeMeasures(studyResults: StudyResults, validations: Validation[], cite: Cite): Sentences;
  /** The formulas of the intervals under cross-validation. */
  describeFormulas(studyResults: StudyResults, cite: Cite): Sentences;
  /** The intervals of one model on an independent test set. */
  describeTestSet(studyResults: StudyResults, cite: Cite): string;
  /** The simulated designs, and the coverage of each interval in them. */
  describeCoverage(studyResults: StudyResults): string;
}

/** Whether the test set's AUC or C-index has the interval of a fixed score, as it has since provenance is recorded. */
const hasFixedScoreInterval = ({ results }: StudyResults) => results.methods.some(findProvenance);

const CLASS_TEXT: IntervalText = {
  describeMeasures({ study, results }, validations) {
    const isMultiClass = study.labels.names.length > 2;
    const prevalence = validations.find(({ performance }) => typeof performance?.prevalence === "number")?.performance
      ?.prevalence;
    const { moderate, strong } = constants.balancedAccuracyGrades;
    return [
      `Accuracy and balanced accuracy, the mean of ${isMultiClass ? "the classes' sensitivities" : "sensitivity and specificity"}, were computed from the held-out predictions.`,
      validations.some(({ metrics }) => metrics.auc !== null) &&
        `The area under the ROC curve (AUC) was computed within each held-out set and averaged${isMultiClass ? ", for each class against the others and then over the classes" : ""}.`,
      typeof prevalence === "number" &&
        `Predictive values followed from Bayes' theorem, at a prevalence of ${formatPercent(prevalence)}.`,
      getStrength(getPrimaryResult(results)) &&
        `A rule was graded strong from a balanced accuracy of ${strong}%, moderate from ${moderate}%, and otherwise weak${isMultiClass ? "; each pair of classes was graded by how often a sample's own class scored above the other, and the weakest pair gave the grade" : ""}.`,
    ];
  },
  describeFormulas({ study, results }, cite) {
    const { overallSampleWeight: overallWeight, perClassSampleWeight: classWeight } = constants;
    const isMultiClass = study.labels.names.length > 2;
    return [
      `Wilson's score interval was taken with ${overallWeight} Σnᵢ trials for accuracy, ${overallWeight} n for balanced accuracy, and ${classWeight} nᵢ for ${isMultiClass ? "each class's sensitivity" : "sensitivity and specificity"}, where ${describeClassSizes({ study, results })}.`,
      `The AUC had Newcombe's score interval${cite(CITATIONS.newcombe)} for two classes of ${classWeight} n/2 samples each${results.strata ? `, with n summed over each ${results.strata.kind}'s own` : ""}.`,
      !isMultiClass &&
        `The limits of the predictive values followed from those of sensitivity and specificity at ${overallWeight} nᵢ trials.`,
      `Each interval was extended to cover the one around a point ${formatExactPercent(constants.apparentFraction)} of the way from the cross-validated to the apparent (training) estimate, or around the apparent estimate if that was lower.`,
    ];
  },
  describeTestSet(studyResults, cite) {
    const { study } = studyResults;
    const newcombeText = `Newcombe's score interval${cite(CITATIONS.newcombe)}`;
    const aucText =
      study.labels.names.length > 2 || !hasFixedScoreInterval(studyResults)
        ? newcombeText
        : isGrouped(study)
          ? `DeLong's interval${cite(CITATIONS.deLong)}, or a jackknife interval over groups if several test samples shared one`
          : `DeLong's interval${cite(CITATIONS.deLong)}, or ${newcombeText} if DeLong's variance was zero`;
    return `proportions had Clopper–Pearson intervals${isGrouped(study) ? " at the effective number of groups" : ""}, and the AUC had ${aucText}`;
  },
  describeCoverage: ({ study }) =>
    `${calibration.classDesignCount} designs, the intervals of SGC-t covered the fitted rule's true value in ${joinList(
      [
        `${formatCoverage(calibration.accuracy)} of studies for accuracy and balanced accuracy`,
        `${formatCoverage(calibration.recall)} for sensitivity and specificity`,
        `${formatCoverage(calibration.auc)} for the AUC`,
        ...(study.labels.names.length > 2
          ? []
          : [`${formatCoverage(calibration.predictiveValues)} for predictive values`]),
      ],
    )}`,
};

const SURVIVAL_TEXT: IntervalText = {
  describeMeasures({ results }, validations, cite) {
    const { moderate, strong } = constants.concordanceGrades;
    return [
      validations.some(({ survivalPerformance }) => typeof survivalPerformance?.concordance.value === "number") &&
        `Harrell's C-index${cite(CITATIONS.harrell)} of the risk score was computed from pairs of patients who were held out together.`,
      "Kaplan–Meier curves, the log-rank statistic and the hazard ratio (Cox regression with Efron's method for ties) compared the held-out predictions of high and low risk.",
      validations.some(({ predictions: { sample } }) => new Set(sample).size < sample.length) &&
        "A patient who was held out several times counted in each risk group by the fraction of those predictions.",
      validations.some(({ survivalPerformance }) => survivalPerformance?.p === undefined) &&
        "A cross-validated log-rank statistic does not follow the χ² distribution, and was not referred to it.",
      "The proportional hazards assumption was not tested.",
      getStrength(getPrimaryResult(results)) &&
        `A rule was graded strong from a C-index of ${(strong / 100).toFixed(2)}, moderate from ${(moderate / 100).toFixed(2)}, and otherwise weak.`,
    ];
  },
  describeFormulas({ study }) {
    const { survivalSampleWeight: weight, effectiveSamplesPerEvent } = constants;
    return [
      `The C-index had Wilson's score interval with ${weight} × ${effectiveSamplesPerEvent} trials for each event.`,
      `The variance of the log hazard ratio was divided by ${weight}.`,
      `A Kaplan–Meier estimate had Wilson's interval with ${weight} times the number of trials that gives Greenwood's variance.`,
      isGrouped(study) &&
        `Each weight of ${weight} was multiplied by (Σm)² / (Σm² × the number of samples), where m counts the samples of one group that share a follow-up time.`,
      `Each interval was extended to cover itself shifted ${formatExactPercent(constants.apparentFraction)} of the way from the cross-validated to the apparent (training) estimate.`,
    ];
  },
  describeTestSet: ({ study }) =>
    `the C-index had a jackknife interval, the hazard ratio had Wald's, and Kaplan–Meier estimates had Wilson's at the number of trials that gives Greenwood's variance; the log-rank test was the ordinary one${isGrouped(study) ? "; all allowed for replicates of one patient" : ""}`,
  describeCoverage: () =>
    `${calibration.survivalDesignCount} designs, the intervals of SGC-logrank covered the fitted rule's true value in ${formatCoverage(calibration.concordance)} of studies for the C-index, ${formatCoverage(calibration.hazardRatio)} for the hazard ratio and ${formatCoverage(calibration.kaplanMeier)} for Kaplan–Meier estimates`,
};

const INTERVAL_TEXTS: Record<OutcomeKind, IntervalText> = { classes: CLASS_TEXT, survival: SURVIVAL_TEXT };

/** Defines the class sizes nᵢ, and the effective size n of a mean over the classes. */
export const describeClassSizes = ({ study }: StudyResults) =>
  `nᵢ is ${isGrouped(study) ? "the effective size of class i, (Σm)² / Σm² over its groups of m samples" : "the size of class i"}, and n = k² / Σ(1/nᵢ) over the k = ${study.labels.names.length} classes`;

/** The schemes whose intervals have the formulas of cross-validation, including that of the added value. */
function listCrossValidations({ results }: StudyResults, schemes: SchemeRun[]): SchemeShape[] {
  const crossValidations: SchemeShape[] = schemes.filter(
    ({ kind, validations }) => ["kfold", "cohort"].includes(kind) && validations.some(hasInterval),
  );
  const { metrics, provenance } = results.addedValue ?? {};
  if (!metrics || crossValidations.some(({ kind }) => kind === "kfold")) return crossValidations;
  const { repeatCount = 0, splitCount = 0 } = provenance?.scheme ?? {};
  return [...crossValidations, { kind: "kfold", name: formatSchemeName(metrics.validation), repeatCount, splitCount }];
}

function describeIntervals(studyResults: StudyResults, schemes: SchemeRun[], cite: Cite): Sentences {
  const { study, results } = studyResults;
  const schemesWithIntervals = schemes.filter(({ validations }) => validations.some(hasInterval));
  if (isFirstRelease(results))
    return schemesWithIntervals.map(
      ({ name }) =>
        `The 95% confidence interval (CI) of the accuracy by ${name} came from bootstrap case cross-validation with bias reduction${cite(CITATIONS.bootstrapInterval)}. No other measure of a single method had a CI.`,
    );
  const text = INTERVAL_TEXTS[getOutcomeKind(study)];
  const crossValidations = listCrossValidations(studyResults, schemes);
  const namesText = joinList(crossValidations.map(({ name }) => name));
  const namesWithoutIntervals = schemes.flatMap((scheme) => (schemesWithIntervals.includes(scheme) ? [] : scheme.name));
  const coverageText = `${calibration.studiesPerDesign} simulated studies of each of ${text.describeCoverage(studyResults)}`;
  return [
    ...(crossValidations.length > 0
      ? [
          `Because training sets overlap, the 95% confidence intervals (CIs) by ${namesText} used effective sample sizes.`,
          ...text.describeFormulas(studyResults, cite),
          crossValidations.every((scheme) => isCalibrated(studyResults, scheme))
            ? `These constants were calibrated for this scheme: in ${coverageText}.`
            : `These constants were set by simulations of ${CALIBRATED_SCHEME_NAME}${results.strata ? " without strata" : ""}, which did not measure the coverage under ${namesText}${results.strata ? " with strata" : ""}, so the CIs are approximate.`,
        ]
      : []),
    schemesWithIntervals.some(({ kind }) => kind === "given") &&
      `For the 95% CIs on the test samples, ${text.describeTestSet(studyResults, cite)}.`,
    namesWithoutIntervals.length > 0 && `Estimates by ${joinList(namesWithoutIntervals)} had no CI.`,
  ];
}

/** Describes the measures of performance that the validations of `schemes` hold, and their intervals. */
export function describePerformance(studyResults: StudyResults, schemes: SchemeRun[], cite: Cite): Sentences {
  const validations = schemes.flatMap((scheme) => scheme.validations);
  if (validations.length === 0) return [];
  return [
    ...INTERVAL_TEXTS[getOutcomeKind(studyResults.study)].describeMeasures(studyResults, validations, cite),
    ...describeIntervals(studyResults, schemes, cite),
    ...describeStratifiedEstimates(studyResults, cite),
  ];
}
