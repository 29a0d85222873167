// Makes a model use exactly the cutoffs and weights that are printed for it.

import {
  computePanelScore,
  listCutoffs,
  listPanelRules,
  mapCutoffs,
  mapSubmodels,
  type SavedModel,
  type SelectedGenesModel,
} from "./saved-model.ts";
import {
  findRequiredDigits,
  getCutoffTolerance,
  getUnits,
  isIdentityTransform,
  isNormalised,
  MAX_DIGITS,
  roundCutoff,
  roundToSignificant,
} from "./scales.ts";
import type { Preprocessing } from "./types.ts";

/** A risk score of more genes is not printed, and so not rounded. */
export const MAX_FORMULA_GENES = 20;
/** The significant digits of a risk score's weights. Its cutoff has one more. */
export const WEIGHT_DIGITS = 4;
/** A larger panel's cutoff gets a fixed number of digits, since finding the fewest needs all its genes' values. */
const [MAX_SCORED_GENES, LARGE_PANEL_DIGITS] = [200, 8];

/** A score is printed on the transformed scale. */
const SCORE_UNITS = getUnits({ transform: "none", normalise: "none" });

/** The nonzero terms of a linear model of survival, signed so that a higher sum is a higher risk; otherwise none. */
function listRiskTerms({ genes, model }: SelectedGenesModel) {
  if (model?.kind !== "linear") return [];
  const terms = genes.map((gene, index) => ({
    gene,
    index,
    centre: model.centre[index],
    weight: -model.weights[0][index],
  }));
  return terms.filter(({ weight }) => weight !== 0);
}

const createCutoffModel = (gene: number, cut: number, lowClass: number): SavedModel => ({
  kind: "selected",
  genes: [gene],
  fill: [],
  model: { kind: "cut", rule: { cut, lowClass } },
});

/** Whether `simplifyModel` moves a threshold of `model` into a panel's cutoff, which halves its decision scores. */
export const hasPanelThreshold = (model: SavedModel): boolean =>
  model.kind === "prepared"
    ? hasPanelThreshold(model.model)
    : model.kind === "thresholded" && listPanelRules(model, []).length > 0;

/**
 * Returns `model` in the form in which it is printed: a panel with any threshold in its cutoff, and a panel or a risk
 * score of one gene as a cutoff on that gene.
 * @param isRiskModel Whether it predicts a risk group.
 */
export function simplifyModel(model: SavedModel, isRiskModel: boolean): SavedModel {
  if (model.kind === "prepared") return { ...model, model: simplifyModel(model.model, isRiskModel) };
  if (model.kind === "vote")
    return {
      ...model,
      members: model.members.map((member) => ({ ...member, model: simplifyModel(member.model, false) })),
    };
  const [panelRule] = listPanelRules(model, []);
  if (panelRule) {
    const { upGenes, downGenes, fill, cutoff, lowClass } = panelRule;
    const genes = [...upGenes, ...downGenes];
    if (genes.length > 1)
      return {
        kind: "selected",
        genes,
        fill,
        model: { kind: "panel", upCount: upGenes.length, rule: { cut: cutoff, lowClass } },
      };
    return upGenes.length > 0
      ? createCutoffModel(genes[0], cutoff, lowClass)
      : createCutoffModel(genes[0], -cutoff, 1 - lowClass);
  }
  if (!isRiskModel || model.kind !== "selected" || model.model?.kind !== "linear") return model;
  const [term, secondTerm] = listRiskTerms(model);
  if (!term || secondTerm) return model;
  return createCutoffModel(term.gene, term.centre + model.model.offsets[0] / term.weight, Number(term.weight < 0));
}

/** The genes whose training values `findScoreDigits` needs for the simplified `model`. */
export function listScoredGenes(model: SavedModel): number[] {
  const genes = new Set(listPanelRules(model, []).flatMap(({ upGenes, downGenes }) => [...upGenes, ...downGenes]));
  return genes.size > MAX_SCORED_GENES ? [] : [...genes];
}

/**
 * The fewest significant digits with which each panel's printed cutoff divides the training scores as the exact one does.
 * @param valuesByGene The preprocessed training values of each of `listScoredGenes(model)`.
 */
