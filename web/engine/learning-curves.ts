// Learning curves of the primary method and of its best comparator.

import { runInTimeSlice } from "../common/time-slices.ts";
import { ignoreInputError } from "../import/input-error.ts";
import type { Engine, PreparedStudy } from "./engine.ts";
import { getOutcome } from "./outcomes.ts";
import type { TaskOptions } from "./pool.ts";
import { getMethodResult, getPrimaryResult, type MethodResult, type Results } from "./results.ts";
import { createRunner } from "./runner.ts";
import { type PlannedScheme, tryPlanScheme } from "./schemes.ts";
import type { Settings } from "./settings.ts";

const TRAINING_FRACTIONS = [0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9];
const REPEAT_COUNT = 40;
const MIN_TRAINING_SAMPLES = 3;
const MAX_PRIMARY_SECONDS = 30;
const MAX_COMPARATOR_SECONDS = 15;

export interface LearningCurveSet {
  repeatCount: number;
  /** Held-out balanced accuracy or C-index, by the mean number of training samples. */
  curves: { name: string; points: { sampleCount: number; score: number }[] }[];
  /** The names of better comparators that would take too long to fit. */
  skippedMethods: string[];
}

async function planSplits({ core }: Engine, { study }: PreparedStudy, settings: Settings): Promise<PlannedScheme[]> {
  const minClassSize = Math.min(...study.classSizes.slice(getOutcome(study).firstRequiredClass));
  const minClassGroupCount = (minClassSize * study.grouping.groupCount) / study.samples.length;
  const getTrainingSize = (trainingFraction: number) => Math.round(trainingFraction * minClassGroupCount);
  const fractions = TRAINING_FRACTIONS.filter(
    (trainingFraction, i) =>
      getTrainingSize(trainingFraction) >= MIN_TRAINING_SAMPLES &&
      getTrainingSize(trainingFraction) < minClassGroupCount &&
      getTrainingSize(trainingFraction) !== getTrainingSize(TRAINING_FRACTIONS[i + 1]),
  );
  const plans = fractions.map((trainingFraction) =>
    runInTimeSlice(() =>
      tryPlanScheme(core, "split2", study, settings, { repeatCount: REPEAT_COUNT, trainingFraction }),
    ),
  );
  return (await Promise.all(plans)).filter((plan) => plan !== undefined);
}

/**
 * Validates on random splits of increasing size. Undefined if the study is too small, or the primary method too slow.
 */
export async function computeLearningCurves(
  engine: Engine,
  preparedStudy: PreparedStudy,
  settings: Settings,
  results: Results,
  taskOptions: TaskOptions = {},
): Promise<LearningCurveSet | undefined> {
  const splits = await planSplits(engine, preparedStudy, settings);
  const estimateSeconds = ({ key }: MethodResult) => {
    const runner = createRunner(engine, preparedStudy, settings, key);
    return splits.reduce((sum, split) => sum + runner.estimateSeconds(split), 0);
  };
  const primaryMethod = getPrimaryResult(results);
  if (splits.length < 2 || primaryMethod.error || estimateSeconds(primaryMethod) > MAX_PRIMARY_SECONDS)
    return undefined;
  const { comparators = [], differences = [] } = results.comparison ?? {};
  const rankedComparators = [...comparators.keys()]
    .sort((a, b) => differences[b].mean - differences[a].mean)
    .map((i) => getMethodResult(results, comparators[i]));
  const comparator = rankedComparators.find((method) => estimateSeconds(method) <= MAX_COMPARATOR_SECONDS);
  const computeCurve = async ({ key, name }: MethodResult) => {
    const runner = createRunner(engine, preparedStudy, settings, key);
    const points = splits.map(async (split) => {
      // A method can need more training samples than the smallest splits have, as a cutoff for 95% sensitivity does.
      const output = await runner.validate(split, {}, taskOptions).catch(ignoreInputError);
      if (!output) return [];
      const { predictions } = output.validation;
      const sampleCount = Math.round(preparedStudy.study.samples.length - predictions.sample.length / REPEAT_COUNT);
      return [{ sampleCount, score: getOutcome(preparedStudy.study).getComparisonMetric(output.validation) }];
    });
    return { name, points: (await Promise.all(points)).flat() };
  };
  const curves = await Promise.all([primaryMethod, ...(comparator ? [comparator] : [])].map(computeCurve));
  if (curves[0].points.length < 2) return undefined;
  return {
    repeatCount: REPEAT_COUNT,
    curves: curves.filter(({ points }) => points.length > 0),
    skippedMethods: rankedComparators
      .slice(0, comparator ? rankedComparators.indexOf(comparator) : undefined)
      .map(({ name }) => name),
  };
}
