// From documents to an assembly: the files' roles, orientation, joins, replicates, and which lines are genes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openAnalysis } from "../../web/formats/analysis-file.ts";
import { assemble } from "../../web/import/assemble/assemble.ts";
import { getGeneFact } from "../../web/import/assemble/gene-fact.ts";
import { getScaleHint } from "../../web/import/setup/scale-hint.ts";
import { studyOf } from "../../web/import/setup/study.ts";
import { applyFix } from "../../web/request/from-flags.ts";
import { createRandom, toInputFiles } from "../synthetic-data.js";
import { createWorkbook } from "./format-fixtures.js";
import { FIXTURES, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();

const createList = (length, getItem) => Array.from({ length }, (_, i) => getItem(i));
const SAMPLES = createList(16, (i) => `M${11 + i}`);
const SYMBOLS = "TP53 EGFR MYC KRAS CD8A GZMB IL6 TNF ESR1 ERBB2 MKI67 ALB".split(" ");
const getClass = (sampleIndex) => (sampleIndex % 2 ? "case" : "control");
const LABELS = [["sample", "class"], ...SAMPLES.map((id, i) => [id, getClass(i)])];

const formatCsv = (rows) => rows.map((row) => `${row.join(",")}\n`).join("");
const transpose = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));

/** Returns the rows of a table of log-scale values with genes in rows. */
function createTable({ samples = SAMPLES, genes = SYMBOLS, seed = 1, formatValue = (x) => x.toFixed(3) } = {}) {
  const { nextNormal } = createRandom(seed);
  return [
    ["", ...samples],
    ...genes.map((id, gene) => [id, ...samples.map(() => formatValue(6 + (gene % 5) + nextNormal()))]),
  ];
}

/** Returns a table with samples in rows, and the columns of `before` and `after` (functions by name) around its genes. */
function createWideTable(before, after = {}, options = {}) {
  const [[, ...samples], ...genes] = createTable(options);
  const toLines = (columns) =>
    Object.entries(columns).map(([name, getValue]) => [name, ...samples.map((_, i) => getValue(i))]);
  return transpose([["id", ...samples], ...toLines(before), ...genes, ...toLines(after)]);
}

/** `files` holds rows or contents by name. */
async function assembleFiles(files, choices = {}) {
  const contents = Object.entries(files).map(([name, rows]) => [name, Array.isArray(rows) ? formatCsv(rows) : rows]);
  return assemble(await engine.read(toInputFiles(Object.fromEntries(contents)), {}), choices);
}

const getColumn = ({ columns }, name) => columns.find((column) => column.name === name)?.values;
const listRoles = ({ plan }) => Object.fromEntries(plan.files.map(({ name, role }) => [name, role]));
const applyChoiceFix = (fix, choices = {}) => applyFix({ reading: {}, choices }, fix).choices;

describe("repeated sample names", () => {
  test("replicates are numbered, take their sheet's row and form one group", async () => {
    const table = transpose(createTable({ samples: SAMPLES.flatMap((id) => [id, id, id]) }));
    const assembly = await assembleFiles({ "e.csv": table.with(0, ["sample", ...SYMBOLS]), "s.csv": LABELS });
    expect(assembly.samples.slice(2, 4)).toEqual(["M11 (3)", "M12 (1)"]);
    expect(studyOf(assembly)).toMatchObject({ classSizes: [24, 24], grouping: { groupCount: 16 } });
  });

  test("tables that share a control join, and unlisted or unnamed rows stop nothing", async () => {
    const createPlate = (samples, seed) => transpose(createTable({ samples: [...samples, "REF", "REF", ""], seed }));
    const files = {
      "a.csv": createPlate(SAMPLES.slice(0, 8), 1),
      "b.csv": createPlate(SAMPLES.slice(8), 2),
      "s.csv": LABELS,
    };
    expect(studyOf(await assembleFiles(files)).samples).toEqual(SAMPLES);
  });

  test("a mistyped name is an error, and each of its fixes works", async () => {
    const files = { "e.csv": createTable({ samples: SAMPLES.with(1, SAMPLES[0]) }), "s.csv": LABELS };
    const { message, fixes } = await assembleFiles(files).catch((error) => error);
    expect(message).toMatch(/“M11” appears twice, and “M12”/);
    const assemblies = await Promise.all(fixes.map((fix) => assembleFiles(files, applyChoiceFix(fix))));
    expect(assemblies.map(({ samples }) => samples.length)).toEqual([14, 16]);
  });

  test("conflicting rows of an excluded sample stop nothing", async () => {
    const files = { "e.csv": createTable(), "s.csv": [...LABELS, ["M11", "case"]] };
    const { fixes } = await assembleFiles(files)
      .then(studyOf)
      .catch((error) => error);
    const choices = applyChoiceFix(fixes[0]);
    expect(studyOf(await assembleFiles(files, choices), choices).samples).toEqual(SAMPLES.slice(1));
  });
});

