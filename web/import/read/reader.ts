// Scans delimited text into grids, within the limits that the files of one study share.

import { formatThousands } from "../../common/text.ts";
import { InputError } from "../input-error.ts";
import { LIMITS } from "../limits.ts";
import { type Chunks, peekFirstChunk } from "./bytes.ts";
import { Grid } from "./grid.ts";
import type { ReadOptions } from "./options.ts";
import type { CoreHandle, Dialect, ReadingCore, ScannedBlock } from "./scanner.ts";

/** The input bytes per scanner call, chosen to fit in the CPU cache. */
const SCAN_BYTES = 2 ** 17;
/**
 * The source text of numbers is stored throughout a file below this size, which may be a sample sheet. In a larger file
 * it is stored only for the first `VERBATIM_HEAD_BYTES`.
 */
const VERBATIM_FILE_BYTES = 2 ** 18;
const VERBATIM_HEAD_BYTES = 2 ** 12;

const UTF_8 = new TextDecoder();

/** Counts the cells and text bytes of a study's files, and throws an `InputError` if they exceed `LIMITS`. */
export class CellBudget {
  private usage = { cellCount: 0, textCellCount: 0 };
  private textByteCount = 0;

  /** Returns a function that resets the cell counts to their current values, plus `retainedCellCount` cells. */
  createRollback(): (retainedCellCount: number) => void {
    const { cellCount, textCellCount } = this.usage;
    return (retainedCellCount) => {
      this.usage = { cellCount: cellCount + retainedCellCount, textCellCount };
    };
  }

  recordCells(cellCount: number): void {
    this.usage.cellCount += cellCount;
    if (this.usage.cellCount > LIMITS.maxCells)
      throw new InputError(`there are more than the limit of ${formatThousands(LIMITS.maxCells)} values`);
  }

  recordBlock({ values, textIds, newTexts }: ScannedBlock): void {
    this.recordCells(values.length);
    this.usage.textCellCount += textIds.length;
    this.textByteCount += newTexts.length;
    if (this.usage.textCellCount > LIMITS.maxTextCells || this.textByteCount > LIMITS.maxTextBytes)
      throw new InputError(
        `there is more text than the limit of ${formatThousands(LIMITS.maxTextCells)} cells or 400 MB`,
      );
  }
}

/** The state of one read. Its grids share a text pool, so an id that many files list is decoded once. */
export class Reader {
  readonly budget = new CellBudget();
  private readonly textPool: CoreHandle;
  private readonly texts = [""];

  constructor(readonly core: ReadingCore) {
    this.textPool = new core.TextPool();
  }

  /** Scans the UTF-8 stream `bytes` of the file `name` into a grid. Throws an `InputError` if it exceeds `LIMITS`. */
  async scanGrid(
    name: string,
    bytes: Chunks,
    dialect: Omit<Dialect, "verbatimBytes">,
    options: ReadOptions,
  ): Promise<Grid> {
    const [head, chunks] = await peekFirstChunk(bytes);
    const verbatimBytes = head.length < VERBATIM_FILE_BYTES ? VERBATIM_FILE_BYTES : VERBATIM_HEAD_BYTES;
    const grid = new Grid(name, options, { verbatimBytes, ...dialect }, this.texts);
    const scanner = this.core.createScanner(grid.dialect, this.textPool);
    const scanBlock = (blockBytes: Uint8Array, isLastChunk: boolean) => {
      const block = scanner.scan(blockBytes, isLastChunk);
      if (block.newTexts.length > 0)
        for (const text of UTF_8.decode(block.newTexts.subarray(0, -1)).split("\0")) this.texts.push(text);
      this.budget.recordBlock(block);
      grid.appendBlock(block);
      if (grid.rowCount > LIMITS.maxRows)
        throw new InputError(`it has more than the limit of ${formatThousands(LIMITS.maxRows)} rows`);
    };
    try {
      for await (const chunk of chunks) {
        for (let start = 0; start < chunk.length; start += SCAN_BYTES)
          scanBlock(chunk.subarray(start, start + SCAN_BYTES), false);
        grid.endsMidLine = chunk.at(-1) !== 10 && chunk.at(-1) !== 13;
      }
      scanBlock(new Uint8Array(), true);
    } finally {
      scanner.delete();
    }
    return grid;
  }

  /** Frees the text pool in the core. */
  close(): void {
    this.textPool.delete();
  }
}
