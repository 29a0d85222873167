// Each sample's time, and whether it ended in the event.

import { formatCount, formatNameList, joinList, quoteText } from "../../common/text.ts";
import type { Column } from "../assemble/assemble.ts";
import type { Note } from "../document.ts";
import { createInputError, InputError, type SuggestedFix } from "../input-error.ts";
import type { Choices } from "./choices.ts";
import { isMostlyNumbers } from "./column-numbers.ts";
import { getColumnByName } from "./columns.ts";
import { type DateOrder, inferDateOrder, isDateColumn, parseDates } from "./dates.ts";
import {
  couldBeStatus,
  couldBeTime,
  createEndpoint,
  deriveStatusFromPresence,
  type Endpoint,
  findEndpointCandidates,
} from "./endpoints.ts";
import { computeStatusLevels, type EventCoding, guessEventCoding, parseStatusWords } from "./event-coding.ts";
import type { Exclusion } from "./exclusions.ts";
import { computeLevels, findLevelIndices, type Levels } from "./levels.ts";
import { formatTime, hasCensoringMark, parseTimes, TIME_UNITS_PER_YEAR, type Times, type TimeUnit } from "./times.ts";

export interface FollowUp extends Endpoint {
  /** Every value of the status column. */
  statuses: string[];
  /** Those that mean the event. Undefined until the user says, if that is unclear. */
  eventValues?: string[];
  /** A date that reads both ways, until the user gives the order of day and month. */
  ambiguousDate?: string;
  unit?: TimeUnit;
  /** If set, the outcome is classes: whether the event came by this time. */
  horizon?: number;
}

export interface ParsedFollowUp {
  followUp: FollowUp;
  /** Each sample's item of `STATUSES` or `HORIZON_CLASSES`, or "" if it is left out. Empty while a question is open. */
  outcomes: string[];
  exclusions: (Exclusion | undefined)[];
  times: number[];
  /** As in `EventCoding`. */
  isCodingGuessed?: boolean;
  notes: Note[];
}

/** The statuses of survival, and the classes of a horizon, each in the order of their names. */
export const STATUSES = ["censored", "event"];
export const HORIZON_CLASSES = ["event", "no event"];

/**
 * Returns the endpoint that `choices` name; undefined if they name none.
 * @param columns All columns, with the derived ones.
 * @param sheetColumns Those that the files hold.
 * @throws An input error that offers the candidates, if only one of time and status is named and the other is unclear.
 */
export function findRequestedEndpoint(
  columns: Column[],
  sheetColumns: Column[],
  choices: Choices,
): Endpoint | undefined {
  const [time, status] = [choices.time, choices.event].map((name) =>
    name ? getColumnByName(columns, name, { allowsRepeats: true }) : undefined,
  );
  if (!time && !status) return undefined;
  const endpoint = Object.values(findEndpointCandidates(sheetColumns))
    .flat()
    .find(
      (candidate) =>
        (!status || candidate.event === status.name) &&
        (!time || candidate.time === time.name || candidate.censoredTime === time.name),
    );
  if (endpoint) return endpoint;
  if (time && status) return createEndpoint(status, time, sheetColumns);
  const [setting, isCandidate] = time ? (["event", couldBeStatus] as const) : (["time", couldBeTime] as const);
  throw new InputError(
    `A time-to-event analysis needs both a time and a status. Which column holds the ${time ? "status" : "time"} for ${quoteText((time ?? status)?.name ?? "")}?`,
    sheetColumns.filter(isCandidate).map(({ name }) => ({ label: name, setting, value: name })),
  );
}

/** Returns a fix for each coding that the words of `statuses`, the values of the column `heading`, leave open. */
function listEventValueFixes(heading: string, statuses: string[]): SuggestedFix[] {
  const selectStatuses = (meaning?: boolean) =>
    statuses.filter((status) => parseStatusWords(status, heading) === meaning);
  const [eventValues, unclearValues] = [selectStatuses(true), selectStatuses(undefined)];
  return [eventValues, ...unclearValues.map((value) => [...eventValues, value])]
    .filter((values) => values.length > 0)
    .map((values) => ({
      label: `${joinList(values.map(quoteText), "or")} is the event`,
      setting: "eventValues",
      value: values[0],
      ...(values.length > 1 && { values }),
    }));
}

