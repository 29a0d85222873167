// The parts of the samples' names that could be classes, in a study without a sample sheet.

import type { Field } from "../document.ts";
import { generateNameParts, splitWords } from "../groups/name-parts.ts";
import { indexKeys } from "../groups/partitions.ts";
import { LIMITS } from "../limits.ts";
import { computeLevels, hasTooManyLevels } from "./levels.ts";

const POSITION_PREFIX = "name: ";
const PRESENCE_PREFIX = "name has ";
const MAX_COLUMN_COUNT = 5;

/** Whether `columnName` is that of a column that `listNameClasses` returns. */
export const isNameClassColumn = (columnName: string) =>
  columnName.startsWith(POSITION_PREFIX) || columnName.startsWith(PRESENCE_PREFIX);

/** Whether every sample has a value, and every value has enough samples to be a class. */
function isCompleteClassColumn({ values }: Field): boolean {
  if (values.includes("") || hasTooManyLevels(values, LIMITS.maxClasses)) return false;
  const { sizes } = computeLevels(values);
  return sizes.length > 1 && sizes.length <= LIMITS.maxClasses && sizes.every((size) => size >= LIMITS.minClassSize);
}

/** Returns a column for each optional word, such as "DOX", the most balanced first. Numbered words are skipped. */
function listPresenceColumns(sampleIds: string[]): Field[] {
  const wordLists = sampleIds.map(splitWords);
  if (wordLists.every(({ length }) => length === wordLists[0].length)) return [];
  const countByWord = new Map<string, number>();
  for (const word of wordLists.flatMap((words) => [...new Set(words)]))
    if (/\p{L}$/u.test(word)) countByWord.set(word, (countByWord.get(word) ?? 0) + 1);
  const getImbalance = (count: number) => Math.abs(2 * count - sampleIds.length);
  return [...countByWord]
    .sort(([, a], [, b]) => getImbalance(a) - getImbalance(b))
    .slice(0, 2 * MAX_COLUMN_COUNT)
    .map(([word]) => ({
      name: PRESENCE_PREFIX + word,
      values: wordLists.map((words) => (words.includes(word) ? word : `no ${word}`)),
    }));
}

/**
 * Returns columns of classes from `sampleIds`: the word at each position, then the presence of an optional word.
 * @param existingColumns No returned column divides the samples as one of these does, or as an earlier one does.
 */
export function listNameClasses(sampleIds: string[], existingColumns: Field[] = []): Field[] {
  const positionColumns = [...generateNameParts(sampleIds)]
    .filter(({ isSingleWord }) => isSingleWord)
    .map(({ description, values }) => ({ name: POSITION_PREFIX + description, values }));
  const getPartitionKey = ({ values }: Field) => String(indexKeys(values));
  const partitionKeys = new Set(existingColumns.map(getPartitionKey));
  return [...positionColumns, ...listPresenceColumns(sampleIds)]
    .filter(isCompleteClassColumn)
    .filter((column) => !partitionKeys.has(getPartitionKey(column)) && partitionKeys.add(getPartitionKey(column)))
    .slice(0, MAX_COLUMN_COUNT);
}
