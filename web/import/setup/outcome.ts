// What is to be predicted: the classes in a column, or survival.

import { formatNameList, quoteText } from "../../common/text.ts";
import type { Assembly, Column } from "../assemble/assemble.ts";
import { type ClassLineUp, lineUpColumn } from "../cohorts/class-names.ts";
import type { Note } from "../document.ts";
import { InputError } from "../input-error.ts";
import type { Choices } from "./choices.ts";
import {
  type ClassCandidate,
  fitsClassChoices,
  isSamePartition,
  isWeakerRank,
  parseClasses,
  rankClassColumns,
} from "./classes.ts";
import { couldBeClass, getColumnByName, isShortenedNameColumn } from "./columns.ts";
import { getEndpointName } from "./endpoint-name.ts";
import {
  type Endpoint,
  findEndpointCandidates,
  findEndpoints,
  getEndpointColumns,
  listStartDates,
} from "./endpoints.ts";
import type { Exclusion } from "./exclusions.ts";
import { type AlternativeSetting, type Fact, USER_FACT } from "./facts.ts";
import { type FollowUp, findFollowUpError, findRequestedEndpoint, parseFollowUp } from "./follow-up.ts";
import { computeLevels, type Levels } from "./levels.ts";

export interface Outcome {
  /** Of the classes, or the statuses. */
  column?: Column;
  /** Each sample's class or status; empty for one that is left out. Undefined while there is no outcome. */
  values?: string[];
  exclusions: (Exclusion | undefined)[];
  /** Of a class column. */
  levels?: Levels;
  /** Of a class column of several cohorts. */
  lineUp?: ClassLineUp;
  followUp?: FollowUp;
  /** For survival. */
  times?: number[];
  fact: Fact;
  notes: Note[];
}

const MAX_ALTERNATIVES = 30;

const toClassAlternative = ({ name, values }: Column): AlternativeSetting => ({
  label: `${name}: ${formatNameList(computeLevels(values).names, 3)}`,
  setting: "classColumn",
  value: name,
});
const toSurvivalAlternative = ({ event, time }: Endpoint): AlternativeSetting => ({
  label: `Time to event: ${event} with ${time}`,
  setting: "event",
  value: event,
});

const createGuess = (evidence: string, text: string, guess: string, alternatives: AlternativeSetting[]): Fact => ({
  basis: "guessed",
  evidence,
  question: { text, guess, alternatives: alternatives.slice(0, MAX_ALTERNATIVES) },
});

const hasClassChoices = ({ classes, merge, positive }: Choices) => Boolean(classes ?? positive ?? merge?.length);

/** Returns the endpoint that `choices` ask for, or the first if no column is named as a class; otherwise undefined. */
function selectEndpoint(assembly: Assembly, columns: Column[], choices: Choices, bestCandidate?: ClassCandidate) {
  const { classColumn, classes, merge, time, event, eventValues, startDate, horizon } = choices;
  const isRequested = [time, event, eventValues, startDate, horizon].some((choice) => choice !== undefined);
  if (isRequested && classColumn !== undefined)
    throw new InputError("Choose either a class column or a time to event, not both.");
  if (!isRequested && (classColumn !== undefined || classes || merge?.length)) return undefined;
  const endpoints = findEndpoints(assembly.columns);
  const hasNamedClass =
    bestCandidate &&
    !isWeakerRank(bestCandidate.rank, "status heading") &&
    couldBeClass(bestCandidate.column) &&
    !endpoints.some((endpoint) => getEndpointColumns(endpoint).includes(bestCandidate.column.name));
  const endpoint =
    findRequestedEndpoint(columns, assembly.columns, choices) ??
    (isRequested || !hasNamedClass ? endpoints[0] : undefined);
  if (isRequested && !endpoint) throw new InputError("No columns of follow-up time and status were found. Name both.");
  return endpoint;
}

