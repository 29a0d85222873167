// Names cohorts by what varies in their paths.

import type { Document } from "../document.ts";
import { deriveSampleNames } from "../formats/sample-names.ts";

/** The sample column that holds each sample's cohort. */
export const COHORT_COLUMN = "cohort";

const EXTENSIONS = /(\.[a-z]\w{0,4}){1,2}$/i;

/** Returns the name of `document`, below that of its archive if it is a member of one. */
export function getDocumentPath({ name, sources: [source] }: Document): string {
  return name.startsWith(source) ? name : `${source.replace(EXTENSIONS, "")}/${name}`;
}

/** Returns `path` up to its last slash; empty for a file name. */
export const getDirectory = (path: string) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));

/** Returns `names` without the first words that all of them share, as long as each keeps a word of letters. */
function removeCommonPrefix(names: string[]): string[] {
  const wordLists = names.map((name) => name.split(/(?<=[._ -])/));
  const hasCommonFirstWord = (words: string[]) =>
    words[0] === wordLists[0][0] && /\p{L}{2}/u.test(words.slice(1).join(""));
  while (wordLists.every(hasCommonFirstWord)) for (const words of wordLists) words.shift();
  return wordLists.map((words) => words.join(""));
}

/** Returns a distinct name for each of the distinct `paths` of tables: its directory if those differ, or its stem. */
export function deriveCohortNames(paths: string[]): string[] {
  const directories = paths.map(getDirectory);
  const stems = paths.map((path) => path.replace(EXTENSIONS, ""));
  const isDistinct = (names: string[]) => new Set(names).size === names.length;
  const directoryNames = directories.map((directory, i) => directory || stems[i]);
  const sourceNames = isDistinct(directories) ? directoryNames : stems;
  return isDistinct(sourceNames) ? removeCommonPrefix(deriveSampleNames(sourceNames).ids) : paths;
}

/** Returns `value`, such as a sample's name, marked as that of `cohortName`. */
export const qualifyByCohort = (value: string, cohortName: string) => `${value} (${cohortName})`;
