// A method's held-out performance in each cohort or batch, as sentences and tables.

import { extent, mean, rollup } from "d3-array";
import { formatCount, formatThousands, joinList } from "../common/text.ts";
import {
  findStratifiedValidation,
  findValidation,
  getStrength,
  type MethodResult,
  type StudyResults,
  type Validation,
} from "../engine/results.ts";
import type { Estimate, FitSummary, StratifiedPerformance } from "../engine/types.ts";
import type { Strata } from "../import/setup/strata.ts";
import type { Study } from "../import/setup/study.ts";
import { describeConsistency, describePooledEstimate, describePooling, type StratumEstimates } from "./cohort-text.ts";
import { formatPercent, formatRange } from "./numbers.ts";
import type { StratumColumn } from "./outcomes/outcome-text.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { formatGeneName } from "./rule-text.ts";
import { capitalise, type Sheet, type TextTable } from "./tables.ts";
import { listAllValidations } from "./validation-text.ts";

/** A method's main metric in each stratum, by one validation. */
export interface StrataSummary extends StratumEstimates {
  rows: { name: string; estimate: Estimate; sampleCount: number; genes?: string }[];
  validation: Validation;
  stratified: StratifiedPerformance;
  /** Whether each stratum was predicted by a model that was fitted to the other strata alone. */
  leavesStrataOut: boolean;
}

const MAX_NAMED_GENES = 2;
const MAX_NAMED_CHOICES = 3;
/** An AUC at which a well-placed cutoff gives a strong rule. */
const HIGH_AUC = 0.9;
/** A range of the positive class's fraction over the strata that visibly displaces a common cutoff. */
const LARGE_MIX_RANGE = 0.3;

const sumCounts = (counts: number[]) => counts.reduce((sum, count) => sum + count, 0);

/** Names the genes of `fit` if they are few, and otherwise counts them. */
const formatFitGenes = ({ genes, geneCount }: FitSummary, { study }: StudyResults) =>
  geneCount > 0 && geneCount <= MAX_NAMED_GENES
    ? joinList(genes.map((gene) => formatGeneName(study.assembly.genes, gene)))
    : formatCount(geneCount, "gene");

/**
 * Summarises `method` in each stratum, by leave-one-cohort-out if that has run, and otherwise by the first validation
 * with a pooled interval or estimate. Undefined without strata or such a validation.
 */
export function summariseStrata(studyResults: StudyResults, method: MethodResult): StrataSummary | undefined {
  const { study, results } = studyResults;
  const { metric, getEstimate, getPooled } = getOutcomeText(study).strata;
  const validation =
    method.validations.cohort ??
    findStratifiedValidation(results, method) ??
    findValidation(results, method, ({ stratified }) => stratified && getPooled(stratified).estimate.value !== null);
  const stratified = validation?.stratified;
  if (!results.strata || !stratified) return undefined;
  const leavesStrataOut = validation === method.validations.cohort;
  const rows = results.strata.names.map((name, stratumIndex) => ({
    name,
    estimate: getEstimate(stratified.strata[stratumIndex]),
    sampleCount: sumCounts(stratified.strata[stratumIndex].classSizes),
    genes: leavesStrataOut ? formatFitGenes(validation.fits[stratumIndex], studyResults) : undefined,
  }));
  const { kind } = results.strata;
  return { kind, metric, rows, pooled: getPooled(stratified), validation, stratified, leavesStrataOut };
}

/** Whether `fit` has exactly the genes of the method's final rule. */
const hasRuleGenes = ({ genes }: FitSummary, { rule }: MethodResult) =>
  genes.length === rule?.genes.length && genes.every((gene) => rule.genes.includes(gene));

