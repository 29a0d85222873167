// A wide table: a matrix of genes by samples, in either orientation, with perhaps several measures for each sample.

import { formatCount, formatNameList } from "../../common/text.ts";
import { createNumberedIds, type Field, type Note, type Table } from "../document.ts";
import { createInputError } from "../input-error.ts";
import { isCountSummaryRow, isGeneAnnotationHeading, isIdHeading, isSampleHeading, isTotal } from "../names.ts";
import type { Row } from "../read/grid.ts";
import { createIndexRange, createTable, type Layout } from "./create-table.ts";
import { getExclusion, isExcluded, listColumns, listSpannedTexts, type Mapping } from "./mapping.ts";
import { chooseMeasure, describeMeasure, getMeasureScale, groupColumnsByMeasure } from "./measures.ts";
import { matchesPattern, type Profile } from "./profiles.ts";
import { computeDistinctFraction, countFilledCells, isComment, isSpanningRow } from "./regions.ts";
import { averageReplicateColumns, groupReplicateColumns } from "./replicate-columns.ts";
import { replaceUndetectedCodes, replaceUndetectedWords } from "./undetected.ts";

/** The field that keeps the headings from which sample names were extracted. */
export const HEADING_COLUMN = "heading";
/** A wider table has its genes in columns, so its headings are not searched for measures. */
const MAX_MEASURE_COLUMNS = 20_000;
const MAX_HEADER_CLASSES = 5;
const SAMPLED_ROW_COUNT = 200;

function countWordsByColumn(rows: Row[], width: number): Uint32Array {
  const wordCounts = new Uint32Array(width);
  const countWord = (column: number) => wordCounts[column]++;
  for (const row of rows) row.forEachWord(countWord);
  return wordCounts;
}

/**
 * Separates the rows and the columns of `body` that hold text from those that hold numbers. A column with a few words
 * among many numbers counts as numeric, so that its words are reported.
 */
export function classifyCells({ grid, header, region: { width } }: Mapping, body: Row[]) {
  const isLenient = grid.options.nonNumeric !== undefined;
  const rowsWithText = body.filter((row) => row.hasInnerText);
  const textColumnCount = countWordsByColumn(rowsWithText, width).reduce(
    (count, wordCount, column) => count + Number(column === 0 || 2 * wordCount > body.length),
    0,
  );
  const isTextRow = (row: Row) => {
    const extraWordCount = row.countWords() - textColumnCount;
    // A gene that is below the detection limit throughout repeats one word, and a row of classes has several.
    if (isLenient && (row.countNumbers() > 0 || new Set(row.listTrimmedTexts()).size <= textColumnCount + 1))
      return false;
    return extraWordCount >= 2 && extraWordCount > row.countNumbers();
  };
  const textRows = new Set(rowsWithText.filter(isTextRow));
  const rows = textRows.size === 0 ? body : body.filter((row) => !textRows.has(row));
  const wordCounts = countWordsByColumn(
    rowsWithText.filter((row) => !textRows.has(row)),
    width,
  );
  const topRows = rows.slice(0, SAMPLED_ROW_COUNT);
  wordCounts[0] = (countWordsByColumn(topRows, 1)[0] * rows.length) / topRows.length;
  const isTextColumn = (column: number) => {
    const wordCount = wordCounts[column];
    if (wordCount === 0) return header[column] === "" && rows.every((row) => Number.isNaN(row.getValue(column)));
    if (isGeneAnnotationHeading(header[column] ?? "") || wordCount > rows.length * (isLenient ? 0.9 : 0.5)) return true;
    const numberCount = rows.filter((row) => !Number.isNaN(row.getValue(column))).length;
    return numberCount === 0 || (!isLenient && wordCount > 2 && 4 * wordCount > numberCount);
  };
  return { rows, textRows: [...textRows], isText: createIndexRange(0, width).map(isTextColumn) };
}

