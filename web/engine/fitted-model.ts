// A fitted model, with everything that it needs to predict new samples.

import { runStepsInTimeSlices } from "../common/time-slices.ts";
import type { Genes } from "../import/assemble/genes.ts";
import { catchInputError, InputError } from "../import/input-error.ts";
import { type EndpointColumns, getEndpointName } from "../import/setup/endpoint-name.ts";
import type { FollowUp } from "../import/setup/follow-up.ts";
import type { Strata } from "../import/setup/strata.ts";
import { type ClassPair, listConfoundedPairs } from "./confounded-pairs.ts";
import { hasPanelThreshold, roundModel, simplifyModel } from "./cutoff-rounding.ts";
import type { Engine, PreparedStudy } from "./engine.ts";
import { computeFingerprints, selectFingerprintGenes } from "./fingerprints.ts";
import { getMethodTitle } from "./methods.ts";
import { getOutcome, getPredictionNames } from "./outcomes.ts";
import type { TaskOptions } from "./pool.ts";
import { createRunner } from "./runner.ts";
import {
  getModelGenes,
  listPreprocessingSteps,
  listSubmodels,
  mapSubmodels,
  restrictToRows,
  type SavedModel,
} from "./saved-model.ts";
import { getCpmUnits, isStandardised, MIN_DIGITS } from "./scales.ts";
import type { Settings } from "./settings.ts";
import type {
  GeneDistribution,
  OutcomeKind,
  PlattScaling,
  PredictJob,
  Preprocessing,
  Scale,
  ScaleReference,
} from "./types.ts";
import { findRunLength, getZeroMeaning, type ValueCodes } from "./value-codes.ts";

export interface FittedModel {
  method: { id: string; name: string };
  classNames: string[];
  positiveClass: number;
  /** The endpoint of a model of survival, or of classes made by a horizon. */
  followUp?: Pick<FollowUp, "event" | "time" | "unit" | "horizon"> & Pick<EndpointColumns, "name">;
  preprocessing: Pick<Preprocessing, "transform" | "floor" | "ceiling" | "normalise" | "preset">;
  /** Its gene indices refer to `genes`. */
  model: SavedModel;
  genes: Genes;
  /** For an id that the training table repeated: which occurrence (from 1) the model's gene was. */
  repeatedIds: { gene: number; occurrence: number; occurrenceCount: number }[];
  scaleReference: ScaleReference;
  /** The significant digits with which its cutoffs are printed, and to which they were rounded. */
  digits: number;
  codes: ValueCodes;
  /**
   * Indices into `genes` of the reference genes that cancel in the score. A new sample needs no value for them, but
   * has failed if one was measured and not detected.
   */
  controlGenes?: number[];
  /** The training study; absent in a model file of version 1 or 2. */
  study?: { name: string; classColumn?: string; classSizes: number[] };
  /** Present if each gene was standardised within strata, as it must then be in a new cohort. */
  standardisation?: Pick<Strata, "kind" | "column" | "names"> & {
    /** Indices into `genes`. Their normalisation precedes the standardisation, and so is no step of `model`. */
    housekeepingGenes: number[];
    /** The scale of the training tables, which then all got `preprocessing.transform`; absent if they differed. */
    scale?: Scale;
    /** Whether the training values were logarithms as large as cycle thresholds. */
    isInCycleRange: boolean;
    /** The pairs of classes that shared no stratum; absent if there were none. */
    confoundedPairs?: ClassPair[];
  };
  /** Values of the class column that were merged, each with its class. */
  mergedClasses: [string, string][];
  /** Digests of the training samples; see `computeFingerprints`. */
  fingerprints: string[];
  /** The training distribution of each gene that it uses and, for at most two genes, their values (genes × samples). */
  training?: { distributions: GeneDistribution[]; classLabels: number[]; values: (number | null)[][] };
  /** Maps a decision score to the probability of class 1. */
  plattScaling?: PlattScaling;
}

/** Whether the model predicts a risk group rather than a class. */
export const isRiskModel = ({ followUp }: Pick<FittedModel, "followUp">) =>
  followUp !== undefined && followUp.horizon === undefined;

/** Returns the kind of outcome that `model` predicts. */
export const getModelOutcome = (model: Pick<FittedModel, "followUp">): OutcomeKind =>
  isRiskModel(model) ? "survival" : "classes";

const MAX_PLOTTED_GENES = 2;
/** Protein intensities have logarithms above this, as cycle thresholds are. */
const MIN_LARGE_LOG = 18;

/** The job that predicts samples and describes the model's genes, with their values if they are few enough to plot. */
export function createPredictJob(model: SavedModel, classCount: number): PredictJob {
  const genes = getModelGenes(model);
  return { model, classCount, genes, reportedGeneCount: genes.length <= MAX_PLOTTED_GENES ? genes.length : 0 };
}

type ModelWithPreprocessing = Pick<FittedModel, "preprocessing" | "model" | "standardisation">;

