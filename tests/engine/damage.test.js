// Fuzzes the readers: a corrupted file is either accepted or rejected with an input error, and an intact file is
// accepted. MONOGENE_FUZZ_RUNS sets the number of corruptions per test.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cohortOf } from "../../web/engine/cohort.ts";
import { freeze } from "../../web/engine/fitted-model.ts";
import { predict } from "../../web/engine/predict.ts";
import { generateCode } from "../../web/export/code/generate.ts";
import { modelFileOf } from "../../web/export/model-description.ts";
import { openAnalysis, saveAnalysis } from "../../web/formats/analysis-file.ts";
import { modelText, readModel } from "../../web/formats/model-file.ts";
import { isRefusal } from "../../web/import/input-error.ts";
import { generateFiles, toInputFiles } from "../synthetic-data.js";
import { BASELINE_FILES, FILES_BY_FORMAT } from "./format-fixtures.js";
import { analyseFiles, FIXTURES, prepareFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const FUZZ_OPTIONS = { seed: 1, numRuns: Number(process.env.MONOGENE_FUZZ_RUNS ?? 60) };

const readFiles = (files, reading) => engine.read(files, reading);

/**
 * Asserts that `load` accepts the intact input, and throws nothing but input errors on corrupted inputs.
 * @template Corruption
 * @param {fc.Arbitrary<Corruption>} corruptions
 * @param {(corruption?: Corruption) => Promise<unknown>} load Without an argument, it loads the intact input.
 * @returns {Promise<{ acceptedCount: number, rejectedCount: number }>} The outcomes of the corrupted inputs.
 */
async function fuzzLoader(corruptions, load) {
  await load();
  const counts = { acceptedCount: 0, rejectedCount: 0 };
  const property = fc.asyncProperty(corruptions, async (corruption) => {
    try {
      await load(corruption);
      counts.acceptedCount++;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      counts.rejectedCount++;
    }
  });
  await fc.assert(property, FUZZ_OPTIONS);
  return counts;
}

const insertionArbitrary = fc.oneof(
  fc.constantFrom("", "\n", "\t", ",", '"', "\0", "-1", "1e999", "NA", "#", "!", "@", "{", "99999999999", "__proto__"),
  fc.string({ unit: "binary", maxLength: 4 }),
);
const editsArbitrary = fc.array(
  fc.record({ offset: fc.nat(4000), deleteCount: fc.oneof(fc.nat(3), fc.nat(300)), insertion: insertionArbitrary }),
  { minLength: 1, maxLength: 4 },
);

/** Splices each edit into the bytes of `contents`. An offset beyond the end wraps around. */
const applyEdits = (contents, edits = []) =>
  edits.reduce((bytes, { offset, deleteCount, insertion }) => {
    const start = offset % (bytes.length + 1);
    return Buffer.concat([bytes.subarray(0, start), Buffer.from(insertion), bytes.subarray(start + deleteCount)]);
  }, Buffer.from(contents));

/** Analyses a study, one of whose `files` (contents by name) is corrupted in each run. */
function fuzzStudy(files) {
  const fileNames = Object.keys(files);
  return fuzzLoader(
    fc.tuple(fc.constantFrom(...fileNames), editsArbitrary),
    async ([name, edits] = fileNames.slice(0, 1)) => {
      const { results } = await analyseFiles(engine, { ...files, [name]: applyEdits(files[name], edits) });
      if (!edits) expect(results.methods[0].validations.loocv.metrics.totalCount).toBeGreaterThan(0);
    },
  );
}

test("corrupted plain tables are accepted or rejected, depending on the edit", async () => {
  const { acceptedCount, rejectedCount } = await fuzzStudy(BASELINE_FILES);
  expect(acceptedCount).toBeGreaterThan(0);
  expect(rejectedCount).toBeGreaterThan(0);
});

test.each(Object.entries(FILES_BY_FORMAT))("corrupted input: %s", (_, files) => fuzzStudy(files));

test("corrupted saved analysis", async () => {
  const bytes = readFileSync(join(FIXTURES, "analysis-1.monogene"));
  const { rejectedCount } = await fuzzLoader(editsArbitrary, (edits) =>
    openAnalysis({ name: "a", source: new Blob([applyEdits(bytes, edits)]) }, readFiles),
  );
  expect(rejectedCount).toBeGreaterThan(0);
});

test("a saved analysis restores all results, and rejects results that violate its schema", async () => {
  const files = generateFiles({
    classSizes: [6, 6, 6],
    formatCell: (x, random) => (random.nextUniform() < 0.03 ? "NA" : x.toFixed(2)),
  });
  const settings = {
    methods: ["sgc-t", "dlda:top=tune"],
    validation: ["loocv", "kfold"],
    repeats: 2,
    curves: ["dlda"],
  };
  const { study, results, request } = await analyseFiles(engine, files, {
    ...settings,
    permutations: 99,
    bootstraps: 9,
  });
  const saveAndReopen = async (storedResults) =>
    openAnalysis(
      { name: "a", source: await saveAnalysis(toInputFiles(files), request, { study, results: storedResults }) },
      readFiles,
    );
  expect((await saveAndReopen(results)).results).toEqual(results);
  await expect(saveAndReopen({ ...results, test: { ...results.test, p: "small" } })).rejects.toThrow("results.test.p");
});

/** Lists every nested property of a JSON value as `[parent, key]`; of an array, only the first three elements. */
const listProperties = (parent) =>
  Object.keys(parent)
    .slice(0, Array.isArray(parent) ? 3 : undefined)
    .flatMap((key) => [
      [parent, key],
      ...(parent[key] && typeof parent[key] === "object" ? listProperties(parent[key]) : []),
    ]);
const replacementArbitrary = fc.constantFrom(
  undefined,
  null,
  -1,
  0,
  1,
  2,
  7,
  1e9,
  1e300,
  0.5,
  "",
  "cut",
  "vote",
  [],
  {},
  [[]],
  [1e9],
  true,
);

test.each(["sgc-t", "tgc-2", "ktsp", "dlda", "knn", "rf:trees=3", "nb", "tree", "ann:top=3", "rough-set", "ep"])(
  "corrupted model file: %s",
  async (key) => {
    const files = generateFiles({ geneCount: 20, classSizes: key.length % 2 ? [6, 6] : [6, 6, 6] });
    const { prepared, settings } = await prepareFiles(engine, files, {
      methods: [key],
      normalise: key.length % 3 ? "none" : "quantile",
    });
    const text = modelText(modelFileOf(await freeze(engine, prepared, settings, key), { validations: {} }));
    const documents = await engine.read(toInputFiles(files));
    const corruptions = fc.record({ propertyIndex: fc.nat(), replacement: replacementArbitrary });
    const { acceptedCount, rejectedCount } = await fuzzLoader(corruptions, async (corruption) => {
      const json = JSON.parse(text);
      if (corruption) {
        const properties = listProperties(json);
        const [parent, name] = properties[corruption.propertyIndex % properties.length];
        parent[name] = corruption.replacement;
      }
      const model = await readModel(engine, { name: "model.json", source: new Blob([JSON.stringify(json)]) });
      generateCode(model, "R");
      await predict(engine, model, cohortOf(model, documents));
    });
    expect(acceptedCount).toBeGreaterThan(0);
    expect(rejectedCount).toBeGreaterThan(0);
  },
);
