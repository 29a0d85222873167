// From one R object to a table or a sample sheet.

import { formatThousands } from "../../common/text.ts";
import { type Axis, createNumberedIds, type Field, type Sheet, type Table } from "../document.ts";
import { InputError } from "../input-error.ts";
import { LIMITS } from "../limits.ts";
import { isIdHeading } from "../names.ts";
import type { Container } from "./containers.ts";
import { type Frame, formatColumns } from "./frames.ts";
import { isQuantityColumn, type Matrix } from "./matrices.ts";
import type { RValue } from "./values.ts";
import { formatNames } from "./vectors.ts";

const MAX_SHEET_CELLS = 3_000_000;
/** A data frame up to this size may be a sample sheet even if it holds nothing but numbers. */
const MAX_NUMERIC_SHEET_CELLS = 100_000;

/** Throws InputError if `matrix` is past the limits. Call it before any conversion. */
export function checkDimensions({ rowCount, columnCount }: Matrix): void {
  const [isTooLarge, isTooLong] = [
    rowCount * columnCount > LIMITS.maxCells,
    Math.max(rowCount, columnCount) > LIMITS.maxRows,
  ];
  if (!isTooLarge && !isTooLong) return;
  const limit = isTooLarge
    ? `${formatThousands(LIMITS.maxCells)} values`
    : `${formatThousands(LIMITS.maxRows)} rows or columns`;
  throw new InputError(
    `its matrix of ${formatThousands(rowCount)} by ${formatThousands(columnCount)} is past the limit of ${limit}. Save a subset of it`,
  );
}

/** The ids are the first of `candidateNames` that has `length` elements; without any, the axis is numbered. */
function createAxis(noun: string, length: number, candidateNames: (RValue | undefined)[], fields: Field[] = []): Axis {
  const ids = candidateNames.reduce<string[] | undefined>(
    (names, value) => names ?? formatNames(value, length),
    undefined,
  );
  return { ids: ids ?? createNumberedIds(noun, length), heading: "", hasGeneratedIds: !ids, lines: [], fields };
}

function createTable(matrix: Matrix, rows: Axis, columns: Axis): Table {
  const offsets = new Uint32Array(matrix.columnCount).map((_, column) => column);
  return { rows, columns, blocks: matrix.createBlocks(), offsets, notes: [] };
}

function inferScale(assayName: string): Table["scale"] {
  if (/^((raw|expected)[._ ]?)?counts?$|^unstranded$|^stranded_(first|second)$/i.test(assayName)) return "counts";
  return /^(tpm|[fr]pkm(_uq)?|cpm|abundance)(_unstrand(ed)?)?$/i.test(assayName) ? "abundances" : undefined;
}

/** A container declares that its rows are genes and its columns samples, and what is known of each. */
export function convertContainer(container: Container, assayName: string, matrix: Matrix): Table {
  const { rowCount, columnCount } = matrix;
  const { genes, samples, geneIds, sampleIds } = container;
  if (samples && samples.columns.length > 0 && samples.rowCount !== columnCount)
    throw new InputError(
      `it describes ${samples.rowCount} samples, but its matrix has ${columnCount}. Correct it in R`,
    );
  const geneFields = genes?.rowCount === rowCount ? formatColumns(genes, true) : [];
  const sampleFields = samples ? formatColumns(samples) : [];
  const rows = createAxis("Row", rowCount, [geneIds, matrix.rowNames], geneFields);
  const columns = createAxis("Column", columnCount, [sampleIds, matrix.columnNames], sampleFields);
  return {
    ...createTable(matrix, rows, columns),
    genesIn: "rows",
    hasDeclaredAnnotations: true,
    classColumn: sampleFields.find(({ name }) => name === container.classColumn)?.name,
    scale: container.scale ?? inferScale(assayName),
  };
}

/** A bare matrix declares its names, but not whether its genes are in rows. */
export function convertMatrix(matrix: Matrix): Table {
  const rows = createAxis("Row", matrix.rowCount, [matrix.rowNames]);
  return createTable(matrix, rows, createAxis("Column", matrix.columnCount, [matrix.columnNames]));
}

const getDistinctFraction = ({ values }: Field) => new Set(values).size / values.length;

/**
 * A data frame's numeric columns, which are `matrix`, with its other columns as fields of the rows. The ids are its
 * row names if they are text, and otherwise the first text column that is mostly distinct, or a leading column of ids.
 */
export function convertFrame(frame: Frame, matrix: Matrix): Table {
  const columns = frame.columns.filter(([, column]) => !isQuantityColumn(frame, column));
  const fields = formatColumns({ ...frame, columns });
  // Numeric row names are the row numbers that subsetting leaves behind.
  const rowNames = frame.rowNames?.strings?.every((name, row) => name === String(row + 1)) ? undefined : frame.rowNames;
  const rows = createAxis("Row", frame.rowCount, [rowNames?.kind === "character" ? rowNames : undefined], fields);
  const table = createTable(matrix, rows, createAxis("Column", matrix.columnCount, [matrix.columnNames]));
  if (!rows.hasGeneratedIds) return table;

  let idField = fields.find((field) => getDistinctFraction(field) > 0.5);
  const [firstName, firstColumn] = frame.columns[0];
  if (!idField && matrix.columnCount > 1 && isQuantityColumn(frame, firstColumn) && isIdHeading(firstName)) {
    const [field] = formatColumns({ ...frame, columns: [frame.columns[0]] });
    if (field?.values.every((id) => /^\d+$/.test(id)) && getDistinctFraction(field) > 0.5) {
      idField = field;
      table.offsets = table.offsets.slice(1);
      table.columns.ids.shift();
    }
  }
  if (idField)
    table.rows = {
      ids: idField.values,
      heading: idField.name,
      lines: [],
      fields: fields.filter((field) => field !== idField),
    };
  return table;
}

/** A data frame as rows of text under a header; undefined if it is too large to be a sample sheet or an annotation. */
export function convertFrameToSheet(frame: Frame): Sheet | undefined {
  const { rowCount, columns } = frame;
  const numericCount = columns.filter(([, column]) => isQuantityColumn(frame, column)).length;
  const hasText = 10 * (columns.length - numericCount) > numericCount;
  if (rowCount * Math.max(columns.length, 1) > (hasText ? MAX_SHEET_CELLS : MAX_NUMERIC_SHEET_CELLS)) return undefined;
  const rowNames = frame.rowNames?.kind === "character" ? formatNames(frame.rowNames, rowCount) : undefined;
  const fields = [...(rowNames ? [{ name: "row names", values: rowNames }] : []), ...formatColumns(frame)];
  const rows = Array.from({ length: rowCount }, (_, row) => fields.map(({ values }) => values[row]));
  return {
    rows: [fields.map(({ name }) => name), ...rows],
    lines: Array.from({ length: rowCount + 1 }, (_, row) => row),
    isMostlyNumeric: numericCount >= 6 && numericCount > 0.8 * fields.length,
  };
}