/**
 * Whether preprocessing a sample reads all of the training genes, as depth normalisation and quantiles do. A
 * standardised model takes the depth from whichever genes the new table has.
 */
export const needsAllGenes = ({ preprocessing, standardisation }: Omit<ModelWithPreprocessing, "model">) =>
  (getCpmUnits(preprocessing.transform) !== undefined && !standardisation) ||
  isStandardised(preprocessing) ||
  !["none", "housekeeping"].includes(preprocessing.normalise);

/** Whether a standardised model normalises each sample by itself, so that a known mean and SD can replace a cohort. */
export const canUseLaboratoryMoments = ({ preprocessing: { normalise, transform }, standardisation }: FittedModel) =>
  standardisation !== undefined &&
  !["median", "quantile"].includes(normalise) &&
  (transform === "ct" || standardisation.housekeepingGenes.length <= 1);

/** The most genes whose means and standard deviations are listed and can be typed. */
const MAX_MOMENT_GENES = 60;

/** Whether a model takes a laboratory's means and standard deviations, and needs few enough to type them. */
export const acceptsTypedMoments = (fittedModel: FittedModel) =>
  canUseLaboratoryMoments(fittedModel) && getModelGenes(fittedModel.model).length <= MAX_MOMENT_GENES;

/** Whether a constant that is added to all genes of a sample leaves the score of `model` unchanged. */
export const ignoresSampleOffset = (model: SavedModel) =>
  listSubmodels(model, []).every(
    ({ selected: { genes, model: classifier } }) =>
      classifier?.kind === "panel" && classifier.upCount > 0 && classifier.upCount < genes.length,
  );

/** Whether the score only compares genes of one sample with each other, and so is undefined if none was detected. */
export const isRatioModel = ({ model, standardisation }: Pick<FittedModel, "model" | "standardisation">) =>
  !standardisation && ignoresSampleOffset(model);

/**
 * Removes a normalisation that only subtracts a constant from each sample, if that cancels in the model's score. The
 * model then needs no reference gene. Its imputed values were normalised, so a missing gene then gives no prediction.
 */
function dropCancellingNormalisation(model: SavedModel, preprocessing: FittedModel["preprocessing"]) {
  const isCancelling =
    model.kind === "prepared" &&
    model.step.startsWith("reference") &&
    model.model.kind !== "prepared" &&
    ignoresSampleOffset(model);
  if (!isCancelling) return { model, preprocessing };
  return {
    model: mapSubmodels(model.model, (selected) => ({ ...selected, fill: [] })),
    preprocessing: { ...preprocessing, normalise: "none" as const },
  };
}

/** The indices of the model's housekeeping genes; empty for any other normalisation. */
export function getHousekeepingGenes({ model, preprocessing, standardisation }: ModelWithPreprocessing): number[] {
  if (standardisation) return standardisation.housekeepingGenes;
  const housekeepingStep =
    preprocessing.normalise === "housekeeping" ? listPreprocessingSteps(model).at(-1) : undefined;
  return housekeepingStep?.learnt.flatMap((value, gene) => (value === null ? [] : [gene])) ?? [];
}

/** The indices of the genes without which no prediction is possible. */
export const getRequiredGenes = (fittedModel: ModelWithPreprocessing) => [
  ...new Set([...getModelGenes(fittedModel.model), ...getHousekeepingGenes(fittedModel)]),
];

/** The indices of `ids`, keyed by id; only of `includedIds`, if given. Unlike `indexByKeys`, it keeps empty ids. */
export function groupRowsById(ids: string[], includedIds?: Set<string>): Map<string, number[]> {
  const rows = new Map<string, number[]>();
  ids.forEach((id, row) => {
    if (!includedIds || includedIds.has(id)) rows.get(id)?.push(row) ?? rows.set(id, [row]);
  });
  return rows;
}

/** How `preparedStudy` was standardised; undefined without strata. Its gene indices are those of the study. */
function describeStandardisation({
  study: { strata, findings, labels },
  preprocessing,
  summary,
}: PreparedStudy): FittedModel["standardisation"] {
  if (!strata) return undefined;
  const confoundedPairs = listConfoundedPairs(labels, strata);
  const hasOneScale = new Set(findings?.tableScales?.map(({ scale, transform }) => `${scale} ${transform}`)).size <= 1;
  const hasLargeLogs = preprocessing.transform === "log2" && Math.log2(Number(summary.mean)) > MIN_LARGE_LOG;
  return {
    kind: strata.kind,
    column: strata.column,
    names: strata.names,
    housekeepingGenes: preprocessing.housekeeping ?? [],
    scale: hasOneScale ? summary.scale : undefined,
    isInCycleRange: hasLargeLogs || summary.mayBeCycleThresholds === true,
    confoundedPairs: confoundedPairs.length > 0 ? confoundedPairs : undefined,
  };
}

/**
 * Fits the method `methodKey`, such as "svm:cost=10", to all samples, and rounds its cutoffs to the decimals that are
 * printed, which divide the training samples as the exact ones do. Rejects with an input error if it cannot be fitted.
 */
