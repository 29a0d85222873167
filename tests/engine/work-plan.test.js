// The plan of an analysis: which slow parts are omitted, the time limit, and the estimate of the remaining time.
import { expect, test } from "vitest";
import { formatError, formatResults } from "../../web/cli/print.ts";
import { ActivityTracker } from "../../web/engine/activity.ts";
import { analyse } from "../../web/engine/analysis/analyse.ts";
import { planAnalysis } from "../../web/engine/analysis/omissions.ts";
import { checkTimeLimit } from "../../web/engine/analysis/time-limit.ts";
import { listWork } from "../../web/engine/analysis/work-plan.ts";
import { ProgressClock } from "../../web/engine/progress-clock.ts";
import { adaptSettings, DEFAULT_CLASS_METHODS, settingsOf } from "../../web/engine/settings.ts";
import { resultsMapper } from "../../web/formats/results-map.ts";
import { runSummary } from "../../web/formats/run-json.ts";
import { groupFlagValues, parseRequest } from "../../web/request/from-flags.ts";
import { addMethod, includePart, removeMethod } from "../../web/request/method-list.ts";
import { applyFlags, toFlags } from "../../web/request/to-flags.ts";
import { generateCohort, generateFiles } from "../synthetic-data.js";
import { prepareFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();

/** Prepares a study of 20 genes that reports `geneCount`, since a plan reads only the shape. */
async function prepareShape(geneCount, options, generate, choices) {
  const { prepared } = await prepareFiles(engine, generateFiles({ geneCount: 20, ...options }, generate), { choices });
  const { study } = prepared;
  const genes = { ...study.assembly.genes, ids: Object.assign([...study.assembly.genes.ids], { length: geneCount }) };
  return { ...prepared, study: { ...study, assembly: { ...study.assembly, genes } } };
}

const METHYLATION = await prepareShape(450_000, { classSizes: [50, 50] });
const EXPRESSION = await prepareShape(12_600, { classSizes: [50, 50] });
const SURVIVAL = await prepareShape(30_000, { patientCount: 60 }, generateCohort, { event: "os_event" });

function parseSettings(flags) {
  const pairs = [...flags.matchAll(/--(\S+) (\S+)/g)].map(([, flag, value]) => [flag, value]);
  return parseRequest(groupFlagValues(pairs)).settings;
}
const listOmittedIds = (prepared, settings) =>
  planAnalysis(engine, prepared, settings).omittedParts.map(({ id }) => id);

function findTimeLimitError(prepared, flags) {
  const context = planAnalysis(engine, prepared, parseSettings(flags));
  try {
    checkTimeLimit(context, listWork(context));
  } catch (error) {
    return error;
  }
}

test("the default analysis omits only what is slow for the shape", () => {
  expect(listOmittedIds(EXPRESSION, settingsOf())).toEqual([]);
  expect(listOmittedIds(METHYLATION, settingsOf())).toContain("tsp");
  expect(listOmittedIds(SURVIVAL, settingsOf())).toEqual(["lasso-cox"]);
});

test.each([
  [Array(20).fill(7), true],
  [[50, 30, 20, 20, 15, 11, 4], true],
  [Array(4).fill(37), false],
])("with class sizes %j, omitting the pair search is %s", async (classSizes, isOmitted) => {
  const prepared = await prepareShape(10_000, { classSizes });
  expect(listOmittedIds(prepared, settingsOf()).includes("tsp")).toBe(isOmitted);
});

test("the methods that the verdict rests on are never omitted", async () => {
  const largeStudy = await prepareShape(60_000, { classSizes: Array(12).fill(50) });
  const { methodKeys } = planAnalysis(engine, largeStudy, settingsOf());
  expect(methodKeys).toEqual(expect.arrayContaining(["sgc-t", "sgc-w", "panel"]));
  expect(methodKeys.length).toBeLessThan(DEFAULT_CLASS_METHODS.length);
});

test.each([
  "--methods sgc-t,tsp",
  `--methods ${DEFAULT_CLASS_METHODS}`,
  "--methods sgc-t,tsp --include-slow rule-tests",
  `--methods ${DEFAULT_CLASS_METHODS} --include-slow rule-tests`,
  "--include-slow tsp",
  "--include-slow all",
  "--bootstrapped tsp",
  "--curves tsp",
])("%s runs the pair search however slow it is", (flags) => {
  expect(planAnalysis(engine, METHYLATION, parseSettings(flags)).methodKeys).toContain("tsp");
});

test("a flag that applies to every method names none, and an unknown id is rejected", () => {
  expect(listOmittedIds(METHYLATION, parseSettings("--permutations 20"))).toContain("tsp");
  expect(() => listOmittedIds(METHYLATION, parseSettings("--include-slow forest"))).toThrow(/takes .*rf.*“forest”/);
});

test("adding or removing a method leaves the other omissions as they are", () => {
  const settings = settingsOf();
  const results = planAnalysis(engine, METHYLATION, settings);
  const listMethodKeys = (changes) => planAnalysis(engine, METHYLATION, { ...settings, ...changes }).methodKeys;
  expect(listMethodKeys(addMethod(settings, results, "nb"))).toEqual([...results.methodKeys, "nb"]);
  expect(listMethodKeys(removeMethod(settings, results, "panel"))).toEqual(results.methodKeys.slice(0, -1));
  expect(listMethodKeys(addMethod(settings, results, "tsp"))).toContain("tsp");
  expect(listMethodKeys(includePart(settings, "tsp"))).toContain("tsp");

  const request = { reading: {}, choices: {}, settings: { ...settings, ...addMethod(settings, results, "nb") } };
  const applyFlag = (flag, value) => applyFlags(request, new Map([[flag, [value]]])).settings;
  expect(listOmittedIds(METHYLATION, applyFlag("seed", "2"))).toContain("tsp");
  expect(listOmittedIds(METHYLATION, applyFlag("methods", "sgc-t,tsp"))).not.toContain("tsp");
});

test.each([
  ["", ["lasso-cox"]],
  ["--methods sgc-logrank,ccp-cox,lasso-cox", []],
])("the command line of the survival analysis “%s” reproduces its omissions", (flags, omittedIds) => {
  const settings = adaptSettings("survival", parseSettings(flags));
  const reparsedSettings = parseRequest(groupFlagValues(toFlags({ reading: {}, choices: {}, settings }))).settings;
  expect([settings, reparsedSettings].map((item) => listOmittedIds(SURVIVAL, item))).toEqual([omittedIds, omittedIds]);
});

test("the command line of a survival analysis names no method for classes", () => {
  const settings = adaptSettings("survival", parseSettings("--permutations 20 --bootstraps 5"));
  const flags = toFlags({ reading: {}, choices: {}, settings });
  expect(String(flags)).not.toContain("sgc-t");
  expect(adaptSettings("survival", parseRequest(groupFlagValues(flags)).settings)).toEqual(settings);
});

test("an omission is printed with its flag, listed in the JSON and stored", async () => {
  const results = await analyse(engine, METHYLATION, settingsOf({ permutations: 0, bootstraps: 0, repeats: 1 }));
  const { study } = METHYLATION;
  expect(formatResults(results, study)).toMatch(/left out .*: TSP \(about \d min\)\..*\n.*--include-slow tsp\./);
  const { methods, omitted } = runSummary(results, study);
  expect(omitted).toEqual([{ id: "tsp", name: "TSP", estimatedSeconds: expect.any(Number) }]);
  expect(methods.map(({ id }) => id)).toEqual(DEFAULT_CLASS_METHODS.filter((id) => id !== "tsp"));
  expect(resultsMapper.decode(resultsMapper.encode(results)).omittedParts).toEqual(results.omittedParts);
});

test.each([
  ["--methods lasso --permutations 100000", /permutation test of Lasso/],
  ["--methods lasso,tree:top=all,ann:top=all --bootstraps 4000", /by .*bootstrap/],
  ["--methods sgc-t,tree:top=all,ann:top=all --validation kfold --repeats 100 --folds 50", /by 100 × 50-fold/],
  ["--methods best,tree:top=all --permutations 1000", /permutation test of/],
  [
    "--methods sgc-t,sgc-w,rf --validation kfold --repeats 1000 --folds 20 --include-slow all",
    /permutation test of SGC/,
  ],
])("%s exceeds the time limit, and each suggested flag is accepted", (flags, longestPart) => {
  const [message, ...suggestions] = formatError(findTimeLimitError(EXPRESSION, flags)).split("\n");
  expect(message).toMatch(/would take about [\d.,]+ hours/);
  expect(message).toMatch(longestPart);
  expect(suggestions.length).toBeGreaterThan(0);
  for (const suggestion of suggestions) {
    const retainedFlags = flags.replace(/(--\S+) \S+/g, (text, flag) => (suggestion.includes(`${flag} `) ? "" : text));
    expect(findTimeLimitError(EXPRESSION, `${retainedFlags} ${suggestion}`)).toBeUndefined();
  }
});

test("the limit applies to the sum of the parts", async () => {
  const formatFlags = (keys) => `--methods ${keys} --permutations 100`;
  expect(findTimeLimitError(EXPRESSION, formatFlags("pam"))).toBeUndefined();
  const keys = Array.from({ length: 40 }, (_, i) => `pam:threshold=${i}`);
  await expect(analyse(engine, EXPRESSION, parseSettings(formatFlags(keys)))).rejects.toThrow(/limit is one hour/);
});

test("the remaining time covers unrequested work, at the measured speed of its method", async () => {
  let time = 0;
  const work = [
    { key: "validation", group: "lasso", seconds: 10 },
    { key: "permutations", group: "lasso", seconds: 1000 },
  ];
  const tracker = new ActivityTracker(
    work,
    2,
    undefined,
    () => {},
    () => time,
  );
  expect(tracker.estimateProgress()).toEqual({ fraction: 0, secondsLeft: 505 });
  await tracker.track({ label: "", workKey: "validation", priority: 0 }, async ({ onJobState, onProgress }) => {
    onJobState("queued");
    onJobState("started");
    time = 15;
    // Half in 15 s is three times as slow as estimated.
    onProgress(0.5);
    expect(tracker.estimateProgress().secondsLeft / ((15 + 3000) / 2)).toBeCloseTo(1, 1);
  });
  tracker.cancelGroup("lasso");
  expect(tracker.estimateProgress()).toEqual({ fraction: 1, secondsLeft: 0 });
});

test("a phase that takes no time does not count as progress", () => {
  const clock = new ProgressClock(0);
  expect(clock.convertFraction(0.5, 0)).toBeUndefined();
  expect(clock.convertFraction(0.55, 10)).toBeCloseTo(0.1);
  expect(clock.convertFraction(0.9, 80)).toBeCloseTo(0.8);
});
