// Selects the expression table among the documents, and the further tables that add samples to it.

import { formatNameList, joinList } from "../../common/text.ts";
import { type Axis, type Document, getRowValues, type Table } from "../document.ts";
import { createInputError, InputError, toInputError } from "../input-error.ts";
import { isMeasureHeading } from "../layout/measures.ts";
import { getNameShape, isGeneAnnotationHeading, isNormalisedName, isOtherAssayName } from "../names.ts";
import type { Orientation } from "../plan.ts";
import type { Choices } from "../setup/choices.ts";
import {
  computeFraction,
  getAxes,
  hasTable,
  type OrientedTable,
  selectEvenIndices,
  type TableDocument,
} from "./axes.ts";
import { createIgnoreFix, getBaseName, isDocumentListed, isDocumentNamed } from "./file-names.ts";
import { findSymbols } from "./genes.ts";
import { proposeJoin } from "./joins.ts";
import { matchIds } from "./match.ts";
import { findEvidentGeneAxis } from "./orientation.ts";
import { couldBeSheet, hasMixedColumns } from "./sheet-structure.ts";

const MIN_SHARED_GENE_FRACTION = 0.8;
const ORIENTATIONS = ["rows", "columns"] as const;

/** Whether `document` is named as the expression table of a cBioPortal download. */
export const isPortalExpression = (document: Document) =>
  /^data_(mrna|expression|rna_seq)/i.test(getBaseName(document));

/** Whether `document` is a part of a cBioPortal download, beside `main`, that holds neither expression nor clinical data. */
export const isOtherPortalFile = (document: Document, main: Document) =>
  isPortalExpression(main) && /(^|\/)(data_(?!(bcr_)?clinical)|meta_|cases_|LICENSE$)[^/]*$/.test(document.name);

function countSharedIds(a: Pick<Axis, "ids" | "hasGeneratedIds">, b: Pick<Axis, "ids" | "hasGeneratedIds">): number {
  if (a.hasGeneratedIds || b.hasGeneratedIds) return 0;
  const [shortIds, longIds] = a.ids.length < b.ids.length ? [a.ids, b.ids] : [b.ids, a.ids];
  const remainingIds = new Set(shortIds);
  return longIds.filter((id) => remainingIds.delete(id)).length;
}

/** Whether `document` is a sheet about one axis of `other`, which is then the expression table even if smaller. */
export function describesTable(document: Document, other: Document): boolean {
  const { table } = other;
  if (other === document || !table || !couldBeSheet(document)) return false;
  if (Math.min(table.rows.ids.length, table.columns.ids.length) < 3 || hasMixedColumns(other)) return false;
  const geneAxis = findEvidentGeneAxis(table);
  const hasGeneIds = document.table !== undefined && findEvidentGeneAxis(document.table) !== undefined;
  const orientations = hasMixedColumns(document) ? ORIENTATIONS : geneAxis && !hasGeneIds ? [geneAxis] : [];
  return orientations.some((genesIn) => {
    const { genes, samples } = getAxes(table, genesIn);
    const matchedCount = proposeJoin(samples, [], document)?.match.sampleCount ?? 0;
    const headings = document.table?.columns ?? { ids: document.sheet?.rows[0] ?? [] };
    return 2 * matchedCount > samples.ids.length && 2 * countSharedIds(genes, headings) < genes.ids.length;
  });
}

/** Whether two documents hold the same genes of the same samples, as raw and normalised values do. */
export function hasSameGenesAndSamples(document: Document, { table: mainTable }: Document): boolean {
  const { table } = document;
  if (!table || !mainTable) return false;
  const overlaps = (a: Axis, b: Axis) => {
    const [minLength, maxLength] = [a.ids.length, b.ids.length].sort((x, y) => x - y);
    return minLength > maxLength / 10 && countSharedIds(a, b) > Math.max(2, minLength / 2, maxLength / 10);
  };
  const hasSameAxes = ORIENTATIONS.some((genesIn) => {
    const { genes, samples } = getAxes(table, genesIn);
    return overlaps(samples, mainTable.columns) && overlaps(genes, mainTable.rows);
  });
  return hasSameAxes && !hasMixedColumns(document);
}

