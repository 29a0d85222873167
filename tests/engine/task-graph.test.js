import { expect, onTestFinished, test, vi } from "vitest";
import { version } from "../../package.json";
import { ActivityTracker } from "../../web/engine/activity.ts";
import { analyse } from "../../web/engine/analysis/analyse.ts";
import { TaskGraph } from "../../web/engine/analysis/task-graph.ts";
import { generateCohort, generateFiles } from "../synthetic-data.js";
import { analyseFiles, prepareFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const FILES = generateFiles({ geneCount: 40 });
const FULL_SETTINGS = {
  methods: ["sgc-t", "dlda:top=5"],
  validation: ["loocv", "kfold"],
  folds: 5,
  repeats: 2,
  permutations: 39,
  curves: ["dlda"],
  seed: 7,
};
/** Valid options that no training set of `FILES` is large enough for. */
const FAILING_METHOD_KEY = "sgc-t:cut=sensitivity:target=0.99";

const createGraph = (signal) => new TaskGraph({}, new ActivityTracker([], 1, signal, () => {}));
const createTask = (run) => ({ describe: () => "the same label", run: vi.fn(run) });

/** Returns a spy on the jobs that are requested from `dataset` during the test. */
function spyOnJobs(dataset) {
  const spy = vi.spyOn(dataset, "run");
  onTestFinished(() => spy.mockRestore());
  return spy;
}

test("a task runs once for each distinct input, whatever its label", async () => {
  const graph = createGraph();
  const [doubleTask, negateTask] = [createTask(async (_, { x }) => 2 * x), createTask(async (_, { x }) => -x)];
  const outputs = await Promise.all([
    ...[1, 1, 2].map((x) => graph.request(doubleTask, { x }, 0)),
    graph.request(negateTask, { x: 1 }, 0),
  ]);
  expect(outputs).toEqual([2, 2, 4, -1]);
  expect(await graph.request(doubleTask, { x: 2 }, 0)).toBe(4);
  expect(doubleTask.run).toHaveBeenCalledTimes(2);
});

test("a failed task is recorded once, and a cancelled task is not recorded", async () => {
  const abortController = new AbortController();
  const graph = createGraph(abortController.signal);
  const task = createTask(() => Promise.reject(new Error("task error")));
  expect([await graph.request(task, 1, 0), await graph.request(task, 1, 0)]).toEqual([undefined, undefined]);
  abortController.abort();
  await graph.request(task, 2, 0);
  expect(graph.records).toEqual([{ task, input: 1, error: expect.stringContaining("task error") }]);
});

test("a snapshot never changes, and shares its tasks' outputs with later snapshots", async () => {
  const { prepared, settings } = await prepareFiles(engine, FILES, FULL_SETTINGS);
  const jsonBySnapshot = new Map();
  const onProgress = ({ results }) => {
    if (!jsonBySnapshot.has(results)) jsonBySnapshot.set(results, JSON.stringify(results));
  };
  const results = await analyse(engine, prepared, settings, { onProgress });
  const snapshots = [...jsonBySnapshot.keys()];
  expect(snapshots[0].methods[0].validations).toEqual({});
  expect(snapshots.at(-1)).toBe(results);
  for (const [snapshot, json] of jsonBySnapshot) expect(JSON.stringify(snapshot)).toBe(json);
  expect(new Set(snapshots.flatMap(({ methods }) => methods[0].rule ?? [])).size).toBe(1);
});

test("a failing method keeps its error, and another rule of the same statistic becomes primary", async () => {
  const methods = [FAILING_METHOD_KEY, "sgc-t", "sgc-w", "dlda:top=5"];
  const { results } = await analyseFiles(engine, FILES, { ...FULL_SETTINGS, methods });
  const [failedMethod, ...otherMethods] = results.methods;
  expect(failedMethod).toMatchObject({ error: expect.stringMatching(/99%/), validations: {} });
  for (const method of otherMethods) expect(method).toMatchObject({ error: undefined, rule: expect.anything() });
  expect(results.primaryMethodKey).toBe(["sgc-t", "sgc-w"][results.test.bestStatisticIndex]);
  expect(results).toMatchObject({ failures: [], comparison: { comparators: ["dlda:top=5"] } });
});

test("a malformed method key rejects before any job starts", async () => {
  const { prepared, settings } = await prepareFiles(engine, FILES, { methods: ["sgc-t", "svm:cost"] });
  const spy = spyOnJobs(prepared.dataset);
  await expect(analyse(engine, prepared, settings)).rejects.toThrow(/name=value/);
  expect(spy).not.toHaveBeenCalled();
});

test("aborting rejects, and reports no further progress", async () => {
  const { prepared, settings } = await prepareFiles(engine, FILES, { ...FULL_SETTINGS, seed: 8 });
  const abortController = new AbortController();
  const onProgress = vi.fn(() => abortController.abort());
  const analysis = analyse(engine, prepared, settings, { signal: abortController.signal, onProgress });
  await expect(analysis).rejects.toMatchObject({ name: "AbortError" });
  expect(onProgress).toHaveBeenCalledTimes(1);
});

test("the first result does not wait for the gene test to release the only worker", async () => {
  // On noise the folds select different genes, so their profiles are a different job from the final rule's.
  const files = generateFiles({ geneCount: 40, informativeGeneCount: 0 });
  const { prepared, settings } = await prepareFiles(engine, files, {
    validation: ["loocv", "kfold"],
    permutations: 39,
  });
  const snapshots = [];
  await analyse(engine, prepared, settings, { onProgress: ({ results }) => snapshots.push(results) });
  const firstResults = snapshots.find(({ methods }) => methods[0].rule);
  const { digits, fits } = firstResults.methods[0].validations.loocv;
  expect(new Set(fits.flatMap(({ genes }) => genes)).size).toBeGreaterThan(1);
  expect(digits).toBeGreaterThan(0);
  expect(firstResults.test).toBeUndefined();
});

test("each kind of result records its provenance", async () => {
  const { results } = await analyseFiles(engine, FILES, FULL_SETTINGS);
  const [rule, comparator] = results.methods;
  const common = { version, seed: 7, sampleCount: 20, groupCount: 20 };
  const method = { id: "sgc-t", options: {} };
  const loocv = { kind: "loocv", repeatCount: 1, splitCount: 20 };
  const kfold = { kind: "kfold", repeatCount: 2, splitCount: 10 };
  const fallbacks = { emptySelectionCount: 0, defaultPredictionCount: 0 };
  for (const [result, expected] of [
    [rule.rule, { procedure: "fit", method, fallbacks }],
    [rule.validations.loocv, { procedure: "validation", method, scheme: loocv, fallbacks }],
    [
      comparator.validations.kfold,
      { procedure: "validation", method: { id: "dlda", options: { top: 5 } }, scheme: kfold, fallbacks },
    ],
    [rule.permutation, { procedure: "permutation-test", method, scheme: loocv, permutationCount: 39 }],
    [results.test, { procedure: "gene-test", method, permutationCount: 39 }],
    [results.comparison, { procedure: "comparison", scheme: kfold }],
    [results.curves[0], { procedure: "gene-curve", method: { id: "dlda", options: {} }, scheme: kfold }],
  ])
    expect(result.provenance).toEqual({ ...common, ...expected });
});

test("provenance lists the candidates of a selecting method, and covers class pairs and markers", async () => {
  const files = generateFiles({ geneCount: 40, classSizes: [10, 10, 10] });
  const { results } = await analyseFiles(engine, files, { methods: ["sgc-t", "dlda", "best"], permutations: 99 });
  expect(results.methods[2].rule.provenance.method.candidateKeys).toEqual(["sgc-t", "dlda"]);
  expect(results.pairs.map(({ provenance }) => provenance.procedure)).toEqual(Array(3).fill("contrast-test"));
  expect(results.markers[0].provenance).toMatchObject({ procedure: "validation", scheme: { kind: "loocv" } });
});

test("provenance counts the fits whose filter selected no gene", async () => {
  const files = generateFiles({ geneCount: 40, informativeGeneCount: 0 });
  const { results } = await analyseFiles(engine, files, { methods: ["dlda:alpha=0.000001"] });
  expect(results.methods[0].validations.loocv.provenance.fallbacks.emptySelectionCount).toBe(20);
});

test("the added value's provenance names a regression, and omits samples only if its test ran", async () => {
  const files = generateFiles({ geneCount: 30, patientCount: 50, missingStageFraction: 0.1 }, generateCohort);
  const computeAddedValue = async (permutations) => {
    const settings = { choices: { covariates: ["stage"] }, methods: ["sgc-logrank"], repeats: 1, permutations };
    return (await analyseFiles(engine, files, settings)).results.addedValue;
  };
  const { test: addedValueTest, provenance } = await computeAddedValue(39);
  expect(provenance).toMatchObject({ procedure: "added-value", method: { id: "regression" }, permutationCount: 39 });
  expect(addedValueTest.sampleCount).toBeLessThan(50);
  expect(provenance.omittedSampleIndices).toHaveLength(50 - addedValueTest.sampleCount);
  expect((await computeAddedValue(0)).provenance.omittedSampleIndices).toBeUndefined();
});
