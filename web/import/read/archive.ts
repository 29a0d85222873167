// The entries of zip and tar archives.

import { configure, type FileEntry, Reader, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { createTarDecoder } from "modern-tar";
import { InputError, isRefusal } from "../input-error.ts";
import { LIMITS } from "../limits.ts";
import { CHUNK_BYTES, type Chunks, checkDecompressedSize, type RawFile, rechunk } from "./bytes.ts";

configure({ useWebWorkers: false, chunkSize: CHUNK_BYTES });

export interface ArchiveEntry {
  /** The path within the archive, with forward slashes. */
  path: string;
  /** The uncompressed size in bytes. */
  size: number;
  chunks(): Chunks;
}

const DAMAGED_MESSAGE = "the archive is damaged or incomplete. Download or save it again";

const normalisePath = (path: string) => path.replaceAll("\\", "/").replace(/^(\.?\/)+/, "");

class RawReader extends Reader<RawFile> {
  constructor(private readonly file: RawFile) {
    super(file);
    this.size = file.size;
  }

  override readUint8Array(start: number, length: number) {
    return this.file.read(start, Math.max(0, Math.min(length, this.size - start)));
  }
}

async function* readEntry(entry: FileEntry): Chunks {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const reader = readable.getReader();
  const writing = entry.getData(writable, { checkSignature: true });
  // If `writing` rejects before the first byte, the stream stays open, so cancel the reader explicitly.
  writing.catch(() => reader.cancel().catch(() => {}));
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    await writing;
  } catch {
    throw new InputError(entry.encrypted ? "the archive has a password. Unpack it first" : DAMAGED_MESSAGE);
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** Returns the file entries of the zip archive `file`. zip.js checks each entry against its declared size. */
export async function listZipEntries(file: RawFile): Promise<ArchiveEntry[]> {
  const entries: ArchiveEntry[] = [];
  try {
    for await (const entry of new ZipReader(new RawReader(file)).getEntriesGenerator()) {
      if (!entry.directory)
        entries.push({
          path: normalisePath(entry.filename),
          size: entry.uncompressedSize,
          chunks: () => rechunk(readEntry(entry)),
        });
      if (entries.length > LIMITS.maxFiles) break;
    }
  } catch {
    throw new InputError(DAMAGED_MESSAGE);
  }
  if (entries.length > LIMITS.maxFiles)
    throw new InputError(`it holds more than the limit of ${LIMITS.maxFiles} files`);
  checkDecompressedSize(
    entries.reduce((size, entry) => size + entry.size, 0),
    file.size,
  );
  return entries;
}

/** Yields the file entries of a tar stream in order. An entry is readable only until the next is requested. */
export async function* listTarEntries(chunks: Chunks): AsyncIterable<ArchiveEntry> {
  const { readable, writable } = createTarDecoder({ strict: true });
  const writer = writable.getWriter();
  let failure: unknown;
  const feeding = (async () => {
    for await (const chunk of chunks) await writer.write(chunk);
    await writer.close();
  })().catch((error) => {
    failure = error;
    return writer.abort(error).catch(() => {});
  });
  async function* readStream<T>(stream: ReadableStream<T>): AsyncIterable<T> {
    const reader = stream.getReader();
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    } catch {
      throw isRefusal(failure) ? failure : new InputError(DAMAGED_MESSAGE);
    } finally {
      await reader.cancel().catch(() => {});
    }
  }
  for await (const { header, body } of readStream(readable)) {
    if (header.type === "file")
      yield { path: normalisePath(header.name), size: header.size, chunks: () => rechunk(readStream(body)) };
    if (!body.locked) await body.cancel();
  }
  await feeding;
  if (failure) throw isRefusal(failure) ? failure : new InputError(DAMAGED_MESSAGE);
}
