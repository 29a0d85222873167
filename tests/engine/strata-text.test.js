// What a result with cohorts or batches says: the verdict, the rule, the gene table, the exported tables and the report.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { computeReportData } from "../../web/engine/report-data.ts";
import { getPrimaryResult } from "../../web/engine/results.ts";
import { getUnits } from "../../web/engine/scales.ts";
import { describeConsistency, describePooledEstimate } from "../../web/export/cohort-text.ts";
import { buildRankingSheet } from "../../web/export/gene-tables.ts";
import { buildMethodsText } from "../../web/export/methods-text.ts";
import { AUC_METRIC } from "../../web/export/outcomes/classes-strata.ts";
import { formatCutoff } from "../../web/export/rule-text.ts";
import { buildStrataSheet } from "../../web/export/strata-results.ts";
import { SHEET_BUILDERS } from "../../web/export/tsv.ts";
import { buildVerdict } from "../../web/export/verdict.ts";
import { renderReport, renderReportPlots } from "../../web/views/report.tsx";
import { generateBatchedFiles } from "../batched-study.js";
import { createPageStateWithFiles } from "./page-state.js";
import { analyseFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();

test.each([
  [-0.0009995, "0"],
  [3e-5, "0.001"],
  [-0.0223, "−0.022"],
  [0.022 + 1e-10, "0.022"],
  [-0.3771, "−0.377"],
])("the standardised cutoff %d is printed as %s SD", (cutoff, expectedText) => {
  const units = getUnits({ transform: "none", normalise: "none", isStandardisedWithinStrata: true });
  expect(formatCutoff(cutoff, { units, digits: 3 })).toBe(`${expectedText} SD from the cohort's mean`);
});

describe("the sentence on whether a marker holds", () => {
  const toEstimate = ([value = null, low = null, high = null]) => ({ value, low, high });
  const createEstimates = (intervals, pooledInterval, heterogeneityP = 0.5) => ({
    kind: "cohort",
    metric: AUC_METRIC,
    rows: intervals.map((interval, i) => ({ name: `C${i + 1}`, estimate: toEstimate(interval) })),
    pooled: { estimate: toEstimate(pooledInterval), iSquared: 0.4, tauSquared: 0.1, heterogeneityP, weights: [] },
  });
  const [CONFIRMED, WIDE, NULL_RESULT, OPPOSITE] = [
    [0.9, 0.8, 0.95],
    [0.7, 0.3, 0.9],
    [0.5, 0.4, 0.6],
    [0.2, 0.1, 0.4],
  ];

  test.each([
    [[CONFIRMED, CONFIRMED], CONFIRMED, "X holds in both cohorts."],
    [
      [CONFIRMED, CONFIRMED, WIDE],
      CONFIRMED,
      "X holds in the 3 cohorts taken together, and in “C1” and “C2” separately. In “C3” the effect has the same direction, but is not significant.",
    ],
    [
      [CONFIRMED, NULL_RESULT, []],
      CONFIRMED,
      "X holds in the 2 cohorts with an estimate, taken together, and in “C1” by itself. In “C2” it does no better than chance. In “C3” the AUC cannot be estimated.",
    ],
    [
      [CONFIRMED, CONFIRMED, OPPOSITE],
      CONFIRMED,
      "X does not hold in every cohort: its direction is reversed in “C3”, and holds in “C1” and “C2”.",
    ],
    [
      [CONFIRMED, NULL_RESULT, NULL_RESULT],
      WIDE,
      "X is not shown to hold across the 3 cohorts: it is confirmed only in “C1”.",
    ],
    [
      [[1], [0.8], [0.4], [1]],
      CONFIRMED,
      "X holds in the 4 cohorts taken together. The effect has the same direction in 3 of them, but each is too small for a separate CI.",
    ],
    [
      Array(5).fill(WIDE),
      CONFIRMED,
      "X holds in the 5 cohorts taken together. The effect has the same direction in 5 of them, significantly in none, and in none is it significantly opposite.",
    ],
  ])("follows the intervals (%#)", (intervals, pooledInterval, expected) => {
    expect(describeConsistency("X", createEstimates(intervals, pooledInterval))).toBe(expected);
  });

  test("allows one opposite stratum among dozens, unless the strata are heterogeneous", () => {
    const intervals = [...Array(29).fill(WIDE), OPPOSITE];
    expect(describeConsistency("X", createEstimates(intervals, CONFIRMED))).toMatch(
      /taken together.*in 1 it is significantly opposite/,
    );
    const heterogeneous = createEstimates(intervals, CONFIRMED, 0.001);
    expect(describeConsistency("X", heterogeneous)).toMatch("does not hold in every cohort");
    expect(describePooledEstimate(heterogeneous)).toBe(
      "The pooled AUC is 0.90 (95% CI 0.80 to 0.95; I² = 40%), and the cohorts show significant heterogeneity.",
    );
  });
});

const THREE_COHORTS = {
  batchColumn: "cohort",
  batches: [
    [20, 20],
    [25, 15],
    [12, 12],
  ],
  geneCount: 30,
};

async function analyseBatches(studyOptions, { strata = studyOptions.batchColumn, ...settingOverrides } = {}) {
  const { prepared, results, settings, request } = await analyseFiles(engine, generateBatchedFiles(studyOptions), {
    choices: { strata },
    validation: undefined,
    permutations: 40,
    repeats: 2,
    ...settingOverrides,
  });
  const studyResults = { study: prepared.study, results };
  return {
    prepared,
    studyResults,
    verdict: buildVerdict(results, prepared.study),
    methodsText: buildMethodsText(engine, studyResults, settings).paragraphs.join(" "),
    computeReportInput: async () => {
      const reportData = await computeReportData(engine, prepared, settings, results);
      return { engine, studyResults, request, reportData, files: [] };
    },
  };
}

test("a marker of three cohorts is reported in each, in standard deviations", async () => {
  const { prepared, studyResults, verdict, methodsText, computeReportInput } = await analyseBatches({
    ...THREE_COHORTS,
    effectSize: 2.5,
  });
  expect(verdict.sentences[0]).toMatch("within each cohort");
  expect(verdict.sentences[1]).toMatch(
    /^G1 holds in all 3 cohorts\. The pooled AUC by leave-one-cohort-out is .*I² = /,
  );
  expect(methodsText).toMatch("stratified into 3 cohorts: “B1” (n = 40), “B2” (n = 40) and “B3” (n = 24)");
  expect(methodsText).toMatch(/standardisation preceded validation.*logit AUCs were pooled in a random-effects model/);
  expect(methodsText).not.toMatch("repeated without the held-out samples");

  const reportInput = await computeReportInput();
  expect(renderReport(reportInput)).toMatch(
    /SD from the cohort's mean<\/b>.*A new laboratory.*45% tumour, 38 to 50% by cohort/s,
  );
  const plotNames = renderReportPlots(reportInput).map(([name]) => name);
  expect(plotNames[0]).toBe("01-sgc-t-held-out-auc-in-each-cohort-by-leave-one-cohort-out");
  expect(plotNames.join()).toMatch("g1-effect-size-in-each-cohort");
  const rankingHeader = buildRankingSheet(prepared, reportInput.reportData.ranking).header;
  expect(rankingHeader).toContain("Gap in SD");
  expect(rankingHeader).not.toContain("Fold");

  const { stratified } = getPrimaryResult(studyResults.results).validations.cohort;
  const { header, rows } = buildStrataSheet(studyResults);
  const records = rows.map((row) => Object.fromEntries(header.map((field, i) => [field, row[i]])));
  expect(rows.every((row) => row.length === header.length)).toBe(true);
  expect(records[2]).toMatchObject({
    stratum: "B3",
    samples: 24,
    genes: "G1",
    auc: stratified.strata[2].discrimination.value,
  });
  expect(records[3]).toMatchObject({ row: "pooled", samples: 104, auc_i_squared: stratified.discrimination.iSquared });
  expect(SHEET_BUILDERS.folds(studyResults).rows[0]).toContain("SD from the cohort's mean");
});

test("a cohort in the opposite direction changes the headline", async () => {
  const batches = [
    [30, 30],
    [30, 30],
    [8, 8],
  ];
  const { verdict } = await analyseBatches({ ...THREE_COHORTS, batches, effectSize: [3, 3, -3] });
  expect(verdict.headline).toMatch(
    /^A gene differs between these classes, but the rule on G\d+ does not hold in every cohort$/,
  );
  expect(verdict.sentences[1]).toMatch("reversed in “B3”");
});

test("a gene of one cohort is not credited with the figures of other genes", async () => {
  const batches = [
    [40, 40],
    [10, 10],
    [10, 10],
  ];
  const { verdict } = await analyseBatches({ ...THREE_COHORTS, batches, effectSize: [3, 0, 0] });
  expect(verdict.headline).toMatch("is not shown to hold in every cohort");
  expect(verdict.sentences[1]).toMatch(/^The one-gene rule .*The folds selected G1 \(2 of 3\) and G\d+ \(1 of 3\)/);
});

test("noise is said to hold nowhere", async () => {
  const { verdict } = await analyseBatches(THREE_COHORTS);
  expect(verdict.signal).toBe("no evidence");
  expect(verdict.sentences.join(" ")).not.toMatch(/holds?\b/);
});

test("survival in two batches has one pooled hazard ratio, and stratified methods", async () => {
  const { verdict, methodsText } = await analyseBatches(
    {
      batchColumn: "batch",
      isSurvival: true,
      batches: [
        [60, 1],
        [60, 0.5],
      ],
      effectSize: 1.5,
      geneCount: 30,
    },
    { methods: ["sgc-logrank"] },
  );
  expect(verdict.sentences[1]).toMatch(
    /^G1 holds in both batches\. The pooled hazard ratio for high vs low risk by 2 × 10-fold/,
  );
  expect(verdict.sentences.join(" ").match(/hazard ratio/g)).toHaveLength(1);
  expect(methodsText).toMatch("Cox models were stratified by batch");
  expect(methodsText).not.toMatch("leave-one-batch-out");
});

test("without strata, nothing mentions them", async () => {
  const { computeReportInput } = await analyseBatches(
    { ...THREE_COHORTS, batchEffect: 0, effectSize: 2.5 },
    { strata: "" },
  );
  expect(renderReport(await computeReportInput())).not.toMatch(
    /Forest plot|Pooled|SD from|within each cohort|stratified into/,
  );
});

test("turning the strata off on the page also resets leave-one-cohort-out", async () => {
  const files = generateBatchedFiles({ ...THREE_COHORTS, effectSize: 2.5 });
  const { actions, waitForResults } = await createPageStateWithFiles(engine, files);
  actions.updateChoices("study", { strata: "cohort" });
  actions.updateSettings({ validation: ["cohort"], repeats: 1 });
  expect((await waitForResults()).results.schemes).toEqual(["cohort"]);
  actions.updateChoices("study", { strata: "" });
  expect((await waitForResults()).results.schemes).toEqual(["loocv", "kfold"]);
});

test("the example with three cohorts finds its planted gene only within cohorts", async () => {
  const paths = ["north", "south", "west"].flatMap((name) => [`${name}/expression.tsv.gz`, `${name}/labels.tsv`]);
  const files = Object.fromEntries(
    paths.map((path) => [path, readFileSync(join(import.meta.dirname, "../../public/examples/cohorts", path))]),
  );
  const analyseExample = async (choices) => {
    const { prepared, results, settings } = await analyseFiles(engine, files, { choices });
    const { paragraphs } = buildMethodsText(engine, { study: prepared.study, results }, settings);
    return {
      gene: prepared.study.assembly.genes.ids[getPrimaryResult(results).rule.genes[0]],
      dataText: paragraphs[1],
    };
  };
  const { gene, dataText } = await analyseExample({});
  expect(gene).toBe("G042");
  expect(dataText).toMatch("no transform for “north” and “south”; log2(max(x, 1)) for “west”");
  expect((await analyseExample({ strata: "" })).gene).toBe("G211");
});
