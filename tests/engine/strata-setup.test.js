// When a column of batches becomes the strata, and what happens to awkward batches.
import { expect, test } from "vitest";
import { formatSetupLine, listSetupItems } from "../../web/export/setup-line.ts";
import { generateBatchedFiles } from "../batched-study.js";
import { generateCohortFiles } from "../cohort-files.js";
import { createRandom } from "../synthetic-data.js";
import { prepareFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const UNEQUAL_MIX = [
  [20, 8],
  [8, 20],
];

const prepareStudy = async (files, options) => (await prepareFiles(engine, files, options)).prepared.study;
const prepareBatches = (design, options) =>
  prepareStudy(generateBatchedFiles({ batches: UNEQUAL_MIX, ...design }), options);

test("batches are strata only if both expression and the outcome differ by them", async () => {
  const { prepared } = await prepareFiles(engine, generateBatchedFiles({ batches: UNEQUAL_MIX }));
  expect(formatSetupLine(listSetupItems(prepared.study, prepared))).toMatch(/ · within 2 batches$/);
  expect((await prepareBatches({ batchEffect: 0, effectSize: 3 })).strata).toBeUndefined();
  expect(
    (
      await prepareBatches({
        batches: [
          [14, 14],
          [14, 14],
        ],
      })
    ).strata,
  ).toBeUndefined();
  expect((await prepareBatches({}, { choices: { strata: "" } })).strata).toBeUndefined();
  expect((await prepareBatches({ batchEffect: 0 }, { choices: { strata: "batch" } })).strata.names).toEqual([
    "B1",
    "B2",
  ]);
});

test.each([
  ["three genes", (gene) => (gene < 3 ? 2.5 : 0)],
  ["all genes equally", () => 0.3],
])("a batch that shifts %s is detected", async (_, getShift) => {
  const random = createRandom(1);
  const isInSecondBatch = (i) => (i < 28 ? i >= 20 : i >= 36);
  const values = Array.from({ length: 500 }, (_, gene) =>
    Array.from({ length: 56 }, (_, i) => 8 + random.nextNormal() + (isInSecondBatch(i) ? getShift(gene) : 0)),
  );
  const columns = { class: (_, isCase) => (isCase ? "case" : "control"), plate: (i) => Number(isInSecondBatch(i)) };
  expect((await prepareStudy(generateCohortFiles("a", { values, classSizes: [28, 28], columns }))).strata.column).toBe(
    "plate",
  );
});

test("a column of an unknown name is guessed to hold batches, and a clinical one only if it shifts most genes", async () => {
  const { strata, findings } = await prepareBatches({ batchColumn: "Charge" });
  expect([strata.column, findings.strataFact.basis]).toEqual(["Charge", "guessed"]);
  const getStrataColumn = async (batchColumn, batchEffect) =>
    (await prepareBatches({ batchColumn, batchEffect })).strata?.column;
  expect(await getStrataColumn("stage", 0.75)).toBeUndefined();
  expect(await getStrataColumn("source", 2)).toBe("source");
  for (const heading of ["RNA_extraction_set", "experiment_id", "sample_prep", "processing_group", "Sentrix_ID"])
    expect(await getStrataColumn(heading, 0.75)).toBe(heading);
  const batches = [
    [18, 10],
    [11, 17],
  ];
  expect((await prepareBatches({ batches, batchColumn: "Charge", batchEffect: 2 })).strata.column).toBe("Charge");
});

test("the given split is not also the strata", async () => {
  const files = generateBatchedFiles({ batches: UNEQUAL_MIX, batchColumn: "cohort" });
  files["labels.tsv"] = files["labels.tsv"].replaceAll("B1", "train").replaceAll("B2", "test");
  expect((await prepareStudy(files)).strata.names).toEqual(["train", "test"]);
  expect((await prepareStudy(files, { validation: ["given"] })).strata).toBeUndefined();
});

test("a batch of one class is left out, and batches are groups if most samples lie in such", async () => {
  const study = await prepareBatches({ batches: [...UNEQUAL_MIX, [0, 9]] });
  expect([study.strata.names, study.classSizes]).toEqual([
    ["B1", "B2"],
    [28, 28],
  ]);
  const grouped = await prepareBatches({
    batches: [
      [8, 0],
      [8, 0],
      [0, 8],
      [0, 8],
      [6, 3],
      [3, 6],
    ],
  });
  expect([grouped.strata, grouped.samples.length, grouped.grouping.groupCount]).toEqual([undefined, 50, 6]);
});

test("a few samples without a batch are left out, and many are a stratum", async () => {
  const files = generateBatchedFiles({ batches: [...UNEQUAL_MIX, [10, 10]] });
  const blankBatches = (pattern) => ({ ...files, "labels.tsv": files["labels.tsv"].replace(pattern, "$1NA") });
  expect((await prepareStudy(blankBatches(/^(S[1-3]\t\w+\t)B1/gm))).exclusions).toEqual([
    { reason: "without a value in “batch”", count: 3 },
  ]);
  expect((await prepareStudy(blankBatches(/(\t)B3/g))).strata.names).toEqual(["B1", "B2", "not given"]);
});

test("tiny strata each stay in one fold", async () => {
  const batches = Array.from({ length: 12 }, (_, i) => (i % 2 ? [3, 1] : [1, 3]));
  const { strata, grouping } = await prepareBatches({ batches }, { choices: { strata: "batch" } });
  expect([strata.names.length, grouping.groupCount]).toEqual([12, 12]);
});

test.each([
  ["a column", { patient: (i) => `P${(i % 16) >> 1}` }],
  ["a column of an unknown name", { origin: (i) => `X${(i % 16) >> 1}` }],
])(
  "a subject in %s with replicated specimens of both classes is one group of two specimens",
  async (_, subjectColumn) => {
    const random = createRandom(2);
    const values = Array.from({ length: 200 }, () => {
      const [subjectEffects, specimenEffects] = [8, 16].map((length) => Array.from({ length }, random.nextNormal));
      return Array.from(
        { length: 32 },
        (_, i) => 8 + subjectEffects[(i % 16) >> 1] + specimenEffects[i >> 1] + 0.7 * random.nextNormal(),
      );
    });
    const columns = { class: (_, isCase) => (isCase ? "tumour" : "normal"), ...subjectColumn };
    const { grouping, labels } = await prepareStudy(
      generateCohortFiles("a", { values, classSizes: [16, 16], columns }),
    );
    expect([grouping.groupCount, new Set(labels.specimenIndices).size]).toEqual([8, 16]);
  },
);
