// The input of the format readers: a text file's head, and its whole content as a grid or as lines.

import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { quoteText } from "../../common/text.ts";
import { createInputError, InputError } from "../input-error.ts";
import { createDecision, type Decision } from "../plan.ts";
import { type Chunks, decodeChunks, encodeChunks, peekFirstChunk, rechunk } from "./bytes.ts";
import { DECIMAL_FIXES, detectNumberFormat, detectSeparator, extractHeadLines, NUMBER_FORMATS } from "./dialect.ts";
import type { Grid } from "./grid.ts";
import { ENCODINGS, type ReadOptions, SEPARATORS } from "./options.ts";
import type { Reader } from "./reader.ts";

/** `findAmbiguousPoint` stops after this many non-integers, unless several columns have integers of 100 or more. */
const MAX_AMBIGUOUS_FRACTIONS = 5000;

/** Returns a cell such as "1.680" if the other values are integers below 1000, so that it may mean 1680. */
function findAmbiguousPoint(grid: Grid): string | undefined {
  let [example, fractionCount] = ["", 0];
  const columnsWithHundreds = new Set<number>();
  const counterexample = grid.findRow({ start: 1, end: grid.end }, (row) => {
    for (let column = 1; column < row.width; column++) {
      const magnitude = Math.abs(row.getValue(column));
      if (magnitude >= 1000 || (magnitude % 1 > 0 && (magnitude < 1 || Number(magnitude.toFixed(3)) !== magnitude)))
        return true;
      if (magnitude % 1 > 0) [example, fractionCount] = [example || magnitude.toFixed(3), fractionCount + 1];
      else if (magnitude >= 100) columnsWithHundreds.add(column);
    }
    return fractionCount > MAX_AMBIGUOUS_FRACTIONS && columnsWithHundreds.size <= 1;
  });
  // A single column with integers of 100 or more may be an id column.
  return !counterexample && columnsWithHundreds.size > 1 ? example : undefined;
}

/**
 * A text file whose first chunk is decoded as `head`. Its stream can be consumed once, by `readLines` or `readGrid`.
 */
export class TextFile {
  /** The encoding and, after `readGrid`, the separator and the decimal sign. */
  readonly decisions: Decision[];
  /** The first non-comment lines, truncated; see `extractHeadLines`. */
  readonly lines: string[];
  /** Set by `readGrid` if the decimal sign is ambiguous. */
  decimalError?: InputError;

  private constructor(
    readonly reader: Reader,
    readonly name: string,
    readonly options: ReadOptions,
    readonly head: string,
    private readonly chunks: Chunks,
    encoding: Decision,
  ) {
    this.lines = extractHeadLines(head);
    this.decisions = [encoding];
  }

  /** Reads the first chunk of `bytes`. The encoding is the byte order mark's, else `options.encoding`, else UTF-8. */
  static async open(reader: Reader, name: string, bytes: Chunks, options: ReadOptions): Promise<TextFile> {
    const [rawHead, rawChunks] = await peekFirstChunk(bytes);
    const bomEncoding = getBOMEncoding(rawHead);
    const descriptor = { setting: "encoding", label: "Encoding", file: name, options: Object.keys(ENCODINGS) } as const;
    const encoding = createDecision<string>(descriptor, bomEncoding ? undefined : options.encoding, () =>
      bomEncoding ? [bomEncoding, "Its byte order mark"] : ["utf-8", "The default"],
    );
    const [head, chunks] =
      !bomEncoding && encoding.value === "utf-8"
        ? [rawHead, rawChunks]
        : await peekFirstChunk(rechunk(encodeChunks(decodeChunks(rawChunks, encoding.value))));
    return new TextFile(reader, name, options, new TextDecoder().decode(head), chunks, encoding);
  }

  /** Yields batches of lines, without their line endings. */
  async *readLines(): AsyncIterable<string[]> {
    let partialLine = "";
    for await (const text of decodeChunks(this.chunks)) {
      const lines = (partialLine + text).split(/\r\n|\n|\r(?!$)/);
      partialLine = lines.pop() ?? "";
      if (partialLine.length > 2 ** 26) throw new InputError("a row is longer than the limit of 64 MB");
      yield lines;
    }
    if (partialLine) yield [partialLine.replace(/\r$/, "")];
  }

  /**
   * Scans the whole file.
   * @param separator Given if the format fixes it; otherwise it is detected.
   * @param rewriteLine Converts each line to delimited text first.
   */
  async readGrid(separator: string = this.decideSeparator(), rewriteLine?: (line: string) => string): Promise<Grid> {
    const { name, options } = this;
    const { numberFormat, example, ambiguousText } = options.decimal
      ? { numberFormat: NUMBER_FORMATS[options.decimal] }
      : detectNumberFormat(this.head, separator);
    const bytes = rewriteLine ? encodeChunks(this.rewriteLines(rewriteLine)) : this.chunks;
    const grid = await this.reader.scanGrid(name, bytes, { ...numberFormat, separator, quote: '"' }, options);
    if (grid.rowCount === 0) throw new InputError("the file is empty");

    const descriptor = { setting: "decimal", label: "Decimal sign", file: name, options: ["point", "comma"] } as const;
    const evidence = example ? `Numbers such as ${example}` : "Nothing suggests a comma";
    const sign = numberFormat.decimal === "," ? "comma" : "point";
    this.decisions.push(createDecision(descriptor, options.decimal, () => [sign, evidence]));
    const text = ambiguousText ?? (options.decimal || example ? undefined : findAmbiguousPoint(grid));
    if (text) {
      const line = grid.findRow(grid, (row) => row.listTexts().includes(text))?.line;
      const cause = `${quoteText(text)} could have a decimal ${ambiguousText ? "comma" : "point"} or a thousands separator. Which does this file use?`;
      this.decimalError = createInputError(name, line, cause, DECIMAL_FIXES);
    }
    return grid;
  }

  private decideSeparator(): string {
    const options = Object.keys(SEPARATORS) as (keyof typeof SEPARATORS)[];
    const descriptor = { setting: "separator", label: "Separator", file: this.name, options } as const;
    const separator = createDecision(descriptor, this.options.separator, () => [
      detectSeparator(this.lines),
      "It divides the lines most evenly",
    ]);
    this.decisions.push(separator);
    return SEPARATORS[separator.value];
  }

  private async *rewriteLines(rewriteLine: (line: string) => string): AsyncIterable<string> {
    for await (const lines of this.readLines()) yield lines.map((line) => `${rewriteLine(line)}\n`).join("");
  }
}