export function findScoreDigits(model: SavedModel, valuesByGene: Map<number, (number | null)[]>): number {
  const panelRules = listPanelRules(model, []);
  if (panelRules.length > 0 && listScoredGenes(model).length === 0) return LARGE_PANEL_DIGITS;
  const [firstValues = []] = valuesByGene.values();
  const cutoffs = panelRules.map((panelRule) => ({
    cutoff: panelRule.cutoff,
    values: firstValues.map((_, sample) =>
      computePanelScore(panelRule, (gene) => valuesByGene.get(gene)?.[sample] ?? null),
    ),
  }));
  return findRequiredDigits(cutoffs, SCORE_UNITS);
}

/** Raises `cutoff` by more than the rounding error of a computed value, so that an equal value is "at most" it. */
const addTolerance = (cutoff: number) => Number((cutoff + getCutoffTolerance(cutoff)).toPrecision(15));

function roundRiskScore(selected: SelectedGenesModel): SelectedGenesModel {
  const { model } = selected;
  const terms = listRiskTerms(selected);
  if (model?.kind !== "linear" || terms.length === 0 || terms.length > MAX_FORMULA_GENES) return selected;
  const weights = model.weights[0].map((weight) => Number(weight.toPrecision(WEIGHT_DIGITS)));
  const centreScore = terms.reduce((sum, { index, centre }) => sum - weights[index] * centre, 0);
  const cutoff = roundToSignificant(model.offsets[0] + centreScore, WEIGHT_DIGITS + 1);
  // A score that equals the cutoff is a high risk.
  return {
    ...selected,
    model: { ...model, weights: [weights], offsets: [cutoff - getCutoffTolerance(cutoff) - centreScore] },
  };
}

/**
 * Returns the simplified `model` with each cutoff rounded to `digits` significant digits, in the units in which it is
 * printed, and with a printed risk score's weights rounded too.
 */
export function roundModel(
  model: SavedModel,
  preprocessing: Preprocessing,
  digits: number,
  isRiskModel = false,
): SavedModel {
  const isComputed =
    !isIdentityTransform(preprocessing.transform) ||
    isNormalised(preprocessing) ||
    preprocessing.isStandardisedWithinStrata;
  const units = getUnits(preprocessing);
  const roundedModel = mapCutoffs(model, ({ cutoff }) => {
    const roundedCutoff = roundCutoff(cutoff, units, digits);
    return isComputed ? addTolerance(roundedCutoff) : roundedCutoff;
  });
  return mapSubmodels(roundedModel, (selected) => {
    if (selected.model?.kind !== "panel") return isRiskModel ? roundRiskScore(selected) : selected;
    const cut = addTolerance(roundToSignificant(selected.model.rule.cut, digits));
    return { ...selected, model: { ...selected.model, rule: { ...selected.model.rule, cut } } };
  });
}

/**
 * Relates the decision score of a fitted `model` to its printed formula; undefined unless it is one panel or risk score.
 * @returns The formula's `cutoff`, and `toValue`, which converts a decision score towards class 1 to the formula's value.
 */
export function getFormulaScale(
  model: SavedModel,
  isRiskModel: boolean,
): { cutoff: number; toValue(decisionScore: number): number } | undefined {
  if (model.kind === "prepared") return getFormulaScale(model.model, isRiskModel);
  if (model.kind !== "selected") return undefined;
  // A decision score is twice the distance from the cutoff. Rounding removes the error of that arithmetic.
  const createScale = (cutoff: number, sign: number) => ({
    cutoff,
    toValue: (decisionScore: number) => Number((cutoff + (sign * decisionScore) / 2).toFixed(11)),
  });
  const classifier = model.model;
  if (classifier?.kind === "panel") return createScale(classifier.rule.cut, classifier.rule.lowClass === 0 ? 1 : -1);
  const terms = isRiskModel ? listRiskTerms(model) : [];
  if (classifier?.kind !== "linear" || terms.length === 0 || terms.length > MAX_FORMULA_GENES) return undefined;
  return createScale(
    terms.reduce((sum, { centre, weight }) => sum + weight * centre, classifier.offsets[0]),
    1,
  );
}

/** The fewest significant digits, from `minDigits`, that print every cutoff of `model` to within its tolerance. */
export function findExactDigits(model: SavedModel, preprocessing: Preprocessing, minDigits: number): number {
  const [cutoffs, units] = [listCutoffs(model), getUnits(preprocessing)];
  const isExact = (digits: number) =>
    cutoffs.every(({ cutoff }) => Math.abs(roundCutoff(cutoff, units, digits) - cutoff) <= getCutoffTolerance(cutoff));
  let digits = minDigits;
  while (digits < MAX_DIGITS && !isExact(digits)) digits++;
  return digits;
}
