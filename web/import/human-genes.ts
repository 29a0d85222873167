// Adds gene symbols to tables that have only human Ensembl or Entrez ids. The gene list is in public/genes.

import { computeFraction, selectEvenly } from "./assemble/axes.ts";
import type { Axis, Document } from "./document.ts";
import { isSymbolHeading } from "./names.ts";

const SAMPLED_ID_COUNT = 200;
/** The fraction of sampled ids that must match. Row and clone numbers are also integers, but match less often. */
const MIN_MATCH_FRACTION = 0.8;

/** Removes the version suffix of an Ensembl, RefSeq or GenBank id. */
export const stripVersion = (id: string) => id.replace(/^(ENS[A-Z]*\d+|[NX][MRP]_\d+|[A-Z]{1,2}\d{5,6})\.\d+$/, "$1");

const matchesMostIds = ({ ids }: Axis, predicate: (id: string) => boolean) =>
  computeFraction(selectEvenly(ids, SAMPLED_ID_COUNT), predicate) > MIN_MATCH_FRACTION;

const hasEnsemblIds = (axis: Axis) => matchesMostIds(axis, (id) => id.startsWith("ENSG0"));

function couldHaveEntrezIds(axis: Axis): boolean {
  if (!matchesMostIds(axis, (id) => /^\d+$/.test(id))) return false;
  const { ids, heading } = axis;
  const isSparse = ids.reduce((maxId, id) => Math.max(maxId, Number(id) || 0), 0) > 20 * ids.length;
  return /entrez/i.test(heading) || (ids.length > SAMPLED_ID_COUNT && isSparse);
}

/**
 * Sets `geneAnnotation` on each axis of `documents` that has human Ensembl or Entrez ids but no symbols.
 * @param loadGeneList Returns tab-separated lines of an Entrez id, its symbol and its Ensembl numbers. It is called
 * only if an axis needs it.
 */
export async function addSymbols(
  documents: Document[],
  loadGeneList: () => Promise<string | undefined>,
): Promise<void> {
  const axes = documents
    .flatMap(({ table }) => (table ? [table.rows, table.columns] : []))
    .filter(
      (axis) =>
        !axis.hasGeneratedIds &&
        !axis.fields.some(({ name }) => isSymbolHeading(name)) &&
        (hasEnsemblIds(axis) || couldHaveEntrezIds(axis)),
    );
  const text = axes.length > 0 && (await loadGeneList());
  if (!text) return;
  const records = text.split("\n").map((line) => line.split("\t"));
  for (const axis of axes) {
    const [recordById, isEnsembl] = [new Map<number, string[]>(), hasEnsemblIds(axis)];
    for (const record of records)
      for (const id of isEnsembl ? record.slice(2) : record.slice(0, 1)) recordById.set(Number(id), record);
    const findRecord = (id: string) => recordById.get(Number(isEnsembl ? /^ENSG(\d+)/.exec(id)?.[1] : id));
    if (!isEnsembl && !matchesMostIds(axis, (id) => findRecord(id) !== undefined)) continue;
    const genes = axis.ids.map(findRecord);
    axis.geneAnnotation = {
      entrez: genes.map((gene) => gene?.[0] ?? ""),
      symbols: genes.map((gene) => gene?.[1] ?? ""),
    };
  }
}

/** The files of public/genes. */
export type HumanGeneFile = "human.bin" | "human-aliases.bin";

/** A human gene. */
export interface HumanGene {
  entrezId: string;
  /** The current official symbol. */
  symbol: string;
  ensemblIds: string[];
}

/** Returns the lines of `text` that have the tab-separated `field`, split into their fields. */
function findRecords(text: string, field: string, searchedText = text): string[][] {
  const isSeparator = (index: number) => ["\t", "\n", undefined].includes(text[index]);
  const records: string[][] = [];
  for (let start = searchedText.indexOf(field); field && start >= 0; start = searchedText.indexOf(field, start + 1)) {
    if (isSeparator(start - 1) && isSeparator(start + field.length))
      records.push(text.slice(text.lastIndexOf("\n", start) + 1, text.indexOf("\n", start)).split("\t"));
  }
  return records;
}

/** Looks up human genes by any of their names. It searches the files' text, since a few names do not repay an index. */
export class HumanGeneList {
  private readonly upperCaseText: string;

  /** Takes the texts of the two files of public/genes, as its README describes them. Without them it is empty. */
  constructor(
    private readonly geneText = "",
    private readonly aliasText = "",
  ) {
    this.upperCaseText = geneText.toUpperCase();
  }

  /** Whether both files were loaded. The offline page has neither. */
  get isComplete(): boolean {
    return this.geneText !== "" && this.aliasText !== "";
  }

  /**
   * Returns the genes that the upper-case `name` stands for; several if it is ambiguous. An id or a current symbol has
   * precedence over a former official symbol, and that over an alias.
   */
  findGenes(name: string): HumanGene[] {
    const ensemblNumber = /^ENSG0*(\d+)$/.exec(name)?.[1];
    if (ensemblNumber) return this.findByField(ensemblNumber).filter(({ ensemblIds }) => ensemblIds.includes(name));
    if (/^\d+$/.test(name)) return this.findByField(name).filter(({ entrezId }) => entrezId === name);
    const currentGenes = this.findByField(name);
    if (currentGenes.length > 0) return currentGenes;
    const formerRecords = findRecords(this.aliasText, `*${name}`);
    const records = formerRecords.length > 0 ? formerRecords : findRecords(this.aliasText, name);
    return records.flatMap(([entrezId]) => this.findGenes(entrezId));
  }

  /** Returns the former official symbols of `gene`, and then its other aliases. Some may stand for other genes too. */
  listAliases({ entrezId }: HumanGene): string[] {
    const [, ...names] = findRecords(this.aliasText, entrezId)[0] ?? [];
    const formerSymbols = names.flatMap((name) => (name.startsWith("*") ? [name.slice(1)] : []));
    return [...formerSymbols, ...names.filter((name) => !name.startsWith("*"))];
  }

  private findByField(field: string): HumanGene[] {
    return findRecords(this.geneText, field, this.upperCaseText).map(([entrezId, symbol, ...ensemblNumbers]) => ({
      entrezId,
      symbol,
      ensemblIds: ensemblNumbers.map((number) => `ENSG${number.padStart(11, "0")}`),
    }));
  }
}
