import { execSync, fork, spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { ensureEnvironment } from "../../wasm/toolchain/environments.js";
import { groupFlagValues, parseRequest } from "../../web/request/from-flags.ts";
import { toFlags } from "../../web/request/to-flags.ts";
import { generateFiles } from "../synthetic-data.js";
import { CLI, createTestDirectory, FIXTURES, serialiseWithoutTimings, spawnCli } from "./support.js";

const FILES = generateFiles();
const RUN_COMMAND = "run expression.tsv labels.tsv --methods sgc-t,tsp,dlda,tree";
const FAST_COMMAND = "run expression.tsv labels.tsv --methods sgc-t --permutations 0 --bootstraps 0";

test("the default output is readable", () => {
  const { stdout, status } = createTestDirectory(FILES).runCli("run expression.tsv labels.tsv");
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /Setup: 200 genes · .* · 20 samples[\s\S]*One gene, G\d, tells these classes apart[\s\S]*SGC-t, SGC-W and TGC-1: Predict classB if G\d [\s\S]*\nRF +\d+%/,
  );
});

test("the toolchain's newer Node gives the same result", () => {
  const { directory, runCli } = createTestDirectory(FILES);
  const args = [...FAST_COMMAND.split(" "), "--json"];
  const { stdout } = spawnSync(`${ensureEnvironment("compiler")}/bin/node`, [CLI, ...args], { cwd: directory });
  expect(serialiseWithoutTimings(JSON.parse(stdout))).toBe(serialiseWithoutTimings(runCli(args).json()));
});

test("an out-of-range setting reports its range", () => {
  const { runCli } = createTestDirectory(FILES);
  expect(runCli(RUN_COMMAND, "--permutations -1")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("from 0 to 100,000"),
  });
  expect(runCli(RUN_COMMAND, "--alpha 7")).toMatchObject({ status: 2, stderr: expect.stringContaining("from") });
});

test("the report's command line repeats the analysis, and it holds the inputs' hashes", () => {
  const { runCli, readText, directory } = createTestDirectory(FILES);
  const firstRun = runCli(RUN_COMMAND, "--seed 7 --top 5 --exclude S2 --report report.html --json").json();
  const report = readText("report.html");
  expect(report).toContain(createHash("sha256").update(FILES["labels.tsv"]).digest("hex"));
  const [, commandLine] = /<pre>monogene (.*?)<\/pre>/.exec(report);
  const repeatedRun = JSON.parse(execSync(`node ${CLI} ${commandLine} --json`, { cwd: directory }));
  // The command line states the choices that the first run inferred, so only the evidence and the notes differ.
  const serialiseWithoutPlan = (run) =>
    serialiseWithoutTimings({ ...run, data: { ...run.data, plan: undefined, notes: undefined, setup: undefined } });
  expect(serialiseWithoutPlan(repeatedRun)).toBe(serialiseWithoutPlan(firstRun));
});

test("a request survives a round trip through flags", () => {
  const flags = [
    ["methods", "sgc-w,svm:cost=3"],
    ["validation", "kfold,loocv"],
    ["permutations", "50"],
    ["permuted", "none"],
    ["bootstraps", "9"],
    ["curves", "knn"],
    ["classes", "a\\,b,c"],
    ["merge", "x=a,b"],
    ["group", "none"],
    ["welch"],
    ["top", "tune"],
    ["split", "set"],
    ["housekeeping", "G1"],
  ];
  fc.assert(
    fc.property(fc.subarray(flags), (flagSubset) => {
      const request = parseRequest(groupFlagValues(flagSubset));
      expect(parseRequest(groupFlagValues(toFlags(request)))).toEqual(request);
    }),
    { seed: 1 },
  );
});

test("a saved analysis reopens with identical results, and flags override its settings", () => {
  const { runCli } = createTestDirectory(FILES);
  const firstRun = runCli(RUN_COMMAND, "--save a.monogene --json").json();
  expect(runCli("run a.monogene --json").json()).toEqual(firstRun);
  expect(
    runCli("run a.monogene --methods knn --json")
      .json()
      .methods.map(({ id }) => id),
  ).toEqual(["knn"]);
});

