import { readdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { writeExportDirectory } from "../../web/cli/export-directory.ts";
import { computeReportData } from "../../web/engine/report-data.ts";
import { buildCoefficientTable } from "../../web/export/reported-model.ts";
import { findCommonDirectory, findNameInFiles } from "../../web/export/study-name.ts";
import { renderReport, renderReportPlots } from "../../web/views/report.tsx";
import { generateFiles } from "../synthetic-data.js";
import { REPORT_CASES } from "./report-cases.js";
import { analyseFiles, createTestDirectory, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const FILES = generateFiles({ geneCount: 20 });

async function createReportInput(files, options) {
  const { prepared, results, settings, request } = await analyseFiles(engine, files, options);
  const reportData = await computeReportData(engine, prepared, settings, results);
  return { engine, studyResults: { study: prepared.study, results }, request, reportData, files: [] };
}

/** Returns the cells of the table titled `title`, by row. */
const parseTable = (html, title) =>
  [...new RegExp(`aria-label="${title}".*?</table>`, "s").exec(html)[0].matchAll(/<tr.*?<\/tr>/gs)].map(([row]) =>
    [...row.matchAll(/<t[hd][^>]*>(.*?)<\/t[hd]>/gs)].map(([, cell]) => cell),
  );

// The expected quartiles are those of quantile(survfit(Surv(times, 1 - status) ~ 1)), and of the same with `status`.
test.each([
  [
    [1, 2, 3, 4, 5, 6, 7, 8],
    [0, 0, 0, 0, 0, 0, 0, 0],
    [2.5, 4.5, 6.5],
    [null, null, null],
  ],
  [
    [1, 2, 2, 3, 5, 5, 8, 9, 9, 12],
    [1, 0, 1, 1, 0, 1, 0, 0, 1, 0],
    [5, 9, 12],
    [3, 9, null],
  ],
  [
    [1, 2, 3, 4],
    [1, 1, 0, 0],
    [3, 3.5, 4],
    [1.5, 3, null],
  ],
])(
  "the quartiles of follow-up agree with R for the times %j",
  (times, classLabels, followUpQuartiles, eventTimeQuartiles) => {
    const design = { times, classLabels, classCount: 2, groupIndices: [...times.keys()], positiveClass: 1 };
    expect(engine.core.summariseFollowUp(design)).toEqual({ followUpQuartiles, eventTimeQuartiles });
  },
);

test("a survival report counts events, missing values and complete cases, and relates the marker to the covariates", async () => {
  const input = await createReportInput(...REPORT_CASES.survival);
  const { study } = input.studyResults;
  const html = renderReport(input);
  const stages = REPORT_CASES.survival[0]["labels.tsv"]
    .trimEnd()
    .split("\n")
    .slice(1)
    .map((line) => line.split("\t")[4]);
  const missingCount = stages.filter((stage) => stage === "").length;
  expect(missingCount).toBeGreaterThan(0);
  expect(parseTable(html, "Missing values")).toContainEqual([
    "stage",
    String(missingCount),
    "50",
    `${2 * missingCount}%`,
  ]);
  expect(
    parseTable(html, "Events and follow-up")
      .slice(1)
      .map((row) => row.slice(0, 3)),
  ).toEqual([
    ["All", "50", String(study.classSizes[1])],
    ["With every covariate", String(50 - missingCount), expect.any(String)],
  ]);
  const [header, firstRow] = parseTable(html, "The marker and the clinical variables");
  expect(header).toEqual([
    "Variable",
    expect.stringMatching(/^G1 ≤ .*n = 25/),
    expect.stringMatching(/^G1 > .*n = 25/),
    "p",
  ]);
  expect(Number.parseInt(firstRow[1], 10) + Number.parseInt(firstRow[2], 10)).toBe(
    stages.filter((stage) => stage === "1").length,
  );
  expect(parseTable(html, "Supplied by this report").map(([topic]) => topic)).toContain("Median follow-up");

  // Between them, the two tables name every item of both checklists.
  const rows = ["Supplied by this report", "For the authors to write"].flatMap((title) =>
    parseTable(html, title).slice(1),
  );
  const countItems = (column) =>
    new Set(
      rows.flatMap((row) =>
        [...row[column].matchAll(/(\d+)(?:–(\d+))?/g)].flatMap(([, first, last = first]) =>
          Array.from({ length: last - first + 1 }, (_, i) => Number(first) + i),
        ),
      ),
    ).size;
  expect([countItems(1), countItems(2)]).toEqual([20, 27]);
});

test("the table of coefficients is the full model", async () => {
  const { prepared, results } = await analyseFiles(engine, FILES, { methods: ["dlda:top=3"] });
  const { rows, note } = buildCoefficientTable({ study: prepared.study, results });
  const parseNumber = (text) => Number(text.replace("−", "-"));
  const [, offset, positiveName] = /The score is (\S+) .* above 0 predicts (\w+)/.exec(note);
  const lines = FILES["expression.tsv"]
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
  const predictions = prepared.study.samples.map((_, i) => {
    const getValue = (gene) => lines.find(([id]) => id === gene)[i + 1];
    const addTerm = (sum, [gene, weight, centre]) => sum + parseNumber(weight) * (getValue(gene) - parseNumber(centre));
    return rows.reduce(addTerm, parseNumber(offset)) > 0;
  });
  expect(predictions).toEqual(
    prepared.study.labels.classLabels.map((label) => prepared.study.labels.names[label] === positiveName),
  );
});

test("any text in a name leaves the SVGs well-formed, and the legend prints the rule's cut-off", async () => {
  const name = "]]>&<!--\x01\x7f\u202e\uffff😀'";
  const input = await createReportInput({
    ...FILES,
    "expression.tsv": FILES["expression.tsv"].replace(/^G\d+/gm, (id) => id + name),
  });
  const html = renderReport({ ...input, request: { ...input.request, name: `</title>${name}` } });
  expect(html.match(/<\/title>/g).length).toBe(html.match(/<title>/g).length);
  expect(/Cut-off at ([\d.]+):/.exec(html)[1]).toBe(/class="rule">.*?<b>([\d.]+)<\/b>/.exec(html)[1]);
  const svgs = renderReportPlots(input).map(([, svg]) => svg);
  expect(svgs.join("")).toContain("]]&gt;&amp;&lt;!--");
  // biome-ignore lint/suspicious/noControlCharactersInRegex: XML forbids these characters
  for (const text of [html, ...svgs]) expect(text).not.toMatch(/\]\]>|<!--|[\x00-\x08\x7f\u202e\uffff]|\p{Cs}/u);
});

