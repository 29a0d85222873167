// Predictions with panels, with models of standardised values, and on several cohorts at once.
import { expect, test } from "vitest";
import { freeze, getRequiredGenes } from "../../web/engine/fitted-model.ts";
import { createRunner } from "../../web/engine/runner.ts";
import { predictTypedSample } from "../../web/engine/typed-sample.ts";
import { buildExternalVerdict } from "../../web/export/external-validation.ts";
import { formatRules } from "../../web/export/model-description.ts";
import { describeScaleShift } from "../../web/export/scale-shift-text.ts";
import { toPredictJson } from "../../web/formats/predict-json.ts";
import { assemble } from "../../web/import/assemble/assemble.ts";
import { generateBatchedFiles } from "../batched-study.js";
import { generateCohort, generateFiles, toInputFiles } from "../synthetic-data.js";
import { createPredictionHelpers, listPredictedNames, parseTable, replaceCells } from "./prediction-support.js";
import { prepareFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const { fitModel, predictFiles } = createPredictionHelpers(engine);

const generateBatches = (batches, options) =>
  generateBatchedFiles({ batches, geneCount: 40, effectSize: 3, batchEffect: 3, ...options });
const TRAINING_FILES = generateBatches([
  [12, 12],
  [10, 14],
]);
const standardisedModel = await fitModel(TRAINING_FILES, { choices: { strata: "batch" } });

const moveToDirectory = (directory, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${directory}/${name}`, text]));
const selectFirstSample = (files) => ({
  "one.tsv": parseTable(files["expression.tsv"])
    .map(([id, cell]) => `${id}\t${cell}\n`)
    .join(""),
});
const isWithheldThroughout = ({ samplePredictions }) => samplePredictions.every(({ isWithheld }) => isWithheld);

test.each([
  ["logs", (x) => (x + 1).toFixed(2)],
  ["intensities", (x) => (50 * 2 ** x).toFixed(1)],
  ["cycle thresholds", (x) => (36 - x / 2).toFixed(2)],
])("a standardised model predicts a cohort of %s by its own means", async (_, formatCell) => {
  expect(formatRules(standardisedModel)[0]).toMatch(/^Predict tumour if G1 > \S+ SD from the batch's mean/);
  const prediction = await predictFiles(standardisedModel, generateBatches([[15, 15]], { seed: 2, formatCell }));
  expect(prediction.metrics.accuracy).toBeGreaterThan(0.85);
  expect(describeScaleShift(prediction, standardisedModel)).toContain("standardised across these samples");
});

test.each([
  ["no normalisation", {}],
  ["median normalisation", { normalise: "median" }],
  ["three reference genes", { normalise: "housekeeping", housekeeping: ["G5", "G6", "G7"] }],
  ["one reference gene", { normalise: "housekeeping", housekeeping: ["G5"] }],
])("with %s, the training batches get the values that they were trained on", async (_, settings) => {
  const model = await fitModel(TRAINING_FILES, { choices: { strata: "batch" }, ...settings });
  const { parts, values, samplePredictions } = await predictFiles(model, TRAINING_FILES);
  expect(parts.map(({ name }) => name)).toEqual(["B1", "B2"]);
  expect(samplePredictions.every(({ isTraining }) => isTraining)).toBe(true);
  for (const [i, value] of values[0].entries()) expect(value).toBeCloseTo(model.training.values[0][i], 9);
});

test("a gene that holds in two very different cohorts is not said to be unproven in them", async () => {
  const prediction = await predictFiles(standardisedModel, {
    ...moveToDirectory("a", generateBatches([[60, 60]], { seed: 2, effectSize: 0.8 })),
    ...moveToDirectory("b", generateBatches([[60, 60]], { seed: 3, effectSize: 3 })),
  });
  expect(buildExternalVerdict(prediction, standardisedModel).headline).toBe(
    "The gene holds in each cohort, but the pooled AUC is uncertain",
  );
});

test("a standardised model withholds a tiny or one-class cohort, unless the laboratory's moments are given", async () => {
  const files = generateBatches([[15, 15]], { seed: 2 });
  const { parts, samplePredictions } = await predictFiles(standardisedModel, files);
  const laboratoryMoments = [{ ...parts[0].distributions[0], gene: "G1" }];
  const oneSample = selectFirstSample(files);
  const choices = { where: [["tumour", "class"]] };
  expect(isWithheldThroughout(await predictFiles(standardisedModel, oneSample, { ignoreScale: true }))).toBe(true);
  expect(isWithheldThroughout(await predictFiles(standardisedModel, files, { choices }))).toBe(true);

  const listScores = (predictions) => predictions.map(({ score, predicted }) => [score.toFixed(9), predicted]);
  const expectScores = (prediction, expectedPredictions) =>
    expect(listScores(prediction.samplePredictions)).toEqual(listScores(expectedPredictions));
  expectScores(await predictFiles(standardisedModel, oneSample, { laboratoryMoments }), samplePredictions.slice(0, 1));
  expectScores(
    await predictFiles(standardisedModel, files, { choices, laboratoryMoments }),
    samplePredictions.slice(15),
  );
  const value = Number(parseTable(oneSample["one.tsv"])[1][1]);
  expectScores(
    await predictTypedSample(engine, standardisedModel, [value], { laboratoryMoments }),
    samplePredictions.slice(0, 1),
  );

  const otherScale = [{ gene: "G1", mean: 400, standardDeviation: 20 }];
  expect(
    isWithheldThroughout(await predictFiles(standardisedModel, oneSample, { laboratoryMoments: otherScale })),
  ).toBe(true);
  await expect(predictFiles(standardisedModel, oneSample, { laboratoryMoments: [] })).rejects.toThrow("“G1”");
});

test("each of several cohorts has its own scale, genes and class names", async () => {
  const model = await fitModel(generateBatches([[15, 15]]));
  const north = generateBatches([[8, 22]], { seed: 2 });
  const south = generateBatches([[20, 12]], { seed: 3, formatCell: (x) => (30 * 2 ** x).toFixed(1) });
  south["expression.tsv"] = south["expression.tsv"].replace(/^G(\d+)/gm, "g$1");
  south["labels.tsv"] = south["labels.tsv"].replaceAll("tumour", "Tumor");
  const options = { rescale: "cohort" };
  const prediction = await predictFiles(
    model,
    { ...moveToDirectory("north", north), ...moveToDirectory("south", south) },
    options,
  );
  const separatePredictions = [await predictFiles(model, north, options), await predictFiles(model, south, options)];
  expect(listPredictedNames(prediction, model)).toEqual(
    separatePredictions.flatMap((part) => listPredictedNames(part, model)),
  );
  const json = toPredictJson(prediction, model);
  expect(json.cohorts).toMatchObject(
    ["north", "south"].map((cohort, i) => ({ cohort, auc: toPredictJson(separatePredictions[i], model).auc })),
  );
  expect(json.auc).toBeGreaterThan(0.9);
  expect(json.predictions.at(-1).cohort).toBe("south");
  expect(json.notes.join()).toContain("73% of the samples of north are tumour, against 50% in training");
});

test("tables that share a sheet are treated separately only if their scales differ", async () => {
  const model = await fitModel(generateBatches([[15, 15]]));
  const countParts = async (batchEffect) => {
    const files = generateBatches(
      [
        [8, 8],
        [8, 8],
      ],
      { seed: 2, batchEffect },
    );
    const formatColumns = (start) =>
      parseTable(files["expression.tsv"])
        .map(([id, ...cells]) => `${[id, ...cells.slice(start, start + 16)].join("\t")}\n`)
        .join("");
    const tables = { "a.tsv": formatColumns(0), "b.tsv": formatColumns(16), "labels.tsv": files["labels.tsv"] };
    return (await predictFiles(model, tables)).parts.length;
  };
  expect([await countParts(0), await countParts(5)]).toEqual([1, 2]);
});

const PANEL_DESIGN = { geneCount: 30, classSizes: [15, 15], effectSize: 2 };

test("a panel needs no reference gene, and ignores a constant that is added to a sample", async () => {
  const generateCycles = (seed) => generateFiles({ ...PANEL_DESIGN, seed, formatCell: (x) => (36 - x).toFixed(2) });
  const model = await fitModel(
    generateCycles(1),
    { transform: "ct", normalise: "housekeeping", housekeeping: ["G30"] },
    "panel:top=4",
  );
  const ids = getRequiredGenes(model).map((gene) => model.genes.ids[gene]);
  expect(ids.toSorted()).toEqual(["G1", "G2", "G3", "G4"]);
  const files = generateCycles(2);
  const expectedNames = listPredictedNames(await predictFiles(model, files), model);
  const shiftedRows = parseTable(replaceCells(files, (cell) => (Number(cell) - 7).toFixed(2))["expression.tsv"]);
  const assayRows = [shiftedRows[0], ...ids.map((id) => shiftedRows.find(([rowId]) => rowId === id))];
  const assay = { "assay.tsv": assayRows.map((row) => `${row.join("\t")}\n`).join("") };
  expect(listPredictedNames(await predictFiles(model, assay), model)).toEqual(expectedNames);
  const typedValues = assayRows.slice(1).map((row) => Number(row.at(-1)));
  expect(listPredictedNames(await predictTypedSample(engine, model, typedValues), model)).toEqual(
    expectedNames.slice(-1),
  );
});

test("a panel of logs withholds raw intensities, and a shifted sample with an imputed gene", async () => {
  const model = await fitModel(generateFiles(PANEL_DESIGN), {}, "panel:top=2");
  expect(isWithheldThroughout(await predictTypedSample(engine, model, [250, 900]))).toBe(true);
  const files = replaceCells(generateFiles({ ...PANEL_DESIGN, seed: 2 }), (cell, id, i) =>
    i === 0 && id === model.genes.ids[0] ? "NA" : (Number(cell) + 5).toFixed(2),
  );
  const { samplePredictions } = await predictFiles(model, files);
  expect(samplePredictions.slice(0, 2).map(({ isWithheld }) => isWithheld)).toEqual([true, false]);
});

test.each(["panel:top=1", "panel:top=3", "panel:top=1:cut=sensitivity", "panel:top=3:cut=sensitivity"])(
  "the shipped %s predicts its training samples as the exact one does, with the same probabilities",
  async (key) => {
    const { prepared, settings } = await prepareFiles(engine, generateFiles({ ...PANEL_DESIGN, effectSize: 1.2 }));
    const runner = createRunner(engine, prepared, settings, key);
    const job = { model: (await runner.fit({})).model, plattScaling: await runner.fitPlattScaling({}) };
    const { value: exact } = await prepared.dataset.run("predictSamples", {
      ...job,
      classCount: 2,
      genes: [],
      reportedGeneCount: 0,
    });
    const model = await freeze(engine, prepared, settings, key);
    const { samplePredictions } = await predictFiles(model, generateFiles({ ...PANEL_DESIGN, effectSize: 1.2 }));
    expect(samplePredictions.map(({ predicted }) => predicted)).toEqual(exact.predictions.predicted);
    for (const [i, { probability }] of samplePredictions.entries())
      expect(probability).toBeCloseTo(exact.probabilities[i], 1);
  },
);

test("the printed formula of a risk score is the one that is used", async () => {
  const model = await fitModel(generateFiles({ geneCount: 30, patientCount: 41 }, generateCohort), {}, "ccp-cox:top=2");
  const [firstWeight, secondWeight, cutoff] = /^Predict high risk if (\S+) × G\d+ (. \S+) × G\d+ ≥ (\S+),/
    .exec(formatRules(model)[0])
    .slice(1)
    .map((text) => Number(text.replace("−", "-").replace(" ", "")));
  const predictScore = async (score) =>
    listPredictedNames(
      await predictTypedSample(engine, model, [6, (score - 6 * firstWeight) / secondWeight]),
      model,
    )[0];
  expect([await predictScore(cutoff), await predictScore(cutoff - 1e-7)]).toEqual(["high risk", "low risk"]);
});

test("a panel of read counts withholds an assay of its few genes, until that is rescaled", async () => {
  const counts = generateFiles({ ...PANEL_DESIGN, formatCell: (x) => Math.round(2 ** x) });
  const model = await fitModel(counts, { transform: "log-capped-cpm" }, "panel:top=2");
  for (const formatCell of [(x) => Math.round(2 ** x), (x) => (36 - x).toFixed(2)]) {
    const files = generateFiles({ ...PANEL_DESIGN, seed: 2, formatCell });
    files["expression.tsv"] = files["expression.tsv"].replace(/^G([5-9]|\d\d)\t.*\n/gm, "");
    expect(isWithheldThroughout(await predictFiles(model, files))).toBe(true);
    expect((await predictFiles(model, files, { rescale: "cohort" })).metrics.accuracy).toBeGreaterThan(0.75);
  }
});

test("a small subset of a table's samples is loaded with its own values, missing ones included", async () => {
  const header = ["gene", ...Array.from({ length: 20 }, (_, sample) => `S${sample}`)];
  const rows = [1, 2, 3].map((gene) => [
    `G${gene}`,
    ...Array.from({ length: 20 }, (_, sample) => (gene === 2 && sample === 7 ? "NA" : gene + sample / 4)),
  ]);
  const table = [header, ...rows].map((row) => row.join("\t")).join("\n");
  const assembly = assemble(await engine.read(toInputFiles({ "expression.tsv": table }), {}), { genesIn: "rows" });
  const dataset = engine.createDataset({ assembly, samples: [18, 7] }, { transform: "none", normalise: "none" });
  const { summary } = await dataset.getSummary();
  expect(summary).toMatchObject({ min: 2.75, max: 7.5 });
  expect(summary.mean).toBeCloseTo((5.5 + 6.5 + 7.5 + 2.75 + 4.75) / 5, 12);
});

test("a score is evaluated within the batches of new samples, which do not change its predictions", async () => {
  const model = await fitModel(generateBatches([[30, 30]]));
  const batches = [
    [24, 8],
    [8, 24],
  ];
  const files = generateBatches(batches, { seed: 2 });
  const [automatic, pooled] = await Promise.all(
    [{}, { strata: "" }].map((choices) => predictFiles(model, files, { choices, ignoreScale: true })),
  );
  expect(automatic.strata.kind).toBe("batch");
  expect(automatic.scoreEvaluation.stratified.strata).toHaveLength(2);
  expect(pooled.scoreEvaluation.stratified).toBeUndefined();
  expect(automatic.samplePredictions).toEqual(pooled.samplePredictions);
});
