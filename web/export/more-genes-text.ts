// The verdict's sentences on whether more genes do better than the primary one-gene rule.

import { formatCount, formatThousands } from "../common/text.ts";
import { getOutcome } from "../engine/outcomes.ts";
import {
  getMethodResult,
  getPrimaryResult,
  type Panel,
  type PanelComparison,
  type PanelSet,
  type StudyResults,
} from "../engine/results.ts";
import type { SchemeKind } from "../engine/types.ts";
import type { Study } from "../import/setup/study.ts";
import { formatConfidenceLevel, formatNumber, formatP } from "./numbers.ts";
import type { PrimaryMetric } from "./outcomes/outcome-text.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { describePanel, findBetterPanel, getReferencePanel, listPanelScores, selectPanel } from "./panel-text.ts";
import { capitalise } from "./tables.ts";
import { describeP, formatSchemeName } from "./validation-text.ts";

/** A difference below this is displayed as zero. */
const MIN_DISPLAYED_GAIN = 0.0005;

const LEAD_INS = {
  better: "More genes do better",
  worse: "More genes do worse",
  same: "More genes add little or nothing",
  unclear: "Whether more genes do better is undecided",
};

const describeGain = (gain: number, metric: PrimaryMetric, qualifier = "") =>
  Math.abs(gain) < MIN_DISPLAYED_GAIN
    ? "no gain"
    : `a ${qualifier}${gain > 0 ? "gain" : "loss"} of ${metric.formatMagnitude(gain)}`;

/** States a one-sided 95% `upperBound` on the gain of `subject`, rounded up to a multiple of 0.01. */
function describeUpperBound(subject: string, upperBound: number, metric: PrimaryMetric): string {
  const roundedBound = Math.ceil(100 * upperBound) / 100;
  return `With 95% confidence, ${subject} gains ${roundedBound > 0 ? `less than ${metric.formatMagnitude(roundedBound)}` : "nothing"}.`;
}

/** Completes the sentence on the panel with its gain, and the evidence for the verdict of `comparison`. */
function describePanelGain(comparison: PanelComparison, metric: PrimaryMetric): string {
  const { verdict, gain, permutation } = comparison;
  const gainText = describeGain(gain, metric);
  if (verdict === "better") return `${describeGain(gain, metric, "significant ")}.`;
  if (verdict === "worse") return `${gainText}.`;
  // The panel's upper bound covers the fitted rules' gain less often than 95%, so only the test's decision is stated.
  if (verdict === "same")
    return `${gainText}. Any gain is significantly less than ${metric.formatMagnitude(metric.negligibleGain)}.`;
  if (permutation && permutation.signal !== "real")
    return `${gainText}, but it is not significantly better than chance.`;
  return gain >= MIN_DISPLAYED_GAIN
    ? `${describeGain(gain, metric, "non-significant ")}.`
    : `${gainText}, but a useful gain is not ruled out.`;
}

/** Gives the p-values behind the verdict on the reference panel; undefined if it was not compared with the rule. */
export function describePanelTest({ study, results: { panels } }: StudyResults): string | undefined {
  if (!panels?.comparison) return undefined;
  const { p, permutation } = panels.comparison;
  const panel = getReferencePanel(panels);
  const validation = panel.validations[panels.scheme];
  return `The gain of ${describePanel(panel, study)} over the one-gene rule${validation ? `, by ${formatSchemeName(validation.name)},` : ""} has a one-sided p ${p < 0.001 ? "< 0.001" : `= ${formatP(p)}`}.${permutation ? ` That panel's permutation test against chance gives ${describeP(permutation)}.` : ""}`;
}

/** A sentence, after a space, on the preselected panel; empty if that is the reference panel. */
function describeSmallerPanel(panels: PanelSet, study: Study): string {
  const panel = selectPanel(panels);
  if (panel === getReferencePanel(panels)) return "";
  return panel.size === 1
    ? ` However, ${describePanel(panel, study)}, selected by the panel's own criterion, performs about as well.`
    : ` ${capitalise(describePanel(panel, study))} performs about as well.`;
}

/**
 * The best panel of several genes, if its estimate exceeds the primary rule's by a useful gain. The test of the
 * reference panel says nothing about such a size, so the verdict must not claim that one gene is enough.
 */
export function findPromisingPanel(studyResults: StudyResults) {
  const { panels } = studyResults.results;
  return panels && findBetterPanel(studyResults, panels, listPanelScores(studyResults, panels).primary?.score ?? 1);
}

/** A sentence, after a space, on a panel whose size was not the one that was tested. */
function describeUntestedPanel({ panel, score }: { panel: Panel; score: number }, study: Study): string {
  const { metric } = getOutcomeText(study);
  return ` ${capitalise(describePanel(panel, study))} reaches ${metric.format(score)}, but that size was not prespecified.`;
}

