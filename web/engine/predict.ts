// Applies a fitted model to new samples: to each cohort by itself, after which the results are pooled.

import { formatCount, formatNameList } from "../common/text.ts";
import type { Note } from "../import/document.ts";
import { InputError } from "../import/input-error.ts";
import type { EndpointColumns } from "../import/setup/endpoint-name.ts";
import type { TimeUnit } from "../import/setup/times.ts";
import type { Cohort } from "./cohort.ts";
import { getFormulaScale } from "./cutoff-rounding.ts";
import type { Engine } from "./engine.ts";
import { type CohortValidation, validateExternally } from "./external-validation.ts";
import { FAILURE_REASONS, type Failure } from "./failed-samples.ts";
import { type FittedModel, isRiskModel } from "./fitted-model.ts";
import { type PartOptions, type PartScaling, predictPart, type SampleOutput } from "./predict-part.ts";

const MIN_SAMPLES_FOR_ONE_CLASS_WARNING = 10;

export interface SamplePrediction {
  sample: string;
  /** An index into the prediction's `parts`. */
  partIndex: number;
  /** A class label; undefined if the model made no prediction, or it is withheld. */
  predicted?: number;
  isWithheld: boolean;
  /** Why the sample's values allow no prediction. */
  failure?: Failure;
  observedClass?: number;
  /** The observed outcome, for a risk model. */
  followUp?: { time: number; isEvent: boolean };
  /** The model was fitted to this sample. */
  isTraining: boolean;
  /** For two classes: the decision score towards the positive class. */
  score?: number;
  /** For a panel or a risk score: the value of its printed formula, which is compared with the printed cutoff. */
  formulaValue?: number;
  probability?: number;
}

/** The metrics cover the samples with an observed outcome. Training samples count only if there are no others. */
export interface CohortPrediction extends CohortValidation {
  samplePredictions: SamplePrediction[];
  /** Genes × samples for a rule of at most two genes, after preprocessing. */
  values: (number | null)[][];
  /** How each of the cohort's `parts` was scaled. */
  parts: PartScaling[];
  notes: Note[];
  /** The columns of the observed follow-up, which name its endpoint. */
  endpoint?: EndpointColumns;
  /** The time unit of the follow-up. */
  unit?: TimeUnit;
  reportTime?: number;
  /** Whether the scores of every part come from values that were rescaled across it. */
  isRescaled: boolean;
}

export interface PredictOptions extends PartOptions {
  reportTime?: number;
}

/**
 * The predictions that are scored: those with an observed outcome, without training samples unless all are. A failed
 * sample is left out, as in training, but one that only lacks the model's genes counts against the model.
 */
export function selectLabelledPredictions<Row extends SamplePrediction>(samplePredictions: Row[]): Row[] {
  const labelledPredictions = samplePredictions.filter(
    ({ observedClass, followUp, failure }) =>
      (observedClass !== undefined || followUp) && [undefined, "genesMissing", "ratioUndefined"].includes(failure),
  );
  return labelledPredictions.every(({ isTraining }) => isTraining)
    ? labelledPredictions
    : labelledPredictions.filter(({ isTraining }) => !isTraining);
}

/** Warns of a constant gene, and of predictions that are all of one class, within one part. */
function buildPartWarnings(
  { genes, classNames }: FittedModel,
  { name, sampleCount, distributions }: PartScaling,
  outputs: SampleOutput[],
): Note[] {
  const constantGeneIds =
    sampleCount > 2
      ? distributions.filter(({ standardDeviation }) => standardDeviation === 0).map(({ gene }) => genes.ids[gene])
      : [];
  const predictedLabels = outputs.flatMap(({ predicted, isWithheld }) =>
    isWithheld || predicted < 0 ? [] : [predicted],
  );
  const isOneClass = predictedLabels.length >= MIN_SAMPLES_FOR_ONE_CLASS_WARNING && new Set(predictedLabels).size === 1;
  return [
    constantGeneIds.length > 0 &&
      `${formatNameList(constantGeneIds)} ${constantGeneIds.length > 1 ? "have" : "has"} the same value in every sample, or none. It may not have been measured.`,
    isOneClass &&
      `All ${predictedLabels.length} predictions are of one class, ${classNames[predictedLabels[0]]}. Unless you expect that, the cut-off may not apply to these samples.`,
  ].flatMap((text) => (text ? [{ text: name ? `${name}: ${text}` : text, isWarning: true }] : []));
}

