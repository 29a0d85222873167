// Times the verdict's permutation test in CPU seconds on one worker, against matrix products in NumPy: for two classes,
// for survival and for what a gene adds to covariates. The results are in docs/performance.md.
//   node tests/bench/gene-test.js [GENESxSAMPLES ...]
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { assemble, createEngine, settingsOf, studyOf } from "../../dist/node/index.js";
import { generateCohort, toInputFiles } from "../synthetic-data.js";
import { measureFastestJob } from "./cpu-time.js";
import { runNumpyPeer } from "./peers.js";

/** The test is faster the more the best gene stands out, so each shape is timed with one clear gene and with none. */
const SIGNALS = { "one gene": (sampleCount) => 10 / Math.sqrt(sampleCount), none: () => 0 };

/** Each test's job, as its name and its input, for the clinical records `samples`. */
function createJobs(samples, geneCount) {
  const design = { classCount: 2, groupIndices: [...samples.keys()], positiveClass: 1 };
  const classes = { ...design, classLabels: samples.map(({ isSick }) => Number(isSick)) };
  const survival = {
    ...design,
    classLabels: samples.map(({ event }) => event),
    times: samples.map(({ time }) => time),
  };
  const covariates = [
    { values: samples.map(({ stage }) => stage - 1), isCategory: true },
    { values: samples.map(({ size }) => size), isCategory: false },
  ];
  const createInput = (id, testDesign) => ({
    method: { key: id, id, options: {}, candidates: [] },
    design: testDesign,
    permutationCount: 1000,
    first: 0,
    last: geneCount,
  });
  return {
    classes: ["computeGeneTestScores", createInput("sgc-t", classes)],
    survival: ["computeGeneTestScores", createInput("sgc-logrank", survival)],
    "added-value": ["runAddedValueTest", { ...createInput("sgc-logrank", { ...survival, covariates }), ruleGene: 0 }],
  };
}

async function timeStudy(geneCount, patientCount, effectSize) {
  const { samples, generateLines, sampleSheet } = generateCohort({ geneCount, patientCount, effectSize });
  const files = { "expression.tsv": [...generateLines()].join(""), "labels.tsv": sampleSheet };
  const directory = mkdtempSync(join(tmpdir(), "monogene-"));
  const engine = await createEngine(1);
  try {
    for (const [name, contents] of Object.entries(files)) writeFileSync(join(directory, name), contents);
    const study = studyOf(assemble(await engine.read(toInputFiles(files)), {}), {});
    const { dataset, preprocessing } = await engine.prepare(study, settingsOf());
    const timings = [];
    for (const [test, [jobName, input]] of Object.entries(createJobs(samples, geneCount))) {
      const { seconds } = await measureFastestJob(dataset, jobName, { ...input, preprocessing });
      timings.push({ test, seconds, ...runNumpyPeer("gene_test.py", directory, test) });
    }
    return timings;
  } finally {
    await engine.close();
    rmSync(directory, { recursive: true });
  }
}

const formatMilliseconds = (seconds) => `${Math.round(1000 * seconds)} ms`;
console.log(
  "| Study | Signal | Test | Monogene | NumPy | Ratio | In single precision | Ratio |\n|---|---|---|---|---|---|---|---|",
);
for (const shape of process.argv.length > 2 ? process.argv.slice(2) : ["6283x116", "20000x500"]) {
  const [geneCount, sampleCount] = shape.split("x").map(Number);
  for (const [signal, getEffectSize] of Object.entries(SIGNALS)) {
    for (const timing of await timeStudy(geneCount, sampleCount, getEffectSize(sampleCount))) {
      const peerCells = [timing.doubleSeconds, timing.singleSeconds].flatMap((seconds) => [
        formatMilliseconds(seconds),
        (seconds / timing.seconds).toFixed(1),
      ]);
      console.log(`| ${[shape, signal, timing.test, formatMilliseconds(timing.seconds), ...peerCells].join(" | ")} |`);
    }
  }
}
