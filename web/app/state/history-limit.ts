// Bounds the undo history by its length and by the memory that it alone keeps alive.

import type { State } from "./app-state.ts";

const MAX_HISTORY_ENTRIES = 100;
export const MAX_HISTORY_BYTES = 32 * 2 ** 20;
const BYTES_PER_VALUE = 8;

const byteCountByValue = new WeakMap<object, number>();

/** Estimates the memory of plain data. An array that starts with a primitive is taken to hold only primitives. */
function estimateBytes(value: unknown): number {
  if (typeof value !== "object" || !value) return BYTES_PER_VALUE;
  // A File is a handle to the disk, whereas any other Blob is a copy in memory.
  if (value instanceof Blob) return value instanceof File ? 0 : value.size;
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (Array.isArray(value) && typeof value[0] !== "object") return BYTES_PER_VALUE * value.length;
  return Object.values(value).reduce((sum: number, member) => sum + estimateBytes(member), BYTES_PER_VALUE);
}

function getCachedBytes(value: object): number {
  const byteCount = byteCountByValue.get(value) ?? estimateBytes(value);
  byteCountByValue.set(value, byteCount);
  return byteCount;
}

/** The parts of a state that can be large. States share them by identity. */
const listLargeValues = ({ study, predict }: State): object[] =>
  [
    ...[...study.files, ...predict.files].map(({ source }) => source),
    study.storedResults,
    study.setup,
    predict.model,
  ].filter((value) => value !== undefined);

/**
 * Returns the latest of `entries` (oldest first) that fit the limits. Only what `currentState` does not hold counts
 * towards `MAX_HISTORY_BYTES`. The latest step that replaced something can always be undone, whatever its size.
 */
export function limitHistory<Entry extends { state: State }>(entries: Entry[], currentState: State): Entry[] {
  const countedValues = new Set(listLargeValues(currentState));
  let retainedBytes = 0;
  const lastDiscardedIndex = entries.findLastIndex(({ state }) => {
    const newValues = new Set(listLargeValues(state).filter((value) => !countedValues.has(value)));
    const isFirstToRetain = retainedBytes === 0;
    for (const value of newValues) {
      countedValues.add(value);
      retainedBytes += getCachedBytes(value);
    }
    return newValues.size > 0 && !isFirstToRetain && retainedBytes > MAX_HISTORY_BYTES;
  });
  return entries.slice(lastDiscardedIndex + 1).slice(-MAX_HISTORY_ENTRIES);
}