describe("roles", () => {
  test("without other evidence, the genes are the lines that differ in level", async () => {
    const genes = "xylose valine urea tyrosine serine ribose proline malate lactate".split(" ");
    const table = createTable({ genes, samples: createList(40, (i) => `M${i}`) });
    for (const rows of [table, transpose(table)]) {
      const assembly = await assembleFiles({ "e.csv": rows });
      expect(assembly.genes.ids).toEqual(genes);
      expect(getGeneFact(assembly).basis).toBe("guessed");
    }
  });

  test("sample accessions overrule the corner heading of a transposed table", async () => {
    const samples = createList(16, (i) => `GSM10${i}`);
    const table = transpose(createTable({ samples })).with(0, ["ID_REF", ...SYMBOLS]);
    const sheet = [["ID_REF", "age", "relapse"], ...samples.map((id, i) => [id, 40 + i, i % 2])];
    expect((await assembleFiles({ "e.csv": table, "s.csv": sheet })).samples).toEqual(samples);
  });

  test("an Excel sample sheet with other ids is an error, as a text file is", async () => {
    const Sheet1 = LABELS.map(([id, label], i) => [i > 0 ? `tube ${i}` : id, label]);
    const files = { "e.csv": createTable(), "s.xlsx": await createWorkbook({ Sheet1 }) };
    const { message, fixes } = await assembleFiles(files).catch((error) => error);
    expect(message).toMatch(/^s.xlsx: none of its ids matches/);
    expect(studyOf(await assembleFiles(files, applyChoiceFix(fixes[0]))).classSizes).toEqual([8, 8]);
  });

  const { nextNormal } = createRandom(5);
  const clinicalSheet = [
    ["id", "arm", ...createList(20, (i) => `item${i}`)],
    ...SAMPLES.map((id, i) => [
      id,
      getClass(i),
      ...createList(20, (j) => (j % 2 ? (i + j) % 3 : (50 + nextNormal()).toFixed(1))),
    ]),
  ];

  test.each([
    ["rows", createTable()],
    ["columns", transpose(createTable())],
  ])("a numeric sheet that is larger than a panel with genes in %s is a sheet", async (_, table) => {
    const assembly = await assembleFiles({ "clinical.csv": clinicalSheet, "panel.csv": table });
    expect(assembly.genes.ids).toEqual(SYMBOLS);
    expect(getColumn(assembly, "arm")).toEqual(SAMPLES.map((__, i) => getClass(i)));
  });

  test("a table of many numbers can be given as the sample sheet", async () => {
    const sheet = createWideTable({ class: getClass }, {}, { genes: createList(7000, (i) => `X${i}`) });
    const assembly = await assembleFiles({ "e.csv": createTable(), "s.csv": sheet }, { labels: ["s.csv"] });
    expect(getColumn(assembly, "class")).toEqual(SAMPLES.map((_, i) => getClass(i)));
  });

  test("a file keeps the role that it was given", async () => {
    const files = { "a.csv": clinicalSheet, "b.csv": transpose(createTable()) };
    expect(listRoles(await assembleFiles(files, { labels: ["b.csv"] }))).toEqual({
      "a.csv": "expression table",
      "b.csv": "sample sheet",
    });
    await expect(assembleFiles({ "a.csv": clinicalSheet }, { labels: ["a.csv"] })).rejects.toThrow(
      /no expression table/,
    );
    const names = [["code", "text"], ...SYMBOLS.map((id) => [id, id.toLowerCase()])];
    expect(
      (await assembleFiles({ "e.csv": createTable(), "n.csv": names }, { annotation: ["n.csv"] })).genes.symbols[1],
    ).toBe("egfr");
  });

  test("of raw and normalised worksheets the normalised one is taken, and the other is offered", async () => {
    const samples = createList(16, (i) => `${i + 1}`);
    const Samples = LABELS.map((row, i) => (i ? row.with(0, `${i}`) : row));
    const Raw = createTable({ samples, formatValue: Math.round });
    const files = { "w.xlsx": await createWorkbook({ Raw, Normalised: createTable({ samples }), Samples }) };
    const assembly = await assembleFiles(files);
    expect(assembly).toMatchObject({ name: "w.xlsx [Normalised]", samples, columns: [{ name: "class" }] });
    const choices = applyChoiceFix(getGeneFact(assembly).question.alternatives[0]);
    expect(await assembleFiles(files, choices)).toMatchObject({ name: "w.xlsx [Raw]", columns: [{ name: "class" }] });
  });

  test("worksheets of other samples join", async () => {
    const [First, Second] = [0, 8].map((start) =>
      createTable({ samples: SAMPLES.slice(start, start + 8), seed: start }),
    );
    expect((await assembleFiles({ "w.xlsx": await createWorkbook({ First, Second, LABELS }) })).samples).toEqual(
      SAMPLES,
    );
  });

  test("a larger table of codes is not the expression table", async () => {
    const codes = createTable({ genes: [...SYMBOLS, "A1", "A2"], formatValue: (x) => (Math.round(x) % 5) - 2 });
    expect((await assembleFiles({ "a.csv": codes, "b.csv": createTable(), "s.csv": LABELS })).name).toBe("b.csv");
  });

  test("a sheet about the features does not transpose the table", async () => {
    const genes = createList(30, (i) => `F${i}`);
    const features = [["name", "pathway"], ...genes.map((id, i) => [id, ["lipid", "sugar"][i % 2]])];
    const ownClasses = { "e.csv": createWideTable({ group: getClass }, {}, { genes }), "f.csv": features };
    const separateClasses = { "e.csv": createTable({ genes }), "f.csv": features, "s.csv": LABELS };
    for (const files of [ownClasses, separateClasses]) expect((await assembleFiles(files)).samples).toEqual(SAMPLES);
  });
});

