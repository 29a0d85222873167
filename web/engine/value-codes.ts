// Numbers that are codes, not measurements: the last cycle of a qPCR run, and the zeros of a proteomics program.

import type { Assembly } from "../import/assemble/assemble.ts";
import { findLastCycle, LAST_CYCLES, MAX_CYCLE, mapValues } from "../import/layout/undetected.ts";
import type { Transform, ValueSummary } from "./types.ts";

/** The codes of a model's training table, which new samples must share. */
export interface ValueCodes {
  /** For raw cycle thresholds: the value of an undetected target. */
  lastCycle?: number;
  /** Whether 0 means "not quantified". */
  areZerosMissing?: boolean;
}

/** Raw cycle thresholds have at least this mean and this maximum; differences of them do not. */
export const [MIN_MEAN_CYCLE, MIN_MAX_CYCLE] = [15, 25];

/** Whether a cycle threshold is the code for an undetected target, in a run of any usual length. */
export const isLastCycle = (value: number) => LAST_CYCLES.includes(value);

/** The last cycle of a table whose untransformed values have the given summary; undefined unless they are raw Ct. */
export const findRunLength = (transform: Transform, { min, mean, max }: Pick<ValueSummary, "min" | "mean" | "max">) =>
  transform === "ct" &&
  Number(min) > 0 &&
  Number(mean) >= MIN_MEAN_CYCLE &&
  Number(max) >= MIN_MAX_CYCLE &&
  Number(max) <= MAX_CYCLE
    ? findLastCycle(Number(max))
    : undefined;

/** What the reading plan of `assembly` took zeros to mean; undefined if it made no such decision. */
export const getZeroMeaning = ({ plan }: Assembly) => plan.decisions.find(({ setting }) => setting === "zeros")?.value;

/** A copy of `assembly` with each value that `replace` returns. The original's tables are not modified. */
export function replaceValues(assembly: Assembly, replace: (value: number) => number | undefined): Assembly {
  const sourceTables = assembly.sourceTables.map((sourceTable) => {
    const blocks = sourceTable.table.blocks.map((block) => ({ ...block, values: block.values.slice() }));
    const table = { ...sourceTable.table, blocks };
    mapValues(table, replace, () => false);
    return { ...sourceTable, table };
  });
  return { ...assembly, sourceTables };
}
