// bzip2 and xz, which R's save() and saveRDS() offer besides gzip.

import createBzip2Stream from "@openpgp/unbzip2-stream";
import { XzReadableStream } from "xz-decompress";
import { InputError, isRefusal } from "../input-error.ts";
import { type Chunks, checkDecompressedSize } from "../read/bytes.ts";

function createReadableStream(iterator: AsyncIterator<Uint8Array>): ReadableStream<Uint8Array> {
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>) => {
    const { done, value } = await iterator.next();
    if (done) controller.close();
    else controller.enqueue(value);
  };
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}

/**
 * Decompresses `chunks`, and yields no empty chunk. Throws InputError for corrupt input, or past the limits on size.
 * @param compressedSize The bytes in `chunks`, against which the compression ratio is checked.
 */
export async function* decompress(compression: "bzip2" | "xz", chunks: Chunks, compressedSize: number): Chunks {
  const iterator = chunks[Symbol.asyncIterator]();
  const input = createReadableStream(iterator);
  const reader = (compression === "xz" ? new XzReadableStream(input) : createBzip2Stream(input)).getReader();
  let byteCount = 0;
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      byteCount += next.value.length;
      checkDecompressedSize(byteCount, compressedSize);
      if (next.value.length > 0) yield next.value;
    }
  } catch (error) {
    if (isRefusal(error)) throw error;
    throw new InputError(`the ${compression} file is damaged or incomplete. Download it again`);
  } finally {
    // The xz library holds a lock until its stream ends or is cancelled.
    await reader.cancel().catch(() => {});
    await iterator.return?.();
  }
}
