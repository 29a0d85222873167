// Puts the cohorts' follow-up in one pair of columns, where they name, code or measure it differently.

import { quoteText } from "../../common/text.ts";
import type { Column } from "../assemble/assemble.ts";
import { InputError } from "../input-error.ts";
import type { Choices } from "../setup/choices.ts";
import { type Endpoint, findEndpoints, getEndpointColumns } from "../setup/endpoints.ts";
import { computeStatusLevels, getEndpointKind, guessEventCoding } from "../setup/event-coding.ts";
import type { Question } from "../setup/facts.ts";
import { findFollowUpError, findRequestedEndpoint, type ParsedFollowUp, parseFollowUp } from "../setup/follow-up.ts";
import { findLevelIndex } from "../setup/levels.ts";
import { findTimeUnit, TIME_UNITS_PER_YEAR, type TimeUnit } from "../setup/times.ts";
import { concatenateColumn, findColumn } from "./columns.ts";
import type { CohortPart, ColumnAlignment } from "./join.ts";
import { restrictFix, runOnCohort } from "./options.ts";

/** Follow-up of which no unit is known is converted only if its longest time differs by this factor from another cohort's. */
const MIN_UNIT_RATIO = 5;
/** The longest follow-up of a typical study, which anchors the guess if no cohort states its unit. */
const TYPICAL_FOLLOW_UP_YEARS = 8;
const GUESSED_UNITS = ["days", "months", "years"] as const;

/** One endpoint in each cohort that has it. */
type EndpointGroup = (Endpoint | undefined)[];

const getKind = ({ event, time }: Endpoint) => getEndpointKind(event) ?? getEndpointKind(time);

/** Returns the endpoint of `cohort` that its own options, or else the common `choices`, name. */
function findDeclaredEndpoint({ name, assembly: { columns }, options }: CohortPart, choices: Choices) {
  if (options.time || options.event) return runOnCohort(name, () => findRequestedEndpoint(columns, columns, options));
  const [time, event] = [choices.time, choices.event].map((column) => column && findColumn(columns, column)?.name);
  if ((choices.time && !time) || (choices.event && !event)) return undefined;
  return runOnCohort(name, () => findRequestedEndpoint(columns, columns, { time, event }));
}

/** Groups the endpoints of `cohorts` by kind, the declared one first. One without a kind joins if it is its cohort's only one. */
function groupEndpoints(cohorts: CohortPart[], choices: Choices): EndpointGroup[] {
  const remainingLists = cohorts.map(({ assembly }) => findEndpoints(assembly.columns));
  const isOnlyEndpoint = remainingLists.map((endpoints) => endpoints.length === 1);
  const completeGroup = (group: EndpointGroup, seed = group.find(Boolean) as Endpoint) => {
    const seedKind = getKind(seed);
    const members = remainingLists.map(
      (endpoints, i) =>
        group[i] ??
        endpoints.find((endpoint) => (seedKind ? getKind(endpoint) === seedKind : endpoint.event === seed.event)) ??
        endpoints.find((endpoint) => isOnlyEndpoint[i] && !(seedKind && getKind(endpoint))),
    );
    members.forEach((member, i) => {
      remainingLists[i] = remainingLists[i].filter(({ event }) => event !== member?.event);
    });
    return members;
  };
  const declaredGroup = cohorts.map((cohort) => findDeclaredEndpoint(cohort, choices));
  // A cohort's own option names the endpoint that stands for the others', whatever its kind.
  const commonIndices = [...cohorts.keys()].filter((i) => !cohorts[i].options.time && !cohorts[i].options.event);
  const [seed] = [
    ...commonIndices.flatMap((i) => declaredGroup[i] ?? []),
    ...commonIndices.flatMap((i) => remainingLists[i]),
  ];
  const groups = declaredGroup.some(Boolean) ? [completeGroup(declaredGroup, seed)] : [];
  for (const i of cohorts.keys())
    while (remainingLists[i].length > 0)
      groups.push(completeGroup(cohorts.map((_, j) => (j === i ? remainingLists[i][0] : undefined))));
  return groups;
}

