// Tables that say where a model came from, and how new samples were prepared for it.

import { formatCount, joinList, quoteText } from "../common/text.ts";
import type { Cohort } from "../engine/cohort.ts";
import {
  acceptsTypedMoments,
  type FittedModel,
  getHousekeepingGenes,
  ignoresSampleOffset,
  isRiskModel,
} from "../engine/fitted-model.ts";
import type { CohortPrediction } from "../engine/predict.ts";
import { findPreset, TRANSFORM_NAMES } from "../engine/scales.ts";
import { getEndpointName } from "../import/setup/endpoint-name.ts";
import { formatTime } from "../import/setup/times.ts";
import { formatNumber } from "./numbers.ts";
import { formatGeneName } from "./rule-text.ts";
import { isPath, stripDirectories } from "./study-name.ts";
import { capitalise, type TextTable } from "./tables.ts";

const NOT_RECORDED = "Not recorded by the version that saved this model";
const MAX_NAMED_GENES = 10;

function describeEndpoint(followUp: NonNullable<FittedModel["followUp"]>): string {
  const { time, event, unit, horizon, name = getEndpointName(followUp) } = followUp;
  return `${capitalise(name)}${horizon ? `, dichotomised at ${formatTime(horizon, unit)}` : ""}, from the columns ${quoteText(event)} and ${quoteText(time)}${unit && unit !== time ? ` (${unit})` : ""}`;
}

function describeClasses({ classNames, positiveClass }: FittedModel, column?: string): string {
  const positiveText = classNames.length === 2 ? `; ${classNames[positiveClass]} is positive` : "";
  return `${joinList(classNames, "or")}${column ? `, from the column ${quoteText(column)}` : ""}${positiveText}`;
}

function describeTrainingStudy(model: FittedModel): string {
  if (!model.study) return NOT_RECORDED;
  const { name, classSizes } = model.study;
  const sampleCount = classSizes.reduce((sum, size) => sum + size, 0);
  const composition = isRiskModel(model)
    ? formatCount(classSizes[1], "event")
    : joinList(classSizes.map((size, label) => `${size} ${model.classNames[label]}`));
  return `${isPath(name) ? stripDirectories(name) : name}: ${formatCount(sampleCount, "sample")} (${composition})`;
}

function describeNormalisation(model: FittedModel): string {
  const genes = getHousekeepingGenes(model);
  const geneText =
    genes.length > MAX_NAMED_GENES
      ? formatCount(genes.length, "reference gene")
      : joinList(genes.map((gene) => formatGeneName(model.genes, gene)));
  const sampleText = {
    none: findPreset(model.preprocessing)?.standardisesArrays ? "Each sample standardised" : "None",
    median: "To a reference sample, by the median difference",
    housekeeping: `By ${geneText}`,
    quantile: "Quantile normalisation",
    centre: "Each sample centred on its median",
    standardise: "Each sample standardised",
  }[model.preprocessing.normalise];
  if (!model.standardisation)
    return sampleText === "None" && ignoresSampleOffset(model.model)
      ? "None is needed: a constant that is added to a whole sample cancels in the score"
      : sampleText;
  const { kind, names } = model.standardisation;
  const strataText = `standardised within each ${kind} (${joinList(names)})`;
  return sampleText === "None" ? `Each gene ${strataText}` : `${sampleText}; then each gene ${strataText}`;
}

function describeTransform({
  preprocessing: { transform, floor, ceiling },
  standardisation,
  codes,
}: FittedModel): string {
  const phrases = [
    standardisation && !standardisation.scale && transform === "none" ? "each table's own" : TRANSFORM_NAMES[transform],
    floor !== undefined && `floor ${floor}`,
    ceiling !== undefined && `ceiling ${ceiling}`,
    codes.lastCycle !== undefined && `undetermined values set to ${codes.lastCycle}`,
    codes.areZerosMissing && "zeros taken as missing",
  ];
  return phrases.filter(Boolean).join("; ");
}

/** Builds the table of a model's training study, endpoint and preprocessing. */
export const buildTrainingTable = (model: FittedModel): TextTable => ({
  header: ["Item", "In training"],
  rows: [
    ["Study", describeTrainingStudy(model)],
    ["Endpoint", model.followUp ? describeEndpoint(model.followUp) : describeClasses(model, model.study?.classColumn)],
    ["Transform", describeTransform(model)],
    ["Normalisation", describeNormalisation(model)],
  ],
});

/** Builds the table of each new cohort's file, endpoint and preprocessing. */
export function buildNewCohortTable({ parts }: CohortPrediction, cohort: Cohort): TextTable {
  const { followUp, column } = cohort.observedOutcomes;
  const endpoint = followUp ? describeEndpoint(followUp) : column ? `The column ${quoteText(column)}` : "None";
  return {
    header: ["Cohort", "Samples", "Endpoint", "Transform", "Adjustment"],
    rows: parts.map(({ name, transform, isRescaled, standardisedBy }, i) => [
      name ?? stripDirectories(cohort.assembly.name),
      String(cohort.parts[i].positions.length),
      endpoint,
      TRANSFORM_NAMES[transform],
      standardisedBy
        ? { cohort: "Standardised by itself", laboratory: "Standardised by the given mean and SD" }[standardisedBy]
        : isRescaled
          ? "Rescaled to the training mean and SD"
          : "None",
    ]),
  };
}

/** Builds the table of the means and standard deviations by which each new cohort was standardised; may have no rows. */
export function buildMomentsTable({ parts }: CohortPrediction, model: FittedModel): TextTable {
  const { genes } = model;
  const standardisedParts = parts.filter(
    ({ standardisedBy, obstacle }) => acceptsTypedMoments(model) && standardisedBy === "cohort" && !obstacle,
  );
  const formatCohortCell = (text = "") => (parts.length > 1 ? [text] : []);
  return {
    header: [...formatCohortCell("Cohort"), "Gene", "Mean", "SD", "Scale"],
    rows: standardisedParts.flatMap(({ name, distributions, transform }) =>
      distributions.map(({ gene, mean, standardDeviation }) => [
        ...formatCohortCell(name),
        formatGeneName(genes, gene),
        formatNumber(mean, 6),
        formatNumber(standardDeviation, 5),
        TRANSFORM_NAMES[transform],
      ]),
    ),
    note: "With these, the same laboratory can predict later samples one at a time.",
  };
}
