// The panels of six sizes, the verdict's test of more genes, gene lists and exclusion, and each rule's significance.
import { expect, test } from "vitest";
import { analyse } from "../../web/engine/analysis/analyse.ts";
import { getMethodResult, getMoreGenes } from "../../web/engine/results.ts";
import { computePanelScore, listPanelRules } from "../../web/engine/saved-model.ts";
import { adaptSettings, DEFAULT_CLASS_METHODS, listDefaultMethods, settingsOf } from "../../web/engine/settings.ts";
import { CATALOGUE } from "../../web/engine/types.ts";
import { modelFileOf } from "../../web/export/model-description.ts";
import { resultsMapper } from "../../web/formats/results-map.ts";
import { runSummary } from "../../web/formats/run-json.ts";
import { generateCohort, generateFiles } from "../synthetic-data.js";
import { analyseFiles, prepareFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const SETTINGS = { methods: ["sgc-t", "panel"], validation: ["kfold"], repeats: 2, permutations: 39 };
const TEN_GENES = generateFiles({ geneCount: 60, classSizes: [25, 25], informativeGeneCount: 10, effectSize: 1.3 });
const NOISE = generateFiles({ geneCount: 60, classSizes: [15, 15], informativeGeneCount: 0 });

const analysePanels = async (files, settings) =>
  (await analyseFiles(engine, files, { ...SETTINGS, ...settings })).results;
const listSizes = ({ panels }) => panels.sizes.map(({ size }) => size);

test("six sizes share the leading rule's folds, equal the methods of their keys, and are saved", async () => {
  const { results, study } = await analyseFiles(engine, TEN_GENES, {
    ...SETTINGS,
    methods: ["sgc-t", "panel:top=5", "panel"],
    validation: ["loocv", "kfold"],
  });
  const { panels, methods } = results;
  expect(listSizes(results)).toEqual([1, 2, 3, 5, 10, 20]);
  expect(panels.sizes[3].validations).toEqual(methods[1].validations);
  expect(panels.sizes[3].rule).toEqual(methods[1].rule);
  expect(panels.sizes[0].validations.kfold.predictions.sample).toEqual(methods[0].validations.kfold.predictions.sample);
  expect(results.comparison.comparators).toEqual(["panel:top=5"]);

  const getScore = ({ validations }) => validations.kfold.metrics.balancedAccuracy;
  const minScore = getScore(getMethodResult(results, "panel:top=10")) - 0.02 - 1e-9;
  expect(panels.preselectedKey).toBe(panels.sizes.find((panel) => getScore(panel) >= minScore).key);
  expect(panels.nested.fits.every(({ tunedSetting }) => /^top (1|2|3|5|10)$/.test(tunedSetting))).toBe(true);
  expect(resultsMapper.decode(JSON.parse(JSON.stringify(resultsMapper.encode(results)))).panels).toEqual(panels);
  expect(runSummary(results, study)).toMatchObject({
    verdict: { moreGenes: "better", panel: { id: "panel:top=10", result: "better" } },
    panels: { validation: "2 × 10-fold", sizes: { length: 6, 5: { size: 20, rule: { geneCount: 20 } } } },
  });
});

test("the verdict is complete before another method starts", async () => {
  const { prepared, settings } = await prepareFiles(engine, TEN_GENES, { ...SETTINGS, methods: ["sgc-t", "tsp"] });
  const snapshots = [];
  await analyse(engine, prepared, settings, { onProgress: (progress) => snapshots.push(progress) });
  const { results } = snapshots.find(({ activities }) => activities.some(({ label }) => label.startsWith("TSP")));
  expect(getMoreGenes(results)).toBe("better");
});

test("a gain needs the panel's own permutation test if no gene is significant", async () => {
  // With so few permutations, neither the gene test nor the panel's can be significant.
  const { comparison } = (await analysePanels(TEN_GENES, { permutations: 5 })).panels;
  expect(comparison).toMatchObject({ verdict: "unclear", permutation: { signal: "tooFewPermutations" } });
  expect(comparison.p).toBeLessThan(0.05);
});

test("the other methods' intervals are plain, and end at a perfect score", async () => {
  const files = generateFiles({ geneCount: 60, effectSize: 3 });
  const { comparison, methods } = await analysePanels(files, { methods: ["sgc-t", "dlda:top=4", "knn:top=4"] });
  const maxGain = 1 - methods[0].validations.kfold.metrics.balancedAccuracy;
  expect(comparison.confidenceLevel).toBe(0.95);
  for (const { high } of comparison.differences) expect(high).toBeCloseTo(maxGain, 9);
});

test("a panel's formula reproduces its scores, also with a cutoff goal", async () => {
  const { results, prepared } = await analyseFiles(engine, TEN_GENES, { methods: ["panel:top=5:cut=sensitivity"] });
  const { model, genes, profiles } = results.methods[0].rule;
  const [rule] = listPanelRules(model, [0, 1]);
  const job = { model, classCount: 2, genes: [], reportedGeneCount: 0 };
  const { predictions } = (await prepared.dataset.run("predictSamples", job)).value;
  for (const sample of predictions.sample) {
    const score = computePanelScore(rule, (gene) => profiles[genes.indexOf(gene)].values[sample]);
    expect(predictions.classScores[2 * sample + 1 - rule.lowClass]).toBeCloseTo(2 * (score - rule.cutoff), 9);
  }
});

test("with several classes, a size counts the genes of all pairs", async () => {
  const files = generateFiles({ geneCount: 60, classSizes: [8, 8, 8], informativeGeneCount: 12 });
  const { rule } = getMethodResult(await analysePanels(files), "panel:top=2");
  const pairGenes = listPanelRules(rule.model, []).map(({ upGenes, downGenes }) => [...upGenes, ...downGenes]);
  expect(pairGenes.map((genes) => genes.length)).toEqual([2, 2, 2]);
  expect(rule.geneCount).toBe(new Set(pairGenes.flat()).size);
});

test("survival compares ccp-cox of ten genes, within a gene list too", async () => {
  const files = generateFiles({ geneCount: 30, patientCount: 60 }, generateCohort);
  const settings = { choices: { time: "os_years", event: "os_event" }, methods: ["sgc-logrank", "ccp-cox"] };
  const { panels } = await analysePanels(files, settings);
  expect(panels).toMatchObject({ referenceKey: "ccp-cox:top=10", comparison: { gain: expect.any(Number) } });
  const listed = await analysePanels(files, { ...settings, options: { select: "list" }, geneList: ["G1", "G2", "G3"] });
  expect(listed.panels.sizes.map(({ rule }) => rule.geneCount)).toEqual([1, 2, 3]);
});

test.each([
  [4, [1, 2, 3, 4], "panel:top=4"],
  [12, [1, 2, 3, 5, 10, 12], "panel:top=10"],
])("%i genes give the sizes %j", async (geneCount, sizes, referenceKey) => {
  const results = await analysePanels(generateFiles({ geneCount }));
  expect([listSizes(results), results.panels.referenceKey]).toEqual([sizes, referenceKey]);
  expect([results.comparison, results.failures]).toEqual([undefined, []]);
});

test("an excluded gene is in no fold of any method, and not in the gene test", async () => {
  const files = generateFiles({ geneCount: 30, informativeGeneCount: 1, effectSize: 6 });
  const results = await analysePanels(files, { methods: ["sgc-t", "tsp", "dlda:top=all"], excludedGenes: ["g1"] });
  const fits = [...results.methods, ...results.panels.sizes].flatMap(({ rule, validations }) => [
    rule,
    ...validations.kfold.fits,
  ]);
  expect(fits.filter(({ genes }) => genes.length === 0 || genes.includes(0))).toEqual([]);
  expect(results.test.signal).toBe("noEvidence");
});

test("every method and curve keeps to a gene list", async () => {
  const methods = [...CATALOGUE.methods.flatMap(({ id, outcome }) => (outcome === "classes" ? [id] : [])), "best"];
  const results = await analysePanels(generateFiles({ geneCount: 30 }), {
    methods,
    options: { select: "list", trees: 5 },
    geneList: ["G3", "G4", "G20", "G21"],
    curves: ["dlda:top=2"],
    folds: 2,
    repeats: 1,
    permutations: 0,
  });
  for (const { key, rule } of [...results.methods, ...results.panels.sizes])
    expect([key, rule.genes.filter((gene) => ![2, 3, 19, 20].includes(gene))]).toEqual([key, []]);
  expect(results.curves[0].points.map(({ geneCount }) => geneCount)).toEqual([1, 2, 3, 4]);
});

test("a method does not inherit the gene test of another gene list", async () => {
  const analyseWithList = (files, genes) =>
    analysePanels(files, {
      methods: [`sgc-t:genes=${genes}`, "svm:genes=G25+G26", "svm:top=4"],
      validation: ["loocv"],
    });
  const listUnproven = ({ methods }) => methods.map(({ significance }) => significance.isUnproven);
  const files = generateFiles({ geneCount: 30, classSizes: [19, 19], effectSize: 5 });
  expect(listUnproven(await analyseWithList(files, "G20+G21"))).toEqual([true, true, false]);
  expect(listUnproven(await analyseWithList(files, "G1+G2"))).toEqual([false, true, false]);
});

test.each([["loocv"], ["kfold"]])(
  "without permutations, a model of noise under %s is saved as unproven",
  async (kind) => {
    const { methods } = await analysePanels(NOISE, { validation: [kind], permutations: 0 });
    for (const method of methods) expect(modelFileOf({}, method).isUnproven).toBe(true);
  },
);

test("the stored defaults of an older survival analysis still stand for the survival methods", () => {
  const methods = DEFAULT_CLASS_METHODS.filter((key) => key !== "panel");
  expect(adaptSettings("survival", settingsOf({ methods, curves: ["dlda"] }))).toMatchObject({
    methods: listDefaultMethods("survival"),
    curves: [],
  });
});
