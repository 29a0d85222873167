// What exported code must do to a sample's values before the rule, whichever its language.

import {
  canUseLaboratoryMoments,
  type FittedModel,
  getHousekeepingGenes,
  isRatioModel,
} from "../../engine/fitted-model.ts";
import { getModelGenes, type SavedModel } from "../../engine/saved-model.ts";
import { getCpmUnits } from "../../engine/scales.ts";
import type { Transform } from "../../engine/types.ts";
import { LAST_CYCLES } from "../../import/layout/undetected.ts";
import { canBuildRuleCode } from "./rule.ts";

/** Code for more genes is too long to read or to check. */
const MAX_GENES = 120;

export interface CodePlan {
  /** Without preprocessing steps. */
  model: SavedModel;
  classNames: string[];
  /** Indices into the fitted model's genes: those of the rule, followed by the remaining reference genes. */
  inputGenes: number[];
  ruleGeneCount: number;
  /** Parallel to `inputGenes`. */
  ids: string[];
  /** For each of `ids` that the training table repeated, which of those rows it is; otherwise "". */
  rowComments: string[];
  /** The transform of the input values. */
  transform: Transform;
  floor?: number;
  ceiling?: number;
  /** For cycle thresholds: the value of an undetected target. */
  lastCycle?: number;
  /** For raw cycle thresholds: the numbers that mean "not detected". Other impossible ones fail the sample. */
  undetectedCodes: number[];
  areZerosMissing: boolean;
  /** Each reference gene's index into `inputGenes`, and the level that is subtracted from it. */
  references: { inputIndex: number; level: number }[];
  /** The reference genes that the rule does not need. They fail a sample in which they are measured but undetected. */
  controlIds: string[];
  /** Whether a sample fails if none of the rule's genes was detected. */
  needsDetectedGene: boolean;
  /** A normalisation by all of a sample's genes. */
  sampleNormalisation?: "centre" | "standardise";
  /** For a model of standardised values: −1 if the input's direction is the opposite of the training values', else 1. */
  standardSign?: 1 | -1;
}

/** The definition of the library size of a transform that divides by it; otherwise undefined. */
export const describeLibrarySize = (transform: Transform) =>
  getCpmUnits(transform) &&
  (transform === "log-cpm"
    ? "The library size is the sum of the counts."
    : "The library size is the sum of the counts, each capped at the sample's 90th percentile (at least the median of its non-zero counts, and 10).");

/** Names the values that the code of `plan` takes. */
export function describeInput({ transform, standardSign, sampleNormalisation, undetectedCodes }: CodePlan): string {
  if (getCpmUnits(transform)) return "raw read counts of all genes";
  const scope = sampleNormalisation ? " of all genes" : "";
  if (transform === "ct")
    return undetectedCodes.length > 0
      ? `cycle thresholds${scope} (or "Undetermined")`
      : `Ct or delta Ct values${scope}`;
  if (!standardSign) return `values${scope} on the scale of the training table`;
  return transform === "none"
    ? `values${scope} on a log scale, on which higher means more`
    : `values${scope} before any logarithm`;
}

/**
 * Plans the code of `fittedModel`; undefined if its rule or its normalisation cannot be written out.
 * @param inputTransform For a model of standardised values, the transform that the user's values need.
 */
export function planCode(fittedModel: FittedModel, inputTransform?: Transform): CodePlan | undefined {
  const { model: savedModel, genes, classNames, preprocessing, repeatedIds, codes, standardisation } = fittedModel;
  const { normalise, preset } = preprocessing;
  const housekeepingGenes = getHousekeepingGenes(fittedModel);
  const step = savedModel.kind === "prepared" && housekeepingGenes.length > 0 ? savedModel : undefined;
  const model = step?.model ?? savedModel;
  const ruleGenes = getModelGenes(model);
  const inputGenes = [...new Set([...ruleGenes, ...housekeepingGenes])];
  const isNormalisationKnown = standardisation ? canUseLaboratoryMoments(fittedModel) && preset !== "dudoit" : true;
  if (!isNormalisationKnown || !canBuildRuleCode(model, classNames.length) || inputGenes.length > MAX_GENES)
    return undefined;
  const transform = (standardisation && inputTransform) ?? preprocessing.transform;
  const isTrainingTransform = transform === preprocessing.transform;
  const lastCycle = isTrainingTransform ? codes.lastCycle : undefined;
  return {
    model,
    classNames,
    inputGenes,
    ruleGeneCount: ruleGenes.length,
    ids: inputGenes.map((gene) => genes.ids[gene]),
    rowComments: inputGenes
      .map((gene) => repeatedIds.find((repeat) => repeat.gene === gene))
      .map((repeat) => (repeat ? `row ${repeat.occurrence} of the ${repeat.occurrenceCount} with this id` : "")),
    transform,
    ...(isTrainingTransform && { floor: preprocessing.floor, ceiling: preprocessing.ceiling }),
    lastCycle: lastCycle ?? (transform === "ct" && !isTrainingTransform ? LAST_CYCLES[0] : undefined),
    undetectedCodes: lastCycle === undefined ? [] : [-1, 0, 999, ...LAST_CYCLES.filter((cycle) => cycle !== lastCycle)],
    areZerosMissing: codes.areZerosMissing ?? false,
    references: housekeepingGenes.map((gene) => ({
      inputIndex: inputGenes.indexOf(gene),
      level: step?.learnt[gene] ?? 0,
    })),
    controlIds: transform === "none" ? [] : (fittedModel.controlGenes ?? []).map((gene) => genes.ids[gene]),
    needsDetectedGene: lastCycle !== undefined && isRatioModel(fittedModel),
    sampleNormalisation: normalise === "centre" || normalise === "standardise" ? normalise : undefined,
    standardSign: standardisation && ((transform === "ct") === (preprocessing.transform === "ct") ? 1 : -1),
  };
}
