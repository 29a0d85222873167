// Fixtures: one study of 14 geneIds and 8 sampleIds, serialised in every supported file format.
import { gzipSync } from "node:zlib";
import { BlobReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { generateFiles } from "../synthetic-data.js";

/** The study as a tab-separated expression table and sample sheet. */
export const BASELINE_FILES = generateFiles({ geneCount: 14, classSizes: [4, 4] });
const parseTsv = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
const [[, ...sampleIds], ...rows] = parseTsv(BASELINE_FILES["expression.tsv"]);
const classLabels = parseTsv(BASELINE_FILES["labels.tsv"])
  .slice(1)
  .map((row) => row[1]);
const geneIds = rows.map(([id]) => id);
const getSampleValues = (sampleIndex) => rows.map((row) => row[sampleIndex + 1]);
const formatLines = (lines, separator = "\t") => lines.map((line) => `${[line].flat().join(separator)}\n`).join("");
const quoteCell = (cell) => `"${cell}"`;
const sheetFiles = { "labels.tsv": BASELINE_FILES["labels.tsv"] };
const clsFiles = {
  "study.cls": formatLines(["8 2 1", "# classA classB", classLabels.map((name) => Number(name === "classB"))], " "),
};

/** Returns the bytes of a ZIP archive of `files` (contents by path). `options` are passed to `ZipWriter`. */
export async function createZip(files, options) {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
  for (const [name, contents] of Object.entries(files)) await zip.add(name, new BlobReader(new Blob([contents])));
  return zip.close();
}

/** Returns a formatter of cell XML that writes numbers itself and passes other values to `formatTextCell`. */
const createCellFormatter = (formatTextCell) => (value) =>
  Number.isFinite(Number(value)) ? `<c><v>${value}</v></c>` : formatTextCell(value);
const formatInlineCell = createCellFormatter((value) => `<c t="inlineStr"><is><t>${value}</t></is></c>`);

/**
 * Returns the bytes of an XLSX workbook.
 * @param {object} sheets Rows of cell values by worksheet name.
 * @param {Function} formatCell Maps `(value, columnIndex, rowIndex)` to the XML of a cell. Indices are 0-based.
 * @param {string[]} sharedStringItems The XML inside each `<si>` element of the shared string table.
 */
export function createWorkbook(sheets, formatCell = formatInlineCell, sharedStringItems = []) {
  const names = Object.keys(sheets);
  return createZip({
    "[Content_Types].xml": "<Types/>",
    "xl/workbook.xml": `<workbook><sheets>${names.map((name, i) => `<sheet name="${name}" r:id="r${i}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${names.map((_, i) => `<Relationship Id="r${i}" Type="/worksheet" Target="worksheets/s${i}.xml"/>`).join("")}<Relationship Id="s" Type="/sharedStrings" Target="sharedStrings.xml"/></Relationships>`,
    "xl/sharedStrings.xml": `<sst>${sharedStringItems.map((item) => `<si>${item}</si>`).join("")}</sst>`,
    ...Object.fromEntries(
      names.map((name, i) => [
        `xl/worksheets/s${i}.xml`,
        `<worksheet><sheetData>${sheets[name].map((row, rowIndex) => `<row>${row.map((value, columnIndex) => formatCell(value, columnIndex, rowIndex)).join("")}</row>`).join("")}</sheetData></worksheet>`,
      ]),
    ),
  });
}

export const WORKSHEETS = {
  Samples: parseTsv(BASELINE_FILES["labels.tsv"]),
  Values: parseTsv(BASELINE_FILES["expression.tsv"]),
};
const sharedStrings = [...new Set(Object.values(WORKSHEETS).flat(2))];
const formatSharedCell = createCellFormatter((value) => `<c t="s"><v>${sharedStrings.indexOf(value)}</v></c>`);
const createSharedStringFiles = async (formatItem) => ({
  "study.xlsx": await createWorkbook(WORKSHEETS, formatSharedCell, sharedStrings.map(formatItem)),
});

/** Input files (contents by name) for each format. Every entry must give the same results as `BASELINE_FILES`. */
export const FILES_BY_FORMAT = {
  "gzip in two members": {
    "e.tsv.gz": Buffer.concat([
      gzipSync(BASELINE_FILES["expression.tsv"].slice(0, 99)),
      gzipSync(BASELINE_FILES["expression.tsv"].slice(99)),
    ]),
    ...sheetFiles,
  },
  zip: { "study.zip": await createZip(BASELINE_FILES) },
  workbook: { "study.xlsx": await createWorkbook(WORKSHEETS) },
  "shared strings, as Excel saves": await createSharedStringFiles((value) => `<t>${value}</t>`),
  "shared strings in runs, with a phonetic guide": await createSharedStringFiles(
    (value) => `<r><t>${value[0]}</t></r><r><rPr><b/></rPr><t>${value.slice(1)}</t></r><rPh><t>ji</t></rPh>`,
  ),
  "shared strings in CDATA, with an escaped carriage return": await createSharedStringFiles(
    (value) => `<t><![CDATA[${value}]]>_x000D_</t>`,
  ),
  "text from formulas": {
    "study.xlsx": await createWorkbook(
      WORKSHEETS,
      createCellFormatter((value) => `<c t="str"><f>TRIM(Z1)</f><v>${value}</v></c>`),
    ),
  },
  "a row of dashes under the header": {
    "e.txt": BASELINE_FILES["expression.tsv"].replace("\n", `\n${"\t-".repeat(8)}\n`),
    ...sheetFiles,
  },
  "ids in the last column": {
    "e.txt": formatLines(WORKSHEETS.Values.map(([id, ...values]) => [...values, id])),
    ...sheetFiles,
  },
  "CR line endings": { "e.txt": BASELINE_FILES["expression.tsv"].replaceAll("\n", "\r"), ...sheetFiles },
  "a file for each sample": {
    ...Object.fromEntries(
      sampleIds.map((id, i) => [
        `${id}.counts`,
        formatLines(geneIds.map((gene, geneIndex) => [gene, getSampleValues(i)[geneIndex]])),
      ]),
    ),
    ...sheetFiles,
  },
  "GCT 1.2 and CLS": {
    "study.gct": formatLines([
      "#1.2",
      [14, 8],
      ["Name", "Description", ...sampleIds],
      ...rows.map(([id, ...values]) => [id, "na", ...values]),
    ]),
    ...clsFiles,
  },
  "GCT 1.3": {
    "study.gct": formatLines([
      "#1.3",
      [14, 8, 1, 1],
      ["id", "score", ...sampleIds],
      ["class", "na", ...classLabels],
      ...rows.map(([id, ...values]) => [id, 3, ...values]),
    ]),
  },
  RES: {
    "study.res": formatLines([
      ["Description", "Accession", ...sampleIds.flatMap((id) => [id, ""])],
      ["", ...sampleIds.flatMap(() => ["", "scale 1"])],
      14,
      ...rows.map(([id, ...values]) => ["a gene", id, ...values.flatMap((value) => [value, "P"])]),
    ]),
    ...clsFiles,
  },
  ARFF: {
    "study.arff": formatLines(
      [
        "% made up",
        "@RELATION study",
        ...geneIds.map((id) => `@ATTRIBUTE ${id} NUMERIC`),
        "@attribute 'kind' {classA,classB}",
        "@DATA",
        ...classLabels.map((name, i) => [...getSampleValues(i), name]),
      ],
      ",",
    ),
  },
  Orange: {
    "study.tab": formatLines([
      ["kind", ...geneIds],
      ["d", ...geneIds.map(() => "c")],
      ["class", ...geneIds.map(() => "")],
      ...classLabels.map((name, i) => [name, ...getSampleValues(i)]),
    ]),
  },
  "GEO series matrix": {
    "GSE1_series_matrix.txt": formatLines([
      ["!Series_title", quoteCell("Made up")],
      ["!Sample_title", ...sampleIds.map(quoteCell)],
      ["!Sample_geo_accession", ...sampleIds.map(quoteCell)],
      ["!Sample_characteristics_ch1", ...classLabels.map((name) => quoteCell(`disease state: ${name}`))],
      "!series_matrix_table_begin",
      ["ID_REF", ...sampleIds].map(quoteCell),
      ...rows.map(([id, ...values]) => [quoteCell(id), ...values]),
      "!series_matrix_table_end",
    ]),
  },
  "GDS SOFT": {
    "GDS1.soft": formatLines([
      "^DATABASE = Geo",
      "^DATASET = GDS1",
      ...["classA", "classB"].flatMap((name, classIndex) => [
        `^SUBSET = GDS1_${classIndex}`,
        `!subset_description = ${name}`,
        `!subset_sample_id = ${sampleIds.filter((_, i) => classLabels[i] === name)}`,
        "!subset_type = disease state",
      ]),
      "!dataset_table_begin",
      ["ID_REF", "IDENTIFIER", ...sampleIds],
      ...rows.map(([id, ...values]) => [id, `SYM${id}`, ...values]),
      "!dataset_table_end",
    ]),
  },
  cBioPortal: {
    "data_mrna.txt": formatLines([
      ["Hugo_Symbol", "Entrez_Gene_Id", ...sampleIds],
      ...rows.map(([id, ...values], geneIndex) => [id, 100 + geneIndex, ...values]),
    ]),
    "data_clinical.txt": formatLines([
      ["#Sample", "Subtype"],
      ["#STRING", "STRING"],
      ["#1", "1"],
      ["SAMPLE_ID", "SUBTYPE"],
      ...sampleIds.map((id, i) => [id, classLabels[i]]),
    ]),
  },
};

/** A GEO platform annotation that maps each gene id to the symbol `SYM<id>`. */
export const PLATFORM_ANNOTATION = formatLines([
  "^Annotation",
  "!Annotation_platform = GPL1",
  "!platform_table_begin",
  ["ID", "Gene title", "Gene symbol"],
  ...geneIds.map((id) => [id, "a gene", `SYM${id}`]),
  "!platform_table_end",
]);
