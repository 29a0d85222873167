// The XML parts of an xlsx workbook (ECMA-376 part 1, sections 18.3 and 18.4). A worksheet becomes tab-separated text.

import { Parser } from "saxen";
import { createInputError, InputError } from "../input-error.ts";
import type { ArchiveEntry } from "./archive.ts";
import { type Chunks, decodeChunks, encodeChunks, rechunk } from "./bytes.ts";

/** The maximum size of an XML part other than a worksheet. */
const MAX_PART_BYTES = 200 * 2 ** 20;
const [MAX_ROWS, MAX_COLUMNS] = [2 ** 20, 2 ** 14];
/** Limits on a worksheet's text, in characters: its excess over 4 times the XML size, and its total length. */
const [MAX_EXPANSION, MAX_TEXT_LENGTH] = [32e6, 1.2e9];
const LINES_PER_CHUNK = 256;
/** A quote character that occurs in no cell, which disables quoting when a worksheet's text is scanned. */
export const NO_QUOTE = "\u0001";

function throwCorruptWorkbook(): never {
  throw new InputError("the workbook is damaged");
}

const getLocalName = (name: string) => (name.length < 3 ? name : name.slice(name.indexOf(":") + 1));

/** Decodes Excel's _xHHHH_ escapes, and replaces each run of control characters with a space. */
const unescapeText = (text: string) =>
  text
    .replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\p{Cc}+/gu, " ");

/** Returns the column number of a reference: 28 for "AB12". */
function parseColumn(reference: string): number {
  let column = 0;
  for (let i = 0; reference.charCodeAt(i) >= 65; i++) column = column * 26 + reference.charCodeAt(i) - 64;
  return column;
}

interface Listener {
  onOpen(name: string, getAttributes: () => Record<string, string>, decode: (text: string) => string): void;
  /** `text` is that of the values and strings since the last call that returned true. */
  onClose?(name: string, text: string): boolean;
}

const NUMBER_CELLS = /(?:<c r="[A-Z]+\d+"(?: s="\d+")?(?: t="n")?><v>[-+.\dEe]+<\/v><\/c>){4,500}/g;

/** Merges each run of adjacent numeric cells into one tab-separated cell, so that fewer XML elements are parsed. */
const condenseNumbers = (xml: string) =>
  xml.replace(NUMBER_CELLS, (run) => {
    const values = run.slice(run.indexOf("<v>") + 3, -"</v></c>".length).split(/<\/v><\/c><c[^>]*><v>/);
    const [first, last] = [run.indexOf('r="'), run.lastIndexOf('r="')].map((offset) =>
      run.slice(offset + 3, run.indexOf('"', offset + 3)),
    );
    if (parseColumn(last) - parseColumn(first) + 1 !== values.length) return run;
    return `<c r="${first}" span="${values.length}"><v>${values.join("\t")}</v></c>`;
  });

async function parsePart(part: ArchiveEntry | undefined, { onOpen, onClose }: Listener, maxBytes = MAX_PART_BYTES) {
  if (!part) return;
  if (part.size > maxBytes) throw new InputError("the workbook holds more text than the limit of 200 MB");
  let [text, isText, isPhonetic] = ["", false, false];
  const parser = new Parser()
    .on("error", throwCorruptWorkbook)
    .on("openTag", (tag, getAttributes, decode) => {
      const name = getLocalName(tag);
      isText = (name === "v" || name === "t") && !isPhonetic;
      isPhonetic ||= name === "rPh";
      if (!isText) onOpen(name, getAttributes, decode);
    })
    .on("text", (content, decode) => {
      if (isText) text += decode(content);
    })
    .on("cdata", (content) => {
      if (isText) text += content;
    })
    .on("closeTag", (tag) => {
      const name = getLocalName(tag);
      isPhonetic &&= name !== "rPh";
      if (!isText && onClose?.(name, text)) text = "";
      isText = false;
    });
  for await (const xml of decodeChunks(part.chunks())) parser.write(condenseNumbers(xml));
  parser.end();
}

async function listAttributes(part: ArchiveEntry | undefined, elementName: string) {
  const elements: Record<string, string | undefined>[] = [];
  await parsePart(part, {
    onOpen(name, getAttributes, decode) {
      if (name !== elementName) return;
      elements.push(
        Object.fromEntries(Object.entries(getAttributes()).map(([key, value]) => [getLocalName(key), decode(value)])),
      );
    },
  });
  return elements;
}

/**
 * Throws an `InputError` if `textLength` is excessive for the size of `part`. A few bytes of XML can expand to much
 * text through a high column number, a long shared string or a large merged range.
 */
function checkLength(textLength: number, part: ArchiveEntry): void {
  if (textLength > Math.min(MAX_TEXT_LENGTH, MAX_EXPANSION + 4 * part.size))
    throw new InputError("the worksheet is too large when unpacked");
}