function guessIdColumn({ header, roles }: Mapping, rows: Row[], isText: boolean[]): number | undefined {
  const step = Math.ceil(rows.length / (10 * SAMPLED_ROW_COUNT));
  const sample = rows.filter((_, i) => i % step === 0);
  const listTexts = (column: number) => sample.map((row) => row.getText(column));
  const isProse = (column: number) =>
    /descr|title/i.test(header[column] ?? "") ||
    2 * listTexts(column).filter((text) => /\s.*\s/.test(text)).length > sample.length;
  const candidates = createIndexRange(0, Math.min(isText.length, 10)).filter(
    (column) => !roles[column] && isText[column] && computeDistinctFraction(listTexts(column)) > 0.5,
  );
  const textColumn = candidates.find((column) => !isProse(column)) ?? candidates[0];
  if (textColumn === 0 || roles[0]) return textColumn;
  const firstNumber = rows[0].getValue(0);
  const hasRowNumbers = firstNumber <= 1 && rows.every((row, i) => row.getValue(0) === firstNumber + i);
  const isBetterHeaded = isSampleHeading(header[textColumn] ?? "") && !isSampleHeading(header[0] ?? "");
  if (textColumn > 0 && (hasRowNumbers || isText[0] || isBetterHeaded)) return textColumn;
  if (isText[0]) return header[0] && isIdHeading(header[0]) ? 0 : undefined;
  if (header.length > 0 && isIdHeading(header[0])) return 0;
  const isInteger = (row: Row) =>
    Number.isInteger(row.getValue(0)) || isCountSummaryRow(row.getText(0)) || isTotal(row.getText(0));
  return rows.every(isInteger) && computeDistinctFraction(rows.map((row) => row.getText(0))) === 1 ? 0 : undefined;
}

/** Returns the note on the control samples `names`, which were left out. */
export const describeControls = (names: string[]): Note[] =>
  names.length > 0 ? [{ text: `Left out controls and standards: ${formatNameList(names, 4)}.` }] : [];

/** Returns `rows` without those that a flag column or the profile's names of controls exclude. */
function excludeRows(mapping: Mapping, rows: Row[], idColumn = 0) {
  const flags = listColumns(mapping, "flag").map((column) => ({ column, exclusion: getExclusion(mapping, column) }));
  const controls = mapping.profile?.controls;
  if (flags.length === 0 && !controls) return { includedRows: rows };
  const getReason = (row: Row) =>
    matchesPattern(controls, row.getText(idColumn))
      ? "control"
      : flags.find(({ column, exclusion }) => isExcluded(exclusion, row.getText(column)))?.exclusion.reason;
  const includedRows = rows.filter((row) => !getReason(row));
  const controlRows = rows.filter((row) => getReason(row) === "control");
  const controlSamples = [...new Set(controlRows.map((row) => row.getText(idColumn)))];
  const flaggedCount = rows.length - includedRows.length - controlRows.length;
  mapping.notes.push(...describeControls(controlSamples));
  if (flaggedCount > 0) mapping.notes.push({ text: `Left out ${formatCount(flaggedCount, "flagged row")}.` });
  return { includedRows, controlSamples };
}

function renameColumns({ columns }: Table, ids: string[]): void {
  columns.fields.push({ name: HEADING_COLUMN, values: columns.ids });
  columns.ids = ids;
}

/** Creates the table of one measure, if the headings give each sample several. */
function createMeasureTable(mapping: Mapping, layout: Layout): Table {
  const { grid, header, region, profile } = mapping;
  const { valueColumns } = layout;
  const isSearched = valueColumns.length <= MAX_MEASURE_COLUMNS && !profile?.sampleName && !profile?.sample;
  const measures = isSearched
    ? groupColumnsByMeasure(header, valueColumns, region.nameRow ? [] : region.headerRows.at(-1)?.listTexts())
    : undefined;
  if (!measures) return createTable(grid, layout);
  const measure = chooseMeasure(grid.name, [...measures.keys()], grid.options.measure);
  const sampleByColumn = measures.get(measure.value) ?? new Map<number, string>();
  // Under a header of samples and measures, each sample may repeat the genes' annotation.
  const annotations = region.nameRow
    ? {}
    : { annotationColumns: layout.annotationColumns.filter((column) => column < valueColumns[0]), annotationRows: [] };
  const table = createTable(grid, { ...layout, ...annotations, valueColumns: [...sampleByColumn.keys()] });
  renameColumns(table, [...sampleByColumn.values()]);
  mapping.decisions.push(measure);
  mapping.notes.push(...describeMeasure(measure));
  return {
    ...table,
    genesIn: isSampleHeading(table.rows.heading) ? "columns" : "rows",
    scale: getMeasureScale(measure.value),
  };
}

/** Gives the field that `profile` declares to hold gene symbols the usual name. */
export function renameSymbolField(fields: Field[], profile?: Profile): void {
  const field = fields.find(({ name }) => matchesPattern(profile?.symbol, name));
  if (field) field.name = "Gene symbol";
}

