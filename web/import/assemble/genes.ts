// The ids, symbols and Entrez ids of a study's genes.

import { formatCount, formatNameList } from "../../common/text.ts";
import { ITEMS_PER_STEP, type Steps } from "../../common/time-slices.ts";
import type { Axis, Document, Note } from "../document.ts";
import { InputError } from "../input-error.ts";
import { isSymbolHeading } from "../names.ts";
import { indexByKeys } from "./match.ts";
import { isCommentRow } from "./sheet-structure.ts";

export interface Genes {
  ids: string[];
  /** Empty, or a symbol for each gene. */
  symbols: string[];
  /** An Entrez id for each gene, where the table has them. */
  entrez?: string[];
}

const MAX_ID_COLUMN_COUNT = 5;
const MONTH = "(jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])";
const DATE = new RegExp(
  `^(\\d{1,2}[-. ]+${MONTH}(-\\d+)?|${MONTH}-\\d\\d|\\d{1,4}[-/]\\d{1,2}[-/]\\d{1,4}( [\\d:]+)?)$`,
  "i",
);

/** Returns notes on the gene `ids` that are repeated or look like dates. */
export function* buildGeneIdNotes(ids: string[]): Steps<Note[]> {
  const notes: Note[] = [];
  const [distinctIds, repeatedIds] = [new Set<string>(), new Set<string>()];
  const dates: string[] = [];
  // A workbook stores a date as a count of days.
  const dayCounts: string[] = [];
  let numberCount = 0;
  for (let i = 0; i < ids.length; i++) {
    if (i % ITEMS_PER_STEP === 0) yield;
    const id = ids[i];
    (distinctIds.has(id) ? repeatedIds : distinctIds).add(id);
    if (id.length < 20 && DATE.test(id)) dates.push(id);
    if (id.length === 5 && /^[34]\d{4}$/.test(id)) dayCounts.push(id);
    if (id < "A") numberCount++;
  }
  if (repeatedIds.size > 0)
    notes.push({
      text: `${formatCount(repeatedIds.size, "gene id is", "gene ids are")} repeated (${formatNameList([...repeatedIds], 3)}). Each row stays a gene of its own.`,
    });
  if (dayCounts.length < ids.length / 20 && numberCount < 2 * dayCounts.length) dates.push(...dayCounts);
  if (dates.length > 0) {
    notes.push({
      isWarning: true,
      text: `${formatCount(dates.length, "gene id looks", "gene ids look")} like a date (${formatNameList(dates, 3)}). A spreadsheet may have rewritten symbols such as SEPT2 or MARCH1. They are kept as they are.`,
    });
  }
  return notes;
}

/**
 * Returns the symbol that `document` gives each of the gene `ids`; undefined if it is no annotation of them.
 * @param isAnnotation If true, and no column is headed as symbols, the column after the ids holds them.
 */
export function findSymbols({ sheet }: Document, ids: string[], isAnnotation = false): string[] | undefined {
  const topRows = sheet?.rows.slice(0, 50) ?? [];
  const header =
    topRows.find((row) => row.some(isSymbolHeading)) ??
    topRows.find((row) => isAnnotation && row.length > 1 && !isCommentRow(row));
  if (!sheet || !header) return undefined;
  const headedColumn = header.findIndex(isSymbolHeading);
  for (let idColumn = 0; idColumn < Math.min(header.length, MAX_ID_COLUMN_COUNT); idColumn++) {
    if (idColumn === headedColumn) continue;
    const symbolColumn = headedColumn >= 0 ? headedColumn : (idColumn + 1) % header.length;
    const symbolById = new Map(sheet.rows.map((row) => [row[idColumn], row[symbolColumn] ?? ""]));
    if (ids.filter((id) => symbolById.has(id)).length > Math.min(ids.length, sheet.rows.length) / 4)
      return ids.map((id) => symbolById.get(id) ?? "");
  }
  return undefined;
}

/**
 * Returns the genes at `geneIndices` of `axis`.
 * @param idField The name of the field that replaces the axis's own ids.
 * @param entrez An Entrez id for each line of `axis`.
 */
export function selectGenes(
  axis: Axis,
  geneIndices: Uint32Array,
  idField?: string,
  entrez = axis.geneAnnotation?.entrez,
): Genes {
  const selectValues = (values: string[]) =>
    geneIndices.length === values.length ? values : Array.from(geneIndices, (index) => values[index]);
  // GTEx and others keep symbols in GCT's Description.
  const areSymbols = (values: string[]) =>
    values.every((text) => /^[\w.@-]{1,25}$/.test(text)) && new Set(values).size > 20;
  const symbolField = axis.fields.find(
    ({ name, values }) =>
      name !== idField &&
      (isSymbolHeading(name) || (/^(description|name)$/i.test(name) && areSymbols(values.slice(0, 100)))),
  );
  const symbols = symbolField?.values ?? axis.geneAnnotation?.symbols;
  const ids = selectValues(axis.fields.find(({ name }) => name === idField)?.values ?? axis.ids);
  return {
    ids: ids.includes("") ? ids.map((id, i) => id || `(unnamed ${i + 1})`) : ids,
    symbols: symbols ? selectValues(symbols) : [],
    ...(entrez && { entrez: selectValues(entrez) }),
  };
}

/**
 * Returns the indices of the genes whose id or symbol is among `names`, ignoring letter case.
 * @throws An input error if a name matches no gene.
 */
export function findGeneRows({ ids, symbols }: Genes, names: string[]): number[] {
  const requestedNames = new Set(names.map((name) => name.toLowerCase()));
  const matchedNames = new Set<string>();
  const geneIndices = ids.flatMap((id, geneIndex) => {
    const matches = [id, ...(symbols[geneIndex]?.split(/\s*\/\/\/\s*/) ?? [])]
      .map((name) => name.toLowerCase())
      .filter((name) => requestedNames.has(name));
    for (const name of matches) matchedNames.add(name);
    return matches.length > 0 ? [geneIndex] : [];
  });
  const absentNames = names.filter((name) => !matchedNames.has(name.toLowerCase()));
  if (absentNames.length > 0) throw new InputError(`The table has no gene called ${formatNameList(absentNames)}.`);
  return geneIndices;
}

/** Returns the index in `otherIds` of each of `ids`, or −1. Repeated ids are paired in order. */
export function alignIds(ids: string[], otherIds: string[]): number[] {
  const indicesById = indexByKeys(otherIds, (id) => [id]);
  return ids.map((id) => indicesById.get(id)?.shift() ?? -1);
}
