// The documents that could each be a study's expression table, and how two of them relate.

import { getAxes, hasTable, selectEvenly, type TableDocument } from "../assemble/axes.ts";
import { getBaseName, isDocumentListed, isDocumentNamed } from "../assemble/file-names.ts";
import { decideOrientation } from "../assemble/orientation.ts";
import { describesTable, isOtherPortalFile, isPortalExpression, selectMainTable } from "../assemble/tables.ts";
import { type Axis, type Document, getCell, type Sheet } from "../document.ts";
import { stripVersion } from "../human-genes.ts";
import { isOtherAssayName, isSymbolHeading } from "../names.ts";
import type { Orientation } from "../plan.ts";
import type { Choices } from "../setup/choices.ts";
import { getDirectory, getDocumentPath } from "./cohort-names.ts";

const MIN_SAMPLE_COUNT = 3;
const MAX_COMPARED_GENE_COUNT = 60;
const MAX_COMPARED_SAMPLE_COUNT = 100;
/** The fraction of the samples that lie on the same side of a gene's median in two versions of one table. */
const MIN_VARIANT_AGREEMENT = 0.7;

export interface StudyTable {
  document: TableDocument;
  path: string;
  directory: string;
  genesIn: Orientation;
  genes: Axis;
  samples: Axis;
  /** Whether the user gave it the role of an expression table. */
  isDeclared: boolean;
}

const cellCache = new WeakMap<Sheet, Set<string>>();

/** Whether several of `ids` are cells of `document` as they stand. It spares the loose matching of unrelated files. */
export function hasExactIds({ sheet }: Document, { ids }: Axis): boolean {
  if (!sheet) return false;
  const cells = cellCache.get(sheet) ?? new Set(sheet.rows.flat());
  cellCache.set(sheet, cells);
  return ids.filter((id) => cells.has(id)).length >= MIN_SAMPLE_COUNT;
}

/** Returns the tables among `documents` that could be a study's, in their order; none if there are fewer than two. */
export function listStudyTables(documents: Document[], choices: Choices): StudyTable[] {
  const { tables = [], labels = [], annotation = [] } = choices;
  const candidates = documents
    .filter(hasTable)
    .filter((document) =>
      tables.length > 0 ? isDocumentListed(document, tables) : !isDocumentListed(document, [...labels, ...annotation]),
    );
  const isDeclared = (document: Document) => isDocumentNamed(document, tables);
  const getLocation = (document: Document) => getDirectory(getDocumentPath(document));
  const resemblesExpression = (document: TableDocument) => {
    const { sheet, table, size } = document;
    const isLargestInDirectory = candidates.every(
      (other) => other.size <= size || getLocation(other) !== getLocation(document),
    );
    return size > 0 && (!sheet || sheet.isMostlyNumeric || table.genesIn || isLargestInDirectory);
  };
  const likelyTables = candidates.filter(
    (document) => isDeclared(document) || (!isOtherAssayName(getBaseName(document)) && resemblesExpression(document)),
  );
  if (likelyTables.length < 2) return [];
  // The worksheets of one workbook are one study.
  const isMainWorksheet = (document: Document) =>
    !document.worksheets ||
    selectMainTable(
      candidates.filter(({ sources }) => sources[0] === document.sources[0]),
      {},
    ).main === document;
  const isAuxiliary = (document: Document) =>
    candidates.some(
      (other) =>
        (isOtherPortalFile(document, other) && !isPortalExpression(document)) || describesTable(document, other),
    );
  return likelyTables
    .filter((document) => isDeclared(document) || (isMainWorksheet(document) && !isAuxiliary(document)))
    .map((document) => {
      const { rows, columns } = document.table;
      const sheets = documents.filter(
        (other) =>
          !likelyTables.includes(other as TableDocument) && [rows, columns].some((axis) => hasExactIds(other, axis)),
      );
      const genesIn = decideOrientation(document, sheets, choices).value;
      const [path, axes] = [getDocumentPath(document), getAxes(document.table, genesIn)];
      return { document, path, directory: getDirectory(path), genesIn, ...axes, isDeclared: isDeclared(document) };
    })
    .filter(({ genes, samples }) => !genes.hasGeneratedIds && samples.ids.length >= MIN_SAMPLE_COUNT);
}

/** Returns the pairs of indices at which two axes have the same id. */
function pairIndices(first: Axis, second: Axis): [number, number][] {
  const indexById = new Map(second.ids.map((id, index) => [id, index]));
  return first.ids.flatMap((id, index): [number, number][] => {
    const otherIndex = indexById.get(id);
    return otherIndex === undefined ? [] : [[index, otherIndex]];
  });
}

/** Whether most samples of the smaller table have a name that the other table has too. */
export const hasSameSampleNames = ({ samples: first }: StudyTable, { samples: second }: StudyTable) =>
  !first.hasGeneratedIds &&
  !second.hasGeneratedIds &&
  2 * pairIndices(first, second).length > Math.min(first.ids.length, second.ids.length);

/** Whether samples of the same name have related values in both tables, as raw and normalised values are. */
export function hasRelatedValues(first: StudyTable, second: StudyTable): boolean {
  const samplePairs = selectEvenly(pairIndices(first.samples, second.samples), MAX_COMPARED_SAMPLE_COUNT);
  const listSigns = ({ document: { table }, genesIn }: StudyTable, gene: number, side: number) => {
    const values = samplePairs.map((pair) =>
      genesIn === "rows" ? getCell(table, gene, pair[side]) : getCell(table, pair[side], gene),
    );
    const observedValues = values.filter(Number.isFinite).sort((a, b) => a - b);
    return values.map((value) => Math.sign(value - observedValues[observedValues.length >> 1]));
  };
  const products = selectEvenly(pairIndices(first.genes, second.genes), MAX_COMPARED_GENE_COUNT)
    .flatMap(([firstGene, secondGene]) => {
      const secondSigns = listSigns(second, secondGene, 1);
      return listSigns(first, firstGene, 0).map((sign, i) => sign * secondSigns[i]);
    })
    .filter(Boolean);
  return products.filter((product) => product > 0).length > MIN_VARIANT_AGREEMENT * products.length;
}

/** Whether the tables have ids or symbols in common for a tenth of the genes of the smaller one. */
export function hasCommonGenes({ genes: first }: StudyTable, { genes: second }: StudyTable): boolean {
  const listNames = ({ ids, fields, geneAnnotation }: Axis) =>
    [...ids, ...(fields.find(({ name }) => isSymbolHeading(name))?.values ?? geneAnnotation?.symbols ?? [])]
      .filter(Boolean)
      .map((name) => stripVersion(name).toUpperCase());
  const names = new Set(listNames(first));
  const commonCount = listNames(second).filter((name) => names.delete(name)).length;
  return 10 * commonCount >= Math.min(first.ids.length, second.ids.length);
}
