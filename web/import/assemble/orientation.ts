// Decides whether a table's genes are in rows or columns, from the table and from the sheets that list its ids.

import type { Axis, Document, Table } from "../document.ts";
import { createInputError } from "../input-error.ts";
import { LIMITS } from "../limits.ts";
import {
  CLASS_HEADING_MATCHERS,
  isFeatureSheetName,
  isGeneAnnotationHeading,
  isGeneHeading,
  isSampleAnnotationHeading,
  isSampleHeading,
  isSymbolHeading,
} from "../names.ts";
import { createDecision, type Orientation } from "../plan.ts";
import type { Choices } from "../setup/choices.ts";
import { couldBeClass } from "../setup/columns.ts";
import { couldBeStatus, findEndpoints } from "../setup/endpoints.ts";
import {
  computeFraction,
  getAxes,
  getLineValues,
  listEndIndices,
  selectEvenIndices,
  type TableDocument,
  toField,
} from "./axes.ts";
import { getBaseName, isDocumentNamed } from "./file-names.ts";
import { proposeJoin } from "./joins.ts";
import { hasMixedColumns } from "./sheet-structure.ts";

const SHAPE_EVIDENCE = "There are more genes than samples";
const LEVEL_EVIDENCE = "Genes differ in level more than samples do";

/** Whether the `evidence` for an orientation comes from the numbers alone. */
export const isWeakEvidence = (evidence?: string) => evidence === SHAPE_EVIDENCE || evidence === LEVEL_EVIDENCE;

const END_COLUMN_COUNT = 6;
/** The levels of at most this many rows and columns are compared. */
const LEVEL_LINE_COUNT = 24;
const MIN_LEVEL_LINE_COUNT = 6;
/** The levels of genes vary at least this many times as much as those of samples, in median absolute deviation. */
const MIN_LEVEL_RATIO = 4;
const SAMPLE_ID = /^(TCGA[-.]|GSM\d|[SE]RR\d|GTEX[-.]|(sample|patient|subject)[ _.-]?\d)/i;
const GENE_ID = /^(ENS[A-Z]*[GT]\d|ILMN_|MIMAT|hsa-|cg\d{8}|A_\d\d_P|(gene|probe)[ _.-]?\d)|_at$/i;

const hasIds = (pattern: RegExp, { hasGeneratedIds, ids }: Axis) =>
  !hasGeneratedIds && computeFraction(ids.slice(0, 50), (id) => pattern.test(id)) > 0.5;

/** A transposed table keeps its corner heading, so the look of the ids overrules that. */
const hasGeneHeading = (axis: Axis) => isGeneHeading(axis.heading) && !hasIds(SAMPLE_ID, axis);

const couldRowsBeSamples = ({ rows, columns }: Table) =>
  rows.ids.length <= Math.min(LIMITS.maxSamples, 20 * columns.ids.length);

const hasClassField = ({ fields }: Axis) =>
  fields.some(({ name }) => CLASS_HEADING_MATCHERS[0](name) || CLASS_HEADING_MATCHERS[1](name));

/** Returns the axis of `table` that the format, the ids or their heading identify as genes, if any. */
export function findEvidentGeneAxis({ genesIn, rows, columns }: Table): Orientation | undefined {
  if (genesIn) return genesIn;
  if (hasIds(GENE_ID, rows) || hasGeneHeading(rows)) return "rows";
  return hasIds(GENE_ID, columns) ? "columns" : undefined;
}

const computeMedian = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Returns the median absolute deviation among the medians of `lines`, which ignores a few lines of annotations. */
function computeLevelSpread(lines: number[][]): number {
  const levels = lines.flatMap((line) => computeMedian(line.filter(Number.isFinite)) ?? []);
  const centre = computeMedian(levels);
  return computeMedian(levels.map((level) => Math.abs(level - centre))) ?? 0;
}

/** Returns the axis whose lines differ far more in their typical value than those of the other, if there is one. */
function findAxisOfLevels(table: Table): Orientation | undefined {
  const [rowIndices, columnIndices] = [table.rows, table.columns].map(({ ids }) =>
    selectEvenIndices(ids.length, LEVEL_LINE_COUNT),
  );
  if (Math.min(rowIndices.length, columnIndices.length) < MIN_LEVEL_LINE_COUNT) return undefined;
  const rows = rowIndices.map((rowIndex) => {
    const values = getLineValues(table, table.rows, rowIndex);
    return columnIndices.map((columnIndex) => values[columnIndex]);
  });
  // Centring removes the genes' levels, and leaves those of the samples.
  if (computeFraction(rows.flat(), (value) => value < 0) > 0.25) return undefined;
  const rowSpread = computeLevelSpread(rows);
  const columnSpread = computeLevelSpread(columnIndices.map((_, column) => rows.map((row) => row[column])));
  if (rowSpread > MIN_LEVEL_RATIO * columnSpread) return "rows";
  return columnSpread > MIN_LEVEL_RATIO * rowSpread ? "columns" : undefined;
}

