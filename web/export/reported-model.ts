// What a report's tables need of the primary rule or the tested marker: its values, and its coefficients.

import { median } from "d3-array";
import type { MarkerTest } from "../engine/marker.ts";
import { getPrimaryResult, type StudyResults } from "../engine/results.ts";
import { computePanelScore, listPanelRules, listSubmodels } from "../engine/saved-model.ts";
import { formatNumber } from "./numbers.ts";
import { formatCutoff, formatGeneName, getStudyVocabulary, listStatements } from "./rule-text.ts";
import { type MarkerVariable, partitionSamples, type SampleSubset } from "./sample-tables.ts";
import type { TextTable } from "./tables.ts";

/** A linear model with more genes is reported by its model file. */
const MAX_COEFFICIENT_COUNT = 100;
const COEFFICIENT_DIGITS = 6;

function splitAtCutoff(values: (number | null)[], cutoff: number, name: string, cutoffText: string) {
  const [lowSide, highSide] = partitionSamples(
    [`${name} ≤ ${cutoffText}`, `${name} > ${cutoffText}`],
    values.map((value) => (value === null ? null : Number(value > cutoff))),
  );
  return [lowSide, highSide] satisfies MarkerVariable["sides"];
}

/** The gene or the panel score of the primary rule, with its cutoff; undefined if the rule has no single cutoff. */
export function findRuleMarker(studyResults: StudyResults): MarkerVariable | undefined {
  const { rule } = getPrimaryResult(studyResults.results);
  const { model, profiles, genes = [] } = rule ?? {};
  if (!model || !profiles || studyResults.study.labels.names.length > 2) return undefined;
  const vocabulary = getStudyVocabulary(studyResults, rule);
  const [{ selected }] = listSubmodels(model, [0, 1]);
  if (selected.model?.kind === "cut") {
    const [name, { values }, { cut }] = [formatGeneName(vocabulary.genes, genes[0]), profiles[0], selected.model.rule];
    return {
      name: `${name}, ${vocabulary.units.name}`,
      values: values.map((value) => (value === null ? null : vocabulary.units.toDisplay(value))),
      sides: splitAtCutoff(values, cut, name, formatCutoff(cut, vocabulary)),
    };
  }
  const [panelRule] = listPanelRules(model, [0, 1]);
  if (!panelRule || genes.length < 2) return undefined;
  const values = studyResults.study.samples.map((_, i) =>
    computePanelScore(panelRule, (gene) => profiles[genes.indexOf(gene)].values[i]),
  );
  const cutoffText = formatNumber(panelRule.cutoff, vocabulary.digits);
  return { name: "Panel score", values, sides: splitAtCutoff(values, panelRule.cutoff, "Score", cutoffText) };
}

/** The score of a tested marker, split at its median. With strata, it is standardised within each. */
export function getTestedMarker({ scores, standardScores, study }: MarkerTest): MarkerVariable {
  const values = study.strata ? standardScores : scores;
  const cutoff = median(values) ?? 0;
  return {
    name: study.strata ? `Marker score, standardised within each ${study.strata.kind}` : "Marker score",
    values,
    sides: splitAtCutoff(values, cutoff, "Score", `median of ${formatNumber(cutoff)}`),
  };
}

/** The samples of the analyses that used only some: the two sides of a given split, and the complete cases. */
export function listAnalysisSubsets({ study, results }: StudyResults): SampleSubset[] {
  const testIndices = new Set(
    results.methods.flatMap(({ validations }) => validations.given?.predictions.sample ?? []),
  );
  const isTestSample = study.samples.map((_, i) => Number(testIndices.has(i)));
  return [
    ...(testIndices.size > 0 ? partitionSamples(["Training set", "Test set"], isTestSample) : []),
    ...(results.addedValue?.test ? listCompleteCases(study) : []),
  ];
}

/** The subset of the samples that have every covariate; empty if all do. */
export function listCompleteCases({ samples, covariates }: StudyResults["study"]): SampleSubset[] {
  const sampleIndices = [...samples.keys()].filter((i) => covariates.every(({ values }) => values[i] !== null));
  return sampleIndices.length < samples.length ? [{ name: "With every covariate", sampleIndices }] : [];
}

/** Builds the table of the primary method's coefficients; undefined unless it is a linear score that no rule states. */
export function buildCoefficientTable(studyResults: StudyResults): TextTable | undefined {
  const { rule } = getPrimaryResult(studyResults.results);
  const vocabulary = getStudyVocabulary(studyResults, rule);
  // Any other kind of model wraps this one in a step that the table would omit.
  if (rule?.model?.kind !== "selected" || listStatements(rule.model, vocabulary).length > 0) return undefined;
  const { genes, model, fill } = rule.model;
  if (model?.kind !== "linear" || model.weights.length > 1) return undefined;
  const { centre, weights, offsets } = model;
  const { classNames, positiveClass } = vocabulary;
  // The model's own score is positive for class 0.
  const sign = positiveClass === 0 ? 1 : -1;
  const formatValue = (value: number) => formatNumber(value, COEFFICIENT_DIGITS);
  const rows = genes.flatMap((gene, i) =>
    weights[0][i] === 0
      ? []
      : [[formatGeneName(vocabulary.genes, gene), ...[sign * weights[0][i], centre[i], fill[i]].map(formatValue)]],
  );
  if (rows.length === 0 || rows.length > MAX_COEFFICIENT_COUNT) return undefined;
  return {
    header: ["Gene", "Weight", "Centre", "Value if missing"],
    rows,
    note: `The score is ${formatValue(sign * offsets[0])} + Σ weight × (value − centre), with the values preprocessed as the methods describe. A score above 0 predicts ${classNames[positiveClass]}, and one below 0 predicts ${classNames[1 - positiveClass]}.`,
  };
}

/** Whether the printed rule of the primary method suffices to predict a sample, without a stored reference sample. */
export function isRuleComplete(studyResults: StudyResults): boolean {
  const { rule } = getPrimaryResult(studyResults.results);
  const { normalise, transform } = studyResults.results.preprocessing;
  const needsReference =
    ["median", "quantile"].includes(normalise) || (normalise === "housekeeping" && transform !== "ct");
  const statements = listStatements(rule?.model, getStudyVocabulary(studyResults, rule));
  // A rule of two cutoffs also needs each gene's scale.
  const hasTwoCutoffs =
    rule?.model &&
    listSubmodels(rule.model, []).some(
      ({ selected }) => selected.model?.kind === "cuts" && selected.model.rules.length > 1,
    );
  return statements.length > 0 && !needsReference && !hasTwoCutoffs;
}
