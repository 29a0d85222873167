// Times the analysis of four cohorts in CPU seconds on one worker: against one cohort of the same size, and against
// NumPy. The study has the shape of four public breast cohorts. The results are in docs/performance.md.
//   node tests/bench/strata.js
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { analyse, assemble, createEngine, settingsOf, studyOf } from "../../dist/node/index.js";
import { generateBatchedFiles } from "../batched-study.js";
import { toInputFiles } from "../synthetic-data.js";
import { measureCpuSeconds, measureFastestJob } from "./cpu-time.js";
import { runNumpyPeer } from "./peers.js";

const COHORTS = [
  [88, 249],
  [135, 209],
  [64, 134],
  [38, 162],
];
const generateFiles = (batchEffect) =>
  generateBatchedFiles({ batches: COHORTS, geneCount: 3002, effectSize: 2, batchEffect, batchColumn: "cohort" });

/** Calls `measure(engine, study)` on a new engine, so that no compiled code or cached result is shared. */
async function withStudy(files, strata, measure) {
  const engine = await createEngine(1);
  const study = studyOf(assemble(await engine.read(toInputFiles(files)), { strata }), { strata });
  return measure(engine, study).finally(() => engine.close());
}

const timeDefaultAnalysis = (engine, study) =>
  measureCpuSeconds(async () => analyse(engine, await engine.prepare(study, settingsOf()), settingsOf()));

async function timePermutations(engine, study) {
  const { dataset, preprocessing } = await engine.prepare(study, settingsOf());
  await dataset.run("summariseValues", {});
  const { classLabels, groupIndices } = study.labels;
  const job = {
    method: { key: "sgc-t", id: "sgc-t", options: {}, candidates: [] },
    design: { classLabels, classCount: 2, groupIndices, positiveClass: 1, stratumIndices: study.strata.stratumIndices },
    preprocessing,
    scheme: { kind: "cohort", repeatCount: 1 },
    permutationCount: 1000,
    first: 0,
    last: 1001,
  };
  const { seconds, value } = await measureFastestJob(dataset, "validatePermutations", job);
  return { seconds, balancedAccuracy: value[0] };
}

const files = generateFiles(1);
const directory = mkdtempSync(join(tmpdir(), "monogene-"));
for (const [name, contents] of Object.entries(files)) writeFileSync(join(directory, name), contents);
const peer = runNumpyPeer("cohorts.py", directory);
rmSync(directory, { recursive: true });
console.table({ Monogene: await withStudy(files, "cohort", timePermutations), NumPy: peer });
console.table({
  "Four cohorts": (await withStudy(files, "cohort", timeDefaultAnalysis)).seconds,
  "One cohort": (await withStudy(generateFiles(0), "", timeDefaultAnalysis)).seconds,
});
