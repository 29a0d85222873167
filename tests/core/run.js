// Builds the core natively under sanitizers, then runs its GoogleTest suite and a short seeded run of each fuzzer.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { exitWithError, runCommand } from "../../wasm/toolchain/commands.js";

/** The tests differ greatly in duration, so many small shards keep the CPUs evenly loaded. */
const SHARDS_PER_CPU = 8;
/** Short allocation traces and a small quarantine save about a fifth of the run time. The environment overrides them. */
const ASAN_OPTIONS = "malloc_context_size=2:quarantine_size_mb=16";

/** Runs the GoogleTest suite in shards, one process per CPU, and exits if a test fails. */
async function runUnitTests() {
  const shardCount = SHARDS_PER_CPU * availableParallelism();
  const exitCodes = [];
  let shardIndex = 0;
  const runPendingShards = async () => {
    while (shardIndex < shardCount) {
      const env = { ASAN_OPTIONS, ...process.env, GTEST_TOTAL_SHARDS: shardCount, GTEST_SHARD_INDEX: shardIndex++ };
      const [exitCode] = await once(
        spawn("build/native/core-tests", ["--gtest_brief=1"], { env, stdio: "inherit" }),
        "exit",
      );
      exitCodes.push(exitCode);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, runPendingShards));
  if (exitCodes.some((exitCode) => exitCode !== 0)) exitWithError("build/native/core-tests failed.");
}

/**
 * Runs a fuzzer, starting from the checked-in seeds alone so that the run is reproducible.
 * @param {string} target The fuzzer's CMake target.
 * @param {string} seedDirectory The directory of its initial inputs.
 * @param {number | string} runCount How many inputs libFuzzer tries.
 */
function runFuzzer(target, seedDirectory, runCount) {
  const corpusDirectory = "build/native/corpus";
  rmSync(corpusDirectory, { recursive: true, force: true });
  mkdirSync(corpusDirectory);
  runCommand(`build/native/${target}`, [
    "-seed=1",
    `-runs=${runCount}`,
    "-verbosity=0",
    "-artifact_prefix=build/native/",
    corpusDirectory,
    seedDirectory,
  ]);
}

runCommand(process.execPath, ["wasm/toolchain/build.js", "native"]);
await runUnitTests();
const fuzzRunCount = process.env.MONOGENE_FUZZ_RUNS ?? 20000;
runFuzzer("scanner-fuzzer", "tests/core/fuzz/seeds", fuzzRunCount);
runFuzzer("rdata-fuzzer", "tests/core/fuzz/rdata-seeds", fuzzRunCount);
