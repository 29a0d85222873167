// Files as streams of byte chunks.

import { gunzip } from "#gunzip";
import { InputError } from "../input-error.ts";
import { LIMITS } from "../limits.ts";

/** Random access to a file on disk, in a Blob or in memory. `size`, `start` and `length` are in bytes. */
export interface RawFile {
  name: string;
  size: number;
  read(start: number, length: number): Promise<Uint8Array>;
}

export type Chunks = AsyncIterable<Uint8Array>;

/** The target size of a stream's chunks. */
export const CHUNK_BYTES = 2 ** 20;

/** Returns whether `bytes` begins with the bytes `signature`. */
export const startsWith = (bytes: Uint8Array, ...signature: number[]) =>
  signature.every((byte, i) => bytes[i] === byte);

/** Yields `file` in chunks of at most `CHUNK_BYTES`, and passes the length of each to `onBytes`. */
export async function* readChunks(file: RawFile, onBytes?: (count: number) => void): Chunks {
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    const chunk = await file.read(start, Math.min(CHUNK_BYTES, file.size - start));
    onBytes?.(chunk.length);
    yield chunk;
  }
}

/** Returns the first chunk (empty if there is none) and a stream of all `chunks`, including the first. */
export async function peekFirstChunk(chunks: Chunks): Promise<[Uint8Array, Chunks]> {
  const iterator = chunks[Symbol.asyncIterator]();
  const first = await iterator.next();
  async function* readAll() {
    try {
      for (let next = first; !next.done; next = await iterator.next()) yield next.value;
    } finally {
      await iterator.return?.();
    }
  }
  return [first.done ? new Uint8Array() : first.value, readAll()];
}

/** Throws an `InputError` if `decompressedSize`, or its ratio to `compressedSize`, exceeds `LIMITS`. In bytes. */
export function checkDecompressedSize(decompressedSize: number, compressedSize: number): void {
  if (decompressedSize > LIMITS.maxFileBytes) throw new InputError("it holds more than the limit of 4 GB");
  if (decompressedSize > Math.max(LIMITS.expansionCheckMinBytes, compressedSize * LIMITS.maxExpansionRatio)) {
    throw new InputError(
      `it unpacks to over ${LIMITS.maxExpansionRatio} times its size, the limit. If it is a real table, unpack it first`,
    );
  }
}

async function* limitExpansion(chunks: Chunks, size: number): Chunks {
  let decompressedSize = 0;
  for await (const chunk of chunks) {
    decompressedSize += chunk.length;
    checkDecompressedSize(decompressedSize, size);
    yield chunk;
  }
}

/** Merges `chunks` so that all but the last have at least `CHUNK_BYTES`. Format detection reads only the first. */
export async function* rechunk(chunks: Chunks): Chunks {
  let pendingChunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    pendingChunks.push(chunk);
    size += chunk.length;
    if (size < CHUNK_BYTES) continue;
    yield concatenateBytes(pendingChunks);
    pendingChunks = [];
    size = 0;
  }
  if (size > 0) yield concatenateBytes(pendingChunks);
}

/** Returns the concatenation of `chunkList`. A single chunk is returned without copying. */
export function concatenateBytes(chunkList: Uint8Array[]): Uint8Array {
  if (chunkList.length === 1) return chunkList[0];
  const bytes = new Uint8Array(chunkList.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of chunkList) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}

/** Decompresses `inputChunks` if they are gzip, and otherwise passes them through. `size` is the input's byte count. */
export async function decompress(inputChunks: Chunks, size: number): Promise<Chunks> {
  const [head, chunks] = await peekFirstChunk(inputChunks);
  return startsWith(head, 0x1f, 0x8b) ? rechunk(limitExpansion(gunzip(chunks, CHUNK_BYTES), size)) : chunks;
}

/** Reads `chunks` to the end, into one array. */
export async function readAllBytes(chunks: Chunks): Promise<Uint8Array> {
  const chunkList: Uint8Array[] = [];
  for await (const chunk of chunks) chunkList.push(chunk);
  return concatenateBytes(chunkList);
}

/** Decodes `chunks` as text in `encoding`, by default UTF-8. */
export async function* decodeChunks(chunks: Chunks, encoding?: string): AsyncIterable<string> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

/** Encodes `texts` as UTF-8. */
export async function* encodeChunks(texts: AsyncIterable<string>): Chunks {
  for await (const text of texts) yield new TextEncoder().encode(text);
}

/** Wraps `blob` as a `RawFile` named `name`. `readSlice` returns the bytes of a slice of it. */
export function openBlob(name: string, blob: Blob, readSlice = (slice: Blob) => slice.arrayBuffer()): RawFile {
  return {
    name,
    size: blob.size,
    read: async (start, length) => new Uint8Array(await readSlice(blob.slice(start, start + length))),
  };
}
