// The methods section describes what ran: each claim is made if and only if the results bear it out.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { version } from "../../package.json";
import { computeReportData } from "../../web/engine/report-data.ts";
import { settingsOf } from "../../web/engine/settings.ts";
import { buildMethodsText } from "../../web/export/methods-text.ts";
import { openAnalysis, saveAnalysis } from "../../web/formats/analysis-file.ts";
import { createRandom, generateFiles, toInputFiles } from "../synthetic-data.js";
import { REPORT_CASES } from "./report-cases.js";
import { analyseFiles, FIXTURES, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();

/** Each choice, with a pattern that the text must match if and only if the choice is active. */
const CHOICES = [
  [{ methods: ["sgc-w"] }, /SGC-W.* by (Wilcoxon's rank-sum|the Kruskal–Wallis) test/],
  [{ methods: ["dlda:select=moderated-t:top=7"] }, /the best 7 genes by the moderated/],
  [{ methods: ["knn:k=5:alpha=0.07"] }, /k = 5.*p < 0\.07/],
  [{ methods: ["sgc-t:cut=sensitivity:target=0.55"], needsTwoClasses: true }, /cut-off for a sensitivity of 55%/],
  [{ mostVariable: 0.55 }, /a variance in the top 55%/],
  [{ maxMissing: 0.29 }, /at most 29% missing values/],
  [{ floor: 4.1 }, /Values below 4\.1 were raised/],
  [{ normalise: "housekeeping", housekeeping: ["G20", "G21"] }, /reference genes G20 and G21/],
  [{ permutations: 30 }, /30 permutations/],
  [{ merge: [["classC", "classA"]] }, /We counted “classA” and “classC” as “classA”/],
  [{ exclude: ["S2", "S11"] }, /we left out 2 /],
  [{ hasMissingValues: true }, /\d+ expression values were missing/],
];

test.each([...Array(8).keys()])("the methods text describes random settings, seed %i", async (seed) => {
  const random = createRandom(seed + 100);
  const activeChoices = CHOICES.filter(() => random.nextUniform() < 0.5);
  const { merge, exclude, hasMissingValues, needsTwoClasses, ...settingOverrides } = Object.assign(
    {},
    ...activeChoices.map(([choice]) => choice),
  );
  const methods = ["tgc-1", ...activeChoices.flatMap(([choice]) => choice.methods ?? [])];
  const excludesClass = !merge && (needsTwoClasses || random.nextUniform() < 0.3);
  const formatCell = (x, cellRandom) => (hasMissingValues && cellRandom.nextUniform() < 0.02 ? "" : x.toFixed(3));
  const choices = { merge, exclude, classes: excludesClass ? ["classA", "classB"] : undefined };
  const analysis = await analyseFiles(
    engine,
    generateFiles({ geneCount: 40, classSizes: [8, 8, 8], seed, formatCell }),
    {
      ...settingOverrides,
      methods,
      choices,
    },
  );
  const { paragraphs, references } = buildMethodsText(engine, analysis, analysis.settings);
  const text = paragraphs.join(" ");
  for (const choice of CHOICES)
    expect(choice[1].test(text), `${choice[1]} in ${text}`).toBe(activeChoices.includes(choice));
  expect(text.includes("“classC” took no part")).toBe(Boolean(excludesClass));
  expect(text).toContain("the column “class”");
  expect(text).not.toMatch(/undefined|NaN|null|\d\.\d{7}| {2}|\.\./);
  expect(new Set(text.match(/(?<=\[)\d+(?=\])/g))).toEqual(new Set(references.map((_, i) => String(i + 1))));
});

const buildText = (studyResults, settings, reportData) =>
  buildMethodsText(engine, studyResults, settings, reportData).paragraphs.join(" ");
const openSaved = (source) =>
  openAnalysis({ name: "a.monogene", source }, (files, reading) => engine.read(files, reading));

const analysesByName = new Map();
/** Analyses the case `name` once. */
async function analyseCase(name) {
  if (!analysesByName.has(name)) {
    const { prepared, results, settings, request } = await analyseFiles(engine, ...REPORT_CASES[name]);
    const studyResults = { study: prepared.study, results };
    analysesByName.set(name, { ...studyResults, settings, request, text: buildText(studyResults, settings) });
  }
  return analysesByName.get(name);
}

const listValidations = ({ methods }, kind) =>
  methods.flatMap(({ validations }) => (kind ? (validations[kind] ?? []) : Object.values(validations)));
const hasInterval = ({ performance, survivalPerformance }) =>
  typeof (performance?.accuracy ?? survivalPerformance?.concordance)?.low === "number";
const isRelease1 = ({ generator }) => generator === "Monogene 0.1.0";
const hasKfoldInterval = (results) => listValidations(results, "kfold").some(hasInterval);
const hasUncomparedMethod = ({ methods, comparison, panels }) =>
  methods.some(
    ({ key, validations }) =>
      !key.startsWith("sgc") && validations[(comparison ?? panels)?.scheme]?.geneUsage.meanGeneCount <= 1,
  );

/** Each claim, with the condition on the results and the study under which it is true. */
const CLAIMS = [
  [
    /validated by [^.]*leave-one-(group-)?out cross-validation( and|\.|,)/,
    (results) => listValidations(results, "loocv").length > 0 || results.markers.length > 0,
  ],
  [/random partitions? into/, (results) => listValidations(results, "kfold").length > 0],
  [/resamples, stratified/, (results) => listValidations(results, "bootstrap").length > 0],
  [/including the test samples/, (results) => listValidations(results, "given").length > 0],
  [/No gene passed/, (results) => listValidations(results).some(({ fits }) => fits.some((fit) => fit.usedFallback))],
  [
    /made no prediction for/,
    (results) => listValidations(results).some(({ predictions }) => predictions.hasPrediction.includes(0)),
  ],
  [/used effective sample sizes/, hasKfoldInterval],
  [
    /calibrated/,
    (results) =>
      hasKfoldInterval(results) && !results.strata && listValidations(results, "kfold")[0].name === "10 × 10-fold",
  ],
  [/Clopper–Pearson/, (results) => listValidations(results, "given").some(({ performance }) => performance)],
  [/bootstrap case cross-validation/, (results) => isRelease1(results) && listValidations(results).some(hasInterval)],
  [/family-wise error rate/, ({ test: verdictTest }) => verdictTest !== undefined && !verdictTest.validation],
  [
    /(was|were) repeated in full/,
    ({ test: verdictTest, methods }) =>
      Boolean(verdictTest?.validation) || methods.some(({ permutation }) => permutation),
  ],
  [
    /No rule was tested/,
    ({ test: verdictTest, methods }) => !verdictTest && !methods.some(({ permutation }) => permutation),
  ],
  [/same test was applied to each of the \d+ pairs/, ({ pairs }) => pairs !== undefined],
  [/vote that remained undecided/, (_, { labels }) => labels.names.length > 2],
  [/Panels of 1/, ({ panels }) => panels !== undefined],
  [/nested cross-validation/, ({ panels }) => panels?.nested !== undefined],
  [/The primary comparison/, ({ panels }) => panels?.comparison !== undefined],
  [/Their limits were truncated/, ({ comparison }) => comparison?.provenance !== undefined],
  [/used no more than one gene on average/, hasUncomparedMethod],
  [/Bonferroni/, ({ comparison }) => comparison?.comparators.length > 1],
  [/V \+ \(1\.8\/n\)², since/, (results) => results.comparison !== undefined && !isRelease1(results)],
  [
    /two-sided at 0\.2%/,
    (results) => results.comparison !== undefined && results.test?.signal === "noEvidence" && !isRelease1(results),
  ],
  [/permutations of the residuals/, ({ addedValue }) => addedValue?.test !== undefined],
  [/No group was divided/, ({ grouping }, { samples }) => grouping.groupCount < samples.length],
  [/standardisation preceded validation/, ({ strata }) => strata !== undefined],
  [/No expression value was missing/, ({ summary }) => summary.missingCount === 0],
  [/reverse Kaplan–Meier/, (_, { labels }) => labels.times !== undefined],
];

function checkClaims(text, { results, study }) {
  for (const [pattern, isTrue] of CLAIMS)
    expect(pattern.test(text), `${pattern} in ${text}`).toBe(isTrue(results, study));
  expect(text).not.toMatch(/undefined|NaN|null|false|\d\.\d{7}| {2}|\.\.|\p{Co}/u);
  const markers = [...new Set(text.match(/(?<=\[)\d+(?=\])/g))].map(Number);
  expect(markers).toEqual(markers.map((_, i) => i + 1));
}

describe.each(Object.keys(REPORT_CASES))("%s", (name) => {
  test("each claim is made if and only if it is true", async () => {
    const analysis = await analyseCase(name);
    checkClaims(analysis.text, analysis);
  });

  test("the text depends on the results alone, also after they are saved", async () => {
    const { study, results, request, text } = await analyseCase(name);
    const reopened = await openSaved(
      await saveAnalysis(toInputFiles(REPORT_CASES[name][0]), request, { study, results }),
    );
    const otherSettings = settingsOf({ options: { top: 77, k: 9, cut: "specificity" }, geneList: ["G7"], seed: 99 });
    expect(buildText(reopened, otherSettings)).toBe(text);
  });
});

test("every claim is true of some case", async () => {
  const texts = await Promise.all(Object.keys(REPORT_CASES).map(async (name) => (await analyseCase(name)).text));
  const unusedPatterns = CLAIMS.flatMap(([pattern]) =>
    texts.some((text) => pattern.test(text)) ? [] : pattern.source,
  );
  expect(unusedPatterns).toEqual(["bootstrap case cross-validation"]);
});

test("the text counts the training sets in which no gene passed the threshold", async () => {
  const { results, text } = await analyseCase("noise");
  const { fits } = results.methods[2].validations.loocv;
  const count = fits.filter(({ usedFallback }) => usedFallback).length;
  expect(text).toContain(`No gene passed the p-value threshold in ${count} of 20 training sets of leave-one-out`);
});

test("the stated formula and constant give the lower limit of the balanced accuracy", async () => {
  const { results, study, text } = await analyseCase("classes with covariates");
  const weight = Number(/([\d.]+) n for balanced accuracy/.exec(text)[1]);
  const n = (weight * 4) / (1 / study.classSizes[0] + 1 / study.classSizes[1]);
  const { value, low } = results.methods[0].validations.kfold.performance.balancedAccuracy;
  const z = 1.959964;
  const wilsonLow =
    (value + z ** 2 / (2 * n) - z * Math.sqrt((value * (1 - value)) / n + (z / (2 * n)) ** 2)) / (1 + z ** 2 / n);
  expect(low).toBeCloseTo(wilsonLow, 5);
});

test("the stated formula and constants give the interval of a gain", async () => {
  const { results, study, text } = await analyseCase("the default scheme");
  const [inflation, scale] = /variance ([\d.]+) V \+ \(([\d.]+)\/n\)², since/.exec(text).slice(1).map(Number);
  const [splitCount, n] = [100, 20];
  const listFoldAccuracies = (key) => {
    const { fold, sample, predicted } = results.methods.find((method) => method.key === key).validations.kfold
      .predictions;
    const accuracies = Array(splitCount).fill(0);
    // Each fold holds one sample of each class.
    for (const [i, index] of fold.entries())
      accuracies[index] += Number(predicted[i] === study.labels.classLabels[sample[i]]) / 2;
    return accuracies;
  };
  const [primary, comparator] = [results.primaryMethodKey, "dlda"].map(listFoldAccuracies);
  const [{ mean, low }] = results.comparison.differences;
  const variance = comparator.reduce((sum, value, i) => sum + (value - primary[i] - mean) ** 2, 0) / (splitCount - 1);
  const tQuantile19 = 2.093024;
  expect(low).toBeCloseTo(
    mean - tQuantile19 * Math.sqrt(inflation * (1 / splitCount + 1 / 9) * variance + (scale / n) ** 2),
    5,
  );
});

test("the text names the methods that failed or were left out, and describes neither", async () => {
  const { study, results, settings } = await analyseCase("leave-one-out alone");
  const failedMethod = { key: "svm", name: "SVM", validations: {}, error: "A worker stopped." };
  const omittedParts = [{ id: "tsp", name: "TSP", seconds: 900 }];
  const text = buildText(
    { study, results: { ...results, methods: [...results.methods, failedMethod], omittedParts } },
    settings,
  );
  expect(text).toMatch(/SVM could not be completed: A worker stopped\..* left out .*TSP/);
  expect(text.match(/SVM|TSP/g)).toHaveLength(2);
});

test.each(["analysis-1", "analysis-2", "analysis-2-survival"])(
  "the text of the stored %s describes what was stored",
  async (name) => {
    const saved = await openSaved(new Blob([readFileSync(join(FIXTURES, `${name}.monogene`))]));
    const { study, results, request } = saved;
    const text = buildText(saved, request.settings);
    checkClaims(text, saved);
    if (!isRelease1(results)) return;
    const prepared = await engine.prepare(study, request.settings);
    const reportData = await computeReportData(engine, prepared, request.settings, results);
    expect(buildText(saved, request.settings, reportData)).toMatch(
      new RegExp(`were computed by Monogene 0.1.0 .* Monogene ${version} computed .*the gene ranking`),
    );
  },
);