/** Parses `endpoint` in `cohort`. The common `eventValues` apply where its own headings and words leave the coding open. */
function parseCohortFollowUp({ assembly, options }: CohortPart, endpoint: Endpoint, choices: Choices): ParsedFollowUp {
  const status = findColumn(assembly.columns, endpoint.event) as Column;
  const { names } = computeStatusLevels(status);
  const commonValues = choices.eventValues?.filter((value) => findLevelIndex(value, names) >= 0);
  const acceptsCommonValues = status.name === choices.event || guessEventCoding(status)?.isCodingGuessed !== false;
  const parsedFollowUp = parseFollowUp(assembly.columns, endpoint, {
    eventValues: options.eventValues ?? (acceptsCommonValues ? commonValues : undefined),
    startDate:
      options.startDate ??
      (endpoint.startDate && choices.startDate && findColumn(assembly.columns, choices.startDate)?.name),
    dateOrder: options.dateOrder ?? choices.dateOrder,
  });
  const error = findFollowUpError(parsedFollowUp.followUp);
  if (error) throw error;
  return parsedFollowUp;
}

/** Returns each cohort's unit: as declared, or the one that makes its longest time most like that of the first known. */
function resolveUnits(declaredUnits: (TimeUnit | undefined)[], maxTimes: number[]): (TimeUnit | undefined)[] {
  const referenceIndex = declaredUnits.findIndex(Boolean);
  if (referenceIndex < 0 && Math.max(...maxTimes) < MIN_UNIT_RATIO * Math.min(...maxTimes)) return declaredUnits;
  const referenceUnit = declaredUnits[referenceIndex];
  const referenceYears = referenceUnit
    ? maxTimes[referenceIndex] / TIME_UNITS_PER_YEAR[referenceUnit]
    : TYPICAL_FOLLOW_UP_YEARS;
  return declaredUnits.map((declaredUnit, i) => {
    const getDistance = (unit: TimeUnit) =>
      Math.abs(Math.log(maxTimes[i] / TIME_UNITS_PER_YEAR[unit] / referenceYears));
    return declaredUnit ?? GUESSED_UNITS.toSorted((a, b) => getDistance(a) - getDistance(b))[0];
  });
}

interface Member extends ParsedFollowUp {
  cohort: CohortPart;
  unit?: TimeUnit;
}

function listQuestions({ cohort, followUp, isCodingGuessed, unit }: Member): Question[] {
  const { event, time, statuses, eventValues = [] } = followUp;
  const createQuestion = (text: string, guess: string, setting: string, values: readonly string[]) => ({
    text,
    guess,
    alternatives: values
      .filter((value) => value !== guess)
      .map((value) => restrictFix({ label: value, setting, value }, cohort.name) as Question["alternatives"][number]),
  });
  const location = `in ${quoteText(cohort.name)}`;
  const codingText = `Which value of ${quoteText(event)} ${location} means that the event happened?`;
  const unitText = `What is the unit of ${quoteText(time)} ${location}?`;
  return [
    ...(isCodingGuessed ? [createQuestion(codingText, eventValues.join(), "eventValues", statuses)] : []),
    ...(unit && !followUp.unit && !cohort.options.timeUnit
      ? [createQuestion(unitText, unit, "timeUnit", GUESSED_UNITS)]
      : []),
  ];
}

/** Returns the status and time of each sample of `member`, as "event" or "censored" and in `unit`. */
function recodeFollowUp({ cohort, followUp, outcomes, times, unit: ownUnit }: Member, unit?: TimeUnit): Column[] {
  const ratio = unit && ownUnit ? TIME_UNITS_PER_YEAR[unit] / TIME_UNITS_PER_YEAR[ownUnit] : 1;
  const { file } = findColumn(cohort.assembly.columns, followUp.event) as Column;
  // The suffix gives the unit to a heading that names none.
  const formatTime = (time: number) => [Number((time * ratio).toFixed(6)), unit ?? []].flat().join(" ");
  return [
    { name: followUp.event, file, values: outcomes },
    { name: followUp.time, file, values: times.map((time, i) => (outcomes[i] ? formatTime(time) : "")) },
  ];
}

