// What could make the verdict mean something other than it says.

import { formatCount, formatNameList, joinList, quoteText } from "../common/text.ts";
import { getPrimaryResult, type Results } from "../engine/results.ts";
import { isNormalised } from "../engine/scales.ts";
import { isSexGene, isSexValue } from "../import/names.ts";
import { isSexColumn } from "../import/setup/classes.ts";
import { computeLevels } from "../import/setup/levels.ts";
import type { Study } from "../import/setup/study.ts";
import { formatNumber } from "./numbers.ts";
import { getOutcomeText } from "./outcomes/registry.ts";

function describePrefiltering({ difficulty }: Results, study: Study) {
  return (
    difficulty?.isLikelyPrefiltered &&
    `Nearly all ${formatCount(difficulty.testedGeneCount, "gene")} ${getOutcomeText(study).terms.areAssociated}, so the genes appear to have been filtered by this outcome. If so, every estimate is optimistically biased: use the unfiltered table.`
  );
}

function describeCommonShift({ difficulty, preprocessing }: Results, { labels }: Study) {
  if (difficulty?.shiftedClass === undefined) return false;
  const higherClass = preprocessing.transform === "ct" ? 1 - difficulty.shiftedClass : difficulty.shiftedClass;
  const className = labels.times ? `patients at ${["low", "high"][higherClass]} risk` : labels.names[higherClass];
  const advice = isNormalised(preprocessing)
    ? "The normalisation may have caused this: check that its reference does not itself differ."
    : "The samples may differ in input amount or dilution, which affects every gene: normalise them, by the median or by housekeeping genes.";
  return `Nearly all ${formatCount(difficulty.testedGeneCount, "gene")} are higher in ${className}. ${advice} If instead the genes were selected by this outcome, every estimate is optimistically biased.`;
}

function describeSexGene(results: Results, { assembly: { genes }, columns, classColumn, labels }: Study) {
  const isSex = ({ name, values }: Study["columns"][number]) =>
    isSexColumn({ name, values }) && (name === classColumn || computeLevels(values).names.length === 1);
  if (columns.some(isSex) || labels.names.every(isSexValue)) return false;
  const { rule, isOneGene } = getPrimaryResult(results);
  const topGenes = isOneGene && rule ? rule.genes : [results.difficulty?.bestGene ?? -1];
  const names = topGenes.flatMap((gene) => [genes.symbols[gene] ?? "", genes.ids[gene] ?? ""]);
  const name = names.flatMap((text) => text.split(/\s*(?:\/\/\/|\|)\s*/)).find(isSexGene);
  return (
    name !== undefined &&
    `The top gene, ${name}, is expressed in one sex only, so the rule may be detecting sex. Make sex a covariate, or keep the samples of one sex.`
  );
}

function describeNearDuplicates({ duplicates }: Results, { samples }: Study) {
  const pairs = duplicates.slice(0, 3).map(([a, b]) => `${quoteText(samples[a])} and ${quoteText(samples[b])}`);
  return (
    pairs.length > 0 &&
    `${formatCount(duplicates.length, "sample has", "samples have")} nearly the same values as another (${pairs.join("; ")}). A near-duplicate in the training set inflates the estimated performance: group or exclude them.`
  );
}

export function describeConfounding(results: Results, study: Study) {
  const covariateNames = new Set(study.covariates.map(({ name }) => name));
  const names = results.confounders.map(({ column }) => column);
  const verb = names.length > 1 ? "are" : "is";
  const advice = names.some((name) => covariateNames.has(name))
    ? ""
    : ": add it as a covariate to test a gene's added value";
  return (
    names.length > 0 &&
    `${formatNameList(names, 3)} ${verb} ${getOutcomeText(study).terms.confounded}. A rule may be detecting that instead${advice}.`
  );
}

function describeMissingness({ missingness }: Results, { assembly, labels }: Study) {
  if (!missingness) return false;
  const { genes, singleClassGeneCount, missingFractions, differsByClass } = missingness;
  const patternText = singleClassGeneCount === genes.length ? "in one class only" : "far more often in one class";
  const ids = genes.map((gene) => assembly.genes.ids[gene]);
  const facts = [
    genes.length > 0 &&
      `${formatCount(genes.length, "gene is", "genes are")} missing ${patternText} (${formatNameList(ids, 3)}).`,
    differsByClass &&
      `The proportion of missing values is associated with the class: ${joinList(missingFractions.map((fraction, classIndex) => `${formatNumber(100 * fraction, 2)}% in ${labels.names[classIndex]}`))}.`,
  ].filter(Boolean);
  return (
    facts.length > 0 &&
    `${facts.join(" ")} The test uses only the observed values. If missing means “not detected”, impute a low value; if not, the classes may have been measured differently.`
  );
}

export const listCautions = (results: Results, study: Study): string[] =>
  [
    describePrefiltering,
    describeCommonShift,
    describeSexGene,
    describeNearDuplicates,
    describeConfounding,
    describeMissingness,
  ].flatMap((describeCaution) => describeCaution(results, study) || []);
