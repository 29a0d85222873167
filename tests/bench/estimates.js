// Compares the remaining time that a running analysis shows with the time that it then takes.
//   node tests/bench/estimates.js [--only PATTERN] [--workers COUNT]
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { analyse, assemble, createEngine, settingsOf, studyOf } from "../../dist/node/index.js";
import { writeShape } from "./shapes.js";

const { values: options } = parseArgs({
  options: {
    only: { type: "string", default: "" },
    workers: { type: "string", default: "2" },
    /** The directory that caches the generated studies. */
    studies: { type: "string", default: "build/bench-studies" },
  },
});

/** Estimates count from this many seconds after the start, until this many before the end. */
const [FIRST_SECONDS, LAST_SECONDS] = [5, 3];
const MAX_RATIO = 2;

const JOBS = {
  "lasso, 20 permutations": ["2000x60", { methods: ["sgc-t", "lasso"], permutations: 20, permuted: ["lasso"] }],
  "rf, 300 permutations": ["2000x60", { methods: ["sgc-t", "rf"], permutations: 300, permuted: ["rf"] }],
  "sgc-t, 100,000 permutations": ["2000x60", { methods: ["sgc-t"], permutations: 100_000 }],
  "svm, 10,000 bootstraps": ["2000x200", { methods: ["sgc-t", "svm"], bootstraps: 10_000, bootstrapped: ["svm"] }],
  "tree and ann": ["2000x200", { methods: ["sgc-t", "tree:top=200", "ann"] }],
  "pair search": ["100000x100", { methods: ["sgc-t", "tsp"] }],
  "lasso-cox": ["3000x200-survival", { includeSlow: ["all"] }, { event: "os_event" }],
  "quantile normalisation": ["10000x100", { normalise: "quantile" }],
  "ten classes": ["10000x150-10classes", {}],
  "many samples": ["50x2000", { includeSlow: ["all"] }],
};

/** Returns the seconds that the analysis took, and the ratios of the shown to the true remaining time. */
async function measureEstimates(engine, shape, settingOverrides, choices = {}) {
  const directory = join(options.studies, shape);
  if (!existsSync(join(directory, "labels.tsv"))) await writeShape(shape, directory);
  const files = ["expression.tsv.gz", "labels.tsv"].map((name) => ({ name, source: join(directory, name) }));
  const settings = settingsOf(settingOverrides);
  const preparedStudy = await engine.prepare(studyOf(assemble(await engine.read(files), choices), choices), settings);
  const startTime = performance.now();
  const getElapsedSeconds = () => (performance.now() - startTime) / 1000;
  const reports = [];
  await analyse(engine, preparedStudy, settings, {
    onProgress: ({ secondsLeft }) => reports.push({ time: getElapsedSeconds(), secondsLeft }),
  });
  const seconds = getElapsedSeconds();
  const ratios = reports
    .filter(({ time }) => time >= FIRST_SECONDS && time <= seconds - LAST_SECONDS)
    .map(({ time, secondsLeft }) => secondsLeft / (seconds - time));
  return { seconds, ratios };
}

console.log(`| Job | Study | Time | Shown / true at ${FIRST_SECONDS} s | Lowest after | Highest after |`);
console.log("|---|---|---|---|---|---|");
for (const [name, job] of Object.entries(JOBS).filter(([name]) => name.match(options.only))) {
  const engine = await createEngine(Number(options.workers));
  const { seconds, ratios } = await measureEstimates(engine, ...job).finally(() => engine.close());
  const cells = [ratios[0], Math.min(...ratios), Math.max(...ratios)].map((ratio) =>
    ratios.length === 0 ? "–" : `${ratio.toFixed(2)}${Math.max(ratio, 1 / ratio) > MAX_RATIO ? " MISSED" : ""}`,
  );
  console.log(`| ${name} | ${job[0]} | ${seconds.toFixed(0)} s | ${cells.join(" | ")} |`);
}
