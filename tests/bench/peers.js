// Runs the peer programs, each on one thread.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureEnvironment } from "../../wasm/toolchain/environments.js";

const resolvePeerScript = (name) => join(import.meta.dirname, "peers", name);
const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...inheritedVariables } = process.env;
const env = { ...inheritedVariables, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };
const WEKA_JAR = process.env.WEKA_JAR ?? "/usr/share/java/weka.jar";
const EVALUATORS = {
  "chi-square": "ChiSquaredAttributeEval",
  "info-gain": "InfoGainAttributeEval",
  "symmetric-uncertainty": "SymmetricalUncertAttributeEval",
  "relief-f": "ReliefFAttributeEval",
};
const R_PACKAGES = {
  t: "genefilter",
  "moderated-t": "limma",
  quantile: "limma",
  knn: "class",
  svm: "e1071",
  rf: "ranger",
  ann: "nnet",
  lasso: "glmnet",
  pam: "pamr",
  tsp: "tspair",
  ccp: "genefilter",
};

function runPeer(program, args) {
  const { status, stdout, stderr } = spawnSync(program, args, { env, encoding: "utf8" });
  if (status === 0) return JSON.parse(stdout.slice(stdout.lastIndexOf("{")));
  console.error(`  ${program} failed: ${stderr?.trim().split("\n").slice(-2).join(" ")}`);
}

function runPeerScript(program, script, job) {
  const file = join(job.directory, "job.json");
  const packages = [job.selector, job.classifier, job.normalise].flatMap((id) => R_PACKAGES[id] ?? []);
  writeFileSync(file, JSON.stringify({ ...job, packages }));
  return runPeer(program, [resolvePeerScript(script), file]);
}

const hasTspair = () => spawnSync("Rscript", ["-e", "library(tspair)"]).status === 0;

/** Times one top-scoring-pair fit in all_pairs.cpp, and extrapolates to leave-one-out. */
function timeCompiledLoop(job) {
  const program = join(job.directory, "all_pairs");
  if (!existsSync(program)) execFileSync("c++", ["-O2", "-o", program, resolvePeerScript("all_pairs.cpp")]);
  const { seconds } = runPeer(program, [job.matrix, job.geneCount, job.classLabels.join("")]);
  return { seconds: seconds * job.sampleCount, timedFoldCount: 1, foldCount: job.sampleCount };
}

/** Runs a script of the directory peers with NumPy, and returns the object that it prints. */
export const runNumpyPeer = (script, ...args) =>
  runPeer(join(ensureEnvironment("peers"), "bin", "python"), [resolvePeerScript(script), ...args]);

/**
 * Each function times a job and returns `{ seconds, timedFoldCount, foldCount }`, or undefined if the program fails.
 * After `job.timeoutSeconds`, a peer stops and extrapolates `seconds` to all folds.
 */
export const PEERS = {
  R: (job) => runPeerScript("Rscript", "peers.R", job),
  "R, fold by fold": (job) => runPeerScript("Rscript", "survival.R", job),
  "R, one matrix product": (job) => runPeerScript("Rscript", "survival.R", { ...job, isVectorised: true }),
  "pROC, survival and metafor": (job) => runPeerScript("Rscript", "marker.R", job),
  pamr: (job) => runPeerScript(join(ensureEnvironment("peers"), "bin", "Rscript"), "peers.R", job),
  "scikit-learn": (job) => runPeerScript(join(ensureEnvironment("peers"), "bin", "python"), "peers.py", job),
  NumPy: (job) => runPeerScript(join(ensureEnvironment("peers"), "bin", "python"), "panel.py", job),
  Weka: (job) =>
    runPeer("java", [
      "-XX:+UseSerialGC",
      "-cp",
      WEKA_JAR,
      resolvePeerScript("WekaSelection.java"),
      job.matrix,
      job.geneCount,
      job.classLabels.join(""),
      EVALUATORS[job.selector],
      job.timeoutSeconds,
    ]),
  tspair: (job) => (hasTspair() ? PEERS.R(job) : { ...timeCompiledLoop(job), name: "a compiled loop" }),
};
