// The cells of a text file or worksheet. They stay in the scanner's typed arrays; a `Row` is a view made on demand.

import { convertToDoubles, getMissingSentinel, getNumber } from "../cells.ts";
import type { Block } from "../document.ts";
import type { ReadOptions } from "./options.ts";
import type { Dialect, ScannedBlock } from "./scanner.ts";

interface GridBlock extends Omit<ScannedBlock, "newTexts"> {
  firstRowIndex: number;
  /** Indexed by text id. */
  texts: string[];
}

/** The row indices from `start` up to, but not including, `end`. */
export interface RowRange {
  start: number;
  end: number;
}

/** Returns the index in `block.textIds` of a cell, or −1 if its text was not kept. */
function findTextIndex({ rowTextStarts, textColumns }: GridBlock, blockRow: number, column: number): number {
  let low = rowTextStarts[blockRow];
  const end = rowTextStarts[blockRow + 1];
  for (let high = end; low < high; ) {
    const middle = (low + high) >>> 1;
    if (textColumns[middle] === column) return middle;
    if (textColumns[middle] < column) low = middle + 1;
    else high = middle;
  }
  return -1;
}

/** A view of one non-empty row. A "word" is a cell that is neither a number nor a missing-value token, such as "NA". */
export class Row {
  constructor(
    readonly block: GridBlock,
    readonly blockRow: number,
  ) {}

  get index(): number {
    return this.block.firstRowIndex + this.blockRow;
  }

  /** The line number in the file, from 1. */
  get line(): number {
    return this.block.lines[this.blockRow];
  }

  get width(): number {
    return this.block.rowStarts[this.blockRow + 1] - this.block.rowStarts[this.blockRow];
  }

  /** Whether the source text of any cell after the first is stored. False for a typical row of an id and numbers. */
  get hasInnerText(): boolean {
    const { rowTextStarts, textColumns } = this.block;
    const end = rowTextStarts[this.blockRow + 1];
    return end > rowTextStarts[this.blockRow] && textColumns[end - 1] > 0;
  }

  /** Returns the number in `column`; NaN if the cell is not numeric or is beyond the row's width. */
  getValue(column: number): number {
    return column < this.width ? getNumber(this.block, this.block.rowStarts[this.blockRow] + column) : Number.NaN;
  }

  /** Returns the source text of `column` if it is stored, and otherwise the shortest representation of its number. */
  getText(column: number): string {
    const textIndex = findTextIndex(this.block, this.blockRow, column);
    return textIndex < 0 ? this.formatValue(column) : this.block.texts[this.block.textIds[textIndex]];
  }

  /** Like `getText`, but always gives a number's shortest form, so that "1.0" and "1" are one class. */
  getLabel(column: number): string {
    return this.formatValue(column) || this.getText(column);
  }

  listTexts(): string[] {
    return Array.from({ length: this.width }, (_, column) => this.getText(column));
  }

  /** Returns the texts up to the last that is not empty. */
  listTrimmedTexts(): string[] {
    const texts = this.listTexts();
    return texts.slice(0, texts.findLastIndex(Boolean) + 1);
  }

  /** Calls `visit` with the index of each column that contains a word. */
  forEachWord(visit: (column: number) => void): void {
    const { rowTextStarts, textColumns, isWord } = this.block;
    for (let i = rowTextStarts[this.blockRow]; i < rowTextStarts[this.blockRow + 1]; i++)
      if (isWord[i]) visit(textColumns[i]);
  }

  /** Sets the numeric value of the word in `column` to `value`, and clears its `isWord` flag. */
  replaceWord(column: number, value: number): void {
    const { block, blockRow } = this;
    convertToDoubles(block);
    block.values[block.rowStarts[blockRow] + column] = value;
    block.isWord[findTextIndex(block, blockRow, column)] = 0;
  }

  countNumbers(): number {
    let count = 0;
    for (let column = 0; column < this.width; column++) if (!Number.isNaN(this.getValue(column))) count++;
    return count;
  }

  countWords(): number {
    let count = 0;
    this.forEachWord(() => count++);
    return count;
  }

  private formatValue(column: number): string {
    const value = this.getValue(column);
    return Number.isNaN(value) ? "" : String(value);
  }
}

/** A row range of one block. Each loop over a slice is a separate function, so that the JIT optimises it early. */
type BlockSlice = [block: GridBlock, start: number, end: number];

function copyValues([block, start, end]: BlockSlice, column: number, output: Float64Array): void {
  const { rowStarts, values, divisor } = block;
  const missingSentinel = getMissingSentinel(block);
  for (let row = start; row < end; row++) {
    const cell = rowStarts[row] + column;
    output[row - start] =
      cell < rowStarts[row + 1] && values[cell] !== missingSentinel ? values[cell] / divisor : Number.NaN;
  }
}

function copyTextIds([block, start, end]: BlockSlice, column: number, output: Uint32Array): void {
  for (let row = start; row < end; row++) {
    const textIndex = findTextIndex(block, row, column);
    if (textIndex >= 0) output[row - start] = block.textIds[textIndex];
  }
}

function addIrregularRows([block, start, end]: BlockSlice, width: number, rows: Row[]): void {
  const { rowStarts } = block;
  for (let row = start; row < end; row++)
    if (rowStarts[row + 1] - rowStarts[row] !== width) rows.push(new Row(block, row));
}

