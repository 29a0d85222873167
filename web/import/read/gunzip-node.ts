import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { createGzipError } from "../input-error.ts";

/** Decompresses the gzip stream `chunks` into chunks of at most `chunkSize` bytes. Throws `InputError` if corrupt. */
export async function* gunzip(chunks: AsyncIterable<Uint8Array>, chunkSize: number): AsyncIterable<Uint8Array> {
  try {
    yield* pipeline(chunks, createGunzip({ chunkSize }), () => {});
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith("Z_") ? createGzipError(message) : error;
  }
}
