// Converts files to documents: decompresses them, detects their formats, and parses them.

import { formatNameList, quoteText } from "../../common/text.ts";
import type { Document } from "../document.ts";
import { DocumentCollector } from "../formats/collector.ts";
import { readTextFile } from "../formats/formats.ts";
import { createInputError, InputError, isRefusal, toErrorData } from "../input-error.ts";
import { readGrid } from "../layout/read-grid.ts";
import { LIMITS } from "../limits.ts";
import { createDecision } from "../plan.ts";
import { loadRReader } from "../r/load-reader.ts";
import { detectCompression, isRSerialisation } from "../r/signatures.ts";
import type { ArchiveEntry } from "./archive.ts";
import {
  type Chunks,
  checkDecompressedSize,
  concatenateBytes,
  decompress,
  peekFirstChunk,
  type RawFile,
  readAllBytes,
  readChunks,
  startsWith,
} from "./bytes.ts";
import { getFileOptions, isIgnoredPath, listEncodingFixes, type Reading, STAR_AUXILIARY_FILE } from "./options.ts";
import { Reader } from "./reader.ts";
import type { ReadingCore } from "./scanner.ts";
import { TextFile } from "./text-file.ts";

const MAX_NESTED_ZIP_BYTES = 2 ** 29;
const MAX_ARCHIVE_DEPTH = 2;
/** The maximum size of a file that is buffered for the per-sample fast path, to be rescanned if its layout differs. */
const MAX_BUFFERED_BYTES = 2 ** 25;
const TEMPLATE_HEAD_BYTES = 2 ** 13;
/** The names of the worksheets other than "Results" in an Applied Biosystems export. */
const QPCR_AUXILIARY_WORKSHEET =
  /^(sample setup|(amplification|multicomponent|raw|melt (region|curve))( .*)?|reagent information|.+ result)$/i;

const UNSUPPORTED_FORMATS: [signature: number[], cause: string][] = [
  [[0xd0, 0xcf, 0x11, 0xe0], "it is an old (.xls) or password-protected Excel workbook. Save it as .xlsx or CSV"],
  [[0x25, 0x50, 0x44, 0x46], "it is a PDF. Use the table that it was made from"],
  [
    [0x89, 0x48, 0x44, 0x46],
    "it is an HDF5 file, such as .h5, .h5ad or .loom. Export the matrix and the samples' annotation as CSV",
  ],
  [[0x50, 0x41, 0x52, 0x31, 0x15], "it is a Parquet file. Export it as CSV, for example with pandas or arrow"],
  [[0x28, 0xb5, 0x2f, 0xfd], "it is compressed with zstd. Unpack it first"],
  ...["A\n2\n", "A\n3\n", "RDA2\n", "RDA3\n", "RDA1\n", "RDX1\n"].map((signature): [number[], string] => [
    [...new TextEncoder().encode(signature)],
    "it is R data in the ASCII format, or from before R 1.4. Load it in R, and save it again with saveRDS's defaults",
  ]),
  [[0x5b, 0x43, 0x45, 0x4c, 0x5d], "it is a raw CEL file. Summarise the arrays first, for example with RMA"],
  [[0x40, 0, 0, 0, 4], "it is a raw CEL file. Summarise the arrays first, for example with RMA"],
  [[0x3b, 1, 0, 0, 0], "it is a raw CEL file. Summarise the arrays first, for example with RMA"],
  [[0xff, 0xfe, 0, 0], "its encoding is UTF-32, which browsers do not read. Save it as UTF-8"],
  [[0, 0, 0xfe, 0xff], "its encoding is UTF-32, which browsers do not read. Save it as UTF-8"],
];

/** The error for a file in an unsupported format. Such a file is skipped if another file contains a table. */
class UnsupportedFileError extends InputError {}

const isZip = (head: Uint8Array) => startsWith(head, 0x50, 0x4b, 3, 4) || startsWith(head, 0x50, 0x4b, 5, 6);
const isTar = (head: Uint8Array) => startsWith(head.subarray(257), 0x75, 0x73, 0x74, 0x61, 0x72);

async function* replayChunks(...chunkLists: (Chunks | Uint8Array[])[]): Chunks {
  for (const chunks of chunkLists) yield* chunks;
}

class Unpacker {
  readonly collector: DocumentCollector;
  private entryCount = 0;
  /** The input file that is, or contains, the one being read. */
  private source = "";

  constructor(
    private readonly reader: Reader,
    private readonly reading: Reading,
    private readonly onBytes: (count: number) => void,
  ) {
    this.collector = new DocumentCollector(reading);
  }

