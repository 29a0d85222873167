// A fitted model in the JSON that the core writes, which is a stored format. Class labels follow the order of their
// names.

export interface CutoffRule {
  cut: number;
  lowClass: number;
}

export interface TreeNode {
  label: number;
  size: number;
  right: number;
  gene?: number;
  cut?: number;
  low?: number;
}

/** The condition `above` < value ≤ `upTo` on one gene, where null is unbounded. */
export interface Condition {
  gene: number;
  above: number | null;
  upTo: number | null;
}

export interface IfThenRule {
  conditions: Condition[];
  label: number;
  /** The number of training samples that meet the conditions; `right` counts those among them of the class `label`. */
  covered: number;
  right: number;
}

/** Gene indices here refer to the `genes` of the enclosing "selected" model. */
export type Classifier =
  | { kind: "cut"; rule: CutoffRule }
  | { kind: "cuts"; rules: { gene: number; rule: CutoffRule; scale: number }[] }
  | { kind: "pairs"; pairs: { first: number; second: number; lowerVotes: number }[] }
  /** The first `upCount` genes are up, and the others down. `rule` applies to the score; see `computePanelScore`. */
  | { kind: "panel"; upCount: number; rule: CutoffRule }
  | { kind: "linear"; centre: number[]; weights: number[][]; offsets: number[] }
  | { kind: "tree"; nodes: TreeNode[] }
  | { kind: "rules" | "patterns"; rules: IfThenRule[]; sizes: number[] }
  | { kind: "neighbours" | "forest" | "bayes" | "network" };

export interface SelectedGenesModel {
  kind: "selected";
  genes: number[];
  /** The value imputed for each gene; empty if the classifier handles missing values itself. */
  fill: number[];
  model: Classifier | null;
}

export type SavedModel =
  | SelectedGenesModel
  | { kind: "vote"; members: { classes: [number, number]; model: SavedModel }[] }
  | { kind: "thresholded"; threshold: number; model: SavedModel }
  | { kind: "prepared"; step: string; learnt: (number | null)[]; model: SavedModel };

/**
 * The model's classifiers, each with the class labels that its own labels 0, 1, … stand for. `classes` are those of
 * `model`.
 */
export function listSubmodels(
  model: SavedModel,
  classes: number[],
): { selected: SelectedGenesModel; classes: number[] }[] {
  if (model.kind === "selected") return [{ selected: model, classes }];
  if (model.kind !== "vote") return listSubmodels(model.model, classes);
  return model.members.flatMap((member) => listSubmodels(member.model, member.classes));
}

/** One two-class panel. A score at or below `cutoff` predicts `classes[lowClass]`, and a higher one the other class. */
export interface PanelRule {
  classes: number[];
  /** Row indices, most extreme first. */
  upGenes: number[];
  downGenes: number[];
  /** The value imputed for each of the up genes and then the down genes; empty for a single gene. */
  fill: number[];
  cutoff: number;
  lowClass: number;
}

/**
 * The panels of `model`, one for each pair of classes; empty for another kind of model.
 * @param classes The class labels that the model's own labels 0, 1, … stand for.
 */
export function listPanelRules(model: SavedModel, classes: number[]): PanelRule[] {
  if (model.kind === "vote") return model.members.flatMap((member) => listPanelRules(member.model, member.classes));
  if (model.kind === "prepared") return listPanelRules(model.model, classes);
  if (model.kind === "thresholded") {
    // The threshold applies to the difference of the two class scores: twice the distance from the cutoff.
    return listPanelRules(model.model, classes).map((rule) => ({
      ...rule,
      cutoff: rule.cutoff + (rule.lowClass === 0 ? model.threshold : -model.threshold) / 2,
    }));
  }
  if (model.model?.kind !== "panel") return [];
  const { upCount, rule } = model.model;
  const [upGenes, downGenes] = [model.genes.slice(0, upCount), model.genes.slice(upCount)];
  return [{ classes, upGenes, downGenes, fill: model.fill, cutoff: rule.cut, lowClass: rule.lowClass }];
}

/**
 * The mean of the up genes less the mean of the down genes; null if a single gene is missing.
 * @param getValue Returns a sample's preprocessed value of the gene with a row index, or null if it is missing.
 */