/** Names the samples that got no prediction, by cause, and those with imputed values. */
function buildSampleNotes({ classNames }: FittedModel, sampleNames: string[], outputs: SampleOutput[]): Note[] {
  const selectNames = (isMatch: (output: SampleOutput) => boolean) => sampleNames.filter((_, i) => isMatch(outputs[i]));
  const undecidedClause = `with ${classNames.length > 2 ? "a tied vote between classes" : "a tie"} or a missing value`;
  const failureNotes = [...Object.entries(FAILURE_REASONS), [undefined, { clause: undecidedClause }] as const].flatMap(
    ([failure, { clause }]) => {
      const names = selectNames((output) => output.failure === failure && output.predicted < 0 && !output.isWithheld);
      const text = `No prediction for ${formatCount(names.length, "sample")} ${clause}: ${formatNameList(names, 10)}.`;
      return names.length > 0 ? [{ text, isWarning: true }] : [];
    },
  );
  const imputedNames = selectNames(({ isImputed }) => isImputed);
  const text = `In ${formatCount(imputedNames.length, "sample")}, a missing value of the model's genes was replaced by its training mean: ${formatNameList(imputedNames)}.`;
  return imputedNames.length > 0 ? [...failureNotes, { text }] : failureNotes;
}

/**
 * Predicts every sample of `cohort`, and evaluates the predictions where outcomes are known. A prediction is withheld
 * if its sample is on another scale than the training samples, unless `options` allow for that.
 */
export async function predict(
  engine: Engine,
  fittedModel: FittedModel,
  cohort: Cohort,
  { reportTime, ...options }: PredictOptions = {},
): Promise<CohortPrediction> {
  const { assembly, includedSampleIndices, observedOutcomes, isTraining } = cohort;
  const { classLabels, times } = observedOutcomes;
  if (options.laboratoryMoments && cohort.parts.length > 1)
    throw new InputError(
      "A mean and SD describe one laboratory, so predict each cohort or batch separately with them.",
    );
  const outputs: (SampleOutput & { partIndex: number })[] = [];
  const parts: PartScaling[] = [];
  const partWarnings: Note[] = [];
  for (const [partIndex, part] of cohort.parts.entries()) {
    const partLabels = part.positions.map((position) => (times ? -1 : classLabels[position]));
    const result = await predictPart(engine, fittedModel, part, partLabels, options);
    for (const [i, position] of part.positions.entries()) outputs[position] = { ...result.outputs[i], partIndex };
    parts.push(result.scaling);
    partWarnings.push(...buildPartWarnings(fittedModel, result.scaling, result.outputs));
  }

  const isSecondPositive = fittedModel.positiveClass === 1;
  const formula = getFormulaScale(fittedModel.model, isRiskModel(fittedModel));
  const sampleNames = includedSampleIndices.map((sampleIndex) => assembly.samples[sampleIndex]);
  const samplePredictions = outputs.map(
    ({ partIndex, predicted, isWithheld, failure, decisionScore, secondClassProbability }, i): SamplePrediction => ({
      sample: sampleNames[i],
      partIndex,
      predicted: isWithheld || predicted < 0 ? undefined : predicted,
      isWithheld,
      failure,
      isTraining: isTraining[i],
      ...(classLabels[i] >= 0 &&
        (times ? { followUp: { time: times[i], isEvent: classLabels[i] === 1 } } : { observedClass: classLabels[i] })),
      score: decisionScore === null ? undefined : isSecondPositive ? decisionScore : -decisionScore,
      formulaValue: decisionScore === null ? undefined : formula?.toValue(decisionScore),
      probability:
        isWithheld || secondClassProbability === null
          ? undefined
          : isSecondPositive
            ? secondClassProbability
            : 1 - secondClassProbability,
    }),
  );
  const scoredSamples = selectLabelledPredictions(samplePredictions.map((row, position) => ({ ...row, position })));
  const isUnchecked = parts.some((part) => part.isUnchecked);
  return {
    samplePredictions,
    values: outputs[0].values.map((_, gene) => outputs.map(({ values }) => values[gene])),
    parts,
    endpoint: observedOutcomes.followUp,
    unit: observedOutcomes.followUp?.unit,
    reportTime,
    ...(await validateExternally(engine, cohort, scoredSamples, {
      signal: options.signal,
      priority: options.priority,
    })),
    notes: [
      ...cohort.notes,
      ...(isUnchecked ? [{ text: "The table has too few of the training genes for a full check of its scale." }] : []),
      ...buildSampleNotes(fittedModel, sampleNames, outputs),
      ...partWarnings,
    ],
    isRescaled: parts.every(({ isRescaled }) => isRescaled),
  };
}
