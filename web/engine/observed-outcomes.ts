// Reads the observed outcomes of new samples: from the column that names the model's classes, or from their follow-up.

import { formatCount, formatNameList, joinList, quoteText } from "../common/text.ts";
import type { Assembly } from "../import/assemble/assemble.ts";
import { isSynonym } from "../import/cohorts/class-names.ts";
import type { Note } from "../import/document.ts";
import type { Choices } from "../import/setup/choices.ts";
import { getColumnByName, listColumns } from "../import/setup/columns.ts";
import { getEndpointName } from "../import/setup/endpoint-name.ts";
import { type Endpoint, findEndpoints } from "../import/setup/endpoints.ts";
import { getEndpointKind } from "../import/setup/event-coding.ts";
import { listExclusionNotes } from "../import/setup/exclusions.ts";
import {
  type FollowUp,
  findFollowUpError,
  findRequestedEndpoint,
  HORIZON_CLASSES,
  parseFollowUp,
  STATUSES,
} from "../import/setup/follow-up.ts";
import { computeLevels, findLevelIndex, normaliseSpelling } from "../import/setup/levels.ts";
import { findAutomaticExclusions } from "../import/setup/sample-filter.ts";
import { TIME_UNITS_PER_YEAR } from "../import/setup/times.ts";
import { type FittedModel, isRiskModel } from "./fitted-model.ts";

export interface ObservedOutcomes {
  column?: string;
  /** Each distinct value of `column`, with its class label or −1, and its number of samples. */
  levels: { name: string; label: number; size: number }[];
  /** Each sample's class, or −1. */
  classLabels: number[];
  /** Present if the model was fitted to follow-up, and these samples have a matching endpoint. */
  followUp?: FollowUp;
  /** For a risk model. `classLabels` then holds the event indicators. */
  times?: number[];
  notes: Note[];
}

/** Ignores differences of British and American spelling, plurals and punctuation. */
const toLooseKey = (name: string) =>
  normaliseSpelling(name)
    .replace(/our/g, "or")
    .replace(/[ao]e/g, "e")
    .replace(/(?<=\p{L}{3})s\b/gu, "")
    .replace(/(?<=.)[ _-]+(?=.)/g, "");

function mapColumnToClasses(
  { name, values }: { name: string; values: string[] },
  { classNames, mergedClasses }: FittedModel,
  merge: [string, string][],
  acceptsSynonyms: boolean,
) {
  const classByValue = new Map([...mergedClasses, ...merge].map(([from, to]) => [normaliseSpelling(from), to]));
  const findLabel = (value: string) => {
    const className = classByValue.get(normaliseSpelling(value)) ?? value;
    const [label = -1] = [String, normaliseSpelling, toLooseKey].flatMap((toKey) => {
      const matchingLabels = [...classNames.keys()].filter(
        (classIndex) => toKey(classNames[classIndex]) === toKey(className),
      );
      return matchingLabels.length === 1 ? matchingLabels : [];
    });
    const level = label < 0 ? findLevelIndex(className, classNames) : label;
    const synonymLabels = [...classNames.keys()].filter((classIndex) => isSynonym(className, classNames[classIndex]));
    return level < 0 && acceptsSynonyms && synonymLabels.length === 1 && className === value ? synonymLabels[0] : level;
  };
  const { names, levelIndices, sizes } = computeLevels(values);
  const levels = names.map((level, i) => ({ name: level, label: findLabel(level), size: sizes[i] }));
  return {
    column: name,
    levels,
    classLabels: levelIndices.map((level) => levels[level]?.label ?? -1),
    isMapped: (level: string) => classByValue.has(normaliseSpelling(level)),
  };
}