/** SAM's workbooks, and many others, head each column with its class. */
function takeClassesFromHeader({ grid }: Mapping, table: Table): void {
  const { columns } = table;
  const nameCount = new Set(columns.ids).size;
  // Many names that each repeat a few times are samples with technical replicates.
  const minRepeatCount = nameCount > MAX_HEADER_CLASSES && grid.options.profile !== "none" ? 5 : 3;
  if (table.genesIn === "columns" || nameCount * minRepeatCount > columns.ids.length) return;
  columns.fields.unshift({ name: "class", values: columns.ids });
  Object.assign(columns, { ids: createNumberedIds("Sample", columns.ids.length), hasGeneratedIds: true });
  table.genesIn = "rows";
  table.notes.push({
    text: "The header repeats a few names, so they were taken as classes and the samples were numbered.",
  });
}

/** Reads the region of `mapping` as a wide table, and fills in the remaining roles. */
export function readWideTable(mapping: Mapping): Table {
  const { grid, region, header, roles, profile } = mapping;
  const { width, headerRows, nameRow } = region;
  const isRemark = (row: Row) =>
    (row.width < width || row.hasInnerText || grid.isTrimmed || Number.isNaN(row.getValue(1))) &&
    (isComment(row)
      ? row.width < width || row.countNumbers() === 0
      : row.getText(0) === "" && countFilledCells(row) === 0);
  const body = grid.listRows(region, (row) => !isRemark(row));
  const remarkCount = region.end - region.start - body.length;
  if (remarkCount > 0)
    mapping.notes.push({ text: `Skipped ${formatCount(remarkCount, "comment line")} among the data.` });
  const hasUndetectedWords = replaceUndetectedWords(mapping, body);
  const { rows, textRows, isText } = classifyCells(mapping, body);
  if (rows.length === 0) throw createInputError(grid.name, undefined, "it holds no table of numbers.");

  const declaredIdColumn = roles.findIndex((role) => role === "gene" || role === "sample" || role === "id");
  const idColumn = declaredIdColumn < 0 ? guessIdColumn(mapping, rows, isText) : declaredIdColumn;
  if (idColumn !== undefined) roles[idColumn] ??= "id";
  const genesIn = roles.includes("gene") ? "rows" : roles.includes("sample") ? "columns" : undefined;
  const hasDeclaredValues = roles.includes("value");
  const isEmpty = (column: number) => rows.every((row) => !row.getText(column) || row.getText(column) === "NA");
  for (const column of listColumns(mapping, undefined)) {
    if (!isText[column] && !hasDeclaredValues) roles[column] = "value";
    else roles[column] = isEmpty(column) || (!isText[column] && genesIn !== "columns") ? "ignore" : "annotation";
  }
  const { includedRows, controlSamples } = excludeRows(mapping, rows, idColumn);
  const isRepeatedHeader = (row: Row) => row.getText(1) === header[1] && row.getText(2) === header[2];
  const annotationRows = [
    ...headerRows.filter((row) => row.index !== nameRow?.index),
    ...textRows.filter((row) => !isRepeatedHeader(row)),
  ];
  const table = createMeasureTable(mapping, {
    header,
    headerLine: (nameRow ?? headerRows[0])?.line,
    rows: includedRows,
    width,
    idColumn,
    annotationColumns: listColumns(mapping, "annotation").filter((column) => !isEmpty(column)),
    valueColumns: listColumns(mapping, "value"),
    annotationRows,
  });
  const [firstField] = table.columns.fields;
  if (
    headerRows.length > 1 &&
    headerRows[0] === annotationRows[0] &&
    firstField &&
    firstField.name !== HEADING_COLUMN &&
    isSpanningRow(headerRows[0])
  ) {
    const texts = listSpannedTexts(headerRows[0], width);
    firstField.values = Array.from(table.offsets, (column) => texts[column]);
  }
  table.columns.fields = table.columns.fields.filter(({ values }) => values.some(Boolean));
  table.genesIn = genesIn ?? table.genesIn;
  table.scale = hasUndetectedWords ? "ct" : (table.scale ?? profile?.scale);
  const { sampleName } = profile ?? {};
  const sampleIds = sampleName && table.columns.ids.map((id) => sampleName.exec(id)?.[1] ?? id);
  if (sampleIds && computeDistinctFraction(sampleIds) === 1) renameColumns(table, sampleIds);
  renameSymbolField((genesIn === "columns" ? table.columns : table.rows).fields, profile);
  takeClassesFromHeader(mapping, table);
  if (/featureCounts/.test(grid.getRow(0).getText(0))) table.scale = "counts";
  const replicates = grid.options.profile === "none" ? undefined : groupReplicateColumns(table.columns.ids);
  if (replicates) table.scale = "ct";
  replaceUndetectedCodes(mapping, table);
  if (replicates) averageReplicateColumns(table, replicates);
  return { ...table, controlSamples, hasDeclaredAnnotations: profile?.sample !== undefined };
}
