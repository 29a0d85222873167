// "Test a marker": gene names, the score, the answers, withholding, and the same evaluation in Predict.
import { execSync } from "node:child_process";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { RankedGenes } from "../../web/app/state/ranked-genes.ts";
import { cohortOf } from "../../web/engine/cohort.ts";
import { freeze } from "../../web/engine/fitted-model.ts";
import { listSelectedGenes, testMarker } from "../../web/engine/marker.ts";
import { predict } from "../../web/engine/predict.ts";
import { describeAddedValue } from "../../web/export/added-value.ts";
import { buildExternalVerdict } from "../../web/export/external-validation.ts";
import { buildMarkerVerdict, describeScore } from "../../web/export/marker-text.ts";
import { formatAuc } from "../../web/export/numbers.ts";
import { buildRegressionTable } from "../../web/export/score-evaluation.ts";
import { saveAnalysis } from "../../web/formats/analysis-file.ts";
import { toEvaluateJson } from "../../web/formats/evaluate-json.ts";
import { toPredictJson } from "../../web/formats/predict-json.ts";
import { splitGeneNames } from "../../web/import/assemble/gene-names.ts";
import { HumanGeneList } from "../../web/import/human-genes.ts";
import { renderMarkerReport } from "../../web/views/marker-report.tsx";
import { generateCohort, generateFiles, toInputFiles } from "../synthetic-data.js";
import { createPageState, createPageStateWithFiles, OPEN } from "./page-state.js";
import { analyseFiles, CLI, createTestDirectory, prepareFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
/** G1 and G3 are higher in classB, and G2 and G4 in classA. */
const FILES = generateFiles({ geneCount: 60, classSizes: [20, 20], effectSize: 1.5 });

async function runMarkerTest(files, marker, options) {
  const { prepared, settings } = await prepareFiles(engine, files, options);
  return testMarker(engine, prepared, marker, settings);
}
const evaluateFiles = async (...args) => toEvaluateJson(await runMarkerTest(...args));

/** Returns `files` with the ids G1, G2… replaced by `names`. */
const renameGenes = (files, names) => ({
  ...files,
  "expression.tsv": files["expression.tsv"].replace(/^G(\d+)\t/gm, (id, number) =>
    names[number - 1] ? `${names[number - 1]}\t` : id,
  ),
});

describe("gene names", () => {
  const files = renameGenes(FILES, ["CCN3", "IL8", "PLXNA1", "ENSG00000141510.16", "HLA.DRA", "KMT2B", "KMT2D"]);
  const findIds = async (text) => (await evaluateFiles(files, { up: splitGeneNames(text) })).genes.map(({ id }) => id);

  test("any separator and letter case is accepted", async () => {
    expect(await findIds('c("ccn3", "Il8");\n• G10 and g11/G12\tHLA-DRA')).toEqual([
      "CCN3",
      "IL8",
      "G10",
      "G11",
      "G12",
      "HLA.DRA",
    ]);
  });

  test("a former symbol or an id finds the gene, whichever name the table has", async () => {
    expect(await findIds("NOV, CXCL8, TP53")).toEqual(["CCN3", "IL8", "ENSG00000141510.16"]);
    expect(await findIds("4856, ENSG00000169429, CCN3")).toEqual(["CCN3", "IL8"]);
  });

  test("a protein's spelling finds its gene, and the numbers of a list are no genes", async () => {
    const proteinFiles = renameGenes(FILES, ["IL6", "CXCL8", "IFNG", "IL1B", "TNF"]);
    const up = splitGeneNames("1. IL-6 2. il-8\n3) IFN-γ\n(4) IL-1β; TNF-α");
    const { genes, absent } = await evaluateFiles(proteinFiles, { up });
    expect([genes.map(({ id }) => id), absent]).toEqual([["IL6", "CXCL8", "IFNG", "IL1B", "TNF"], []]);
  });

  test("without the list of human genes, an absent name is said not to have been looked up", async () => {
    const loadHumanGenes = vi.spyOn(engine, "loadHumanGenes").mockResolvedValue(new HumanGeneList());
    onTestFinished(() => loadHumanGenes.mockRestore());
    expect((await evaluateFiles(files, { up: ["NOV", "IL8"] })).verdict.cautions.join()).toContain("not looked up");
    await expect(evaluateFiles(files, { up: ["NOV"] })).rejects.toThrow("not looked up");
  });

  test("absent and ambiguous names are reported, and the rest is used", async () => {
    const { absent, ambiguous, genes, verdict } = await evaluateFiles(files, { up: ["CCN3", "ESR1", "MLL4"] });
    expect({ absent, ambiguous }).toEqual({
      absent: ["ESR1"],
      ambiguous: [{ name: "MLL4", candidates: ["KMT2D", "KMT2B"] }],
    });
    expect(genes).toHaveLength(1);
    expect(verdict.cautions.join(" ")).toMatch(/“ESR1” is absent.*uses 1 of the 3 genes/);
    await expect(evaluateFiles(files, { up: ["ESR1"] })).rejects.toThrow("no gene called “ESR1”");
    await expect(evaluateFiles(files, { up: ["NOV"], down: ["ccn3"] })).rejects.toThrow(
      "“CCN3”, also called “NOV”, is both an up gene and a down gene",
    );
    await expect(evaluateFiles(files, { up: ["MLL4"] })).rejects.toThrow(/^“MLL4” is an alias of several genes/);
  });

  test("of several probes the one that varies most is taken, not the one that separates best", async () => {
    const table = renameGenes(FILES, ["A"])["expression.tsv"];
    const noisyRow = ["A", ...Array.from({ length: 40 }, (_, i) => 1 + 3 * (i % 5))].join("\t");
    const { auc, notes } = await evaluateFiles({ ...FILES, "expression.tsv": `${table}${noisyRow}\n` }, { up: ["A"] });
    expect(auc).toBe(0.5);
    expect(notes.join()).toContain("most variable");
  });
});

describe("the answers", () => {
  test("a marker that points the wrong way is not flipped", async () => {
    const [expected, opposite] = [
      await evaluateFiles(FILES, { up: ["G1"], down: ["G2"] }),
      await evaluateFiles(FILES, { up: ["G2"], down: ["G1"] }),
    ];
    expect(expected).toMatchObject({
      direction: "expected",
      verdict: { answers: { discrimination: "yes", random: "yes" } },
    });
    expect(opposite).toMatchObject({
      direction: "opposite",
      verdict: { answers: { discrimination: "no", random: "no" } },
    });
    expect(opposite.auc).toBeCloseTo(1 - expected.auc, 12);
  });

  test("a gene that is excluded from the panels still counts in a marker", async () => {
    const marker = { up: ["G1", "G3"] };
    const { scores } = await runMarkerTest(FILES, marker, { excludedGenes: ["G1"] });
    expect(scores).toEqual((await runMarkerTest(FILES, marker)).scores);
  });

  test("a gene that does no better than most others is said to", async () => {
    const files = generateFiles({ geneCount: 40, informativeGeneCount: 40, classSizes: [20, 20], effectSize: 1.5 });
    const { verdict, randomSignatures } = await evaluateFiles(files, { up: ["G3"] });
    expect(verdict.headline).toMatch(/as expected, but it is no better than random genes/);
    expect(randomSignatures).toBe(40);
  });

  test("a gene that beats most random genes is unclear, and a small table gives no p-value", async () => {
    const result = await runMarkerTest(FILES, { up: ["G1"] });
    const buildVerdict = (changes) =>
      buildMarkerVerdict({ ...result, randomSignatures: { ...result.randomSignatures, ...changes } });
    expect(buildVerdict({ p: 0.06 })).toMatchObject({
      headline: expect.stringContaining("but it is not clearly better than random genes"),
      answers: { random: { verdict: "unclear" } },
    });
    expect(buildVerdict({ geneCount: 4 }).answers.random.sentences.join()).not.toContain("p =");
  });

  test("a separating covariate leaves the score its Wald test", async () => {
    const labels = FILES["labels.tsv"].replace("patient", "smear").replace(/P(\d+)/g, (_, i) => (i < 5 ? "yes" : "no"));
    const result = await runMarkerTest(
      { ...FILES, "labels.tsv": labels },
      { up: ["G1"] },
      { choices: { covariates: ["smear"] } },
    );
    const { note } = buildRegressionTable(describeScore(result));
    expect(note).toContain("no finite estimate");
    expect(note).not.toContain("likelihood-ratio");
  });

  test("a reference that is lower in the positive class is compared in its own direction", async () => {
    const { reference, verdict } = await evaluateFiles(FILES, { up: ["G1"], reference: "g2" });
    expect(reference.reversed.auc).toBeCloseTo(1 - reference.auc, 12);
    expect(reference.p).toBeLessThan(0.001);
    expect(verdict.answers.reference).toBe("unclear");
  });

  test("for cycle thresholds, up means a lower value", async () => {
    const { auc } = await evaluateFiles(FILES, { up: ["G1"] });
    const result = await evaluateFiles(FILES, { down: ["G1"] }, { transform: "ct" });
    expect(result.auc).toBe(auc);
    expect(result.notes.join()).toMatch(/a high score means low expression.*not normalised to a reference gene/);
  });

  test("each cohort has the figure that it has alone", async () => {
    const labels = FILES["labels.tsv"]
      .replace("patient", "cohort")
      .replace(/P(\d+)/g, (_, i) => ["north", "south"][i % 2]);
    const [files, marker] = [
      { ...FILES, "labels.tsv": labels },
      { up: ["G1", "G20"], down: ["G30"] },
    ];
    const { cohorts, auc, pooled } = await evaluateFiles(files, marker, { choices: { strata: "cohort" } });
    const south = await evaluateFiles(files, marker, { choices: { where: [["south", "cohort"]] } });
    expect(cohorts[1]).toMatchObject({ cohort: "south", auc: south.auc, aucInterval: south.aucInterval });
    expect(auc).toBe(pooled.auc.value);
  });

  test("a survival report has the curves, the regression and its methods", async () => {
    const files = generateFiles({ geneCount: 30, patientCount: 80 }, generateCohort);
    const choices = { time: "os_years", event: "os_event", covariates: ["stage"] };
    const markerTest = await runMarkerTest(files, { up: ["G1"], reference: "size" }, { choices });
    const { request } = await prepareFiles(engine, files, { choices });
    expect(renderMarkerReport({ engine, test: markerTest, request, files: [] })).toMatch(
      /Kaplan–Meier curves[\s\S]*all genes[\s\S]*paired test[\s\S]*Cox regression[\s\S]*stage: .* vs [\s\S]*Efron/,
    );
  });
});

describe("a gene that the ranking showed", () => {
  test("gets no inference until the user declares it fixed", async () => {
    const marker = { up: ["G1"], selected: ["G1"] };
    const withheld = await evaluateFiles(FILES, marker);
    expect(withheld.withheld).toBe(true);
    expect(JSON.stringify({ ...withheld, data: undefined })).not.toMatch(/auc|randomP|ratio/);
    const declared = await evaluateFiles(FILES, { ...marker, isDeclaredFixed: true });
    expect(declared.auc).toBeGreaterThan(0.7);
    expect(declared.notes.join()).toContain("declared");
  });

  test("is not one that the user gave a method as its whole gene list", async () => {
    const methods = ["sgc-t:select=list:genes=G7", "sgc-t:select=list:genes=G1+G20"];
    const { results, settings } = await analyseFiles(engine, FILES, { methods });
    expect(results.methods.map((method) => listSelectedGenes([method], settings))).toEqual([[], [0]]);
  });

  test("is flagged only if it entered the marker afterwards", async () => {
    const { study } = await prepareFiles(engine, FILES);
    const rankedGenes = new RankedGenes();
    const earlier = await rankedGenes.flagSelected(engine, study, { up: ["G1"], down: [] });
    rankedGenes.record(study, [0, 1, 2]);
    const later = await rankedGenes.flagSelected(engine, study, { up: ["g1", "G9"], down: ["G2"] }, earlier);
    expect([earlier.selected, later.selected]).toEqual([[], ["G2"]]);
    const extended = await rankedGenes.flagSelected(
      engine,
      study,
      { up: ["G3"], down: ["G2"] },
      { ...later, isDeclaredFixed: true },
    );
    expect(extended).toMatchObject({ selected: ["G3", "G2"], isDeclaredFixed: false });
  });
});

test("the marker is undone and saved, and does not restart the analysis", async () => {
  const { workspace, actions } = await createPageStateWithFiles(engine, FILES);
  const run = workspace.run.value;
  const marker = { up: ["G1"], down: ["G2"], reference: "G3", selected: ["G1"] };
  actions.setMarker(marker);
  actions.setMarker({ up: ["G5"], down: [] });
  await workspace.undo();
  expect(workspace.run.value).toBe(run);
  const { files, ...request } = workspace.state.study;
  const reopened = createPageState(engine);
  await reopened.actions.dropFiles({
    files: [{ name: "a.monogene", source: await saveAnalysis(files, request) }],
    intent: { fileSetKind: "study", ...OPEN },
  });
  expect(reopened.workspace.state.study.marker).toEqual(marker);
});

test("evaluate answers in order, and its report's command repeats it", () => {
  const { runCli, readText, directory } = createTestDirectory({ ...FILES, "up.txt": "G1\nG3\n" });
  const { stdout } = runCli("evaluate expression.tsv labels.tsv --up up.txt --down G2 --reference G1 --report r.html");
  expect(stdout).toMatch(
    /expected direction\? Yes[\s\S]*random genes\? Yes[\s\S]*reference marker\?[\s\S]*clinical variables\?/,
  );
  const [, commandLine] = /<pre>monogene (.*?)<\/pre>/.exec(readText("r.html"));
  expect(execSync(`node ${CLI} ${commandLine}`, { cwd: directory, encoding: "utf8" }).split("Marker:")[1]).toBe(
    stdout.split("Marker:")[1],
  );
});

describe("an external validation", async () => {
  const { prepared, settings } = await prepareFiles(engine, generateFiles({ geneCount: 60, effectSize: 5 }));
  const model = await freeze(engine, prepared, settings, "sgc-t");
  const validateFiles = async (files, choices) =>
    predict(engine, model, cohortOf(model, await engine.read(toInputFiles(files)), choices), { ignoreScale: true });

  test("counts twelve patients with six replicates as twelve, with or without a column that says so", async () => {
    const design = {
      geneCount: 60,
      classSizes: [36, 36],
      informativeGeneCount: 0,
      replicateCount: 6,
      patientCorrelation: 0.995,
      seed: 2,
    };
    const getWidth = ({ scoreEvaluation: { estimate } }) => estimate.high - estimate.low;
    const ungrouped = await validateFiles(generateFiles(design), { group: "" });
    for (const groupColumn of ["patient", ""]) {
      const prediction = await validateFiles(generateFiles({ ...design, groupColumn }));
      expect(toPredictJson(prediction, model)).toMatchObject({ independentUnits: 12, regression: { groups: 12 } });
      expect(getWidth(prediction)).toBeGreaterThan(2 * getWidth(ungrouped));
    }
  });

  test("accepts a cut-off with 12 of 13 correct, and gives a perfect AUC an interval", async () => {
    const files = generateFiles({ geneCount: 60, classSizes: [7, 6], effectSize: 5, seed: 3 });
    const [{ gene }] = model.training.distributions;
    const lines = files["expression.tsv"].split("\n").map((line) => line.split("\t"));
    // The sample that is closest to the other class moves just across the cut-off.
    const { cut } = model.model.model.rule;
    const row = lines[gene + 1];
    const distances = row.slice(1).map((cell) => Math.abs(cell - cut));
    const column = 1 + distances.indexOf(Math.min(...distances));
    row[column] = String(cut - 0.01 * Math.sign(row[column] - cut));
    const prediction = await validateFiles({
      ...files,
      "expression.tsv": lines.map((line) => line.join("\t")).join("\n"),
    });
    expect(prediction.metrics.correctCount).toBe(12);
    expect(buildExternalVerdict(prediction, model)).toMatchObject({
      cutoffVerdict: "yes",
      sentences: expect.arrayContaining([expect.stringMatching(/AUC is 1\.00 \(95% CI 0\.\d\d to 1\.00\)/)]),
    });
    expect(formatAuc(0.99996)).toBe("0.9999");
  });
});

test("what a gene adds starts with the rule's gene, its direction and its size", async () => {
  const files = generateFiles(
    { geneCount: 30, patientCount: 120, informativeGeneCount: 1, effectSize: 1 },
    generateCohort,
  );
  const choices = { time: "os_years", event: "os_event", covariates: ["size"] };
  const { prepared, results } = await analyseFiles(engine, files, {
    choices,
    methods: ["sgc-logrank"],
    permutations: 50,
  });
  expect(describeAddedValue({ study: prepared.study, results })).toMatch(
    /^The rule's gene G1 adds to size .* higher expression is associated with a higher risk, with an adjusted hazard ratio of [23]\.\d\d per/,
  );
});
