// Sample names that say that they are replicates of a specimen, or samples of a patient. They are grouped even where
// the values are inconclusive. Analyses of format 2 rebuild their groups with these patterns, so they must not change.

import { assignGroups, countGroups, getMinGroupCount } from "./partitions.ts";

/** The name of the derived column that holds the result of `parseSpecimenIds`. */
export const SPECIMEN_COLUMN = "specimen in the sample's name";

const REPLICATE_PATTERN =
  /^(.+?)(?:[\s_.,-]*(?:tech(?:nical)?[\s_.-]*)?(?:rep(?:l|licate)?|tech|dup|aliquot|run|lane)[\s_.#-]*(?:\d+|[a-f])|[\s_.-]+(?:r|l00)\d+)$/i;
const SUBJECT_PATTERN = /^((?:p|pt|pat|patient|donor|subject|case|mouse|animal)[\s_.-]?\d+)(?:[\s_.-].+|[a-z]\d?)$/i;
/** A trailing number that counts individuals, not hours or doses. */
const NUMBERED_PATTERN = /(?<!(?:day|week|hour|time|dose|\b[dt]|_[dt])[\s_.-]?\d*)\d+$/i;

/**
 * Returns "P03" for "P03_rep2" or "P03_tumour", and "" for a name without a specimen; undefined if none repeats.
 * Replicates of a condition, such as "control_rep2", are not one specimen.
 * @param classLabels The class of each of `names`.
 */
export function parseSpecimenIds(names: string[], classLabels: number[]): string[] | undefined {
  const extractStems = (pattern: RegExp) =>
    names.map((name) => (/bio/i.test(name) ? "" : (pattern.exec(name)?.[1] ?? "")));
  const replicateStems = extractStems(REPLICATE_PATTERN);
  const isNumbered = replicateStems.every((stem) => !stem || NUMBERED_PATTERN.test(stem));
  return [
    { stems: extractStems(SUBJECT_PATTERN), minGroupCount: 3 },
    { stems: replicateStems, minGroupCount: isNumbered ? 2 : 4 },
  ].find(({ stems, minGroupCount }) => {
    const groupIndices = assignGroups(stems);
    return countGroups(groupIndices) < names.length && getMinGroupCount(groupIndices, classLabels) >= minGroupCount;
  })?.stems;
}