/** Whether the values are a few codes, as copy numbers are, or are standardised within each row. */
function hasDerivedValues(table: Table): boolean {
  const rows = selectEvenIndices(table.rows.ids.length, 30).map((row) =>
    getRowValues(table, row).filter(Number.isFinite),
  );
  const isStandardised = (values: number[]) => {
    const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
    const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
    return Math.abs(mean) < 0.1 && Math.abs(variance - 0.95) < 0.2;
  };
  return new Set(rows.flat()).size <= 5 || computeFraction(rows, isStandardised) > 0.8;
}

/** Higher is better. A normalised table that lacks many genes may have been filtered by the outcome. */
function rateVariant(document: Document, maxSize: number): number {
  const name = getBaseName(document);
  if (isOtherAssayName(name) || (document.table && hasDerivedValues(document.table))) return -1;
  return Number(isNormalisedName(name) && document.size >= MIN_SHARED_GENE_FRACTION * maxSize);
}

function listCandidates(documents: Document[], { tables = [], labels, annotation }: Choices): Document[] {
  const otherNames = [...(labels ?? []), ...(annotation ?? [])];
  const listedDocuments = documents.filter((document) => isDocumentListed(document, tables));
  if (tables.length > 0 && listedDocuments.length === 0)
    throw new InputError(`There is no file ${formatNameList(tables)} to take as the expression table.`);
  const readableDocuments = documents.filter(({ table, inputError }) => table ?? inputError);
  const tiers = [
    documents.filter((document) => isDocumentNamed(document, tables)),
    listedDocuments.filter((document) => !isDocumentNamed(document, otherNames)),
    readableDocuments.filter((document) => !isDocumentListed(document, otherNames)),
    // A workbook that is given as the sample sheet may hold the table too.
    documents.filter((document) => hasTable(document) && !isDocumentNamed(document, otherNames)),
  ];
  const candidates = tiers.find((tier) => tier.length > 0) ?? [];
  const portalTables = candidates.filter(isPortalExpression);
  const unscaledTables = portalTables.filter((document) => !isOtherAssayName(getBaseName(document)));
  return [unscaledTables, portalTables, candidates].find((tier) => tier.length > 0) ?? [];
}

/**
 * Selects the expression table: the largest that does not describe another, or the best of its variants.
 * @throws An input error if there is none, or it cannot be read.
 */
export function selectMainTable(documents: Document[], choices: Choices): { main: TableDocument; evidence: string } {
  const candidates = listCandidates(documents, choices).toSorted((a, b) => b.size - a.size);
  const largest: Document | undefined =
    candidates.find((document) => !candidates.some((other) => describesTable(document, other))) ?? candidates[0];
  const variants = candidates.filter((document) => document === largest || hasSameGenesAndSamples(document, largest));
  const [main] = variants.sort((a, b) => rateVariant(b, largest.size) - rateVariant(a, largest.size));
  if (main && hasTable(main)) {
    const isLargest = documents.every(({ size }) => size <= main.size);
    return { main, evidence: isLargest ? "It holds the most numbers" : "Its name and values are most like expression" };
  }
  if (main?.inputError) {
    // A file that is no table may hide a smaller one that is.
    const fixes = candidates.some(hasTable) ? [createIgnoreFix(main)] : [];
    throw toInputError({ ...main.inputError, fixes: [...(main.inputError.fixes ?? []), ...fixes] });
  }
  const names = joinList(documents.map(({ name }) => name));
  throw new InputError(
    `${names ? `${names}: there` : "There"} is no expression table here. Add the table of genes by samples.`,
  );
}

