// Text and tables on the added value of a gene over the clinical covariates.

import { formatCount, formatNameList, joinList } from "../common/text.ts";
import { getOutcomeKind } from "../engine/design.ts";
import type { StudyResults } from "../engine/results.ts";
import type { AddedValueTest } from "../engine/types.ts";
import { formatAuc, formatP, formatRange } from "./numbers.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { formatGeneName } from "./rule-text.ts";
import { ALPHA, SCORE_TERMS } from "./score-evaluation.ts";
import { formatRatio } from "./survival-text.ts";
import type { TextTable } from "./tables.ts";
import { capitalise } from "./tables.ts";
import { describeP, formatSchemeName } from "./validation-text.ts";

/** The smallest gain in AUC or C-index that is reported as an improvement. */
const MIN_METRIC_GAIN = 0.005;

/** Returns the name of the metric that the regressions are compared by, as a heading. */
export const getMetricName = ({ study }: StudyResults) => capitalise(getOutcomeText(study).terms.scoreMetric);

/** Returns the direction and size of the rule's gene beside the covariates; undefined if it has no finite ratio. */
function describeAdjustedRatio({ study, results }: StudyResults, ratio?: number): string | undefined {
  if (ratio === undefined) return undefined;
  const expressionRatio = results.preprocessing.transform === "ct" ? 1 / ratio : ratio;
  const [direction, size] = expressionRatio >= 1 ? ["higher", expressionRatio] : ["lower", 1 / expressionRatio];
  const effect = study.labels.times ? "a higher risk" : `the class ${study.labels.names[study.positiveClass]}`;
  return `${direction} expression is associated with ${effect}, with an adjusted ${SCORE_TERMS[getOutcomeKind(study)].ratio} of ${formatRatio(size)} per standard deviation`;
}

/** Returns the sentences on whether the rule's own gene adds to the covariates, which are called `names`. */
function describeRuleGene(studyResults: StudyResults, test: AddedValueTest, names: string): string | undefined {
  if (!test.ruleGene) return undefined;
  const { gene, p, ratio } = test.ruleGene;
  const name = formatGeneName(studyResults.study.assembly.genes, gene);
  const evidence = `${p === test.p ? describeP(test) : `p = ${formatP(p)}`}, adjusted for gene selection`;
  const ratioText = describeAdjustedRatio(studyResults, ratio);
  const claim =
    p <= ALPHA
      ? `The rule's gene ${name} adds to ${names} (${evidence}).`
      : `There is no evidence that the rule's gene ${name} adds to ${names} (${evidence}).`;
  return ratioText
    ? `${claim} In these samples its ${ratioText}; that estimate is optimistic, since the gene was selected on the same samples.`
    : claim;
}

/**
 * Returns the sentences on whether the rule's gene adds to the covariates, and then on whether any gene does; undefined
 * if that was not analysed.
 */
export function describeAddedValue(studyResults: StudyResults): string | undefined {
  const { study, results } = studyResults;
  if (!results.addedValue) return undefined;
  const { test, metrics } = results.addedValue;
  const names = joinList(study.covariates.map(({ name }) => name));
  const changeText =
    metrics &&
    `with the best gene of each fold the ${getOutcomeText(study).terms.scoreMetric} changes from ${formatAuc(metrics.covariates.value)} to ${formatAuc(metrics.combined.value)} by ${formatSchemeName(metrics.validation)}`;
  const suffix = changeText ? `; ${changeText}.` : ".";
  if (test?.signal === "tooFewSamples")
    return `Too few independent samples have ${names} to test whether a gene adds anything${suffix}`;
  if (!test || test.signal === "tooFewPermutations") return `Whether a gene adds to ${names} was not tested${suffix}`;
  const evidence = `${describeP(test)}, adjusted for gene selection`;
  const isNegligible = metrics && (metrics.combined.value ?? 0) < (metrics.covariates.value ?? 0) + MIN_METRIC_GAIN;
  const gainText = isNegligible ? `, but too little to improve the predictions: ${changeText}.` : suffix;
  const bestGene = test.signal === "real" && formatGeneName(study.assembly.genes, test.gene);
  const ruleText = describeRuleGene(studyResults, test, names);
  if (!ruleText)
    return bestGene
      ? `${bestGene} adds to ${names} (${evidence})${gainText}`
      : `There is no evidence that a gene adds to ${names} (${evidence})${suffix}`;
  if (!bestGene) return `${ruleText} No other gene is shown to add either${suffix}`;
  if (test.gene === test.ruleGene?.gene) return `${ruleText} It is also the gene that adds most${gainText}`;
  return `${ruleText} The gene that adds most is ${bestGene} (${evidence})${gainText}`;
}

/** Returns a warning that names the covariates that are proxies of the outcome; an empty array if there are none. */
export function listAddedValueCautions({ results: { addedValue } }: StudyResults): string[] {
  const names = addedValue?.outcomeProxies ?? [];
  const [verb, pronoun] = names.length > 1 ? ["duplicate", "them"] : ["duplicates", "it"];
  return names.length > 0
    ? [
        `${formatNameList(names)} nearly ${verb} the outcome, which leaves a gene little to add. Exclude ${pronoun} unless measured before the outcome.`,
      ]
    : [];
}

/** Lists the validated metric of the three regressions: covariates only, gene only and both. Empty if not computed. */
export const listAddedValueRows = ({ results: { addedValue } }: StudyResults) =>
  addedValue?.metrics
    ? [
        { name: "Covariates only", estimate: addedValue.metrics.covariates },
        { name: "Best gene only", estimate: addedValue.metrics.geneOnly },
        { name: "Covariates and gene", estimate: addedValue.metrics.combined },
      ]
    : [];

/** Builds the table of `listAddedValueRows`, with notes on categorical and missing covariates. */
export function buildAddedValueTable(studyResults: StudyResults): TextTable {
  const { study, results } = studyResults;
  const { test, metrics } = results.addedValue ?? {};
  const categories = study.covariates.flatMap(({ name, levels }) => (levels ? [name] : []));
  const incompleteSampleCount = study.samples.filter((_, i) =>
    study.covariates.some(({ values }) => values[i] === null),
  ).length;
  const notes = [
    `${getOutcomeText(study).terms.regression} regressions on the same folds, with the gene selected again in each training fold.`,
    categories.length > 0 &&
      `${formatNameList(categories)} ${categories.length > 1 ? "are treated as categorical" : "is treated as categorical"}.`,
    incompleteSampleCount > 0 &&
      `${formatCount(incompleteSampleCount, "sample lacks", "samples lack")} a covariate. The regressions impute it from the training samples, which can favour a gene that is correlated with it${test ? `, so the test uses the other ${test.sampleCount}` : ""}.`,
  ];
  return {
    header: ["Model", `${getMetricName(studyResults)} by ${metrics?.validation}`, "95% CI"],
    rows: listAddedValueRows(studyResults).map(({ name, estimate }) => [
      name,
      formatAuc(estimate.value),
      formatRange(estimate, formatAuc),
    ]),
    note: notes.filter(Boolean).join(" "),
  };
}
