// Exported R, Python and spreadsheet code must give the predictions of `predict`. Each program runs all cases at once.
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { generateCode } from "../../web/export/code/generate.ts";
import { planCode } from "../../web/export/code/plan.ts";
import { generateBatchedFiles } from "../batched-study.js";
import { findProgram } from "../browser/browser.js";
import { generateCohort, generateFiles } from "../synthetic-data.js";
import { createPredictionHelpers, listPredictedNames, parseTable, replaceCells } from "./prediction-support.js";
import { createTestDirectory, startSharedEngine } from "./support.js";

const { fitModel, predictFiles } = createPredictionHelpers(await startSharedEngine());

const formatLog = (x) => x.toFixed(2);
const formatIntensity = (x) => (2 ** x).toFixed(1);
const formatCount = (x, _, gene) => Math.round(2 ** (x - 4) * (gene === 20 ? 200 : 1));
const formatCycle = (x, _, gene) =>
  gene >= 28 ? (18 + x / 4).toFixed(1) : x < 6 ? "Undetermined" : (40 - x).toFixed(1);
const formatWithGaps = (formatCell, gap) => (x, random, gene) =>
  random.nextUniform() < 0.15 ? gap : formatCell(x, random, gene);
const HOUSEKEEPING = { normalise: "housekeeping", housekeeping: ["G29", "G30"] };

const insertSpecialCharacters = (text) =>
  text
    .replaceAll("classA", "a'); stop(\\ é")
    .replaceAll("classB", 'b" #')
    .replace(/^G(\d)\t/gm, 'G$1"\\\t');

/** Sample 1 fails in every well, and samples 2 to 4 in a reference gene. The run of sample 5 was longer. */
const insertFailedWells = (cell, id, sampleIndex) =>
  sampleIndex === 0 || (sampleIndex === 4 && cell === "Undetermined")
    ? "Undetermined"
    : id === "G29"
      ? [undefined, "Undetermined", "", "999"][sampleIndex]
      : undefined;
const insertZeros = (_, id, sampleIndex) =>
  sampleIndex === 0 || (sampleIndex === 1 && Number(id.slice(1)) > 28) ? 0 : undefined;

/** Each case's method, cell format, settings, and optionally its design and the changes to its new samples. */
const CASES = {
  "no transform": ["sgc-t", formatWithGaps(formatLog, "NA"), {}],
  "two cutoffs": ["tgc-2", formatWithGaps(formatLog, ""), {}],
  "gene pairs": ["ktsp", formatLog, {}, {}, (_, id, i) => ((i + Number(id.slice(1))) % 4 === 0 ? "NA" : undefined)],
  "a linear model with a threshold": ["dlda:top=4:cut=balanced", formatWithGaps(formatLog, "NA"), {}],
  "three classes": ["sgc-t", formatWithGaps(formatLog, "NA"), {}, { classSizes: [10, 10, 10] }],
  "a panel": ["panel:top=5", formatWithGaps(formatIntensity, "NA"), { transform: "log2" }],
  "a panel of one gene": ["panel:top=1", formatLog, {}],
  "a panel with a threshold": ["panel:top=2:cut=sensitivity", formatLog, {}],
  "a panel for four classes": ["panel:top=3", formatWithGaps(formatLog, "NA"), {}, { classSizes: [8, 8, 8, 8] }],
  "a panel of Ct": [
    "panel:top=3",
    formatCycle,
    { transform: "ct", ...HOUSEKEEPING },
    {},
    (_, id, i) => (id === `G${i}` ? "" : i === 0 && Number(id.slice(1)) < 29 ? "Undetermined" : undefined),
  ],
  log2: ["tgc-1", formatIntensity, { transform: "log2", floor: 100, ceiling: 4000 }],
  log10: ["sgc-t", formatIntensity, { transform: "log10" }],
  log2p1: ["sgc-t", formatIntensity, { transform: "log2p1" }],
  "log2-ratio": ["tgc-2", formatWithGaps(formatIntensity, 0), { transform: "log2-ratio" }],
  "log-cpm": ["sgc-t", formatCount, { transform: "log-cpm" }, {}, insertZeros],
  "log-capped-cpm": ["sgc-t", formatWithGaps(formatCount, 0), { transform: "log-capped-cpm" }, {}, insertZeros],
  "zeros as missing": [
    "tgc-2",
    formatWithGaps(formatIntensity, 0),
    { transform: "log2", reading: { zeros: "missing" } },
  ],
  "centred samples": ["sgc-t", formatLog, { normalise: "centre" }],
  "standardised samples": ["sgc-t", formatLog, { normalise: "standardise" }],
  "reference probes": ["sgc-t", formatIntensity, { transform: "log2", ...HOUSEKEEPING }, {}, insertZeros],
  ct: ["sgc-t", formatWithGaps(formatCycle, "Undetermined"), { transform: "ct" }],
  "delta ct": ["sgc-t", formatCycle, { transform: "ct", ...HOUSEKEEPING }, {}, insertFailedWells],
};

