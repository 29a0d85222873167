// Measures how each job's CPU time and peak memory grow with ten times the genes, the samples or a count of its own.
//   node tests/bench/growth.js [--only PATTERN] [--genes COUNT] [--samples COUNT] [--timeout SECONDS]
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { measureCommand } from "./resource-usage.js";
import { ensureShape } from "./shapes.js";
import { CLI } from "./studies.js";

const { values: options } = parseArgs({
  options: {
    only: { type: "string", default: "" },
    genes: { type: "string", default: "2000" },
    samples: { type: "string", default: "400" },
    /** The seconds after which a run is killed. */
    timeout: { type: "string", default: "120" },
    /** The directory that caches the generated studies. */
    studies: { type: "string", default: "build/bench-studies" },
  },
});
const GROWTH_FACTOR = 10;
/** Allows for the logarithmic factor of sorting. */
const MAX_RATIO = 15;
const ONE_RULE = ["--methods", "sgc-t", "--permutations", 0, "--bootstraps", 0, "--validation", "kfold"];
const outputDirectory = mkdtempSync(join(tmpdir(), "monogene-bench-"));
const toOutputPath = (name) => join(outputDirectory, name);

/** The flags of a signature of `geneCount` genes, half of them up and half down. */
function listSignatureFlags(geneCount) {
  const genes = Array.from({ length: geneCount }, (_, i) => `G${i + 1}`);
  return ["--up", genes.slice(0, geneCount / 2).join(), "--down", genes.slice(geneCount / 2).join()];
}

/** Saves the model of `method` that is fitted to `study`, and returns its path. */
function saveModel(study, method) {
  const flags = ["--methods", method, "--validation", "split2", "--repeats", 1, "--permutations", 0, "--bootstraps", 0];
  measureCommand(CLI, ["run", study, ...flags, "--model", toOutputPath("model.json")], Number(options.timeout));
  return toOutputPath("model.json");
}

/** Saves `study` as an R data frame with samples in rows, and returns its path. */
function saveRObject(study) {
  const path = `${study}.rds`;
  const script = `paths <- commandArgs(TRUE); table <- data.table::fread(paths[1])
    values <- t(as.matrix(table, rownames = 1))
    saveRDS(data.frame(class = read.delim(paths[2])$class, values), paths[3])`;
  if (!existsSync(path))
    execFileSync("Rscript", ["-e", script, join(study, "expression.tsv.gz"), join(study, "labels.tsv"), path]);
  return path;
}

/**
 * `suffix` completes the study's shape, and `listArgs(study, count)` gives the command. `count`, if present, is the
 * job's third dimension, and replaces N in `suffix`.
 */
const JOBS = {
  "Default analysis": { listArgs: (study) => ["run", study] },
  "Default analysis, survival": { suffix: "-survival", listArgs: (study) => ["run", study, "--event", "os_event"] },
  "Default analysis, replicates": { suffix: "-2replicates", listArgs: (study) => ["run", study] },
  "Setup, by columns of the sheet": {
    suffix: "-Ncolumns",
    count: 50,
    listArgs: (study) => ["run", study, ...ONE_RULE],
  },
  "Joined cohorts, by their number": {
    suffix: "-Ncohorts",
    count: 3,
    listArgs: (study) => ["run", study, "--methods", "sgc-t,panel"],
  },
  "Evaluate one gene": { listArgs: (study) => ["evaluate", study, "--up", "G1", "--reference", "G2"] },
  "Evaluate a signature, by its genes": {
    count: 50,
    listArgs: (study, count) => ["evaluate", study, ...listSignatureFlags(count)],
  },
  "Evaluate with survival, covariates and groups": {
    suffix: "-survival-2replicates",
    listArgs: (study) => [
      "evaluate",
      study,
      "--event",
      "os_event",
      "--covariates",
      "stage,size",
      ...listSignatureFlags(10),
    ],
  },
  "Evaluate in cohorts, by their number": {
    suffix: "-Ncohorts",
    count: 3,
    listArgs: (study) => ["evaluate", study, ...listSignatureFlags(10)],
  },
  "Predict with a panel": { listArgs: (study) => ["predict", saveModel(study, "panel"), study] },
  "Predict with a forest": { listArgs: (study) => ["predict", saveModel(study, "rf"), study] },
  "Read an R data frame": { listArgs: (study) => ["inspect", saveRObject(study)] },
  "Report, export and save": {
    listArgs: (study) => [
      ...["run", study, ...ONE_RULE, "--report", toOutputPath("report.html")],
      ...["--export", toOutputPath("tables"), "--save", toOutputPath("analysis.monogene")],
    ],
  },
};

/** Measures `job` with each dimension that `factors` names multiplied by its value. */
async function measureJob({ suffix = "", count = 0, listArgs }, factors) {
  const [geneCount, sampleCount] = ["genes", "samples"].map((name) => options[name] * (factors[name] ?? 1));
  const scaledCount = count * (factors.count ?? 1);
  const study = await ensureShape(`${geneCount}x${sampleCount}${suffix.replace("N", scaledCount)}`, options.studies);
  return measureCommand(CLI, [...listArgs(study, scaledCount), "--workers", 1], Number(options.timeout));
}

function formatGrowth(usage, baseUsage) {
  if (!usage || !baseUsage) return `over ${options.timeout} s`;
  const ratios = ["cpuSeconds", "peakMegabytes"].map((key) => usage[key] / baseUsage[key]);
  return ratios.map((ratio) => `${ratio.toFixed(1)}${ratio > MAX_RATIO ? " (superlinear)" : ""}`).join(", ");
}

console.log(`Ratios of CPU time and of peak memory to those at ${options.genes} × ${options.samples}.\n`);
console.log("| Job | CPU time | Ten times the genes | The samples | Its own count |\n|---|---|---|---|---|");
try {
  for (const [name, job] of Object.entries(JOBS).filter(([name]) => name.match(options.only))) {
    const baseUsage = await measureJob(job, {});
    const cells = [name, baseUsage ? `${baseUsage.cpuSeconds.toFixed(1)} s` : "–"];
    for (const dimension of ["genes", "samples", "count"]) {
      const isApplicable = dimension !== "count" || job.count;
      cells.push(isApplicable ? formatGrowth(await measureJob(job, { [dimension]: GROWTH_FACTOR }), baseUsage) : "");
    }
    console.log(`| ${cells.join(" | ")} |`);
  }
} finally {
  rmSync(outputDirectory, { recursive: true });
}
