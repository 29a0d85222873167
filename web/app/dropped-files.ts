// Lists the files of a drop or a file dialog, each named by its path from the dropped or picked directory on.

import type { NamedBlob } from "../formats/stored.ts";
import { isIgnoredPath } from "../import/read/options.ts";

const compareNames = (a: { name: string }, b: { name: string }) => (a.name < b.name ? -1 : 1);

/** Omits the logs, images and hidden files within directories. */
const omitIgnoredFiles = (files: NamedBlob[]) =>
  files.filter(({ name }) => !name.includes("/") || !isIgnoredPath(name));

/** Returns the files that a file input holds. */
export const listSelectedFiles = (files: FileList | null): NamedBlob[] =>
  omitIgnoredFiles(
    [...(files ?? [])]
      .map((source) => ({ name: source.webkitRelativePath || source.name, source }))
      // The files of a directory come in the file system's order, on which the order of cohorts must not depend.
      .sort((a, b) => (a.source.webkitRelativePath ? compareNames(a, b) : 0)),
  );

async function listFilesRecursively(entry: FileSystemEntry): Promise<NamedBlob[]> {
  if (entry.isFile) {
    const source = await new Promise<File>((...callbacks) => (entry as FileSystemFileEntry).file(...callbacks));
    return [{ name: entry.fullPath.slice(1), source }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const readNextBatch = () => new Promise<FileSystemEntry[]>((...callbacks) => reader.readEntries(...callbacks));
  const entries: FileSystemEntry[] = [];
  // `readEntries` returns at most 100 entries per call.
  for (let batch = await readNextBatch(); batch.length > 0; batch = await readNextBatch()) entries.push(...batch);
  return (await Promise.all(entries.sort(compareNames).map(listFilesRecursively))).flat();
}

/** Returns the files of a drop. Must be called synchronously in the event's handler, while `items` is accessible. */
export async function listDroppedFiles({ items, files }: DataTransfer): Promise<NamedBlob[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return listSelectedFiles(files);
  return omitIgnoredFiles((await Promise.all(entries.map(listFilesRecursively))).flat());
}
