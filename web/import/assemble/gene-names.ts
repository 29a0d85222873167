// Finds the rows that a user's gene names stand for: by id, symbol, Entrez or Ensembl id, or former symbol. No label
// is used.

import { formatThousands } from "../../common/text.ts";
import { type HumanGeneList, stripVersion } from "../human-genes.ts";
import { InputError } from "../input-error.ts";
import type { Assembly } from "./assemble.ts";
import { findWidestRangeRow } from "./gene-match.ts";
import type { Genes } from "./genes.ts";
import { indexByKeys, toRName } from "./match.ts";

/** What one name stands for in a table. */
export interface NamedGene {
  /** As the user wrote it, in the table's letter case. */
  name: string;
  /** Every row of the gene; empty if it is absent or the name is ambiguous. */
  rows: number[];
  /** The one of `rows` with the widest interdecile range. */
  row?: number;
  /** Set if the table knows the gene by another symbol or id than `name`. */
  isRenamed?: boolean;
  /** For an alias of several genes: the current symbols of those that the table has. */
  candidates?: string[];
  /** Set if the table lacks `name`, and the list of human genes' other names could not be loaded. */
  isLookupUnavailable?: boolean;
}

const MAX_NAME_COUNT = 2000;
/** Punctuation around a name in running text or in a list of R or Python. */
const ENCLOSING_PUNCTUATION = /^(?:c\(|[\s"'“”‘’`[{•·*↑↓])+|[\s"'“”‘’`\]}.*↑↓]+$/gu;
/** The number of an item in a numbered list, such as "1. " or "(2) ". */
const ITEM_NUMBER = /(?<=^|\s)\(?\d+[.)]\s+(?=\p{L})/gu;
const LATIN_BY_GREEK_LETTER: Record<string, string> = { α: "A", β: "B", γ: "G", δ: "D", ε: "E" };
/** Separators that also occur within some ids, such as "hsa miR 21" or "AFFX-HUMGAPDH/M33197_3_at". */
const WEAK_SEPARATORS = /[\s/+:&()"'“”‘’]+/u;

/** Splits pasted `text` at commas, semicolons, bars, tabs and line breaks. `findNamedGenes` splits it further. */
export const splitGeneNames = (text: string) =>
  text
    .split(/[,;|\t\r\n，；、]/u)
    .map((name) => name.replace(ITEM_NUMBER, "").replace(ENCLOSING_PUNCTUATION, ""))
    .filter(Boolean);

const toKey = (name: string) => name.replace(/[‐-―−]/gu, "-").toUpperCase();

/** Respells a protein's name as gene symbols are spelt: "IL-1β" becomes "IL1B". */
const toSymbolSpelling = (name: string) =>
  toKey(name.replace(/[α-ε]/gu, (letter) => LATIN_BY_GREEK_LETTER[letter])).replace(/(?<=[A-Z])-/g, "");

/** Returns a function that finds the rows of a name among the ids and annotations of `genes`, in any letter case. */
function createRowFinder({ ids, symbols, entrez = [] }: Genes): (name: string) => number[] {
  const listSingleKeys = (name: string) => (!name || name.includes("///") ? [] : [toKey(name)]);
  const listSharedKeys = (name: string) => (name.includes("///") ? name.split(/\s*\/\/\/\s*/).map(toKey) : []);
  // Each index is built when a name first needs it. A probe of several genes comes after a gene's own probes.
  const indexBuilders = [
    () => indexByKeys(ids, (id) => [toKey(id)]),
    () => indexByKeys(symbols, listSingleKeys),
    () => indexByKeys(entrez, listSingleKeys),
    // Such as "ENSG00000141510.16", "TP53|7157", "TP53 (7157)" or R's "HLA.DRA".
    () =>
      indexByKeys(ids, (id) => [
        ...new Set(
          id
            .split(/\s*\|\s*|\s+\(|\)$/)
            .map(stripVersion)
            .map(toKey),
        ),
      ]),
    () => indexByKeys(symbols, listSharedKeys),
    () => indexByKeys(ids, listSharedKeys),
  ];
  const indexes: Map<string, number[]>[] = [];
  return (name) => {
    for (const key of new Set([name, stripVersion(toKey(name)), toRName(name)].map(toKey))) {
      for (const [i, buildIndex] of indexBuilders.entries()) {
        indexes[i] ??= buildIndex();
        const rows = indexes[i].get(key);
        const exactRows = rows?.filter((row) => ids[row] === name);
        if (rows) return exactRows?.length ? exactRows : rows;
      }
    }
    return [];
  };
}

/** Finds `name` under its gene's other names. An alias of several genes is not guessed. */
function findRenamedGene(
  name: string,
  tableGenes: Genes,
  findRows: (name: string) => number[],
  humanGenes: HumanGeneList,
): NamedGene {
  // A small number is more likely the numbering or a weight in a pasted list than an Entrez id.
  const genes = /^\d\d?$/.test(name) ? [] : humanGenes.findGenes(stripVersion(toKey(name)));
  const symbolSpelling = toSymbolSpelling(name);
  if (genes.length === 0 && symbolSpelling !== toKey(name)) {
    const rows = findRows(symbolSpelling);
    if (rows.length > 0) return { name, rows, isRenamed: true };
    return { ...findRenamedGene(symbolSpelling, tableGenes, findRows, humanGenes), name };
  }
  const rowsByGene = genes.map((gene) => {
    const isOwnAlias = (alias: string) =>
      findRows(alias).length > 0 && humanGenes.findGenes(alias).every(({ entrezId }) => entrezId === gene.entrezId);
    return [
      gene.symbol,
      ...gene.ensemblIds,
      ...(tableGenes.entrez ? [gene.entrezId] : []),
      ...humanGenes.listAliases(gene).filter(isOwnAlias),
    ]
      .map(findRows)
      .find((rows) => rows.length > 0);
  });
  if (genes.length === 1 && rowsByGene[0]) return { name, rows: rowsByGene[0], isRenamed: true };
  const candidates = genes.flatMap(({ symbol }, i) => (rowsByGene[i] ? [symbol] : []));
  if (!humanGenes.isComplete) return { name, rows: [], isLookupUnavailable: true };
  return { name, rows: [], ...(candidates.length > 0 && { candidates }) };
}

function selectRow(assembly: Assembly, gene: NamedGene): NamedGene {
  const row = findWidestRangeRow(assembly, gene.rows);
  const tableNames = [assembly.genes.ids[row], assembly.genes.symbols[row] ?? ""];
  return { ...gene, row, name: tableNames.find((name) => toKey(name) === toKey(gene.name)) ?? gene.name };
}

/**
 * Finds the genes of each of `nameLists` in `assembly`.
 * @param nameLists A name that the table lacks is split at spaces and slashes, so a list's result can be longer.
 * @param loadHumanGenes Called only if the table lacks a name.
 * @throws An input error if there are too many names.
 */
export async function findNamedGenes(
  assembly: Assembly,
  nameLists: string[][],
  loadHumanGenes: () => Promise<HumanGeneList>,
): Promise<NamedGene[][]> {
  const findRows = createRowFinder(assembly.genes);
  const splitName = (name: string) =>
    findRows(name).length > 0
      ? [name]
      : name
          .split(/\s+/)
          .flatMap((word) => (findRows(word).length > 0 ? [word] : word.split(WEAK_SEPARATORS)))
          .filter((word) => /[\p{L}\p{N}]/u.test(word) && word !== "and");
  const geneLists = nameLists.map((names) =>
    [...new Set(names.flatMap(splitName))].map((name): NamedGene => ({ name, rows: findRows(name) })),
  );
  const nameCount = geneLists.flat().length;
  if (nameCount > MAX_NAME_COUNT)
    throw new InputError(
      `The lists have ${formatThousands(nameCount)} genes, and the limit is ${formatThousands(MAX_NAME_COUNT)}.`,
    );
  const humanGenes = geneLists.flat().some(({ rows }) => rows.length === 0) ? await loadHumanGenes() : undefined;
  return geneLists.map((genes) =>
    genes
      .map((gene) =>
        humanGenes && gene.rows.length === 0 ? findRenamedGene(gene.name, assembly.genes, findRows, humanGenes) : gene,
      )
      .map((gene) => (gene.rows.length > 0 ? selectRow(assembly, gene) : gene)),
  );
}
