// Partitions of the samples, each given as one group index for each sample.

import { computeLevels } from "../setup/levels.ts";

/** For each class label, its sample count in each group that holds any. */
function countSamplesByClass(groupIndices: number[], classLabels: number[]): number[][] {
  const countsByClass: Map<number, number>[] = [];
  classLabels.forEach((label, i) => {
    countsByClass[label] ??= new Map();
    countsByClass[label].set(groupIndices[i], (countsByClass[label].get(groupIndices[i]) ?? 0) + 1);
  });
  return countsByClass.map((counts) => [...counts.values()]);
}

/** Returns the number of distinct values in `groupIndices`. */
export const countGroups = (groupIndices: number[]) => new Set(groupIndices).size;

/** Returns, for each class label, the number of groups that hold a sample of it. */
export const countGroupsByClass = (groupIndices: number[], classLabels: number[]) =>
  countSamplesByClass(groupIndices, classLabels).map((counts) => counts.length);

/** Returns the group count of the class with the fewest groups. */
export const getMinGroupCount = (groupIndices: number[], classLabels: number[]) =>
  Math.min(...countGroupsByClass(groupIndices, classLabels));

/** Whether leaving out any one group leaves two training samples of each class. */
export const canHoldOut = (groupIndices: number[], classLabels: number[]) =>
  countSamplesByClass(groupIndices, classLabels).every(
    (counts) => counts.reduce((sum, count) => sum + count) - Math.max(...counts) >= 2,
  );

/** Returns a group index for each of `levelIndices`. A sample with a missing level (−1) is a group of its own. */
export const toGroupIndices = (levelIndices: number[]) =>
  levelIndices.map((level, i) => (level >= 0 ? levelIndices.length + level : i));

/** Returns a group index for each of a column's `values`. A sample without a value is a group of its own. */
export const assignGroups = (values: string[]) => toGroupIndices(computeLevels(values).levelIndices);

/** Numbers the distinct `keys` in order of first occurrence. An undefined key gets −1. */
export function indexKeys<Key>(keys: (Key | undefined)[]): number[] {
  const indexByKey = new Map<Key, number>();
  return keys.map((key) => {
    if (key === undefined) return -1;
    const index = indexByKey.get(key);
    return index ?? indexByKey.set(key, indexByKey.size).size - 1;
  });
}

/** Returns a level for each combination of `first` and `second` (levels below 2^20), or −1 where either is −1. */
export const crossLevels = (first: number[], second: number[]) =>
  indexKeys(first.map((level, i) => (level < 0 || second[i] < 0 ? undefined : level * 2 ** 20 + second[i])));

/** Returns the sample count of each level, for levels that are numbered from 0. Missing levels (−1) are ignored. */
export function countLevelSizes(levelIndices: number[]): number[] {
  const sizes: number[] = [];
  for (const level of levelIndices) if (level >= 0) sizes[level] = (sizes[level] ?? 0) + 1;
  return sizes;
}

/** Returns the number of unordered pairs of samples that share a level. */
export const countPairs = (levelIndices: number[]) =>
  countLevelSizes(levelIndices).reduce((sum, size) => sum + (size * (size - 1)) / 2, 0);

/**
 * Returns how far samples that share a level of `inner` also share one of `outer`, corrected for chance as Cohen's
 * kappa is: 1 if `inner` is nested in `outer`, and about 0 or less if they are crossed.
 */
export function computeNesting(inner: number[], outer: number[]): number {
  const agreement = countPairs(crossLevels(inner, outer)) / countPairs(inner);
  const chanceAgreement = countPairs(outer) / ((outer.length * (outer.length - 1)) / 2);
  return agreement === 1 ? 1 : (agreement - chanceAgreement) / (1 - chanceAgreement);
}

/** Returns the finest groups that keep together all samples that `first` or `second` does. */
export function mergeGroups(first: number[], second: number[]): number[] {
  const parentByGroup = new Map<number, number>();
  const findRoot = (group: number): number =>
    parentByGroup.has(group) ? findRoot(parentByGroup.get(group) as number) : group;
  const rootBySecondGroup = new Map<number, number>();
  first.forEach((group, i) => {
    const [root, otherRoot] = [findRoot(group), findRoot(rootBySecondGroup.get(second[i]) ?? group)];
    if (root !== otherRoot) parentByGroup.set(root, otherRoot);
    rootBySecondGroup.set(second[i], otherRoot);
  });
  return first.map(findRoot);
}

/**
 * Merges groups so that the samples of each set share one.
 * @param groupIndices The group of each of `sampleIds`.
 * @param sampleSets Disjoint sets of sample ids.
 */
export function mergeSampleSets(groupIndices: number[], sampleSets: string[][], sampleIds: string[]): number[] {
  const setIndices = [...sampleIds.keys()];
  const indexById = new Map(sampleIds.map((id, i) => [id, i]));
  const getIndex = (id: string) => indexById.get(id) ?? -1;
  for (const set of sampleSets) for (const id of set) setIndices[getIndex(id)] = getIndex(set[0]);
  return mergeGroups(groupIndices, setIndices);
}
