// Strata: the cohorts or batches within which genes are standardised and labels are permuted.

import { formatCount, formatNameList, quoteText } from "../../common/text.ts";
import type { Column } from "../assemble/assemble.ts";
import { SOURCE_COLUMN } from "../assemble/axes.ts";
import { COHORT_COLUMN, deriveCohortNames, qualifyByCohort } from "../cohorts/cohort-names.ts";
import { getCandidateSources } from "../groups/grouping.ts";
import { countLevelSizes, crossLevels, indexKeys } from "../groups/partitions.ts";
import { InputError } from "../input-error.ts";
import {
  extractInnerName,
  hasClassWord,
  hasProcessWord,
  isBatchHeading,
  isBatchValue,
  isCohortHeading,
  isCohortValue,
  isSampleAnnotationHeading,
  isSiteHeading,
  isTissueHeading,
} from "../names.ts";
import { isSexColumn } from "./classes.ts";
import { getColumnByName, isDerivedColumn, isShortenedNameColumn } from "./columns.ts";
import { omitSamples } from "./findings.ts";
import { computeLevels, indexValues } from "./levels.ts";
import type { Labels, Study } from "./study.ts";

export interface Strata {
  kind: "cohort" | "batch";
  /** The column that holds each sample's stratum; several, joined by "and", if batches divide the cohorts. */
  column: string;
  /** At least two, in order of first appearance. */
  names: string[];
  /** For each of the study's samples, an index into `names`. */
  stratumIndices: number[];
}

/** A column's levels as strata. A sample without a value has the index −1. */
export interface StrataCandidate extends Strata {
  /** Whether the heading or the values say that it holds cohorts or batches. */
  isNamed: boolean;
  /** What the heading of an unnamed column describes, if that can be told: the laboratory's process, or the patient or tissue. */
  headingKind?: "technical" | "biological";
  /** Whether it says which table a sample came from. */
  isSource: boolean;
}

/** Samples without a batch could be of any, so up to this fraction are left out. More are a stratum of their own. */
const MAX_OMITTED_FRACTION = 0.2;
const UNKNOWN_STRATUM = "not given";
/** A column that nothing names as a batch needs levels of this mean size. Smaller ones may be subjects. */
const MIN_UNNAMED_LEVEL_SIZE = 8;
const MAX_CANDIDATE_COUNT = 24;

function getHeadingKind(heading: string): StrataCandidate["headingKind"] {
  if (hasProcessWord(heading)) return "technical";
  const isBiological = [isSampleAnnotationHeading, hasClassWord, isTissueHeading].some((isMatch) => isMatch(heading));
  return isBiological ? "biological" : undefined;
}

function toCandidate({ assembly }: Study, { name, values }: Column): StrataCandidate {
  const levels = computeLevels(values);
  const usedLevels = [...new Set(levels.levelIndices)].filter((level) => level >= 0);
  const names = usedLevels.map((level) => levels.names[level]);
  const heading = extractInnerName(name);
  const isSource = name === SOURCE_COLUMN || (assembly.cohorts !== undefined && name === COHORT_COLUMN);
  const isCohort = isSource || isCohortHeading(heading) || names.every(isCohortValue);
  const isNamed = isCohort || isBatchHeading(heading) || isSiteHeading(heading) || names.every(isBatchValue);
  return {
    kind: isCohort ? "cohort" : "batch",
    column: name,
    names: name === SOURCE_COLUMN && names.length > 1 ? deriveCohortNames(names) : names,
    stratumIndices: indexKeys(levels.levelIndices.map((level) => (level < 0 ? undefined : level))),
    isNamed,
    headingKind: isNamed ? undefined : getHeadingKind(heading),
    isSource,
  };
}

/** Returns the columns of `study` that could be its strata: the source first, then named cohorts, batches and the others. */
export function listStrataCandidates(study: Study): StrataCandidate[] {
  const sampleCount = study.samples.length;
  const candidates = getCandidateSources(study).columns.flatMap((field) => {
    const column = { ...field, file: "" };
    const levelCount = indexValues(column.values).distinctValues.length;
    if (levelCount < 2 || 2 * levelCount > sampleCount + 2 || isShortenedNameColumn(column.name)) return [];
    const candidate = toCandidate(study, column);
    const isPlausible =
      candidate.isNamed ||
      (levelCount * MIN_UNNAMED_LEVEL_SIZE <= sampleCount && !isDerivedColumn(column.name) && !isSexColumn(column));
    return isPlausible && candidate.names.length > 1 ? [candidate] : [];
  });
  const rateCandidate = ({ isSource, isNamed, headingKind, kind }: StrataCandidate) =>
    Number(isSource) + Number(isNamed) + Number(kind === "cohort") - Number(headingKind === "biological");
  return candidates.sort((a, b) => rateCandidate(b) - rateCandidate(a)).slice(0, MAX_CANDIDATE_COUNT);
}