/** Returns the rows of a worksheet as tab-separated lines, by row index, and the references of its merged ranges. */
async function readLines(file: string, part: ArchiveEntry, strings: string[], decimal: string) {
  const [lines, mergedRanges] = [[] as string[], [] as string[]];
  let [cells, line, column, lastColumn, textLength] = [[] as string[], 1, 0, 1, 0];
  let [type, width, hasFormula] = ["", 1, false];
  const formatCell = (text: string) => {
    if (type === "s") return strings[Number(text)] ?? throwCorruptWorkbook();
    if (type === "b") return text === "1" ? "TRUE" : "FALSE";
    if (type !== "n") return unescapeText(text);
    return decimal === "." ? text.trim() : text.trim().replaceAll(".", decimal);
  };
  const listener: Listener = {
    onOpen(name, getAttributes) {
      hasFormula = name !== "c" && (hasFormula || name === "f");
      if (name === "mergeCell") mergedRanges.push(getAttributes().ref ?? "");
      if (name !== "c" && name !== "row") return;
      const { r, t = "n", span = 1 } = getAttributes();
      if (name === "c") {
        [column, type, width] = [r ? parseColumn(r) : column + 1, t, Number(span)];
        if (column < lastColumn || column > MAX_COLUMNS) throwCorruptWorkbook();
        return;
      }
      const row = Number(r ?? line);
      if (!(row >= line && row <= MAX_ROWS)) throwCorruptWorkbook();
      [line, column, lastColumn] = [row, 0, 1];
    },
    onClose(name, text) {
      if (name === "row") [lines[line - 1], cells, line] = [cells.join(""), [], line + 1];
      if (name !== "c") return name === "row";
      if (text === "" && hasFormula && type !== "str") {
        const cause =
          "a formula was saved without its value. Open the workbook in a spreadsheet program, and save it again.";
        throw createInputError(file, line, cause);
      }
      if (text === "") return true;
      const cell = "\t".repeat(column - lastColumn) + formatCell(text);
      cells.push(cell);
      column += width - 1;
      lastColumn = column;
      textLength += cell.length;
      checkLength(textLength, part);
      return true;
    },
  };
  await parsePart(part, listener, Number.POSITIVE_INFINITY);
  return { lines, mergedRanges };
}

/** Copies the value of each merged range to all its cells, unless it is a title. Returns whether it copied any. */
function fillMergedCells(lines: string[], mergedRanges: string[], part: ArchiveEntry): boolean {
  const cellsByRow = new Map<number, string[]>();
  const getCells = (row: number) => {
    const cells = cellsByRow.get(row) ?? (lines[row] ?? "").split("\t");
    cellsByRow.set(row, cells);
    return cells;
  };
  let addedLength = 0;
  for (const reference of mergedRanges) {
    const corners = reference
      .split(":")
      .map((cell) => [Math.min(parseColumn(cell), MAX_COLUMNS) - 1, Number(cell.replace(/\D/g, "")) - 1]);
    const [[left, top], [right, bottom]] = [corners[0], corners[1] ?? corners[0]];
    const text = lines[top] && getCells(top)[left];
    if (!text || right < left || (right > left && lines[top].trim() === text.trim())) continue;
    for (let row = top; row <= Math.min(bottom, lines.length - 1); row++) {
      addedLength += right + (right - left + 1) * text.length;
      checkLength(addedLength, part);
      for (let column = left; column <= right; column++) getCells(row)[column] = text;
    }
  }
  for (const [row, cells] of cellsByRow) lines[row] = cells.join("\t");
  return addedLength > 0;
}

async function* joinLines(lines: string[]): AsyncIterable<string> {
  for (let start = 0; start < lines.length; start += LINES_PER_CHUNK)
    yield `${lines.slice(start, start + LINES_PER_CHUNK).join("\n")}\n`;
}

export interface Worksheet {
  name: string;
  /**
   * Returns the worksheet as tab-separated UTF-8 text.
   * @param file The file name for error messages.
   * @param decimal The decimal sign for numeric cells, so that they match numbers that are stored as text.
   * @param fillsMergedCells Whether to copy the value of a merged range to all its cells.
   */
  readText(
    file: string,
    decimal: string,
    fillsMergedCells: boolean,
  ): Promise<{ chunks: Chunks; hasFilledCells: boolean }>;
}

/** Returns the visible worksheets of the workbook whose zip holds `entries`. */
export async function listWorksheets(entries: ArchiveEntry[]): Promise<Worksheet[]> {
  const findPart = (target = "") =>
    entries.find(({ path }) => path === (target.startsWith("/") ? target.slice(1) : `xl/${target}`));
  const relationships = await listAttributes(findPart("_rels/workbook.xml.rels"), "Relationship");
  const strings: string[] = [];
  await parsePart(findPart(relationships.find(({ Type }) => Type?.endsWith("/sharedStrings"))?.Target), {
    onOpen() {},
    onClose: (name, text) => name === "si" && strings.push(unescapeText(text)) > 0,
  });
  return (await listAttributes(findPart("workbook.xml"), "sheet")).flatMap(({ name = "", id, state }) => {
    const part = findPart(relationships.find(({ Id, Type }) => Id === id && Type?.endsWith("/worksheet"))?.Target);
    if (!part || state?.toLowerCase().includes("hidden")) return [];
    const readText: Worksheet["readText"] = async (file, decimal, fillsMergedCells) => {
      const { lines, mergedRanges } = await readLines(file, part, strings, decimal);
      const hasFilledCells = fillsMergedCells && fillMergedCells(lines, mergedRanges, part);
      return { chunks: rechunk(encodeChunks(joinLines(lines))), hasFilledCells };
    };
    return [{ name, readText }];
  });
}
