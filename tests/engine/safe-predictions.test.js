// Predictions as a new user meets them: failed wells, other scales, typed values, and what is said about them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { getRequiredGenes } from "../../web/engine/fitted-model.ts";
import { parseTypedValue, predictTypedSample } from "../../web/engine/typed-sample.ts";
import { formatRules } from "../../web/export/model-description.ts";
import { buildPredictionTable, listPredictionNotes } from "../../web/export/prediction-text.ts";
import { buildCohortSheet } from "../../web/export/tsv.ts";
import { modelText } from "../../web/formats/model-file.ts";
import { renderExternalReport } from "../../web/views/report.tsx";
import { generateFiles } from "../synthetic-data.js";
import { createPageStateWithFiles } from "./page-state.js";
import { createPredictionHelpers, listPredictedNames, replaceCells } from "./prediction-support.js";
import { FIXTURES, prepareFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const { fitModel, loadModel, predictFiles, readCohort } = createPredictionHelpers(engine);

const DESIGN = { geneCount: 8, classSizes: [15, 15], informativeGeneCount: 1, effectSize: 5 };
const DELTA_CT = { transform: "ct", normalise: "housekeeping", housekeeping: ["G8"] };
/** G1 has a lower Ct in classB, and G8 is a reference gene. */
const formatCycle = (x, _, gene) => (gene === 7 ? 16 + x / 4 : 38 - x).toFixed(1);
const generateCycles = (options) => generateFiles({ ...DESIGN, formatCell: formatCycle, ...options });
const joinNotes = (prediction, model) =>
  listPredictionNotes(prediction, model)
    .map(({ text }) => text)
    .join(" ");
const predictTable = async (model, table, options) =>
  listPredictedNames(await predictFiles(model, { "new.tsv": table }, options), model);

async function predictTyped(model, texts, options) {
  const values = texts.map((text) => parseTypedValue(String(text), model));
  return listPredictedNames(await predictTypedSample(engine, model, values, options), model)[0];
}

const deltaModel = await fitModel(generateCycles(), DELTA_CT);
const cycleModel = await fitModel(generateCycles(), { transform: "ct" });
const [HIGH_CLASS, LOW_CLASS] = await predictTable(deltaModel, "gene\tA\tB\nG1\t22\t33\nG8\t18\t18\n");

test("a failed sample gets no prediction, is named, and is not scored", async () => {
  const replacements = [{ G8: "Undetermined" }, { G8: "" }, { G1: "295" }];
  const files = replaceCells(generateCycles({ seed: 2 }), (_, id, i) =>
    i === 3 ? "Undetermined" : replacements[i]?.[id],
  );
  const prediction = await predictFiles(deltaModel, files);
  expect(prediction.samplePredictions.slice(0, 5).map(({ failure }) => failure)).toEqual([
    "referenceUndetected",
    "referenceUndetected",
    "impossibleCycle",
    "noSignal",
    undefined,
  ]);
  for (const { predicted, score, probability } of prediction.samplePredictions.slice(0, 4))
    expect([predicted, score, probability]).toEqual([undefined, undefined, undefined]);
  expect(prediction.metrics.totalCount).toBe(26);
  expect(joinNotes(prediction, deltaModel)).toContain("whose reference gene was not detected: “S1” and “S2”");
  expect((await predictFiles(cycleModel, files)).samplePredictions[3].failure).toBe("noSignal");
  expect(await predictTyped(deltaModel, [25, "Undetermined"])).toBeNull();
  expect(await predictTyped(deltaModel, [40, 40])).toBeNull();
});

test("a panel needs no reference gene, but fails with an undetected one, or if none of its genes is detected", async () => {
  const model = await fitModel(generateCycles(), DELTA_CT, "panel:top=2");
  const [first, second] = getRequiredGenes(model).map((gene) => model.genes.ids[gene]);
  const table = `gene\tA\tB\tC\tD\n${first}\t30\t30\tUndetermined\t30\n${second}\t28\t28\tUndetermined\t28\n`;
  const prediction = await predictFiles(model, { "new.tsv": `${table}G8\t18\tUndetermined\t18\tNA\n` });
  expect(prediction.samplePredictions.map(({ failure }) => failure)).toEqual([
    undefined,
    "referenceUndetected",
    "ratioUndefined",
    undefined,
  ]);
  expect((await predictTable(model, table)).map(Boolean)).toEqual([true, true, false, true]);
  expect(prediction.samplePredictions[0].formulaValue).toBe(2);
  const { header, rows } = buildPredictionTable(prediction, model);
  expect(rows[0][header.indexOf("Formula score")]).toBe("2");
  expect(header).not.toContain("Score");
});

test("a panel withholds a typed sample of zeros, although it ignores an offset", async () => {
  const model = await fitModel(generateFiles(DESIGN), {}, "panel:top=2");
  expect(await predictTyped(model, [0, 0])).toBeNull();
  expect(await predictTyped(model, [1, 2])).not.toBeNull();
});

test("a tied vote is explained", async () => {
  const design = { geneCount: 20, classSizes: [15, 15, 15], effectSize: 0 };
  const model = await fitModel(generateFiles(design), {}, "panel:top=2");
  const prediction = await predictFiles(model, generateFiles({ ...design, seed: 2 }));
  expect(joinNotes(prediction, model)).toMatch(/No prediction for \d+ samples? with a tied vote/);
});

test("a sample without any of the model's genes is not predicted from imputed means", async () => {
  const model = await fitModel(generateFiles(DESIGN), {}, "dlda:top=2");
  const ids = getRequiredGenes(model).map((gene) => model.genes.ids[gene]);
  const files = replaceCells(generateFiles({ ...DESIGN, seed: 2 }), (_, id, i) =>
    ids.slice(i).includes(id) ? "NA" : undefined,
  );
  const prediction = await predictFiles(model, files);
  expect(listPredictedNames(prediction, model).slice(0, 2).map(Boolean)).toEqual([false, true]);
  expect(joinNotes(prediction, model)).toContain("replaced by its training mean: “S2”");
});

test("failed samples are left out of training, by name", async () => {
  const files = replaceCells(generateCycles(), (_, id, i) =>
    i === 0 || (i === 1 && id === "G8") ? "Undetermined" : undefined,
  );
  const { study } = (await prepareFiles(engine, files, DELTA_CT)).prepared;
  expect(study.samples).toHaveLength(28);
  expect(study.notes.map(({ text }) => text).join(" ")).toMatch(
    /no gene was detected: “S1”.*reference gene was not detected: “S2”/,
  );
  expect((await prepareFiles(engine, files, { transform: "ct" })).prepared.study.samples).toHaveLength(29);
});

test("a target that is undetermined throughout is a result", async () => {
  const table = "Sample\tG8\tG1\nA\t17.4\tUndetermined\nB\t17.7\tUndetermined\n";
  for (const model of [deltaModel, cycleModel])
    expect(await predictTable(model, table)).toEqual([LOW_CLASS, LOW_CLASS]);
  expect(await predictTable(cycleModel, "gene\tA\tB\nG1\tUndetermined\tUndetermined\n")).toEqual([
    LOW_CLASS,
    LOW_CLASS,
  ]);
  expect(await predictTable(deltaModel, "gene\tA\tB\nG1\tUndetermined\tNo Ct\nG8\t18\t17\n")).toEqual([
    LOW_CLASS,
    LOW_CLASS,
  ]);
  expect(await predictTable(deltaModel, "gene\tA\nG1\tUndetermined\nG8\tUndetermined\n")).toEqual([null]);
});

test("an undetermined well gets the last cycle of the training run", async () => {
  const files = generateCycles({
    formatCell: (x, _, gene) => (gene > 0 ? (20 + x).toFixed(1) : x < 10.5 ? "Undetermined" : (54 - x).toFixed(1)),
  });
  const model = await fitModel(files, { transform: "ct" });
  expect(model.codes.lastCycle).toBe(45);
  expect(model.model.model.rule.cut).toBeGreaterThan(40);
  expect(await predictTable(model, "gene\tA\tB\nG1\tUndetermined\t39.5\nG2\t28\t29\n")).toEqual([
    LOW_CLASS,
    HIGH_CLASS,
  ]);
});

test("a typed Ct must be possible", () => {
  for (const text of ["295", "−3", "0", "abc", "1e999"])
    expect(() => parseTypedValue(text, deltaModel), text).toThrow();
  expect(["24,5", " undetermined "].map((text) => parseTypedValue(text, deltaModel))).toEqual([24.5, 40]);
});

const formatIntensity = (x) => (2 ** x).toFixed(1);

test.each([
  ["logs", (x) => (x + 3).toFixed(3), {}],
  ["intensities", formatIntensity, { transform: "log2" }],
  ["large intensities", (x) => Math.round(2 ** (x + 22)), { transform: "log2" }],
  ["abundances", formatIntensity, { transform: "log2p1" }],
  ["delta Ct", formatCycle, DELTA_CT],
])("the printed cutoff of %s is the one that is used", async (_, formatCell, settings) => {
  const files = generateFiles({ ...DESIGN, effectSize: 3, formatCell });
  const model = await fitModel(files, settings);
  const [, name, relation, cutoffText, otherName] = /Predict (\w+) if .* ([>≤]) (\S+), otherwise (\w+)/.exec(
    formatRules(model)[0],
  );
  const cutoff = Number(cutoffText.replaceAll(",", ""));
  const [lowName, highName] = relation === ">" ? [otherName, name] : [name, otherName];
  const references = settings.housekeeping ? [17.3, 18.1, 18.7, 19.9] : [0];
  for (const reference of references) {
    const predictValue = (value) =>
      predictTyped(model, [(value + reference).toPrecision(12), ...(reference ? [reference] : [])]);
    expect([await predictValue(cutoff), await predictValue(cutoff * (1 + 1e-7))]).toEqual([lowName, highName]);
  }
});

test("a model file of version 2 keeps its cutoff, and prints all of it", async () => {
  const text = readFileSync(join(FIXTURES, "model-2.json"), "utf8");
  const model = await loadModel(text);
  const storedCutoff = Number(/"cut":([-\d.e]+)/.exec(text)[1]);
  expect(Number(/"cut":([-\d.e]+)/.exec(JSON.stringify(model.model))[1])).toBeCloseTo(storedCutoff, 8);
  const printedCutoff = Number(/[>≤] ([\d.]+)/.exec(formatRules(model)[0])[1]);
  expect(model.preprocessing.transform === "none" ? printedCutoff : Math.log2(printedCutoff)).toBeCloseTo(
    storedCutoff,
    8,
  );
});

test("an array model is not inverted on Ct values without an undetermined well", async () => {
  const model = await fitModel(generateFiles(DESIGN));
  const files = generateCycles({ seed: 2 });
  const prediction = await predictFiles(model, files, { rescale: "cohort" });
  expect(prediction.metrics.accuracy).toBeGreaterThan(0.9);
  expect(joinNotes(prediction, model)).toContain("a lower value means higher expression");
  expect((await predictFiles(model, files)).samplePredictions.every(({ isWithheld }) => isWithheld)).toBe(true);
  expect((await predictFiles(model, files, { rescale: "cohort", transform: "none" })).metrics.accuracy).toBeLessThan(
    0.1,
  );
});

test("new samples with the training samples' names and some equal values are new", async () => {
  const formatCell = (x, _, gene) =>
    gene === 7 ? (16 + x / 4).toFixed(1) : x < 10 ? "Undetermined" : (38 - x).toFixed(1);
  const selectAssay = (files) => ({
    ...files,
    "expression.tsv": files["expression.tsv"].replace(/^G[2-7]\t.*\n/gm, ""),
  });
  const generateAssay = (seed) => selectAssay(generateCycles({ formatCell, seed }));
  const model = await fitModel(generateAssay(1), DELTA_CT);
  const countTraining = async (files) => (await readCohort(model, files)).isTraining.filter(Boolean).length;
  for (const seed of [2, 3, 4]) expect(await countTraining(generateAssay(seed))).toBe(0);
  expect(await countTraining(generateAssay(1))).toBe(30);
});

test("predictions that disagree with their probability are explained", async () => {
  const generate = (seed) => generateFiles({ ...DESIGN, classSizes: [10, 50], effectSize: 1.3, seed });
  const model = await fitModel(generate(1), { choices: { positive: "classA" } }, "sgc-t:cut=sensitivity:target=0.8");
  expect(joinNotes(await predictFiles(model, generate(2)), model)).toMatch(
    /\d+ of \d+ samples predicted as classA have a probability of classA under 50%\. The cut-off is not placed at 50%.* 17% were classA/,
  );
});

test("the report names the training study, and the exported table marks training and rescaled samples", async () => {
  const files = generateCycles();
  const cohort = await readCohort(deltaModel, files);
  const prediction = await predictFiles(deltaModel, files, { rescale: "cohort" });
  const html = renderExternalReport({ engine, cohort, prediction, model: deltaModel, files: [] });
  for (const text of [
    "expression.tsv: 30 samples (15 classA and 15 classB)",
    "By G8",
    "first rescaled to their training means",
    "from the column “class”",
  ])
    expect(html).toContain(text);
  const { header, rows } = buildCohortSheet(prediction, deltaModel);
  expect(Object.fromEntries(header.map((name, i) => [name, rows[0][i]]))).toMatchObject({
    training: 1,
    scaling: "rescaled",
  });
});

test("a value is not printed on the other side of the cutoff", async () => {
  const model = await fitModel(generateFiles(DESIGN));
  const { cut } = model.model.model.rule;
  const prediction = await predictFiles(model, { "new.tsv": `gene\tA\tB\nG1\t${cut + 0.0001}\t${cut}\n` });
  expect(buildPredictionTable(prediction, model).rows.map(([, name, value]) => [name, Number(value) > cut])).toEqual([
    ["classB", true],
    ["classA", false],
  ]);
});

test("a model file of version 3 is read as it was written", async () => {
  const text = readFileSync(join(FIXTURES, "model-3.json"), "utf8");
  const model = await loadModel(text);
  expect(model.standardisation).toMatchObject({ kind: "cohort" });
  expect(JSON.parse(modelText(model))).toEqual(JSON.parse(text));
});

test("Predict keeps its options until its table changes, and can return to the study's model", async () => {
  const { workspace, actions, dropFiles } = await createPageStateWithFiles(engine, generateCycles());
  onTestFinished(() => workspace.cancel());
  const { "expression.tsv": table, "labels.tsv": sheet } = generateCycles({ seed: 2 });
  await dropFiles({ "model.json": modelText(deltaModel), "new.tsv": table }, { fileSetKind: "predict" });
  actions.updatePredictOptions({ rescale: "cohort", transform: "ct" });
  expect(await dropFiles({ "sheet.tsv": sheet }, { fileSetKind: "predict" })).toBe(true);
  expect(workspace.state.predict.options).toEqual({ rescale: "cohort", transform: "ct" });
  actions.selectStudyModel();
  expect([workspace.state.predict.model, workspace.state.predict.options]).toEqual([undefined, { transform: "ct" }]);
  await dropFiles({ "other.tsv": table }, { fileSetKind: "predict", operation: "open" });
  expect(workspace.state.predict.options).toEqual({});
});

test("where only one of two tables is logged, the suggested transform gives the right predictions", async () => {
  const logFiles = generateFiles();
  const rawFiles = generateFiles({ formatCell: (x) => (2 ** x).toFixed(2) });
  for (const [trainingFiles, newFiles] of [
    [logFiles, rawFiles],
    [rawFiles, logFiles],
  ]) {
    const model = await fitModel(trainingFiles);
    const { parts, samplePredictions } = await predictFiles(model, newFiles);
    expect(samplePredictions.every(({ isWithheld }) => isWithheld)).toBe(true);
    const options = { transform: parts[0].scaleShift.suggestedTransform };
    expect(await predictTable(model, newFiles["expression.tsv"], options)).toEqual(
      await predictTable(model, trainingFiles["expression.tsv"]),
    );
  }
});
