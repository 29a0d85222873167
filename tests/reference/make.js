// Regenerates the fixtures. It needs Java, Weka, and R with the packages that the scripts load.
import { join } from "node:path";
import { runCommand } from "../../wasm/toolchain/commands.js";
import { ensureEnvironment } from "../../wasm/toolchain/environments.js";

const resolveScript = (name) => join(import.meta.dirname, name);
const resolvePeerProgram = (name) => join(ensureEnvironment("peers"), "bin", name);

for (const name of [
  "studies.R",
  "r.R",
  "weka.R",
  "preprocessing.R",
  "survival.R",
  "strata.R",
  "marker.R",
  "r-objects.R",
])
  runCommand("Rscript", [resolveScript(name)]);
runCommand(resolvePeerProgram("Rscript"), [resolveScript("pamr.R")]);
runCommand(resolvePeerProgram("python"), [resolveScript("scikit_learn.py")]);