/** Returns the fact of survival. Its question is the first that is open: the outcome, the coding, or the start. */
function getSurvivalFact(
  followUp: FollowUp,
  isCodingGuessed: boolean,
  alternatives: AlternativeSetting[],
  columns: Column[],
  choices: Choices,
): Fact {
  const { event, time, statuses, eventValues = [], startDate } = followUp;
  const isNamed = choices.time !== undefined || choices.event !== undefined;
  const otherCodings = (isCodingGuessed ? statuses : [])
    .filter((value) => !eventValues.includes(value))
    .map((value): AlternativeSetting => ({ label: value, setting: "eventValues", value }));
  if (!isNamed && alternatives.length > 0) {
    const { label } = toSurvivalAlternative(followUp);
    const formatLabel = (values: string[]) => `${label}, where ${formatNameList(values)} is the event`;
    return createGuess(
      `${quoteText(event)} is the first of several possible outcomes.`,
      "What is to be predicted?",
      isCodingGuessed ? formatLabel(eventValues) : label,
      [...otherCodings.map((coding) => ({ ...coding, label: formatLabel([coding.value]) })), ...alternatives],
    );
  }
  if (isCodingGuessed)
    return createGuess(
      `Under such a heading, ${formatNameList(eventValues)} is usually the event.`,
      `Which value of ${quoteText(event)} means that the event happened?`,
      eventValues.join(),
      otherCodings,
    );
  const otherStarts = startDate && !choices.startDate ? listStartDates(columns, time).slice(1) : [];
  if (startDate && otherStarts.length > 0)
    return createGuess(
      `${quoteText(startDate)} is the first of several possible start dates.`,
      "When does follow-up start?",
      startDate,
      otherStarts.map((value) => ({ label: value, setting: "startDate", value })),
    );
  return isNamed ? USER_FACT : { basis: "evident", evidence: "The sheet holds one status with its time." };
}

function getClassFact({ column, rank }: ClassCandidate, alternatives: AlternativeSetting[]): Fact {
  const name = quoteText(column.name);
  if (rank === "declared" || rank === "class heading")
    return { basis: "declared", evidence: `The file names ${name} as the class.` };
  if (alternatives.length === 0)
    return { basis: "evident", evidence: `No column but ${name} is likely to be the class.` };
  const evidence = isWeakerRank(rank, "control value")
    ? `${name} is the first of several possible outcomes.`
    : `Of several possible outcomes, ${name} was taken for its ${rank === "control value" ? "control group" : "heading"}.`;
  return createGuess(evidence, "What is to be predicted?", toClassAlternative(column).label, alternatives);
}

function listEndpointNotes(column: Column, endpoints: Endpoint[], isGuess: boolean): Note[] {
  const ownEndpoint = endpoints.find(({ event }) => event === column.name);
  return [
    isGuess &&
      endpoints[0] && {
        text: `The sheet also holds ${getEndpointName(endpoints[0])}: ${quoteText(endpoints[0].event)} with ${quoteText(endpoints[0].time)}.`,
      },
    ownEndpoint && {
      isWarning: true,
      text: `As a class, ${quoteText(ownEndpoint.event)} counts a patient who was followed only briefly as free of the event. A time-to-event analysis, or a horizon, takes account of ${quoteText(ownEndpoint.time)}.`,
    },
  ].flatMap((note) => note || []);
}

/** Returns `outcome` with the notes and the first question on how the cohorts' columns and classes were lined up. */
function addAlignment(outcome: Outcome, { alignments = [] }: Assembly): Outcome {
  const { column, lineUp, fact, notes } = outcome;
  const alignment = alignments.find(({ columns }) => columns[0].name === column?.name);
  const texts = [alignment?.description, lineUp?.description].flatMap((text) => text || []);
  const questions = [fact.question, ...(alignment?.questions ?? []), lineUp?.question].flatMap((item) => item ?? []);
  const [question, ...furtherQuestions] = questions;
  return {
    ...outcome,
    notes: [...texts.map((text) => ({ text })), ...notes],
    fact: {
      basis: question ? "guessed" : fact.basis,
      evidence: [fact.evidence, alignment?.description].filter(Boolean).join(" "),
      ...(question && { question }),
      ...(furtherQuestions.length > 0 && { furtherQuestions }),
    },
  };
}

/**
 * Finds and parses the outcome.
 * @param columns All columns of `assembly`, with the derived ones.
 * @param isFilteredOut Whether the user's filter leaves a sample out, so that it has no part in a guess.
 */