/** Reads the endpoint that best matches the model's; undefined if the samples have none. */
function readObservedFollowUp(
  assembly: Assembly,
  modelFollowUp: NonNullable<FittedModel["followUp"]>,
  choices: Choices,
): ObservedOutcomes | undefined {
  const [columns, endpoints] = [listColumns(assembly), findEndpoints(assembly.columns)];
  const kind = getEndpointKind(modelFollowUp.event) ?? getEndpointKind(modelFollowUp.time);
  const getKind = ({ event, time }: Endpoint) => getEndpointKind(event) ?? getEndpointKind(time);
  const endpoint =
    findRequestedEndpoint(columns, assembly.columns, choices) ??
    endpoints.find(({ event }) => event === modelFollowUp.event) ??
    endpoints.find((candidate) => getKind(candidate) === kind) ??
    endpoints[0];
  if (!endpoint) return undefined;
  const parseAtHorizon = (horizon?: number) => parseFollowUp(columns, endpoint, { ...choices, horizon });
  const { unit } = parseAtHorizon().followUp;
  const unitRatio =
    unit && modelFollowUp.unit ? TIME_UNITS_PER_YEAR[unit] / TIME_UNITS_PER_YEAR[modelFollowUp.unit] : 1;
  const horizon =
    modelFollowUp.horizon &&
    (choices.horizon ?? Number((modelFollowUp.horizon * unitRatio).toPrecision(unitRatio === 1 ? 17 : 3)));
  const { followUp, outcomes, times, exclusions, notes } = parseAtHorizon(horizon);
  const openQuestion = findFollowUpError(followUp);
  const unmatchedIds = new Set(assembly.unmatchedSamples);
  const exclusionNotes = listExclusionNotes(
    assembly.samples,
    exclusions.map((exclusion, i) => (unmatchedIds.has(assembly.samples[i]) ? undefined : exclusion)),
  );
  const warnings = [
    openQuestion && `${openQuestion.message} The predictions are not scored until that is set.`,
    kind &&
      getKind(endpoint) &&
      getKind(endpoint) !== kind &&
      `The model was fitted to ${getEndpointName(modelFollowUp)}, and this cohort's endpoint is ${getEndpointName(endpoint)}.`,
    horizon &&
      !choices.horizon &&
      !(unit && modelFollowUp.unit) &&
      endpoint.time !== modelFollowUp.time &&
      `The horizon is taken as ${horizon} in ${quoteText(endpoint.time)}. Set it if that has another unit than ${quoteText(modelFollowUp.time)}.`,
  ];
  return {
    levels: [],
    followUp,
    classLabels: assembly.samples.map((_, i) => (horizon ? HORIZON_CLASSES : STATUSES).indexOf(outcomes[i])),
    times: horizon ? undefined : times,
    notes: [...notes, ...exclusionNotes, ...warnings.flatMap((text) => (text ? [{ text, isWarning: true }] : []))],
  };
}

/** The outcome of every sample of `assembly`, in the coding of `fittedModel`. `choices` override the guesses. */
export function readObservedOutcomes(assembly: Assembly, fittedModel: FittedModel, choices: Choices): ObservedOutcomes {
  const isByColumn = choices.classColumn !== undefined && !isRiskModel(fittedModel);
  const observedFollowUp =
    fittedModel.followUp && !isByColumn ? readObservedFollowUp(assembly, fittedModel.followUp, choices) : undefined;
  if (observedFollowUp || !isRiskModel(fittedModel))
    return observedFollowUp ?? readObservedClasses(assembly, fittedModel, choices);
  const text = "No columns of follow-up time and status were found, so the predictions are not scored.";
  return {
    levels: [],
    classLabels: assembly.samples.map(() => -1),
    notes: assembly.unmatchedSamples ? [{ text, isWarning: true }] : [],
  };
}