const listSampleIds = ({ ids }: Axis) =>
  [...new Set(ids)].filter((id) => !isGeneAnnotationHeading(id) && !isMeasureHeading(id));

/** Whether `samples` are other than those of `knownIds`. A few shared names are controls or replicates. */
function addsSamples(samples: Axis, knownIds: Set<string>): boolean {
  const ids = listSampleIds(samples);
  const sharedCount = ids.filter((id) => knownIds.has(id)).length;
  return !samples.hasGeneratedIds && ids.length > 0 && 3 * sharedCount <= 2 * Math.min(ids.length, knownIds.size);
}

/** Whether a worksheet with the genes of `main` holds statistics, or the same samples under longer names. */
function isDerivedWorksheet(document: Document, samples: Axis, main: Document, knownIds: Set<string>): boolean {
  if (!document.worksheets) return false;
  const newIds = listSampleIds(samples).filter((id) => !knownIds.has(id));
  const knownShapes = new Set([...knownIds].map(getNameShape));
  return (
    newIds.length < 3 ||
    [document, main].some((worksheet) => isNormalisedName(getBaseName(worksheet))) ||
    computeFraction(newIds, (id) => knownShapes.has(getNameShape(id))) <= 0.8 ||
    matchIds(newIds, [...knownIds]).sheetIndices.some((index) => index >= 0)
  );
}

/**
 * Returns `main`, followed by those of `others` that hold its genes for further samples.
 * @throws An input error if the user named a table whose genes differ, or whose samples are mostly the same.
 */
export function selectTables(main: TableDocument, genesIn: Orientation, others: Document[], choices: Choices) {
  const { tables: tableNames = [], labels = [], annotation = [] } = choices;
  const { genes, samples } = getAxes(main.table, genesIn);
  const tables: OrientedTable[] = [{ document: main, genesIn }];
  const knownIds = new Set(samples.ids);
  for (const document of others) {
    const isNamed = isDocumentNamed(document, tableNames);
    const isCandidate =
      tableNames.length > 0
        ? isDocumentListed(document, tableNames) && !isDocumentNamed(document, [...labels, ...annotation])
        : !isDocumentListed(document, [...labels, ...annotation]);
    if (!isNamed && !isCandidate) continue;
    const holdsGenes = (axis: Axis) =>
      isNamed && genes.hasGeneratedIds
        ? axis.hasGeneratedIds && axis.ids.length === genes.ids.length
        : 10 * axis.ids.length > genes.ids.length &&
          countSharedIds(axis, genes) >= (isNamed ? 0.5 : MIN_SHARED_GENE_FRACTION) * new Set(genes.ids).size;
    const orientation = ORIENTATIONS.find((axisName) => document.table && holdsGenes(document.table[axisName]));
    if (!hasTable(document) || !orientation) {
      if (!isNamed) continue;
      const { message, fixes = [] } =
        document.inputError ??
        createInputError(document.name, undefined, `it cannot join ${main.name}: their genes differ.`);
      throw new InputError(message, [...fixes, createIgnoreFix(document)]);
    }
    const addedSamples = getAxes(document.table, orientation).samples;
    const isAnnotation = () => addedSamples.ids.length <= 2 && findSymbols(document, genes.ids);
    if (isNamed && !addedSamples.hasGeneratedIds && !addsSamples(addedSamples, knownIds)) {
      const cause = `it cannot join ${main.name}: they name some of the same samples.`;
      throw createInputError(document.name, undefined, cause, [createIgnoreFix(document)]);
    }
    if (
      !isNamed &&
      (!addsSamples(addedSamples, knownIds) ||
        isDerivedWorksheet(document, addedSamples, main, knownIds) ||
        isAnnotation())
    )
      continue;
    for (const id of addedSamples.ids) knownIds.add(id);
    tables.push({ document, genesIn: orientation });
  }
  return tables;
}
