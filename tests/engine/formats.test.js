// Parsing of each file format, scale detection, and rejection of malformed input.
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { formatGeneName } from "../../web/export/rule-text.ts";
import { createRandom, generateFiles } from "../synthetic-data.js";
import {
  BASELINE_FILES,
  createWorkbook,
  createZip,
  FILES_BY_FORMAT,
  PLATFORM_ANNOTATION,
  WORKSHEETS,
} from "./format-fixtures.js";
import { analyseFiles, prepareFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();

/** Analyses `files`, and returns the results that must not depend on the file format. */
async function computeKeyResults(files) {
  const { study, results } = await analyseFiles(engine, files);
  const { rule, validations } = results.methods[0];
  return {
    geneIds: study.assembly.genes.ids,
    classLabels: study.labels.classLabels,
    classNames: study.labels.names,
    mean: results.summary.mean,
    cutoff: rule.cutoff,
    predictions: validations.loocv.predictions.predicted,
  };
}

test.each(Object.entries(FILES_BY_FORMAT))("%s gives the same results as the baseline files", async (_, files) => {
  expect(await computeKeyResults(files)).toEqual(await computeKeyResults(BASELINE_FILES));
});

test("a platform annotation adds symbols to the gene ids", async () => {
  const { study } = await prepareFiles(engine, { ...BASELINE_FILES, "GPL1.annot": PLATFORM_ANNOTATION });
  expect(formatGeneName(study.assembly.genes, 2)).toBe("G3 (SYMG3)");
});

test.each(["GEO series matrix", "GDS SOFT", "GCT 1.3", "RES", "zip", "workbook", "gzip in two members"])(
  "%s is rejected if it is truncated",
  async (formatName) => {
    const [[name, contents], ...otherEntries] = Object.entries(FILES_BY_FORMAT[formatName]);
    const truncatedContents =
      typeof contents === "string" ? `${contents.split("\n").slice(0, -4).join("\n")}\n` : contents.subarray(0, -30);
    await expect(
      prepareFiles(engine, { [name]: truncatedContents, ...Object.fromEntries(otherEntries) }),
    ).rejects.toThrow(name);
  },
);

test("two-colour arrays are converted to log ratios", async () => {
  const formatGenePixFile = (redScale) => {
    const spots = [1, 2, 3, 4].map((i) =>
      [1, i, 1, `n${i}`, `g${i}`, 10 + 100 * redScale * 2 ** i, 10, 110, 10, 0].join("\t"),
    );
    return `ATF\t1.0\n1\t10\n"Type=GenePix Results 3"\nBlock\tColumn\tRow\tName\tID\tF635 Mean\tB635 Median\tF532 Mean\tB532 Median\tFlags\n${spots.join("\n")}\n`;
  };
  const files = { "a.gpr": formatGenePixFile(1), "b.gpr": formatGenePixFile(2) };
  expect((await prepareFiles(engine, files, { reading: { twoColour: "none" } })).prepared.summary).toMatchObject({
    min: 1,
    max: expect.closeTo(5, 9),
    scale: "log-ratios",
  });
  expect((await prepareFiles(engine, files, { reading: { twoColour: "median" } })).prepared.summary).toMatchObject({
    min: expect.closeTo(-1.5, 9),
    max: expect.closeTo(1.5, 9),
  });
});

test.each([
  ["logged", "none", (x) => x.toFixed(3)],
  ["intensities", "log2", (x) => (2 ** x - 20).toFixed(1)],
  ["ratios", "log2-ratio", (_, random) => (2 ** (1.2 * random.nextNormal())).toFixed(3)],
  [
    "logged",
    "none",
    (_, random, gene) =>
      Math.log2(1.05 + 2 ** (gene % 5 ? random.nextNormal() : 9 + 2 * random.nextNormal())).toFixed(3),
  ],
  ["counts", "log-capped-cpm", (x, _, gene) => (gene % 3 === 0 ? 0 : Math.floor(2 ** (x - 4)))],
])("%s values get the transform %s", async (scale, transform, formatCell) => {
  const { prepared } = await prepareFiles(engine, generateFiles({ formatCell }));
  expect([prepared.summary.scale, prepared.preprocessing.transform]).toEqual([scale, transform]);
});

test("classes can be merged and selected, and samples excluded", async () => {
  const choices = { merge: [["classC", "classB"]], classes: ["classA", "classB"], exclude: ["S1"] };
  const { study } = await prepareFiles(engine, generateFiles({ classSizes: [5, 4, 3, 3] }), { choices });
  expect([study.labels.names, study.classSizes]).toEqual([
    ["classA", "classB"],
    [4, 7],
  ]);
});

test.each([
  ["a gzip bomb", async () => gzipSync(Buffer.alloc(60e6, "\n")), /unpacks to over/],
  ["a zip bomb", () => createZip({ "a.tsv": Buffer.alloc(60e6, "1\t") }), /unpacks to over/],
  ["an oversized line", async () => Buffer.alloc(20e6, "1\t"), /limit/],
  [
    "a header with oversized dimensions",
    async () => "#1.2\n999999999999\t999999999\nName\tDescription\tA\ng\tna\t1\n",
    /999/,
  ],
])("%s is rejected", async (_, createContents, expectedMessage) => {
  await expect(prepareFiles(engine, { big: await createContents() })).rejects.toThrow(expectedMessage);
});

test.each([1, 2, 3])(
  "a workbook with empty cells parses the same in numeric runs and cell by cell (seed %i)",
  async (seed) => {
    const random = createRandom(seed);
    const rows = WORKSHEETS.Values.map((row, i) =>
      row.map((cell, j) => (i * j > 0 && random.nextUniform() < 0.1 ? "" : cell)),
    );
    const analyseWorkbook = async (quote) => {
      const formatCell = (value, columnIndex, rowIndex) => {
        const referenceAttribute = `r=${quote}${"ABCDEFGHI"[columnIndex]}${rowIndex + 1}${quote}`;
        if (value === "") return "";
        return rowIndex * columnIndex > 0
          ? `<c ${referenceAttribute}><v>${value}</v></c>`
          : `<c ${referenceAttribute} t="str"><v>${value}</v></c>`;
      };
      return computeKeyResults({
        ...BASELINE_FILES,
        "expression.tsv": await createWorkbook({ Values: rows }, formatCell),
      });
    };
    const expected = await computeKeyResults({
      ...BASELINE_FILES,
      "expression.tsv": `${rows.map((row) => row.join("\t")).join("\n")}\n`,
    });
    expect([await analyseWorkbook('"'), await analyseWorkbook("'")]).toEqual([expected, expected]);
  },
);

test("a formula without a cached value is rejected", async () => {
  const files = { "e.xlsx": await createWorkbook(WORKSHEETS, () => "<c><f>A1*2</f></c>") };
  await expect(prepareFiles(engine, files)).rejects.toThrow(/formula was saved without its value/);
});

test("a value with three decimals among counts is reported as an ambiguous separator", async () => {
  const generateTable = (formatCell) => generateFiles({ geneCount: 30, formatCell });
  const ambiguousFiles = generateTable((x, _, gene) => (gene === 7 ? "1.680" : Math.round(40 * x)));
  await expect(prepareFiles(engine, ambiguousFiles)).rejects.toThrow(
    /“1.680” could have a decimal point or a thousands separator/,
  );
  expect((await prepareFiles(engine, ambiguousFiles, { reading: { decimal: "comma" } })).prepared.summary.max).toBe(
    1680,
  );
});

test("sample sheets with disjoint samples are merged into one class column", async () => {
  const [header, ...lines] = BASELINE_FILES["labels.tsv"].trimEnd().split("\n");
  const formatHalfSheet = (parity) => `${[header, ...lines.filter((_, i) => i % 2 === parity)].join("\n")}\n`;
  const files = { "e.tsv": BASELINE_FILES["expression.tsv"], "a.tsv": formatHalfSheet(0), "b.tsv": formatHalfSheet(1) };
  expect(await computeKeyResults(files)).toEqual(await computeKeyResults(BASELINE_FILES));
});

test("the automatic transform corrects composition bias from a few highly expressed genes", async () => {
  let cellIndex = 0;
  const formatCell = (_, random, gene) => {
    const isInduced = cellIndex++ % 20 >= 10 && gene < 10;
    return Math.round((isInduced ? 400 : 1) * 2 ** (6 + (gene % 5) + 0.3 * random.nextNormal()));
  };
  const files = generateFiles({ geneCount: 1500, informativeGeneCount: 0, formatCell });
  const countSignificantGenes = async (transform) =>
    (await analyseFiles(engine, files, { transform })).results.difficulty.significantCount;
  expect(await countSignificantGenes("log-cpm")).toBeGreaterThan(1400);
  expect(await countSignificantGenes("auto")).toBeLessThan(40);
});

test("Windows-1252 is decoded once the encoding is specified", async () => {
  const files = {
    ...BASELINE_FILES,
    "labels.tsv": Buffer.from(BASELINE_FILES["labels.tsv"].replaceAll("classB", "c\x9cur \x96 \xe9"), "latin1"),
  };
  await expect(prepareFiles(engine, files)).rejects.toThrow(/Which encoding/);
  const { study } = await prepareFiles(engine, files, { reading: { encoding: "windows-1252" } });
  expect(study.labels.names).toContain("cœur – é");
});
