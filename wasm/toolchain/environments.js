// Pinned conda-forge environments, installed on first use and shared by every checkout.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { exitWithError, runCommand } from "./commands.js";

const PACKAGES_BY_ENVIRONMENT = {
  compiler: [
    "emscripten=4.0.9",
    "clangxx=21.1.8",
    "cmake=4.4.4",
    "ninja=1.13.2",
    "eigen=5.0.1",
    "fast_float=8.1.0",
    "libboost-headers=1.91.0",
    "nlohmann_json=3.12.0",
    "gtest=1.18.0",
  ],
  // The emscripten package pins Binaryen 117, which cannot finish an optimised link.
  binaryen: ["binaryen=121"],
  lint: ["clang-tools=22.1.0", "clang=22.1.0"],
  peers: ["scikit-learn=1.9.1", "pandas", "r-pamr=1.57", "r-jsonlite", "r-matrixstats"],
};

/** Returns the first conda-compatible package manager that runs, or exits if there is none. */
function findPackageManager() {
  const candidates = [process.env.MAMBA_EXE, "micromamba", "mamba", process.env.CONDA_EXE, "conda"];
  return (
    candidates.find((name) => name && spawnSync(name, ["--version"]).status === 0) ??
    exitWithError("Monogene builds with micromamba, mamba or conda: install one from https://mamba.readthedocs.io")
  );
}

/**
 * Installs a conda environment unless it is already installed. Its directory name includes a hash of its pinned
 * versions, so checkouts with different pins do not conflict.
 * @param {keyof typeof PACKAGES_BY_ENVIRONMENT} name
 * @returns {string} The environment's prefix, the directory that holds `bin` and `include`.
 */
export function ensureEnvironment(name) {
  const packages = PACKAGES_BY_ENVIRONMENT[name];
  const toolchainDirectory = process.env.MONOGENE_TOOLCHAIN ?? join(homedir(), ".cache", "monogene");
  const packagesHash = createHash("sha256").update(packages.join()).digest("hex").slice(0, 8);
  const prefix = join(toolchainDirectory, `${name}-${packagesHash}`);
  const stampPath = join(prefix, ".complete");
  if (!existsSync(stampPath)) {
    const packageManager = findPackageManager();
    console.error(`Installing ${packages.join(", ")}`);
    rmSync(prefix, { recursive: true, force: true });
    runCommand(packageManager, [
      "create",
      "-qy",
      "-p",
      prefix,
      "--override-channels",
      "-c",
      "conda-forge",
      ...packages,
    ]);
    writeFileSync(stampPath, "");
  }
  return prefix;
}

/** @returns {NodeJS.ProcessEnv} The environment variables with which CMake, Ninja and the compilers run. */
export function getCompilerVariables() {
  return {
    ...process.env,
    PATH: join(ensureEnvironment("compiler"), "bin") + delimiter + process.env.PATH,
    EM_BINARYEN_ROOT: ensureEnvironment("binaryen"),
  };
}
