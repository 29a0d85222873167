// Text and tables on the panels of several sizes, and on the genes that the user excluded.

import { formatCount, formatThousands } from "../common/text.ts";
import { getOutcome } from "../engine/outcomes.ts";
import { getPrimaryResult, type Panel, type PanelSet, type StudyResults } from "../engine/results.ts";
import type { Study } from "../import/setup/study.ts";
import { formatNames } from "./method-phrases.ts";
import { formatRange } from "./numbers.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { getShortGeneName } from "./rule-text.ts";
import { capitalise, type TextTable } from "./tables.ts";

export const PANEL_SIZES_TITLE = "How many genes?";

/** The core's `kPreselectionTolerance`: how far below the reference panel the preselected one may score. */
export const PRESELECTION_MARGIN = 0.02;

/** The panel that the verdict compares with the one-gene rule. */
export const getReferencePanel = ({ sizes, referenceKey }: PanelSet) =>
  sizes.find(({ key }) => key === referenceKey) ?? sizes[0];

/** The panel of `requestedSize`, or the preselected one if there is no such size. */
export const selectPanel = ({ sizes, preselectedKey }: PanelSet, requestedSize?: number) =>
  sizes.find(({ size }) => size === requestedSize) ?? sizes.find(({ key }) => key === preselectedKey) ?? sizes[0];

/** Whether a panel's size is that of each pair of classes, so that its assay can need more genes. */
export const hasPanelPerPair = ({ labels }: Study) => labels.names.length > 2;

/** The number of distinct genes that `panel` needs when it is fitted to all samples. */
export const countAssayGenes = ({ rule, size }: Panel) => rule?.geneCount ?? size;

/** Names a panel within a sentence: "a panel of 10 genes", or "a panel of 43 genes (10 for each pair of classes)". */
export const describePanel = (panel: Panel, study: Study) =>
  `a panel of ${formatCount(countAssayGenes(panel), "gene")}${hasPanelPerPair(study) ? ` (${panel.size} for each pair of classes)` : ""}`;

/** The cross-validated balanced accuracy or C-index of each size, and of the primary method. */
export function listPanelScores({ study, results }: StudyResults, { sizes, scheme }: PanelSet) {
  const { getComparisonMetric } = getOutcome(study);
  const primaryMethod = getPrimaryResult(results);
  const primaryValidation = primaryMethod.validations[scheme];
  const scoredPanels = sizes.flatMap((panel) => {
    const validation = panel.validations[scheme];
    return validation ? [{ panel, validation, score: getComparisonMetric(validation) }] : [];
  });
  return {
    scoredPanels,
    schemeName: scoredPanels.at(0)?.validation.name ?? "",
    primary: primaryValidation && { name: primaryMethod.name, score: getComparisonMetric(primaryValidation) },
  };
}

/** The best panel of several genes, if its estimate exceeds `baseline` by a useful gain. */
export function findBetterPanel(studyResults: StudyResults, panels: PanelSet, baseline: number) {
  const minScore = baseline + getOutcomeText(studyResults.study).metric.negligibleGain;
  return listPanelScores(studyResults, panels)
    .scoredPanels.filter(({ panel, score }) => panel.size > 1 && score >= minScore)
    .sort((a, b) => b.score - a.score)
    .at(0);
}

/**
 * States which size is preselected and why, and names a size that scores much higher. The nested estimate is that of
 * the way of choosing, whose folds may choose other sizes, so it is not given as the preselected panel's.
 */
export function describePreselection(studyResults: StudyResults, panels: PanelSet): string {
  const { study } = studyResults;
  const { metric } = getOutcomeText(study);
  const { getComparisonMetric } = getOutcome(study);
  const [panel, reference] = [selectPanel(panels), getReferencePanel(panels)];
  const marginText = metric.formatMagnitude(PRESELECTION_MARGIN);
  const reason =
    panel === reference
      ? `since every smaller one is more than ${marginText} below it`
      : `as the smallest that is at most ${marginText} below the panel of ${reference.size}`;
  const validation = panel.validations[panels.scheme];
  const better = validation && findBetterPanel(studyResults, panels, getComparisonMetric(validation));
  return [
    `The panel of ${formatCount(panel.size, "gene")}${hasPanelPerPair(study) ? " for each pair" : ""} is preselected, ${reason}.`,
    panels.nested &&
      `Selecting the size within each training set (nested cross-validation) gives a ${metric.name} of ${metric.format(getComparisonMetric(panels.nested))}.`,
    better &&
      !better.panel.significance?.isUnproven &&
      `The panel of ${better.panel.size} scores higher, but the best of several estimates is optimistic.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Builds the table with a row for each size. */
export function buildPanelSizesTable(studyResults: StudyResults, panels: PanelSet): TextTable {
  const { metric, performance } = getOutcomeText(studyResults.study);
  const { scoredPanels, schemeName, primary } = listPanelScores(studyResults, panels);
  const isPerPair = hasPanelPerPair(studyResults.study);
  const estimates = scoredPanels.map(({ validation }) => performance.getPrimaryEstimate(validation));
  const hasIntervals = estimates.some((estimate) => typeof estimate?.low === "number");
  return {
    header: [
      ...(isPerPair ? ["Genes per pair", "Total genes"] : ["Genes"]),
      capitalise(metric.name),
      ...(hasIntervals ? ["95% CI"] : []),
    ],
    rows: scoredPanels.map(({ panel, score }, i) => [
      String(panel.size),
      ...(isPerPair ? [formatThousands(countAssayGenes(panel))] : []),
      metric.format(score),
      ...(hasIntervals ? [estimates[i] ? formatRange(estimates[i], metric.format) : "–"] : []),
    ]),
    note: `By ${schemeName}${primary ? `, on the same folds as ${primary.name} (${metric.format(primary.score)})` : ""}.`,
  };
}

/** Names the genes that the user excluded; undefined if there are none. */
export function describeExcludedGenes({ study, results }: StudyResults): string | undefined {
  const rows = results.preprocessing.excludedGenes ?? [];
  const names = [...new Set(rows.map((gene) => getShortGeneName(study.assembly.genes, gene)))];
  return names.length > 0
    ? `${formatNames(names)} ${names.length > 1 ? "were" : "was"} excluded from every method.`
    : undefined;
}