/** The models, their new samples as rows of cells, and the predictions of `predict`, by case name. */
const fixtures = {};

async function addFixture(name, model, files, inputTransform) {
  const prediction = await predictFiles(model, files, { ignoreScale: true });
  const text = files["expression.tsv"];
  fixtures[name] = { model, text, inputTransform, expectedNames: listPredictedNames(prediction, model) };
}

beforeAll(async () => {
  for (const [name, [key, formatCell, settings, design, replace = () => undefined]] of Object.entries(CASES)) {
    const generate = (seed) => {
      const files = generateFiles({
        geneCount: 30,
        classSizes: [15, 15],
        effectSize: 1.5,
        formatCell,
        seed,
        ...design,
      });
      return name === "two cutoffs"
        ? Object.fromEntries(Object.entries(files).map(([file, text]) => [file, insertSpecialCharacters(text)]))
        : files;
    };
    await addFixture(name, await fitModel(generate(1), settings, key), replaceCells(generate(2), replace));
  }
  const generateFollowUp = (seed) => generateFiles({ geneCount: 30, patientCount: 41, seed }, generateCohort);
  await addFixture("a risk score", await fitModel(generateFollowUp(1), {}, "ccp-cox:top=3"), generateFollowUp(2));
  const generateCohorts = (batches, options) =>
    generateBatchedFiles({ batches, geneCount: 30, effectSize: 2, ...options });
  const twoBatches = Array(2).fill([10, 10]);
  const model = await fitModel(generateCohorts(twoBatches), { choices: { strata: "batch" } }, "tgc-2");
  await addFixture("standardised", model, generateCohorts([[15, 15]], { seed: 2 }));
  const cycleFiles = generateCohorts([[15, 15]], { seed: 3, formatCell: (x) => (36 - x).toFixed(2) });
  await addFixture("standardised, on Ct", model, cycleFiles, "ct");
});

const listExpectedNames = (names = Object.keys(fixtures)) =>
  Object.fromEntries(names.map((name) => [name, fixtures[name].expectedNames]));

test("each case has predictions of several classes, and those with failed samples lack some", () => {
  for (const [name, { expectedNames }] of Object.entries(fixtures))
    expect(new Set(expectedNames.filter(Boolean)).size, name).toBeGreaterThan(1);
  expect(fixtures["delta ct"].expectedNames.slice(0, 5).map(Boolean)).toEqual([false, false, false, false, true]);
  expect(fixtures["reference probes"].expectedNames.slice(0, 3).map(Boolean)).toEqual([false, false, true]);
  expect(fixtures["zeros as missing"].model.codes.areZerosMissing).toBe(true);
});

/** For each language: its program, and a script that prints a line of predictions for each of `count` cases. */
const DRIVERS = {
  R: [
    "Rscript",
    (count) => `for (i in seq_len(${count}) - 1) {
      rule <- new.env()
      sys.source(paste0("rule", i), rule)
      x <- read.delim(paste0("table", i), row.names = 1, quote = "")
      classes <- if (is.null(rule$classify_cohort)) apply(x, 2, rule$classify) else rule$classify_cohort(x)
      writeLines(enc2utf8(paste(ifelse(is.na(classes), "", classes), collapse = "\\t")), useBytes = TRUE)
    }`,
  ],
  Python: [
    "python3",
    (count) =>
      [
        "import runpy",
        `for i in range(${count}):`,
        '  rule = runpy.run_path(f"rule{i}")',
        '  rows = [line.rstrip("\\n").split("\\t") for line in open(f"table{i}")][1:]',
        "  samples = [{row[0]: row[j] for row in rows} for j in range(1, len(rows[0]))]",
        '  classes = rule["classify_cohort"](samples) if "classify_cohort" in rule else map(rule["classify"], samples)',
        '  print("\\t".join(name or "" for name in classes))',
      ].join("\n"),
  ],
};

for (const [language, [program, buildDriver]] of Object.entries(DRIVERS)) {
  const programPath = findProgram(program.toUpperCase(), [program]);
  test.skipIf(!programPath && !process.env.CI)(`${language} gives the predictions of predict`, () => {
    const files = Object.values(fixtures).flatMap(({ model, text, inputTransform }, i) => [
      [`rule${i}`, generateCode(model, language, inputTransform)],
      [`table${i}`, text],
    ]);
    const { directory } = createTestDirectory({ ...Object.fromEntries(files), driver: buildDriver(files.length / 2) });
    const env = { ...process.env, LC_ALL: "C.UTF-8" };
    const rows = parseTable(execFileSync(programPath, ["driver"], { cwd: directory, encoding: "utf8", env }));
    const names = Object.keys(fixtures).map((name, i) => [name, rows[i].map((cell) => cell || null)]);
    expect(Object.fromEntries(names)).toEqual(listExpectedNames());
  });
}