/** Says which genes the folds chose, if they differ from those of a final rule of one gene or two. */
function describeGeneChoices(
  { validation: { fits }, leavesStrataOut }: StrataSummary,
  method: MethodResult,
  studyResults: StudyResults,
) {
  const { rule } = method;
  const matchingCount = fits.filter((fit) => hasRuleGenes(fit, method)).length;
  if (!rule || rule.geneCount === 0 || rule.geneCount > MAX_NAMED_GENES || matchingCount === fits.length)
    return undefined;
  const ruleGenes = formatFitGenes(rule, studyResults);
  const foldCountByGenes = rollup(
    fits,
    ({ length }) => length,
    (fit) => formatFitGenes({ ...fit, genes: fit.genes.toSorted((a, b) => a - b) }, studyResults),
  );
  const choicesText =
    leavesStrataOut &&
    [rule, ...fits].every(({ geneCount }) => geneCount === 1) &&
    foldCountByGenes.size <= MAX_NAMED_CHOICES
      ? `The folds selected ${joinList([...foldCountByGenes].sort((a, b) => b[1] - a[1]).map(([genes, count]) => `${genes} (${count} of ${fits.length})`))}`
      : `Of the ${formatCount(fits.length, "fold")}, ${matchingCount > 0 ? formatThousands(matchingCount) : "none"} selected ${ruleGenes}`;
  return `${choicesText}, so these estimates describe the selection procedure rather than ${ruleGenes} alone.`;
}

/** For two classes: the fraction of the positive class in the study, and its range over the strata. */
export function computeClassMix({ labels, positiveClass }: Study, { stratumIndices }: Strata) {
  const computeFraction = (sampleIndices: number[]) =>
    mean(sampleIndices, (i) => Number(labels.classLabels[i] === positiveClass));
  const sampleIndices = [...stratumIndices.keys()];
  const fractionByStratum = rollup(sampleIndices, computeFraction, (i) => stratumIndices[i]);
  const [low = 0, high = 0] = extent(fractionByStratum.values(), (fraction) => fraction);
  return { fraction: computeFraction(sampleIndices), low, high };
}

/** Explains a high AUC beside a lower grade, if the strata differ much in their mix of two classes. */
function describeUnequalMixes(
  { kind, stratified }: StrataSummary,
  method: MethodResult,
  { study, results }: StudyResults,
) {
  const { names, times } = study.labels;
  if (!results.strata || times || names.length > 2 || (getStrength(method) ?? "strong") === "strong") return undefined;
  const mix = computeClassMix(study, results.strata);
  return (
    (stratified.discrimination.estimate.value ?? 0) >= HIGH_AUC &&
    mix.high - mix.low >= LARGE_MIX_RANGE &&
    `The class proportions vary (${formatRange(mix)} ${names[study.positiveClass]}) and shift each ${kind}'s mean, so one cut-off does less well than the AUC suggests.`
  );
}

/** Returns the sentences on whether `method` holds in every stratum, with its pooled estimate and the folds' genes. */
export function describeStrata(summary: StrataSummary, method: MethodResult, studyResults: StudyResults): string {
  const { rule, isOneGene, significance } = method;
  const isSingleGene = rule?.geneCount === 1 && summary.validation.fits.every((fit) => hasRuleGenes(fit, method));
  const subject = isSingleGene ? formatFitGenes(rule, studyResults) : isOneGene ? "The one-gene rule" : method.name;
  const pooledText = describePooledEstimate(summary, summary.validation.name);
  const sentences = significance?.isUnproven
    ? [
        pooledText,
        `Without evidence from the permutation test, the ${summary.metric.name} in any one ${summary.kind} may be due to chance.`,
      ]
    : [
        describeConsistency(subject, summary),
        pooledText,
        describeGeneChoices(summary, method, studyResults),
        describeUnequalMixes(summary, method, studyResults),
      ];
  return sentences.filter(Boolean).join(" ");
}

