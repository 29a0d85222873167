// Decides how a new cohort's values are transformed, and whether they are on the scale that a model needs.

import type { Assembly } from "../import/assemble/assemble.ts";
import { getScaleHint, MIN_DEPTH_GENE_COUNT } from "../import/setup/scale-hint.ts";
import type { MatrixSubset } from "./dataset.ts";
import type { Engine } from "./engine.ts";
import { type FittedModel, ignoresSampleOffset } from "./fitted-model.ts";
import type { TaskOptions } from "./pool.ts";
import { listPreprocessingSteps, listSubmodels } from "./saved-model.ts";
import { getCpmUnits, isIdentityTransform, isLogged, SCALES } from "./scales.ts";
import type { Scale, ScaleComparison, Transform, ValueSummary } from "./types.ts";
import { isLastCycle, MIN_MEAN_CYCLE, replaceValues } from "./value-codes.ts";

/** The largest qPCR arrays have 754 assays. A larger table in the range of cycles holds logged protein intensities. */
const MAX_QPCR_GENE_COUNT = 800;
/** A model with a larger training median was fitted to values that were never logged. */
const MAX_LOGGED_MEDIAN = 50;

/** Normalisation tolerates the absence of this fraction of the training genes; beyond it, a minimum must remain. */
export const MAX_ABSENT_FRACTION = 0.05;
const MIN_SHARED_GENES = 100;

/** Whether too few of a model's genes have a row among `geneIndices` to normalise a sample by all of them. */
export const lacksNormalisationGenes = (geneIndices: number[]) =>
  geneIndices.filter((row) => row >= 0).length <
  Math.min(MIN_SHARED_GENES, (1 - MAX_ABSENT_FRACTION) * geneIndices.length);

/** How samples differ in scale from the training samples, in a way that affects the model. */
export interface ScaleShift extends Pick<ScaleComparison, "offset" | "iqrRatio" | "hasEnoughGenes"> {
  sampleCount: number;
  cause: "level" | "spread" | "kind" | "depth";
  scale: Scale;
  /** The transform that would mend the shift, if exactly one of the two tables held logarithms. */
  suggestedTransform?: Transform;
}

export interface ScaleAssessment {
  /** The transform that the table's own values call for, or that the user set. */
  tableTransform: Transform;
  /** Whether exactly one of the table and the model holds cycle thresholds. */
  isReversed: boolean;
  /** Whether only the range of the values suggests that they are cycle thresholds. */
  isCycleGuess: boolean;
  /** Whether the model's own transform does not suit the table. */
  isOtherKind: boolean;
  /** For each sample, whether it is on a scale on which the model's predictions are invalid. */
  offScaleFlags: boolean[];
  scaleShift?: ScaleShift;
  /** Whether the whole cohort is on another scale, even if the model is insensitive to that. */
  isOffScale: boolean;
  /** Whether the model depends on the scale, and the table has too few genes to check it fully. */
  isUnchecked: boolean;
}

interface AssessmentOptions extends TaskOptions {
  /** The user's transform for the table. */
  transform?: Transform;
  /** For each sample, whether an offset affects it even under a model whose score cancels offsets. */
  offsetSensitivityFlags: boolean[];
}

/** Which differences in scale affect the model. Normalisation removes an offset, and ranks any monotone change. */
function getScaleSensitivity({ model }: FittedModel): { offset: boolean; dispersion: boolean } {
  const steps = listPreprocessingSteps(model).map(({ step }) => step);
  const isRankBased =
    steps.includes("quantiles") || listSubmodels(model, []).every(({ selected }) => selected.model?.kind === "pairs");
  return { offset: !isRankBased && steps.length === 0, dispersion: !isRankBased };
}

/** Whether the model's transformed training values were as large as cycle thresholds. */
function isTrainedInCycleRange({ standardisation, scaleReference: { referenceGenes } }: FittedModel): boolean {
  const highCount = referenceGenes.filter(({ median }) => median >= MIN_MEAN_CYCLE).length;
  return standardisation?.isInCycleRange ?? 2 * highCount > referenceGenes.length;
}

/**
 * Decides whether a table holds cycle thresholds, and whether that reverses the model.
 * @param isOutlier Whether every sample lies outside the model's training range.
 */
function decideDirection(
  fittedModel: FittedModel,
  assembly: Assembly,
  { scale, mayBeCycleThresholds }: ValueSummary,
  isOutlier: boolean,
  requestedTransform?: Transform,
) {
  const { transform } = fittedModel.preprocessing;
  const isInCycleRange = isTrainedInCycleRange(fittedModel);
  const isGuessable = transform !== "ct" && !isInCycleRange && isOutlier && getScaleHint(assembly) === undefined;
  const isCycleGuess = Boolean(
    !requestedTransform && mayBeCycleThresholds && isGuessable && assembly.genes.ids.length <= MAX_QPCR_GENE_COUNT,
  );
  const isTableCt = requestedTransform
    ? requestedTransform === "ct"
    : scale === "ct" || isCycleGuess || (transform === "ct" && (mayBeCycleThresholds === true || !isOutlier));
  // A model that treated cycle thresholds as logs finds new ones on its own scale, and so is not reversed.
  const isSameReading = transform === "none" && isInCycleRange && !isOutlier;
  return { isTableCt, isCycleGuess, isReversed: transform === "ct" ? !isTableCt : isTableCt && !isSameReading };
}

/** The transform of a table of `geneCount` genes on `scale`: `transform`, unless that needs a depth that it lacks. */
function chooseTransform(scale: Scale, geneCount: number, transform = SCALES[scale].transform): Transform {
  return getCpmUnits(transform) && geneCount < MIN_DEPTH_GENE_COUNT ? "log2p1" : transform;
}

