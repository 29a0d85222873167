// The sentences of the methods section on the comparison of many-gene methods with the one-gene rule.

import { formatExactPercent, joinList } from "../common/text.ts";
import { getOutcomeKind } from "../engine/design.ts";
import { findReferenceIndex, PANEL_SIZES } from "../engine/panels.ts";
import { getMethodResult, getPrimaryResult, type StudyResults } from "../engine/results.ts";
import { CATALOGUE, type CoverageRange, type OutcomeKind, type SchemeKind } from "../engine/types.ts";
import { CITATIONS, type Cite, type Sentences } from "./cited-text.ts";
import { CALIBRATED_SCHEME_NAME, describeClassSizes, formatCoverage, isCalibrated } from "./interval-methods.ts";
import { formatConfidenceLevel } from "./numbers.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { getReferencePanel } from "./panel-text.ts";
import { isFirstRelease, isGrouped, type SchemeRun } from "./procedures.ts";
import { describePermutations } from "./validation-text.ts";

const { constants, calibration } = CATALOGUE;

interface ComparisonText {
  varianceInflation: number;
  coverage: CoverageRange;
  /** The comparator of the simulations that measured `coverage`. */
  simulatedComparator: string;
  /** Defines the effective sample size n. */
  describeSize(studyResults: StudyResults): string;
}

const COMPARISON_TEXTS: Record<OutcomeKind, ComparisonText> = {
  classes: {
    varianceInflation: constants.classVarianceInflation,
    coverage: calibration.classGain,
    simulatedComparator: "DLDA on ten genes",
    describeSize: describeClassSizes,
  },
  survival: {
    varianceInflation: constants.survivalVarianceInflation,
    coverage: calibration.survivalGain,
    simulatedComparator: "the compound covariate",
    describeSize: ({ study }) =>
      `n is ${constants.effectiveSamplesPerEvent} times the number of events${isGrouped(study) ? ", discounted for replicates of one patient" : ""}`,
  },
};

/** The variance of a fitted model's gain, as the core's intervals use it. */
const formatInflatedVariance = ({ study }: StudyResults) =>
  `${COMPARISON_TEXTS[getOutcomeKind(study)].varianceInflation} V + (${constants.agreementErrorScale}/n)²`;

function describePanelTest(studyResults: StudyResults, schemeName: string): Sentences {
  const { study, results } = studyResults;
  const { panels, strata } = results;
  if (!panels?.comparison) return [];
  const { metric } = getOutcomeText(study);
  const { permutation, verdict, requiredSampleCount } = panels.comparison;
  const { size } = getReferencePanel(panels);
  const reason =
    size === PANEL_SIZES[findReferenceIndex(PANEL_SIZES)]
      ? "a size fixed in advance"
      : "the largest that the genes allowed";
  return [
    `The primary comparison was with the panel of ${size}, ${reason}, by ${schemeName}.`,
    `With the variance V + (${constants.panelAgreementErrorScale}/n)², its gain was tested against 0 and against a margin of ${metric.formatMagnitude(metric.negligibleGain)}, each one-sided at 5%.`,
    verdict === "worse" &&
      `The panel was judged worse because the 95% CI of its gain, with the variance ${formatInflatedVariance(studyResults)}, lay below 0.`,
    requiredSampleCount !== undefined &&
      "The sample size that would decide between those hypotheses was calculated for 80% power, taking the estimated gain as true.",
    permutation &&
      `Since no gene was significant, the panel's validation was also repeated on ${describePermutations(permutation, strata)}.`,
  ];
}

function describeOtherComparisons(studyResults: StudyResults, scheme?: SchemeRun): Sentences {
  const { study, results } = studyResults;
  const { comparison, test } = results;
  if (!comparison || !scheme) return [];
  const { comparators, confidenceLevel } = comparison;
  const names = comparators.map((key) => getMethodResult(results, key).name);
  const opening = `${joinList(names)} ${names.length > 1 ? "were" : "was"} compared with ${getPrimaryResult(results).name} by ${scheme.name}`;
  const correctionText = names.length > 1 ? `, with Bonferroni's correction for ${names.length} comparisons` : "";
  const levelText = `${formatConfidenceLevel(confidenceLevel)} CIs`;
  if (isFirstRelease(results)) return [`${opening}${correctionText} (${levelText}).`];
  const { coverage, simulatedComparator } = COMPARISON_TEXTS[getOutcomeKind(study)];
  const isSecondClaim = test !== undefined && test.signal !== "real";
  const isUnadjusted = comparison.provenance !== undefined && (names.length > 1 || isSecondClaim);
  return [
    `${opening}, with the variance ${formatInflatedVariance(studyResults)}, since fitted models differ more than the methods that fit them.`,
    isSecondClaim
      ? `As no gene was significant, the test was two-sided at ${formatExactPercent(constants.secondClaimAlpha)}${correctionText}, and the standard error was at least ${constants.chanceErrorScale}/√n.`
      : `The test was two-sided at 5%${correctionText}.`,
    isUnadjusted ? `Gains are given with unadjusted ${levelText}.` : `Gains are given with the matching ${levelText}.`,
    comparison.provenance && "Their limits were truncated to the gains that the primary rule's estimate left possible.",
    isCalibrated(studyResults, scheme)
      ? `That variance was calibrated for this scheme: in the same simulated designs, the 95% CI covered the true gain of ${simulatedComparator} in ${formatCoverage(coverage)} of studies.`
      : `That variance was set by simulations of ${CALIBRATED_SCHEME_NAME}${results.strata ? " without strata" : ""}, which did not measure its coverage under this design.`,
  ];
}

/** Describes the tests of whether more genes outperform the primary rule; empty if none ran. */
export function describeComparisons(studyResults: StudyResults, schemes: SchemeRun[], cite: Cite): Sentences {
  const { study, results } = studyResults;
  const { panels, comparison } = results;
  if (!panels?.comparison && !comparison) return [];
  const comparedScheme = comparison?.scheme ?? panels?.scheme;
  const oneGeneNames = results.methods.flatMap(({ name, isOneGene, validations }) =>
    !isOneGene && comparedScheme && (validations[comparedScheme]?.geneUsage.meanGeneCount ?? 2) <= 1 ? name : [],
  );
  const findScheme = (kind?: SchemeKind) => schemes.find((scheme) => scheme.kind === kind);
  return [
    `Gains in ${getOutcomeText(study).metric.name} over ${getPrimaryResult(results).name} were tested on shared splits by the corrected resampled t-test${cite(CITATIONS.difference)}.`,
    "Its variance is V = (1/J + r) s², where s² is the variance of the differences over the J splits, and r is the ratio of held-out to training samples.",
    !isFirstRelease(results) &&
      `The test had min(J, n) − 1 degrees of freedom, where ${COMPARISON_TEXTS[getOutcomeKind(study)].describeSize(studyResults)}.`,
    ...describePanelTest(studyResults, findScheme(panels?.scheme)?.name ?? ""),
    ...describeOtherComparisons(studyResults, findScheme(comparison?.scheme)),
    oneGeneNames.length > 0 &&
      `${joinList(oneGeneNames)} used no more than one gene on average, and so ${oneGeneNames.length > 1 ? "were" : "was"} not compared.`,
  ];
}