/** Uses the column that names the most of the model's classes; if tied, that of the sheet that was added last. */
function readObservedClasses(
  assembly: Assembly,
  fittedModel: FittedModel,
  { classColumn, merge = [] }: Choices,
): ObservedOutcomes {
  const { classNames } = fittedModel;
  const countMatchedClasses = (mapping: Pick<ObservedOutcomes, "levels">) =>
    new Set(mapping.levels.flatMap(({ label }) => (label < 0 ? [] : [label]))).size;
  const columns = classColumn ? [getColumnByName(listColumns(assembly), classColumn)] : assembly.columns;
  const [bestMapping] = columns
    .map((column) => mapColumnToClasses(column, fittedModel, merge, assembly.cohorts !== undefined))
    .sort((a, b) => countMatchedClasses(b) - countMatchedClasses(a));
  const unknownLabels = assembly.samples.map(() => -1);
  if (!bestMapping || (!classColumn && countMatchedClasses(bestMapping) === 0)) {
    const text = `No column names the model's classes (${formatNameList(classNames)}), so the predictions are not scored.`;
    return {
      levels: [],
      classLabels: unknownLabels,
      notes: assembly.unmatchedSamples ? [{ text, isWarning: true }] : [],
    };
  }
  const { column, levels, classLabels, isMapped } = bestMapping;
  const unmappedLevels = levels.filter(({ name, label }) => label < 0 && !isMapped(name));
  const absentClasses = classNames.filter((_, classIndex) => !classLabels.includes(classIndex));
  const respeltLevels = levels.filter(
    ({ name, label }) => label >= 0 && normaliseSpelling(name) !== normaliseSpelling(classNames[label]),
  );
  const notes: Note[] = [{ text: `The true classes were taken from the column ${quoteText(column)}.` }];
  if (respeltLevels.length > 0)
    notes.push({
      text: `${joinList(respeltLevels.map(({ name, label }) => `${quoteText(name)} counts as ${classNames[label]}`))}.`,
    });
  if (unmappedLevels.length === 0) return { column, levels, classLabels, notes };

  const unmappedText = `${formatNameList(unmappedLevels.map(({ name }) => name))} ${unmappedLevels.length > 1 ? "are" : "is"} not among the model's classes`;
  const unscoredText = formatCount(
    unmappedLevels.reduce((sum, level) => sum + level.size, 0),
    "sample is",
    "samples are",
  );
  // An accuracy on one class alone would be misleading, so nothing is scored.
  if (absentClasses.length > 0)
    return {
      column,
      levels,
      classLabels: unknownLabels,
      notes: [
        {
          isWarning: true,
          text: `In the column ${quoteText(column)}, ${unmappedText}, and no sample is ${joinList(absentClasses, "or")}. The predictions are not scored until the classes are matched.`,
        },
      ],
    };
  return {
    column,
    levels,
    classLabels,
    notes: [...notes, { isWarning: true, text: `${unmappedText}, so ${unscoredText} not scored.` }],
  };
}

/**
 * Returns `outcomes` without the labels of samples that a study would leave out, such as normal tissue that has its
 * patient's follow-up. They are still predicted.
 */
export function clearIneligibleOutcomes(
  assembly: Assembly,
  outcomes: ObservedOutcomes,
  choices: Choices,
): ObservedOutcomes {
  const columns = listColumns(assembly);
  const labels = {
    values: outcomes.classLabels.map((label) => (label < 0 ? "" : String(label))),
    classColumn: columns.find(({ name }) => name === outcomes.column),
  };
  // A class that the model has is part of the comparison, whatever its name.
  const exclusions = findAutomaticExclusions(assembly, columns, labels, { where: choices.where, classes: [] });
  const clearedIndices = new Set(exclusions.flatMap(({ sampleIndices }) => sampleIndices));
  const notes = exclusions.map(({ sampleIndices, reason }) => ({
    text: `Not scored: ${formatCount(sampleIndices.length, "sample")} ${reason}.`,
  }));
  return {
    ...outcomes,
    classLabels: outcomes.classLabels.map((label, i) => (clearedIndices.has(i) ? -1 : label)),
    notes: [...outcomes.notes, ...notes],
  };
}
