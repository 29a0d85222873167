// Formats a fitted rule as text.

import { joinList } from "../common/text.ts";
import { MAX_FORMULA_GENES, WEIGHT_DIGITS } from "../engine/cutoff-rounding.ts";
import { getPredictionNames, RISK_GROUPS } from "../engine/outcomes.ts";
import {
  type Condition,
  type CutoffRule,
  listPanelRules,
  listSubmodels,
  type PanelRule,
  type SavedModel,
  type SelectedGenesModel,
} from "../engine/saved-model.ts";
import {
  getUnits,
  isIdentityTransform,
  MIN_DIGITS,
  roundCutoff,
  TRANSFORM_NAMES,
  type Units,
} from "../engine/scales.ts";
import type { Preprocessing } from "../engine/types.ts";
import type { Genes } from "../import/assemble/genes.ts";
import type { Strata } from "../import/setup/strata.ts";
import type { Study } from "../import/setup/study.ts";
import { formatNumber } from "./numbers.ts";

/** The gene names, class names and units with which a model's indices and values are displayed. */
export interface Vocabulary {
  genes: Genes;
  classNames: string[];
  /** Index into `classNames`. */
  positiveClass: number;
  units: Units;
  /** Indices of the genes by which each sample is normalised. */
  housekeepingGenes: number[];
  /** Follows a score of several genes, and states the scale of their values. */
  scoreSuffix: string;
  /** Significant digits of a displayed cutoff. */
  digits?: number;
}

/** Creates a vocabulary whose units and housekeeping genes are those of `preprocessing`. */
export const createVocabulary = (
  genes: Genes,
  classNames: string[],
  positiveClass: number,
  preprocessing: Preprocessing,
): Vocabulary => ({
  genes,
  classNames,
  positiveClass,
  units: getUnits(preprocessing),
  housekeepingGenes: preprocessing.housekeeping ?? [],
  scoreSuffix:
    isIdentityTransform(preprocessing.transform) || preprocessing.isStandardisedWithinStrata
      ? ""
      : ` on the scale ${TRANSFORM_NAMES[preprocessing.transform]}`,
});

/** Returns the vocabulary of an analysed study. `rule` supplies the significant digits of its cutoffs. */
export const getStudyVocabulary = (
  { study, results }: { study: Study; results: { preprocessing: Preprocessing; strata?: Strata } },
  rule?: { digits?: number },
): Vocabulary => ({
  ...createVocabulary(study.assembly.genes, getPredictionNames(study), study.positiveClass, results.preprocessing),
  units: getUnits(results.preprocessing, (results.strata ?? study.strata)?.kind),
  digits: rule?.digits,
});

/** The first symbol of the gene with index `gene`, or its id if it has none. */
export const getShortGeneName = ({ ids, symbols }: Genes, gene: number) =>
  symbols[gene]?.replace(/\s*\/\/\/.*/, "") || ids[gene];

/** Formats the gene with index `gene` as "id (symbol)", using the first of several symbols; only the id without one. */
export function formatGeneName(genes: Genes, gene: number): string {
  const [id, shortName] = [genes.ids[gene], getShortGeneName(genes, gene)];
  return shortName === id ? id : `${id} (${shortName})`;
}

/** Names a gene's measurement: its name, or its Ct value, minus that of the housekeeping genes if `isRelative`. */
function describeMeasurement(gene: number, { genes, units, housekeepingGenes }: Vocabulary, isRelative = true): string {
  if (!units.isCycleThreshold) return formatGeneName(genes, gene);
  const names = isRelative ? housekeepingGenes.map((housekeepingGene) => formatGeneName(genes, housekeepingGene)) : [];
  const reference = names.length > 1 ? `the mean Ct of ${joinList(names)}` : `Ct of ${names[0]}`;
  return `Ct of ${formatGeneName(genes, gene)}${names.length > 0 ? ` minus ${reference}` : ""}`;
}

/** Follows a comparison of several genes if they are standardised within strata; otherwise empty. */
const formatGeneUnits = ({ isRelativeToStratum, suffix }: Units) =>
  isRelativeToStratum ? ` (each gene in${suffix})` : "";

