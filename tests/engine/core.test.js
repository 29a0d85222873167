// The WebAssembly core, called through its bindings.
import { expect, test } from "vitest";
import { createDesign } from "../../web/engine/design.ts";
import { createBasicSpec } from "../../web/engine/methods.ts";
import { generateFiles } from "../synthetic-data.js";
import { prepareFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const formatWithOffsetAndMissing = (x, random) => (random.nextUniform() < 0.05 ? "NA" : (1e4 + x).toFixed(1));

test.each([
  ["300 samples", { classSizes: [200, 100], geneCount: 100, effectSize: 0.3 }],
  [
    "500 samples with ties, missing values and a large offset",
    { classSizes: [250, 250], geneCount: 60, effectSize: 0.2, formatCell: formatWithOffsetAndMissing },
  ],
  ["three classes", { classSizes: [40, 30, 20], geneCount: 100, effectSize: 0.8 }],
])("validation matches refitting in predictions, scores and final model on %s", async (_, design) => {
  const { prepared, study } = await prepareFiles(engine, generateFiles(design), { transform: "none" });
  for (const key of ["sgc-t", "sgc-w", "tgc-2", "tsp", "dlda:alpha=0.05", "knn:top=5", "svm:top=3"]) {
    for (const kind of ["loocv", "kfold", "split1"]) {
      const job = {
        method: createBasicSpec(key),
        design: createDesign(study),
        preprocessing: prepared.preprocessing,
        seed: 1,
        scheme: { kind, repeatCount: 4 },
        first: 0,
        last: 4,
        finalFit: { includesModel: true, includesApparent: false },
      };
      const { value: actual } = await prepared.dataset.run("validateMethod", job);
      const { value: expected } = await prepared.dataset.run("validateMethod", { ...job, shouldRefit: true });
      const classScores = expected.predictions.classScores.map((score) => expect.closeTo(score, 3));
      expect(actual, `${key} by ${kind}`).toEqual({
        ...expected,
        predictions: { ...expected.predictions, classScores },
      });
    }
  }
});

test("an unknown enum value or a missing field throws instead of getting a default", () => {
  const design = { classLabels: [0, 0, 0, 1, 1, 1], classCount: 2, groupIndices: [0, 1, 2, 3, 4, 5], positiveClass: 1 };
  const job = { design, classNames: ["a", "b"], seed: 1, scheme: { kind: "loocv", repeatCount: 1 } };
  expect(engine.core.planScheme(job).splitCount).toBe(6);
  expect(() => engine.core.planScheme({ ...job, scheme: { kind: "split3", repeatCount: 1 } })).toThrow("“split3”");
  expect(() => engine.core.planScheme({ ...job, seed: undefined })).toThrow("seed must be a number");
});
