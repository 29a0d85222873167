// The distinct values of a column of the sample sheet.

import { formatNameList, quoteText } from "../../common/text.ts";
import { InputError } from "../input-error.ts";
import { isUnknownValue, SYNONYM_SETS } from "../names.ts";

export interface Levels {
  /** In order of code points. */
  names: string[];
  /** Each sample's index in `names`, or −1 if its value is unknown. */
  levelIndices: number[];
  sizes: number[];
}

/** A level is taken to have at most so many spellings. */
const MAX_SPELLINGS_PER_LEVEL = 8;
/** A code that a larger fraction of the samples has is taken as a level. */
const MAX_MISSING_FRACTION = 0.25;

/** Returns `compute`, with its result cached for each array of values. Neither the array nor the result may change. */
export function cacheByValues<Result>(compute: (values: string[]) => Result): (values: string[]) => Result {
  const cache = new WeakMap<string[], Result>();
  return (values) => {
    if (!cache.has(values)) cache.set(values, compute(values));
    return cache.get(values) as Result;
  };
}

/** Returns the distinct `values` in order of first occurrence, their counts, and the index of each value among them. */
export const indexValues = cacheByValues((values) => {
  const indexByValue = new Map<string, number>();
  const counts: number[] = [];
  const valueIndices = values.map((value) => {
    let index = indexByValue.get(value);
    if (index === undefined) {
      index = counts.push(0) - 1;
      indexByValue.set(value, index);
    }
    counts[index]++;
    return index;
  });
  return { distinctValues: [...indexByValue.keys()], counts, valueIndices };
});

/** Whether `values` plainly have more than `maxCount` levels. It spares `computeLevels` the columns of ids and numbers. */
export const hasTooManyLevels = (values: string[], maxCount: number) =>
  indexValues(values).distinctValues.length > MAX_SPELLINGS_PER_LEVEL * maxCount;

/** Returns `text` in lower case with single spaces, and "1.0" as "1". */
export const normaliseSpelling = (text: string) =>
  /^[\w-]*$/.test(text)
    ? text.toLowerCase()
    : text
        .normalize("NFKC")
        .toLowerCase()
        .replace(/\s+/g, " ")
        .trim()
        .replace(/^(-?\d+)\.0+$/, "$1");

function compareCodePoints(a: string, b: string): number {
  let i = 0;
  while (i < a.length && a[i] === b[i]) i++;
  return (a.codePointAt(i) ?? -1) - (b.codePointAt(i) ?? -1);
}

/** Returns the lists of synonyms that hold all of `keys`, if there are such. */
const findSynonyms = (keys: string[]) => SYNONYM_SETS.find((lists) => keys.every((key) => lists.flat().includes(key)));

/** Pairs of alleles, such as "aa" or "a/ab/b", in which case tells the dominant from the recessive. */
const isGenotype = (key: string) => /^((\p{L})\/?\2){1,4}$/u.test(key);

/** Returns the lists of spellings that are one level each, without those of unknown values. */
function groupSpellings(spellings: string[]): string[][] {
  const knownKeyBySpelling = new Map<string, string>();
  for (const text of spellings) if (!isUnknownValue(text)) knownKeyBySpelling.set(text, normaliseSpelling(text));
  const knownKeys = new Set(knownKeyBySpelling.values());
  // Beside "+", or as all that another class could be compared with, "-" and "null" are classes.
  const isLevel = (text: string) =>
    knownKeyBySpelling.has(text) ||
    (/^(-|null)$/i.test(text) && (knownKeys.size === 1 || (knownKeys.has("+") && text === "-")));
  const synonyms = findSynonyms([...knownKeys]);
  const spellingsByKey = new Map<string, string[]>();
  for (const text of spellings.filter(isLevel)) {
    const spelling = knownKeyBySpelling.get(text) ?? normaliseSpelling(text);
    const key = synonyms?.find((list) => list.includes(spelling))?.[0] ?? spelling;
    spellingsByKey.get(key)?.push(text) ?? spellingsByKey.set(key, [text]);
  }
  return [...spellingsByKey].flatMap(([key, texts]) =>
    (spellingsByKey.size === 1 || texts.length > 2) && isGenotype(key) ? texts.map((text) => [text]) : [texts],
  );
}