test("the first analysis format still opens", () => {
  const { methods, verdict } = spawnCli(FIXTURES, ["run analysis-1.monogene --json"]).json();
  expect([methods.map(({ id }) => id), methods[0].correct, verdict.signal]).toEqual([
    ["sgc-t", "tsp", "dlda"],
    12,
    "real",
  ]);
});

test("predict writes predictions, and withholds them on another scale", () => {
  const shiftedTable = generateFiles({ seed: 2, formatCell: (x) => (x + 4).toFixed(3) })["expression.tsv"];
  const { runCli, readText } = createTestDirectory({
    ...FILES,
    "new.tsv": generateFiles({ seed: 2 })["expression.tsv"],
    "shifted.tsv": shiftedTable,
  });
  runCli(RUN_COMMAND, "--model model.json --model-of dlda");
  expect(runCli("predict model.json new.tsv labels.tsv --output calls.tsv --json").json()).toMatchObject({
    correct: 20,
    total: 20,
  });
  expect(readText("calls.tsv")).toMatch(
    /^sample\tcall\tstatus\ttruth\tscore\tprobability\ttraining\tscaling\tfailure\tcohort\nS1\tclassA\tcalled\tclassA\t/,
  );
  expect(runCli("predict model.json shifted.tsv")).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("another scale"),
  });
});

test("markup, formulas and control characters in names are escaped in every export", () => {
  const markup = "<img src=x onerror=alert(1)>";
  const { runCli, readText, resolvePath } = createTestDirectory({
    "expression.tsv": FILES["expression.tsv"].replace(/^G(\d)\t/gm, `=G$1${markup}\t`),
    "labels.tsv": FILES["labels.tsv"].replaceAll("classB", `@${markup}\x1b[2J`),
  });
  expect(runCli(RUN_COMMAND, "--report report.html --export out").stdout).not.toContain("\x1b");
  const names = readdirSync(resolvePath("out"));
  expect(names).toEqual(
    expect.arrayContaining(["accuracy.tsv", "calls.tsv", "folds.tsv", "ranking.tsv", "rule.R", "rule.py"]),
  );
  const markupTexts = [
    "report.html",
    ...names.filter((name) => name.endsWith(".svg")).map((name) => `out/${name}`),
  ].map(readText);
  expect(markupTexts.length).toBeGreaterThan(6);
  expect(markupTexts[1]).toContain("&lt;img");
  for (const text of markupTexts) expect(text.includes("<img") || text.includes("\x1b")).toBe(false);
  for (const name of names.filter((name) => name.endsWith(".tsv")))
    expect(readText(`out/${name}`)).not.toMatch(/(^|\t)"?[=@]|[^\P{Cc}\t\n]/mu);
});

test("an output that cannot be written, or that is an input, is rejected before the analysis", () => {
  const { runCli, readText } = createTestDirectory(FILES);
  expect(runCli(RUN_COMMAND, "--report nowhere/report.html")).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("cannot be written"),
  });
  expect(runCli(RUN_COMMAND, "--model ./labels.tsv").status).toBe(2);
  expect(readText("labels.tsv")).toBe(FILES["labels.tsv"]);
});

test("no output replaces an input that is in an input directory or has the name of an exported file", () => {
  const { runCli, readText } = createTestDirectory({
    "expression.tsv": FILES["expression.tsv"],
    "calls.tsv": FILES["labels.tsv"],
  });
  for (const output of ["--model calls.tsv", "--export ."]) {
    expect(runCli("run . --methods sgc-t", output)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("one of the inputs"),
    });
    expect(readText("calls.tsv")).toBe(FILES["labels.tsv"]);
  }
});

test("a closed stdout ends the process with status 0 and no message", async () => {
  const child = spawn(process.execPath, [CLI, ...RUN_COMMAND.split(" ")], {
    cwd: createTestDirectory(FILES).directory,
  });
  child.stdout.destroy();
  const stderrChunks = child.stderr.toArray();
  expect([(await once(child, "exit"))[0], await stderrChunks]).toEqual([0, []]);
});

