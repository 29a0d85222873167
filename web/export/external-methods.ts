// The methods section for a saved model that was applied to new samples.

import { rollup } from "d3-array";
import { version } from "../../package.json";
import { formatCount, joinList } from "../common/text.ts";
import type { Engine } from "../engine/engine.ts";
import { type CohortPrediction, selectLabelledPredictions } from "../engine/predict.ts";
import { getEndpointName } from "../import/setup/endpoint-name.ts";
import { formatTime } from "../import/setup/times.ts";
import { buildCitedText, type Cite, type Sentences } from "./cited-text.ts";
import { describeFollowUpTime } from "./data-methods.ts";
import { buildExternalVerdict } from "./external-validation.ts";
import type { ModelFile } from "./model-description.ts";
import { describeHorizonClasses } from "./rule-notes.ts";
import { createSubsetDesign } from "./sample-tables.ts";
import { describeIndependentUnits } from "./score-evaluation.ts";
import { describeDiscrimination, describeRegression } from "./score-methods.ts";

function describeApplication({ parts, samplePredictions }: CohortPrediction, model: ModelFile): Sentences {
  const scope = parts.length > 1 ? "each cohort" : "the new samples";
  return [
    `The model (${model.method.name}) had been fitted by ${model.generator}, and was applied to ${formatCount(samplePredictions.length, "sample")} without refitting.`,
    parts.some(({ standardisedBy }) => standardisedBy === "cohort") &&
      `Each gene was first standardised within ${scope}, without using the outcome.`,
    parts.some(({ standardisedBy }) => standardisedBy === "laboratory") &&
      "Each gene was first standardised by a given mean and standard deviation.",
    parts.some(({ isRescaled, standardisedBy }) => isRescaled && !standardisedBy) &&
      `The model's genes were first rescaled to their training means and standard deviations within ${scope}, without using the outcome.`,
  ];
}

function describeScoredSamples(engine: Engine, prediction: CohortPrediction, model: ModelFile, cite: Cite): Sentences {
  const { samplePredictions, endpoint, unit, grouping } = prediction;
  const scoredPredictions = selectLabelledPredictions(samplePredictions);
  if (scoredPredictions.length === 0) return ["No sample with a known outcome could be scored."];
  const followUps = scoredPredictions.flatMap(({ followUp }) => followUp ?? []);
  const eventIndicators = followUps.map(({ isEvent }) => Number(isEvent));
  const countScored = (predicate: (row: (typeof scoredPredictions)[number]) => boolean) =>
    scoredPredictions.filter(predicate).length;
  const withheldCount = countScored(({ isWithheld }) => isWithheld);
  const undecidedCount = countScored(({ isWithheld, predicted }) => !isWithheld && predicted === undefined);
  const isApparent = scoredPredictions.some(({ isTraining }) => isTraining);
  const scoredSet = new Set<unknown>(scoredPredictions);
  const { horizon, unit: horizonUnit } = model.followUp ?? {};
  const omittedCountByReason = rollup(
    samplePredictions.filter((row) => !scoredSet.has(row)),
    ({ length }) => length,
    ({ observedClass, followUp, isTraining }) => {
      if (observedClass === undefined && !followUp)
        return `without a known outcome${horizon ? ` at ${formatTime(horizon, horizonUnit)}` : ""}`;
      return isTraining && !isApparent ? "that had been used in training" : "whose measurement had failed";
    },
  );
  const design = createSubsetDesign(
    eventIndicators,
    followUps.map(({ time }) => time),
  );
  return [
    `Performance was assessed in ${formatCount(scoredPredictions.length, "sample")}${isApparent ? " that had been used in training, so the estimates are optimistic and do not validate the model" : ""}.`,
    omittedCountByReason.size > 0 &&
      `We left out ${joinList([...omittedCountByReason].map(([reason, count]) => `${formatCount(count, "sample")} ${reason}`))}.`,
    describeHorizonClasses(model.followUp),
    followUps.length > 0 &&
      `The endpoint was ${getEndpointName(endpoint)}, with ${formatCount(eventIndicators.filter(Boolean).length, "event")}.`,
    followUps.length > 0 && describeFollowUpTime(engine, design, unit, cite),
    grouping && describeIndependentUnits(grouping)?.replace(" count as", " counted as"),
    withheldCount > 0 &&
      `The predictions of ${formatCount(withheldCount, "sample")} were withheld, because the scale of the values was in doubt.`,
    undecidedCount > 0 &&
      `The model made no prediction for ${formatCount(undecidedCount, "sample")}, which counted ${followUps.length > 0 ? "in neither risk group" : "as incorrect"}.`,
  ];
}

/** Builds the methods section of the `prediction` that `model` made for new samples. */
export function buildExternalMethodsText(engine: Engine, prediction: CohortPrediction, model: ModelFile) {
  const score = buildExternalVerdict(prediction, model)?.score;
  const { performance, survivalPerformance } = prediction;
  return buildCitedText((cite) => ({
    Model: describeApplication(prediction, model),
    Samples: describeScoredSamples(engine, prediction, model, cite),
    "Statistical analysis": [
      ...(score ? describeDiscrimination(score, cite) : []),
      performance &&
        "The proportions of correct predictions had Clopper–Pearson intervals, at the number of independent samples.",
      survivalPerformance?.curves.some((curve) => curve.length > 0) &&
        "The predicted risk groups were compared by Kaplan–Meier curves, the log-rank test and the hazard ratio of a Cox regression.",
      ...(score ? describeRegression(score, cite) : []),
    ],
    Software: [`The predictions and their analysis used Monogene ${version}.`],
  }));
}
