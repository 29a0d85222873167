// Applies a fitted model to the samples of one cohort or batch, which share a scale.

import { formatNameList } from "../common/text.ts";
import type { Assembly } from "../import/assemble/assemble.ts";
import { InputError } from "../import/input-error.ts";
import { MAX_CYCLE } from "../import/layout/undetected.ts";
import { getRawValues, getValue } from "../import/setup/value-sample.ts";
import type { CohortPart } from "./cohort-parts.ts";
import { assessScale, type ScaleAssessment } from "./cohort-scale.ts";
import type { Engine } from "./engine.ts";
import { type Failure, findFailures } from "./failed-samples.ts";
import {
  canUseLaboratoryMoments,
  createPredictJob,
  type FittedModel,
  getHousekeepingGenes,
  getRequiredGenes,
  isRatioModel,
  needsAllGenes,
} from "./fitted-model.ts";
import type { TaskOptions } from "./pool.ts";
import { getModelGenes, listSubmodels } from "./saved-model.ts";
import type { GeneDistribution, PredictResult, Preprocessing, Transform } from "./types.ts";
import { getZeroMeaning, isLastCycle, replaceValues } from "./value-codes.ts";

/** The smallest cohort whose mean and standard deviation are reliable enough to rescale or standardise it. */
export const MIN_SAMPLES_TO_RESCALE = 10;
/** A cohort is of one class if at least this fraction of its samples are known to be, and none is of another. */
const MIN_ONE_CLASS_FRACTION = 0.8;
/** A sample with most genes this many standard deviations from a laboratory's means is not on their scale. */
const MAX_STANDARD_SCORE = 6;

/** A gene's mean and standard deviation in the user's laboratory, after the transform and normalisation. */
export interface LaboratoryMoments {
  /** Its id or symbol in the model. */
  gene: string;
  mean: number;
  standardDeviation: number;
}

export interface PartOptions extends TaskOptions {
  /** Predicts even the samples that are on another scale. */
  ignoreScale?: boolean;
  /** Replaces the automatic transform, as for a table that is already logged or holds cycle thresholds. */
  transform?: Transform;
  /** Gives each of the model's genes its training mean and standard deviation across each new cohort. */
  rescale?: "cohort";
  /** For a model of standardised values: used in place of the new cohort's own means and standard deviations. */
  laboratoryMoments?: LaboratoryMoments[];
}

/** How one cohort or batch was scaled. */
export interface PartScaling
  extends Pick<ScaleAssessment, "scaleShift" | "isOffScale" | "isCycleGuess" | "isUnchecked"> {
  /** Undefined if it is the only one. */
  name?: string;
  /** Without the failed samples. */
  sampleCount: number;
  /** The transform that was applied. */
  transform: Transform;
  /** Whether the scores come from values that were given their training mean and standard deviation. */
  isRescaled: boolean;
  canRescale: boolean;
  /** For a model of standardised values: where the means and standard deviations came from. */
  standardisedBy?: "cohort" | "laboratory";
  /** Why standardising or rescaling gives no valid prediction. */
  obstacle?: "tooFewSamples" | "oneClass" | "implausibleMoments";
  /** Of the model's genes in these samples, before any rescaling. */
  distributions: GeneDistribution[];
}

/** The model's output for one sample. */
export interface SampleOutput {
  failure?: Failure;
  isWithheld: boolean;
  /** Whether a missing value of a model's gene took its training mean. */
  isImputed: boolean;
  /** A class label, or −1. */
  predicted: number;
  /** Towards class 1. */
  decisionScore: number | null;
  secondClassProbability: number | null;
  /** Of the reported genes. */
  values: (number | null)[];
}

/** Returns `requestedMoments` in the order of the model's genes, or throws an input error if any is absent or invalid. */
function resolveMoments(fittedModel: FittedModel, requestedMoments: LaboratoryMoments[]): GeneDistribution[] {
  const { ids, symbols } = fittedModel.genes;
  if (!fittedModel.standardisation)
    throw new InputError("This model was not trained on standardised values, so it takes no mean and SD.");
  if (!canUseLaboratoryMoments(fittedModel))
    throw new InputError("This model normalises each sample against its cohort, so a mean and SD cannot replace one.");
  const genes = getModelGenes(fittedModel.model);
  const moments = genes.map(
    (gene) =>
      requestedMoments.findLast((entry) => entry.gene === ids[gene]) ??
      requestedMoments.findLast((entry) => entry.gene === symbols[gene]),
  );
  const invalidIds = genes.flatMap((gene, i) =>
    Number.isFinite(moments[i]?.mean) && Number(moments[i]?.standardDeviation) > 0 ? [] : [ids[gene]],
  );
  if (invalidIds.length > 0)
    throw new InputError(`Give a mean, and a standard deviation above 0, for ${formatNameList(invalidIds, 10)}.`);
  return genes.map((gene, i) => ({ ...(moments[i] as LaboratoryMoments), gene }));
}

/**
 * Gives the codes of `part` the meaning that they had in training.
 * @returns Its assembly after that, and whether it holds raw cycle thresholds for a model of those.
 */