function describePanelComparison(studyResults: StudyResults, verdictScheme?: SchemeKind) {
  const { study, results } = studyResults;
  const { panels } = results;
  if (!panels?.comparison) return undefined;
  const { comparison, scheme } = panels;
  const panel = getReferencePanel(panels);
  const [validation, primaryValidation] = [panel, getPrimaryResult(results)].map(
    ({ validations }) => validations[scheme],
  );
  if (!validation || !primaryValidation) return undefined;
  const { metric, terms } = getOutcomeText(study);
  const [panelScore, primaryScore] = [validation, primaryValidation]
    .map(getOutcome(study).getComparisonMetric)
    .map((score) => metric.format(score));
  const source =
    scheme === verdictScheme ? "on the same folds" : `by ${validation.name}, against the rule's ${primaryScore}`;
  const estimate = `${describePanel(panel, study)} has a ${metric.name} of ${panelScore} ${source}`;
  const { verdict, isPerfect, requiredSampleCount } = comparison;
  if (results.comparison?.verdict === "better" && verdict !== "better") return `${capitalise(estimate)}.`;
  const promising = verdict === "same" || verdict === "worse" ? findPromisingPanel(studyResults) : undefined;
  if (promising)
    return `${capitalise(estimate)}, ${describePanelGain(comparison, metric)}${describeUntestedPanel(promising, study)}`;
  const finding =
    isPerfect && verdict !== "worse"
      ? `The rule made no error, so more genes cannot improve on it here: ${estimate}.`
      : `${LEAD_INS[verdict]}: ${estimate}, ${describePanelGain(comparison, metric)}`;
  if (verdict === "better") return finding + describeSmallerPanel(panels, study);
  const bestTestedScore = Math.max(...[validation, primaryValidation].map(getOutcome(study).getComparisonMetric));
  const better = results.test?.signal === "real" && findBetterPanel(studyResults, panels, bestTestedScore);
  if (better) return finding + describeUntestedPanel(better, study);
  return requiredSampleCount === undefined
    ? finding
    : `${finding} Deciding ${isPerfect ? "whether they can in new samples" : "it"} would take about ${formatThousands(requiredSampleCount)} ${terms.samples}.`;
}

/** Describes the best of the other methods. With a tested panel, it is mentioned only if it alone does better. */
function describeMethodComparison({ study, results }: StudyResults, verdictScheme?: SchemeKind) {
  const { comparison, panels } = results;
  if (!comparison) return undefined;
  const { verdict, differences, bestComparatorIndex, comparators, scheme } = comparison;
  if (panels && (verdict !== "better" || panels.comparison?.verdict === "better")) return undefined;
  const { name, validations } = getMethodResult(results, comparators[bestComparatorIndex]);
  const validation = validations[scheme];
  if (!validation) return undefined;
  const { metric } = getOutcomeText(study);
  const { meanGeneCount } = validation.geneUsage;
  const genesText =
    meanGeneCount === 2
      ? "a pair of genes"
      : `${meanGeneCount < 10 ? formatNumber(meanGeneCount, 2) : formatThousands(Math.round(meanGeneCount))} genes`;
  const subject = `${comparators.length > 1 ? `the best of ${formatCount(comparators.length, "other method")}, ` : ""}${name}, with ${genesText},`;
  if (panels && scheme !== verdictScheme)
    return `${LEAD_INS.better}: ${subject} outperforms the rule, as the comparison of all methods shows.`;
  const { mean, low, high } = differences[bestComparatorIndex];
  const estimate = `${LEAD_INS[verdict]}: ${subject} has ${describeGain(mean, metric)} by ${validation.name}`;
  if (verdict === "better" || verdict === "worse")
    return `${estimate} (${formatConfidenceLevel(comparison.confidenceLevel)} CI ${metric.formatDifference(low)} to ${metric.formatDifference(high)}).`;
  return comparison.isPerfect
    ? `The rule made no error by ${validation.name}, so more genes cannot improve on it in this study.`
    : `${estimate}. ${describeUpperBound(comparators.length > 1 ? "every method" : "it", comparison.gainUpperBound, metric)}`;
}

/**
 * Describes whether more genes do better: the panel of ten, and another method if that decides the verdict.
 * @param verdictScheme The scheme of the verdict's other figures. A figure by another scheme is given with the rule's.
 * @returns At most two paragraphs; none while no comparison has ended, or if the study is too small to test.
 */
export function describeMoreGenes(studyResults: StudyResults, verdictScheme?: SchemeKind): string[] {
  const { test, panels, comparison } = studyResults.results;
  const isDecided = [panels?.comparison, comparison].some((result) => result?.verdict === "better");
  if (test?.signal === "tooFewSamples" && !isDecided) return [];
  return [
    describeMethodComparison(studyResults, verdictScheme),
    describePanelComparison(studyResults, verdictScheme),
  ].flatMap((text) => text ?? []);
}
