// The genes that all cohorts have, matched as Predict matches a model's genes.

import { formatCount, formatThousands, quoteText } from "../../common/text.ts";
import type { Assembly } from "../assemble/assemble.ts";
import { AMBIGUOUS, findWidestRangeRow, type GeneQuery, matchGenes } from "../assemble/gene-match.ts";
import type { Genes } from "../assemble/genes.ts";
import { indexByKeys } from "../assemble/match.ts";

export interface SharedGenes {
  /** Under the first cohort's ids, and in its order. */
  genes: Genes;
  /** For each cohort, the index of each shared gene among its own genes. */
  geneIndices: number[][];
  /** For each cohort, how many more genes the others would share without it. */
  lostGeneCounts: number[];
}

function createQuery({ genes }: Assembly): GeneQuery {
  const repeatedIds = [...indexByKeys(genes.ids, (id) => [id]).values()].flatMap((rows) =>
    rows.length > 1 ? rows.map((gene, i) => ({ gene, occurrence: i + 1, occurrenceCount: rows.length })) : [],
  );
  return { genes, repeatedIds };
}

/** Returns the genes of `assembly` that share a symbol with another, with the widest range of each symbol alone. */
function listPreferredProbes(assembly: Assembly): number[] {
  const { ids, symbols } = assembly.genes;
  const names = ids.map((id, gene) => symbols[gene] || id);
  return [...indexByKeys(names, (name) => [name]).values()].flatMap((rows) =>
    rows.length > 1 ? [findWidestRangeRow(assembly, rows)] : [],
  );
}

/** Returns, for each of `assemblies`, its index of each gene of the first; negative where it lacks the gene. */
function matchToFirst([reference, ...otherAssemblies]: Assembly[]): number[][] {
  const query = createQuery(reference);
  const hasSameIds = ({ genes }: Assembly) =>
    genes.ids.length === reference.genes.ids.length && genes.ids.every((id, gene) => id === reference.genes.ids[gene]);
  const preferredProbes = otherAssemblies.every(hasSameIds) ? [] : listPreferredProbes(reference);
  const rowLists = otherAssemblies.map((assembly) => {
    if (hasSameIds(assembly) && !reference.genes.ids.includes("")) return [...reference.genes.ids.keys()];
    const matches = matchGenes(query, assembly, preferredProbes);
    const usedRows = new Set(matches.map(({ row }) => row));
    // Rows of one id are probes of one gene, as in a table whose probes were renamed to symbols.
    for (const gene of [...preferredProbes, ...matches.keys()]) {
      const match = matches[gene];
      if (match.row !== AMBIGUOUS) continue;
      const freeRows = match.rows.filter((row) => !usedRows.has(row));
      if (freeRows.length > 0) match.row = findWidestRangeRow(assembly, freeRows);
      usedRows.add(match.row);
    }
    return matches.map(({ row }) => row);
  });
  return [[...reference.genes.ids.keys()], ...rowLists];
}

const listCommonGenes = (rowLists: number[][]) =>
  [...rowLists[0].keys()].filter((gene) => rowLists.every((rows) => rows[gene] >= 0));

/**
 * Returns, for each table, how many more genes the others would share without it.
 * @param rowLists For each table, its index of each gene of the first; negative where it lacks the gene.
 * @param laterRowLists The same for the tables from the second on, and the genes of the second.
 */
export function countLostGenes(rowLists: number[][], laterRowLists: number[][]): number[] {
  const sharedCount = listCommonGenes(rowLists).length;
  const lostCounts = rowLists.map((_, i) =>
    i === 0 ? Math.max(listCommonGenes(laterRowLists).length - sharedCount, 0) : 0,
  );
  for (const gene of rowLists[0].keys()) {
    const lacksGene = (rows: number[]) => !(rows[gene] >= 0);
    const tableIndex = rowLists.findIndex(lacksGene);
    if (tableIndex > 0 && tableIndex === rowLists.findLastIndex(lacksGene)) lostCounts[tableIndex]++;
  }
  return lostCounts;
}

/** Matches the genes of at least two `assemblies`, and keeps those that all have. */
export function findSharedGenes(assemblies: Assembly[]): SharedGenes {
  const rowLists = matchToFirst(assemblies);
  const sharedRows = listCommonGenes(rowLists);
  const geneIndices = rowLists.map((rows) => sharedRows.map((gene) => rows[gene]));
  const mergeNames = (getNames: (genes: Genes) => string[] | undefined) => {
    const nameLists = assemblies.map(({ genes }) => getNames(genes) ?? []);
    const names = sharedRows.map((_, gene) => {
      const cohort = nameLists.findIndex((list, i) => list[geneIndices[i][gene]]);
      return cohort < 0 ? "" : nameLists[cohort][geneIndices[cohort][gene]];
    });
    return names.some(Boolean) ? names : undefined;
  };
  const entrez = mergeNames((genes) => genes.entrez);
  return {
    genes: {
      ids: sharedRows.map((gene) => assemblies[0].genes.ids[gene]),
      symbols: mergeNames((genes) => genes.symbols) ?? [],
      ...(entrez && { entrez }),
    },
    geneIndices,
    lostGeneCounts: countLostGenes(rowLists, matchToFirst(assemblies.slice(1))),
  };
}

/** Returns a sentence on the `geneCount` genes that `parts` share, and one on the part that costs the most. */
export function describeGeneLoss(
  geneCount: number,
  parts: { name: string; lostGeneCount: number }[],
  pluralNoun: string,
): string {
  const [{ name, lostGeneCount }] = parts.toSorted((a, b) => b.lostGeneCount - a.lostGeneCount);
  const sharedText = `The ${parts.length} ${pluralNoun} share ${formatCount(geneCount, "gene")}.`;
  return lostGeneCount === 0
    ? sharedText
    : `${sharedText} ${quoteText(name)} limits them most: without it there would be ${formatThousands(geneCount + lostGeneCount)}.`;
}

/** Returns `describeGeneLoss` of the cohorts of an assembly that has them. */
export const describeSharedGenes = ({ genes, cohorts = [] }: Pick<Assembly, "genes" | "cohorts">) =>
  describeGeneLoss(genes.ids.length, cohorts, "cohorts");