/** For a model of standardised values, which needs no common scale, but only the table's transform and direction. */
async function assessForStandardisation(
  engine: Engine,
  fittedModel: FittedModel,
  { assembly, samples }: MatrixSubset,
  { transform, offsetSensitivityFlags, ...taskOptions }: AssessmentOptions,
): Promise<ScaleAssessment> {
  const { summary } = await engine
    .createDataset({ assembly, samples }, { transform: "none", normalise: "none" })
    .getSummary(taskOptions);
  // Differences of cycle thresholds cannot be told from other logarithms, and are taken to be like the training table.
  const isLikeTraining =
    isLogged(summary.scale) &&
    (fittedModel.preprocessing.transform === "ct"
      ? fittedModel.codes.lastCycle === undefined
      : summary.scale !== "ct" && isTrainedInCycleRange(fittedModel));
  const trainingTransform =
    summary.scale === fittedModel.standardisation?.scale ? fittedModel.preprocessing.transform : undefined;
  const { isTableCt, ...direction } = decideDirection(fittedModel, assembly, summary, !isLikeTraining, transform);
  return {
    ...direction,
    tableTransform:
      transform ?? (isTableCt ? "ct" : chooseTransform(summary.scale, assembly.genes.ids.length, trainingTransform)),
    isOtherKind: true,
    offScaleFlags: offsetSensitivityFlags.map(() => false),
    isOffScale: false,
    isUnchecked: false,
  };
}

/** Assesses the scale of the samples of `subset`, whose genes are those of `fittedModel`. */
export async function assessScale(
  engine: Engine,
  fittedModel: FittedModel,
  subset: MatrixSubset,
  options: AssessmentOptions,
): Promise<ScaleAssessment> {
  if (fittedModel.standardisation) return assessForStandardisation(engine, fittedModel, subset, options);
  const { transform: requestedTransform, offsetSensitivityFlags, ...taskOptions } = options;
  const { preprocessing, scaleReference, codes } = fittedModel;
  // Left untransformed for a Ct model, so that the table's own scale is detected.
  const transform = requestedTransform ?? (preprocessing.transform === "ct" ? "none" : preprocessing.transform);
  const createDataset = (assembly: Assembly) =>
    engine.createDataset({ ...subset, assembly }, { ...preprocessing, transform });
  const dataset = createDataset(subset.assembly);
  let { value: comparison } = await dataset.run("compareScale", scaleReference, taskOptions);
  const { summary } = await dataset.getSummary(taskOptions);
  if (codes.lastCycle !== undefined && !comparison.hasEnoughGenes && isLastCycle(Number(summary.max))) {
    // An undetected target lies outside the training range without being on another scale.
    const detectedValues = replaceValues(subset.assembly, (value) => (isLastCycle(value) ? Number.NaN : undefined));
    comparison = (await createDataset(detectedValues).run("compareScale", scaleReference, taskOptions)).value;
  }
  const { isOffsetOutlier, isIqrOutlier, offset, iqrRatio, hasEnoughGenes } = comparison;
  const lacksDepth = getCpmUnits(transform) !== undefined && lacksNormalisationGenes(subset.genes ?? []);
  const isOutlier = lacksDepth || isOffsetOutlier.every(Boolean);
  const { isTableCt, ...direction } = decideDirection(
    fittedModel,
    subset.assembly,
    summary,
    isOutlier,
    requestedTransform,
  );
  const scale = isTableCt ? "ct" : summary.scale === "ct" ? "logged" : summary.scale;
  const isOtherKind =
    !requestedTransform && (direction.isReversed || lacksDepth || isLogged(scale) !== isIdentityTransform(transform));
  const sensitivity = getScaleSensitivity(fittedModel);
  // With few genes the dispersion is unknown, but raw values in place of logs, or the reverse, change it.
  const isOtherDispersion = !hasEnoughGenes && isOutlier && isOtherKind;
  const levelFlags = isOffsetOutlier.map(
    (isShifted, i) =>
      isShifted && sensitivity.offset && (offsetSensitivityFlags[i] || !ignoresSampleOffset(fittedModel.model)),
  );
  const offScaleFlags = levelFlags.map(
    (isShifted, i) =>
      direction.isReversed ||
      lacksDepth ||
      isShifted ||
      (sensitivity.dispersion && (isIqrOutlier[i] || isOtherDispersion)),
  );
  const sampleCount = offScaleFlags.filter(Boolean).length;
  const cause = direction.isReversed ? "kind" : lacksDepth ? "depth" : levelFlags.includes(true) ? "level" : "spread";
  const tableTransform =
    requestedTransform ??
    (isOtherKind ? chooseTransform(scale, subset.assembly.genes.ids.length) : preprocessing.transform);
  const isModelLogged = scaleReference.referenceGenes.every(({ median }) => median < MAX_LOGGED_MEDIAN);
  const isOtherLogState = isOtherKind && isModelLogged && hasEnoughGenes && !direction.isReversed && !lacksDepth;
  const suggestedTransform = isOtherLogState ? tableTransform : undefined;
  return {
    ...direction,
    tableTransform,
    isOtherKind,
    offScaleFlags,
    scaleShift:
      sampleCount > 0 ? { offset, iqrRatio, hasEnoughGenes, sampleCount, cause, scale, suggestedTransform } : undefined,
    isOffScale: isOutlier || isIqrOutlier.every(Boolean),
    isUnchecked: sensitivity.dispersion && !hasEnoughGenes,
  };
}