/** Whether concatenating the columns of `members` by name already gives the right follow-up. */
function isUniform(members: Member[]): boolean {
  const describeMember = ({ followUp, unit, cohort: { options } }: Member) =>
    String([
      getEndpointColumns(followUp),
      unit,
      options.timeUnit,
      options.eventValues,
      options.startDate,
      options.dateOrder,
    ]);
  const listStatuses = (isEvent: boolean) =>
    members.flatMap(({ followUp }) =>
      followUp.statuses.filter((status) => followUp.eventValues?.includes(status) === isEvent),
    );
  return (
    members.every((member) => describeMember(member) === describeMember(members[0])) &&
    !members[0].cohort.options.eventValues &&
    members.every(({ followUp, unit }) => followUp.unit === unit) &&
    [true, false].every((isEvent) => new Set(listStatuses(isEvent)).size <= 1)
  );
}

function alignGroup(cohorts: CohortPart[], group: EndpointGroup, choices: Choices): ColumnAlignment | undefined {
  const parsedMembers = cohorts.flatMap((cohort, i) => {
    const endpoint = group[i];
    return endpoint
      ? [{ cohort, ...runOnCohort(cohort.name, () => parseCohortFollowUp(cohort, endpoint, choices)) }]
      : [];
  });
  const units = resolveUnits(
    parsedMembers.map(({ cohort, followUp }) => cohort.options.timeUnit ?? followUp.unit),
    parsedMembers.map(({ times }) => Math.max(...times.filter(Number.isFinite))),
  );
  const members = parsedMembers.map((member, i): Member => ({ ...member, unit: units[i] }));
  if (isUniform(members)) return undefined;
  const isRequested = ({ followUp: { event, time } }: Member) => event === choices.event || time === choices.time;
  const leader = members.find(isRequested) ?? members[0];
  const { event, time, startDate } = leader.followUp;
  const isPlain = !startDate && event !== time && [undefined, leader.unit].includes(findTimeUnit(time));
  const kind = getKind(leader.followUp) ?? "follow-up";
  const names = isPlain ? [event, time] : [`${kind} status`, `${kind} time`];
  const recodedColumns = cohorts.map((cohort) => {
    const member = members.find((candidate) => candidate.cohort === cohort);
    return member && recodeFollowUp(member, leader.unit);
  });
  const describeMember = ({ cohort, followUp, unit }: Member) =>
    `${quoteText(followUp.event)} = ${followUp.eventValues?.join(" or ") || "none"} with ${quoteText(followUp.time)}${unit ? ` (${unit})` : ""} in ${cohort.name}`;
  return {
    columns: names.map((name, k) => ({
      ...concatenateColumn(
        name,
        cohorts,
        recodedColumns.map((columns) => columns?.[k]),
      ),
      aliases: group.flatMap((endpoint) => (endpoint ? [k === 0 ? endpoint.event : endpoint.time] : [])),
    })),
    sourceNames: group.map((endpoint) => (endpoint ? getEndpointColumns(endpoint) : [])),
    description: `The event and its time are ${members.map(describeMember).join("; ")}.${leader.unit ? ` Times are in ${leader.unit}.` : ""}`,
    questions: members.flatMap(listQuestions),
  };
}

/**
 * Returns the columns of each endpoint that the cohorts write differently. Endpoints of different kinds, such as death
 * and relapse, are joined only by the cohorts' options. If a cohort's follow-up cannot be parsed, both columns carry
 * the error, which is thrown only if the study uses them.
 */
export function alignEndpoints(cohorts: CohortPart[], choices: Choices): ColumnAlignment[] {
  return groupEndpoints(cohorts, choices).flatMap((group): ColumnAlignment | ColumnAlignment[] => {
    try {
      return alignGroup(cohorts, group, choices) ?? [];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const leader = group.find(Boolean) as Endpoint;
      const columns = (["event", "time"] as const).map((role) => {
        const parts = group.map((endpoint, i) => endpoint && findColumn(cohorts[i].assembly.columns, endpoint[role]));
        const { repeatedValues, ...column } = concatenateColumn(leader[role], cohorts, parts);
        const aliases = parts.flatMap((part) => part?.name ?? []);
        return { ...column, aliases, inputError: error.message, fixes: error.fixes };
      });
      const sourceNames = group.map((endpoint) => (endpoint ? getEndpointColumns(endpoint) : []));
      return [{ columns, sourceNames, description: "", questions: [] }];
    }
  });
}
