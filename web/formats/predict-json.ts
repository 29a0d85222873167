// The output of `monogene predict --json`.

import { FAILURE_REASONS } from "../engine/failed-samples.ts";
import type { FittedModel } from "../engine/fitted-model.ts";
import type { CohortPrediction } from "../engine/predict.ts";
import type { Estimate } from "../engine/types.ts";
import { buildExternalVerdict, describeModelScore } from "../export/external-validation.ts";
import { listPredictionNotes } from "../export/prediction-text.ts";
import { describeScaleShift } from "../export/scale-shift-text.ts";
import { getCohortTimePoint } from "../export/survival-text.ts";
import { toSurvivalJson } from "./estimate-json.ts";
import { toScoreJson } from "./evaluate-json.ts";
import type { IntervalJson, PredictJson, SamplePredictionJson } from "./json-types.ts";

/** Unlike `toIntervalJson`, keeps null bounds. */
const toBoundsJson = (estimate?: Estimate): IntervalJson | undefined =>
  estimate && { low: estimate.low, high: estimate.high };

/** Converts the `prediction` that `model` made on new samples to the output of `monogene predict --json`. */
export function toPredictJson(prediction: CohortPrediction, model: FittedModel): PredictJson {
  const recall = model.classNames.length === 2 ? prediction.performance?.recall : undefined;
  const [sensitivity, specificity] = [recall?.[model.positiveClass], recall?.[1 - model.positiveClass]];
  const score = describeModelScore(prediction, model);
  const verdict = buildExternalVerdict(prediction, model);
  return {
    method: { id: model.method.id, name: model.method.name },
    classes: model.classNames,
    predictions: prediction.samplePredictions.map(
      (row, sampleIndex): SamplePredictionJson => ({
        isTraining: row.isTraining,
        followUp: row.followUp && { time: row.followUp.time, isEvent: row.followUp.isEvent },
        score: row.score,
        formulaValue: row.formulaValue,
        probability: row.probability,
        values: prediction.values.map((geneValues) => geneValues[sampleIndex]),
        sample: row.sample,
        predicted: model.classNames[row.predicted ?? -1] ?? null,
        withheld: row.isWithheld,
        failure: row.failure && FAILURE_REASONS[row.failure].summary,
        cohort: prediction.parts[row.partIndex].name,
        truth: model.classNames[row.observedClass ?? -1],
      }),
    ),
    shift: describeScaleShift(prediction, model),
    correct: prediction.metrics?.correctCount,
    total: prediction.metrics?.totalCount,
    balancedAccuracy: prediction.metrics?.balancedAccuracy,
    ...(score && toScoreJson(score)),
    // On its own training samples, a regression would flatter the model.
    ...(!verdict && { regression: undefined }),
    independentUnits: prediction.grouping?.groupCount,
    sensitivity: sensitivity?.value,
    sensitivityInterval: toBoundsJson(sensitivity),
    specificity: specificity?.value,
    specificityInterval: toBoundsJson(specificity),
    accuracy: prediction.performance?.accuracy.value,
    accuracyInterval: toBoundsJson(prediction.performance?.accuracy),
    ...(prediction.survivalPerformance &&
      toSurvivalJson(prediction.survivalPerformance, getCohortTimePoint(prediction).time)),
    verdict: verdict && {
      gene: verdict.geneVerdict,
      cut: verdict.cutoffVerdict,
      headline: verdict.headline,
      sentences: verdict.sentences,
    },
    isRescaled: prediction.isRescaled,
    confusion: prediction.metrics?.confusion,
    notes: listPredictionNotes(prediction, model).map((note) => note.text),
  };
}
