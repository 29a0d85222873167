// The verdict and its cautions, on synthetic studies whose signal is known.
import { expect, test } from "vitest";
import { DEFAULT_CLASS_METHODS } from "../../web/engine/settings.ts";
import { buildAccuracySheet } from "../../web/export/tsv.ts";
import { buildVerdict } from "../../web/export/verdict.ts";
import { runSummary } from "../../web/formats/run-json.ts";
import { generateFiles } from "../synthetic-data.js";
import { analyseFiles, serialiseWithoutTimings, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const threeWorkerEngine = await startSharedEngine(3);
const VERDICT_SETTINGS = { methods: ["sgc-t", "dlda:top=50"], validation: ["loocv", "kfold"], permutations: 199 };

async function computeVerdict(files) {
  const { results, study } = await analyseFiles(engine, files, VERDICT_SETTINGS);
  return buildVerdict(results, study);
}

test.each([
  [
    "one strong gene",
    { classSizes: [40, 40], informativeGeneCount: 1, effectSize: 7 },
    { strength: "strong", moreGenes: "worse" },
    /enough/,
  ],
  [
    "many weak genes",
    { classSizes: [50, 50], informativeGeneCount: 80, effectSize: 1 },
    { signal: "real", moreGenes: "better" },
    /better/,
  ],
  [
    "a weak gene",
    { classSizes: [250, 250], informativeGeneCount: 1, effectSize: 0.6 },
    { signal: "real", strength: "weak" },
    /is weak/,
  ],
  ["noise", { informativeGeneCount: 0 }, { signal: "no evidence", moreGenes: "unclear" }, /No evidence/],
  ["three samples per class", { classSizes: [3, 3], effectSize: 30 }, { signal: "untested", p: undefined }, /too few/],
  [
    "four samples per class",
    { classSizes: [4, 4], effectSize: 30, informativeGeneCount: 60 },
    { signal: "real", p: 2 / 70 },
    /tells/,
  ],
])("%s", async (_, design, expected, headline) => {
  expect(await computeVerdict(generateFiles(design))).toMatchObject({
    ...expected,
    headline: expect.stringMatching(headline),
  });
});

test("an outlier makes Wilcoxon's rule the primary method, and method ids are case-insensitive", async () => {
  const files = generateFiles({ classSizes: [20, 20], informativeGeneCount: 1, effectSize: 6 });
  files["expression.tsv"] = files["expression.tsv"].replace(/^(G1\t)[^\t]+/m, "$1-500");
  const { results, study } = await analyseFiles(engine, files, { ...VERDICT_SETTINGS, methods: ["SGC-T", "SGC-W"] });
  expect(buildVerdict(results, study)).toMatchObject({ signal: "real", primaryMethodKey: "sgc-w", strength: "strong" });
  expect(results.methods.map(({ permutation }) => permutation.validation)).toEqual(["leave-one-out", "leave-one-out"]);
});

test("classes that no gene separates are named, and get no marker", async () => {
  const { results, study } = await analyseFiles(
    engine,
    generateFiles({ classSizes: [12, 12, 12, 12], informativeGeneCount: 1, effectSize: 8 }),
    VERDICT_SETTINGS,
  );
  const { headline, sentences, strength } = buildVerdict(results, study);
  expect([headline, strength]).toEqual(["Single genes separate some of these classes, but not all", "weak"]);
  expect(sentences).toContain("No gene was found to separate classA, classC and classD from each other.");
  expect(results.markers.map(({ label, rule }) => [label, rule.genes])).toEqual([[1, [0]]]);
});

test("a prespecified gene list restricts the gene test", async () => {
  const files = generateFiles({ geneCount: 2000, classSizes: [20, 20], informativeGeneCount: 1, effectSize: 1 });
  const { results } = await analyseFiles(engine, files, {
    ...VERDICT_SETTINGS,
    options: { select: "list" },
    geneList: ["G1", "G9"],
  });
  expect([results.test.signal, results.test.listedGeneCount, results.methods[0].rule.genes]).toEqual(["real", 2, [0]]);
  expect((await computeVerdict(files)).signal).toBe("no evidence");
});

test("a run without a one-gene rule tests its repeated validation", async () => {
  const { results } = await analyseFiles(engine, generateFiles(), { methods: ["dlda"], permutations: 1000 });
  expect(results.test).toMatchObject({ signal: "real", validation: "10 × 10-fold", permutationCount: 100 });
});

const TRIPLICATES = {
  seed: 3,
  geneCount: 500,
  classSizes: [24, 24],
  informativeGeneCount: 0,
  replicateCount: 3,
  groupColumn: "",
};

test.each([
  ["values", { patientCorrelation: 0.7 }, /nearly the same values/],
  [
    "names",
    { patientCorrelation: 0.15, getSampleName: (i) => `T${Math.floor(i / 3) + 100}x1-Rep${(i % 3) + 1}` },
    /one specimen/,
  ],
  ["a column", { patientCorrelation: 0.15, groupColumn: "Sequencing run" }, /share their “Sequencing run”/],
])("groups detected from %s stay in one fold, unless the user disables grouping", async (_, design, reason) => {
  const files = generateFiles({ ...TRIPLICATES, ...design });
  const { signal, sentences } = await computeVerdict(files);
  expect([signal, sentences.at(-1)]).toEqual(["no evidence", expect.stringMatching(reason)]);
  expect(sentences.at(-1)).toMatch(/16 groups/);
  expect((await analyseFiles(engine, files, { choices: { group: "" } })).results.grouping.groupCount).toBe(48);
});

test("the replicates of a condition are not one specimen", async () => {
  const getSampleName = (i) => `${i < 6 ? "control" : "treated"}_rep${(i % 6) + 1}`;
  const { results } = await analyseFiles(engine, generateFiles({ classSizes: [6, 6], getSampleName, groupColumn: "" }));
  expect(results.grouping.groupCount).toBe(12);
});

test("a class that is one batch cannot be tested", async () => {
  const verdict = await computeVerdict(
    generateFiles({ replicateCount: 10, patientCorrelation: 0.1, groupColumn: "batch" }),
  );
  expect(verdict).toMatchObject({ signal: "untested", headline: expect.stringMatching(/batches/) });
});

test("each metric is reported under its own validation scheme", async () => {
  const files = generateFiles({ classSizes: [30, 30], effectSize: 1.5, groupColumn: "set" });
  files["labels.tsv"] = files["labels.tsv"].replace(/P(\d+)/g, (_, i) => (i % 3 ? "train" : "test"));
  const { results, study } = await analyseFiles(engine, files, {
    validation: ["given", "kfold", "bootstrap", "loocv"],
  });
  const [{ auc, interval, validations }] = runSummary(results, study).methods;
  expect([auc, interval]).toEqual([validations.given.auc, validations.given.intervals.accuracy]);
  expect(validations.kfold.auc).not.toBe(auc);
  expect([validations.loocv.auc, validations.loocv.intervals]).toEqual([undefined, undefined]);
  const { rows } = buildAccuracySheet({ results, study });
  expect(rows.map((row) => [row[1], row[5] === null])).toEqual([
    ["the given split", false],
    ["10 × 10-fold", false],
    [".632+ bootstrap", true],
    ["the bootstrap's out-of-bag predictions", false],
    ["leave-one-out", true],
  ]);
});

test.each(["none", "log2"])(
  "a printed cutoff reproduces the model's predictions under the transform %s",
  async (transform) => {
    const files = generateFiles({ effectSize: 8, formatCell: (x) => (1000 + x / 1000).toFixed(7) });
    const { results, study } = await analyseFiles(engine, files, { transform });
    const { text, genes } = runSummary(results, study).methods[0].rule;
    const [, relation, cutoff] = /([>≤]) ([\d.]+)/.exec(text);
    const values = new RegExp(`^${genes[0]}\\t(.*)`, "m").exec(files["expression.tsv"])[1].split("\t");
    expect(values.map((value) => Number(Number(value) > Number(cutoff) === (relation === ">")))).toEqual(
      study.labels.classLabels,
    );
  },
);

test.each(["log2", "log10", "none"])("--min-fold 2 means twofold under the transform %s", async (transform) => {
  const formatRow = (gene, high) =>
    `${gene}\t${Array.from({ length: 20 }, (_, i) => (i < 14 ? 100 + i : high + i)).join("\t")}\n`;
  const files = generateFiles({ geneCount: 0, classSizes: [14, 6] });
  files["expression.tsv"] += formatRow("slight", 150) + formatRow("triple", 300);
  const { results } = await analyseFiles(engine, files, { transform, minFold: 2, methods: ["dlda:top=all"] });
  expect(results.methods[0].rule.genes).toEqual([1]);
});

test("pairwise voting reports the tied genes and the tuned setting", async () => {
  const files = generateFiles({ classSizes: [8, 8, 8], informativeGeneCount: 12, effectSize: 9 });
  const [wilcoxon, svm] = (await analyseFiles(engine, files, { methods: ["sgc-w", "svm:cost=tune"] })).results.methods;
  expect(wilcoxon.rule.tiedCount).toBeGreaterThan(1);
  expect(svm.rule.tunedSetting).toMatch(/^cost /);
});

test("a table of only differentially expressed genes gets a caution", async () => {
  expect((await computeVerdict(generateFiles({ geneCount: 60, informativeGeneCount: 60 }))).cautions.join()).toMatch(
    /been filtered/,
  );
});

test("ungrouped near-duplicates, a confounded column and class-dependent missingness get cautions", async () => {
  const files = generateFiles({ geneCount: 500 });
  files["expression.tsv"] = files["expression.tsv"]
    .replace(/^(G\d+\t)([^\t]+)\t[^\t]+/gm, "$1$2\t$2")
    .replace(/^G99(\t[^\t]+){10}/m, `G99${"\tNA".repeat(10)}`);
  files["labels.tsv"] = files["labels.tsv"].replace("patient", "site").replace(/class(.)\tP\d+/g, "class$1\tsite$1");
  const { results, study } = await analyseFiles(engine, files, { choices: { group: "" } });
  expect(buildVerdict(results, study).cautions).toEqual([
    expect.stringMatching(/“S1” and “S2”/),
    expect.stringMatching(/“site” is confounded/),
    expect.stringMatching(/1 gene is missing in one class only \(“G99”\)/),
  ]);
});

test("a patient's samples stay in one fold by default", async () => {
  const { study, results } = await analyseFiles(engine, generateFiles({ isPaired: true }), VERDICT_SETTINGS);
  expect(study.grouping.columns).toEqual(["patient"]);
  for (const { predictions } of Object.values(results.methods[0].validations)) {
    const foldSamplePairs = new Set(predictions.sample.map((sample, i) => `${predictions.fold[i]} ${sample}`));
    expect(
      predictions.sample.every((sample, i) => foldSamplePairs.has(`${predictions.fold[i]} ${(sample + 10) % 20}`)),
    ).toBe(true);
  }
});

test("a design that cannot be validated is rejected with the reason", async () => {
  await expect(analyseFiles(engine, generateFiles(), { choices: { group: "class" } })).rejects.toThrow(/group/);
  await expect(analyseFiles(engine, generateFiles(), { validation: ["kfold"], folds: 50 })).rejects.toThrow(/50 folds/);
});

test("one failing method does not affect the others", async () => {
  const { results } = await analyseFiles(engine, generateFiles(), { methods: ["knn:k=4", "sgc-t"] });
  expect(results.methods[0].error).toMatch(/odd/);
  expect(results.methods[1].validations.loocv.metrics.correctCount).toBeGreaterThan(15);
});

test.each([[[22, 23]], [[15, 15, 15]]])(
  "classes of %j give identical output with one and three workers",
  async (classSizes) => {
    const files = generateFiles({ classSizes, effectSize: 2 });
    const settings = {
      ...VERDICT_SETTINGS,
      methods: [...DEFAULT_CLASS_METHODS, "best"],
      permutations: 30,
      permuted: ["svm"],
      bootstraps: 20,
      curves: ["dlda"],
      repeats: 2,
    };
    const runs = await Promise.all(
      [engine, threeWorkerEngine].map((currentEngine) => analyseFiles(currentEngine, files, settings)),
    );
    const [serialSummary, parallelSummary] = runs.map(({ results, study }) =>
      serialiseWithoutTimings(runSummary(results, study)),
    );
    expect(serialSummary).toBe(parallelSummary);
    for (const { error, validations } of runs[0].results.methods)
      expect([error, validations.loocv.metrics.balancedAccuracy > 0.55]).toEqual([undefined, true]);
  },
);
