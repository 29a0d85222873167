// Which columns of a sheet are a status and its time.

import type { Field } from "../document.ts";
import {
  CLASS_HEADING_MATCHERS,
  findEventWord,
  findSurvivorWord,
  getEndpointStem,
  hasFollowUpWord,
  isBackgroundHeading,
  isBirthHeading,
  isControlClass,
  isEndpointDetailHeading,
  isEventHeading,
  isNonTimeNumericHeading,
  isSexValue,
  isStartHeading,
  isStatusHeading,
  isTimeHeading,
  isUndiagnosed,
  isUnknownValue,
  SYNONYM_SETS,
  toWords,
} from "../names.ts";
import { isMostlyNumbers } from "./column-numbers.ts";
import { isDateColumn } from "./dates.ts";
import {
  computeStatusLevels,
  getEndpointKind,
  guessEventCoding,
  OVERALL_SURVIVAL,
  parseStatusWords,
  stripTableName,
} from "./event-coding.ts";
import { hasTooManyLevels, normaliseSpelling } from "./levels.ts";
import { hasCensoringMark, parseTimes } from "./times.ts";

export interface Endpoint {
  /** The column of statuses. It is `time` itself where a "+" or an empty cell marks the censored samples. */
  event: string;
  /** The column of times, or of the dates on which follow-up ends. */
  time: string;
  /** Where `time` is filled in for the events alone, as GDC's is: the column for the others. */
  censoredTime?: string;
  /** Further columns like `censoredTime`. A censored sample's time is the latest in any of them. */
  otherCensoredTimes?: string[];
  /** Where the times are dates: the column of the dates on which follow-up starts. */
  startDate?: string;
}

/** The time of one of these is not the time of a relapse, nor the reverse. */
const DEATH_ENDPOINTS = [OVERALL_SURVIVAL, "disease-specific survival"];
const STATUS_CODES = [...SYNONYM_SETS[0].flat(), "2"];
const MAX_STATUS_COUNT = 4;
/** A time course has fewer times, each with many samples. */
const MIN_DISTINCT_TIMES = 9;

/** Returns the words of a heading that are not generic, leaving out any explanation in brackets. */
const getStem = (name: string) => getEndpointStem(stripTableName(name).replace(/\(.*[=:].*\)/, ""));
const isFollowUpHeading = (name: string) => hasFollowUpWord(stripTableName(name)) && getStem(name) === "";
const hasVariedTimes = ({ values }: Field) =>
  new Set(values).size >= Math.min(MIN_DISTINCT_TIMES, values.length / 2 + 1);
const countKnownValues = ({ values }: Field) => values.filter((value) => !isUnknownValue(value)).length;

/** Whether `column` has from one to four different values. */
export function couldBeStatus(column: Field): boolean {
  if (hasTooManyLevels(column.values, MAX_STATUS_COUNT)) return false;
  const { length } = computeStatusLevels(column).names;
  return length > 0 && length <= MAX_STATUS_COUNT;
}

/** Whether `column` holds dates, or at least three different numbers. */
export function couldBeTime(column: Field): boolean {
  if (isDateColumn(column)) return true;
  const times = parseTimes(column);
  return isMostlyNumbers(times) && new Set(times.numbers.filter((number) => number !== null)).size > 2;
}

function isTimeColumn(column: Field): boolean {
  const heading = stripTableName(column.name);
  if (isNonTimeNumericHeading(heading)) return false;
  const isNamed =
    isTimeHeading(heading) || isFollowUpHeading(heading) || (getEndpointKind(heading) && !couldBeStatus(column));
  return Boolean(isNamed) && couldBeTime(column);
}

/** Whether a status that is not named for its endpoint has the values of one. */
function hasStatusValues(status: Field): boolean {
  const { names } = computeStatusLevels(status);
  const isCoded =
    toWords(stripTableName(status.name)) !== "outcome" &&
    names.every((level) => STATUS_CODES.includes(normaliseSpelling(level)));
  return isCoded || names.some((level) => parseStatusWords(level, status.name));
}

