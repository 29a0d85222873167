// Checks all C++, tests included, with clang-format, the include order and clang-tidy.
// Usage: node wasm/toolchain/lint.js [--fix] [DIRECTORY...]
// --fix applies clang-format instead of checking it. Directories restrict the checks to the files below them.
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs, promisify } from "node:util";
import { exitWithError, runCommand } from "./commands.js";
import { ensureEnvironment, getCompilerVariables } from "./environments.js";
import { checkIncludeOrder } from "./include-order.js";

const BUILD_DIRECTORY = "build/lint";
const CORE_DIRECTORY = "wasm/core";

const getToolPath = (name) => join(ensureEnvironment("lint"), "bin", name);

/** Returns the translation unit of the source at `path`: the whole core, a fuzzer alone, or else its directory. */
function getUnitName(path) {
  if (path.startsWith(CORE_DIRECTORY)) return CORE_DIRECTORY;
  return path.endsWith("_fuzzer.cpp") ? path.replace(".cpp", "") : dirname(path);
}

/**
 * Precompiles the third-party headers.
 * @returns {string[]} The compiler flags for clang-tidy, which load that precompiled header.
 */
function prepareCompilerFlags() {
  const emscriptenFlags = execFileSync("em++", ["--cflags"], { env: getCompilerVariables(), encoding: "utf8" });
  const includeDirectory = join(ensureEnvironment("compiler"), "include");
  const flags = [
    ...emscriptenFlags.trim().split(" "),
    ...["-std=gnu++20", "-fexceptions", "-msimd128", "-Wunused", "-DEIGEN_DONT_VECTORIZE", '-DFIXTURES=""'],
    ...["-Iwasm/core", "-Itests/core", "-isystem", includeDirectory, "-isystem", join(includeDirectory, "eigen3")],
  ];
  const pchPath = join(BUILD_DIRECTORY, "precompiled.pch");
  const pchFlags = ["-w", "-fpch-instantiate-templates", "-x", "c++-header", "-o", pchPath];
  runCommand(getToolPath("clang"), [...flags, ...pchFlags, "wasm/toolchain/precompiled.hpp"]);
  return [...flags, "-include-pch", pchPath];
}

/**
 * Runs clang-tidy on sources as a single translation unit. They are concatenated instead of
 * included, because some checks examine only the main file.
 * @param {string[]} sourcePaths The .cpp files of the core, or of one other directory.
 * @param {string[]} compilerFlags
 * @returns {Promise<string[]>} The diagnostics, with their locations mapped back to the sources.
 */
async function runClangTidy(sourcePaths, compilerFlags) {
  const directory = dirname(sourcePaths[0]);
  const unitPath = join(BUILD_DIRECTORY, `${getUnitName(sourcePaths[0]).replaceAll("/", "-")}.cpp`);
  const lines = sourcePaths.flatMap((path) =>
    readFileSync(path, "utf8")
      .split("\n")
      .map((text, lineIndex) => ({ text, location: `${path}:${lineIndex + 1}` })),
  );
  writeFileSync(unitPath, lines.map(({ text }) => text).join("\n"));
  try {
    const args = ["--quiet", unitPath, "--", ...compilerFlags, `-iquote${directory}`];
    await promisify(execFile)(getToolPath("clang-tidy"), args, { maxBuffer: 2 ** 26 });
    return [];
  } catch ({ stdout, message }) {
    return (stdout || message)
      .replace(new RegExp(`^.*${unitPath}:(\\d+)`, "gm"), (_, lineNumber) => lines[lineNumber - 1].location)
      .split(/^(?=\S+:\d+:\d+: error)/m);
  }
}

const { values: options, positionals } = parseArgs({ options: { fix: { type: "boolean" } }, allowPositionals: true });
const paths = (positionals.length > 0 ? positionals : ["wasm", "tests"])
  .flatMap((directory) => readdirSync(directory, { recursive: true }).map((name) => join(directory, name)))
  .filter((path) => /\.[ch]pp$/.test(path))
  .sort();

runCommand(getToolPath("clang-format"), [...(options.fix ? ["-i"] : ["--dry-run", "--Werror"]), ...paths]);

// A set, because a diagnostic in a header is repeated for each translation unit that includes it.
const diagnostics = new Set(paths.flatMap(checkIncludeOrder));

mkdirSync(BUILD_DIRECTORY, { recursive: true });
const compilerFlags = prepareCompilerFlags();
const sourcePaths = paths.filter((path) => path.endsWith(".cpp"));
const pendingUnits = [...new Set(sourcePaths.map(getUnitName))]
  .map((unitName) => sourcePaths.filter((path) => getUnitName(path) === unitName))
  .sort((a, b) => b.length - a.length);

async function lintPendingUnits() {
  while (pendingUnits.length > 0)
    for (const diagnostic of await runClangTidy(pendingUnits.shift(), compilerFlags))
      diagnostics.add(diagnostic.trim());
}
await Promise.all(Array.from({ length: availableParallelism() }, lintPendingUnits));
if (diagnostics.size > 0) exitWithError([...diagnostics].join("\n"));