/** Formats `cutoff`, which is on the transformed scale, in display units. */
export const formatCutoff = (cutoff: number, { units, digits = MIN_DIGITS }: Vocabulary) =>
  formatNumber(units.isRelativeToStratum ? roundCutoff(cutoff, units, digits) : units.toDisplay(cutoff), digits) +
  units.suffix;

type Formula = (string | number)[];

/** "Predict `label` if `subject` `relation` `object`, otherwise `elseLabel`." Indices are those of the study. */
export interface RuleStatement {
  genes: number[];
  subject: string;
  /** For a score: `subject` as a sequence of texts and gene indices. */
  formula?: Formula;
  relation: ">" | "≥" | "≤";
  object: string;
  label: number;
  elseLabel: number;
}

/**
 * Creates the statement of a cutoff rule. With two classes, its condition is the one that predicts the positive class.
 * @param gene The gene's index in the study.
 * @param classes Maps the rule's class indices (0 and 1) to the study's.
 */
export function createCutoffStatement(
  gene: number,
  { cut, lowClass }: CutoffRule,
  classes: number[],
  vocabulary: Vocabulary,
): RuleStatement {
  const [low, high] = [classes[lowClass], classes[1 - lowClass]];
  const isPositiveLow = vocabulary.classNames.length === 2 && low === vocabulary.positiveClass;
  return {
    genes: [gene],
    subject: describeMeasurement(gene, vocabulary),
    relation: isPositiveLow ? "≤" : ">",
    object: formatCutoff(cut, vocabulary),
    label: isPositiveLow ? low : high,
    elseLabel: isPositiveLow ? high : low,
  };
}

/** The fields of a statement that compares the score `formula` with `cutoff`, which is on the transformed scale. */
function describeScore(formula: Formula, cutoff: number, { genes, units, scoreSuffix, digits }: Vocabulary) {
  return {
    genes: formula.filter((part) => typeof part === "number"),
    formula,
    subject: formula.map((part) => (typeof part === "number" ? formatGeneName(genes, part) : part)).join(""),
    object:
      formatNumber(cutoff, digits) +
      (units.isRelativeToStratum ? formatGeneUnits(units) : scoreSuffix + (units.isLogarithmic ? "" : units.suffix)),
  };
}

/** A panel of one gene is stated as a cutoff on that gene, in display units. */
function createPanelStatement(panelRule: PanelRule, vocabulary: Vocabulary): RuleStatement {
  const { classes, upGenes, downGenes, cutoff, lowClass } = panelRule;
  const [firstGene, secondGene] = [...upGenes, ...downGenes];
  if (secondGene === undefined)
    return createCutoffStatement(firstGene, getSingleGeneRule(panelRule), classes, vocabulary);
  const listMean = (side: number[]): Formula => {
    const terms = side.flatMap((gene) => [", ", vocabulary.units.isCycleThreshold ? "Ct of " : "", gene]).slice(1);
    return side.length > 1 ? ["mean(", ...terms, ")"] : terms;
  };
  return {
    ...createCutoffStatement(firstGene, { cut: cutoff, lowClass }, classes, vocabulary),
    ...describeScore([...listMean(upGenes), " − ", ...listMean(downGenes)], cutoff, vocabulary),
  };
}

/** The cutoff of a panel of one gene, on that gene's values. The score of a down gene is its negated value. */
export const getSingleGeneRule = ({ upGenes, cutoff, lowClass }: PanelRule): CutoffRule =>
  upGenes.length > 0 ? { cut: cutoff, lowClass } : { cut: -cutoff, lowClass: 1 - lowClass };

