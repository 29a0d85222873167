// Versions 1 and 2 stored how many genes they analysed and their mean, but not which lines of numbers those were.

import { runSteps } from "../../common/time-slices.ts";
import type { Assembly } from "../../import/assemble/assemble.ts";
import { assembleSingleStudy } from "../../import/assemble/single-study.ts";
import type { Document } from "../../import/document.ts";
import type { Choices } from "../../import/setup/choices.ts";
import { getRawValues } from "../../import/setup/value-sample.ts";

/** What was stored of the analysed matrix. */
export interface MatrixOutline {
  geneCount: number;
  sampleIds: string[];
  mean: number;
}

interface Totals {
  sum: number;
  absoluteSum: number;
  valueCount: number;
}

/** Bounds the search among lines whose role has changed. */
const MAX_TRIAL_COUNT = 100_000;

function computeTotals(assembly: Assembly, geneIndices: Iterable<number>, sampleIndices: number[]): Totals {
  const totals = { sum: 0, absoluteSum: 0, valueCount: 0 };
  for (const geneIndex of geneIndices) {
    const values = getRawValues(assembly, geneIndex);
    for (const i of sampleIndices) {
      if (!Number.isFinite(values[i])) continue;
      totals.sum += values[i];
      totals.absoluteSum += Math.abs(values[i]);
      totals.valueCount++;
    }
  }
  return totals;
}

const computeResidual = ({ sum, valueCount }: Totals, mean: number) => sum - mean * valueCount;

/** Whether the samples of `assembly` at `sampleIndices` have the stored number of genes and the stored mean. */
export function matchesOutline(
  assembly: Assembly,
  sampleIndices: number[],
  { geneCount, mean }: MatrixOutline,
): boolean {
  if (assembly.genes.ids.length !== geneCount) return false;
  const totals = computeTotals(assembly, assembly.genes.ids.keys(), sampleIndices);
  return Math.abs(computeResidual(totals, mean)) <= 1e-6 * totals.absoluteSum;
}

/** Returns the indices of the `count` items of `terms` whose sum is nearest to `target`. */
function findNearestSubset(terms: number[], count: number, target: number): number[] {
  let best = { indices: [] as number[], distance: Number.POSITIVE_INFINITY };
  let trialCount = 0;
  const search = (indices: number[], remainder: number) => {
    if (indices.length === count) {
      if (Math.abs(remainder) < best.distance) best = { indices, distance: Math.abs(remainder) };
      return;
    }
    const lastIndex = terms.length - (count - indices.length);
    for (let i = (indices.at(-1) ?? -1) + 1; i <= lastIndex && trialCount++ < MAX_TRIAL_COUNT; i++)
      search([...indices, i], remainder - terms[i]);
  };
  search([], target);
  return best.indices;
}

/**
 * Assembles `documents` with those lines as genes and samples that were so when the analysis was saved. Of the lines
 * that are now set aside, the stored mean tells which.
 * @returns The assembly, and `choices` with those lines in `keep`.
 */
export function assembleAsStored(documents: Document[], choices: Choices, outline: MatrixOutline) {
  const assembleWith = (names: string[]) => {
    const extendedChoices = names.length > 0 ? { ...choices, keep: [...(choices.keep ?? []), ...names] } : choices;
    return { assembly: runSteps(assembleSingleStudy(documents, extendedChoices)), choices: extendedChoices };
  };
  const current = assembleWith([]);
  const storedIds = new Set(outline.sampleIds);
  const lines = current.assembly.plan.tables
    .flatMap((table) => table.lines)
    .filter(({ role, isUserSet }) => role !== "expression" && !isUserSet);
  const sampleNames = lines
    .filter(({ axisName, name }) => axisName === "samples" && storedIds.has(name))
    .map(({ name }) => name);
  if (current.assembly.genes.ids.length >= outline.geneCount)
    return sampleNames.length > 0 ? assembleWith(sampleNames) : current;

  const geneNames = new Set(lines.filter(({ axisName }) => axisName === "genes").map(({ name }) => name));
  const { assembly } = assembleWith([...sampleNames, ...geneNames]);
  const { ids } = assembly.genes;
  const sampleIndices = [...assembly.samples.keys()].filter((i) => storedIds.has(assembly.samples[i]));
  const getResidual = (geneIndices: number[]) =>
    computeResidual(computeTotals(assembly, geneIndices, sampleIndices), outline.mean);
  const doubtfulGenes = [...ids.keys()].filter((gene) => geneNames.has(ids[gene]));
  const subset = findNearestSubset(
    doubtfulGenes.map((gene) => getResidual([gene])),
    outline.geneCount - (ids.length - doubtfulGenes.length),
    -getResidual([...ids.keys()].filter((gene) => !geneNames.has(ids[gene]))),
  );
  return assembleWith([...sampleNames, ...subset.map((i) => ids[doubtfulGenes[i]])]);
}
