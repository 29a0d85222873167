// The sentences of a methods section on the samples, their outcome and the scale of their values.

import { group } from "d3-array";
import { formatCount, formatExactPercent, formatThousands, joinList, quoteText } from "../common/text.ts";
import { createDesign } from "../engine/design.ts";
import type { Engine } from "../engine/engine.ts";
import type { StudyResults } from "../engine/results.ts";
import { findPreset, isIdentityTransform, TRANSFORM_NAMES } from "../engine/scales.ts";
import type { Design, Preprocessing, ValueSummary } from "../engine/types.ts";
import { getEndpointName } from "../import/setup/endpoint-name.ts";
import type { TableScale } from "../import/setup/findings.ts";
import type { FollowUp } from "../import/setup/follow-up.ts";
import { normaliseSpelling } from "../import/setup/levels.ts";
import type { Study } from "../import/setup/study.ts";
import { formatTime, type TimeUnit } from "../import/setup/times.ts";
import { CITATIONS, type Cite, type Sentences } from "./cited-text.ts";
import { formatNames } from "./method-phrases.ts";
import { formatNumber } from "./numbers.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { formatGeneName } from "./rule-text.ts";
import { formatQuartiles } from "./sample-tables.ts";

function describeEndpoint(followUp: FollowUp): Sentences {
  const { event, time, censoredTime, startDate, eventValues = [], horizon, unit } = followUp;
  const timeColumnsText = censoredTime
    ? `the columns ${quoteText(time)} and ${quoteText(censoredTime)}`
    : `the column ${quoteText(time)}`;
  return [
    `The endpoint was ${getEndpointName(followUp)}.`,
    `Times${unit ? `, in ${unit},` : ""} were taken from ${timeColumnsText}${startDate ? `, counted from ${quoteText(startDate)}` : ""}.`,
    `In the column ${quoteText(event)}, ${joinList(eventValues.map(quoteText), "or")} counted as the event, and any other status as censored.`,
    horizon !== undefined && `The two classes were whether or not the event occurred by ${formatTime(horizon, unit)}.`,
  ];
}

function describeClasses({ classColumn = "", levels, mergedClasses, labels: { names } }: Study): Sentences {
  const getClassName = (level: string) =>
    mergedClasses.findLast(([from]) => normaliseSpelling(from) === normaliseSpelling(level))?.[1] ?? level;
  const listMergedLevels = (name: string) =>
    levels?.names.filter((level) => normaliseSpelling(getClassName(level)) === normaliseSpelling(name)) ?? [];
  const mergeTexts = names.flatMap((name) =>
    [name, ""].includes(String(listMergedLevels(name)))
      ? []
      : [`${joinList(listMergedLevels(name).map(quoteText))} as ${quoteText(name)}`],
  );
  const droppedLevels =
    levels?.names.filter((level) => !names.some((name) => listMergedLevels(name).includes(level))) ?? [];
  return [
    `Classes were taken from the column ${quoteText(classColumn)}.`,
    mergeTexts.length > 0 && `We counted ${mergeTexts.join(", and ")}.`,
    droppedLevels.length > 0 &&
      `The ${droppedLevels.length > 1 ? "values" : "value"} ${formatNames(droppedLevels.map(quoteText))} took no part.`,
  ];
}

/** States the median follow-up of the survival `design`, whose times are in `unit`. */
export function describeFollowUpTime(engine: Engine, design: Design, unit: TimeUnit | undefined, cite: Cite): string {
  const { followUpQuartiles } = engine.core.summariseFollowUp(design);
  const methodText = `by the reverse Kaplan–Meier method${cite(CITATIONS.followUp)}`;
  return followUpQuartiles[1] === null
    ? `Too few patients were censored to estimate the median follow-up ${methodText}.`
    : `The median follow-up ${methodText} was ${formatQuartiles(followUpQuartiles, unit, "interquartile range ")}.`;
}