/** Builds the table with a row for each stratum of `summary`, and one for the pooled estimates. */
export function buildStrataTable(summary: StrataSummary, studyResults: StudyResults): TextTable {
  const { kind, rows, stratified, validation, pooled, leavesStrataOut } = summary;
  const { study } = studyResults;
  const { strata: strataText, samples } = getOutcomeText(study);
  const hasWeights = pooled.iSquared !== null;
  const formatCells = (getEstimate: (column: StratumColumn) => Estimate | undefined) =>
    strataText.columns.flatMap((column) => {
      const estimate = getEstimate(column);
      return [column.format(estimate?.value), estimate ? formatRange(estimate, column.format) : "–"];
    });
  return {
    header: [
      capitalise(kind),
      ...study.labels.names.map(samples.formatLabelHeading),
      ...(leavesStrataOut ? ["Selected in training"] : []),
      ...strataText.columns.flatMap(({ heading }) => [heading, "95% CI"]),
      ...(hasWeights ? ["Weight"] : []),
    ],
    rows: [
      ...rows.map(({ name, genes }, stratumIndex) => [
        name,
        ...stratified.strata[stratumIndex].classSizes.map(formatThousands),
        ...(genes === undefined ? [] : [genes]),
        ...formatCells((column) => column.getEstimate(stratified.strata[stratumIndex])),
        ...(hasWeights ? [formatPercent(pooled.weights[stratumIndex])] : []),
      ]),
      [
        "Pooled",
        ...study.labels.names.map((_, label) =>
          formatThousands(sumCounts(stratified.strata.map(({ classSizes }) => classSizes[label]))),
        ),
        ...(leavesStrataOut ? [""] : []),
        ...formatCells((column) => column.getPooled?.(stratified)?.estimate),
        ...(hasWeights ? [formatPercent(1)] : []),
      ],
    ],
    note: `By ${validation.name}. ${strataText.tableNote} ${describePooling(summary)}`,
  };
}

/** Builds the exported table of every method's metrics in each stratum and pooled, in every validation. */
export function buildStrataSheet(studyResults: StudyResults): Sheet {
  const { study, results } = studyResults;
  const { columns } = getOutcomeText(study).strata;
  const names = results.strata?.names ?? [];
  const suffixes = ["", "_low", "_high", "_weight", "_i_squared", "_heterogeneity_p"];
  const listSuffixes = ({ getPooled }: StratumColumn) => suffixes.slice(0, getPooled ? undefined : 3);
  return {
    header: [
      ...["method", "validation", "row", "stratum", "samples", "genes"],
      ...columns.flatMap((column) => listSuffixes(column).map((suffix) => column.field + suffix)),
    ],
    rows: listAllValidations(studyResults).flatMap(({ method, validation }) => {
      const { stratified, fits, name } = validation;
      if (!stratified) return [];
      const sampleCounts = stratified.strata.map(({ classSizes }) => sumCounts(classSizes));
      const stratumRows = stratified.strata.map((stratum, stratumIndex) => [
        ...[method.key, name, "stratum", names[stratumIndex], sampleCounts[stratumIndex]],
        validation === method.validations.cohort
          ? fits[stratumIndex].genes.map((gene) => study.assembly.genes.ids[gene]).join(" ")
          : null,
        ...columns.flatMap((column) => {
          const { value, low, high } = column.getEstimate(stratum);
          const weight = column.getPooled?.(stratified)?.weights[stratumIndex];
          return [value, low, high, weight, null, null].slice(0, listSuffixes(column).length);
        }),
      ]);
      const pooledRow = [
        ...[method.key, name, "pooled", null, sumCounts(sampleCounts), null],
        ...columns.flatMap((column) => {
          const { estimate, iSquared, heterogeneityP } = column.getPooled?.(stratified) ?? {};
          return [estimate?.value, estimate?.low, estimate?.high, null, iSquared, heterogeneityP].slice(
            0,
            listSuffixes(column).length,
          );
        }),
      ];
      return [...stratumRows, pooledRow];
    }),
  };
}
