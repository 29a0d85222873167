// Survival outcomes and added value, from column detection to the command line.
import { describe, expect, test } from "vitest";
import { listClinicalColumns } from "../../web/engine/confounding.ts";
import { buildVerdict } from "../../web/export/verdict.ts";
import { toAddedValueJson } from "../../web/formats/run-json.ts";
import { checkOutcome } from "../../web/import/setup/check-outcome.ts";
import { parseNumbers } from "../../web/import/setup/column-numbers.ts";
import { generateCohort, generateFiles } from "../synthetic-data.js";
import { analyseFiles, createTestDirectory, prepareFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const DESIGN = { geneCount: 60, patientCount: 80, effectSize: 1.2 };
const { samples: patients } = generateCohort(DESIGN);
const FILES = generateFiles(DESIGN, generateCohort);
const getMonths = ({ time }) => Math.round(120 * time) / 10;

/** `FILES` with another sample sheet. `columns` maps each heading to a function of `(patient, index)`. */
const replaceSampleSheet = (columns) => ({
  ...FILES,
  "labels.tsv": [
    ["sample", ...Object.keys(columns)],
    ...patients.map((patient, i) => [`S${i + 1}`, ...Object.values(columns).map((getCell) => getCell(patient, i))]),
  ]
    .map((row) => `${row.join("\t")}\n`)
    .join(""),
});
/** Returns a column function that gives `event` or `censored` by the patient's status. */
const encodeStatus = (event, censored) => (patient) => (patient.event ? event : censored);
const buildStudy = async (columns, choices) =>
  (await prepareFiles(engine, replaceSampleSheet(columns), { choices })).study;

describe("survival detection", () => {
  test.each([
    [{ OS_STATUS: encodeStatus("1:DECEASED", "0:LIVING"), OS_MONTHS: getMonths }, "months"],
    [{ DSS_MONTHS: getMonths, DSS_STATUS: encodeStatus("1:DEAD WITH TUMOR", "0:ALIVE OR DEAD TUMOR FREE") }, "months"],
    [{ DFS_STATUS: encodeStatus("Recurred/Progressed", "DiseaseFree"), DFS_MONTHS: getMonths }, "months"],
    [{ PFI: (_, i) => i % 2, "PFI.time": (_, i) => i + 3, OS: encodeStatus(1, 0), "OS.time": getMonths }, undefined],
    [{ "survival status:ch1": encodeStatus("dead", "alive"), "survival time (months):ch1": getMonths }, "months"],
    [{ "e.dmfs": encodeStatus(1, 0), "t.dmfs": getMonths }, undefined],
    [
      {
        status: encodeStatus("TRUE", "FALSE"),
        time: (patient) => `${String(getMonths(patient)).replace(".", ",")} months`,
      },
      "months",
    ],
    [{ alive: encodeStatus(0, 1), follow_up_years: getMonths }, "years"],
    [
      {
        vital_status: encodeStatus("Dead", "Alive"),
        days_to_death: (patient) => (patient.event ? getMonths(patient) : "'--"),
        days_to_last_follow_up: (patient) => (patient.event ? 0 : getMonths(patient)),
        days_to_birth: (_, i) => -20000 - i,
      },
      "days",
    ],
  ])("%o", async (columns, unit) => {
    const { labels, followUp } = await buildStudy(columns);
    expect(labels.times).toEqual(patients.map(getMonths));
    expect(labels.classLabels).toEqual(patients.map(({ event }) => event));
    expect(followUp.unit).toBe(unit);
  });

  test.each([
    [{ status: encodeStatus("infected", "control"), time: getMonths }],
    [{ status: encodeStatus(1, 0), time: (_, i) => 6 * (i % 4) }],
    [{ smoking_status: encodeStatus("yes", "no"), smoking_years: getMonths }],
    [{ class: encodeStatus("a", "b"), OS_STATUS: encodeStatus(1, 0), OS_MONTHS: getMonths }],
  ])("%o is not survival", async (columns) => {
    expect((await buildStudy(columns)).followUp).toBeUndefined();
  });

  test.each([
    ["status", 2, 1],
    ["censored", 0, 1],
    ["OS_STATUS", "D", "A"],
  ])("an ambiguous event value of %s must be specified", async (name, event, censored) => {
    const columns = { [name]: encodeStatus(event, censored), time: getMonths };
    const study = await buildStudy(columns);
    expect(() => checkOutcome(study)).toThrow(/Which means that the event happened/);
    expect((await buildStudy(columns, { eventValues: [String(event)] })).labels.classLabels).toEqual(
      patients.map((patient) => patient.event),
    );
  });

  test("samples with invalid times are excluded and reported", async () => {
    const { samples, notes } = await buildStudy({
      OS: (patient, i) => (i < 3 ? 1 : patient.event),
      OS_days: (patient, i) => [-4, "", "soon"][i] ?? getMonths(patient),
    });
    expect(samples).toHaveLength(patients.length - 3);
    expect(notes.filter(({ isWarning }) => isWarning).map(({ text }) => text)).toEqual([
      "Left out 1 sample with a negative time: “S1”.",
      "Left out 1 sample with an event but no time: “S2”.",
      "Left out 1 sample whose time is not a number in the column's unit: “S3”.",
    ]);
  });

  test("an explicit class column overrides survival, with a warning", async () => {
    const { labels, notes } = await buildStudy({ OS: encodeStatus(1, 0), OS_days: getMonths }, { classColumn: "OS" });
    expect(labels.times).toBeUndefined();
    expect(notes.find(({ isWarning }) => isWarning).text).toMatch(/followed only briefly/);
  });

  test("a horizon excludes only the patients who were censored before it", async () => {
    const [getTime, getStatus] = [(_, i) => [5, 10, 15][i % 3], (_, i) => Number(i < 40)];
    const { labels, classSizes, positiveClass } = await buildStudy(
      { OS: getStatus, OS_days: getTime },
      { horizon: 10 },
    );
    expect([labels.names, classSizes, positiveClass]).toEqual([["event", "no event"], [27, 40], 0]);
  });

  test("numbers may have thousands separators, decimal commas and units", () => {
    expect(parseNumbers(["1,250", "12", "NA"]).numbers).toEqual([1250, 12, null]);
    expect(parseNumbers(["1,25", "12,125"]).numbers).toEqual([1.25, 12.125]);
    expect(parseNumbers(["3 months", "1 month", "2 years"]).unreadableIndices).toEqual([2]);
  });
});

describe("added value", () => {
  const CLINICAL_DESIGN = {
    geneCount: 60,
    patientCount: 150,
    clinicalEffect: 1,
    clinicalLoading: 2,
    missingStageFraction: 0.2,
  };
  const analyseCohort = async (design, choices) => {
    const methods = [choices.time ? "sgc-logrank" : "sgc-t"];
    return analyseFiles(engine, generateFiles({ ...CLINICAL_DESIGN, ...design }, generateCohort), {
      choices,
      methods,
      permutations: 300,
    });
  };

  test.each([{ classColumn: "health" }, { time: "os_years" }])(
    "is significant only for a gene that the covariates do not explain: %o",
    async (outcome) => {
      const choices = { ...outcome, covariates: ["stage", "size"] };
      const nullAnalysis = await analyseCohort({ informativeGeneCount: 0 }, choices);
      expect(buildVerdict(nullAnalysis.results, nullAnalysis.study).signal).toBe("real");
      expect(toAddedValueJson(nullAnalysis).signal).toBe("no evidence");
      const { signal, gene, measure, models, testedSamples } = toAddedValueJson(
        await analyseCohort({ informativeGeneCount: 1 }, choices),
      );
      expect([signal, gene]).toEqual(["real", "G1"]);
      expect(measure).toBe(outcome.time ? "concordance" : "auc");
      expect(models.both.value).toBeGreaterThan(models.covariates.value);
      expect(testedSamples).toBeLessThan(135);
    },
  );

  test("flags a covariate that is a proxy of the outcome", async () => {
    const files = replaceSampleSheet({
      class: encodeStatus("a", "b"),
      code: encodeStatus("x", "y"),
      score: (patient, i) => 100 * patient.event + i,
      size: (patient) => patient.size,
    });
    const { results } = await analyseFiles(engine, files, { choices: { covariates: ["code", "score", "size"] } });
    expect(results.addedValue.outcomeProxies).toEqual(["code", "score"]);
  });

  test("confounders list stage before dates and other outcomes", async () => {
    const createNoisyStatus = (flipPeriod) => (patient, i) =>
      ["low", "high"][i % flipPeriod === 0 ? 1 - patient.event : patient.event];
    const files = replaceSampleSheet({
      class: encodeStatus("a", "b"),
      response: createNoisyStatus(80),
      year_of_diagnosis: createNoisyStatus(40),
      smoker: createNoisyStatus(20),
      stage: createNoisyStatus(10),
    });
    const { results, study } = await analyseFiles(engine, files);
    expect(results.confounders.map(({ column }) => column)).toEqual([
      "stage",
      "smoker",
      "response",
      "year_of_diagnosis",
    ]);
    expect(listClinicalColumns(study)[0]).toBe("stage");
  });
});

describe("the command line", () => {
  test("writes a report, a saved analysis and a model, and validates the model on another cohort", () => {
    const newCohortFiles = generateFiles({ ...DESIGN, seed: 2 }, generateCohort);
    const { runCli, readText } = createTestDirectory({
      ...FILES,
      "new.tsv": newCohortFiles["expression.tsv"],
      "new-labels.tsv": newCohortFiles["labels.tsv"],
    });
    const run = runCli(
      "run expression.tsv labels.tsv --covariates stage --at 0.5 --json --report r.html --save a.monogene --model m.json --export out",
    ).json();
    expect(run.methods.map(({ id }) => id)).toEqual(["sgc-logrank", "ccp-cox", "lasso-cox"]);
    expect(run.verdict).toMatchObject({ signal: "real", strength: "strong" });
    expect(run.methods[0]).toMatchObject({ rule: { genes: ["G1"] }, groups: [{ at: 0.5 }, { at: 0.5 }] });
    expect(run.methods[0].logRankP).toBeUndefined();
    expect(readText("r.html")).toMatch(/At risk.*Does a gene add/s);
    expect(readText("r.html")).not.toMatch(/>[^<]*(balanced accuracy|NaN|undefined)/i);
    expect(readText("out/calls.tsv")).toMatch(/^method\tvalidation\tfold\tsample\ttime\tstatus\tpredicted/);
    expect(runCli("run a.monogene --json").json()).toEqual(run);

    const validation = runCli("predict m.json new.tsv new-labels.tsv --json --report t.html").json();
    expect(validation.verdict).toMatchObject({ gene: "yes", cut: "yes" });
    expect(validation.logRankP).toBeLessThan(0.001);
    expect(readText("t.html")).toMatch(/At risk.*median follow-up by the reverse Kaplan–Meier.*log-rank test/s);
  });

  test("a model with a horizon is scored at the same horizon in another time unit", () => {
    const filesInMonths = replaceSampleSheet({
      OS_STATUS: encodeStatus("dead", "alive"),
      OS_MONTHS: (patient) => 12 * patient.time,
    });
    const { runCli } = createTestDirectory({ ...FILES, "months.tsv": filesInMonths["labels.tsv"] });
    const { data } = runCli(
      "run expression.tsv labels.tsv --horizon 0.5 --methods sgc-t --validation loocv --model m.json --json",
    ).json();
    const { confusion } = runCli("predict m.json expression.tsv months.tsv --json").json();
    expect(confusion.map(([a, b]) => a + b)).toEqual(Object.values(data.classes));
  });

  test.each([
    ["--methods svm", /SVM needs classes/],
    ["--class health --methods sgc-logrank", /needs a time-to-event outcome/],
    ["--class health --horizon 1", /not both/],
    ["--covariates patient", /too many for a covariate/],
    ["--horizon 0.00001", /another horizon/],
    ["--time size", /--event os_event/],
  ])("rejects %s", (flags, expectedMessage) => {
    const { status, stderr } = createTestDirectory(FILES).runCli(`run expression.tsv labels.tsv ${flags}`);
    expect([status, stderr]).toEqual([2, expect.stringMatching(expectedMessage)]);
  });
});
