// Text and tables of the predictions for new samples.

import { formatCount, formatNameList, joinList } from "../common/text.ts";
import { getFormulaScale } from "../engine/cutoff-rounding.ts";
import { FAILURE_REASONS } from "../engine/failed-samples.ts";
import { type FittedModel, isRiskModel } from "../engine/fitted-model.ts";
import { type CohortPrediction, type SamplePrediction, selectLabelledPredictions } from "../engine/predict.ts";
import { MIN_SAMPLES_TO_RESCALE } from "../engine/predict-part.ts";
import { getModelGenes, listCutoffs, listSubmodels } from "../engine/saved-model.ts";
import { MAX_DIGITS, roundValue } from "../engine/scales.ts";
import type { Note } from "../import/document.ts";
import { describeConfoundedRules, VOTING_NOTE } from "./class-pairs.ts";
import { getModelVocabulary, type ModelFile } from "./model-description.ts";
import { formatNumber, formatPercent, formatProbability } from "./numbers.ts";
import { getModelOutcomeText } from "./outcomes/registry.ts";
import { describeCombination, describeHorizonClasses } from "./rule-notes.ts";
import { formatGeneName } from "./rule-text.ts";
import { listClassMixWarnings, listCycleGuessWarnings } from "./scale-shift-text.ts";
import type { TextTable } from "./tables.ts";
import { CHANCE_WARNING } from "./verdict.ts";

const VALUE_DIGITS = [4, 5, 6, 8, 10];

export const FORMULA_VALUE_HEADING = "Formula score";

/** Formats the `value` of the formula of `model`, with enough digits to lie on its own side of the cutoff. */
export function formatFormulaValue(value: number | undefined, model: FittedModel): string {
  const cutoff = getFormulaScale(model.model, isRiskModel(model))?.cutoff;
  if (value === undefined || cutoff === undefined) return formatNumber(null);
  const isOnOwnSide = (digits: number) => Number(value.toPrecision(digits)) <= cutoff === value <= cutoff;
  return formatNumber(value, VALUE_DIGITS.find(isOnOwnSide) ?? MAX_DIGITS);
}

/** Formats the predicted class of a sample, or why it has none. */
export const formatPrediction = ({ predicted, isWithheld, failure }: SamplePrediction, classes: string[]) =>
  isWithheld
    ? "withheld"
    : (classes[predicted ?? -1] ?? `no prediction${failure ? ` (${FAILURE_REASONS[failure].summary})` : ""}`);