function applyValueCodes(fittedModel: FittedModel, part: CohortPart, transform?: Transform) {
  const { lastCycle, areZerosMissing } = fittedModel.codes;
  const { assembly, geneIndices, sampleIndices } = part;
  if (areZerosMissing && getZeroMeaning(assembly) === undefined)
    return { assembly: replaceValues(assembly, (value) => (value === 0 ? Number.NaN : undefined)), isRawCycle: false };
  if (lastCycle === undefined || (transform ?? "ct") !== "ct") return { assembly, isRawCycle: false };
  const values = getRequiredGenes(fittedModel).flatMap((gene) => {
    const row = getRawValues(assembly, geneIndices[gene]);
    return sampleIndices.map((sampleIndex) => row[sampleIndex]).filter(Number.isFinite);
  });
  const cycleCount = values.filter((value) => value > 4 && value <= MAX_CYCLE).length;
  const isRawCycle = fittedModel.standardisation
    ? 10 * cycleCount > 9 * values.length
    : 2 * cycleCount >= values.length;
  if (!isRawCycle && !transform) return { assembly, isRawCycle };
  return {
    assembly: replaceValues(assembly, (value) => (isLastCycle(value) ? lastCycle : undefined)),
    isRawCycle: true,
  };
}

/** For each of `sampleIndices`, whether one of the table's `modelRows` is missing, and the model imputes it. */
function findImputedSamples({ model }: FittedModel, assembly: Assembly, modelRows: number[], sampleIndices: number[]) {
  const isImputing = listSubmodels(model, []).some(({ selected }) => selected.fill.length > 0);
  const rows = isImputing ? modelRows.map((row) => getRawValues(assembly, row)) : [];
  return sampleIndices.map((sampleIndex) => rows.some((row) => Number.isNaN(row[sampleIndex])));
}

/** For each of `sampleIndices`, whether it has the same value in all of the table's `modelRows`. */
const findConstantSamples = (assembly: Assembly, modelRows: number[], sampleIndices: number[]) =>
  sampleIndices.map((sampleIndex) =>
    modelRows.every((row) => getValue(assembly, row, sampleIndex) === getValue(assembly, modelRows[0], sampleIndex)),
  );

/** The normalisation that each training stratum had before it was standardised. */
function getCohortPreprocessing(fittedModel: FittedModel, transform: Transform): Preprocessing | undefined {
  if (!fittedModel.standardisation) return undefined;
  const housekeeping = getHousekeepingGenes(fittedModel);
  // Subtracting a lone reference gene, as for ΔCt, keeps a sample's values independent of its cohort.
  return {
    transform: housekeeping.length === 1 ? "ct" : transform,
    normalise: fittedModel.preprocessing.normalise,
    housekeeping,
  };
}

/** The table's rows for the model's genes. A standardised model's are followed by all others, which give the depth. */
function listRows(fittedModel: FittedModel, { assembly, geneIndices }: CohortPart): number[] {
  if (!fittedModel.standardisation || needsAllGenes(fittedModel)) return geneIndices;
  const matchedRows = new Set(geneIndices);
  return [...geneIndices, ...[...assembly.genes.ids.keys()].filter((row) => !matchedRows.has(row))];
}

function isOneClass(classLabels: number[]): boolean {
  const knownLabels = classLabels.filter((label) => label >= 0);
  return new Set(knownLabels).size === 1 && knownLabels.length >= MIN_ONE_CLASS_FRACTION * classLabels.length;
}

const isFarFromMean = ({ values }: PredictResult, i: number) =>
  2 * values.filter((row) => Math.abs(row[i] ?? 0) > MAX_STANDARD_SCORE).length > values.length;

/**
 * Predicts the samples of `part`. Failed samples get no prediction, and do not count towards its scale.
 * @param classLabels Each sample's observed class, or −1. They only stop a cohort of one class from being rescaled.
 * @throws An input error if `options` do not suit the model or the number of samples.
 */
