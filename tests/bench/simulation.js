// Helpers of the calibration scripts, whose arguments are [STUDY_COUNT] [TABLE_NAME...].

import { analyse, assemble, createEngine, settingsOf, studyOf } from "../../dist/node/index.js";
import { generateFiles, toInputFiles } from "../synthetic-data.js";

const [studyCountArgument = "400", ...requestedTableNames] = process.argv.slice(2);
const STUDY_COUNT = Number(studyCountArgument);
export const GENE_COUNT = 1000;
export const engine = await createEngine(Number(process.env.MONOGENE_WORKERS) || undefined);

/** Reads and prepares `files`, contents by name, with the built library. */
export async function prepareFiles(files, seed, { choices, ...settingOverrides }) {
  const study = studyOf(assemble(await engine.read(toInputFiles(files)), choices), choices);
  const settings = settingsOf({ curves: [], bootstraps: 0, transform: "none", seed, ...settingOverrides });
  return { settings, preparedStudy: await engine.prepare(study, settings) };
}

/** Like `prepareFiles`, but returns the prepared `study` and the `results` of its analysis. */
export async function analyseFiles(...args) {
  const { preparedStudy, settings } = await prepareFiles(...args);
  return { study: preparedStudy.study, results: await analyse(engine, preparedStudy, settings) };
}

/** Runs only the verdict's gene test, and returns whether it finds a gene. */
export async function runGeneTest(
  { dataset, preprocessing },
  { labels, positiveClass, strata },
  seed,
  permutationCount = 199,
) {
  const { classLabels, groupIndices, specimenIndices, times } = labels;
  const stratumIndices = strata?.stratumIndices;
  const design = { classLabels, classCount: 2, groupIndices, specimenIndices, stratumIndices, positiveClass, times };
  const method = { key: "", id: times ? "sgc-logrank" : "sgc-t", options: {}, candidates: [] };
  const job = { design, seed, permutationCount };
  const last = dataset.subset.assembly.genes.ids.length;
  const { value: scores } = await dataset.run("computeGeneTestScores", {
    ...job,
    method,
    preprocessing,
    first: 0,
    last,
  });
  return engine.core.testSignificance({ ...job, scores }).signal === "real";
}

/** Generates a study from the options `design` (see `generateFiles`), and analyses it. */
export const simulateAnalysis = (design, seed, settings, generate) =>
  analyseFiles(generateFiles({ geneCount: GENE_COUNT, ...design, seed }, generate), seed, settings);

/**
 * Prints a Markdown table of mean percentages over the studies of each design, unless the arguments exclude `name`.
 * @param {string[]} header The name of each metric.
 * @param {object} designs Generator options by row title.
 * @param {Function} createMeasure Maps a design to an async function from a seed to one study's metrics, of which
 * undefined ones are skipped.
 */
export async function printTable(name, header, designs, createMeasure) {
  if (requestedTableNames.length > 0 && !requestedTableNames.includes(name)) return;
  console.log(`\n| Design | ${header.join(" | ")} |\n${"|---".repeat(header.length + 1)}|`);
  for (const [designIndex, [title, design]] of Object.entries(designs).entries()) {
    const measureStudy = createMeasure(design);
    const rows = [];
    while (rows.length < STUDY_COUNT) rows.push(await measureStudy(100_000 * (designIndex + 1) + rows.length));
    const means = header.map((_, i) => {
      const values = rows.flatMap((row) => row[i] ?? []);
      return values.length > 0
        ? ((100 * values.reduce((sum, value) => sum + value, 0)) / values.length).toFixed(1)
        : "–";
    });
    console.log(`| ${title} | ${means.join(" | ")} |`);
  }
}

export const formatSkewed = (x) => Math.exp(1.5 * x - 9).toPrecision(4);
export const formatSparse = (x, random) => (random.nextUniform() < 0.8 ? "0" : x.toFixed(1));
export const formatWithMissing = (x, random) => (random.nextUniform() < 0.15 ? "NA" : x.toFixed(3));

/** Whether the interval contains `trueValue`; undefined if a bound is missing. */
export const isCovered = ({ low, high }, trueValue) =>
  low === null || high === null ? undefined : low <= trueValue + 1e-9 && trueValue - 1e-9 <= high;
