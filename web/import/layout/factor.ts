// A column of a long table as a factor: its distinct texts, and a code for each row.

import type { Field } from "../document.ts";
import { findMode } from "../read/dialect.ts";
import type { Grid, RowRange } from "../read/grid.ts";

export interface Factor {
  name: string;
  /** In order of first appearance. */
  levels: string[];
  /** An index into `levels` for each row. */
  codes: Uint32Array;
}

/** Returns the index of `level` in the keys of `indexByLevel`, and appends it if it is new. */
export const internLevel = <Level>(indexByLevel: Map<Level, number>, level: Level) =>
  indexByLevel.get(level) ?? indexByLevel.set(level, indexByLevel.size).size - 1;

/** Encodes `column` of `grid` in the rows of `range`. */
export function createFactor(name: string, grid: Grid, range: RowRange, column: number): Factor {
  // Each text id is replaced by its code in place.
  const codes = grid.readTextIds(range, column);
  const numbers = codes.includes(0) ? grid.readValues(range, column) : undefined;
  const codeByTextId = new Int32Array(grid.texts.length).fill(-1);
  const [codeByLevel, codeByNumber] = [new Map<string, number>(), new Map<number, number>()];
  const addLevel = (textId: number, number: number) => {
    const isBareNumber = textId === 0 && !Number.isNaN(number);
    const code = internLevel(codeByLevel, isBareNumber ? String(number) : grid.texts[textId]);
    if (textId > 0) codeByTextId[textId] = code;
    // Only the top of a large file keeps the text of its numbers, so a later 7 is the earlier "007".
    if (textId === 0 || !Number.isNaN(number)) codeByNumber.set(number, code);
    return code;
  };
  for (let row = 0; row < codes.length; row++) {
    const textId = codes[row];
    const code = textId > 0 || !numbers ? codeByTextId[textId] : (codeByNumber.get(numbers[row]) ?? -1);
    codes[row] = code < 0 ? addLevel(textId, numbers?.[row] ?? Number.NaN) : code;
  }
  return { name, levels: [...codeByLevel.keys()], codes };
}

/**
 * Returns `factor` with each empty cell given the level above it, if it is written once for each block of rows.
 * @param isForced Whether blocks of any lengths will do. Otherwise most must have one length, of 2 or more.
 */
export function fillDown(factor: Factor, isForced: boolean): Factor {
  const { levels, codes } = factor;
  const emptyCode = levels.indexOf("");
  if (emptyCode <= 0) return factor;
  const lengths: number[] = [];
  for (const code of codes) code === emptyCode ? lengths[lengths.length - 1]++ : lengths.push(1);
  const modalLength = findMode(lengths) ?? 1;
  const isRegular =
    modalLength > 1 && lengths.filter((length) => length === modalLength).length >= 0.8 * lengths.length;
  if (lengths.length < 2 || !(isRegular || isForced)) return factor;
  const filledCodes = codes.slice();
  for (let row = 1; row < codes.length; row++) if (codes[row] === emptyCode) filledCodes[row] = filledCodes[row - 1];
  return recode(factor.name, filledCodes, (code) => levels[code]);
}

/** Returns a factor of `rowCount` rows that all have `level`. */
export const createConstantFactor = (name: string, level: string, rowCount: number): Factor => ({
  name,
  levels: [level],
  codes: new Uint32Array(rowCount),
});

/** Returns `factor` with each level replaced by `rename(level)`. Levels that become equal are merged. */
export function mapLevels(factor: Factor, rename: (level: string) => string): Factor {
  const codeByLevel = new Map<string, number>();
  const newCodes = factor.levels.map((level) => internLevel(codeByLevel, rename(level)));
  const isUnchanged = codeByLevel.size === factor.levels.length;
  const codes = isUnchanged ? factor.codes : factor.codes.map((code) => newCodes[code]);
  return { name: factor.name, levels: [...codeByLevel.keys()], codes };
}

function recode(name: string, keys: ArrayLike<number>, getLevel: (key: number) => string): Factor {
  const codeByKey = new Map<number, number>();
  const codes = Uint32Array.from(keys, (key) => internLevel(codeByKey, key));
  return { name, levels: Array.from(codeByKey.keys(), getLevel), codes };
}

/** Returns the rows `rowIndices` of `factor`, without unused levels; `factor` itself without `rowIndices`. */
export const selectRows = (factor: Factor, rowIndices?: Uint32Array) =>
  rowIndices
    ? recode(
        factor.name,
        rowIndices.map((row) => factor.codes[row]),
        (code) => factor.levels[code],
      )
    : factor;

/** Returns the factor whose levels are the pairs of the levels of `a` and `b`. */
export function crossFactors(a: Factor, b: Factor): Factor {
  const count = b.levels.length;
  const keys = Float64Array.from(a.codes, (code, row) => code * count + b.codes[row]);
  return recode(a.name, keys, (key) => `${a.levels[Math.floor(key / count)]} ${b.levels[key % count]}`.trim());
}

/** Counts the distinct pairs of levels. Memory is the product of the level counts, which the caller must bound. */
export function countPairs(a: Factor, b: Factor): number {
  const isSeen = new Uint8Array(a.levels.length * b.levels.length);
  let pairCount = 0;
  for (let row = 0; row < a.codes.length; row++) {
    const cell = a.codes[row] * b.levels.length + b.codes[row];
    pairCount += 1 - isSeen[cell];
    isSeen[cell] = 1;
  }
  return pairCount;
}

/** Whether `values`, one for each row, are the same in all the rows of each level of `key`. */
export function isConstantWithin(key: Factor, values: Float64Array | Uint32Array): boolean {
  const firstRows = new Int32Array(key.levels.length).fill(-1);
  for (let row = 0; row < values.length; row++) {
    if (firstRows[key.codes[row]] < 0) firstRows[key.codes[row]] = row;
    else if (!Object.is(values[firstRows[key.codes[row]]], values[row])) return false;
  }
  return true;
}

/**
 * Returns the value of `annotation` for each level of `key`, overlooking letter case and empty cells.
 * @returns `conflicts` are the levels with several values; theirs is left empty. Undefined if over a tenth are.
 */
export function describeLevels(key: Factor, annotation: Factor): { field: Field; conflicts: string[] } | undefined {
  const { levels, codes } = annotation;
  const valueCodes = new Int32Array(key.levels.length).fill(-1);
  const emptyCode = levels.indexOf("");
  const conflicts = new Set<number>();
  for (let row = 0; row < codes.length; row++) {
    const level = key.codes[row];
    if (valueCodes[level] === codes[row] || codes[row] === emptyCode) continue;
    if (valueCodes[level] < 0) valueCodes[level] = codes[row];
    else if (levels[valueCodes[level]].toLowerCase() !== levels[codes[row]].toLowerCase()) conflicts.add(level);
    if (10 * conflicts.size > key.levels.length) return undefined;
  }
  const values = Array.from(valueCodes, (code, level) => (code < 0 || conflicts.has(level) ? "" : levels[code]));
  return { field: { name: annotation.name, values }, conflicts: Array.from(conflicts, (level) => key.levels[level]) };
}

/** Returns the rows of `factors` one after another. The levels of the first keep their indices. */
export function concatenateFactors(factors: Factor[]): Factor {
  const levels = [...new Set(factors.flatMap((factor) => factor.levels))];
  const indexByLevel = new Map(levels.map((level, index) => [level, index]));
  const codes = factors.flatMap((factor) =>
    Array.from(factor.codes, (code) => indexByLevel.get(factor.levels[code]) ?? 0),
  );
  return { name: factors[0].name, levels, codes: Uint32Array.from(codes) };
}
