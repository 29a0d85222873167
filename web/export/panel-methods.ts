// The sentences of the methods section on how the panels were built, and how their size was selected.

import { formatCount, joinList } from "../common/text.ts";
import { getOutcomeKind } from "../engine/design.ts";
import type { StudyResults } from "../engine/results.ts";
import { CATALOGUE, type OutcomeKind } from "../engine/types.ts";
import type { Sentences } from "./cited-text.ts";
import { describeCutoff } from "./method-phrases.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { getReferencePanel, hasPanelPerPair, listPanelScores, selectPanel } from "./panel-text.ts";
import type { MethodRun } from "./procedures.ts";
import { formatSchemeName } from "./validation-text.ts";

/** How a panel is fitted to a training set. `panelRuns` are the methods that are such panels. */
const DEFINITIONS: Record<OutcomeKind, (panelRuns: MethodRun[]) => Sentences> = {
  classes: (panelRuns) => [
    "For a panel, genes were ranked by the effect size (m₂ − m₁) / √(v₁ + v₂ + s₀²), where m and v are a gene's mean and variance in each class, and s₀² is the median variance of the genes.",
    "A panel of K genes took the ⌈K/2⌉ most extreme genes from the end of that ranking with the largest absolute effect, and ⌊K/2⌋ from the other end.",
    "Its score was the mean of the up genes minus the mean of the down genes.",
    panelRuns.some((run) => !describeCutoff(run)) &&
      `${panelRuns.some(describeCutoff) ? "Unless stated otherwise, its" : "Its"} cut-off was (M₁w₂ + M₂w₁) / (w₁ + w₂), where M is a class's mean score and w is its standard deviation of the scores plus s₀/4.`,
  ],
  survival: () => [
    "A panel (compound covariate) took the genes that correlated most strongly with the log-rank scores.",
    "Its risk score was the sum of their standardised values, each weighted by that correlation, and its cut-off was the training median.",
  ],
};

/**
 * Describes how the panels were built, validated and preselected; empty if none ran.
 * @param panelRuns The requested methods that are panels, followed by the reference panel if the results have one.
 * @param selectedSize The size that the user selected after the analysis, if any.
 */
export function describePanelMethods(
  studyResults: StudyResults,
  panelRuns: MethodRun[],
  selectedSize?: number,
): Sentences {
  const { study, results } = studyResults;
  const { panels } = results;
  const definition = panelRuns.length > 0 ? DEFINITIONS[getOutcomeKind(study)](panelRuns) : [];
  if (!panels) return definition;
  const { metric } = getOutcomeText(study);
  const referenceRun = panelRuns[panelRuns.length - 1];
  const [cutoffText, { geneList }] = [describeCutoff(referenceRun), referenceRun];
  const sizesText = joinList(panels.sizes.map(({ size }) => String(size)));
  const [preselectedPanel, selectedPanel] = [selectPanel(panels), selectPanel(panels, selectedSize)];
  return [
    ...definition,
    `Panels of ${sizesText} genes${hasPanelPerPair(study) ? " for each pair of classes" : ""}${geneList ? `, from the ${geneList.length} fixed in advance${cutoffText ? "" : ","}` : ""}${cutoffText ? `, with ${cutoffText},` : ""} were validated by ${formatSchemeName(listPanelScores(studyResults, panels).schemeName)}.`,
    `The smallest panel whose ${metric.name} was at most ${metric.formatMagnitude(CATALOGUE.constants.preselectionTolerance)} below that of the panel of ${getReferencePanel(panels).size} had ${formatCount(preselectedPanel.size, "gene")}.`,
    panels.nested
      ? `Since that choice makes the panel's own estimate optimistic, it was repeated by inner cross-validation within each training set of ${formatSchemeName(panels.nested.name)} (nested cross-validation).`
      : "That choice was not validated, so the panel's own estimate may be optimistic.",
    selectedPanel !== preselectedPanel && `We chose the panel of ${selectedPanel.size} after seeing these results.`,
  ];
}
