// The part of the C++ core that reading uses.

import type { Cells } from "../cells.ts";
import type { RParserCore } from "../r/parser-core.ts";

export interface NumberFormat {
  decimal: "." | ",";
  thousands: "" | "." | ",";
}

export interface Dialect extends NumberFormat {
  separator: string;
  quote: string;
  /** The source text of numbers is stored for rows that start within this many bytes of the start of the file. */
  verbatimBytes: number;
}

/** Consecutive rows. wasm/core/table/grid.hpp describes the fields. */
export interface ScannedBlock extends Cells {
  rowStarts: Uint32Array;
  lines: Uint32Array;
  rowTextStarts: Uint32Array;
  textColumns: Uint32Array;
  textIds: Uint32Array;
  isWord: Uint8Array;
  /** The texts that this block added to the pool, in UTF-8, each followed by a zero byte. */
  newTexts: Uint8Array;
}

/** An object in WebAssembly memory, which must be freed with `delete`. */
export interface CoreHandle {
  delete(): void;
}

export interface ReadingCore extends RParserCore {
  TextPool: new () => CoreHandle;
  createScanner(
    dialect: Dialect,
    textPool: CoreHandle,
  ): CoreHandle & { scan(bytes: Uint8Array, isLastChunk: boolean): ScannedBlock };
  /** See wasm/core/table/column_extractor.hpp. Returns an empty array if `rows` do not match `ids` and `layout`. */
  extractColumn(
    rows: Uint8Array,
    ids: Uint8Array,
    layout: Pick<Dialect, "separator" | "decimal"> & Record<"columnCount" | "idColumn" | "valueColumn", number>,
  ): Float64Array;
  computeLogRatios(
    red: ArrayLike<number>,
    green: ArrayLike<number>,
    printTip: ArrayLike<number>,
    normalisation: string,
  ): Float64Array;
}
