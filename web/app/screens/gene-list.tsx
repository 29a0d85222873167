import { useMemo } from "preact/hooks";
import { formatCount, formatThousands, quoteText } from "../../common/text.ts";
import type { PreparedStudy } from "../../engine/engine.ts";
import type { Ranking } from "../../engine/ranking.ts";
import { describeRanking, listGeneColumns } from "../../export/gene-tables.ts";
import { formatGeneName } from "../../export/rule-text.ts";
import type { Genes } from "../../import/assemble/genes.ts";
import { Term } from "../../views/term.tsx";
import { VirtualList } from "../controls/virtual-list.tsx";

/** Whether `query` is the id or a symbol of the gene at index `gene`, ignoring case. */
export const hasGeneName = ({ ids, symbols }: Genes, gene: number, query: string) =>
  [ids[gene], ...(symbols[gene]?.split(/\s*\/\/\/\s*/) ?? [])].some(
    (name) => name.toLowerCase() === query.trim().toLowerCase(),
  );

/** Whether `genes` have symbols beside their ids. */
export const hasSymbols = ({ symbols }: Genes) => symbols.some(Boolean);

/** Explains why no ranked gene matches `query`. */
function describeEmptySearch(genes: Genes, query: string): string {
  const searchText = query.trim().toLowerCase();
  const isMatch = (name?: string) => name?.toLowerCase().includes(searchText);
  const quotedQuery = quoteText(query.trim());
  if (!searchText) return "No gene is ranked: each is constant, mostly missing, filtered out or excluded.";
  if (genes.ids.some(isMatch) || genes.symbols.some(isMatch))
    return `${quotedQuery} is in the table, but is not ranked: it is constant, mostly missing, filtered out or excluded.`;
  if (hasSymbols(genes)) return `No id or symbol contains ${quotedQuery}.`;
  return `No id contains ${quotedQuery}. This table has only ids such as ${quoteText(genes.ids[genes.ids.length >> 1])}, and no column of gene symbols. To search by other names, add a gene annotation file under Data.`;
}

/** Returns the 0-based ranks of the genes whose id or symbol contains `query`, ignoring case; exact matches first. */
export function useGeneSearch({ ids, symbols }: Genes, { order }: Ranking, query: string): Int32Array {
  return useMemo(() => {
    const searchText = query.trim().toLowerCase();
    const allRanks = new Int32Array(order.length);
    for (let rank = 0; rank < order.length; rank++) allRanks[rank] = rank;
    if (!searchText) return allRanks;
    const matchesQuery = (gene: number) =>
      ids[gene].toLowerCase().includes(searchText) || symbols[gene]?.toLowerCase().includes(searchText);
    const isExact = (rank: number) => hasGeneName({ ids, symbols }, order[rank], query);
    const matchingRanks = allRanks.filter((rank) => matchesQuery(order[rank]));
    return Int32Array.from([...matchingRanks.filter(isExact), ...matchingRanks.filter((rank) => !isExact(rank))]);
  }, [order, query]);
}

interface Props {
  preparedStudy: PreparedStudy;
  ranking: Ranking;
  /** The 0-based ranks of the genes to list. */
  ranks: Int32Array;
  /** The search text that gave `ranks`. */
  query: string;
  /** An index into `ranks`. */
  selectedIndex: number;
  onSelect(gene: number): void;
}

/** The scrollable table of ranked genes. `onSelect` receives a gene index. */
export function GeneList({ preparedStudy, ranking, ranks, query, selectedIndex, onSelect }: Props) {
  const { order } = ranking;
  const columns = listGeneColumns(preparedStudy, ranking);
  const renderRow = (index: number) => (
    <div class="gene">
      <span>{formatThousands(ranks[index] + 1)}</span>
      <span>{formatGeneName(preparedStudy.study.assembly.genes, order[ranks[index]])}</span>
      {columns.map(({ heading, formatCell }) => (
        <span key={heading} data-column={heading}>
          {formatCell(order[ranks[index]])}
        </span>
      ))}
    </div>
  );
  return (
    <div class="gene-list">
      <div class="gene heading">
        <span>Rank</span>
        <span>Gene</span>
        {columns.map(({ heading }) => (
          <span key={heading} data-column={heading}>
            <Term>{heading}</Term>
          </span>
        ))}
      </div>
      {ranks.length > 0 ? (
        <VirtualList
          rowCount={ranks.length}
          label="Genes, best first"
          renderRow={renderRow}
          selectedIndex={selectedIndex}
          onSelect={(index) => onSelect(order[ranks[index]])}
        />
      ) : (
        <p class="placeholder" role="status">
          {describeEmptySearch(preparedStudy.study.assembly.genes, query)}
        </p>
      )}
      <p class="note">
        {formatCount(ranks.length, "gene")}. {describeRanking(preparedStudy, ranking)}
      </p>
    </div>
  );
}