/** Describes what was read, the outcome, and the samples that were analysed. */
export function describeSamples(engine: Engine, study: Study, cite: Cite): Sentences {
  const { assembly, followUp, exclusions, labels, samples } = study;
  const { decisions, tables } = assembly.plan;
  const describeDecision = (setting: string, opening: string) => {
    const value = decisions.find((decision) => decision.setting === setting)?.value;
    return value && `${opening} ${quoteText(value)}.`;
  };
  const droppedRowCount = tables[0].lines.filter(
    ({ axisName, role }) => axisName === "genes" && role === "left out",
  ).length;
  const labelSizes = getOutcomeText(study).samples.describeLabelSizes(study);
  return [
    describeDecision("object", "The R object was"),
    describeDecision("assay", "Expression was taken from the assay"),
    describeDecision("measure", "Expression was measured as"),
    describeDecision("twoColour", "The normalisation within each two-colour array was"),
    assembly.cohorts &&
      `Genes were matched among ${formatCount(assembly.cohorts.length, "cohort")} by their identifiers or symbols, and only those that all cohorts had were kept.`,
    ...(followUp ? describeEndpoint(followUp) : describeClasses(study)),
    !labels.times &&
      labels.names.length === 2 &&
      `The positive class was ${quoteText(labels.names[study.positiveClass])}.`,
    study.lineUp?.description && `Class names were aligned among the cohorts: ${study.lineUp.description}`,
    exclusions.length > 0 &&
      `Of ${formatCount(assembly.samples.length, "sample")}, we left out ${joinList(exclusions.map(({ reason, count }) => `${formatThousands(count)} ${reason}`))}.`,
    droppedRowCount > 0 && `We removed ${formatCount(droppedRowCount, "row")} from the table beforehand.`,
    `We analysed ${formatCount(assembly.genes.ids.length, "gene")} in ${formatCount(samples.length, "sample")}${labelSizes.length > 0 ? ` (${formatNames(labelSizes)})` : ""}.`,
    labels.times && describeFollowUpTime(engine, createDesign(study), followUp?.unit, cite),
  ];
}

/** Names the transform of each table; undefined unless the tables had different ones. */
function describeUnequalTransforms(tableScales: TableScale[] = []): string | undefined {
  const tablesByTransform = group(tableScales, ({ appliedTransform }) => appliedTransform);
  const clauses = [...tablesByTransform].map(
    ([transform, tables]) =>
      `${transform === "ct" ? "negated cycle thresholds" : TRANSFORM_NAMES[transform]} for ${formatNames(tables.map(({ name }) => quoteText(name)))}`,
  );
  return clauses.length > 1 ? `Each table had its own transform: ${clauses.join("; ")}.` : undefined;
}

/**
 * Describes the transform and the normalisation.
 * @param normalisationSet Names the samples on which a normalisation was fitted: "the training set".
 */
export function describeScaling(
  { assembly: { genes }, findings }: Study,
  preprocessing: Preprocessing,
  cite: Cite,
  normalisationSet: string,
): Sentences {
  const { transform, normalise, floor, ceiling, housekeeping = [] } = preprocessing;
  const preset = findPreset(preprocessing);
  const housekeepingText = `the reference ${housekeeping.length > 1 ? "genes" : "gene"} ${formatNames(housekeeping.map((gene) => formatGeneName(genes, gene)))}`;
  const limits = [
    floor !== undefined && `below ${floor} were raised`,
    ceiling !== undefined && `above ${ceiling} were lowered`,
  ];
  return [
    ...limits.map((limit) => limit && `Values ${limit} to that limit.`),
    !isIdentityTransform(transform) && `Values were transformed as ${TRANSFORM_NAMES[transform]}.`,
    transform === "none" && (describeUnequalTransforms(findings?.tableScales) ?? "Values were not transformed."),
    transform === "ct" && "Values were cycle thresholds.",
    // A preset without a scaling of its own changes only how some methods select genes.
    preset?.scaling && preset.summary.replace(/\.$/, `${cite(preset.citation)}.`),
    {
      none: undefined,
      median: `Each sample was median-centred on a reference sample from ${normalisationSet}.`,
      housekeeping:
        transform === "ct"
          ? `The mean cycle threshold of ${housekeepingText} was subtracted from each sample.`
          : `Each sample was centred on ${housekeepingText}, against a reference sample from ${normalisationSet}.`,
      quantile: `Each sample was given the mean quantiles of ${normalisationSet}.`,
      centre: "Each sample was centred on its median.",
      standardise: "Each sample was standardised.",
    }[normalise],
  ];
}

/** States how many of the expression values of `study` are missing, from their `summary`. */
export function describeMissingCount({ assembly, samples }: Study, { missingCount }: ValueSummary): string {
  const percent = (100 * missingCount) / assembly.genes.ids.length / samples.length;
  return missingCount === 0
    ? "No expression value was missing."
    : `${formatCount(missingCount, "expression value was", "expression values were")} missing (${formatNumber(percent, 2)}%).`;
}

/** Describes the transform, the normalisation and the gene filters of an analysis. */
export function describePreprocessing({ study, results }: StudyResults, cite: Cite): Sentences {
  const { preprocessing, strata } = results;
  const { maxMissing = 1, mostVariable = 1, minFold = 1 } = preprocessing;
  const filters = [
    maxMissing < 1 && `at most ${formatExactPercent(maxMissing)} missing values`,
    minFold > 1 && `a ${minFold}-fold change from the median in a fifth of the samples`,
    mostVariable < 1 && `a variance in the top ${formatExactPercent(mostVariable)}`,
  ].filter((text) => text !== false);
  return [
    ...describeScaling(study, preprocessing, cite, strata ? `its ${strata.kind}` : "the training set"),
    filters.length > 0 && `Genes needed ${joinList(filters)}.`,
  ];
}
