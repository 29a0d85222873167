// Reads the input files so that a saved analysis and a report's checksums describe the bytes that were analysed.
import { readFileSync, statSync } from "node:fs";
import type { Engine } from "../engine/engine.ts";
import type { InputFile } from "../engine/worker.ts";
import type { NamedBlob } from "../formats/stored.ts";
import type { Document } from "../import/document.ts";
import { InputError } from "../import/input-error.ts";
import type { Reading } from "../import/read/options.ts";
import { runFileOperation } from "./files.ts";

/** Which records of the input files to return besides the parsed documents. */
export interface CaptureOptions {
  shouldKeepBytes?: boolean;
  shouldHash?: boolean;
}

/** The parsed input files, and the records that `CaptureOptions` requested. */
export interface CapturedInput {
  documents: Document[];
  /** The bytes that were read; empty without `shouldKeepBytes`. */
  blobs: NamedBlob[];
  /** The SHA-256 of each file; empty without `shouldHash`. */
  checksums: Awaited<ReturnType<Engine["hashFiles"]>>;
}

/** Reads the file at `path` into memory. */
export const readBlob = (path: string) => new Blob([runFileOperation(path, "read", () => readFileSync(path))]);

/** Returns a string that changes whenever the file is written or replaced. */
function getRevision({ source }: InputFile): string {
  if (typeof source !== "string") return "";
  const { ino, size, mtimeNs, ctimeNs } = runFileOperation(source, "read", () => statSync(source, { bigint: true }));
  return [ino, size, mtimeNs, ctimeNs].join();
}

/**
 * Reads `files` with the options `reading`. They are held in memory only with `shouldKeepBytes`.
 * @param knownDocuments The result of reading `files`, if they are Blobs that have been read already.
 * @throws An input error if a file changes between being parsed and being hashed.
 */
export async function captureInput(
  engine: Engine,
  files: InputFile[],
  reading: Reading,
  { shouldKeepBytes, shouldHash }: CaptureOptions,
  knownDocuments?: Document[],
): Promise<CapturedInput> {
  const blobs = shouldKeepBytes
    ? files.map(({ name, source }) => ({ name, source: typeof source === "string" ? readBlob(source) : source }))
    : [];
  const inputs = shouldKeepBytes ? blobs : files;
  const revisions = shouldHash ? inputs.map(getRevision) : [];
  const documents = knownDocuments ?? (await engine.read(inputs, reading));
  const checksums = shouldHash ? await engine.hashFiles(inputs) : [];
  const changedIndex = revisions.findIndex((revision, i) => revision !== getRevision(inputs[i]));
  if (changedIndex >= 0)
    throw new InputError(`${inputs[changedIndex].name} changed while it was being read. Run the command again.`);
  return { documents, blobs, checksums };
}