/** Shifts the relative row numbers of `formula` by `offset`, as filling it down does. */
const fillDown = (formula, offset) =>
  formula.replace(/"[^"]*"|\b([A-Z]+)(\d+)\b(?!\()/g, (token, column, row) =>
    column ? column + (Number(row) + offset) : token,
  );
const getColumnIndex = (name) => [...name].reduce((index, letter) => 26 * index + letter.charCodeAt(0) - 64, 0) - 1;
const getColumnName = (index) =>
  (index > 25 ? getColumnName(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));
const copyAcross = (formula, from, to) => formula.replace(new RegExp(`\\b${from}(?=\\$?\\d)`, "g"), to);

/** The rows of a sheet that follows the instructions of `code` for each sample of `fixture`, and its first sample's row. */
function buildSheet({ model, text, inputTransform }, code, librarySizes) {
  const [ruleLine, ...extraFormulas] = code.split("\n").filter((line) => line.startsWith("="));
  const [header, ...geneRows] = parseTable(text);
  const inputRows = planCode(model, inputTransform).ids.map((id) => geneRows.find(([rowId]) => rowId === id));
  const sampleRows = header
    .slice(1)
    .map((_, i) => [
      ...inputRows.map((row) => row[i + 1]),
      ...(librarySizes ? [librarySizes[i]] : []),
      ...fillDown(ruleLine, i).split("\t"),
    ]);
  const momentColumns = /columns? ([A-Z, ]+), put your/.exec(code)?.[1].split(", ") ?? [];
  const momentRows = (momentColumns.length > 0 ? extraFormulas : []).map((formula) => {
    const row = Array(getColumnIndex(momentColumns.at(-1))).fill("");
    for (const column of momentColumns) row[getColumnIndex(column)] = copyAcross(formula, momentColumns[0], column);
    return row;
  });
  return [["heading"], ...momentRows, ...sampleRows];
}

const sofficePath = findProgram("SOFFICE", ["soffice"]);

/** Has LibreOffice calculate `sheets`, each a list of rows, and returns their values likewise. */
function calculateSheets(sheets) {
  const quoteCell = (cell) => (/["\t]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const files = sheets.map((rows, i) => [`${i}.csv`, rows.map((row) => `${row.map(quoteCell).join("\t")}\n`).join("")]);
  const { directory, readText } = createTestDirectory(Object.fromEntries(files));
  const options = [
    `-env:UserInstallation=${pathToFileURL(directory)}/profile`,
    "--headless",
    "--infilter=CSV:9,34,76,1,,1033,false,false,false,false,false,0,true",
    ...["--convert-to", "csv:Text - txt - csv (StarCalc):9,,76,1,,1033,false,true,false", "--outdir", "out"],
  ];
  execFileSync(sofficePath, [...options, ...files.map(([name]) => name)], { cwd: directory, stdio: "ignore" });
  return files.map(([name]) => parseTable(readText(`out/${name}`)));
}

test.skipIf(!sofficePath)("LibreOffice gives the predictions of predict", () => {
  const cases = Object.entries(fixtures)
    .map(([name, fixture]) => ({
      name,
      fixture,
      code: generateCode(fixture.model, "Spreadsheet", fixture.inputTransform),
    }))
    .filter(({ code }) => code);
  expect(cases.length).toBe(Object.keys(fixtures).length - 2);
  const countCases = cases.filter(({ code }) => code.includes("library size"));
  const countSheets = countCases.map(({ fixture, code }) => {
    const [header, ...geneRows] = parseTable(fixture.text);
    const formula = code.trimEnd().split("\n").at(-1);
    return [header.map((_, i) => (i > 0 ? copyAcross(formula, "B", getColumnName(i)) : "size")), ...geneRows];
  });
  const sizeRows = calculateSheets(countSheets).map(([firstRow]) => firstRow.slice(1));
  const sheets = cases.map((entry) => buildSheet(entry.fixture, entry.code, sizeRows[countCases.indexOf(entry)]));
  const names = calculateSheets(sheets).map((rows, i) => [
    cases[i].name,
    rows
      .slice(-cases[i].fixture.expectedNames.length)
      .map((row) => (row.at(-1) === "no prediction" ? null : row.at(-1))),
  ]);
  expect(Object.fromEntries(names)).toEqual(listExpectedNames(cases.map(({ name }) => name)));
});
