// Names dropped files. The paths of per-sample files matter, since their sample ids are derived from them.

import type { NamedBlob } from "../../formats/stored.ts";
import type { Document } from "../../import/document.ts";
import { FILE_COLUMN } from "../../import/formats/sample-names.ts";
import { createInputError } from "../../import/input-error.ts";

/** Returns the first directory in the names of `files` if they all have the same one, and otherwise "". */
export function getRootDirectory(files: NamedBlob[]): string {
  const [root] = files[0].name.split("/");
  return files.every(({ name }) => name.startsWith(`${root}/`)) ? root : "";
}

/** Returns `files` without the root directory in their names, if they all have the same one. */
export function stripRootDirectory(files: NamedBlob[]): NamedBlob[] {
  const root = getRootDirectory(files);
  return root ? files.map(({ name, source }) => ({ name: name.slice(root.length + 1), source })) : files;
}

/** Returns the path of each sample's file in the first per-sample document, split into segments. */
function listSamplePaths(documents: Document[]): string[][] {
  const document = documents.find(({ isPerSample }) => isPerSample);
  const paths = document?.table?.rows.fields.find(({ name }) => name === FILE_COLUMN)?.values ?? document?.sources;
  return (paths ?? []).map((path) => path.split("/"));
}

/** Returns `path` with the directory prefix and the depth of `samplePaths`, so that its sample id has the same form. */
function alignSamplePath(path: string, samplePaths: string[][]): string {
  const [firstPath] = samplePaths;
  const segments = path.split("/");
  const varyingIndex = firstPath.findIndex((segment, i) => samplePaths.some((other) => other[i] !== segment));
  const prefixLength = Math.max(varyingIndex, 0);
  const depth = firstPath.length - prefixLength;
  if (segments.length === 1 && depth > 1 && samplePaths.every((other) => other.at(-1) === path))
    throw createInputError(path, undefined, "its name does not say which sample it is. Add the folder that holds it.");
  return [...firstPath.slice(0, prefixLength), ...segments.slice(-depth)].join("/");
}

/**
 * Returns the dropped files under the names that they get in the file set.
 * @param droppedFiles The files with their full relative paths.
 * @param strippedFiles `stripRootDirectory(droppedFiles)`, from which `droppedDocuments` were read.
 * @param openDocuments The documents that remain open beside them.
 * @throws An input error for a per-sample file whose path cannot identify its sample.
 */
export function nameDroppedFiles(
  droppedFiles: NamedBlob[],
  strippedFiles: NamedBlob[],
  droppedDocuments: Document[],
  openDocuments: Document[],
): NamedBlob[] {
  const samplePaths = listSamplePaths(openDocuments);
  const perSampleNames = new Set(droppedDocuments.flatMap(({ isPerSample, sources }) => (isPerSample ? sources : [])));
  const isSingleSample = droppedDocuments.every(
    ({ isPerSample, name, sources }) => isPerSample && name === sources[0] && !name.includes("/"),
  );
  return strippedFiles.map((file, i) => {
    if (!perSampleNames.has(file.name)) return file;
    // The directory of a single sample, such as Salmon's output, is that sample's only name.
    if (samplePaths.length === 0) return isSingleSample ? droppedFiles[i] : file;
    return { name: alignSamplePath(droppedFiles[i].name, samplePaths), source: file.source };
  });
}

/** Returns `name`, or if `usedNames` has it, `name` with a number after its parent directory or else its stem. */
export function createUniqueName(name: string, usedNames: Set<string>): string {
  const insertionIndex = name.includes("/") ? name.lastIndexOf("/") : name.search(/(?<=.)\.|$/);
  let uniqueName = name;
  for (let copyNumber = 2; usedNames.has(uniqueName); copyNumber++)
    uniqueName = `${name.slice(0, insertionIndex)} (${copyNumber})${name.slice(insertionIndex)}`;
  return uniqueName;
}