/** Describes the accuracy on the labelled new samples against the majority-class baseline; undefined without labels. */
export function describeAccuracy({ metrics, samplePredictions }: CohortPrediction): string | undefined {
  if (!metrics) return undefined;
  const { correctCount, totalCount, accuracy, balancedAccuracy, baselineAccuracy, recall } = metrics;
  const unscoredCount = samplePredictions.length - totalCount;
  const undecidedCount = selectLabelledPredictions(samplePredictions).filter(
    ({ predicted, isWithheld }) => predicted === undefined && !isWithheld,
  ).length;
  return [
    `${correctCount} of ${totalCount} correct (${formatPercent(accuracy)}${recall.includes(null) ? "" : `; balanced accuracy ${formatPercent(balancedAccuracy)}`}).`,
    selectLabelledPredictions(samplePredictions).every(({ isTraining }) => isTraining) &&
      "The model was fitted to these same samples, so this is not a validation.",
    unscoredCount > 0 && `${formatCount(unscoredCount, "other sample is", "other samples are")} not scored.`,
    undecidedCount > 0 && `That counts ${formatCount(undecidedCount, "sample")} without a prediction as incorrect.`,
    `Predicting the majority class gives ${formatPercent(baselineAccuracy)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Explains the predictions that disagree with their own probability; undefined if none does. */
export function explainProbabilities(
  { samplePredictions }: CohortPrediction,
  { classNames, positiveClass, plattScaling, study }: FittedModel,
) {
  const [disagreement] = [positiveClass, 1 - positiveClass].flatMap((label) => {
    const probabilities = samplePredictions.flatMap(({ predicted, probability }) =>
      predicted === label ? (probability ?? []) : [],
    );
    const count = probabilities.filter((probability) =>
      label === positiveClass ? probability < 0.495 : probability > 0.505,
    ).length;
    return count > 0 ? [{ label, count, totalCount: probabilities.length }] : [];
  });
  if (!disagreement || !plattScaling) return undefined;
  const { label, count, totalCount } = disagreement;
  const positiveName = classNames[positiveClass];
  const cutoffProbability = 1 / (1 + Math.exp(positiveClass === 1 ? -plattScaling.intercept : plattScaling.intercept));
  const prevalenceText = study
    ? `, in samples of which ${formatPercent(study.classSizes[positiveClass] / (study.classSizes[0] + study.classSizes[1]))} were ${positiveName}`
    : "";
  const subject = totalCount > 1 ? `${count} of ${totalCount} samples` : "The sample";
  const cause =
    plattScaling.slope > 0
      ? `The cut-off is not placed at 50%: in the training study's cross-validation it corresponded to ${formatProbability(cutoffProbability)}${prevalenceText}. The prediction follows the cut-off, not the probability.`
      : "The score did not separate the classes in the training study's cross-validation, so every sample gets the same probability.";
  return `${subject} predicted as ${classNames[label]} ${count > 1 ? "have" : "has"} a probability of ${positiveName} ${label === positiveClass ? "under" : "over"} 50%. ${cause}`;
}

/** Returns the prediction's notes, plus those on training samples and on probabilities that need explaining. */
export function listPredictionNotes(prediction: CohortPrediction, model: FittedModel): Note[] {
  const trainingSampleIds = prediction.samplePredictions
    .filter(({ isTraining }) => isTraining)
    .map(({ sample }) => sample);
  const trainingText = `${formatCount(trainingSampleIds.length, "sample was", "samples were")} among the model's training samples (${formatNameList(trainingSampleIds, 3)}), and so cannot validate it.`;
  const probabilityText = explainProbabilities(prediction, model);
  return [
    ...(probabilityText ? [{ text: probabilityText }] : []),
    ...prediction.notes,
    ...listCycleGuessWarnings(prediction),
    ...listClassMixWarnings(prediction, model),
    ...(trainingSampleIds.length > 0 ? [{ isWarning: true, text: trainingText }] : []),
  ];
}

/** Describes the validated performance that `model` records; "" if it records none. */
export function describeValidatedMetrics(model: ModelFile): string {
  const { validatedMetrics, isUnproven } = model;
  if (validatedMetrics.length === 0) return "";
  const { metric, terms } = getModelOutcomeText(model);
  const estimates = joinList(
    validatedMetrics.map(
      (metrics) =>
        `${metric.format("accuracy" in metrics ? metrics.accuracy : metrics.concordance)} by ${metrics.validation}`,
    ),
  );
  return `In the training study, its ${metric.shortName}${model.followUp ? ` for ${terms.outcome}` : ""} was ${estimates}.${isUnproven ? ` ${CHANCE_WARNING}` : ""}`;
}

/** Says what applying `model` takes beyond its statements: a vote, a horizon or a standardisation; "" if nothing. */
export function describeModelUsage(fittedModel: FittedModel): string {
  const { model, standardisation, classNames, study, positiveClass, followUp } = fittedModel;
  const mixText =
    study && classNames.length === 2 && !isRiskModel({ followUp })
      ? `about ${formatPercent(study.classSizes[positiveClass] / (study.classSizes[0] + study.classSizes[1]))} ${classNames[positiveClass]}, as in training`
      : "a mix of patients like the training study's";
  return [
    describeCombination(model),
    describeHorizonClasses(followUp),
    listSubmodels(model, []).length > 1 && VOTING_NOTE,
    describeConfoundedRules(fittedModel),
    standardisation &&
      `Each gene is converted to (value − mean) / SD, on a log scale. The mean and SD come from the new cohort itself, or from your laboratory's reference samples: at least ${MIN_SAMPLES_TO_RESCALE}, with ${mixText}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Builds a table with a row per new sample: prediction, observed outcome, gene values, score and probability. */
export function buildPredictionTable(prediction: CohortPrediction, model: FittedModel): TextTable {
  const { samplePredictions, values, parts } = prediction;
  const isRescaled = parts.some((part) => part.isRescaled);
  const observedColumns = getModelOutcomeText(model).external.listObservedColumns(prediction, model);
  const { classNames, positiveClass } = model;
  const { genes, units } = getModelVocabulary(model);
  const modelGenes = getModelGenes(model.model);
  const cutoffs = listCutoffs(model.model);
  // A value gets more digits where rounding would print it on the other side of a cutoff.
  const formatGeneValue = (value: number | null, gene: number) => {
    if (value === null) return formatNumber(null);
    const isOnOwnSide = (digits: number) =>
      cutoffs.every(
        (entry) => entry.gene !== gene || roundValue(value, units, digits) <= entry.cutoff === value <= entry.cutoff,
      );
    return formatNumber(units.toDisplay(value), VALUE_DIGITS.find(isOnOwnSide) ?? MAX_DIGITS);
  };
  type Column = [
    heading: string,
    isShown: unknown,
    renderCell: (samplePrediction: SamplePrediction, sample: number) => string,
  ];
  const hasField = (field: keyof SamplePrediction) =>
    samplePredictions.some((samplePrediction) => samplePrediction[field] !== undefined);
  const allColumns: Column[] = [
    ["Sample", true, ({ sample, isTraining }) => (isTraining ? `${sample} (training)` : sample)],
    ["Cohort", parts.length > 1, ({ partIndex }) => parts[partIndex].name ?? ""],
    ["Prediction", true, (samplePrediction) => formatPrediction(samplePrediction, classNames)],
    ...observedColumns.map(({ heading, formatCell }): Column => [heading, true, (_, sample) => formatCell(sample)]),
    ...values.map(
      (geneValues, i): Column => [
        formatGeneName(genes, modelGenes[i]) +
          (isRescaled
            ? ", rescaled"
            : model.standardisation
              ? `,${units.suffix}`
              : units.isCycleThreshold
                ? `, ${units.name.split(" (")[0]}`
                : units.suffix),
        true,
        (_, sample) => formatGeneValue(geneValues[sample], modelGenes[i]),
      ],
    ),
    [
      FORMULA_VALUE_HEADING + (isRescaled ? ", rescaled" : ""),
      hasField("formulaValue"),
      ({ formulaValue }) => formatFormulaValue(formulaValue, model),
    ],
    // Beside a formula's value or a lone gene's, the decision score would be a second figure on another scale.
    [
      "Score",
      hasField("score") && !hasField("formulaValue") && values.length !== 1,
      ({ score }) => formatNumber(score),
    ],
    [
      `Probability of ${classNames[positiveClass]}`,
      hasField("probability"),
      (samplePrediction) => formatProbability(samplePrediction.probability),
    ],
  ];
  const columns = allColumns.filter(([, isShown]) => isShown);
  return {
    header: columns.map(([heading]) => heading),
    rows: samplePredictions.map((samplePrediction, sample) =>
      columns.map(([, , renderCell]) => renderCell(samplePrediction, sample)),
    ),
  };
}