function addTextRows(block: GridBlock, rows: Row[]): void {
  const { rowStarts, values } = block;
  const missingSentinel = getMissingSentinel(block);
  for (let blockRow = 0; blockRow < block.lines.length; blockRow++) {
    let cell = rowStarts[blockRow + 1] - 1;
    while (cell >= rowStarts[blockRow] && (values[cell] === missingSentinel || Number.isNaN(values[cell]))) cell--;
    if (cell < rowStarts[blockRow]) rows.push(new Row(block, blockRow));
  }
}

/** The non-empty rows of a file. As a `RowRange`, a grid covers all its rows. */
export class Grid implements RowRange {
  readonly start = 0;
  end = 0;
  cellCount = 0;
  /** Whether rows omit their trailing empty cells, as in a worksheet. */
  isTrimmed = false;
  /** Whether the last line lacks a line terminator. */
  endsMidLine = false;
  private readonly blocks: GridBlock[] = [];

  constructor(
    readonly name: string,
    readonly options: ReadOptions,
    readonly dialect: Dialect,
    readonly texts: string[],
  ) {}

  get rowCount(): number {
    return this.end;
  }

  appendBlock({ newTexts: _, ...block }: ScannedBlock): void {
    this.blocks.push({ ...block, firstRowIndex: this.end, texts: this.texts });
    this.end += block.lines.length;
    this.cellCount += block.values.length;
  }

  /** Returns the row at the zero-based `index`, which must be less than `rowCount`. */
  getRow(index: number): Row {
    const block = this.blocks.findLast(({ firstRowIndex }) => firstRowIndex <= index) as GridBlock;
    return new Row(block, index - block.firstRowIndex);
  }

  /** Returns the first row of `range` that satisfies `predicate`. */
  findRow(range: RowRange, predicate: (row: Row) => boolean): Row | undefined {
    for (const [block, start, end] of this.sliceBlocks(range)) {
      const row = findBlockRow(block, start, end, predicate);
      if (row) return row;
    }
  }

  /** Returns the rows of `range`, or those that satisfy `predicate`. */
  listRows(range: RowRange = this, predicate?: (row: Row) => boolean): Row[] {
    const rows: Row[] = [];
    this.findRow(range, (row) => (predicate?.(row) ?? true) && rows.push(row) < 0);
    return rows;
  }

  /** Returns at most `maxCount` evenly spaced rows of `range`. */
  sampleRows({ start, end }: RowRange, maxCount: number): Row[] {
    const step = Math.max(1, Math.ceil((end - start) / maxCount));
    return Array.from({ length: Math.floor((end - start) / step) }, (_, i) => this.getRow(start + (i + 1) * step - 1));
  }

  /** Returns the rows without a number: headers, section markers and footnotes are among them. */
  listTextRows(): Row[] {
    const rows: Row[] = [];
    for (const block of this.blocks) addTextRows(block, rows);
    return rows;
  }

  /** Returns the rows of `range` that do not have `width` cells. */
  listIrregularRows(range: RowRange, width: number): Row[] {
    const rows: Row[] = [];
    for (const slice of this.sliceBlocks(range)) addIrregularRows(slice, width, rows);
    return rows;
  }

  /** Returns the rows of `range` that have a word in `column`. */
  listWordRows(range: RowRange, column: number): Row[] {
    return [...this.sliceBlocks(range)].flatMap(([block, start, end]) => {
      const blockRange = { start: block.firstRowIndex + start, end: block.firstRowIndex + end };
      const hasWord = (row: Row) => block.isWord[findTextIndex(block, row.blockRow, column)] === 1;
      return block.textColumns.includes(column) ? this.listRows(blockRange, hasWord) : [];
    });
  }

  /** Returns the numbers of `column` in the rows of `range`, with NaN for other cells. */
  readValues(range: RowRange, column: number): Float64Array {
    const values = new Float64Array(range.end - range.start);
    for (const slice of this.sliceBlocks(range))
      copyValues(slice, column, values.subarray(slice[0].firstRowIndex + slice[1] - range.start));
    return values;
  }

  /** Returns the indices into `texts` of `column` in the rows of `range`, with 0 where no text was kept. */
  readTextIds(range: RowRange, column: number): Uint32Array {
    const textIds = new Uint32Array(range.end - range.start);
    for (const slice of this.sliceBlocks(range))
      copyTextIds(slice, column, textIds.subarray(slice[0].firstRowIndex + slice[1] - range.start));
    return textIds;
  }

  /** Yields each block that overlaps `range`, with the overlap in the block's own row indices. */
  private *sliceBlocks(range: RowRange): Iterable<BlockSlice> {
    for (const block of this.blocks) {
      const start = Math.max(range.start - block.firstRowIndex, 0);
      const end = Math.min(range.end - block.firstRowIndex, block.lines.length);
      if (start < end) yield [block, start, end];
    }
  }
}

function findBlockRow(block: GridBlock, start: number, end: number, predicate: (row: Row) => boolean) {
  for (let blockRow = start; blockRow < end; blockRow++) {
    const row = new Row(block, blockRow);
    if (predicate(row)) return row;
  }
}

/** Returns the blocks of a table whose rows are `rows`. Their values are shared with the grid, not copied. */
export function toTableBlocks(rows: Row[]): Block[] {
  const blocks: Block[] = [];
  for (let start = 0, end = 0; start < rows.length; start = end) {
    const { values, divisor, rowStarts } = rows[start].block;
    while (end < rows.length && rows[end].block === rows[start].block) end++;
    const block = { values, divisor, starts: new Uint32Array(end - start), widths: new Uint32Array(end - start) };
    for (let i = start; i < end; i++) {
      block.starts[i - start] = rowStarts[rows[i].blockRow];
      block.widths[i - start] = rows[i].width;
    }
    blocks.push(block);
  }
  return blocks;
}