describe("sheets", () => {
  test("a sample's number matches its prefixed id, but a row number does not", async () => {
    const table = createTable({ samples: createList(16, (i) => `s${String(16 - i).padStart(2, "0")}`) });
    const createSheet = (heading) => [[heading, "class"], ...createList(16, (i) => [i + 1, getClass(i)])];
    const assembly = await assembleFiles({ "e.csv": table, "s.csv": createSheet("Sample") });
    expect(getColumn(assembly, "class").slice(0, 2)).toEqual([getClass(15), getClass(14)]);
    await expect(assembleFiles({ "e.csv": table, "s.csv": createSheet("row") })).rejects.toThrow("none of its ids");
  });

  const joinSheet = (sheet, samples = SAMPLES, choices = {}) =>
    assembleFiles({ "e.csv": createTable({ samples }), "s.csv": sheet }, choices);
  const classes = SAMPLES.map((_, i) => getClass(i));

  test.each([
    ["a heading that is also a value", [["sample", "case"], ...LABELS.slice(1)], "case"],
    ["no header, and another sample first", [["M99", "case"], ...LABELS.slice(1)], "class"],
    ["R's row numbers", LABELS.map((row, i) => (i ? [i, ...row] : row)), "class"],
    [
      "a padded preamble",
      [
        ["[Header]", "", ""],
        ["Date", "2020", ""],
        ["[Data]", "", ""],
        ...LABELS.map((row, i) => [...row, i ? `W${i}` : "well"]),
      ],
      "class",
    ],
  ])("the header is found with %s", async (_, sheet, name) => {
    expect(getColumn(await joinSheet(sheet), name)).toEqual(classes);
  });

  test.each([
    ["Sentrix ids", (i) => [209123456000 + (i >> 3), `R0${(i % 8) + 1}C01`]],
    ["a patient and a visit", (i) => [`P${i >> 1}`, ["pre", "post"][i % 2]]],
  ])("an id may be made of %s", async (_, getParts) => {
    const sheet = [["first", "second", "arm"], ...classes.map((label, i) => [...getParts(i), label])];
    const assembly = await joinSheet(
      sheet,
      createList(16, (i) => getParts(i).join("_")),
    );
    expect(getColumn(assembly, "arm")).toEqual(classes);
  });

  test.each([
    ["TCGA barcodes", (i) => `TCGA-AB-100${i}`, ["-01A", "-11A"]],
    ["other names", (i) => `D0${i}`, ["_left", "_right"]],
  ])("a patient's row applies to all of the patient's samples, for %s", async (_, getPatient, suffixes) => {
    const sheet = [["id", "class"], ...createList(8, (i) => [getPatient(i), getClass(i)])];
    const assembly = await joinSheet(
      sheet,
      createList(16, (i) => getPatient(i >> 1) + suffixes[i % 2]),
    );
    expect(getColumn(assembly, "class")).toEqual(createList(16, (i) => getClass(i >> 1)));
  });

  test("a column of samples wins over an earlier one of patients", async () => {
    const samples = createList(16, (i) => `TCGA-AB-10${10 + i}-01`);
    const rows = samples.flatMap((id, i) => [
      [id.slice(0, 12), id, getClass(i)],
      [id.slice(0, 12), id.replace(/01$/, "11"), "normal"],
    ]);
    expect(studyOf(await joinSheet([["patient", "name", "class"], ...rows], samples)).classSizes).toEqual([8, 8]);
  });

  test("only the primary diagnosis counts, and every follow-up is kept", async () => {
    const rows = SAMPLES.flatMap((id, i) => [
      [id, "false", "IV", 5],
      [id, "true", "I", "'--"],
      ...createList(6, (j) => [id, "true", "I", i + j]),
    ]);
    const { columns } = await joinSheet([["id", "diagnoses.diagnosis_is_primary_disease", "stage", "days"], ...rows]);
    expect(columns[1]).toEqual({ name: "stage", file: "s.csv", values: SAMPLES.map(() => "I") });
    expect(columns[2].repeatedValues[1]).toEqual(["1", "2", "3", "4", "5", "6"]);
  });

  test("a sheet without ids joins by row order on request", async () => {
    const sheet = [["outcome"], ...classes.map((label) => [label])];
    const { fixes } = await joinSheet(sheet).catch((error) => error);
    expect(getColumn(await joinSheet(sheet, SAMPLES, applyChoiceFix(fixes[0])), "outcome")).toEqual(classes);
  });
});

