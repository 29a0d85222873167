// Data frames of every kind, as named columns.

import type { Field } from "../document.ts";
import { LIMITS } from "../limits.ts";
import {
  getAttribute,
  getClasses,
  getLength,
  getNumbers,
  getSlot,
  listMembers,
  MISSING_INTEGER,
  type NamedValue,
  type RValue,
} from "./values.ts";
import { formatNames, formatVector, isQuantity } from "./vectors.ts";

export interface Frame {
  rowCount: number;
  /** Absent if R numbered the rows itself. */
  rowNames?: RValue;
  /** A column may have any kind and length; `formatVector` rejects those that do not fit. */
  columns: NamedValue[];
}

/** The columns of a matrix as vectors; none unless its `dim` agrees with its length. */
function splitMatrix(matrix: RValue): NamedValue[] {
  const dimensions = getAttribute(matrix, "dim")?.numbers;
  const [rowCount, columnCount] = dimensions ?? [];
  const elements = matrix.numbers ?? matrix.strings;
  if (dimensions?.length !== 2 || !(rowCount > 0) || rowCount * columnCount !== elements?.length) return [];
  const names = formatNames(getAttribute(matrix, "dimnames")?.items?.[1], columnCount);
  return Array.from({ length: columnCount }, (_, column): NamedValue => {
    const [start, end] = [column * rowCount, (column + 1) * rowCount];
    const { kind, numbers, strings } = matrix;
    return [
      names?.[column] || `V${column + 1}`,
      { kind, numbers: numbers?.slice(start, end), strings: strings?.slice(start, end) },
    ];
  });
}

/** A column that is itself a matrix or data frame, such as a `Surv`, gives the columns "outer.inner". */
function flattenColumn([name, value]: NamedValue): NamedValue[] {
  const isFrame = getClasses(value).includes("data.frame") || getSlot(value, "nrows") !== undefined;
  const inner = isFrame ? listMembers(value) : splitMatrix(value);
  if (inner.length <= 1) return [[name, inner[0]?.[1] ?? value]];
  return inner.map(([innerName, column]) => [`${name}.${innerName}`, column]);
}

/** Reads a `data.frame` (so also a tibble or `data.table`), `DataFrame`, `AnnotatedDataFrame` or character matrix. */
export function parseFrame(container?: RValue): Frame | undefined {
  const isAnnotated = getSlot(container, "varMetadata") ?? getSlot(container, "varLabels");
  const value = isAnnotated ? (getSlot(container, "data") ?? getSlot(container, "pData")) : container;
  if (value?.kind === "character") {
    const columns = splitMatrix(value);
    const rowNames = getAttribute(value, "dimnames")?.items?.[0];
    if (columns.length === 0) return undefined;
    return {
      rowCount: getLength(columns[0][1]),
      rowNames: rowNames?.kind === "character" ? rowNames : undefined,
      columns,
    };
  }
  let rowNames = getSlot(value, "rownames");
  let rowCount = getSlot(value, "nrows")?.numbers?.[0];
  if (value?.kind === "list" && getAttribute(value, "row.names")) {
    rowNames = getAttribute(value, "row.names");
    // Automatic row names are stored as c(NA, ±n).
    const isCompact = getLength(rowNames) === 2 && rowNames?.numbers?.[0] === MISSING_INTEGER;
    rowCount = isCompact ? Math.abs(getNumbers(rowNames)[1]) : getLength(rowNames);
    if (isCompact || (rowNames?.sequence?.start === 1 && rowNames.sequence.step === 1)) rowNames = undefined;
  }
  if (rowCount === undefined || !Number.isInteger(rowCount) || rowCount < 0) return undefined;
  return { rowCount, rowNames, columns: listMembers(value).flatMap(flattenColumn) };
}

/**
 * The columns as text, without those that are lists or other objects, and without any past the limit on text cells.
 * @param describesGenes Omits fractional statistics, of which a DESeq2 object has dozens for each gene.
 */
export function formatColumns({ columns, rowCount }: Frame, describesGenes = false): Field[] {
  const isStatistic = ([name, value]: NamedValue) =>
    value.kind === "double" && isQuantity(value) && !/id$|entrez/i.test(name);
  return columns
    .filter((column) => !describesGenes || !isStatistic(column))
    .slice(0, Math.floor(LIMITS.maxTextCells / rowCount))
    .flatMap(([name, value], index) => {
      const values = formatVector(value, rowCount);
      return values ? [{ name: name || `V${index + 1}`, values }] : [];
    });
}
