// Table regions, column mappings, and the fixes that input errors offer.
import { expect, test } from "vitest";
import { formatColumnRoles, parseColumnRoles } from "../../web/import/read/options.ts";
import { createZip } from "./format-fixtures.js";
import { formatRows, readFixed, readStudy } from "./reading-support.js";
import { startSharedEngine } from "./support.js";

const engine = await startSharedEngine();

const SAMPLES = ["S1", "S2", "S3", "S4", "S5", "S6"];
const HEADER = ["gene", ...SAMPLES];
const BODY = [1, 2, 3, 4].map((gene) => [`G${gene}`, ...SAMPLES.map((_, i) => gene + (i * i + 1) / 64)]);
const toValues = (rows) => Object.fromEntries(rows.map(([id, ...values]) => [id, values]));
const STUDY = { samples: SAMPLES, values: toValues(BODY) };
const CLASSES = ["a", "a", "a", "b", "b", "b"];
const readRows = (rows, reading) => readStudy(engine, { "t.tsv": formatRows(rows) }, reading);

test("a measure with an unknown name is found beside auxiliary ones", async () => {
  const suffixes = ["Score", "Detection Pval", "Avg_NBEADS"];
  const rows = [
    ["gene", ...SAMPLES.flatMap((id) => suffixes.map((suffix) => `${id}.${suffix}`))],
    ...BODY.map(([id, ...values]) => [id, ...values.flatMap((value) => [value, 0.01, 30])]),
  ];
  expect(await readRows(rows)).toMatchObject(STUDY);
});

test.each(
  Object.entries({
    "a preamble and a footer with numbers": [
      ["Run", 7],
      [],
      HEADER,
      ...BODY,
      [],
      ["Threshold", 0.2],
      ["Operator", "AB"],
    ],
    "column indices above the header": [["", ...SAMPLES.keys()], HEADER, ...BODY],
    sections: [["[Setup]"], ["a", "b", "c"], [1, 2, 3], ["[Data]"], HEADER, ...BODY, ["[End]"]],
    "a smaller table below": [HEADER, ...BODY, [], ["Summary"], ["name", "low", "high"], ["G1", 1, 2]],
    "samples that span a signal and its p-value": [
      ["", ...SAMPLES.flatMap((sample) => [sample, ""])],
      ["gene", ...SAMPLES.flatMap(() => ["Signal", "Sig. level"])],
      ...BODY.map(([id, ...values]) => [id, ...values.flatMap((value) => [value, 0.01])]),
    ],
    "a header of samples and measures, as Firehose writes it": [
      ["Hybridization REF", ...SAMPLES.flatMap((sample) => [sample, sample, sample])],
      ["gene_id", ...SAMPLES.flatMap(() => ["raw_count", "scaled_estimate", "transcript_id"])],
      ...BODY.map(([id, ...values]) => [id, ...values.flatMap((value) => [value, value / 8, "uc001"])]),
    ],
  }),
)("the table is found despite %s", async (_, rows) => {
  const { samples, values } = await readRows(rows);
  expect({ samples, values }).toEqual(STUDY);
});

test("a gene without values that is named like a marker does not end the table", async () => {
  const { genes } = await readRows([HEADER, ...BODY.toSpliced(2, 0, ["TSS_START", ...SAMPLES.map(() => "")])]);
  expect(genes.ids).toHaveLength(5);
});

test("a class that spans columns, as merged cells are saved in text, goes to each of them", async () => {
  expect((await readRows([["class", "a", "", "", "b", "", ""], HEADER, ...BODY])).columns.class).toEqual(CLASSES);
});

test("merged cells of a workbook are filled, except for a title", async () => {
  const rows = [["Title"], ["class", "a", "", "", "b"], HEADER, ...BODY];
  const formatRow = (row) => `<row>${row.map((value) => `<c t="str"><v>${value}</v></c>`).join("")}</row>`;
  const merges = ["A1:G1", "B2:D2", "E2:G2"].map((reference) => `<mergeCell ref="${reference}"/>`).join("");
  const workbook = await createZip({
    "xl/workbook.xml": '<workbook><sheet name="s" r:id="r"/></workbook>',
    "xl/_rels/workbook.xml.rels":
      '<Relationships><Relationship Id="r" Type="/worksheet" Target="s.xml"/></Relationships>',
    "xl/s.xml": `<worksheet><sheetData>${rows.map(formatRow).join("")}</sheetData><mergeCells>${merges}</mergeCells></worksheet>`,
  });
  expect((await readStudy(engine, { "t.xlsx": workbook })).columns).toEqual({ class: CLASSES });
});

