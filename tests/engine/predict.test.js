// Fitting, saving, loading and applying models.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cohortOf } from "../../web/engine/cohort.ts";
import { freeze } from "../../web/engine/fitted-model.ts";
import { predict } from "../../web/engine/predict.ts";
import { modelFileOf } from "../../web/export/model-description.ts";
import { modelText, readModel } from "../../web/formats/model-file.ts";
import { generateFiles, toInputFiles } from "../synthetic-data.js";
import { analyseFiles, FIXTURES, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const createLinearFormatter = (scaleFactor) => (x) => (scaleFactor * 2 ** x + 0.01).toFixed(2);
const generateCohortFiles = (seed, formatCell = createLinearFormatter(1)) =>
  generateFiles({ geneCount: 400, classSizes: [15, 15], informativeGeneCount: 8, seed, formatCell });
const [TRAINING_FILES, TEST_FILES] = [generateCohortFiles(1), generateCohortFiles(2)];
const loadModel = (text) => readModel(engine, { name: "model.json", source: new Blob([text]) });

async function fitModel(key, settingOverrides, files = TRAINING_FILES) {
  const { prepared, settings, results } = await analyseFiles(engine, files, {
    methods: [key],
    validation: ["split2"],
    repeats: 1,
    ...settingOverrides,
  });
  return modelFileOf(await freeze(engine, prepared, settings, key), results.methods[0]);
}

const predictFiles = async (model, files, options) =>
  predict(engine, model, cohortOf(model, await engine.read(toInputFiles(files))), options);
const listPredictedLabels = ({ samplePredictions }) => samplePredictions.map(({ predicted }) => predicted);

test.each([
  ...engine.catalogue.methods.filter(({ outcome }) => outcome === "classes").map(({ id }) => [id, "none"]),
  ...["median", "quantile", "standardise"].map((name) => ["svm", name]),
])("%s, normalised by %s, makes the same predictions before and after saving", async (key, normalise) => {
  const model = await fitModel(key, { normalise });
  const prediction = await predictFiles(model, TEST_FILES);
  expect(prediction.metrics.correctCount).toBeGreaterThan(20);
  expect(await predictFiles(await loadModel(modelText(model)), TEST_FILES)).toEqual(prediction);
});

test.each(engine.catalogue.methods.filter(({ outcome }) => outcome === "classes").map(({ id }) => id))(
  "%s on three classes with missing values is saved and loaded",
  async (key) => {
    const files = generateFiles({
      geneCount: 60,
      classSizes: [8, 8, 8],
      informativeGeneCount: 9,
      formatCell: (x, random) => (random.nextUniform() < 0.01 ? "" : x.toFixed(1)),
    });
    const model = await fitModel(key, {}, files);
    expect(await predictFiles(await loadModel(modelText(model)), files)).toEqual(await predictFiles(model, files));
  },
);

test("genes are matched by id, and an absent gene is named in the error", async () => {
  const model = await fitModel("tgc-2");
  const [header, ...rows] = TEST_FILES["expression.tsv"].trimEnd().split("\n");
  const buildTableFiles = (lines) => ({ "new.tsv": `${[header, ...lines].join("\n")}\n` });
  expect(listPredictedLabels(await predictFiles(model, buildTableFiles(rows.toReversed())))).toEqual(
    listPredictedLabels(await predictFiles(model, TEST_FILES)),
  );
  const requiredGeneId = model.genes.ids[model.model.genes[0]];
  await expect(
    predictFiles(model, buildTableFiles(rows.filter((row) => !row.startsWith(`${requiredGeneId}\t`)))),
  ).rejects.toThrow(`“${requiredGeneId}”`);
});

test("a table of one sample or one gene can be predicted", async () => {
  const model = await fitModel("sgc-t");
  const allLabels = listPredictedLabels(await predictFiles(model, TEST_FILES));
  const lines = TEST_FILES["expression.tsv"].trimEnd().split("\n");
  const geneLine = lines.find((line) => line.startsWith(`${model.genes.ids[model.model.genes[0]]}\t`));
  const keepFirstSample = (line) => `${line.split("\t").slice(0, 2).join("\t")}\n`;
  expect(listPredictedLabels(await predictFiles(model, { "one.tsv": lines.map(keepFirstSample).join("") }))).toEqual([
    allLabels[0],
  ]);
  expect(listPredictedLabels(await predictFiles(model, { "one.tsv": `${lines[0]}\n${geneLine}\n` }))).toEqual(
    allLabels,
  );
  expect(
    listPredictedLabels(
      await predictFiles(model, { "one.tsv": keepFirstSample(lines[0]) + keepFirstSample(geneLine) }),
    ),
  ).toEqual([allLabels[0]]);
});

test("on another scale, a cutoff's predictions are withheld, but those by ranks or after normalisation are unchanged", async () => {
  const scaledFiles = generateCohortFiles(2, createLinearFormatter(9));
  const cutoffModel = await fitModel("sgc-t");
  expect((await predictFiles(cutoffModel, scaledFiles)).samplePredictions.every(({ isWithheld }) => isWithheld)).toBe(
    true,
  );
  expect(
    (await predictFiles(cutoffModel, scaledFiles, { ignoreScale: true })).samplePredictions.some(
      ({ isWithheld }) => isWithheld,
    ),
  ).toBe(false);
  for (const model of [
    await fitModel("tsp"),
    await fitModel("sgc-t", { normalise: "quantile" }),
    await fitModel("sgc-t", { normalise: "median" }),
  ]) {
    expect(listPredictedLabels(await predictFiles(model, scaledFiles))).toEqual(
      listPredictedLabels(await predictFiles(model, TEST_FILES)),
    );
  }
});

test("the first model format still opens, and a newer or corrupted file is rejected", async () => {
  const text = readFileSync(join(FIXTURES, "model-1.json"), "utf8");
  const readInput = (name) => readFileSync(join(FIXTURES, "inputs/clean", name));
  expect(
    (
      await predictFiles(await loadModel(text), {
        "e.tsv": readInput("expression.tsv"),
        "l.tsv": readInput("labels.tsv"),
      })
    ).metrics.correctCount,
  ).toBe(12);
  await expect(loadModel(text.replace('"formatVersion": 1', '"formatVersion": 99'))).rejects.toThrow(/newer Monogene/);
  await expect(loadModel(text.replace('"genes":[0]', '"genes":0'))).rejects.toThrow(/damaged/);
  await expect(loadModel(text.slice(0, -40))).rejects.toThrow(/damaged/);
});
