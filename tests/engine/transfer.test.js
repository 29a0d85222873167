// Applying a model to another table, another platform or a targeted assay.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cohortOf } from "../../web/engine/cohort.ts";
import { freeze } from "../../web/engine/fitted-model.ts";
import { predict } from "../../web/engine/predict.ts";
import { buildExternalVerdict } from "../../web/export/external-validation.ts";
import { formatRules } from "../../web/export/model-description.ts";
import { generateFiles, toInputFiles } from "../synthetic-data.js";
import { createTestDirectory, prepareFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const ONE_GENE_DESIGN = { geneCount: 60, classSizes: [15, 15], informativeGeneCount: 1, effectSize: 6 };

async function fitModel(files, settings, key = "sgc-t") {
  const preparation = await prepareFiles(engine, files, settings);
  return freeze(engine, preparation.prepared, preparation.settings, key);
}

const readCohort = async (model, files, choices) => cohortOf(model, await engine.read(toInputFiles(files)), choices);
const predictFiles = async (model, files, options) => predict(engine, model, await readCohort(model, files), options);

/** The files of `design`, with the gene heading replaced by `heading` and each gene id by `formatIds(geneNumber)`. */
function generateRenamedFiles(design, heading, formatIds) {
  const files = generateFiles({ ...ONE_GENE_DESIGN, ...design });
  const table = files["expression.tsv"]
    .replace(/^gene/, heading)
    .replace(/^G(\d+)/gm, (_, gene) => formatIds(Number(gene)));
  return { ...files, "expression.tsv": table };
}

const annotatedFiles = generateRenamedFiles(
  {},
  "probe\tsymbol\tentrez_id",
  (gene) => `NM_0${100 + gene}.2\tSYM${gene}x\t${7 * gene}`,
);

test.each([
  ["id without its version", "gene", (gene) => `NM_0${100 + gene}.3`],
  ["Entrez id", "probe\tEntrez_Gene_Id", (gene) => `p${gene}_at\t${7 * gene}`],
  ["symbol", "probe\tGene Symbol", (gene) => `p${gene}_at\tSym${gene}x`],
  ["symbol", "gene", (gene) => `SYM${gene}x`],
])("a gene is matched by %s under the heading %j", async (matchKind, heading, formatIds) => {
  const { notes, metrics } = await predictFiles(
    await fitModel(annotatedFiles),
    generateRenamedFiles({ seed: 2 }, heading, formatIds),
  );
  expect(notes.map(({ text }) => text).join()).toContain(`by ${matchKind}.`);
  expect(metrics.correctCount).toBeGreaterThan(28);
});

test("the probe with the widest range is matched, unless the user selects another", async () => {
  const model = await fitModel(annotatedFiles);
  const files = generateRenamedFiles({ seed: 2 }, "probe\tsymbol", (gene) => `p${gene}_at\tSYM${gene < 4 ? 1 : gene}x`);
  expect((await readCohort(model, files)).parts[0].matches[0]).toMatchObject({ row: 0, rows: [0, 1, 2] });
  expect((await readCohort(model, files, { match: [["p3_at", "SYM1x"]] })).parts[0].geneIndices[0]).toBe(2);
});

test("two genes never share a row", async () => {
  const model = await fitModel(
    generateRenamedFiles({ informativeGeneCount: 2 }, "gene", (gene) => ["", "AB-1", "AB_1"][gene] ?? `G${gene}`),
    {},
    "dlda:top=2",
  );
  const files = generateRenamedFiles({ seed: 2 }, "gene", (gene) => (gene === 1 ? "AB.1" : `G${gene}`));
  await expect(readCohort(model, files)).rejects.toThrow(/cannot be distinguished/);
});

test("human Ensembl and Entrez ids get their symbols", async () => {
  const readFirstSymbol = async (heading, firstId, formatId) =>
    (
      await prepareFiles(
        engine,
        generateRenamedFiles({ geneCount: 8 }, heading, (gene) => (gene === 1 ? firstId : formatId(gene))),
      )
    ).study.assembly.genes.symbols[0];
  expect(await readFirstSymbol("gene", "ENSG00000091831.24", (gene) => `ENSG0000000000${gene}`)).toBe("ESR1");
  expect(await readFirstSymbol("entrez", "2099", (gene) => 7150 + gene)).toBe("ESR1");
  expect(await readFirstSymbol("clone", "2099", (gene) => 7150 + gene)).toBeUndefined();
});

test("on another scale the gene validates, and its cutoff does after rescaling", async () => {
  const model = await fitModel(generateFiles(ONE_GENE_DESIGN));
  for (const formatCell of [
    (x) => ((x - 9) / 10).toFixed(3),
    (x, _, gene) => (gene === 9 && x < 8 ? "Undetermined" : (40 - x).toFixed(2)),
  ]) {
    const files = generateFiles({ ...ONE_GENE_DESIGN, seed: 2, formatCell });
    expect(buildExternalVerdict(await predictFiles(model, files), model)).toMatchObject({
      geneVerdict: "yes",
      cutoffVerdict: "untested",
    });
    expect(buildExternalVerdict(await predictFiles(model, files, { ignoreScale: true }), model).cutoffVerdict).not.toBe(
      "yes",
    );
    expect(buildExternalVerdict(await predictFiles(model, files, { rescale: "cohort" }), model).cutoffVerdict).toBe(
      "yes",
    );
  }
  await expect(
    predictFiles(model, generateFiles({ ...ONE_GENE_DESIGN, classSizes: [3, 3], seed: 2 }), { rescale: "cohort" }),
  ).rejects.toThrow("at least 10");
});

test("the qPCR example's rule is a Ct difference, and needs only its two genes", async () => {
  const readEntry = (name) => [name, readFileSync(join(import.meta.dirname, "../../public/examples/qpcr", name))];
  const model = await fitModel(Object.fromEntries(["expression.tsv.gz", "labels.tsv"].map(readEntry)), {
    normalise: "housekeeping",
    housekeeping: ["GAPDH"],
  });
  expect(formatRules(model)[0]).toMatch(/^Predict inflamed if Ct of IL6 minus Ct of GAPDH ≤ [78]\.\d+,/);
  const { samplePredictions } = await predictFiles(model, {
    "assay.tsv": "target\tA\tB\tC\nGAPDH\t24\t20\t21.5\nIL6\t30\t30\tUndetermined\n",
  });
  expect(samplePredictions.map(({ predicted }) => predicted)).toEqual([1, 0, 0]);
});

test("an undetermined replicate is not averaged with measured ones", async () => {
  const wells = ["A", "B", "C", "D"].flatMap((sample) =>
    [
      ["IL6", 30],
      ["IL6", 32],
      ["IL6", "Undetermined"],
      ["IL2", "Undetermined"],
      ["IL2", "Undetermined"],
    ].map((well) => [sample, ...well].join()),
  );
  const { prepared } = await prepareFiles(engine, { "wells.csv": `Sample Name,Target Name,CT\n${wells.join("\n")}\n` });
  expect(prepared.summary).toMatchObject({ scale: "ct", min: 31, max: 40, missingCount: 0 });
});

test("an nCounter panel's controls are dropped, and its housekeeping genes normalise it", async () => {
  const formatRccFile = (depth) =>
    `<Header>\nFileVersion,1.7\n</Header>\n<Code_Summary>\nCodeClass,Name,Accession,Count\n${["Endogenous,IL6", "Endogenous,TNF", "Housekeeping,ACTB", "Positive,POS_A(128)", "Negative,NEG_A(0)"].map((probe, i) => `${probe},X${i},${probe.startsWith("Negative") ? 10 : depth * (i + 1)}\n`).join("")}</Code_Summary>\n`;
  const files = Object.fromEntries([100, 200, 300].map((depth) => [`lane${depth}.RCC`, formatRccFile(depth)]));
  const { prepared, study } = await prepareFiles(engine, files);
  expect(study.assembly.genes.ids).toEqual(["IL6", "TNF", "ACTB"]);
  expect(prepared.preprocessing).toMatchObject({ transform: "log2", normalise: "housekeeping", housekeeping: [2] });
  expect((await prepareFiles(engine, files, { normalise: "none" })).prepared.preprocessing.normalise).toBe("none");
});

test("the command line saves a model with a cutoff goal, and validates it on a new cohort", () => {
  const testFiles = generateFiles({ ...ONE_GENE_DESIGN, seed: 2 });
  const { runCli, readText } = createTestDirectory({
    ...generateFiles(ONE_GENE_DESIGN),
    "new.tsv": testFiles["expression.tsv"],
  });
  const runCommand = "run expression.tsv labels.tsv --methods sgc-t,dlda --validation loocv --permutations 0";
  expect(runCli(runCommand, "--cut sensitivity=0.99")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^.*needs 99 positive samples.* allows at most \d+%\.\n$/),
  });
  expect(runCli(runCommand, "--cut sensitivity=0.9 --model-of dlda --model model.json").status).toBe(0);
  const validation = runCli("predict model.json new.tsv labels.tsv --report report.html --json").json();
  expect(validation).toMatchObject({
    method: { name: "DLDA (cut-off for 90% sensitivity)" },
    auc: 1,
    verdict: { gene: "yes" },
  });
  expect(validation.sensitivityInterval.low).toBeLessThan(validation.sensitivity);
  expect(validation.predictions.map(({ probability }) => probability > 0.5)).toEqual(
    validation.predictions.map(({ truth }) => truth === "classB"),
  );
  expect(readText("report.html")).toContain(validation.verdict.headline);
});

test("an undetermined value is read below a title and a row of classes", async () => {
  const rows = [
    "Plate 1,,,,,,",
    "target,A,B,C,D,E,F",
    "class,ill,ill,ill,well,well,well",
    "IL6,25.1,24.2,26.3,31.4,Undetermined,30.5",
    "TNF,27.1,28.2,27.3,28.4,27.5,28.6",
  ];
  const { prepared, study } = await prepareFiles(engine, { "plate.csv": `${rows.join("\n")}\n` });
  expect([study.classSizes, prepared.summary]).toMatchObject([[3, 3], { scale: "ct", max: 40, missingCount: 0 }]);
});
