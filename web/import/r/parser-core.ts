// What reading R data needs from the C++ core. wasm/core/rdata documents each field.

export interface RParserLimits {
  maxCells: number;
  maxShortLength: number;
  maxStrings: number;
  maxTextBytes: number;
  maxNodes: number;
  maxDepth: number;
}

/** The arrays are views of the module's memory, valid until the next call into it. */
export interface RecordBlock {
  /** Four integers for each record: kind, parent, role and size. */
  records: Int32Array;
  numbers: Uint8Array;
  text: Uint8Array;
  encodings: Uint8Array;
  isWorkspace: boolean;
  nativeEncoding: string;
}

export interface RParserCore {
  createRParser(limits: RParserLimits): { parse(bytes: Uint8Array, isLast: boolean): RecordBlock; delete(): void };
}