export async function freeze(
  engine: Engine,
  preparedStudy: PreparedStudy,
  settings: Settings,
  methodKey: string,
  taskOptions: TaskOptions = {},
): Promise<FittedModel> {
  const { assembly, labels, positiveClass, followUp, classColumn, classSizes } = preparedStudy.study;
  const { ids, symbols, entrez } = assembly.genes;
  const { transform, floor, ceiling, normalise, preset } = preparedStudy.preprocessing;
  const name = getMethodTitle(engine, methodKey, settings);
  const runner = createRunner(engine, preparedStudy, settings, methodKey);
  const classCount = labels.names.length;
  const [{ model: exactModel, digits = MIN_DIGITS }, plattScaling] = await Promise.all([
    runner.fit(taskOptions),
    classCount === 2 && getOutcome(preparedStudy.study).predictsClassLabel
      ? catchInputError(runner.fitPlattScaling(taskOptions))
      : undefined,
  ]);
  if (!exactModel) throw new InputError(`${name} gave no model.`);
  const isRisk = isRiskModel({ followUp });
  const { model, preprocessing } = dropCancellingNormalisation(
    roundModel(simplifyModel(exactModel, isRisk), preparedStudy.preprocessing, digits, isRisk),
    { transform, floor, ceiling, normalise, preset },
  );
  const standardisation = describeStandardisation(preparedStudy);
  const isReferenceDropped = normalise === "housekeeping" && preprocessing.normalise === "none";
  const controlGenes = isReferenceDropped ? preparedStudy.preprocessing.housekeeping : undefined;

  const modelGenes = getModelGenes(model);
  const { value: scaleReference } = await preparedStudy.dataset.run("createScaleReference", modelGenes, taskOptions);
  const { distributions, values } = (
    await preparedStudy.dataset.run("predictSamples", createPredictJob(model, classCount), taskOptions)
  ).value;

  const keepsAllGenes = needsAllGenes({ preprocessing, standardisation });
  const rows = keepsAllGenes
    ? [...ids.keys()]
    : [
        ...new Set([
          ...getRequiredGenes({ model, preprocessing, standardisation }),
          ...(controlGenes ?? []),
          ...scaleReference.referenceGenes.map(({ gene }) => gene),
        ]),
      ];
  const indexByRow = new Map(rows.map((row, index) => [row, index]));
  const getIndex = (row: number) => indexByRow.get(row) as number;
  const rowsById = groupRowsById(ids, new Set(rows.map((row) => ids[row])));
  return {
    method: { id: methodKey, name },
    digits,
    codes: {
      lastCycle: findRunLength(transform, preparedStudy.summary),
      areZerosMissing: getZeroMeaning(assembly) === "missing" || undefined,
    },
    controlGenes: controlGenes?.map(getIndex),
    study: { name: assembly.name, classColumn: followUp ? undefined : classColumn, classSizes },
    standardisation: standardisation && {
      ...standardisation,
      housekeepingGenes: standardisation.housekeepingGenes.map(getIndex),
    },
    mergedClasses: preparedStudy.study.mergedClasses,
    fingerprints: (
      await runStepsInTimeSlices(
        computeFingerprints(
          assembly,
          preparedStudy.study.includedSampleIndices,
          selectFingerprintGenes(modelGenes, scaleReference.referenceGenes),
        ),
      )
    )
      .flat()
      .sort(),
    classNames: getPredictionNames(preparedStudy.study),
    followUp: followUp && {
      event: followUp.event,
      time: followUp.time,
      unit: followUp.unit,
      horizon: followUp.horizon,
      name: getEndpointName(followUp),
    },
    positiveClass,
    preprocessing,
    model: keepsAllGenes ? model : restrictToRows(model, rows),
    genes: {
      ids: rows.map((row) => ids[row]),
      symbols: symbols.length > 0 ? rows.map((row) => symbols[row]) : [],
      ...(entrez && { entrez: rows.map((row) => entrez[row]) }),
    },
    training: {
      distributions: distributions.map((moments) => ({ ...moments, gene: getIndex(moments.gene) })),
      classLabels: values.length > 0 ? labels.classLabels : [],
      values,
    },
    plattScaling: plattScaling && {
      ...plattScaling,
      slope: plattScaling.slope * (hasPanelThreshold(exactModel) ? 2 : 1),
    },
    repeatedIds: rows.flatMap((row, gene) => {
      const sameIdRows = rowsById.get(ids[row]) ?? [];
      return sameIdRows.length > 1
        ? [{ gene, occurrence: sameIdRows.indexOf(row) + 1, occurrenceCount: sameIdRows.length }]
        : [];
    }),
    scaleReference: {
      ...scaleReference,
      referenceGenes: scaleReference.referenceGenes.map((referenceGene) => ({
        ...referenceGene,
        gene: getIndex(referenceGene.gene),
      })),
    },
  };
}
