// Names and removes files in a file set of cohorts, in which a file's directory says which cohort it belongs to.

import type { NamedBlob } from "../../formats/stored.ts";
import type { Assembly } from "../../import/assemble/assemble.ts";
import { getDirectory } from "../../import/cohorts/cohort-names.ts";
import { splitCohorts } from "../../import/cohorts/split.ts";
import type { Document } from "../../import/document.ts";
import type { FileSet } from "./app-state.ts";
import type { FileSetContents } from "./drop-checks.ts";
import { getRootDirectory } from "./file-names.ts";
import { mapRoleLists } from "./file-roles.ts";
import { tryOperation } from "./resolve-choices.ts";

/** The root directory that was stripped from an open file's name. It names the cohort once another is added. */
const rootBySource = new WeakMap<Blob, string>();

/** Remembers the root directory of `droppedFiles`, which have their full relative paths. */
export function recordRootDirectory(droppedFiles: NamedBlob[]): void {
  const root = getRootDirectory(droppedFiles);
  for (const { source } of root ? droppedFiles : []) rootBySource.set(source, root);
}

/** Returns `files` below `directory`, which may be empty. */
export const moveFiles = (files: NamedBlob[], directory: string): NamedBlob[] =>
  directory ? files.map(({ name, source }) => ({ name: `${directory}/${name}`, source })) : files;

/** Returns `fileSet` below `directory`, with its reading options and roles. */
function moveFileSet({ files, reading, choices }: FileSet, directory: string): FileSet {
  if (!directory) return { files, reading, choices };
  const moveName = (name: string) => `${directory}/${name}`;
  const fileOptions = Object.entries(reading.files ?? {}).map(([name, options]) => [moveName(name), options]);
  return {
    files: moveFiles(files, directory),
    reading: fileOptions.length > 0 ? { ...reading, files: Object.fromEntries(fileOptions) } : reading,
    choices: mapRoleLists(choices, (names) => names.map(moveName)),
  };
}

const moveDocuments = (documents: Document[], directory: string) =>
  documents.map((document) => {
    const moveName = (name: string) => (directory ? `${directory}/${name}` : name);
    return { ...document, name: moveName(document.name), sources: document.sources.map(moveName) };
  });

/**
 * Returns the open files and the dropped ones, each in a directory of its own, if the drop is another cohort whose
 * directory or file names call for that; otherwise undefined.
 * @param droppedFiles Without their root directory, as `droppedDocuments` were read.
 */
export function placeNewCohort(
  fileSet: FileSet,
  { documents, assembly }: FileSetContents,
  droppedFiles: NamedBlob[],
  droppedDocuments: Document[],
): { fileSet: FileSet; newFiles: NamedBlob[] } | undefined {
  const getBaseName = (name: string) => name.slice(name.lastIndexOf("/") + 1);
  const openNames = new Set(fileSet.files.map(({ name }) => getBaseName(name)));
  const droppedRoot = rootBySource.get(droppedFiles[0].source);
  const hasDirectories = droppedFiles.every(({ name }) => name.includes("/"));
  const hasUsedName = droppedFiles.some(({ name }) => openNames.has(name));
  if (
    !assembly ||
    !(droppedRoot || hasUsedName || hasDirectories) ||
    droppedDocuments.some(({ isPerSample }) => isPerSample)
  )
    return undefined;
  const cohortCount = assembly.cohorts?.length ?? 1;
  const isMoved = !assembly.cohorts && !fileSet.files.every(({ name }) => name.includes("/"));
  const openDirectory = isMoved ? (rootBySource.get(fileSet.files[0].source) ?? "cohort 1") : "";
  const movedFileSet = moveFileSet(fileSet, openDirectory);
  const isFree = (name: string) => !movedFileSet.files.some((file) => file.name.startsWith(`${name}/`));
  const keepsNames = hasDirectories && droppedFiles.every(({ name }) => isFree(getDirectory(name)));
  let directory = keepsNames ? "" : (droppedRoot ?? "");
  for (let number = cohortCount + 1; !keepsNames && !(directory && isFree(directory)); number++)
    directory = `cohort ${number}`;
  const allDocuments = [...moveDocuments(documents, openDirectory), ...moveDocuments(droppedDocuments, directory)];
  const cohorts = tryOperation(() => splitCohorts(allDocuments, { ignore: movedFileSet.choices.ignore }));
  if (!cohorts || cohorts.length <= cohortCount) return undefined;
  const { tables, ...choices } = movedFileSet.choices;
  const newTables = cohorts.slice(cohortCount).flatMap(({ tableNames }) => tableNames);
  return {
    // A list of tables would leave out those that it lacks.
    fileSet: { ...movedFileSet, choices: { ...choices, ...(tables && { tables: [...tables, ...newTables] }) } },
    newFiles: moveFiles(droppedFiles, directory),
  };
}

/** Returns the directory that the replacements of the cohort's files `replacedNames` go in; empty without cohorts. */
export function findCohortDirectory(assembly: Assembly | undefined, replacedNames: string[]): string {
  const directories = new Set(replacedNames.map(getDirectory));
  return assembly?.cohorts && directories.size === 1 ? [...directories][0] : "";
}

/** Returns `names` and, if they hold all tables of a cohort, its other files, which would pass to another cohort. */
export function addCohortFiles(assembly: Assembly | undefined, documents: Document[], names: string[]): string[] {
  const cohorts = assembly?.cohorts ?? [];
  const isRemoved = (file: string) =>
    documents.some(({ name, sources }) => name === file && names.includes(sources[0]));
  const removedCohorts = cohorts.filter((cohort) => cohort.assembly.plan.tables.every(({ file }) => isRemoved(file)));
  const retainedSources = cohorts.flatMap((cohort) => (removedCohorts.includes(cohort) ? [] : cohort.sources));
  const ownSources = removedCohorts.flatMap(({ sources }) => sources.filter((name) => !retainedSources.includes(name)));
  return [...new Set([...names, ...ownSources])];
}
