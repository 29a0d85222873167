// The site's variant of load-reader.ts. A worker is made from a Blob, so its own imports would be bundled into the
// first page load; the reader is therefore a separate script, which the worker fetches.

import { InputError } from "../input-error.ts";

type RReader = typeof import("./reader.ts");

/** The script's file name, which the build defines. */
declare const R_READER_FILE: string;
/** A worker's `name` is the URL of the script that started it, beside which the reader lies. */
declare const self: { name: string; monogeneRReader?: RReader; importScripts(url: string): void };

/** Loads the reader with its decompressors. Throws InputError if it cannot be fetched. */
export async function loadRReader(): Promise<RReader> {
  try {
    // Unlike import(), this does not remember a failure.
    if (!self.monogeneRReader) self.importScripts(new URL(R_READER_FILE, self.name).href);
  } catch {
    throw new InputError("the reader for R data could not be loaded. Check the connection, and add the file again");
  }
  return self.monogeneRReader as RReader;
}
