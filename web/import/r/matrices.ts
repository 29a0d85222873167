// Dense and sparse numeric matrices, and their conversion to a table's row blocks.

import type { Block } from "../document.ts";
import { InputError } from "../input-error.ts";
import type { Frame } from "./frames.ts";
import {
  getAttribute,
  getClasses,
  getLength,
  getNumbers,
  getSlot,
  MISSING_INTEGER,
  type NumberArray,
  type RValue,
} from "./values.ts";
import { getQuantities, isQuantity } from "./vectors.ts";

export interface Matrix {
  rowCount: number;
  columnCount: number;
  rowNames?: RValue;
  columnNames?: RValue;
  /** Builds the values, which the caller has checked to be within the limits. Throws InputError if they are invalid. */
  createBlocks(): Block[];
}

/** Few enough to stay in the processor's cache while a block is transposed. */
const CELLS_PER_BLOCK = 2 ** 16;
/** A shorter run of a column would waste most of each cache line that is read. */
const MIN_ROWS_PER_BLOCK = 8;

const createDamagedError = () => new InputError("the matrix's values do not match its dimensions, so it is damaged");

/** Infinite values become missing, as in text. A conditional makes the transposition three times as slow in V8. */
const replaceInfinity = (value: number) => value + 0 * value;

function allocateBlocks(rowCount: number, columnCount: number, isInteger: boolean) {
  const rowsPerBlock = Math.max(MIN_ROWS_PER_BLOCK, Math.floor(CELLS_PER_BLOCK / columnCount));
  const blocks = Array.from({ length: Math.ceil(rowCount / rowsPerBlock) }, (_, index): Block => {
    const height = Math.min(rowsPerBlock, rowCount - index * rowsPerBlock);
    return {
      values: new (isInteger ? Int32Array : Float64Array)(height * columnCount),
      divisor: 1,
      starts: new Uint32Array(height).map((_, row) => row * columnCount),
      widths: new Uint32Array(height).fill(columnCount),
    };
  });
  return { blocks, rowsPerBlock };
}

// One function for each element type keeps both loops monomorphic.
function copyIntegers(column: Int32Array, firstRow: number, target: Block["values"], offset: number, stride: number) {
  for (let row = firstRow, index = offset; index < target.length; index += stride) target[index] = column[row++];
}

function copyDoubles(column: Float64Array, firstRow: number, target: Block["values"], offset: number, stride: number) {
  for (let row = firstRow, index = offset; index < target.length; index += stride)
    target[index] = replaceInfinity(column[row++]);
}

function transposeColumns(columns: NumberArray[], rowCount: number): Block[] {
  const isInteger = columns.every((column) => column instanceof Int32Array);
  const sources = columns.map((column) =>
    isInteger || column instanceof Float64Array
      ? column
      : new Float64Array(column).map((value) => (value === MISSING_INTEGER ? Number.NaN : value)),
  );
  const { blocks, rowsPerBlock } = allocateBlocks(rowCount, columns.length, isInteger);
  blocks.forEach(({ values }, blockIndex) => {
    sources.forEach((source, column) => {
      if (source instanceof Int32Array) copyIntegers(source, blockIndex * rowsPerBlock, values, column, sources.length);
      else copyDoubles(source, blockIndex * rowsPerBlock, values, column, sources.length);
    });
  });
  return blocks;
}

function createDenseBlocks(vector: RValue | undefined, rowCount: number, columnCount: number): Block[] {
  if (vector?.kind === "oversized")
    throw new InputError("the objects before the matrix use up the limit on values. Save it alone with saveRDS");
  if (!isQuantity(vector) || getLength(vector) !== rowCount * columnCount) throw createDamagedError();
  const numbers = getQuantities(vector);
  const getColumn = (_: unknown, column: number) => numbers.subarray(column * rowCount, (column + 1) * rowCount);
  return transposeColumns(Array.from({ length: columnCount }, getColumn), rowCount);
}

