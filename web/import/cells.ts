// Compact storage of a table's numbers.

/**
 * Numbers as doubles or as fixed-point integers. Element i represents `values[i] / divisor`. A missing value is NaN in
 * a Float64Array, and the type's minimum in an integer array.
 */
export interface Cells {
  values: Float64Array | Int32Array | Int16Array;
  divisor: number;
}

/** Returns the sentinel that represents a missing value in the array type of `values`. */
export const getMissingSentinel = ({ values }: Cells) =>
  values.BYTES_PER_ELEMENT === 8 ? Number.NaN : values.BYTES_PER_ELEMENT === 4 ? -0x80000000 : -0x8000;

/** Returns the number at `index`; NaN if it is missing. */
export function getNumber(cells: Cells, index: number): number {
  const storedValue = cells.values[index];
  return storedValue === getMissingSentinel(cells) ? Number.NaN : storedValue / cells.divisor;
}

/** Converts `cells` in place to doubles, so that they can hold any number. */
export function convertToDoubles(cells: Cells): void {
  if (cells.values.BYTES_PER_ELEMENT === 8) return;
  cells.values = Float64Array.from(cells.values, (_, index) => getNumber(cells, index));
  cells.divisor = 1;
}
