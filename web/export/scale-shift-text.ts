// Text on the scale of new samples: how it differs from the training scale, and what was done about that.

import { formatCount, joinList } from "../common/text.ts";
import type { CohortPart } from "../engine/cohort-parts.ts";
import type { ScaleShift } from "../engine/cohort-scale.ts";
import type { FittedModel } from "../engine/fitted-model.ts";
import type { CohortPrediction } from "../engine/predict.ts";
import { MIN_SAMPLES_TO_RESCALE, type PartScaling } from "../engine/predict-part.ts";
import { isIdentityTransform, isLogged, SCALES, TRANSFORM_NAMES } from "../engine/scales.ts";
import type { Note } from "../import/document.ts";
import { formatNumber, formatPercent } from "./numbers.ts";

/** A cohort is from the training platform if more than this fraction of the genes match by id. */
const MIN_SAME_PLATFORM_FRACTION = 0.95;

/** A larger difference in the fraction of a class moves a cohort's mean enough to matter. */
const MAX_MIX_DIFFERENCE = 0.2;

const OFF_SCALE_NOTE =
  "These samples are on another scale. The model allows for that, but another laboratory can still shift single genes: check the predictions on some samples of known class.";

function describeShiftCause(scaleShift: ScaleShift, sampleCount: number, fittedModel: FittedModel): string {
  if (scaleShift.cause === "kind")
    return scaleShift.scale === "ct" ? "they are cycle thresholds" : "they are not cycle thresholds";
  if (scaleShift.cause === "depth") return "the table has too few genes to give counts per million";
  if (!scaleShift.hasEnoughGenes) return "most of their values lie outside the training range";
  if (scaleShift.suggestedTransform)
    return isLogged(scaleShift.scale)
      ? "they appear to be log-transformed, and the training table was not"
      : `they look like ${SCALES[scaleShift.scale].name}, and the training table held logarithms`;
  if (scaleShift.sampleCount < sampleCount)
    return "their overall level or dispersion lies outside the range of the training samples";
  if (scaleShift.cause === "spread")
    return `their interquartile range is ${formatNumber(scaleShift.iqrRatio, 2)} times as large`;
  const offset = scaleShift.offset ?? 0;
  const { transform } = fittedModel.preprocessing;
  if (isIdentityTransform(transform))
    return `their values are about ${formatNumber(Math.abs(offset), 2)} ${offset > 0 ? "higher" : "lower"}`;
  return `their values are about ${formatNumber((transform === "log10" ? 10 : 2) ** Math.abs(offset), 2)} times ${offset > 0 ? "higher" : "lower"}`;
}

/** Describes what makes the predictions of `part` invalid or doubtful; undefined if nothing does. */
function describePartProblem(part: PartScaling, isWithheld: boolean, fittedModel: FittedModel): string | undefined {
  const { scaleShift, obstacle, sampleCount } = part;
  const consequence = isWithheld ? "so their predictions are withheld" : "so their predictions are unreliable";
  if (obstacle === "tooFewSamples")
    return `This model needs each gene's mean and standard deviation in your laboratory. Estimating them takes at least ${MIN_SAMPLES_TO_RESCALE} samples, so with only ${sampleCount} the ${sampleCount === 1 ? "prediction is" : "predictions are"} withheld.`;
  if (obstacle === "oneClass")
    return `These samples are all of one class. Centring them on their own mean would put about half on each side of the cut-off, ${consequence}.`;
  if (obstacle === "implausibleMoments")
    return `Some samples lie many standard deviations from the means that you gave, which must be on the same scale (${TRANSFORM_NAMES[part.transform]}), ${consequence}.`;
  if (!scaleShift) return part.isOffScale ? OFF_SCALE_NOTE : undefined;
  return `${scaleShift.sampleCount} of ${formatCount(sampleCount, "sample")} ${scaleShift.sampleCount === 1 ? "is" : "are"} on another scale than the training samples: ${describeShiftCause(scaleShift, sampleCount, fittedModel)}. This model depends on the scale, ${consequence}.`;
}

