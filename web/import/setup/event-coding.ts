// Which values of a status column mean that the event happened.

import type { Field } from "../document.ts";
import {
  ENDPOINT_MATCHERS,
  extractInnerName,
  findDiseaseWord,
  findEventWord,
  findSurvivorWord,
  isCensoringHeading,
  isEndpointAbbreviation,
  isOtherCause,
  isStatusHeading,
  isUndiagnosed,
  SYNONYM_SETS,
  toWords,
} from "../names.ts";
import { computeLevels, findMissingCode, indexValues, type Levels, normaliseSpelling } from "./levels.ts";

export const OVERALL_SURVIVAL = "overall survival";
const [[TRUE_SPELLINGS, FALSE_SPELLINGS]] = SYNONYM_SETS;

export interface EventCoding {
  eventValues: string[];
  /** Whether it rests only on the heading's wording, or on the convention that 1 is the event. */
  isCodingGuessed: boolean;
}

/** Returns the heading `name` without the table that GDC puts before or after it. */
export const stripTableName = (name: string) =>
  extractInnerName(name).replace(/^(demographic|diagnoses|follow_ups)\.(\d+\.)?|\.(demographic|diagnoses)$/, "");

/** Returns the endpoint that the heading `name` tells of, such as "overall survival"; undefined if it names none. */
export function getEndpointKind(name: string): string | undefined {
  const heading = stripTableName(name);
  return ENDPOINT_MATCHERS.find(({ isMatch }) => isMatch(heading))?.kind;
}

/** Returns the levels of a status column, in which "pending", a missing-value code and the like are unknown too. */
export function computeStatusLevels({ values }: Field): Levels {
  const pendingValues = new Set(indexValues(values).distinctValues.filter(isUndiagnosed));
  const levels = computeLevels(
    pendingValues.size > 0 ? values.map((value) => (pendingValues.has(value) ? "" : value)) : values,
  );
  const missingCode = findMissingCode(levels);
  if (missingCode === undefined) return levels;
  return computeLevels(
    levels.levelIndices.map((level) => (levels.names[level] === missingCode ? "" : (levels.names[level] ?? ""))),
  );
}

/** Returns whether the words of the status `level` in the column `heading` mean the event; undefined if in doubt. */
export function parseStatusWords(level: string, heading: string): boolean | undefined {
  const code = /^([01])\s*:/.exec(level)?.[1];
  if (code) return code === "1";
  const kind = getEndpointKind(heading);
  if (isOtherCause(level)) return kind === OVERALL_SURVIVAL ? true : undefined;
  const [event, survivor] = [findEventWord(level), findSurvivorWord(level)];
  if (survivor === "negated") return true;
  // "Alive with recurrence" is censored for death, and an event for relapse.
  if (event === "affirmed" && survivor)
    return kind ? kind !== OVERALL_SURVIVAL && !kind.includes("specific") : undefined;
  // In "dead, tumour free" the negation is not of the death.
  if (/^(dead|died|deceased) (?!free)/.test(toWords(level)) && event === "negated")
    return kind === OVERALL_SURVIVAL ? true : undefined;
  if (event) return event === "affirmed";
  return survivor || findDiseaseWord(level) === "negated" ? false : undefined;
}

/** Returns each code that a heading such as "status (0 = alive, 1 = dead)" explains, with whether it is the event. */
function parseLegend(heading: string): Map<string, boolean | undefined> {
  const entries = [...heading.matchAll(/\b(\d)\s*[=:]\s*(\p{L}[\p{L} -]*)/gu)].map((match) => [match[1], match[2]]);
  const reversedEntries = [...heading.matchAll(/(\p{L}[\p{L} -]*?)\s*[=:]\s*(\d)\b/gu)].map((match) => [
    match[2],
    match[1],
  ]);
  return new Map(
    (entries.length > 0 ? entries : reversedEntries).map(([code, words]) => [code, parseStatusWords(words, heading)]),
  );
}

/**
 * Returns what 1, or yes, means under the heading `name`; undefined if the heading does not say.
 * @param isNumeric Whether the values are 0 and 1, for which there is a convention, and not yes and no.
 */
function parseFlagHeading(
  name: string,
  isNumeric: boolean,
): { isEvent: boolean; isCodingGuessed?: boolean } | undefined {
  const words = toWords(stripTableName(name));
  // CDISC's ADTTE defines CNSR as 0 for an event. Under "censor", some sheets mark the censored and some the events.
  if (words === "cnsr") return { isEvent: false };
  if (words === "is censored" || (words === "censored" && !isNumeric)) return { isEvent: false, isCodingGuessed: true };
  if (isCensoringHeading(words) || /\bcnsr\b/.test(words)) return undefined;
  const [event, survivor] = [findEventWord(words), findSurvivorWord(words)];
  if (/^(is |still )?(alive|survived)$/.test(words)) return { isEvent: false };
  if (survivor)
    return /^(is |still )?(in )?(alive|living|remission)( at .*)?$/.test(words)
      ? { isEvent: false, isCodingGuessed: true }
      : undefined;
  if (event === "affirmed" || /\bevent\b(?! free)/.test(words)) return { isEvent: true };
  if (isEndpointAbbreviation(words)) return { isEvent: true, isCodingGuessed: !isNumeric };
  const isNegated = event === "negated" || findDiseaseWord(words) === "negated";
  if (isNegated && !isStatusHeading(words) && !/\bsurv/.test(words)) return { isEvent: false, isCodingGuessed: true };
  const isConventional = isNegated
    ? /\bfree surv/.test(words)
    : isStatusHeading(words) || /\b(overall|specific|survstat)\b/.test(words);
  // "Survival: yes" reads as having survived.
  return isConventional && (isNumeric || getEndpointKind(words) === undefined)
    ? { isEvent: true, isCodingGuessed: true }
    : undefined;
}

/** Returns the values of the column `status` that mean the event; undefined if any value leaves that in doubt. */
export function guessEventCoding(status: Field): EventCoding | undefined {
  const { names } = computeStatusLevels(status);
  const keys = names.map(normaliseSpelling);
  const legend = parseLegend(status.name);
  const explained = keys.filter((key) => legend.get(key) !== undefined);
  const isFlag = keys.every((key) => TRUE_SPELLINGS.includes(key) || FALSE_SPELLINGS.includes(key));
  const flag =
    isFlag && explained.length === 0 ? parseFlagHeading(status.name, /^\d+$/.test(keys.join(""))) : undefined;
  const meanings = keys.map((key, i) => {
    if (flag) return TRUE_SPELLINGS.includes(key) === flag.isEvent;
    // Of two codes, the one that the legend omits is the opposite of the other.
    if (explained.length > 0) return legend.get(key) ?? (keys.length === 2 ? !legend.get(explained[0]) : undefined);
    return parseStatusWords(names[i], status.name);
  });
  return meanings.includes(undefined)
    ? undefined
    : { eventValues: names.filter((_, i) => meanings[i]), isCodingGuessed: flag?.isCodingGuessed ?? false };
}
