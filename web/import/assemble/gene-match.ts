// Finds the genes of a model, or of another cohort, in a table, without the labels. No two genes are matched to the same row.

import { quoteText } from "../../common/text.ts";
import { stripVersion } from "../human-genes.ts";
import { InputError } from "../input-error.ts";
import { getRawValues } from "../setup/value-sample.ts";
import type { Assembly } from "./assemble.ts";
import type { Genes } from "./genes.ts";
import { indexByKeys, toRName } from "./match.ts";

/** The genes to find, such as those of a fitted model. */
export interface GeneQuery {
  genes: Genes;
  /** For each gene whose id its own table repeats: which of the rows it is, from 1, and how many there are. */
  repeatedIds: { gene: number; occurrence: number; occurrenceCount: number }[];
}

const groupRowsById = (ids: string[]) => indexByKeys(ids, (id) => [id]);

export const ABSENT = -1;
export const AMBIGUOUS = -2;

export interface GeneMatch {
  /** The index among the table's genes, or ABSENT or AMBIGUOUS. */
  row: number;
  matchedBy?: "id" | "id without its version" | "Entrez id" | "symbol" | "your choice";
  /** All rows that match. */
  rows: number[];
}

interface MatchStrategy {
  matchedBy: GeneMatch["matchedBy"];
  getKeys(genes: Genes): string[];
  /** If true, rows with the same key are probes of one gene. Otherwise such rows make the match ambiguous. */
  isGeneLevel?: boolean;
}

/** A probe that is annotated with several genes matches none of them. */
const toSingleGeneKey = (name = "") => (name.includes("///") ? "" : name.toUpperCase());

const MATCH_STRATEGIES: MatchStrategy[] = [
  { matchedBy: "id", getKeys: ({ ids }) => ids },
  { matchedBy: "id", getKeys: ({ ids }) => ids.map(toRName) },
  { matchedBy: "id without its version", getKeys: ({ ids }) => ids.map(stripVersion) },
  { matchedBy: "Entrez id", getKeys: ({ entrez = [] }) => entrez.map((id) => toSingleGeneKey(id)), isGeneLevel: true },
  {
    matchedBy: "symbol",
    getKeys: ({ ids, symbols }) => ids.map((id, i) => toSingleGeneKey(symbols[i] || (/^\d+$/.test(id) ? "" : id))),
    isGeneLevel: true,
  },
];

/** The row with the widest interdecile range, which is the least likely to measure only noise. */
export function findWidestRangeRow(assembly: Assembly, rows: number[]): number {
  if (rows.length === 1) return rows[0];
  const ranges = rows.map((row) => {
    const values = Float64Array.from(getRawValues(assembly, row).filter(Number.isFinite)).sort();
    const trimCount = Math.floor(values.length / 10);
    return values[values.length - 1 - trimCount] - values[trimCount] || 0;
  });
  return rows[ranges.indexOf(Math.max(...ranges))];
}

/**
 * Matches each of the model's `genes` to a row of `assembly`: by id, then by Entrez id, and then by symbol.
 * @param requiredGenes Indices of the genes that are matched first.
 * @param manualMatches Pairs of the table's id and the model's id or symbol, which override the search.
 */
export function matchGenes(
  { genes, repeatedIds }: GeneQuery,
  assembly: Assembly,
  requiredGenes: number[] = [],
  manualMatches: [string, string][] = [],
): GeneMatch[] {
  const matches = genes.ids.map((): GeneMatch => ({ row: ABSENT, rows: [] }));
  const assignedRows = new Set<number>();
  const assignMatch = (gene: number, match: GeneMatch) => {
    matches[gene] = match;
    assignedRows.add(match.row);
  };
  const repeatByGene = new Map(repeatedIds.map((repeat) => [repeat.gene, repeat]));
  for (const [tableId, modelId] of manualMatches) {
    const gene = requiredGenes.find(
      (candidate) => genes.ids[candidate] === modelId || genes.symbols[candidate] === modelId,
    );
    const row = assembly.genes.ids.indexOf(tableId);
    if (gene === undefined) continue;
    if (row < 0 || assignedRows.has(row))
      throw new InputError(`${assembly.name} has no free row ${quoteText(tableId)} to stand for ${modelId}.`);
    assignMatch(gene, { row, matchedBy: "your choice", rows: [row] });
  }
  let unmatchedGenes = [...new Set([...requiredGenes, ...genes.ids.keys()])];
  for (const { matchedBy, getKeys, isGeneLevel } of MATCH_STRATEGIES) {
    unmatchedGenes = unmatchedGenes.filter((gene) => matches[gene].row === ABSENT);
    if (unmatchedGenes.length === 0) break;
    const [modelKeys, tableRowsByKey] = [getKeys(genes), groupRowsById(getKeys(assembly.genes))];
    const modelRowsByKey = groupRowsById(unmatchedGenes.map((gene) => modelKeys[gene]));
    const availableRows = unmatchedGenes.map(
      (gene) => (modelKeys[gene] && tableRowsByKey.get(modelKeys[gene])?.filter((row) => !assignedRows.has(row))) || [],
    );
    unmatchedGenes.forEach((gene, i) => {
      const rows = isGeneLevel ? availableRows[i].filter((row) => !assignedRows.has(row)) : availableRows[i];
      if (rows.length === 0) return;
      const { occurrence = 1, occurrenceCount = 1 } = repeatByGene.get(gene) ?? {};
      const isUnambiguous =
        rows.length === occurrenceCount &&
        (modelRowsByKey.get(modelKeys[gene])?.length ?? 0) <= occurrenceCount &&
        !assignedRows.has(rows[occurrence - 1]);
      assignMatch(gene, {
        matchedBy,
        rows,
        row: isGeneLevel ? findWidestRangeRow(assembly, rows) : isUnambiguous ? rows[occurrence - 1] : AMBIGUOUS,
      });
    });
  }
  return matches;
}

/** The rows of `tableGenes` that match the model's gene at index `gene` by any of its names. */
export function findCandidateRows({ genes }: GeneQuery, tableGenes: Genes, gene: number): number[] {
  const modelGene = { ids: [genes.ids[gene]], symbols: [genes.symbols[gene]], entrez: [genes.entrez?.[gene] ?? ""] };
  const rows = MATCH_STRATEGIES.flatMap(({ getKeys }) => {
    const [key] = getKeys(modelGene);
    return key ? getKeys(tableGenes).flatMap((tableKey, row) => (tableKey === key ? [row] : [])) : [];
  });
  return [...new Set(rows)];
}

/** The ids of those `genes` that no row of `assembly` matches. */
export function findAbsentGenes(genes: Genes, assembly: Assembly): string[] {
  const matches = matchGenes({ genes, repeatedIds: [] }, assembly);
  return genes.ids.filter((_, gene) => matches[gene].row === ABSENT && matches[gene].rows.length === 0);
}
