// Times Monogene and its peer programs, and prints the speed-ups. See docs/performance.md.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { MAIN_CASES, REVIEW_CASES, SURVIVAL_CASES, SWEEP_CASES } from "./cases.js";
import { PEERS } from "./peers.js";
import { listSavedForms, measurePeerSeconds, measureReadingSeconds } from "./reading.js";
import { CLI, loadStudy } from "./studies.js";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    suites: { type: "string", default: "reading,main,workers,normalising,review,page,weight" },
    only: { type: "string", default: "" },
    /** The seconds after which a peer stops and extrapolates to all folds. */
    timeout: { type: "string", default: "4" },
    /** The directory of another build, which the suites "release" and "page" compare with. */
    against: { type: "string" },
    runs: { type: "string", default: "5" },
  },
});
const isSelected = (name) => new RegExp(options.only).test(name);
const formatSeconds = (seconds) =>
  seconds < 1 ? `${(1000 * seconds).toPrecision(3)} ms` : `${Number(seconds.toPrecision(3))} s`;

/** The median of up to --runs calls of `measure`, each of which starts a new process. It stops after about 4 s. */
function measureMedian(measure) {
  const times = [measure()];
  while (times.length < Number(options.runs) && times[0] * times.length < 4) times.push(measure());
  return times.sort((a, b) => a - b)[times.length >> 1];
}

function printRow(study, name, seconds, peer, targetSpeedup) {
  const ratio = peer && peer.seconds / seconds;
  const peerCell = peer
    ? `${formatSeconds(peer.seconds)}${peer.timedFoldCount < peer.foldCount ? "*" : ""} (${peer.name})`
    : "–";
  const ratioCells = peer
    ? `${Number(ratio.toPrecision(ratio < 10 ? 2 : 3))}× | ${targetSpeedup}×${ratio < targetSpeedup ? " MISSED" : ""}`
    : "– | –";
  console.log(`| ${study.name} | ${name} | ${formatSeconds(seconds)} | ${peerCell} | ${ratioCells} |`);
}

function runCli(study, flags, cli = CLI) {
  const args = [cli, "run", ...study.files, "--transform", study.transform, "--json", ...flags].map(String);
  return JSON.parse(execFileSync(process.execPath, args, { maxBuffer: 2 ** 30 }));
}

function timeCases(study, cases) {
  for (const benchmarkCase of cases.filter(({ name }) => isSelected(name))) {
    const flags = [
      "--methods",
      benchmarkCase.method,
      "--validation",
      benchmarkCase.scheme,
      "--permutations",
      0,
      "--workers",
      1,
      ...benchmarkCase.flags,
    ];
    const classCount = new Set(study.classLabels).size;
    if (classCount > 2 && benchmarkCase.selector === "welch") continue;
    if ((classCount > 2 || study.hasMissingValues) && benchmarkCase.peers.includes("NumPy")) continue;
    const seconds = measureMedian(() => benchmarkCase.getSeconds(runCli(study, flags)));
    const job = {
      ...study,
      ...benchmarkCase,
      text: undefined,
      task: "validate",
      timeoutSeconds: Number(options.timeout),
    };
    const peers = benchmarkCase.peers.flatMap((name) => {
      const result = study.hasMissingValues && name === "tspair" ? undefined : PEERS[name](job);
      return result ? [{ name, ...result, seconds: result.seconds * (benchmarkCase.permutationCount ?? 1) }] : [];
    });
    printRow(
      study,
      benchmarkCase.name,
      seconds,
      peers.sort((a, b) => a.seconds - b.seconds)[0],
      benchmarkCase.targetSpeedup,
    );
  }
}

function measureWallSeconds(study, workers, flags = [], cli = CLI) {
  const startTime = performance.now();
  runCli(study, ["--workers", workers, ...flags], cli);
  return (performance.now() - startTime) / 1000;
}

const SUITES = {
  reading(study) {
    for (const [form, peerName, save] of listSavedForms(study).filter(([name]) => isSelected(`read ${name}`))) {
      const paths = save();
      const peer = { name: peerName, seconds: measureMedian(() => measurePeerSeconds(peerName, paths)) };
      printRow(
        study,
        `read ${form}`,
        measureMedian(() => measureReadingSeconds(paths)),
        peer,
        1,
      );
    }
  },
  main: (study) => timeCases(study, MAIN_CASES),
  review: (study) => timeCases(study, REVIEW_CASES),
  survival: (study) => timeCases(study, SURVIVAL_CASES),
  sweep: (study) => timeCases(study, SWEEP_CASES),
  workers(study) {
    const seconds = measureMedian(() => measureWallSeconds(study, 1));
    printRow(
      study,
      "the default analysis, two workers",
      measureMedian(() => measureWallSeconds(study, 2)),
      { seconds, name: "one worker" },
      1.6,
    );
  },
  release(study) {
    const baselineSeconds = measureMedian(() =>
      measureWallSeconds(study, 2, [], join(options.against, "dist/node/cli.js")),
    );
    printRow(
      study,
      "the default analysis",
      measureMedian(() => measureWallSeconds(study, 2)),
      { seconds: baselineSeconds, name: "the other build" },
      study.classLabels.length < 500 ? 2 : 3,
    );
  },
  normalising(study) {
    const baseline = { seconds: measureMedian(() => measureWallSeconds(study, 2)), name: "not normalised" };
    const housekeepingGenes = study.text
      .split("\n", 11)
      .slice(1)
      .map((line) => line.split("\t")[0]);
    for (const [normalisation, maxSlowdown] of Object.entries({ median: 2, housekeeping: 2, quantile: 10 })) {
      const flags = [
        "--normalise",
        normalisation,
        ...(normalisation === "housekeeping" ? ["--housekeeping", housekeepingGenes.join()] : []),
      ];
      printRow(
        study,
        `the default analysis, ${normalisation}`,
        measureMedian(() => measureWallSeconds(study, 2, flags)),
        baseline,
        1 / maxSlowdown,
      );
    }
  },
  page: async (study) => {
    const { comparePages, timePage } = await import("./page.js");
    await (options.against ? comparePages(study, options.against, Number(options.runs)) : timePage(study));
  },
};

const PUBLISHED_STUDIES = ["../shared/data/prostate", "../shared/data/lung2"];
const sources =
  positionals.length > 0
    ? positionals
    : PUBLISHED_STUDIES.every(existsSync)
      ? PUBLISHED_STUDIES
      : ["public/examples/golub", "public/examples/all"];

console.log(
  `${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}. * timed on some folds and scaled to all.\n`,
);
console.log("| Study | Job | Monogene | Fastest peer | Ratio | Target |\n|---|---|---|---|---|---|");
for (const source of sources) {
  const directory = mkdtempSync(join(tmpdir(), "monogene-bench-"));
  try {
    const study = loadStudy(source, directory);
    for (const suite of options.suites.split(",").filter((name) => name !== "weight")) await SUITES[suite](study);
  } finally {
    rmSync(directory, { recursive: true });
  }
}
if (options.suites.includes("weight")) await (await import("./page.js")).measurePageBudgets();