/** Returns the question that must be answered before `followUp` can be used, or undefined if there is none. */
export function findFollowUpError({ event, statuses, eventValues, ambiguousDate }: FollowUp): InputError | undefined {
  if (!eventValues)
    return new InputError(
      `The column ${quoteText(event)} holds ${formatNameList(statuses)}. Which means that the event happened?`,
      listEventValueFixes(event, statuses),
    );
  if (!ambiguousDate) return undefined;
  return new InputError(
    `The date ${quoteText(ambiguousDate)} can be read in two ways. Is the day or the month first?`,
    [
      { label: "Day first", setting: "dateOrder", value: "day-first" },
      { label: "Month first", setting: "dateOrder", value: "month-first" },
    ],
  );
}

/** Returns sentences on the coding of the statuses and the source of the times; undefined while the coding is unknown. */
export function describeFollowUp(followUp: FollowUp): string | undefined {
  const { event, time, censoredTime, otherCensoredTimes = [], startDate, statuses, eventValues } = followUp;
  if (!eventValues) return undefined;
  if (event === time && !censoredTime) return `Times are from ${quoteText(time)}, in which “+” marks a censored time.`;
  const censoredValues = statuses.filter((status) => !eventValues.includes(status));
  const meanings = [
    eventValues.length > 0 && `${joinList(eventValues.map(quoteText), "or")} is the event`,
    censoredValues.length > 0 && `${joinList(censoredValues.map(quoteText), "or")} is censored`,
  ];
  const censoredText = censoredTime
    ? `, or for the censored ${formatNameList([censoredTime, ...otherCensoredTimes])}`
    : "";
  const source = startDate ? `the days from ${quoteText(startDate)} to` : "from";
  const timeText = `Times are ${source} ${quoteText(time)}${censoredText}.`;
  // The statuses of joined cohorts have been recoded to these words.
  if (event !== time && eventValues.join() === "event" && censoredValues.join() === "censored") return timeText;
  const coding =
    event === time ? "a value is the event and an empty cell is censored" : meanings.filter(Boolean).join(" and ");
  return `In ${quoteText(event)}, ${coding}. ${timeText}`;
}

/** Returns the statuses of `endpoint`. Where only the times give them, they are `STATUSES`. */
function getStatusColumn(columns: Column[], { event, time, censoredTime }: Endpoint): Column {
  const column = getColumnByName(columns, event);
  if (event === time && censoredTime) return deriveStatusFromPresence(column);
  if (event === time && column.values.some(hasCensoringMark))
    return { ...column, values: column.values.map((value) => STATUSES[Number(!hasCensoringMark(value))]) };
  if (couldBeStatus(column) && event !== time) return column;
  throw createInputError(
    column.file,
    undefined,
    `the column ${quoteText(event)} holds ${formatNameList(computeLevels(column.values).names, 5) || "nothing"}, which are not statuses such as “dead” and “alive”.`,
  );
}

/** Returns the coding under which the samples with a marked time, and no others, are censored. */
function inferCodingFromMarks({ names, levelIndices }: Levels, time: Column): EventCoding | undefined {
  const markedLevels = new Set(levelIndices.filter((_, i) => hasCensoringMark(time.values[i])));
  const isConsistent = levelIndices.every((level, i) => markedLevels.has(level) === hasCensoringMark(time.values[i]));
  return markedLevels.size > 0 && isConsistent
    ? { eventValues: names.filter((_, level) => !markedLevels.has(level)), isCodingGuessed: false }
    : undefined;
}