/** Describes how the parts were rescaled or standardised; undefined if none was. */
function describeAdjustment(parts: PartScaling[]): string | undefined {
  const validParts = parts.filter(({ scaleShift, obstacle }) => !scaleShift && !obstacle);
  const scope = parts.length > 1 ? "each cohort by itself" : "these samples";
  const assumption =
    "That assumes a mix of outcomes like the training study's, and each prediction then depends on the other samples.";
  if (validParts.some(({ standardisedBy }) => standardisedBy === "laboratory"))
    return "Each gene was standardised by the mean and standard deviation that you gave.";
  if (validParts.some(({ standardisedBy }) => standardisedBy === "cohort"))
    return `Each gene was standardised across ${scope}, without the outcomes. ${assumption}`;
  return validParts.some(({ isRescaled }) => isRescaled)
    ? `Each of the model's genes was given its training mean and standard deviation across ${scope}, without the outcomes. ${assumption}`
    : undefined;
}

/** Describes how each part's scale differs from the training scale, and any rescaling; otherwise undefined. */
export function describeScaleShift({ parts, samplePredictions }: CohortPrediction, fittedModel: FittedModel) {
  const withheldParts = new Set(
    samplePredictions.flatMap(({ isWithheld, partIndex }) => (isWithheld ? [partIndex] : [])),
  );
  const namesByProblem = new Map<string, string[]>();
  parts.forEach((part, partIndex) => {
    const problem = describePartProblem(part, withheldParts.has(partIndex), fittedModel);
    if (problem)
      namesByProblem.set(problem, [...(namesByProblem.get(problem) ?? []), ...(part.name ? [part.name] : [])]);
  });
  const problems = [...namesByProblem].map(([problem, names]) =>
    names.length > 0 ? `${joinList(names)}: ${problem}` : problem,
  );
  return [...problems, describeAdjustment(parts)].filter(Boolean).join(" ") || undefined;
}

/** Warns of each part that was centred on its own mean, although its mix of classes is unlike the training study's. */
export function listClassMixWarnings(
  { parts, samplePredictions }: CohortPrediction,
  { study, classNames, positiveClass }: FittedModel,
): Note[] {
  if (!study || classNames.length !== 2) return [];
  const trainingFraction = study.classSizes[positiveClass] / (study.classSizes[0] + study.classSizes[1]);
  return parts.flatMap(({ name, obstacle, scaleShift, isRescaled, standardisedBy, sampleCount }, i) => {
    const labels = samplePredictions.flatMap(({ partIndex, observedClass }) =>
      partIndex === i ? (observedClass ?? []) : [],
    );
    const fraction = labels.filter((label) => label === positiveClass).length / labels.length;
    const isCentred = !obstacle && !scaleShift && (isRescaled || standardisedBy === "cohort");
    if (!isCentred || 2 * labels.length < sampleCount || !(Math.abs(fraction - trainingFraction) > MAX_MIX_DIFFERENCE))
      return [];
    const missedClass = classNames[fraction > trainingFraction ? positiveClass : 1 - positiveClass];
    const text = `${formatPercent(fraction)} of ${name ? `the samples of ${name}` : "these samples"} are ${classNames[positiveClass]}, against ${formatPercent(trainingFraction)} in training. That moves their mean, so the cut-off is likely to misclassify more samples of ${missedClass}. The AUC is not affected.`;
    return [{ text, isWarning: true }];
  });
}

/** Warns of each table that was taken to hold cycle thresholds only because of its range. */
export const listCycleGuessWarnings = ({ parts }: CohortPrediction): Note[] =>
  parts
    .filter(({ isCycleGuess }) => isCycleGuess)
    .map(({ name }) => ({
      isWarning: true,
      text: `The values${name ? ` of ${name}` : ""} lie in the range of cycle thresholds, and were read as such: a lower value means higher expression. If they are log expression values, set their scale.`,
    }));

/**
 * Returns the simplest normalisation that would remove the scale shift of `part`, or undefined. None applies across
 * platforms, since different probes shift each gene by a different amount.
 */
export function suggestNormalisation(
  { scaleShift }: PartScaling,
  { preprocessing: { normalise } }: FittedModel,
  { matches }: CohortPart,
) {
  const suggestion = scaleShift?.cause === "spread" ? "quantile" : "median";
  const isSamePlatform =
    matches.filter(({ matchedBy }) => matchedBy === "id").length > MIN_SAME_PLATFORM_FRACTION * matches.length;
  return scaleShift &&
    ["level", "spread"].includes(scaleShift.cause) &&
    !scaleShift.suggestedTransform &&
    isSamePlatform &&
    normalise !== suggestion &&
    normalise !== "quantile" &&
    scaleShift.hasEnoughGenes
    ? suggestion
    : undefined;
}