/** Expands the `p` slot of a compressed sparse matrix into the column (or row) of each of its entries. */
function expandPointers(slot: RValue | undefined, lineCount: number, entryCount: number): Int32Array {
  const pointers = getLength(slot) === lineCount + 1 ? getNumbers(slot) : [];
  if (pointers[0] !== 0 || pointers[lineCount] !== entryCount) throw createDamagedError();
  const indices = new Int32Array(entryCount);
  for (let line = 0; line < lineCount; line++) {
    if (!(pointers[line] <= pointers[line + 1])) throw createDamagedError();
    indices.fill(line, pointers[line], pointers[line + 1]);
  }
  return indices;
}

/** For the Matrix package's compressed-column, compressed-row and triplet forms. Repeated triplets are summed. */
function createSparseBlocks(matrix: RValue, rowCount: number, columnCount: number): Block[] {
  const [i, j, p, x] = ["i", "j", "p", "x"].map((name) => getSlot(matrix, name));
  if ([i, j, x].some((slot) => slot?.kind === "oversized")) return createDenseBlocks({ kind: "oversized" }, 0, 0);
  const entryCount = getLength(x);
  if (
    [i, j].some((slot) => slot && getLength(slot) !== entryCount) ||
    (x?.sequence && entryCount > rowCount * columnCount)
  )
    throw createDamagedError();
  const rows = i ? getNumbers(i) : expandPointers(p, rowCount, entryCount);
  const columns = j ? getNumbers(j) : expandPointers(p, columnCount, entryCount);
  const entries = getNumbers(x);
  const { blocks, rowsPerBlock } = allocateBlocks(rowCount, columnCount, false);
  for (let entry = 0; entry < entryCount; entry++) {
    const [row, column, value] = [rows[entry], columns[entry], entries[entry]];
    if (!(row >= 0 && row < rowCount && column >= 0 && column < columnCount)) throw createDamagedError();
    const { values } = blocks[Math.floor(row / rowsPerBlock)];
    values[(row % rowsPerBlock) * columnCount + column] += replaceInfinity(value);
  }
  return blocks;
}

/** Reads a numeric `matrix`, or a general `dgCMatrix`, `dgRMatrix`, `dgTMatrix` or `dgeMatrix`, without its values. */
export function parseMatrix(value?: RValue): Matrix | undefined {
  const storage = /^dg([CRTe])Matrix$/.exec(getClasses(value)[0] ?? "")?.[1];
  if (!value || !(storage || isQuantity(value) || value.kind === "oversized")) return undefined;
  const dimensions = getAttribute(value, storage ? "Dim" : "dim");
  if (getLength(dimensions) !== 2) return undefined;
  const [rowCount, columnCount] = getNumbers(dimensions);
  if (![rowCount, columnCount].every((count) => count > 0 && Number.isInteger(count))) return undefined;
  const [rowNames, columnNames] = getAttribute(value, storage ? "Dimnames" : "dimnames")?.items ?? [];
  const createBlocks = () =>
    storage && storage !== "e"
      ? createSparseBlocks(value, rowCount, columnCount)
      : createDenseBlocks(storage ? getSlot(value, "x") : value, rowCount, columnCount);
  return { rowCount, columnCount, rowNames, columnNames, createBlocks };
}

/** Whether a column of `frame` can be a column of a matrix. */
export const isQuantityColumn = ({ rowCount }: Frame, column: RValue) =>
  isQuantity(column) && getLength(column) === rowCount;

/** The numeric columns of `frame` as a matrix; undefined if there are none. */
export function convertFrameToMatrix(frame: Frame): Matrix | undefined {
  const { rowCount, rowNames } = frame;
  const columns = frame.columns.filter(([, column]) => isQuantityColumn(frame, column));
  if (columns.length === 0 || rowCount === 0) return undefined;
  return {
    rowCount,
    columnCount: columns.length,
    rowNames,
    columnNames: { kind: "character", strings: columns.map(([name]) => name) },
    createBlocks: () =>
      transposeColumns(
        columns.map(([, column]) => getQuantities(column)),
        rowCount,
      ),
  };
}
