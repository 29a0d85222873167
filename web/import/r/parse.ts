// Feeds a serialised stream to the core's parser, and builds the object graph from its records.

import { InputError } from "../input-error.ts";
import { LIMITS } from "../limits.ts";
import type { Chunks } from "../read/bytes.ts";
import { resolveAltrep } from "./altrep.ts";
import type { RecordBlock, RParserCore } from "./parser-core.ts";
import { type RValue, VALUE_KINDS } from "./values.ts";

// These mirror wasm/core/rdata/records.hpp.
const [REFERENCE, NUMBERS, STRINGS] = [VALUE_KINDS.length, VALUE_KINDS.length + 1, VALUE_KINDS.length + 2];
const [TAG_ROLE, ATTRIBUTES_ROLE] = [1, 2];
const [UTF_8, LATIN_1, MISSING] = [0, 1, 3];
const ROOT_PARENT = -1;
const RECORD_LENGTH = 4;

/** Small enough for the parser to work within the processor's cache. */
const STEP_BYTES = 2 ** 17;

/** Windows code pages whose WHATWG labels are not "windows-N". */
const CODE_PAGE_LABELS: Record<string, string> = { 932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5" };

const UTF_8_DECODER = new TextDecoder("utf-8", { ignoreBOM: true });
// R, too, reads Latin-1 as its Windows superset.
const LATIN_1_DECODER = new TextDecoder("windows-1252");

/** The decoder for a name such as "CP1252". UTF-8 if it is unknown; garbled ids then lead to a question. */
function createNativeDecoder(name: string): TextDecoder {
  const label = name.replace(/^CP(\d+)$/i, (_, page) => CODE_PAGE_LABELS[page] ?? `windows-${page}`);
  try {
    // The C locale calls itself ASCII, and passes on whatever bytes it is given.
    return /ascii|ansi_x3/i.test(label) ? UTF_8_DECODER : new TextDecoder(label);
  } catch {
    return UTF_8_DECODER;
  }
}

function allocateNumbers(kind: RValue["kind"], length: number) {
  try {
    return kind === "double" ? new Float64Array(length) : new Int32Array(length);
  } catch {
    throw new InputError("there is not enough memory for its objects. Save the expression object alone with saveRDS");
  }
}

class GraphBuilder {
  root: RValue = { kind: "null" };
  private readonly nodes: RValue[] = [];
  private nativeDecoder?: TextDecoder;
  /** The unfilled bytes of the latest numeric vector, which is the only one that can be incomplete. */
  private unfilledBytes: Uint8Array = new Uint8Array();

  constructor(private readonly encoding?: string) {}

  addBlock(block: RecordBlock): void {
    const { records, numbers } = block;
    const strings = this.decodeStrings(block);
    for (let index = 0, byteOffset = 0, stringIndex = 0; index < records.length; index += RECORD_LENGTH) {
      const [kind, parent, role, size] = [records[index], records[index + 1], records[index + 2], records[index + 3]];
      if (kind === NUMBERS) {
        this.unfilledBytes.set(numbers.subarray(byteOffset, byteOffset + size));
        this.unfilledBytes = this.unfilledBytes.subarray(size);
        byteOffset += size;
      } else if (kind === STRINGS) {
        for (const end = stringIndex + size; stringIndex < end; )
          this.nodes[parent].strings?.push(strings[stringIndex++]);
      } else {
        this.attachNode(kind === REFERENCE ? this.nodes[size] : this.createNode(VALUE_KINDS[kind], size), parent, role);
      }
    }
  }

  /** A node's children follow it, so the reverse order resolves nested representations first. */
  resolveAltreps(): void {
    for (const node of this.nodes.filter(({ kind }) => kind === "altrep").reverse()) resolveAltrep(node);
  }

  private createNode(kind: RValue["kind"], length: number): RValue {
    const node: RValue = { kind };
    if (kind === "character" || kind === "symbol") node.strings = [];
    if (kind === "logical" || kind === "integer" || kind === "double") {
      node.numbers = allocateNumbers(kind, length);
      this.unfilledBytes = new Uint8Array(node.numbers.buffer);
    }
    this.nodes.push(node);
    return node;
  }

  private attachNode(node: RValue, parentIndex: number, role: number): void {
    if (parentIndex === ROOT_PARENT) this.root = node;
    if (parentIndex < 0) return;
    const parent = this.nodes[parentIndex];
    if (role === ATTRIBUTES_ROLE) {
      parent.attributes = node;
      return;
    }
    parent.items ??= [];
    if (role === TAG_ROLE) {
      parent.tags ??= [];
      parent.tags[parent.items.length] = node;
    } else {
      parent.items.push(node);
    }
  }

  private decodeStrings({ text, encodings, nativeEncoding }: RecordBlock): (string | null)[] {
    if (encodings.length === 0) return [];
    const strings: (string | null)[] = UTF_8_DECODER.decode(text).split("\0");
    if (encodings.every((encoding) => encoding === UTF_8)) return strings;
    this.nativeDecoder ??= createNativeDecoder(this.encoding ?? nativeEncoding);
    for (let index = 0, start = 0; index < encodings.length; index++) {
      const [encoding, end] = [encodings[index], text.indexOf(0, start)];
      const decoder = encoding === LATIN_1 ? LATIN_1_DECODER : this.nativeDecoder;
      if (encoding !== UTF_8) strings[index] = encoding === MISSING ? null : decoder.decode(text.subarray(start, end));
      start = end + 1;
    }
    return strings;
  }
}

/**
 * Parses an uncompressed .rds or .RData stream. Throws InputError if it is corrupt, truncated or past a limit.
 * @param encoding A WHATWG label that overrides the encoding of strings that R did not mark.
 * @returns The top-level value, which for a workspace is a pairlist of its named objects.
 */
export async function parseRStream(
  core: RParserCore,
  chunks: Chunks,
  encoding?: string,
): Promise<{ root: RValue; isWorkspace: boolean }> {
  const builder = new GraphBuilder(encoding);
  const parser = core.createRParser({
    maxCells: LIMITS.maxCells,
    maxShortLength: LIMITS.maxRows,
    maxStrings: LIMITS.maxTextCells,
    maxTextBytes: LIMITS.maxTextBytes,
    maxNodes: LIMITS.maxRValues,
    maxDepth: LIMITS.maxRDepth,
  });
  try {
    for await (const chunk of chunks) {
      for (let start = 0; start < chunk.length; start += STEP_BYTES)
        builder.addBlock(parser.parse(chunk.subarray(start, start + STEP_BYTES), false));
    }
    const lastBlock = parser.parse(new Uint8Array(), true);
    builder.addBlock(lastBlock);
    builder.resolveAltreps();
    return { root: builder.root, isWorkspace: lastBlock.isWorkspace };
  } finally {
    parser.delete();
  }
}