/** Returns a column of follow-up with each sample's latest time, where a sheet has a row for each visit. */
function selectLatestValues(column: Column): Column {
  const { repeatedValues } = column;
  if (!repeatedValues) return column;
  const allValues = repeatedValues.flat();
  const { numbers } = isDateColumn(column)
    ? parseDates(allValues, inferDateOrder(allValues).order)
    : parseTimes({ ...column, values: allValues });
  const numberByValue = new Map(allValues.map((value, i) => [value, numbers[i] ?? -Number.MAX_VALUE]));
  const getNumber = (value: string) => numberByValue.get(value) ?? 0;
  return {
    ...column,
    values: repeatedValues.map(
      (values, i) => values.toSorted((a, b) => getNumber(b) - getNumber(a))[0] ?? column.values[i],
    ),
  };
}

/** Returns the days from `start` to each of `ends`. */
function computeDurations(start: Column, ends: Column[], requestedOrder?: DateOrder) {
  if (!isDateColumn(start))
    throw createInputError(start.file, undefined, `the column ${quoteText(start.name)} holds no dates.`);
  const { order, ambiguousDate } = requestedOrder
    ? { order: requestedOrder }
    : inferDateOrder([start, ...ends].flatMap(({ values }) => values));
  const starts = parseDates(start.values, order);
  const durations = ends.map(({ values }): Times => {
    const { numbers, unreadableIndices } = parseDates(values, order);
    return {
      numbers: numbers.map((end, i) => (end === null || starts.numbers[i] === null ? null : end - starts.numbers[i])),
      unreadableIndices: [...unreadableIndices, ...starts.unreadableIndices],
      unit: "days",
      convertedCount: 0,
    };
  });
  return { durations, ambiguousDate };
}

/** Returns the times in each of `timeColumns`, in the unit of the first. */
function parseTimeColumns(timeColumns: Column[], columns: Column[], { startDate }: Endpoint, dateOrder?: DateOrder) {
  const [time] = timeColumns;
  const createError = (cause: string) =>
    createInputError(
      time.file,
      undefined,
      `the column ${quoteText(time.name)} holds ${cause}`,
      columns
        .filter((column) => isDateColumn(time) && column.name !== time.name && isDateColumn(column))
        .map(({ name }) => ({ label: `From ${name}`, setting: "startDate", value: name })),
    );
  if (isDateColumn(time)) {
    if (startDate) return computeDurations(getColumnByName(columns, startDate), timeColumns, dateOrder);
    throw createError(
      "dates. Follow-up then needs a column with the date on which it starts, such as that of diagnosis.",
    );
  }
  if (startDate) throw createError("no dates, so follow-up needs no start date.");
  const parsedTimes = timeColumns.map((column) => parseTimes(column, columns));
  if (!isMostlyNumbers(parsedTimes[0]))
    throw createError(
      `${formatNameList(computeLevels(time.values).names, 3) || "nothing"}, which are not times. Give each as a number, such as of months.`,
    );
  const { unit } = parsedTimes[0];
  const durations = parsedTimes.map((times) => {
    const ratio = unit && times.unit ? TIME_UNITS_PER_YEAR[unit] / TIME_UNITS_PER_YEAR[times.unit] : 1;
    return { ...times, numbers: times.numbers.map((number) => number && number * ratio) };
  });
  return { durations, ambiguousDate: undefined };
}

const listTimeNotes = ({ name }: Column, { unit, convertedCount, groupedValue }: Times): Note[] =>
  [
    convertedCount > 0 && `${formatCount(convertedCount, "time")} in ${quoteText(name)} had another unit, now ${unit}.`,
    groupedValue &&
      `In ${quoteText(name)} a point marks thousands, so ${groupedValue} is ${groupedValue.replace(".", "")}.`,
  ].flatMap((text) => (text ? [{ text }] : []));

/**
 * Parses each sample's status and time.
 * @param columns All columns of the samples, which hold those of `detectedEndpoint`.
 * @throws An input error if its columns hold no statuses or no times.
 */
