// A table's values as they were read, for the guesses that are made before the matrix is built.

import type { Assembly } from "../assemble/assemble.ts";
import { getAxes, getLineValues, selectEvenIndices, selectEvenly } from "../assemble/axes.ts";
import { getCell } from "../document.ts";

/** The untransformed values of the gene at index `gene`, in every sample of the assembly. */
export const getRawValues = ({ sourceTables }: Assembly, gene: number) =>
  sourceTables.flatMap(({ table, genesIn, geneIndices, sampleIndices }) => {
    const values = getLineValues(table, getAxes(table, genesIn).genes, geneIndices[gene]);
    return sampleIndices.map((sampleIndex) => values[sampleIndex]);
  });

/** Returns a value as it was read, by its indices among the genes and samples of `assembly`. */
export function getValue({ sourceTables }: Assembly, geneIndex: number, sampleIndex: number): number {
  let offset = sampleIndex;
  for (const { table, genesIn, geneIndices, sampleIndices } of sourceTables) {
    if (offset < sampleIndices.length) {
      const [gene, sample] = [geneIndices[geneIndex], sampleIndices[offset]];
      return genesIn === "rows" ? getCell(table, gene, sample) : getCell(table, sample, gene);
    }
    offset -= sampleIndices.length;
  }
  return Number.NaN;
}

/** Returns one row for each of at most 200 evenly spaced genes, with the values of at most 24 of `sampleIndices`. */
export function sampleValues(assembly: Assembly, sampleIndices = [...assembly.samples.keys()]): number[][] {
  const selectedSamples = selectEvenly(sampleIndices, 24);
  return selectEvenIndices(assembly.genes.ids.length, 200).map((gene) =>
    selectedSamples.map((sample) => getValue(assembly, gene, sample)),
  );
}