/** Returns the one of `times` that belongs to `status`, which is one of `statuses`. */
function findTimeColumn(status: Field, times: Field[], statuses: Field[]): Field | undefined {
  const [kind, stem, heading] = [getEndpointKind(status.name), getStem(status.name), stripTableName(status.name)];
  if (isEndpointDetailHeading(heading)) return undefined;
  const genericTimes = times.filter((time) => getStem(time.name) === "" && hasVariedTimes(time));
  if (kind) {
    const sameKindTimes = times.filter(({ name }) => getEndpointKind(name) === kind);
    return (
      sameKindTimes.find(({ name }) => getStem(name) === stem) ??
      sameKindTimes[0] ??
      // The length of follow-up is the time to death, but not to a relapse.
      genericTimes.find(({ name }) => kind === OVERALL_SURVIVAL || !isFollowUpHeading(name))
    );
  }
  if (stem) return isEventHeading(heading) ? times.find(({ name }) => getStem(name) === stem) : undefined;
  if (!isStatusHeading(heading) || !hasStatusValues(status)) return undefined;
  const isPaired = ({ name }: Field) => statuses.some((other) => getEndpointKind(other.name) === getEndpointKind(name));
  return times.find((time) => getEndpointKind(time.name) && !isPaired(time)) ?? genericTimes[0];
}

/** Returns the columns of dates on which the follow-up that ends at the column `time` could start, the likeliest first. */
export const listStartDates = (columns: Field[], time: string): string[] =>
  columns
    .filter(({ name }) => name !== time && !isBirthHeading(name) && !hasFollowUpWord(name) && !getEndpointKind(name))
    .filter(isDateColumn)
    .map(({ name }) => name)
    .sort((a, b) => Number(isStartHeading(b)) - Number(isStartHeading(a)));

/** Returns the endpoint of `status` and `time`, with the other `columns` that it needs for censored times and dates. */
export function createEndpoint(status: Field, time: Field, columns: Field[]): Endpoint {
  const eventValues = guessEventCoding(status)?.eventValues ?? [];
  const { names, levelIndices } = computeStatusLevels(status);
  const censoredValues = time.values.filter((_, i) => !eventValues.includes(names[levelIndices[i]]));
  const isForEvents =
    censoredValues.filter(isUnknownValue).length > censoredValues.length / (eventValues.length > 0 ? 2 : 10);
  const isDate = isDateColumn(time);
  const [censoredTime, ...otherCensoredTimes] = (isForEvents ? columns : [])
    .filter((column) => column !== time && isFollowUpHeading(column.name) && isTimeColumn(column))
    .filter((column) => isDateColumn(column) === isDate)
    .sort((a, b) => countKnownValues(b) - countKnownValues(a))
    .map(({ name }) => name);
  const [startDate] = isDate ? listStartDates(columns, time.name) : [];
  return {
    event: status.name,
    time: time.name,
    ...(censoredTime && { censoredTime }),
    ...(otherCensoredTimes.length > 0 && { otherCensoredTimes }),
    ...(startDate && { startDate }),
  };
}

/** Returns the statuses that the column `time` implies where it is filled in for the events alone. */
export const deriveStatusFromPresence = <Time extends Field>(time: Time): Time => ({
  ...time,
  values: time.values.map((value) => (/\d/.test(value) ? "event" : isUndiagnosed(value) ? "" : "censored")),
});

/** Returns the endpoint of a column `time` that has no status column, if censoring marks or empty cells give the status. */
function findImplicitEndpoint(time: Field, columns: Field[]): Endpoint | undefined {
  if (new Set(time.values.filter(hasCensoringMark)).size > 2) return { event: time.name, time: time.name };
  if (findEventWord(stripTableName(time.name)) !== "affirmed") return undefined;
  const endpoint = createEndpoint(deriveStatusFromPresence(time), time, columns);
  const censoredTimes = columns.find(({ name }) => name === endpoint.censoredTime)?.values ?? [];
  const censoredCount = censoredTimes.filter(
    (value, i) => !isUnknownValue(value) && isUnknownValue(time.values[i]),
  ).length;
  return censoredCount > 0 ? endpoint : undefined;
}

/** Whether the heading or the values of `status` tell of an event, and `time` could be the time to that event. */
function isLikelyPair(status: Field, time: Field): boolean {
  const heading = stripTableName(status.name);
  const [statusKind, timeKind] = [status, time].map(({ name }) => getEndpointKind(name));
  if (statusKind && timeKind && [statusKind, timeKind].some((kind) => DEATH_ENDPOINTS.includes(kind))) return false;
  if (statusKind || isEventHeading(heading) || findSurvivorWord(heading)) return hasStatusValues(status);
  const meanings = new Set(computeStatusLevels(status).names.map((level) => parseStatusWords(level, status.name)));
  return meanings.size === 2 && !meanings.has(undefined);
}

