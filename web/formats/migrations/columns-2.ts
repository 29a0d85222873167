// How versions 1 and 2 parsed a sample sheet's columns. They stored neither times nor covariates, so reopening an
// analysis repeats these rules. They must not follow changes to the study setup.

import type { Field } from "../../import/document.ts";
import { normaliseName } from "../../import/names.ts";
import { findMode } from "../../import/setup/column-numbers.ts";
import type { ClinicalVariable } from "../../import/setup/covariates.ts";
import { type Levels, normaliseSpelling } from "../../import/setup/levels.ts";
import type { TimeUnit } from "../../import/setup/times.ts";

const UNKNOWN_VALUE =
  /^(|na|n\/a|n\.a\.?|#n\/a|<na>|nan|null|missing|unknown|\?|-+|'--|\.|not (available|applicable|reported|evaluated|assessed)|\[[^\]]*\]|#[a-z/0]+[!?])$/i;
const NUMBER = /^([-+−]?(?:\d[\d.,]*|[.,]\d+)(?:e[-+]?\d+)?)\s*(\p{L}*)\.?$/iu;
const COMMA_GROUPED = /^[-+−]?([1-9]\d{0,2}(,\d{3})+|\d{1,3})(\.\d+)?$/;
const UNIT_PATTERNS: [TimeUnit, RegExp][] = [
  ["days", /\b(days?|d)\b/],
  ["weeks", /\b(weeks?|wks?)\b/],
  ["months", /\b(months?|mos?|mths?)\b/],
  ["years", /\b(years?|yrs?|y)\b/],
];
const MAX_CODED_LEVELS = 5;

/** Returns the levels of `values`, in which spellings that differ in case or spaces are one. */
export function computeVersion2Levels(values: string[]): Levels {
  const texts = values.map((value) => value.trim());
  const knownKeys = new Set(texts.filter((text) => !UNKNOWN_VALUE.test(text)).map(normaliseSpelling));
  const isLevel = (text: string) =>
    !UNKNOWN_VALUE.test(text) ||
    (/^(-|null)$/i.test(text) && (knownKeys.size === 1 || (knownKeys.has("+") && text === "-")));
  const textsByKey = new Map<string, string[]>();
  for (const text of texts.filter(isLevel))
    textsByKey.get(normaliseSpelling(text))?.push(text) ?? textsByKey.set(normaliseSpelling(text), [text]);
  const names = [...textsByKey.values()].map((spellings) => findMode(spellings) ?? "").sort();
  const indexByKey = new Map(names.map((name, i) => [normaliseSpelling(name), i]));
  return {
    names,
    levelIndices: texts.map((text) => (isLevel(text) ? (indexByKey.get(normaliseSpelling(text)) ?? -1) : -1)),
    sizes: names.map((name) => textsByKey.get(normaliseSpelling(name))?.length ?? 0),
  };
}

/** Parses `values` as numbers in the first unit that any of them names; null where one is not such a number. */
function parseVersion2Numbers(values: string[]) {
  const matches = values.map((value) => NUMBER.exec(value.normalize("NFKC").trim()));
  const getSuffix = (match: RegExpExecArray) => match[2].toLowerCase().replace(/(?<=..)s$/, "");
  const numberMatches = matches.filter((match) => match !== null);
  const suffix = numberMatches.map(getSuffix).find(Boolean) ?? "";
  const isGrouped = numberMatches.every(([, digits]) => COMMA_GROUPED.test(digits));
  const numbers = matches.map((match) => {
    if (!match || ![suffix, ""].includes(getSuffix(match))) return null;
    const number = Number(match[1].replace("−", "-").replaceAll(",", isGrouped ? "" : "."));
    return Number.isFinite(number) ? number : null;
  });
  return { numbers, suffix };
}

/** Parses a column of times, and finds their unit. */
export function parseVersion2Times({ name, values }: Field): { numbers: (number | null)[]; unit?: TimeUnit } {
  const { numbers, suffix } = parseVersion2Numbers(values);
  const findUnit = (text: string) =>
    UNIT_PATTERNS.find(([, pattern]) => pattern.test(normaliseName(text.replace(/([a-z])([A-Z])/g, "$1 $2"))))?.[0];
  return { numbers, unit: findUnit(suffix) ?? findUnit(name) };
}

/** Parses a covariate as numbers or as a category. */
export function parseVersion2Covariate({ name, values }: Field): ClinicalVariable {
  const texts = values.map((value) => value.replace(/^\s*[<>≤≥]=?\s*|\+\s*$/g, ""));
  const { numbers } = parseVersion2Numbers(texts);
  const knownNumbers = numbers.filter((number) => number !== null);
  const unreadableIndices = [...texts.keys()].filter(
    (i) => numbers[i] === null && !UNKNOWN_VALUE.test(texts[i].trim()),
  );
  if (knownNumbers.length > 4 * unreadableIndices.length && new Set(knownNumbers).size > MAX_CODED_LEVELS)
    return { name, values: numbers, unreadableIndices };
  const { names, levelIndices } = computeVersion2Levels(values);
  return {
    name,
    values: levelIndices.map((level) => (level < 0 ? null : level)),
    levels: names,
    unreadableIndices: [],
  };
}