export function computePanelScore(
  { upGenes, downGenes, fill }: PanelRule,
  getValue: (gene: number) => number | null,
): number | null {
  const values = [...upGenes, ...downGenes].map((gene, i) => getValue(gene) ?? fill[i] ?? Number.NaN);
  const computeMean = (side: number[]) => side.reduce((sum, value) => sum + value, 0) / Math.max(side.length, 1);
  const score = computeMean(values.slice(0, upGenes.length)) - computeMean(values.slice(upGenes.length));
  return Number.isNaN(score) ? null : score;
}

/**
 * Renumbers the genes of `model` for a matrix that holds only `rows`, in their order. Its preprocessing must need no
 * others.
 */
export function restrictToRows(model: SavedModel, rows: number[]): SavedModel {
  const indexByRow = new Map(rows.map((row, index) => [row, index]));
  const remapGenes = (submodel: SavedModel): SavedModel => {
    if (submodel.kind === "selected")
      return { ...submodel, genes: submodel.genes.map((gene) => indexByRow.get(gene) ?? -1) };
    if (submodel.kind === "vote")
      return {
        ...submodel,
        members: submodel.members.map((member) => ({ ...member, model: remapGenes(member.model) })),
      };
    return {
      ...submodel,
      ...("learnt" in submodel && { learnt: rows.map((row) => submodel.learnt[row]) }),
      model: remapGenes(submodel.model),
    };
  };
  return remapGenes(model);
}

/** The model's preprocessing steps, outermost first. */
export const listPreprocessingSteps = (model: SavedModel): Extract<SavedModel, { kind: "prepared" }>[] =>
  model.kind === "prepared" ? [model, ...listPreprocessingSteps(model.model)] : [];

/** The distinct indices of the genes that the model's classifiers read. */
export const getModelGenes = (model: SavedModel) => [
  ...new Set(listSubmodels(model, []).flatMap(({ selected }) => selected.genes)),
];

/** A cutoff that is printed, with the index of its gene. */
export interface GeneCutoff {
  gene: number;
  cutoff: number;
}

function mapClassifierCutoffs(model: Classifier | null, replace: (cutoff: GeneCutoff) => number): Classifier | null {
  const mapRule = (gene: number, rule: CutoffRule) => ({ ...rule, cut: replace({ gene, cutoff: rule.cut }) });
  if (model?.kind === "cut") return { ...model, rule: mapRule(0, model.rule) };
  if (model?.kind === "cuts")
    return { ...model, rules: model.rules.map((entry) => ({ ...entry, rule: mapRule(entry.gene, entry.rule) })) };
  if (model?.kind === "tree") {
    const mapNode = (node: TreeNode) =>
      node.gene === undefined || typeof node.cut !== "number"
        ? node
        : { ...node, cut: replace({ gene: node.gene, cutoff: node.cut }) };
    return { ...model, nodes: model.nodes.map(mapNode) };
  }
  if (model?.kind !== "rules" && model?.kind !== "patterns") return model;
  const mapCondition = ({ gene, above, upTo }: Condition) => {
    const mapLimit = (cutoff: number | null) => (cutoff === null ? null : replace({ gene, cutoff }));
    return { gene, above: mapLimit(above), upTo: mapLimit(upTo) };
  };
  return { ...model, rules: model.rules.map((rule) => ({ ...rule, conditions: rule.conditions.map(mapCondition) })) };
}

/** Returns `model` with each of its classifiers replaced by the result of `replace`. */
export function mapSubmodels(model: SavedModel, replace: (selected: SelectedGenesModel) => SavedModel): SavedModel {
  if (model.kind === "selected") return replace(model);
  if (model.kind !== "vote") return { ...model, model: mapSubmodels(model.model, replace) };
  return {
    ...model,
    members: model.members.map((member) => ({ ...member, model: mapSubmodels(member.model, replace) })),
  };
}

/** Returns `model` with every gene's printed cutoff replaced by the result of `replace`. */
export const mapCutoffs = (model: SavedModel, replace: (cutoff: GeneCutoff) => number) =>
  mapSubmodels(model, (selected) => ({
    ...selected,
    model: mapClassifierCutoffs(selected.model, ({ gene, cutoff }) => replace({ gene: selected.genes[gene], cutoff })),
  }));

/** Every gene's cutoff that is printed for `model`. */
export function listCutoffs(model: SavedModel): GeneCutoff[] {
  const cutoffs: GeneCutoff[] = [];
  mapCutoffs(model, (cutoff) => cutoffs.push(cutoff));
  return cutoffs;
}