/** Whether `column` has two values, and is not named as a class or as a background variable such as sex. */
function couldBeUnnamedStatus(column: Field): boolean {
  const heading = stripTableName(column.name);
  const { names } = computeStatusLevels(column);
  return (
    names.length === 2 &&
    ![isBackgroundHeading, ...CLASS_HEADING_MATCHERS.slice(0, 2)].some((isMatch) => isMatch(heading)) &&
    !names.every(isSexValue) &&
    !names.some(isControlClass)
  );
}

/** The endpoints of a sheet, by the evidence that a status belongs to its time. */
interface EndpointCandidates {
  /** The headings pair the two columns. */
  named: Endpoint[];
  /** A column that reads as a status, with the only time that no heading pairs. */
  likely: Endpoint[];
  /** Any other column of two values, with that time. */
  possible: Endpoint[];
}

function pairColumns(columns: Field[]): EndpointCandidates {
  const allTimes = columns.filter(isTimeColumn);
  const durations = allTimes.filter((time) => !isDateColumn(time));
  const dates = allTimes.filter((time) => !durations.includes(time) && listStartDates(columns, time.name).length > 0);
  const statuses =
    allTimes.length > 0 ? columns.filter((column) => !allTimes.includes(column) && couldBeStatus(column)) : [];
  const named = statuses.flatMap((status) => {
    const time = findTimeColumn(status, durations, statuses) ?? findTimeColumn(status, dates, statuses);
    return time ? [createEndpoint(status, time, columns)] : [];
  });
  const isUnpaired = ({ name }: Field) => !named.some((endpoint) => getEndpointColumns(endpoint).includes(name));
  for (const time of [...durations, ...dates].filter(isUnpaired)) {
    const endpoint = findImplicitEndpoint(time, columns);
    if (endpoint) named.push(endpoint);
  }
  const isOverall = ({ event }: Endpoint) => Number(getEndpointKind(event) === OVERALL_SURVIVAL);
  named.sort((a, b) => isOverall(b) - isOverall(a));

  // Beside a named endpoint, a generic time is more likely its follow-up than the time of another event.
  const isFollowUpTime = ({ name }: Field) => getEndpointKind(name) || (named.length === 0 && getStem(name) === "");
  const [time, ...otherTimes] = (durations.length > 0 ? durations : dates).filter(
    (column) => isUnpaired(column) && isFollowUpTime(column) && hasVariedTimes(column),
  );
  const unpairedStatuses = time
    ? statuses.filter((status) => isUnpaired(status) && !isEndpointDetailHeading(stripTableName(status.name)))
    : [];
  const likelyStatuses = unpairedStatuses.filter((status) => otherTimes.length === 0 && isLikelyPair(status, time));
  const possibleStatuses =
    named.length + likelyStatuses.length > 0 ? [] : unpairedStatuses.filter(couldBeUnnamedStatus);
  const toEndpoint = (status: Field) => createEndpoint(status, time, columns);
  return { named, likely: likelyStatuses.map(toEndpoint), possible: possibleStatuses.map(toEndpoint) };
}

const candidateCache = new WeakMap<Field[], EndpointCandidates>();

/** Returns the endpoints among `columns`, by strength of evidence. */
export function findEndpointCandidates(columns: Field[]): EndpointCandidates {
  const candidates = candidateCache.get(columns) ?? pairColumns(columns);
  candidateCache.set(columns, candidates);
  return candidates;
}

/** Returns the named endpoints among `columns`, overall survival first, and then the likely ones. */
export function findEndpoints(columns: Field[]): Endpoint[] {
  const { named, likely } = findEndpointCandidates(columns);
  return [...named, ...likely];
}

/** Returns the names of the columns of `endpoint`: the status first, then those of times or dates. */
export const getEndpointColumns = ({ event, time, censoredTime, otherCensoredTimes = [], startDate }: Endpoint) =>
  [event, time, censoredTime ?? [], otherCensoredTimes, startDate ?? []].flat();