describe("which lines are genes", () => {
  test("numbers that stand before the class are no genes, whatever they resemble", async () => {
    const genes = createList(30, (i) => `GENE${i}`);
    const table = createWideTable({ EGA: (i) => (7.001 + i / 7).toFixed(3), class: getClass }, {}, { genes });
    expect((await assembleFiles({ "e.csv": table })).genes.ids).toEqual(genes);
  });

  test("worksheets with the same samples and targets are alternatives, and are not averaged", async () => {
    const createWorksheet = (level) => [
      ["Sample Name", "Target Name", "Ct"],
      ...SAMPLES.flatMap((id, i) => SYMBOLS.map((gene, k) => [id, gene, level + i / 8 + k / 4])),
    ];
    const workbook = await createWorkbook({ Liver: createWorksheet(20), Brain: createWorksheet(25) });
    expect(getGeneFact(await assembleFiles({ "w.xlsx": workbook })).question).toMatchObject({
      guess: "w.xlsx [Liver]",
      alternatives: [{ value: "w.xlsx [Brain]" }],
    });
  });

  test("codes are no genes, even among the genes and in the majority", async () => {
    const genes = SYMBOLS.slice(0, 3);
    const quartiles = Object.fromEntries(createList(6, (k) => [`Q${k}A`, (i) => (i + k) % 4]));
    const table = createWideTable({ class: getClass, TNM: (i) => i % 3 }, quartiles, { genes });
    expect((await assembleFiles({ "e.csv": table })).genes.ids).toEqual(genes);
  });

  test("categories above the genes' names do not turn a table of unnamed samples round", async () => {
    const [header, ...rows] = createWideTable({ Vaccine: getClass }).map((row) => row.slice(1));
    const categories = header.map((_, i) => (i === 0 ? "" : ["Receptor", "Cytokine"][i % 2]));
    expect((await assembleFiles({ "e.csv": [categories, header, ...rows] })).genes.ids).toEqual(SYMBOLS);
  });

  test("fractional counts of a few genes are not divided by their sum", async () => {
    const [, ...rows] = createTable({ formatValue: (x) => (2 ** x).toFixed(3) });
    const longRows = rows.flatMap(([gene, ...values]) => values.map((value, i) => [gene, SAMPLES[i], value]));
    const assembly = await assembleFiles({ "e.csv": [["gene", "sample", "count"], ...longRows], "s.csv": LABELS });
    expect(getScaleHint(assembly)).toMatchObject({ scale: "abundances", basis: "guessed" });
  });

  test("rows without names but with a class are samples, however few the columns", async () => {
    const rows = createList(48, (i) => [getClass(i), 20 + i / 7, 25 - i / 9]);
    const assembly = await assembleFiles({ "e.csv": [["", "SAND", "LHCB2"], ...rows] });
    expect(assembly.genes.ids).toEqual(["SAND", "LHCB2"]);
  });

  const { nextUniform } = createRandom(9);
  const createScore = (offset, scale, decimalCount) => (i) =>
    (offset + scale * ((i % 2) + 0.9 * nextUniform())).toFixed(decimalCount);
  const getTime = () => (0.1 + 9 * nextUniform()).toFixed(3);

  test.each([
    ["a score with a compound name", {}, { riskScore: createScore(7, 1, 3) }],
    ["a score in another language", {}, { Puntaje: createScore(7, 1, 3) }],
    ["a score of another precision", {}, { GGI: createScore(7, 1, 6) }],
    ["a score of another scale", {}, { GGI: createScore(-1, 1, 3) }],
    [
      "a skewed measurement whose mean is like the genes'",
      {},
      { PSA: (i) => (i === 1 ? 60.125 : 3.125 + (i % 2) + i / 100).toFixed(3) },
    ],
    ["a time between the genes and a status", {}, { suivi: getTime, rechute: (i) => Number(i % 3 > 0) }],
    ["RIN", { RIN: createScore(6, 2, 1) }, {}],
    ["a count of cells", { Zellen: createScore(100, 200, 0) }, {}],
    ["a time and a status", { futime: getTime, fustat: (i) => Number(i % 3 > 0) }, {}],
    ["a time and a status in another language", {}, { rechute: (i) => Number(i % 3 > 0), suivi: getTime }],
  ])("%s becomes a sample column", async (_, before, after) => {
    const assembly = await assembleFiles({ "e.csv": createWideTable({ class: getClass, ...before }, after) });
    expect(assembly.genes.ids).toEqual(SYMBOLS);
    expect(assembly.columns.map(({ name }) => name)).toEqual(["class", ...Object.keys({ ...before, ...after })]);
  });

  test.each(["XIST", "TNF-alpha", "mTOR", "Set", "hsa-miR-21", "C1orf43"])(
    "the perfect marker %s stays",
    async (name) => {
      const table = createWideTable({ class: getClass }, { [name]: createScore(2, 9, 3) });
      expect((await assembleFiles({ "e.csv": table })).genes.ids).toEqual([...SYMBOLS, name]);
    },
  );

  test("a perfect marker of any scale stays if it is numbered like the other genes", async () => {
    const genes = createList(30, (i) => `G${i}`);
    const table = createWideTable({ class: getClass, G30: createScore(2, 400, 3) }, {}, { genes });
    expect((await assembleFiles({ "e.csv": table })).genes.ids).toHaveLength(31);
  });

  test("a perfect marker stays among features that are named by words", async () => {
    const genes = "alanine|citric acid|lactate|glycine|urea|serine|C16|taurine".split("|");
    const table = createWideTable({ class: getClass }, { uric_acid: createScore(2, 9, 3) }, { genes });
    expect((await assembleFiles({ "e.csv": table })).genes.ids).toEqual([...genes, "uric_acid"]);
  });

  test("a score that a sheet's class was cut from is asked about, and can be kept", async () => {
    const files = {
      "e.csv": [...createTable(), ["signature", ...createList(16, createScore(7, 1, 3))]],
      "s.csv": LABELS,
    };
    const { question } = getGeneFact(await assembleFiles(files));
    expect(question.text).toBe("Is “signature” a gene?");
    expect(getGeneFact(await assembleFiles(files, applyChoiceFix(question.alternatives[0]))).basis).toBe("declared");
  });

  test("an analysis of version 2 keeps the lines that it took for genes", async () => {
    const name = "cell-counts-as-genes-2.monogene";
    const source = new Blob([readFileSync(join(FIXTURES, name))]);
    const { study, results } = await openAnalysis({ name, source }, (files, reading) => engine.read(files, reading));
    expect(study.assembly.genes.ids.slice(0, 2)).toEqual(["psbulk_n_cells", "psbulk_counts"]);
    expect(results).toBeDefined();
  });

  test("an analysis of version 2 keeps the zeros that it took for values", async () => {
    const name = "zeros-in-long-table-2.monogene";
    const source = new Blob([readFileSync(join(FIXTURES, name))]);
    const { results } = await openAnalysis({ name, source }, (files, reading) => engine.read(files, reading));
    expect(results.summary).toMatchObject({ missingCount: 0, mean: expect.closeTo(23.0435, 4) });
  });

  test("any line can be named as the time", async () => {
    const assembly = await assembleFiles({ "e.csv": createTable(), "s.csv": LABELS }, { time: "MYC" });
    expect(getColumn(assembly, "MYC")).toHaveLength(16);
  });

  test("a sheet of hundreds of columns is not the table, though it holds more numbers", async () => {
    const formatCell = (column, i) => [(i * column) / 7, `type ${i % 3}`, (i + column) % 2][column % 3];
    const columns = [...Array(330).keys()];
    const sheet = [
      ["sample", ...columns.map((column) => `variable ${column}`)],
      ...SAMPLES.map((id, i) => [id, ...columns.map((column) => formatCell(column, i))]),
    ];
    const assembly = await assembleFiles({ "e.csv": createTable(), "s.csv": sheet });
    expect(assembly.plan.tables.map(({ file }) => file)).toEqual(["e.csv"]);
  });

  test("columns that describe the genes are no samples", async () => {
    const table = createTable().map((row, i) => row.toSpliced(1, 0, i ? i % 7 : "Peptide", i ? "" : "Notiz"));
    expect((await assembleFiles({ "e.csv": table }, { genesIn: "rows" })).samples).toEqual(SAMPLES);
  });
});
