// Compares the levels of the shared genes between two cohorts, which tells cycle thresholds from logarithms.

import { median } from "d3-array";
import { selectEvenly } from "../assemble/axes.ts";
import { getValue } from "../setup/value-sample.ts";
import type { TablePart } from "./table-parts.ts";

const [MAX_GENE_COUNT, MAX_SAMPLE_COUNT] = [200, 24];
/** Kendall's tau must exceed this many standard errors, and this magnitude. */
const [MIN_Z, MIN_TAU] = [2.5, 0.2];

function computeGeneMedians({ assembly, geneIndices }: TablePart): number[] {
  const sampleIndices = selectEvenly([...assembly.samples.keys()], MAX_SAMPLE_COUNT);
  return selectEvenly(geneIndices, MAX_GENE_COUNT).map(
    (gene) => median(sampleIndices, (sample) => getValue(assembly, gene, sample)) ?? Number.NaN,
  );
}

/** Returns 1 if the genes with high raw values in `part` are also high in `reference`, −1 if they are low, and 0 if that is unclear. */
export function compareGeneLevels(part: TablePart, reference: TablePart): number {
  const [levels, referenceLevels] = [part, reference].map(computeGeneMedians);
  const geneCount = levels.length;
  let signSum = 0;
  for (let i = 0; i < geneCount; i++)
    for (let j = 0; j < i; j++)
      signSum += Math.sign((levels[i] - levels[j]) * (referenceLevels[i] - referenceLevels[j])) || 0;
  const pairCount = (geneCount * (geneCount - 1)) / 2;
  const standardError = Math.sqrt((pairCount * (2 * geneCount + 5)) / 9);
  return Math.abs(signSum) > Math.max(MIN_Z * standardError, MIN_TAU * pairCount) ? Math.sign(signSum) : 0;
}
