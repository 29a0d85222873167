// Reads a file set into documents, reusing those of files that were already read with the same options.

import { yieldToEventLoop } from "../../common/time-slices.ts";
import type { NamedBlob } from "../../formats/stored.ts";
import type { Document } from "../../import/document.ts";
import type { FileSet } from "./app-state.ts";

/** The documents that `files` give with the options `reading`, in the order of the files. */
export interface ReadResult extends Pick<FileSet, "files" | "reading"> {
  documents: Document[];
}

/** Parses `files` with the options `reading`, as `Engine.read` does. */
export type Reader = (files: NamedBlob[], reading: FileSet["reading"]) => Promise<Document[]>;

const isSameReading = (a: Pick<ReadResult, "reading">, b: Pick<ReadResult, "reading">) =>
  JSON.stringify(a.reading) === JSON.stringify(b.reading);

/** Whether `readResult` was read from the same file objects as `fileSet`, in order, and with equal options. */
export const matchesFileSet = (readResult: ReadResult, fileSet: FileSet) =>
  isSameReading(readResult, fileSet) &&
  readResult.files.length === fileSet.files.length &&
  readResult.files.every((file, i) => file === fileSet.files[i]);

/** Returns the documents of `fileSet`. Calls `reader` only for the files that `cachedReads` do not cover. */
export async function readFileSet(fileSet: FileSet, cachedReads: ReadResult[], reader: Reader): Promise<ReadResult> {
  const { files, reading } = fileSet;
  const exactMatch = cachedReads.find((readResult) => matchesFileSet(readResult, fileSet));
  if (exactMatch) return exactMatch;

  let batches: Document[][] = [];
  const isAlreadyRead = ({ name }: NamedBlob) => batches.flat().some(({ sources }) => sources.includes(name));
  for (const readResult of cachedReads.filter((cachedRead) => isSameReading(cachedRead, fileSet))) {
    const reusableNames = readResult.files
      .filter((file) => files.includes(file) && !isAlreadyRead(file))
      .map(({ name }) => name);
    batches.push(readResult.documents.filter(({ sources }) => sources.every((name) => reusableNames.includes(name))));
  }
  const readRemaining = async () => {
    const remainingFiles = files.filter((file) => !isAlreadyRead(file));
    if (remainingFiles.length > 0) batches.push(await reader(remainingFiles, reading));
  };
  await readRemaining();
  // Per-sample files are combined into one table only within a single call of `reader`.
  if (batches.filter((batch) => batch.some(({ isPerSample }) => isPerSample)).length > 1) {
    const perSampleFiles = new Set(batches.flat().flatMap(({ isPerSample, sources }) => (isPerSample ? sources : [])));
    batches = batches.map((batch) => batch.filter(({ sources }) => !sources.some((name) => perSampleFiles.has(name))));
    await readRemaining();
  }
  await yieldToEventLoop();
  const getFileIndex = ({ sources }: Document) => files.findIndex(({ name }) => name === sources[0]);
  return { files, reading, documents: batches.flat().sort((a, b) => getFileIndex(a) - getFileIndex(b)) };
}
