// Tests whether samples that share a level of a partition, such as a subject or a batch, are more similar than others.

import { crossLevels } from "../import/groups/partitions.ts";
import type { Labels } from "../import/setup/study.ts";
import type { Dataset } from "./dataset.ts";
import type { TaskOptions } from "./pool.ts";
import type { PartitionSimilarity } from "./types.ts";

/** Each partition has a level for each sample of the dataset, or −1 where it is missing. */
export interface SimilarityTest {
  partition: number[];
  /** Partitions whose additive effects are removed first, such as the class. */
  adjustments: number[][];
  /** If set, the means of this partition's groups are tested in place of the samples. */
  units?: number[];
}

/** Returns the levels whose effect every test removes: the class, or the status within each third of the follow-up times. */
export function getOutcomeLevels({ classLabels, times }: Labels): number[] {
  if (!times) return classLabels;
  const sortedTimes = times.toSorted((a, b) => a - b);
  const tertiles = [1, 2].map((i) => sortedTimes[Math.floor((i * times.length) / 3)]);
  return crossLevels(
    classLabels,
    times.map((time) => tertiles.filter((tertile) => time >= tertile).length),
  );
}

/** Returns the intraclass correlation and its significance for each of `tests`, from one job. */
export async function testSimilarities(
  dataset: Dataset,
  tests: SimilarityTest[],
  taskOptions?: TaskOptions,
): Promise<PartitionSimilarity[]> {
  if (tests.length === 0) return [];
  const indexByPartition = new Map<number[], number>();
  const getIndex = (partition: number[]) => {
    if (!indexByPartition.has(partition)) indexByPartition.set(partition, indexByPartition.size);
    return indexByPartition.get(partition) as number;
  };
  const queries = tests.map(({ partition, adjustments, units }) => ({
    partitionIndex: getIndex(partition),
    adjustmentIndices: adjustments.map(getIndex),
    unitIndex: units && getIndex(units),
  }));
  return (await dataset.run("testSimilarity", { partitions: [...indexByPartition.keys()], queries }, taskOptions))
    .value;
}