function findLevels(values: string[], requiredNames: string[] = []): Levels {
  const { distinctValues, counts, valueIndices } = indexValues(values);
  const trimmedValues = distinctValues.map((value) => value.trim());
  const countBySpelling = new Map(requiredNames.map((name) => [name, 0]));
  const getCount = (spelling: string) => countBySpelling.get(spelling) ?? 0;
  for (const [i, spelling] of trimmedValues.entries()) countBySpelling.set(spelling, getCount(spelling) + counts[i]);
  const levels = groupSpellings([...countBySpelling.keys()])
    .map((spellings) => spellings.sort((a, b) => getCount(b) - getCount(a)))
    .sort((a, b) => compareCodePoints(a[0], b[0]));
  const indexBySpelling = new Map<string, number>();
  for (const [i, spellings] of levels.entries()) for (const text of spellings) indexBySpelling.set(text, i);
  const distinctLevels = trimmedValues.map((spelling) => indexBySpelling.get(spelling) ?? -1);
  return {
    names: levels.map(([name]) => name),
    levelIndices: valueIndices.map((index) => distinctLevels[index]),
    sizes: levels.map((spellings) => spellings.reduce((sum, text) => sum + getCount(text), 0)),
  };
}

const findCachedLevels = cacheByValues(findLevels);

/**
 * Finds the levels of a column. Values that differ only in case or spaces, and synonyms such as yes, Y and TRUE, take
 * the commonest spelling. The genotypes AA, Aa and aa stay apart. Calls with the same array share their result.
 * @param requiredNames Levels that are listed even if no value has them.
 */
export const computeLevels = (values: string[], requiredNames?: string[]): Levels =>
  requiredNames ? findLevels(values, requiredNames) : findCachedLevels(values);

/** Returns the level that codes a missing value: a rare one such as 9, 99 or -999, where all others are from 0 to 4. */
export function findMissingCode({ names, sizes }: Levels): string | undefined {
  const [code, ...otherCodes] = names.filter((name) => !/^[0-4]$/.test(normaliseSpelling(name)));
  if (code === undefined || otherCodes.length > 0 || names.length < 3) return undefined;
  const isRare = sizes[names.indexOf(code)] <= MAX_MISSING_FRACTION * sizes.reduce((sum, size) => sum + size);
  return isRare && /^-?(9+|88+|77+)$/.test(normaliseSpelling(code)) ? code : undefined;
}

/** Returns the index in `names` of the level that `text` spells, or −1. An exact match comes first. */
export function findLevelIndex(text: string, names: string[]): number {
  if (names.includes(text)) return names.indexOf(text);
  const toKey = (name: string) => normaliseSpelling(name).replaceAll(", ", ",");
  const keys = names.map(toKey);
  if (keys.includes(toKey(text))) return keys.indexOf(toKey(text));
  const synonyms = findSynonyms(keys)?.find((list) => list.includes(toKey(text)));
  return keys.findIndex((key) => synonyms?.includes(key));
}

/**
 * Returns the indices in `names` of the levels `requestedNames`, in which a name with commas may be several items.
 * @param columnName For the error message, as is `noun`.
 * @throws An input error if one is no level.
 */
export function findLevelIndices(
  requestedNames: string[],
  names: string[],
  columnName: string,
  noun = "class",
): number[] {
  const indices: number[] = [];
  for (let start = 0, end = 1; start < requestedNames.length; start = end++) {
    const findIndex = () =>
      findLevelIndex(
        requestedNames
          .slice(start, end)
          .map((item) => item.trim())
          .join(","),
        names,
      );
    while (findIndex() < 0 && end < requestedNames.length) end++;
    if (findIndex() < 0)
      throw new InputError(
        `There is no ${noun} ${quoteText(requestedNames[start])} in the column ${quoteText(columnName)}. It has ${formatNameList(names, 30) || "no values"}.`,
      );
    indices.push(findIndex());
  }
  return indices;
}