export function parseFollowUp(
  columns: Column[],
  detectedEndpoint: Endpoint,
  choices: Pick<Choices, "eventValues" | "horizon" | "startDate" | "dateOrder">,
): ParsedFollowUp {
  const { horizon } = choices;
  const endpoint = {
    ...detectedEndpoint,
    ...(choices.startDate && { startDate: getColumnByName(columns, choices.startDate).name }),
  };
  const status = getStatusColumn(columns, endpoint);
  const timeColumns = [endpoint.time, endpoint.censoredTime ?? [], endpoint.otherCensoredTimes ?? []]
    .flat()
    .map((name) => selectLatestValues(getColumnByName(columns, name, { allowsRepeats: true })));
  const { durations, ambiguousDate } = parseTimeColumns(timeColumns, columns, endpoint, choices.dateOrder);
  const levels = computeStatusLevels(status);
  const requestedValues = choices.eventValues?.length
    ? findLevelIndices(choices.eventValues, levels.names, status.name, "status").map((level) => levels.names[level])
    : undefined;
  const { eventValues, isCodingGuessed } = requestedValues
    ? { eventValues: requestedValues, isCodingGuessed: false }
    : (inferCodingFromMarks(levels, timeColumns[0]) ?? guessEventCoding(status) ?? {});
  const { unit } = durations[0];
  const followUp = { ...endpoint, statuses: levels.names, eventValues, ambiguousDate, unit, horizon };
  if (!eventValues || ambiguousDate) return { followUp, outcomes: [], exclusions: [], times: [], notes: [] };

  const isEvent = levels.levelIndices.map((level) => eventValues.includes(levels.names[level]));
  const sources = durations.map((times) => ({ ...times, unreadableIndices: new Set(times.unreadableIndices) }));
  const getSources = (i: number) => (isEvent[i] || sources.length === 1 ? sources.slice(0, 1) : sources.slice(1));
  const times = isEvent.map((_, i) => {
    const knownTimes = getSources(i).flatMap(({ numbers }) => numbers[i] ?? []);
    return knownTimes.length > 0 ? Math.max(...knownTimes) : Number.NaN;
  });
  const checks: [reason: string, isWarning: boolean, isMet: (sampleIndex: number) => boolean][] = [
    ["without a status", false, (i) => levels.levelIndices[i] < 0],
    [
      endpoint.startDate ? "whose date cannot be read" : "whose time is not a number in the column's unit",
      true,
      (i) => Number.isNaN(times[i]) && getSources(i).some(({ unreadableIndices }) => unreadableIndices.has(i)),
    ],
    ["with a negative time", true, (i) => times[i] < 0],
    ["with an event but no time", true, (i) => isEvent[i] && Number.isNaN(times[i])],
    [
      "with an event at a time that is marked as censored",
      true,
      (i) => isEvent[i] && hasCensoringMark(timeColumns[0].values[i]),
    ],
    ["censored at an unknown time", true, (i) => Number.isNaN(times[i])],
    [`censored before ${formatTime(horizon ?? 0, unit)}`, false, (i) => !isEvent[i] && times[i] < (horizon ?? 0)],
  ];
  const exclusions = times.map((_, i) => {
    const [reason, isWarning] = checks.find(([, , isMet]) => isMet(i)) ?? [];
    return reason ? { reason, isWarning } : undefined;
  });
  const getOutcome = (i: number) =>
    horizon === undefined ? STATUSES[Number(isEvent[i])] : HORIZON_CLASSES[Number(!isEvent[i] || times[i] > horizon)];
  return {
    followUp,
    times,
    exclusions,
    isCodingGuessed,
    outcomes: exclusions.map((exclusion, i) => (exclusion ? "" : getOutcome(i))),
    notes: [
      { text: describeFollowUp(followUp) ?? "" },
      ...timeColumns.flatMap((column, i) => listTimeNotes(column, durations[i])),
    ],
  };
}
