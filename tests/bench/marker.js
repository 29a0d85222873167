// Measures "Test a marker": the coverage of its intervals on noise, and its time beside that of reading the table.
// Usage: node tests/bench/marker.js [STUDY_COUNT] [coverage|time]

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { assemble, settingsOf, studyOf, testMarker } from "../../dist/node/index.js";
import { createRandom, toInputFiles } from "../synthetic-data.js";
import { engine, isCovered, printTable } from "./simulation.js";

/** The number of independent markers in each study. Each has another gene as its reference. */
const GENE_COUNT = 8;
const TIMING_ROUND_COUNT = 3;

/**
 * Generates noise in which each patient has several samples.
 * @param {number[]} design.classSizes The numbers of patients; for survival, only their sum counts.
 * @param {number[]} design.replicateCounts Cycled over the patients.
 * @param {number} design.correlation Between two samples of one patient.
 * @param {boolean} design.isPaired Whether each patient has samples of both classes.
 */
function generateNoise({ classSizes, replicateCounts = [6], correlation = 0.95, isSurvival, isPaired }, seed) {
  const random = createRandom(seed);
  const samples = Array.from({ length: classSizes[0] + classSizes[1] }).flatMap((_, patient) => {
    const means = Array.from({ length: GENE_COUNT }, () => Math.sqrt(correlation) * random.nextNormal());
    const [eventTime, censoringTime] = [1, 2.5].map((mean) => -mean * Math.log(1 - random.nextUniform()));
    const followUp = [
      (Math.min(eventTime, censoringTime) + 0.01).toFixed(4),
      Number(eventTime < censoringTime || patient === 0),
    ];
    const age = (60 + 10 * random.nextNormal()).toFixed(1);
    return Array.from({ length: replicateCounts[patient % replicateCounts.length] }, (_, replicate) => ({
      values: means.map((mean) => (8 + mean + Math.sqrt(1 - correlation) * random.nextNormal()).toFixed(3)),
      cells: [
        `P${patient}`,
        age,
        ...(isSurvival ? followUp : [(isPaired ? replicate % 2 : patient < classSizes[0]) ? "control" : "case"]),
      ],
    }));
  });
  const formatRows = (header, getCells) =>
    [header, ...samples.map((sample, i) => [`S${i}`, ...getCells(sample)])].map((row) => row.join("\t")).join("\n");
  return {
    "expression.tsv": formatRows(["sample", ...samples[0].values.map((_, gene) => `G${gene}`)], ({ values }) => values),
    "labels.tsv": formatRows(
      ["sample", "patient", "age", ...(isSurvival ? ["time", "event"] : ["class"])],
      ({ cells }) => cells,
    ),
  };
}

const DESIGNS = {
  "6 + 6 patients × 6": { classSizes: [6, 6] },
  "4 + 4 patients × 3": { classSizes: [4, 4], replicateCounts: [3] },
  "20 + 4 patients × 3": { classSizes: [20, 4], replicateCounts: [3] },
  "15 + 15 patients × 1 to 8": { classSizes: [15, 15], replicateCounts: [1, 2, 8] },
  "10 + 10 patients × 4, correlation 0.4": { classSizes: [10, 10], replicateCounts: [4], correlation: 0.4 },
  "10 paired patients × 4": { classSizes: [5, 5], replicateCounts: [4], correlation: 0.6, isPaired: true },
  "Survival, 12 patients × 6": { classSizes: [6, 6], isSurvival: true },
  "Survival, 40 patients × 1 to 8": { classSizes: [20, 20], replicateCounts: [1, 2, 8], isSurvival: true },
};

await printTable(
  "coverage",
  ["AUC or C-index", "Adjusted ratio", "Difference from a reference", "Hazards pass as proportional"],
  DESIGNS,
  (design) => async (seed) => {
    const outcome = design.isSurvival ? { time: "time", event: "event", eventValues: ["1"] } : { classColumn: "class" };
    const choices = {
      ...outcome,
      tables: ["expression.tsv"],
      genesIn: "columns",
      covariates: design.classSizes[0] > 5 ? ["age"] : [],
    };
    const study = studyOf(assemble(await engine.read(toInputFiles(generateNoise(design, seed))), choices), choices);
    const settings = settingsOf({ transform: "none" });
    const preparedStudy = await engine.prepare(study, settings);
    const metrics = [[], [], [], []];
    for (let gene = 0; gene < GENE_COUNT; gene++) {
      const marker = { up: [`G${gene}`], reference: `G${(gene + 1) % GENE_COUNT}` };
      const { evaluation, comparison } = await testMarker(engine, preparedStudy, marker, settings);
      const { terms, proportionalHazardsP } = evaluation.regression;
      const results = [
        isCovered(evaluation.estimate, 0.5),
        isCovered(terms[0].ratio, 1),
        isCovered(comparison.difference, 0),
        proportionalHazardsP === undefined ? undefined : proportionalHazardsP > 0.05,
      ];
      for (const [i, result] of results.entries()) if (result !== undefined) metrics[i].push(result);
    }
    return metrics;
  },
);
engine.close();

/** Returns the CPU seconds and the elapsed seconds of the command line with `args`. */
function timeCommand(args) {
  const cli = join(import.meta.dirname, "../../dist/node/cli.js");
  const script = 'TIMEFORMAT="%U %S %R"; { time "$@" > /dev/null; } 2>&1';
  const output = execFileSync("bash", ["-c", script, "bash", process.execPath, cli, ...args], { encoding: "utf8" });
  const [user, system, elapsed] = output.split(" ").map(Number);
  return { cpu: user + system, elapsed };
}

if (process.argv[3] !== "coverage") {
  console.log("\n| 20,000 × 500 | Clock | `inspect` | `evaluate` | Ratio |\n|---|---|---|---|---|");
  for (const shape of ["20000x500-counts", "20000x500-survival"]) {
    const directory = mkdtempSync(join(tmpdir(), "monogene-bench-"));
    execFileSync(process.execPath, [join(import.meta.dirname, "make-study.js"), shape, directory]);
    const rounds = Array.from({ length: TIMING_ROUND_COUNT }, () => [
      timeCommand(["inspect", directory]),
      timeCommand(["evaluate", directory, "--up", "G1,G2,G3,G4,G5", "--down", "G6,G7,G8,G9,G10"]),
    ]);
    rmSync(directory, { recursive: true });
    for (const clock of ["cpu", "elapsed"]) {
      const [reading, evaluating] = [0, 1].map((i) => Math.min(...rounds.map((round) => round[i][clock])));
      const cells = [reading, evaluating].map((seconds) => `${seconds.toFixed(2)} s`);
      console.log(`| ${shape} | ${clock} | ${cells.join(" | ")} | ${(evaluating / reading).toFixed(2)} |`);
    }
  }
}