test("the user's rows and roles select any region", async () => {
  const rows = [
    ["other", "x", "y"],
    ...Array.from({ length: 30 }, (_, i) => [`o${i}`, i, i]),
    ["", "", "group", ...CLASSES],
    ["rank", "drop", "name", ...SAMPLES],
    ...BODY.map((row, i) => [i + 0.5, "", ...row]),
    [9, "yes", "G9", 1, 1, 1, 1, 1, 1],
    [9, "", "LOD", 1, 1, 1, 1, 1, 1],
  ];
  const study = await readRows(rows, {
    headerRows: "32-33",
    dataRows: "34-38",
    columnRoles: "name:gene,drop:flag,4-:value",
  });
  expect([study.samples, study.values, study.columns]).toEqual([SAMPLES, STUDY.values, { group: CLASSES }]);
});

test("roles make a long table of any headings, and several sample columns are crossed", async () => {
  const rows = BODY.flatMap(([id, ...values]) => values.map((value, i) => [CLASSES[i], i % 3, id, 7 * value, value]));
  const study = await readRows(rows, { headerRows: "none", columnRoles: "1-2:sample,3:gene,5:value" });
  expect([study.samples[4], study.values]).toEqual(["b 1", STUDY.values]);
});

test("column roles survive formatting and parsing", () => {
  const text = formatColumnRoles(["gene", undefined, "value", "value", "ignore"]);
  expect(parseColumnRoles(text)).toEqual([
    ["1", "gene"],
    ["3-4", "value"],
    ["5", "ignore"],
  ]);
  expect(parseColumnRoles("1:genes")).toBeUndefined();
});

const withSecondRow = (row) => [HEADER, ...BODY.with(1, row)];
test.each([
  [
    "text among the values",
    withSecondRow(BODY[1].with(6, "<LOD")),
    /<LOD/,
    0,
    toValues(BODY.with(1, BODY[1].with(6, Number.NaN))),
  ],
  ["a short row, skipped", withSecondRow(BODY[1].slice(0, -1)), /6 cells where 7/, 0, toValues(BODY.toSpliced(1, 1))],
  ["a long row, truncated", withSecondRow([...BODY[1], "note"]), /8 cells where 7/, 1, STUDY.values],
  ["a short header", [HEADER, ...BODY.map((row) => [...row, "x", "y"])], /header has 7 names/, 0, STUDY.values],
  [
    "a wrong size in a GCT file",
    [["#1.2"], [9, 6], ["Gene", "Description", ...SAMPLES], ...BODY.map((row) => row.toSpliced(1, 0, "text"))],
    /declares 9 genes/,
    0,
    STUDY.values,
  ],
])("the fix for %s works", async (_, rows, message, fixIndex, values) => {
  expect((await readFixed(engine, { "t.tsv": formatRows(rows) }, message, fixIndex)).values).toEqual(values);
});

const formatSampleFile = (rows) => formatRows([["gene", "count"], ...rows]);
const listCounts = (sample) => BODY.map(([id], gene) => [id, 10 * sample + gene]);
const SAMPLE_FILES = Object.fromEntries(
  [1, 2, 3, 4].map((sample) => [`S${sample}.txt`, formatSampleFile(listCounts(sample))]),
);

test("a later sample's file may have another gene order or number format", async () => {
  const files = {
    ...SAMPLE_FILES,
    "S5.txt": formatSampleFile(listCounts(5).toReversed()),
    "S6.txt": formatSampleFile(listCounts(6).map(([id, count]) => [id, `${count},5`])),
  };
  expect((await readStudy(engine, files)).values.G2).toEqual([11, 21, 31, 41, 51, 61.5]);
});

test("files that list different genes get a question", async () => {
  const files = { ...SAMPLE_FILES, "S5.txt": formatSampleFile(listCounts(5).with(3, ["G5", 7])) };
  const { values } = await readFixed(engine, files, /its genes differ/, 1);
  expect([values.G4, values.G5]).toEqual([
    [13, 23, 33, 43, 0],
    [0, 0, 0, 0, 7],
  ]);
});

test("a long table beyond one block keeps ids that look like numbers", async () => {
  const rows = Array.from({ length: 30_000 }, (_, i) => [`G${Math.floor(i / 3)}`, `00${i % 3}`, i]);
  const { samples, values } = await readRows([["gene", "sample", "value"], ...rows]);
  expect([samples, values.G9999]).toEqual([
    ["000", "001", "002"],
    [29_997, 29_998, 29_999],
  ]);
});