test("an output is written through a symbolic link, even a dangling one", () => {
  const { runCli, readText, resolvePath } = createTestDirectory({ ...FILES, "existing.json": "previous" });
  for (const target of ["existing.json", "absent.json"]) {
    const link = `link-to-${target}`;
    symlinkSync(target, resolvePath(link));
    expect(runCli(FAST_COMMAND, `--model ${link}`)).toMatchObject({ status: 0 });
    expect(lstatSync(resolvePath(link)).isSymbolicLink()).toBe(true);
    expect(JSON.parse(readText(target))).toHaveProperty("classes");
  }
});

test("a symbolic link cannot make an output replace an input or another output", () => {
  const { runCli, readText, resolvePath } = createTestDirectory(FILES);
  symlinkSync("labels.tsv", resolvePath("to-input"));
  symlinkSync("model.json", resolvePath("to-output"));
  symlinkSync(".", resolvePath("to-directory"));
  for (const [flags, message] of [
    ["--model to-input", "one of the inputs"],
    ["--model model.json --report to-output", "two outputs"],
    ["--model model.json --report to-directory/model.json", "two outputs"],
  ])
    expect(runCli(FAST_COMMAND, flags)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(readText("labels.tsv")).toBe(FILES["labels.tsv"]);
});

test("a replaced output keeps its mode", () => {
  const { runCli, readText, resolvePath } = createTestDirectory({ ...FILES, "model.json": "previous" });
  chmodSync(resolvePath("model.json"), 0o600);
  runCli(FAST_COMMAND, "--model model.json");
  expect(JSON.parse(readText("model.json"))).toHaveProperty("classes");
  expect(statSync(resolvePath("model.json")).mode & 0o777).toBe(0o600);
});

test("--export creates missing parent directories", () => {
  const { runCli, resolvePath } = createTestDirectory(FILES);
  expect(runCli(FAST_COMMAND, "--export out/a/b")).toMatchObject({ status: 0 });
  expect(readdirSync(resolvePath("out/a/b"))).toContain("accuracy.tsv");
});

test("a short write fails and leaves the previous output", () => {
  const files = { ...FILES, "report.html": "previous" };
  const { directory, readText } = createTestDirectory(files);
  // With SIGXFSZ ignored, a limit on the file size truncates a write as a full disk does.
  const nodeArgs = ["--import", 'data:text/javascript,process.on("SIGXFSZ", () => {})', CLI];
  const args = [process.execPath, ...nodeArgs, ...FAST_COMMAND.split(" "), "--report", "report.html"];
  expect(
    spawnSync("sh", ["-c", 'ulimit -f 4; exec "$@"', "sh", ...args], { cwd: directory, encoding: "utf8" }),
  ).toMatchObject({ status: 2, stderr: expect.stringContaining("report.html cannot be written") });
  expect(readText("report.html")).toBe("previous");
  expect(readdirSync(directory).sort()).toEqual(Object.keys(files));
});

test.each([
  ["SIGHUP", 129],
  ["SIGINT", 130],
  ["SIGTERM", 143],
])("%s during a write leaves the previous output and no temporary file", async (signal, expectedStatus) => {
  const files = { ...FILES, "model.json": "previous" };
  const { directory, readText } = createTestDirectory(files);
  const child = fork(CLI, `${FAST_COMMAND} --model model.json`.split(" "), {
    cwd: directory,
    execArgv: ["--import", new URL("pause-before-fsync.js", import.meta.url).href],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  onTestFinished(() => child.kill("SIGKILL"));
  const exitEvent = once(child, "exit");
  expect((await Promise.race([once(child, "message"), exitEvent]))[0]).toBe("paused");
  const temporaryFiles = readdirSync(directory).filter((name) => !(name in files));
  expect(temporaryFiles.map((name) => JSON.parse(readText(name)).classes.length)).toEqual([2]);

  child.kill(signal);
  expect((await exitEvent)[0]).toBe(expectedStatus);
  expect(readText("model.json")).toBe("previous");
  expect(readdirSync(directory).sort()).toEqual(Object.keys(files));
});
