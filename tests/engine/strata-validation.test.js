// Validation of a study with strata, from the files to `--json`. tests/core/strata_test.cpp holds the statistics to R.
import { expect, test } from "vitest";
import { resultsMapper } from "../../web/formats/results-map.ts";
import { runSummary } from "../../web/formats/run-json.ts";
import { generateBatchedFiles } from "../batched-study.js";
import { analyseFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const THREE_BATCHES = [
  [14, 6],
  [6, 14],
  [10, 10],
];

async function analyseBatches(design, settings, editSheet = (sheet) => sheet) {
  const files = generateBatchedFiles({ batches: THREE_BATCHES, geneCount: 40, effectSize: 2, ...design });
  const { study, results } = await analyseFiles(
    engine,
    { ...files, "labels.tsv": editSheet(files["labels.tsv"]) },
    { choices: { strata: "batch" }, validation: undefined, repeats: 2, ...settings },
  );
  return { results, method: runSummary(results, study).methods[0] };
}

test("from three strata on, each is left out in turn and has its own figures", async () => {
  const { results, method } = await analyseBatches();
  expect(results.schemes).toEqual(["cohort", "kfold"]);
  expect(method).toMatchObject({ validation: "leave-one-batch-out", total: 60, auc: method.pooled.auc.value });
  expect(method.cohorts).toMatchObject(["B1", "B2", "B3"].map((cohort) => ({ cohort, samples: 20, genes: ["G1"] })));
  expect(method.pooled.auc.low).toBeGreaterThan(0.6);
  expect(method.pooled.auc.iSquared).toBeTypeOf("number");
  const [restoredMethod] = resultsMapper.decode(resultsMapper.encode(results)).methods;
  expect(restoredMethod.validations.cohort.stratified).toEqual(results.methods[0].validations.cohort.stratified);
});

test("two strata get their figures from repeated k-fold, and a requested scheme is kept", async () => {
  const { method } = await analyseBatches({ batches: THREE_BATCHES.slice(0, 2) });
  expect(method).toMatchObject({ validation: "leave-one-out", cohortValidation: "2 × 10-fold" });
  expect(method.cohorts.map(({ aucInterval }) => aucInterval.low > 0.4)).toEqual([true, true]);
  const { results } = await analyseBatches({}, { validation: ["loocv", "kfold"] });
  expect(results.schemes).toEqual(["loocv", "kfold"]);
});

test("survival has a hazard ratio in each stratum, and the pooled one is the method's", async () => {
  const batches = [0.5, 1, 2].map((hazard) => [40, hazard]);
  const { method } = await analyseBatches({ batches, isSurvival: true, effectSize: 1 }, { methods: ["sgc-logrank"] });
  expect(method.cohorts.map(({ hazardRatio }) => hazardRatio > 1)).toEqual([true, true, true]);
  expect(method).toMatchObject({
    hazardRatio: method.pooled.hazardRatio.value,
    concordance: method.pooled.concordance.value,
  });
});

test("strata that are too small to weight are pooled without I²", async () => {
  const { method } = await analyseBatches({ batches: Array(10).fill([3, 3]) });
  expect(method.pooled.auc.iSquared).toBeNull();
  expect(method.pooled.auc.value).toBeCloseTo(method.cohorts.reduce((sum, { auc }) => sum + auc, 0) / 10);
});

test("a given split reports its test samples in each stratum", async () => {
  const addSplit = (sheet) =>
    sheet.replace(/^(sample|S(\d+))\t.*$/gm, (line, _, i) => `${line}\t${i ? ["train", "test"][i % 2] : "set"}`);
  const { method } = await analyseBatches({}, { validation: ["given"] }, addSplit);
  expect(method.cohorts.map(({ samples }) => samples)).toEqual([10, 10, 10]);
});

test.each([
  { normalise: "quantile" },
  { normalise: "housekeeping", housekeeping: ["G5", "G6", "G7"] },
  { mostVariable: 0.5, maxMissing: 0.1 },
  { preset: "paper", transform: "log2" },
  { methods: ["sgc:select=meta-analysis"] },
])("the true gene is found in every fold with %j", async (settings) => {
  const { method } = await analyseBatches({ effectSize: 3 }, settings);
  expect(method.stability).toEqual([{ gene: "G1", share: 1 }]);
});

test("leaving out cohorts needs strata", async () => {
  await expect(analyseBatches({}, { choices: { strata: "" }, validation: ["cohort"] })).rejects.toThrow(
    "needs at least two cohorts",
  );
});
