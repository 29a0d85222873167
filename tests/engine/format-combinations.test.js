// Round trip of one study through random combinations of layout, sample naming, delimiter, encoding and compression.
// Each must give the baseline results, or an input error with suggested fixes.
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { createRandom, generateStudy } from "../synthetic-data.js";
import { createZip } from "./format-fixtures.js";
import { analyseFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const study = generateStudy({ geneCount: 40, classSizes: [5, 5], formatCell: (x) => Number(x.toFixed(2)) });
const VALUES = [...study.generateRows()];
const GENES = VALUES.map((_, geneIndex) => ["Set", "Pts", "Cd4"][geneIndex - 10] ?? `Gene${geneIndex + 1}x`);
const SAMPLES = study.classLabels.map((_, i) => `M${String(i + 1).padStart(2, "0")}`);

const createWideTable = (sampleNames, values = VALUES) => [
  ["gene", ...sampleNames],
  ...GENES.map((gene, geneIndex) => [gene, ...values[geneIndex]]),
];
const transposeTable = (rows) => rows[0].map((_, columnIndex) => rows.map((row) => row[columnIndex]));
const addRowNumbers = (rows) => rows.map((row, i) => [i === 0 ? "" : i, ...row]);

/** Each layout maps the sample names to tables (arrays of rows) by file name without extension. */
const LAYOUTS = {
  "genes in rows": (sampleNames) => ({ values: createWideTable(sampleNames) }),
  "genes in columns": (sampleNames) => ({
    values: transposeTable(createWideTable(sampleNames)).with(0, ["sample", ...GENES]),
  }),
  "row numbers": (sampleNames) => ({ values: addRowNumbers(createWideTable(sampleNames)) }),
  "row numbers beside samples": (sampleNames) => ({
    values: addRowNumbers(transposeTable(createWideTable(sampleNames)).with(0, ["sample", ...GENES])),
  }),
  "no header for the gene column": (sampleNames) => ({ values: createWideTable(sampleNames).with(0, sampleNames) }),
  descriptions: (sampleNames) => ({
    values: createWideTable(sampleNames).map((row, rowIndex) =>
      row.toSpliced(1, 0, rowIndex ? `protein, kind ${rowIndex % 7}` : "description"),
    ),
  }),
  "detection p-values": (sampleNames) => ({
    values: createWideTable(sampleNames).map(([id, ...cells], rowIndex) => [
      id,
      ...cells.flatMap((cell, i) =>
        rowIndex ? [cell, ((rowIndex * i) % 9) / 100] : [`${cell}.AVG_Signal`, `${cell}.Detection Pval`],
      ),
    ]),
  }),
  long: (sampleNames) => ({
    values: [
      ["sample", "gene", "value"],
      ...sampleNames.flatMap((name, i) => GENES.map((gene, geneIndex) => [name, gene, VALUES[geneIndex][i]])),
    ],
  }),
  "two tables": (sampleNames) =>
    Object.fromEntries(
      [0, 1].map((parity) => [
        `run${parity}`,
        createWideTable(sampleNames).map(([id, ...cells]) => [id, ...cells.filter((_, i) => i % 2 === parity)]),
      ]),
    ),
  "a directory for each sample": (sampleNames) =>
    Object.fromEntries(
      sampleNames.map((name, i) => [
        `out/${name}/abundance`,
        [
          ["target_id", "length", "eff_length", "tpm"],
          ...GENES.map((gene, geneIndex) => [gene, 900 + geneIndex, 700 + geneIndex + i, VALUES[geneIndex][i]]),
        ],
      ]),
    ),
};
const SAMPLE_NAME_FORMATTERS = [(id) => id, (id, i) => `GSM${7100 + i}_${id}_counts`, (id) => `${id}.filtered.bam`];
const CLASS_NAME_PAIRS = [
  ["control", "treated"],
  ["-", "+"],
  ["gesund", "geschädigt"],
];

/** Serialises `rows` as delimited text or bytes. `pickItem` selects each formatting option from a list. */
function serialiseTable(rows, pickItem) {
  const [separator, decimal] = pickItem([
    ["\t", "."],
    [",", "."],
    [";", ","],
    ["\t", ","],
  ]);
  const [isQuoted, lineEnding] = [pickItem([false, true]), pickItem(["\n", "\r\n"])];
  const formatCell = (cell) => {
    if (typeof cell === "number") return String(cell).replace(".", decimal);
    return isQuoted || cell.includes(separator) ? `"${cell}"` : cell;
  };
  const lines = rows.map((row) => row.map(formatCell).join(separator));
  const trailingLines = pickItem([[], [""], [separator.repeat(rows[1].length - 1)]]);
  const text =
    [...pickItem([[], [], ["# exported"], ["Table S1", ""]]), ...lines, ...trailingLines].join(lineEnding) + lineEnding;
  return pickItem([text, text, `\ufeff${text}`, Buffer.from(`\ufeff${text}`, "utf16le"), gzipSync(text)]);
}

/** Analyses `files`, and returns the results that must not depend on the file format or the sample order. */
async function computeKeyResults(files) {
  const { study, results } = await analyseFiles(engine, files, { transform: "none" });
  const { rule, validations } = results.methods[0];
  return {
    geneIds: study.assembly.genes.ids,
    mean: results.summary.mean.toFixed(9),
    cutoff: rule.cutoff,
    sampleClasses: study.samples
      .map((sample, i) => `${sample.match(/M\d\d/g).at(-1)} ${study.labels.names[study.labels.classLabels[i]]}`)
      .sort(),
    correctCount: validations.loocv.metrics.correctCount,
  };
}

test("300 random format combinations give the baseline results or a fixable error", async () => {
  const fixableErrorMessages = [];
  for (let seed = 0; seed < 300; seed++) {
    const random = createRandom(seed);
    const pickItem = (items) => items[Math.floor(random.nextUniform() * items.length)];
    const [layout, classNames] = [pickItem(Object.keys(LAYOUTS)), pickItem(CLASS_NAME_PAIRS)];
    const sheetRows = SAMPLES.map((id, i) => [id, classNames[study.classLabels[i]]]);
    const serialiseAsTsv = (rows) => serialiseTable(rows, (items) => items[0]);
    const expected = await computeKeyResults({
      "e.tsv": serialiseAsTsv(createWideTable(SAMPLES)),
      "s.tsv": serialiseAsTsv([["sample", "class"], ...sheetRows]),
    });

    const sheet = [
      [pickItem(["sample", "Sample ID", "id"]), pickItem(["class", "Group"])],
      ...pickItem([sheetRows, sheetRows.toReversed()]),
    ];
    const tables = {
      ...LAYOUTS[layout](SAMPLES.map(pickItem(SAMPLE_NAME_FORMATTERS))),
      sheet: pickItem([sheet, addRowNumbers(sheet)]),
    };
    const files = Object.fromEntries(
      Object.entries(tables).map(([name, rows]) => [`${name}.txt`, serialiseTable(rows, pickItem)]),
    );
    const resultOrError = await computeKeyResults(
      pickItem([files, files, { "study.zip": await createZip(files) }]),
    ).catch((error) => error);
    if (resultOrError.fixes?.length > 0) fixableErrorMessages.push(resultOrError.message);
    else expect(resultOrError, `${layout}, seed ${seed}`).toEqual(expected);
  }
  expect(fixableErrorMessages.length, fixableErrorMessages.join("\n")).toBeLessThan(15);
}, 120_000);
