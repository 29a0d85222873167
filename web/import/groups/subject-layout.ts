// Which candidates have the layout of subjects: many small groups, where a sex, a tissue or a time point has few large ones.

import { isBatchHeading, isSiteHeading } from "../names.ts";
import type { Labels } from "../setup/study.ts";
import type { Candidate } from "./candidates.ts";
import { getStratumLabels } from "./grouping.ts";
import {
  canHoldOut,
  computeNesting,
  countLevelSizes,
  crossLevels,
  getMinGroupCount,
  indexKeys,
  toGroupIndices,
} from "./partitions.ts";

export interface SubjectCandidate extends Candidate {
  /**
   * `nested`: a subject's samples mostly share the outcome, so that ignoring subjects invents significance.
   * `paired`: a subject has about one sample in each class. `crossed`: it has several in each.
   */
  layout: "nested" | "paired" | "crossed";
  /** The result of `computeNesting` within the outcome. */
  nesting: number;
  /** The mean size of the group of a sample that is not alone. */
  groupSize: number;
  /** The fraction of samples that are not alone. */
  coverage: number;
}

/** From this value of `computeNesting`, one partition counts as nested in another. */
export const MIN_NESTING = 0.5;
/** With a lower coverage, the repeats may be ties by chance, as in a column of ages. */
export const MIN_COVERAGE = 0.5;
/** Nested groups up to this size may be subjects however few they are. */
export const SMALL_GROUP_SIZE = 6;
/** From this group count, nested groups of any size may be subjects. */
const LARGE_GROUP_COUNT = 8;
/** Fewer pairs cannot reach p = 0.05, whereas the unpaired test is conservative for them. */
const MIN_PAIR_COUNT = 6;

const sumValues = (values: number[]) => values.reduce((sum, value) => sum + value, 0);

/** Whether nested groups of these `sizes` could be subjects, if the class with the fewest has `minGroupCount`. */
function hasNestedLayout(sizes: number[], groupSize: number, minGroupCount: number): boolean {
  const isNumerous = sizes.length >= LARGE_GROUP_COUNT;
  if (minGroupCount < 3) return groupSize <= (isNumerous ? SMALL_GROUP_SIZE : 4);
  const isBalanced = Math.max(...sizes) <= 1.25 * Math.min(...sizes);
  return isNumerous || isBalanced || groupSize <= SMALL_GROUP_SIZE;
}

/** Returns the `candidates` whose layout could be that of subjects. Columns of batches and sites have their own rule. */
export function selectSubjectCandidates(candidates: Candidate[], labels: Labels): SubjectCandidate[] {
  const { classLabels, times } = labels;
  const outcomeLevels = indexKeys(classLabels.map((label, i) => `${label} ${times?.[i]}`));
  const stratumLabels = getStratumLabels(labels);
  return candidates.flatMap((candidate): SubjectCandidate[] => {
    const { levelIndices, sourceColumn = "" } = candidate;
    const groupIndices = toGroupIndices(levelIndices);
    if (isBatchHeading(sourceColumn) || isSiteHeading(sourceColumn) || !canHoldOut(groupIndices, stratumLabels))
      return [];
    const sizes = candidate.sizes.filter((size) => size > 1);
    const groupSize = sumValues(sizes.map((size) => size ** 2)) / sumValues(sizes);
    const nesting = computeNesting(levelIndices, outcomeLevels);
    const subjectCandidate = { ...candidate, nesting, groupSize, coverage: sumValues(sizes) / levelIndices.length };
    if (nesting >= MIN_NESTING) {
      const minGroupCount = Math.floor(getMinGroupCount(groupIndices, stratumLabels) / (times ? 2 : 1));
      return hasNestedLayout(sizes, groupSize, minGroupCount) ? [{ ...subjectCandidate, layout: "nested" }] : [];
    }
    if (sizes.length < MIN_PAIR_COUNT) return [];
    const cellSizes = countLevelSizes(crossLevels(levelIndices, classLabels));
    if (!times && sumValues(cellSizes) <= 1.1 * cellSizes.length) return [{ ...subjectCandidate, layout: "paired" }];
    return sizes.length >= 2 * groupSize ? [{ ...subjectCandidate, layout: "crossed" }] : [];
  });
}

/** Whether the levels of `candidate` count from 1 or from A, as "m1", "m2", "m3" do and "0h", "24h" do not. */
export function isCounter({ values, sizes }: Candidate): boolean {
  const parseOrdinal = (value: string) =>
    Number(/(\d+)$/.exec(value)?.[1] ?? Number.parseInt(/(?<!\p{L})[a-z]$/iu.exec(value)?.[0] ?? "", 36) - 9);
  const ordinals = new Set(values.filter(Boolean).map(parseOrdinal));
  return (
    ordinals.size === sizes.length && [...ordinals].every((ordinal) => ordinal >= 1 && ordinal <= sizes.length + 1)
  );
}
