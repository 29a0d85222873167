// The partitions of the samples that a study's columns and sample names offer, whatever they are called.

import type { Steps } from "../../common/time-slices.ts";
import type { Field } from "../document.ts";
import { isUnknownValue } from "../names.ts";
import { indexValues, normaliseSpelling } from "../setup/levels.ts";
import { generateNameParts } from "./name-parts.ts";
import { countLevelSizes, crossLevels, indexKeys } from "./partitions.ts";

/** A column or a part of the names, alone or within each class. `Choices.group` accepts its name. */
export interface Candidate extends Field {
  /** The level of each sample, numbered in order of first occurrence, or −1 if its value is missing. */
  levelIndices: number[];
  /** The sample count of each level. */
  sizes: number[];
  /** The column from which the values come; undefined for the sample names. */
  sourceColumn?: string;
  /** A coarser candidate that gives this one when it is divided by class. */
  parent?: Candidate;
}

export interface CandidateSources {
  samples: string[];
  /** Without the columns of the outcome. */
  columns: Field[];
  /** The class name of each sample; undefined for survival. */
  classValues?: string[];
}

/** The number of columns that are split into parts as the sample names are. */
const MAX_NAME_COLUMN_COUNT = 3;
/** A column is split into parts if it has at least this many distinct values per sample. */
const MIN_DISTINCT_FRACTION = 0.5;

/** Returns the name of the candidate that divides the candidate or column `name` by class. */
export const formatWithinClassName = (name: string) => `${name} within each class`;

/** @param getKey Returns what equal values have in common; undefined for a missing value. */
function createCandidate(
  { name, values }: Field,
  getKey: (value: string) => string | undefined,
  sourceColumn?: string,
): Candidate {
  const { distinctValues, valueIndices } = indexValues(values);
  const levels = indexKeys(distinctValues.map(getKey));
  const levelIndices = valueIndices.map((index) => levels[index]);
  return { name, values, levelIndices, sizes: countLevelSizes(levelIndices), sourceColumn };
}

const getCellKey = (value: string) => (isUnknownValue(value) ? undefined : normaliseSpelling(value));
const getNamePartKey = (value: string) => value.toLowerCase() || undefined;

/** Whether most of the known `values` are numbers and some have decimals, as no identifier's do. */
function isMeasurement(values: string[]): boolean {
  const { distinctValues } = indexValues(values);
  if (!distinctValues.some((value) => /^-?\d*[.,]\d*[1-9]/.test(value))) return false;
  const knownValues = distinctValues.filter((value) => !isUnknownValue(value));
  return 2 * knownValues.filter((value) => /^-?[\d.,]+(e-?\d+)?$/i.test(value)).length > knownValues.length;
}

/** Yields the columns, then the parts of the sample names and of the columns that resemble names. */
function* generateSimpleCandidates({ samples, columns }: CandidateSources): Iterable<Candidate> {
  const nameColumns: Field[] = [];
  for (const column of columns) {
    const { name, values } = column;
    if (isMeasurement(values)) continue;
    const candidate = createCandidate(column, getCellKey, name);
    yield candidate;
    if (
      candidate.sizes.length >= MIN_DISTINCT_FRACTION * samples.length &&
      values.some((value, i) => value !== samples[i])
    )
      nameColumns.push(column);
  }
  for (const { description, values } of generateNameParts(samples))
    yield createCandidate({ name: `sample name, ${description}`, values }, getNamePartKey);
  // Accessions, dates and serial numbers have one kind of token, and titles several.
  const countTokenKinds = ({ values }: Field) => {
    const firstWords = values[0].replace(/\d+/g, "");
    const hasOtherWords = values.some((value) => value.replace(/\d+/g, "") !== firstWords);
    return Number(hasOtherWords) + Number(/\p{L}.*\d\D/u.test(values[0]));
  };
  const splitColumns = nameColumns
    .filter(({ values }) => values.some((value) => /\p{L}|\d[_-]\d+$/u.test(value) && !isUnknownValue(value)))
    .map((column) => ({ ...column, tokenKindCount: countTokenKinds(column) }))
    .sort((a, b) => Number(b.name === "title") - Number(a.name === "title") || b.tokenKindCount - a.tokenKindCount)
    .slice(0, MAX_NAME_COLUMN_COUNT);
  for (const { name, values: names } of splitColumns)
    for (const { description, values } of generateNameParts(names.map((value) => (isUnknownValue(value) ? "" : value))))
      yield createCandidate({ name: `${name}, ${description}`, values }, getNamePartKey, name);
}

/** Divides `candidate` by class, since subjects are often numbered from 1 in each class. */
function divideByClass(candidate: Candidate, classValues: string[]): Candidate {
  const levelIndices = crossLevels(candidate.levelIndices, indexKeys(classValues));
  const sizes = countLevelSizes(levelIndices);
  return {
    ...candidate,
    name: formatWithinClassName(candidate.name),
    values: candidate.values.map((value, i) => (levelIndices[i] < 0 ? "" : `${classValues[i]} ${value}`)),
    levelIndices,
    sizes,
    parent: sizes.length > candidate.sizes.length ? candidate : undefined,
  };
}

/**
 * Returns the distinct partitions in which some level repeats and at least half of the samples have a level.
 * Of equal partitions the simplest is kept: a column before a part of a name, and either before its division by class.
 */
export function* listCandidates(sources: CandidateSources): Steps<Candidate[]> {
  const { samples, classValues } = sources;
  const candidateByLevels = new Map<string, Candidate>();
  const addCandidate = (candidate: Candidate) => {
    const { sizes, levelIndices } = candidate;
    const knownCount = sizes.reduce((sum, size) => sum + size, 0);
    if (sizes.length < 2 || sizes.length === knownCount || 2 * knownCount < samples.length) return;
    const key = String(levelIndices);
    const equalCandidate = candidateByLevels.get(key);
    if (!equalCandidate) candidateByLevels.set(key, candidate);
    else equalCandidate.parent ??= candidate.parent;
  };
  for (const candidate of generateSimpleCandidates(sources)) {
    addCandidate(candidate);
    yield;
  }
  if (classValues)
    for (const candidate of [...candidateByLevels.values()]) addCandidate(divideByClass(candidate, classValues));
  return [...candidateByLevels.values()];
}

/** Returns the candidate called `name`, even if `listCandidates` omits it; undefined if there is none. */
export function findCandidate(sources: CandidateSources, name: string): Candidate | undefined {
  for (const candidate of generateSimpleCandidates(sources)) {
    if (candidate.name === name) return candidate;
    if (sources.classValues && formatWithinClassName(candidate.name) === name)
      return divideByClass(candidate, sources.classValues);
  }
  return undefined;
}