/** Returns the strata of `outer` divided by the levels of `inner`. */
export function crossStrata(outer: StrataCandidate, inner: StrataCandidate): StrataCandidate {
  const stratumIndices = crossLevels(
    outer.stratumIndices,
    inner.stratumIndices.map((level) => level + 1),
  );
  const names: string[] = [];
  stratumIndices.forEach((level, i) => {
    const levelNames = [outer.names[outer.stratumIndices[i]], inner.names[inner.stratumIndices[i]]];
    // A joined study has qualified each cohort's batches by its name already.
    const isQualified = levelNames[1]?.endsWith(qualifyByCohort("", levelNames[0]));
    if (level >= 0) names[level] = isQualified ? levelNames[1] : levelNames.filter(Boolean).join(", ");
  });
  return { ...outer, kind: "batch", column: `${outer.column} and ${inner.column}`, names, stratumIndices };
}

/** Returns, for each level of `levelIndices`, whether its samples have two classes or, for survival, an event and a second sample. */
export function listInformativeLevels(levelIndices: number[], { classLabels, times }: Labels): boolean[] {
  const labelSets: Set<number>[] = [];
  levelIndices.forEach((level, i) => {
    if (level >= 0) labelSets[level] = (labelSets[level] ?? new Set()).add(classLabels[i]);
  });
  const sizes = countLevelSizes(levelIndices);
  return labelSets.map((labels, level) => (times ? labels.has(1) && sizes[level] > 1 : labels.size > 1));
}

/**
 * Returns `study` with the strata of `candidate`, less the samples of uninformative strata and the few without one.
 * If one stratum remains, the study has none.
 */
export function applyStrata(study: Study, { kind, column, ...levels }: Strata): Study {
  const missingIndices = [...study.samples.keys()].filter((i) => levels.stratumIndices[i] < 0);
  const names = missingIndices.length > 0 ? [...levels.names, UNKNOWN_STRATUM] : levels.names;
  const stratumIndices = levels.stratumIndices.map((level) => (level < 0 ? levels.names.length : level));
  const knownStudy = omitSamples(
    { ...study, strata: { kind, column, names, stratumIndices } },
    missingIndices.length <= MAX_OMITTED_FRACTION * study.samples.length ? missingIndices : [],
    `without a value in ${quoteText(column)}`,
  );
  const { strata, labels } = knownStudy;
  if (!strata) return knownStudy;
  const isInformative = listInformativeLevels(strata.stratumIndices, labels);
  const omittedNames = strata.names.filter((_, level) => !isInformative[level]);
  const omittedIndices = [...knownStudy.samples.keys()].filter((i) => !isInformative[strata.stratumIndices[i]]);
  const defect = labels.times ? "no event to compare" : "only one class";
  const noun = omittedNames.length > 1 ? { cohort: "cohorts", batch: "batches" }[kind] : kind;
  return omitSamples(
    knownStudy,
    omittedIndices,
    `of a ${kind} with ${defect}`,
    `Left out the ${noun} ${formatNameList(omittedNames, 10)} (${formatCount(omittedIndices.length, "sample")}): a ${kind} with ${defect} allows no comparison.`,
  );
}

/**
 * Returns `study` with the strata that the user chose, if any.
 * @throws An input error if there is no such column, or none of its levels is informative.
 */
export function applyRequestedStrata(study: Study): Study {
  const { requestedStrata, columns, labels } = study;
  if (!requestedStrata) return study;
  const candidate = toCandidate(study, getColumnByName(columns, requestedStrata));
  if (labels.names.length < 2 || candidate.names.length < 2) return study;
  if (!listInformativeLevels(candidate.stratumIndices, labels).includes(true))
    throw new InputError(
      `No value of ${quoteText(candidate.column)} has samples that differ in outcome, so nothing can be compared within these strata. Choose another column, or none.`,
    );
  return applyStrata(study, candidate);
}
