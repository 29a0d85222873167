// Uses pako, because the native DecompressionStream rejects multi-member gzip files, which bgzip writes.
import { Inflate } from "pako";
import { createGzipError } from "../input-error.ts";

/** The compressed bytes per inflate call. It bounds the output of one call, even for a decompression bomb. */
const INFLATE_STEP_BYTES = 2 ** 15;

/** Decompresses the gzip stream `chunks` into chunks of at most `chunkSize` bytes. Throws `InputError` if corrupt. */
export async function* gunzip(chunks: AsyncIterable<Uint8Array>, chunkSize: number): AsyncIterable<Uint8Array> {
  const outputChunks: Uint8Array[] = [];
  let inflater: Inflate | undefined;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; start += INFLATE_STEP_BYTES) {
      // The last member may be followed by zeros.
      if (inflater?.ended && chunk[start] === 0) continue;
      if (!inflater || inflater.ended) inflater = new Inflate({ chunkSize });
      inflater.onData = (bytes) => outputChunks.push(bytes);
      if (!inflater.push(chunk.subarray(start, start + INFLATE_STEP_BYTES))) throw createGzipError(inflater.msg);
      yield* outputChunks.splice(0);
    }
  }
  if (!inflater?.ended) throw createGzipError("it ends early");
}