export function parseOutcome(
  assembly: Assembly,
  columns: Column[],
  choices: Choices,
  isFilteredOut: (sampleIndex: number) => boolean = () => false,
): Outcome {
  const isDeclared = (choices.classColumn ?? choices.time ?? choices.event) !== undefined;
  const hasFilter = assembly.samples.some((_, i) => isFilteredOut(i));
  const allCandidates = rankClassColumns(
    assembly,
    (isDeclared ? [] : columns).map((column) =>
      hasFilter ? { ...column, values: column.values.map((value, i) => (isFilteredOut(i) ? "" : value)) } : column,
    ),
  );
  const fittingCandidates = hasClassChoices(choices)
    ? allCandidates.filter(({ column }) => fitsClassChoices(column, choices))
    : [];
  const candidates = fittingCandidates.length > 0 ? fittingCandidates : allCandidates;
  const endpoints = findEndpoints(assembly.columns);
  const endpoint = selectEndpoint(assembly, columns, choices, candidates[0]);
  const endpointColumns = new Set(endpoints.flatMap(getEndpointColumns));
  // A "background" column, such as sex or batch, is an alternative only if the best candidate also has that rank.
  const weakestRank = !endpoint && candidates[0]?.rank === "background" ? "background" : "sample type";
  const alternativeCandidates = candidates.filter(
    ({ column, rank }) =>
      !isWeakerRank(rank, weakestRank) &&
      rank !== "sparse" &&
      !endpointColumns.has(column.name) &&
      !isShortenedNameColumn(column.name) &&
      (endpoint || !isSamePartition(column, candidates[0].column)),
  );
  const { likely, possible } = findEndpointCandidates(assembly.columns);
  // No heading pairs a likely endpoint's status with its time, so the status may be meant as the class.
  const hasGuessedTime = endpoint !== undefined && likely.includes(endpoint);
  const alternatives = [
    ...[...endpoints, ...possible].filter(({ event }) => event !== endpoint?.event).map(toSurvivalAlternative),
    ...candidates
      .filter(({ column }) => hasGuessedTime && column.name === endpoint.event)
      .map(({ column }) => toClassAlternative(column)),
    ...alternativeCandidates.map(({ column }) => toClassAlternative(column)),
  ];
  if (endpoint) {
    // Each cohort's coding has been applied to a recoded column already.
    const isRecoded = columns.some(({ name, aliases }) => aliases && name === endpoint.event);
    const {
      followUp,
      outcomes,
      exclusions,
      times,
      isCodingGuessed = false,
      notes,
    } = parseFollowUp(columns, endpoint, isRecoded ? { horizon: choices.horizon } : choices);
    const isSurvivalRequested = choices.horizon !== undefined || choices.eventValues !== undefined;
    const survivalAlternatives = alternatives.filter(({ setting }) => !isSurvivalRequested || setting === "event");
    const fact = getSurvivalFact(followUp, isCodingGuessed, survivalAlternatives, assembly.columns, choices);
    const column = getColumnByName(columns, endpoint.event);
    const outcome = addAlignment({ column, followUp, exclusions, fact, notes }, assembly);
    if (findFollowUpError(followUp)) return outcome;
    return { ...outcome, values: outcomes, times: followUp.horizon === undefined ? times : undefined };
  }
  const name = choices.classColumn ?? candidates[0]?.column.name;
  if (name === undefined)
    return { exclusions: [], fact: { basis: "evident", evidence: "No column holds a class." }, notes: [] };
  const { column, lineUp, classChoices } = lineUpColumn(assembly, getColumnByName(columns, name), choices);
  const { levels, values, notes } = parseClasses(column, classChoices);
  // Classes that the user names can only be of this column.
  const fact =
    isDeclared || choices.classes || choices.merge?.length ? USER_FACT : getClassFact(candidates[0], alternatives);
  return addAlignment(
    {
      column,
      lineUp,
      levels,
      values,
      exclusions: values.map((value, i) => {
        if (value) return undefined;
        return levels.levelIndices[i] < 0
          ? { reason: "without a class" }
          : { reason: "of a class that was not compared", isSilent: true };
      }),
      fact,
      notes: [...listEndpointNotes(column, endpoints, !isDeclared), ...notes],
    },
    assembly,
  );
}