  readFile(file: RawFile): Promise<void> {
    this.source = file.name;
    return this.catchInputError(file.name, async () => {
      checkDecompressedSize(file.size, file.size);
      if (!isZip(await file.read(0, Math.min(4, file.size))))
        return this.readStream(file.name, readChunks(file, this.onBytes), file.size, 0);
      const read = (start: number, length: number) => {
        this.onBytes(length);
        return file.read(start, length);
      };
      return this.readZip({ ...file, read }, 0);
    });
  }

  /** Runs `read`. If it throws an input error, adds a document `name` with that `inputError` instead. */
  private async catchInputError(name: string, read: () => Promise<void>): Promise<void> {
    try {
      await read();
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const { message, fixes } = toErrorData(error);
      const inputError = toErrorData(
        /[.?]$/.test(message) ? error : createInputError(name, undefined, `${message}.`, fixes),
      );
      const isDamaged = !(error instanceof UnsupportedFileError);
      const format = isDamaged ? "unreadable" : "not a table";
      this.collector.add({ name, sources: [this.source], format, size: 0, inputError, isDamaged });
    }
  }

  private async readStream(name: string, compressedChunks: Chunks, size: number, depth: number): Promise<void> {
    const [head, chunks] = await peekFirstChunk(await decompress(compressedChunks, size));
    if (isTar(head)) return this.readEntries((await import("./archive.ts")).listTarEntries(chunks), size, depth);
    if (isRSerialisation(head) || detectCompression(head)) {
      const { readRFile } = await loadRReader();
      const document = await readRFile(this.reader, { name, size, head, chunks }, getFileOptions(this.reading, name));
      if (!document) throw new UnsupportedFileError(`it is packed with ${detectCompression(head)}. Unpack it first`);
      return this.collector.add({ ...document, sources: [this.source] });
    }
    if (!isZip(head)) {
      const unreadChunks = await this.extractWithSampleTemplate(name, head, chunks);
      return unreadChunks && this.readText(name, head, unreadChunks);
    }
    if (size > MAX_NESTED_ZIP_BYTES) throw new InputError("it is too large to open inside an archive. Unpack it first");
    const bytes = await readAllBytes(chunks);
    return this.readZip(
      { name, size: bytes.length, read: async (start, length) => bytes.slice(start, start + length) },
      depth,
    );
  }

  private async readZip(file: RawFile, depth: number): Promise<void> {
    const entries = await (await import("./archive.ts")).listZipEntries(file);
    if (entries.some(({ path }) => path === "xl/workbook.xml")) return this.readWorkbook(file.name, entries);
    if (entries.some(({ path }) => path === "mimetype" || path.startsWith("Index/")))
      throw new UnsupportedFileError("it is a spreadsheet in another program's format. Save it as .xlsx or CSV");
    return this.readEntries(entries, file.size, depth);
  }

  private async readEntries(
    entries: Iterable<ArchiveEntry> | AsyncIterable<ArchiveEntry>,
    archiveSize: number,
    depth: number,
  ) {
    if (depth === MAX_ARCHIVE_DEPTH) throw new InputError("it is an archive within archives. Unpack it first");
    const initialCount = this.entryCount;
    for await (const { path, size, chunks } of entries) {
      if (size === 0 || isIgnoredPath(path)) continue;
      if (++this.entryCount > LIMITS.maxFiles)
        throw new InputError(`it holds more than the limit of ${LIMITS.maxFiles} files`);
      await this.catchInputError(path, () => this.readStream(path, chunks(), Math.min(size, archiveSize), depth + 1));
    }
    if (this.entryCount === initialCount) throw new InputError("the archive is empty, or holds no table");
  }

  /**
   * The fast path for per-sample files: extracts the values using the layout of an earlier file. Returns undefined on
   * success, and otherwise the file's chunks, to be parsed normally.
   */
  private async extractWithSampleTemplate(name: string, head: Uint8Array, chunks: Chunks): Promise<Chunks | undefined> {
    const options = getFileOptions(this.reading, name);
    const headText = new TextDecoder().decode(head.subarray(0, TEMPLATE_HEAD_BYTES));
    const collection = this.collector.collections.find((candidate) => candidate.canExtract(headText, options));
    if (!collection) return chunks;
    const [buffer, iterator] = [[] as Uint8Array[], chunks[Symbol.asyncIterator]()];
    for (let size = 0, next = await iterator.next(); !next.done; next = await iterator.next()) {
      buffer.push(next.value);
      size += next.value.length;
      if (size > MAX_BUFFERED_BYTES) return replayChunks(buffer, { [Symbol.asyncIterator]: () => iterator });
    }
    const valueCount = collection.addBytes(this.reader.core, name, this.source, concatenateBytes(buffer));
    this.reader.budget.recordCells(valueCount);
    return valueCount > 0 ? undefined : replayChunks(buffer);
  }