/** States a linear model of survival, whose own score is positive for low risk, as a risk score. */
function listRiskStatements({ genes, model }: SelectedGenesModel, vocabulary: Vocabulary): RuleStatement[] {
  if (model?.kind !== "linear" || String(vocabulary.classNames) !== String(RISK_GROUPS)) return [];
  const terms = genes
    .map((gene, i) => ({
      gene,
      centre: model.centre[i],
      weight: -Number(model.weights[0][i].toPrecision(WEIGHT_DIGITS)),
    }))
    .filter(({ weight }) => weight !== 0);
  if (terms.length === 0 || terms.length > MAX_FORMULA_GENES) return [];
  const cutoff = terms.reduce((sum, { centre, weight }) => sum + weight * centre, model.offsets[0]);
  const [{ gene, weight }] = terms;
  if (terms.length === 1)
    return [createCutoffStatement(gene, { cut: cutoff / weight, lowClass: Number(weight < 0) }, [0, 1], vocabulary)];
  const { isCycleThreshold } = vocabulary.units;
  const prefix = isCycleThreshold ? (vocabulary.housekeepingGenes.length > 0 ? "ΔCt of " : "Ct of ") : "";
  const formula = terms.flatMap((term, i) => [
    i === 0
      ? formatNumber(term.weight, WEIGHT_DIGITS)
      : ` ${term.weight < 0 ? "−" : "+"} ${formatNumber(Math.abs(term.weight), WEIGHT_DIGITS)}`,
    ` × ${prefix}`,
    term.gene,
  ]);
  const score = describeScore(formula, cutoff, { ...vocabulary, digits: WEIGHT_DIGITS + 1 });
  return [{ ...score, relation: "≥", label: 1, elseLabel: 0 }];
}

function listSubmodelStatements(
  { genes, model }: SelectedGenesModel,
  classes: number[],
  vocabulary: Vocabulary,
): RuleStatement[] {
  if (model?.kind === "cut") return [createCutoffStatement(genes[0], model.rule, classes, vocabulary)];
  if (model?.kind === "cuts")
    return model.rules.map(({ gene, rule }) => createCutoffStatement(genes[gene], rule, classes, vocabulary));
  if (model?.kind !== "pairs") return [];
  return model.pairs.map(({ first, second, lowerVotes }) => {
    const label = classes.includes(vocabulary.positiveClass) ? vocabulary.positiveClass : classes[1];
    const [higher, lower] =
      classes[lowerVotes] === label ? [genes[second], genes[first]] : [genes[first], genes[second]];
    const elseLabel = classes[0] + classes[1] - label;
    return {
      genes: [higher, lower],
      subject: describeMeasurement(higher, vocabulary, false),
      relation: ">",
      object: describeMeasurement(lower, vocabulary, false) + formatGeneUnits(vocabulary.units),
      label,
      elseLabel,
    };
  });
}

/** Lists the statements of `model`; an empty array unless it consists of cutoffs, gene pairs, panels or a short risk score. */
export function listStatements(model: SavedModel | undefined, vocabulary: Vocabulary): RuleStatement[] {
  const labels = vocabulary.classNames.map((_, label) => label);
  if (!model) return [];
  return [
    ...listPanelRules(model, labels).map((panelRule) => createPanelStatement(panelRule, vocabulary)),
    ...listSubmodels(model, labels).flatMap(({ selected, classes }) => [
      ...listSubmodelStatements(selected, classes, vocabulary),
      ...listRiskStatements(selected, vocabulary),
    ]),
  ];
}

/**
 * Returns the text before the predicted class of `statement`, and that after its condition. With more than two classes,
 * a statement only decides between its own two, and so names them first.
 */
export function getStatementAffixes({ label, elseLabel }: RuleStatement, { classNames }: Vocabulary) {
  return classNames.length > 2
    ? { prefix: `${classNames[label]} vs ${classNames[elseLabel]}: predict`, suffix: "" }
    : { prefix: "Predict", suffix: `, otherwise ${classNames[elseLabel]}` };
}

/** Formats a statement on one line: "Predict tumour if HPN > 115, otherwise normal". */
export function formatStatement(statement: RuleStatement, vocabulary: Vocabulary): string {
  const { subject, relation, object, label } = statement;
  const { prefix, suffix } = getStatementAffixes(statement, vocabulary);
  return `${prefix} ${vocabulary.classNames[label]} if ${subject} ${relation} ${object}${suffix}`;
}

/** Formats a condition on one gene as an inequality. `genes` maps the model's gene indices to the study's. */
export function formatCondition({ gene, above, upTo }: Condition, genes: number[], vocabulary: Vocabulary): string {
  const name = describeMeasurement(genes[gene], vocabulary);
  if (above === null) return upTo === null ? `${name} has any value` : `${name} ≤ ${formatCutoff(upTo, vocabulary)}`;
  return upTo === null
    ? `${name} > ${formatCutoff(above, vocabulary)}`
    : `${formatCutoff(above, vocabulary)} < ${name} ≤ ${formatCutoff(upTo, vocabulary)}`;
}
