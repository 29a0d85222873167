// Times the test of a marker against the same test in R, in CPU seconds on one thread and without reading.
//   node tests/bench/evaluate.js [--only PATTERN] [--studies DIRECTORY]
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { assemble, createEngine, settingsOf, studyOf, testMarker } from "../../dist/node/index.js";
import { PEERS } from "./peers.js";
import { ensureShape } from "./shapes.js";

const { values: options } = parseArgs({
  options: {
    only: { type: "string", default: "" },
    /** The directory that caches the generated studies. */
    studies: { type: "string", default: "build/bench-studies" },
  },
});

/** The sizes of the signatures that are tested on each shape. */
const SIGNATURE_SIZES = {
  "6000x500": [1, 50, 1000],
  "6000x500-survival": [1, 50],
  "2000x4000": [1, 50],
  "2000x400-2replicates": [1, 50],
  "2000x3000-30cohorts": [1, 50],
};

/** Reads and prepares `shape`, and writes its values to `matrixPath` as genes × samples doubles. */
async function prepareShape(engine, shape, matrixPath) {
  const directory = await ensureShape(shape, options.studies);
  const names = readdirSync(directory, { recursive: true }).filter((name) => name.includes(".tsv"));
  const choices = shape.includes("survival") ? { event: "os_event" } : {};
  const documents = await engine.read(names.map((name) => ({ name, source: join(directory, name) })));
  const study = studyOf(assemble(documents, choices), choices);
  const preparedStudy = await engine.prepare(study, settingsOf());
  const { classLabels, groupIndices } = preparedStudy.study.labels;
  const { value: profiles } = await (preparedStudy.dataset.unstandardised ?? preparedStudy.dataset).run(
    "getGeneProfiles",
    {
      design: { classLabels, groupIndices, classCount: 2, positiveClass: 1 },
      preprocessing: { transform: "none", normalise: "none" },
      genes: [...study.assembly.genes.ids.keys()],
    },
  );
  const matrix = new Float64Array(profiles.length * classLabels.length);
  for (const [gene, { values }] of profiles.entries()) matrix.set(values, gene * classLabels.length);
  writeFileSync(matrixPath, matrix);
  return preparedStudy;
}

async function compareWithR(engine, preparedStudy, signatureSize, directory) {
  const { labels, strata, assembly } = preparedStudy.study;
  const { ids } = assembly.genes;
  const upCount = Math.ceil(signatureSize / 2);
  const marker = { up: ids.slice(0, upCount), down: ids.slice(upCount, signatureSize), reference: ids.at(-1) };
  const startUsage = process.cpuUsage();
  const { evaluation } = await testMarker(engine, preparedStudy, marker, settingsOf());
  const { user, system } = process.cpuUsage(startUsage);
  const seconds = (user + system) / 1e6;
  const peer = PEERS["pROC, survival and metafor"]({
    directory,
    matrix: join(directory, "matrix.bin"),
    geneCount: ids.length,
    sampleCount: labels.classLabels.length,
    classLabels: labels.classLabels,
    ...(labels.times && { time: labels.times, event: labels.classLabels }),
    stratumIndices: strata?.stratumIndices ?? labels.classLabels.map(() => 0),
    signatureSize,
    timeoutSeconds: 2,
  });
  if (Math.abs(peer.concordance - evaluation.discrimination.estimate.value) > 1e-4)
    throw new Error(`R's AUC or C-index is ${peer.concordance}, not ${evaluation.discrimination.estimate.value}.`);
  return `${seconds.toFixed(2)} s | ${peer.seconds.toFixed(2)} s | ${(peer.seconds / seconds).toFixed(1)}`;
}

console.log("| Study | Genes in the marker | Monogene | R | Ratio |\n|---|---|---|---|---|");
for (const [shape, sizes] of Object.entries(SIGNATURE_SIZES).filter(([shape]) => shape.match(options.only))) {
  const directory = mkdtempSync(join(tmpdir(), "monogene-bench-"));
  const engine = await createEngine(1);
  try {
    const preparedStudy = await prepareShape(engine, shape, join(directory, "matrix.bin"));
    for (const size of sizes)
      console.log(`| ${shape} | ${size} | ${await compareWithR(engine, preparedStudy, size, directory)} |`);
  } finally {
    engine.close();
    rmSync(directory, { recursive: true });
  }
}
