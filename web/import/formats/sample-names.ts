// Derives sample names from the paths of per-sample files.

import type { Field } from "../document.ts";

/** The field that holds each sample's path. */
export const FILE_COLUMN = "file";

const EXTENSIONS = /(\.(counts?|htseq|gpr|spot|rcc|txt|tsv|csv|tab|gz))+$/i;
/** File names that quantifiers use for every sample. The directory name then identifies the sample. */
const FIXED_FILE_NAME = /^(quant(\.genes)?\.sf|abundance|ReadsPerGene\.out)$/;

/** Returns `names` without the last words that all of them share. */
function removeCommonSuffix(names: string[]): string[] {
  const wordLists = names.map((name) => name.split(/(?=[._ -])/));
  const hasCommonLastWord = (words: string[]) =>
    words.length > 1 && words.at(-1) === wordLists[0].at(-1) && /\p{L}/u.test(words.at(-1) ?? "");
  while (wordLists.every(hasCommonLastWord)) for (const words of wordLists) words.pop();
  return wordLists.map((words) => words.join(""));
}

/** Returns the id of each file's sample, which is what varies in its path, and a name for the set of `paths`. */
export function deriveSampleNames(paths: string[]): { name: string; ids: string[]; fields: Field[] } {
  const segmentLists = paths.map((path) => path.replace(EXTENSIONS, "").split("/"));
  const sharedSegments = new Set(
    segmentLists[0].filter((segment) => segmentLists.every((segments) => segments.includes(segment))),
  );
  const varyingPaths = segmentLists.map((segments) =>
    [...new Set(segments.filter((segment) => !sharedSegments.has(segment)))].join("/"),
  );
  const names =
    paths.length > 1
      ? removeCommonSuffix(varyingPaths)
      : [segmentLists[0].findLast((name, i) => i === 0 || !FIXED_FILE_NAME.test(name)) ?? ""];
  // In "S01/S01.quant", the directory name is redundant.
  const ids = names.map((name) => name.replace(/^([^/]+)\/(?=\1)/, ""));
  return {
    name: paths.length > 1 ? `${paths[0]} and ${paths.length - 1} more` : paths[0],
    ids: new Set(ids).size === ids.length && !ids.includes("") ? ids : paths,
    fields: [{ name: FILE_COLUMN, values: paths }],
  };
}
