// Helpers of the engine and command-line tests.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, onTestFinished } from "vitest";
import { createNodePlatform } from "../../dist/node/index.js";
import { analyse } from "../../web/engine/analysis/analyse.ts";
import { Engine } from "../../web/engine/engine.ts";
import { settingsOf } from "../../web/engine/settings.ts";
import { assemble } from "../../web/import/assemble/assemble.ts";
import { studyOf } from "../../web/import/setup/study.ts";
import { toInputFiles } from "../synthetic-data.js";

export const CLI = join(import.meta.dirname, "../../dist/node/cli.js");
export const FIXTURES = join(import.meta.dirname, "fixtures");
export const FAST_SETTINGS = { methods: ["sgc-t"], validation: ["loocv"], permutations: 0, bootstraps: 0, curves: [] };

/** Starts an engine that is closed after the test file. `wrapPlatform` may replace parts of the Node platform. */
export async function startSharedEngine(workerCount = 1, wrapPlatform = (platform) => platform) {
  const engine = await Engine.start(wrapPlatform(await createNodePlatform()), workerCount);
  afterAll(() => engine.close());
  return engine;
}

/** Reads `files` (contents by name) and prepares the study. Other options override `FAST_SETTINGS`. */
export async function prepareFiles(engine, files, { choices = {}, reading = {}, ...settingOverrides } = {}) {
  const settings = settingsOf({ ...FAST_SETTINGS, ...settingOverrides });
  const study = studyOf(assemble(await engine.read(toInputFiles(files), reading), choices), choices);
  return { study, settings, prepared: await engine.prepare(study, settings), request: { reading, choices, settings } };
}

/** Like `prepareFiles`, but also runs the analysis and returns its `results`. */
export async function analyseFiles(engine, files, options) {
  const preparation = await prepareFiles(engine, files, options);
  return { ...preparation, results: await analyse(engine, preparation.prepared, preparation.settings) };
}

/**
 * Creates a temporary directory that holds `files` (contents by name) and is deleted after the test. The returned
 * functions work relative to it.
 */
export function createTestDirectory(files = {}) {
  const directory = mkdtempSync(join(tmpdir(), "monogene-test-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const resolvePath = (name) => join(directory, name);
  for (const [name, contents] of Object.entries(files)) writeFileSync(resolvePath(name), contents);
  return {
    directory,
    resolvePath,
    readText: (name) => readFileSync(resolvePath(name), "utf8"),
    runCli: (...args) => spawnCli(directory, args),
  };
}

/** Runs the built command line in `cwd`. Strings in `args` are split at spaces; arrays are passed verbatim. */
export function spawnCli(cwd, args) {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [CLI, ...args.flatMap((arg) => (Array.isArray(arg) ? arg : arg.split(" ")))],
    { cwd, encoding: "utf8", maxBuffer: 2 ** 28 },
  );
  return { status, stdout, stderr, json: () => JSON.parse(stdout) };
}

/** Serialises `value` as JSON without the durations, which differ between runs. */
export const serialiseWithoutTimings = (value) =>
  JSON.stringify(value, (key, item) => (/seconds/i.test(key) ? undefined : item));