/** Returns the table's own evidence, strongest first. A positive weight favours genes in rows. */
function listTableVotes(table: Table): { weight: number; evidence: string }[] {
  const { rows, columns } = table;
  const endColumnIds = listEndIndices(columns.ids.length, 3).map((column) => columns.ids[column]);
  const endFields = listEndIndices(rows.ids.length <= LIMITS.maxSamples ? columns.ids.length : 0, END_COLUMN_COUNT).map(
    (column) => toField(columns.ids[column], getLineValues(table, columns, column)),
  );
  const hasClinicalCode =
    couldRowsBeSamples(table) &&
    endFields.some(
      (field) =>
        isSampleAnnotationHeading(field.name) &&
        !isGeneAnnotationHeading(field.name) &&
        couldBeStatus(field) &&
        couldBeClass(field),
    );
  const hasRowClass = rows.ids.length <= LIMITS.maxSamples && rows.fields.some(couldBeClass);
  const axisOfLevels = findAxisOfLevels(table);
  const votes: [favoursRows: boolean, favoursColumns: boolean, weight: number, evidence: string][] = [
    [
      hasIds(SAMPLE_ID, columns) || hasIds(GENE_ID, rows),
      hasIds(SAMPLE_ID, rows) || hasIds(GENE_ID, columns),
      2,
      "The form of the ids",
    ],
    [
      false,
      hasRowClass && rows.hasGeneratedIds === true && !columns.hasGeneratedIds,
      2.5,
      "Only the columns have names",
    ],
    [hasGeneHeading(rows), false, 2, "The heading of the ids"],
    [hasClassField(columns), hasClassField(rows), 2, "Where the classes are"],
    [false, endColumnIds.some(CLASS_HEADING_MATCHERS[0]), 2, "Where the classes are"],
    [
      false,
      findEndpoints([...endFields, ...(endFields.length > 0 ? rows.fields : [])]).length > 0,
      2,
      "Where the survival times are",
    ],
    [false, hasClinicalCode, 0.75, "Where the clinical values are"],
    [false, isSampleHeading(rows.heading) && rows.ids.length < 1000, 0.75, "The heading of the ids"],
    [false, hasRowClass && columns.hasGeneratedIds === true, 0.75, "Where the classes are"],
    [axisOfLevels === "rows", axisOfLevels === "columns" && couldRowsBeSamples(table), 0.2, LEVEL_EVIDENCE],
    [rows.ids.length >= columns.ids.length, rows.ids.length < columns.ids.length, 0.1, SHAPE_EVIDENCE],
  ];
  return votes.flatMap(([favoursRows, favoursColumns, weight, evidence]) =>
    favoursRows === favoursColumns ? [] : [{ weight: favoursRows ? weight : -weight, evidence }],
  );
}

/** Returns the evidence of `document` that `axis` holds samples; negative if it describes them as genes. */
function weighSheet(document: Document, axis: Axis, minMatchCount: number, choices: Choices): number {
  const { rows = [] } = document.sheet ?? {};
  if (axis.ids.length > LIMITS.maxSamples && Math.max(rows.length, rows[0]?.length ?? 0) < minMatchCount) return 0;
  const match = proposeJoin(axis, [], document, choices.sampleIds)?.match;
  if (!match || match.sampleCount <= minMatchCount) return 0;
  if (isDocumentNamed(document, choices.labels)) return 100;
  if (isDocumentNamed(document, choices.annotation)) return -100;
  // It may be another table of the same genes.
  if (document.sheet?.isMostlyNumeric && !hasMixedColumns(document)) return 0;
  if (isSampleHeading(match.idName) || hasIds(SAMPLE_ID, axis)) return 6;
  if (isGeneHeading(match.idName) || match.fields.some(({ name }) => isSymbolHeading(name))) return -3;
  if (isFeatureSheetName(getBaseName(document))) return -1;
  const categories = match.fields.filter(couldBeClass);
  if (categories.some(({ name }) => CLASS_HEADING_MATCHERS.some((isClassHeading) => isClassHeading(name)))) return 2.5;
  return categories.length > 0 ? 2 : 1;
}

/** Throws if only the numbers favour genes in rows, although a column could give those rows classes. */
function checkShape(file: string, table: Table): void {
  if (!couldRowsBeSamples(table) || table.columns.fields.length > 0 || !table.rows.fields.some(couldBeClass)) return;
  throw createInputError(file, undefined, "its genes could be in rows or columns. Which is it?", [
    { label: "Each row is a gene", setting: "genesIn", value: "rows", file: undefined },
    { label: "Each row is a sample", setting: "genesIn", value: "columns", file: undefined },
  ]);
}

/**
 * Decides the orientation of an expression table.
 * @param sheets The documents that could describe its samples or genes.
 * @throws An input error if the evidence is even.
 */
export function decideOrientation({ name, table }: TableDocument, sheets: Document[], choices: Choices) {
  const description = { setting: "genesIn", label: "Genes are in", options: ["rows", "columns"] } as const;
  return createDecision<Orientation>(description, choices.genesIn, () => {
    if (table.genesIn) return [table.genesIn, "The format"];
    const votes = listTableVotes(table);
    const [guess, opposite] = votes[0].weight > 0 ? (["rows", "columns"] as const) : (["columns", "rows"] as const);
    const { genes, samples } = getAxes(table, guess);
    // The strongest sheet on each axis counts, so that several exports about the genes do not outvote the sample sheet.
    const weighSheets = (axis: Axis, minMatchCount: number) =>
      sheets
        .map((sheet) => weighSheet(sheet, axis, minMatchCount, choices))
        .reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a), 0);
    const sampleAxisWeight = weighSheets(samples, 2);
    const sheetWeight =
      sampleAxisWeight - (sampleAxisWeight > 3 ? 0 : weighSheets(genes, Math.max(2, genes.ids.length / 4)));
    if (sampleAxisWeight > 0 && sheetWeight >= 0) return [guess, "The sample sheet's ids"];
    const tableWeight = Math.sign(votes[0].weight) * votes.reduce((sum, { weight }) => sum + weight, 0);
    if (sheetWeight < 0 && tableWeight + sheetWeight < 0) return [opposite, "The sample sheet's ids"];
    if (isWeakEvidence(votes[0].evidence) && guess === "rows" && sheets.length === 0) checkShape(name, table);
    return [guess, votes[0].evidence];
  });
}
