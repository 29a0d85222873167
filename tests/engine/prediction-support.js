// Helpers of the tests that fit models and apply them.
import { cohortOf } from "../../web/engine/cohort.ts";
import { freeze } from "../../web/engine/fitted-model.ts";
import { predict } from "../../web/engine/predict.ts";
import { modelFileOf } from "../../web/export/model-description.ts";
import { modelText, readModel } from "../../web/formats/model-file.ts";
import { toInputFiles } from "../synthetic-data.js";
import { prepareFiles } from "./support.js";

/** Creates the helpers that use `engine`. Files are given as contents by name. */
export function createPredictionHelpers(engine) {
  const loadModel = (text) => readModel(engine, { name: "model.json", source: new Blob([text]) });
  const readCohort = async (model, files, choices) => cohortOf(model, await engine.read(toInputFiles(files)), choices);
  return {
    loadModel,
    readCohort,
    /** Fits the method `key`, and returns its model as read back from a model file. */
    async fitModel(files, settingOverrides, key = "sgc-t") {
      const { prepared, settings } = await prepareFiles(engine, files, settingOverrides);
      return loadModel(modelText(modelFileOf(await freeze(engine, prepared, settings, key), { validations: {} })));
    },
    predictFiles: async (model, files, { choices, ...options } = {}) =>
      predict(engine, model, await readCohort(model, files, choices), options),
  };
}

/** The predicted class name of each sample; null for no prediction. */
export const listPredictedNames = ({ samplePredictions }, { classNames }) =>
  samplePredictions.map(({ predicted }) => classNames[predicted] ?? null);

/** Parses a tab-separated table into rows of cells. */
export const parseTable = (text) =>
  text
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => line.split("\t"));

/** Returns `files` with each value of expression.tsv replaced by `replace(cell, geneId, sampleIndex)`, if that is defined. */
export function replaceCells(files, replace) {
  const [header, ...rows] = parseTable(files["expression.tsv"]);
  const newRows = rows.map(([id, ...cells]) => [id, ...cells.map((cell, i) => replace(cell, id, i) ?? cell)]);
  return { ...files, "expression.tsv": [header, ...newRows].map((row) => `${row.join("\t")}\n`).join("") };
}