test.each([
  ["/home/ann/GSE2034_series_matrix.txt.gz", "GSE2034"],
  ["C:\\data\\colon_study_counts.xlsx", "colon"],
  ["Wang 2005.csv", "Wang 2005"],
  ["ctcl.tsv", "ctcl"],
  ["lung/expression.tsv.gz", undefined],
  ["raw_counts.csv", undefined],
  ["S1/quant.sf and 11 more", undefined],
])("the file %s suggests the study name %s", (name, expectedName) => {
  expect(findNameInFiles({ name })).toBe(expectedName);
});

test("only a directory that is outside the working directory is omitted from a report", () => {
  expect(findCommonDirectory(["/home/ann/north/a.tsv", "/home/ann/northwest/a.tsv"])).toBe("/home/ann/");
  expect(findCommonDirectory(["data/north/a.tsv", "data/south/a.tsv"])).toBe("");
});

test("--name titles the report and is saved, and a second export leaves nothing of the first", () => {
  const { runCli, readText, resolvePath } = createTestDirectory(FILES);
  const command = "run expression.tsv labels.tsv --validation loocv --export out --permutations 0 --methods";
  expect(runCli(command, "sgc-t --save a.monogene --name", ["Colon & rectum"]).status).toBe(0);
  writeFileSync(resolvePath("out/notes.txt"), "notes");
  expect(readdirSync(resolvePath("out"))).toContain("rule.R");
  expect(runCli(command, "knn").status).toBe(0);
  expect(readdirSync(resolvePath("out")).filter((name) => /sgc|rule|notes/.test(name))).toEqual(["notes.txt"]);
  runCli("run a.monogene --report report.html");
  expect(readText("report.html")).toMatch(/<title>Colon &amp; rectum<\/title>.*<h1>Colon &amp; rectum<\/h1>/s);
});

describe("an export directory", () => {
  function createExporter(files = {}) {
    const testDirectory = createTestDirectory(files);
    const { directory } = testDirectory;
    return {
      ...testDirectory,
      exportFiles: (textByName, inputPaths = []) =>
        writeExportDirectory(directory, new Map(Object.entries(textByName)), { inputPaths, outputPaths: [] }),
      listFiles: () => readdirSync(directory).filter((name) => !name.startsWith(".")),
    };
  }

  test("keeps an edited file, and refuses to replace it before changing any other", async () => {
    const { exportFiles, readText, resolvePath, listFiles } = createExporter();
    await exportFiles({ "a.tsv": "1", "b.svg": "1", "rule.R": "1" });
    writeFileSync(resolvePath("rule.R"), "edited");
    await expect(exportFiles({ "a.tsv": "2", "rule.R": "2" })).rejects.toThrow(
      "“rule.R”, which Monogene did not write",
    );
    expect(listFiles().map(readText)).toEqual(["1", "1", "edited"]);
    expect(await exportFiles({ "a.tsv": "2" })).toEqual(["rule.R"]);
    expect(listFiles().map(readText)).toEqual(["2", "edited"]);
  });

  test("refuses to replace the user's own file or link, and to remove an input", async () => {
    const { exportFiles, readText, resolvePath } = createExporter({ "rule.R": "own" });
    symlinkSync(resolvePath("rule.R"), resolvePath("a.tsv"));
    for (const name of ["rule.R", "a.tsv"]) await expect(exportFiles({ [name]: "1" })).rejects.toThrow("did not write");
    await exportFiles({ "b.tsv": "1" });
    await expect(exportFiles({ "c.tsv": "1" }, [resolvePath("b.tsv")])).rejects.toThrow("one of the inputs");
    expect(["rule.R", "b.tsv"].map(readText)).toEqual(["own", "1"]);
  });

  test("recognises the unedited files of Monogene 0.2, which wrote no manifest", async () => {
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="G1">';
    const { exportFiles, resolvePath, listFiles } = createExporter({
      "accuracy.tsv": "method\tvalidation\t",
      "01-sgc-t.svg": svg,
      "02-edited.svg": svg,
      "03-own.svg": "<svg>",
    });
    utimesSync(resolvePath("02-edited.svg"), 0, Date.now() / 1000 + 3600);
    await exportFiles({ "accuracy.tsv": "new" });
    expect(listFiles()).toEqual(["02-edited.svg", "03-own.svg", "accuracy.tsv"]);
  });
});