export async function predictPart(
  engine: Engine,
  fittedModel: FittedModel,
  part: CohortPart,
  classLabels: number[],
  { ignoreScale, rescale, transform: commonTransform, laboratoryMoments, ...taskOptions }: PartOptions,
): Promise<{ outputs: SampleOutput[]; scaling: PartScaling }> {
  const { model, preprocessing, training, standardisation, plattScaling, classNames } = fittedModel;
  const requestedTransform = part.transform ?? commonTransform;
  const sources = laboratoryMoments && resolveMoments(fittedModel, laboratoryMoments);
  const { assembly, isRawCycle } = applyValueCodes(fittedModel, part, requestedTransform);
  const toRows = (genes: number[]) => genes.map((gene) => part.geneIndices[gene]);
  const modelRows = toRows(getModelGenes(model));
  const failures = findFailures(assembly, part.sampleIndices, {
    transform: requestedTransform ?? (isRawCycle || assembly.scale === "ct" ? "ct" : preprocessing.transform),
    housekeepingGenes: toRows(getHousekeepingGenes(fittedModel)),
    controlGenes: toRows(fittedModel.controlGenes ?? []).filter((row) => row >= 0),
    modelGenes: modelRows,
    isRatio: isRatioModel(fittedModel),
    isRawCycle,
  });
  const job = { ...createPredictJob(model, classNames.length), plattScaling };
  const outputs = failures.map(
    (failure): SampleOutput => ({
      failure,
      isWithheld: false,
      isImputed: false,
      predicted: -1,
      decisionScore: null,
      secondClassProbability: null,
      values: Array(job.reportedGeneCount).fill(null),
    }),
  );
  const validPositions = [...failures.keys()].filter((position) => !failures[position]);
  const samples = validPositions.map((position) => part.sampleIndices[position]);
  const hasEnoughSamples = samples.length >= MIN_SAMPLES_TO_RESCALE;
  const canRescale = !standardisation && training !== undefined && hasEnoughSamples;
  const isRescaleRequested = rescale !== undefined && !standardisation;
  if (isRescaleRequested && !training)
    throw new InputError(
      "This model does not hold its genes' standard deviations, which rescaling needs. Save it again from its study.",
    );
  if (isRescaleRequested && !canRescale)
    throw new InputError(
      `Rescaling needs a cohort of at least ${MIN_SAMPLES_TO_RESCALE} samples, and ${part.name ?? "this one"} has ${samples.length}.`,
    );
  const baseScaling = { name: part.name, sampleCount: samples.length, canRescale };
  if (samples.length === 0) {
    const flags = { isOffScale: false, isCycleGuess: false, isUnchecked: false, isRescaled: false };
    return { outputs, scaling: { ...baseScaling, ...flags, transform: preprocessing.transform, distributions: [] } };
  }

  const subset = { assembly, samples, genes: listRows(fittedModel, part) };
  const imputationFlags = findImputedSamples(fittedModel, assembly, modelRows, samples);
  const assessment = await assessScale(engine, fittedModel, subset, {
    ...taskOptions,
    transform: requestedTransform,
    // An imputed mean has no offset, and equal values, such as all zeros, are not a shifted profile.
    offsetSensitivityFlags: findConstantSamples(assembly, modelRows, samples).map(
      (isConstant, i) => isConstant || imputationFlags[i],
    ),
  });
  const { offScaleFlags, isReversed, tableTransform } = assessment;
  // If every prediction is withheld, rescaled scores still show whether the gene separates the classes.
  const isRescaled = isRescaleRequested || (canRescale && !ignoreScale && offScaleFlags.every(Boolean));
  const isOwnScale = (isRescaled || standardisation !== undefined) && assessment.isOtherKind;
  const transform = requestedTransform ?? (isOwnScale ? tableTransform : preprocessing.transform);
  // The floor and the ceiling are in the units of the training table.
  const keepsLimits = !isOwnScale || (standardisation !== undefined && transform === preprocessing.transform);
  const dataset = engine.createDataset(subset, {
    ...(keepsLimits && preprocessing),
    normalise: standardisation && preprocessing.preset === "dudoit" ? "standardise" : preprocessing.normalise,
    transform,
  });
  const targets = standardisation
    ? job.genes.map((gene) => ({ gene, mean: 0, standardDeviation: 1 }))
    : isRescaled && training?.distributions;
  const { value: result } = await dataset.run(
    "predictSamples",
    {
      ...job,
      ...(sources && { reportedGeneCount: job.genes.length }),
      rescaling: targets ? { targets, isReversed, sources } : undefined,
      cohortPreprocessing: getCohortPreprocessing(fittedModel, transform),
    },
    taskOptions,
  );

  const usesOwnMoments = standardisation ? !sources : isRescaleRequested;
  const isTooSmall = usesOwnMoments && !hasEnoughSamples;
  const hasOneClass = usesOwnMoments && isOneClass(validPositions.map((position) => classLabels[position]));
  const implausibleFlags = samples.map((_, i) => sources !== undefined && isFarFromMean(result, i));
  validPositions.forEach((position, i) => {
    const isInvalid = hasOneClass || implausibleFlags[i] || (offScaleFlags[i] && !isRescaleRequested);
    outputs[position] = isTooSmall
      ? { ...outputs[position], isWithheld: true }
      : {
          isWithheld: isInvalid && !ignoreScale,
          isImputed: imputationFlags[i],
          predicted: result.predictions.predicted[i],
          decisionScore: result.decisionScores[i],
          secondClassProbability: result.probabilities[i],
          values: result.values.slice(0, job.reportedGeneCount).map((row) => row[i]),
        };
  });
  const scaling: PartScaling = {
    ...baseScaling,
    transform,
    isRescaled,
    isCycleGuess: assessment.isCycleGuess,
    scaleShift: isRescaleRequested ? undefined : assessment.scaleShift,
    isOffScale: !isRescaleRequested && assessment.isOffScale,
    isUnchecked: !isRescaleRequested && assessment.isUnchecked,
    standardisedBy: standardisation && (sources ? "laboratory" : "cohort"),
    obstacle: isTooSmall
      ? "tooFewSamples"
      : hasOneClass
        ? "oneClass"
        : implausibleFlags.includes(true)
          ? "implausibleMoments"
          : undefined,
    distributions: result.distributions,
  };
  return { outputs, scaling };
}
