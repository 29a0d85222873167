// The result of reading a file: a table, a sheet or both. All types are plain data, for structured cloning between
// workers.

import { type Cells, getNumber } from "./cells.ts";
import type { ErrorData } from "./input-error.ts";
import type { Decision } from "./plan.ts";
import type { ColumnRole } from "./read/options.ts";

/** A message for the user about how a file was read. */
export interface Note {
  /** Whether the user should check the input. Other notes report an assumption or an exclusion. */
  isWarning?: boolean;
  text: string;
}

/** An annotation of an axis: `values` has one string per row or column. */
export interface Field {
  name: string;
  values: string[];
  /** The parse error to report if a sample sheet lists this annotation as a numeric row or column. */
  inputError?: string;
  /** Set if a sheet has conflicting rows for a sample: for each sample, the values of all its rows. */
  repeatedValues?: string[][];
}

/** The rows or the columns of a table of numbers. */
export interface Axis {
  ids: string[];
  /** The header cell of the id row or column. */
  heading: string;
  /** Whether `ids` are generated sequence numbers, because the file has no ids on this axis. */
  hasGeneratedIds?: boolean;
  /** The one-based line number of each id in the file. May be empty. */
  lines: ArrayLike<number>;
  fields: Field[];
  /** The symbol and Entrez id for each of `ids`, from the human gene list; "" where the id is not listed. */
  geneAnnotation?: { symbols: string[]; entrez: string[] };
}

/** Consecutive rows of numbers: row i is the `widths[i]` elements of `values` from index `starts[i]`. */
export interface Block extends Cells {
  starts: Uint32Array;
  widths: Uint32Array;
}

/** A numeric matrix of `rows` × `columns`, stored as blocks of consecutive rows. */
export interface Table {
  rows: Axis;
  columns: Axis;
  blocks: Block[];
  /** For each column, the offset of its cell from the start of a row in a block. */
  offsets: Uint32Array;
  /** The axis of the genes, if the format specifies it. */
  genesIn?: "rows" | "columns";
  /** The name of the field that the format declares as the class. */
  classColumn?: string;
  /** The measurement scale, if the headings or the format specify it. */
  scale?: "counts" | "abundances" | "intensities" | "logged" | "log-ratios" | "ct" | "panel";
  /** The text above the header, which may say what was measured. */
  title?: string;
  /** Whether the format declares all annotations, so that no numeric row or column is inferred to be one. */
  hasDeclaredAnnotations?: boolean;
  /** The reference genes that the file declares for normalisation. */
  housekeeping?: string[];
  /** The names of the control and standard samples that were excluded during reading. */
  controlSamples?: string[];
  notes: Note[];
}

/** An excerpt of a file's cells, with the region and the roles under which it was read. */
export interface GridPreview {
  /** The names of the files that share this layout. The excerpt is from the first. */
  files: string[];
  /** `index` is the index among non-empty rows, `line` is one-based, and `cells` is parallel to `columnIndices`. */
  rows: { index: number; line: number; cells: string[] }[];
  columnIndices: number[];
  headerLines?: [first: number, last: number];
  dataLines?: [first: number, last: number];
  /** The role of each column of the file; undefined if reading stopped before it was assigned. */
  roles: (ColumnRole | undefined)[];
}

/** A table of strings, such as a sample sheet. Its header is determined when it is matched to samples or genes. */
export interface Sheet {
  rows: string[][];
  /** The one-based line number of each row. */
  lines: number[];
  /**
   * Whether over 80% of the cells are numeric, with at least 6 per row. It is then more likely a second expression
   * table, unless it clearly lists the samples.
   */
  isMostlyNumeric?: boolean;
}

/** The parsed content of a file, a worksheet or a set of per-sample files. */
export interface Document {
  name: string;
  /** The names of the input files from which it was read; for an archive entry, that of the archive. */
  sources: string[];
  /** Whether it consists of per-sample files, so that further files could add samples. */
  isPerSample?: boolean;
  decisions?: Decision[];
  format: string;
  /** The number of numeric cells. By default, the largest table is the expression table. */
  size: number;
  table?: Table;
  /** The error that prevented parsing it as a table. */
  inputError?: ErrorData;
  /** Whether it has sample annotations but no values. `inputError` then says where to obtain the values. */
  isMetadataOnly?: boolean;
  /** Whether reading failed before the end of the file. The import must not continue by omitting such a file. */
  isDamaged?: boolean;
  /** The content as strings. A small delimited file may have both `table` and `sheet`. */
  sheet?: Sheet;
  /** Class labels that are matched to samples by position, as in a CLS file. */
  classes?: string[];
  /** The names of all visible worksheets of the source workbook. */
  worksheets?: string[];
  preview?: GridPreview;
  notes?: Note[];
}

/** A document as a format returns it, before its source file is known. */
export type FormatResult = Omit<Document, "sources">;

/** Returns ids such as "Row 1", "Row 2" for an axis that has none. */
export const createNumberedIds = (noun: string, count: number) =>
  Array.from({ length: count }, (_, i) => `${noun} ${i + 1}`);

const getBlockCell = (block: Block, row: number, offset: number) =>
  offset < block.widths[row] ? getNumber(block, block.starts[row] + offset) : Number.NaN;

/** Returns the values of the column with the index `column`, with NaN for missing ones. */
export function getColumnValues(table: Table, column: number): number[] {
  const values = Array<number>(table.rows.ids.length);
  let rowIndex = 0;
  for (const block of table.blocks)
    for (let row = 0; row < block.starts.length; row++)
      values[rowIndex++] = getBlockCell(block, row, table.offsets[column]);
  return values;
}

/** Returns the value at the indices `row` and `column`; NaN if it is missing. */
export function getCell(table: Table, row: number, column: number): number {
  let blockRow = row;
  for (const block of table.blocks) {
    if (blockRow < block.starts.length) return getBlockCell(block, blockRow, table.offsets[column]);
    blockRow -= block.starts.length;
  }
  return Number.NaN;
}

/** Returns the values of the row with the index `row`, with NaN for missing ones. */
export function getRowValues(table: Table, row: number): number[] {
  let blockRow = row;
  for (const block of table.blocks) {
    if (blockRow < block.starts.length)
      return Array.from(table.offsets, (offset) => getBlockCell(block, blockRow, offset));
    blockRow -= block.starts.length;
  }
  return [];
}

/** Returns a block of one row that holds `values`. */
export const createRowBlock = (values: Float64Array): Block => ({
  values,
  divisor: 1,
  starts: Uint32Array.of(0),
  widths: Uint32Array.of(values.length),
});

/**
 * Returns a table of samples × genes.
 * @param ids The sample ids, one per row.
 * @param fields The sample annotations.
 * @param samples For each sample, its values in the order of `genes.ids`.
 */
export function createSampleTable(ids: string[], fields: Field[], genes: Axis, samples: Float64Array[]): Table {
  return {
    rows: { ids, heading: "sample", lines: [], fields },
    columns: genes,
    blocks: samples.map(createRowBlock),
    offsets: Uint32Array.from(genes.ids, (_, i) => i),
    genesIn: "columns",
    hasDeclaredAnnotations: true,
    notes: [],
  };
}

/** Returns the number of rows times the number of columns. */
export const countTableCells = ({ rows, offsets }: Table) => rows.ids.length * offsets.length;