  private async readText(name: string, head: Uint8Array, chunks: Chunks): Promise<void> {
    const unsupported = UNSUPPORTED_FORMATS.find(([signature]) => startsWith(head, ...signature));
    if (unsupported) throw new UnsupportedFileError(unsupported[1]);
    const restoreBudget = this.reader.budget.createRollback();
    const file = await TextFile.open(this.reader, name, chunks, getFileOptions(this.reading, name));
    if (file.head.slice(0, 1000).includes("\0")) {
      const fixes = listEncodingFixes().filter(({ value }) => value.startsWith("utf-16"));
      throw new UnsupportedFileError("it holds binary data, or text in an encoding that has to be named", fixes);
    }
    if (/^\s*<(!doctype html|html)/i.test(file.head))
      throw new UnsupportedFileError("it is a web page, not a table. The download may have failed");
    for (const part of await readTextFile(file)) this.collector.add({ ...part, sources: [this.source] }, restoreBudget);
  }

  private async readWorkbook(name: string, entries: ArchiveEntry[]): Promise<void> {
    const { NO_QUOTE, listWorksheets } = await import("./workbook.ts");
    const worksheets = await listWorksheets(entries);
    const names = worksheets.map((worksheet) => worksheet.name);
    const { worksheet: requestedName, profile } = getFileOptions(this.reading, name);
    if (requestedName !== undefined && names.length > 1 && !names.includes(requestedName)) {
      const fixes = names.map((value) => ({ label: value, setting: "worksheet" as const, value }));
      throw new InputError(`it has no worksheet ${quoteText(requestedName)}, only ${formatNameList(names, 20)}`, fixes);
    }
    const isQpcrExport =
      profile !== "none" &&
      names.includes("Results") &&
      names.some((other) => /^(Amplification Data|Sample Setup|Multicomponent.*|Replicate Group Result)$/.test(other));
    let isEmpty = true;
    for (const worksheet of worksheets) {
      if (isQpcrExport && worksheet.name !== requestedName && QPCR_AUXILIARY_WORKSHEET.test(worksheet.name)) continue;
      const label = names.length > 1 ? `${name} [${worksheet.name}]` : name;
      const options = getFileOptions(this.reading, label);
      const decimalDescriptor = {
        setting: "decimal",
        label: "Decimal sign in text",
        file: name,
        options: ["point", "comma"],
      } as const;
      const mergedCellsDescriptor = {
        setting: "mergedCells",
        label: "Merged cells",
        file: name,
        options: ["fill", "first"],
      } as const;
      const decimalDecision = createDecision(decimalDescriptor, options.decimal, () => ["point", "The default"]);
      const mergedCellsDecision = createDecision(mergedCellsDescriptor, options.mergedCells, () => [
        "fill",
        "Each cell of a merged range has its value",
      ]);
      const decimal = decimalDecision.value === "comma" ? "," : ".";
      const { chunks, hasFilledCells } = await worksheet.readText(label, decimal, mergedCellsDecision.value === "fill");
      const grid = await this.reader.scanGrid(
        label,
        chunks,
        { separator: "\t", quote: NO_QUOTE, decimal, thousands: "" },
        options,
      );
      if (grid.rowCount === 0) continue;
      isEmpty = false;
      grid.isTrimmed = true;
      const isDeselected = requestedName !== undefined && requestedName !== worksheet.name && names.length > 1;
      for (const document of readGrid(grid, "Excel workbook")) {
        this.collector.add({
          ...document,
          ...(isDeselected && { table: undefined, measurements: undefined, size: 0 }),
          decisions: [
            decimalDecision,
            ...(hasFilledCells || mergedCellsDecision.isUserSet ? [mergedCellsDecision] : []),
            ...(document.decisions ?? []),
          ],
          sources: [this.source],
          worksheets: names,
        });
      }
    }
    if (isEmpty) throw new InputError("the workbook is empty");
  }
}

/**
 * Reads `files` with the options `reading`. A file that cannot be read gives a document with an `inputError`.
 * @param onProgress Receives the fraction of the bytes that have been read.
 */
export async function readFiles(
  files: RawFile[],
  reading: Reading,
  core: ReadingCore,
  onProgress?: (fraction: number) => void,
): Promise<Document[]> {
  if (files.length > LIMITS.maxFiles)
    throw new InputError(`There are more than the limit of ${LIMITS.maxFiles} files.`);
  const totalBytes = files.reduce((size, file) => size + file.size, 0);
  let readBytes = 0;
  const reader = new Reader(core);
  const unpacker = new Unpacker(reader, reading, (count) => {
    readBytes += count;
    onProgress?.(Math.min(readBytes / totalBytes, 1));
  });
  try {
    for (const file of files)
      if (files.length === 1 || !STAR_AUXILIARY_FILE.test(file.name)) await unpacker.readFile(file);
  } finally {
    reader.close();
  }
  return unpacker.collector.listDocuments(core);
}
