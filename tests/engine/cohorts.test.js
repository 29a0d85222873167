// Several studies joined as cohorts: their files, genes, scales, classes and follow-up.
import { describe, expect, test } from "vitest";
import { createDesign } from "../../web/engine/design.ts";
import { listSetupItems } from "../../web/export/setup-line.ts";
import { openAnalysis, saveAnalysis } from "../../web/formats/analysis-file.ts";
import { runSummary } from "../../web/formats/run-json.ts";
import { deriveCohortNames } from "../../web/import/cohorts/cohort-names.ts";
import { findOutcomeError } from "../../web/import/setup/check-outcome.ts";
import { listQuestions } from "../../web/import/setup/facts.ts";
import { applyFix, groupFlagValues, parseRequest } from "../../web/request/from-flags.ts";
import { pinDecisions, toFlags } from "../../web/request/to-flags.ts";
import { generateCohortFiles, generateCohortValues } from "../cohort-files.js";
import { createRandom, toInputFiles } from "../synthetic-data.js";
import { createZip } from "./format-fixtures.js";
import { createPageStateWithFiles, createReplaceIntent } from "./page-state.js";
import { analyseFiles, prepareFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();

/** Returns the files of the cohorts "a", "b" and so on, one for each item of `optionList`. */
const generateCohorts = (...optionList) =>
  Object.assign({}, ...optionList.map((options, i) => generateCohortFiles("abcd"[i], options)));
const prepareStudy = async (files, choices, settings) =>
  (await prepareFiles(engine, files, { choices, ...settings })).prepared.study;
const applyChoiceFix = (fix) => applyFix({ reading: {}, choices: {} }, fix).choices;
const listNoteTexts = ({ notes }) => notes.map(({ text }) => text).join("\n");
const listCohortNames = ({ assembly }) => assembly.cohorts?.map(({ name }) => name);

async function getGeneValues({ prepared: { dataset, study, preprocessing } }, gene) {
  const job = { design: createDesign(study), preprocessing, genes: [gene] };
  return (await dataset.run("getGeneProfiles", job)).value[0].values;
}

describe("dividing the files", () => {
  test.each([
    [{ label: (_, isCase) => Number(isCase) }],
    [{ group: (_, isCase) => (isCase ? "case" : "control"), age: (i) => 40 + i }],
    [{ time: (i) => 1.5 + i, status: (i) => (i % 3 ? "dead" : "alive") }],
  ])("three sheets with the same sample names and one numeric column are not per-sample files: %#", async (columns) => {
    const study = await prepareStudy(generateCohorts(...Array(3).fill({ samplePrefix: "S", columns })));
    expect([listCohortNames(study), study.labels.names.length]).toEqual([["a", "b", "c"], 2]);
  });

  test.each([
    [
      ["data/prostate/taylor/x.tsv.gz", "data/prostate/grasso/y.csv"],
      ["taylor", "grasso"],
    ],
    [
      ["GSE1_series_matrix.txt.gz", "GSE22_series_matrix.txt.gz"],
      ["GSE1", "GSE22"],
    ],
    [
      ["expression_leeds.csv", "expression_york.xlsx"],
      ["leeds", "york"],
    ],
    [
      ["cohort 1/x.tsv", "cohort 2/x.tsv"],
      ["cohort 1", "cohort 2"],
    ],
  ])("%j are named %j", (paths, names) => expect(deriveCohortNames(paths)).toEqual(names));

  test.each([
    ["directories", () => ({})],
    ["one directory", (name) => ({ tablePath: `counts_${name}.tsv`, sheetPath: `${name}_samples.tsv` })],
    ["directories by kind", (name) => ({ tablePath: `tables/${name}.tsv`, sheetPath: `sheets/${name}.tsv` })],
  ])("cohorts in %s whose samples have the same names each keep their own sheet", async (_, getPaths) => {
    const study = await prepareStudy({
      ...generateCohortFiles("leeds", { samplePrefix: "S", classSizes: [5, 15], ...getPaths("leeds") }),
      ...generateCohortFiles("york", { samplePrefix: "S", classSizes: [14, 6], ...getPaths("york") }),
    });
    expect(study.strata).toMatchObject({ kind: "cohort", names: ["leeds", "york"] });
    expect([study.samples[0], study.samples[20]]).toEqual(["S1 (leeds)", "S1 (york)"]);
    expect(study.labels.classLabels.join("")).toBe(
      `${"0".repeat(5)}${"1".repeat(15)}${"0".repeat(14)}${"1".repeat(6)}`,
    );
    expect(study.grouping.groupCount).toBe(40);
  });

  test("archives whose members have the same names are cohorts", async () => {
    const createArchive = (name) => {
      const files = generateCohortFiles(name, { tablePath: "x.tsv", sheetPath: "labels.tsv", samplePrefix: "S" });
      return createZip(files);
    };
    const study = await prepareStudy({ "a.zip": await createArchive("a"), "b.zip": await createArchive("b") });
    expect([listCohortNames(study), study.classSizes]).toEqual([
      ["a", "b"],
      [20, 20],
    ]);
  });

  test("raw and normalised values of one study, and a table of its statistics, are no cohorts", async () => {
    const common = { seed: 1, samplePrefix: "S" };
    const study = await prepareStudy({
      ...generateCohortFiles("raw", { ...common, formatCell: (x) => Math.round(2 ** x) }),
      ...generateCohortFiles("normalised", common),
      "results/means.tsv": generateCohortFiles("m", { getGeneId: (gene) => gene < 30 && `G${gene + 1}` })[
        "m/expression.tsv"
      ],
    });
    expect([study.assembly.cohorts, study.samples.length, study.assembly.genes.ids.length]).toEqual([
      undefined,
      20,
      60,
    ]);
  });

  test("ignoring a cohort's table also ignores its sheet", async () => {
    const files = generateCohorts({ samplePrefix: "S", classSizes: [5, 15] }, { samplePrefix: "S" });
    expect((await prepareStudy(files, { ignore: ["a/expression.tsv"] })).classSizes).toEqual([10, 10]);
  });

  test("patients of the same number in two cohorts are not one subject", async () => {
    const getColumns = (heading) => ({
      class: (_, isCase) => (isCase ? "tumour" : "normal"),
      [heading]: (i) => `P${i % 10}`,
    });
    const files = generateCohorts(
      { columns: getColumns("patient") },
      { columns: getColumns("donor") },
      { columns: getColumns("patient") },
    );
    expect((await prepareStudy(files)).grouping.groupCount).toBe(30);
  });
});

describe("genes and scales", () => {
  test("genes are matched by symbol, and the costliest cohort is named", async () => {
    const annotation = Array.from({ length: 60 }, (_, gene) => `p${gene}_at\tG${gene + 1}\n`).join("");
    const { assembly, notes } = await prepareStudy({
      ...generateCohorts(
        { getGeneId: (gene) => gene !== 59 && `G${gene + 1}` },
        { getGeneId: (gene) => `p${gene}_at` },
        { getGeneId: (gene) => gene < 40 && `g${gene + 1}` },
      ),
      "b/annotation.tsv": `probe\tsymbol\n${annotation}`,
    });
    expect(assembly.cohorts.map(({ lostGeneCount }) => lostGeneCount)).toEqual([0, 0, 19]);
    expect(notes[0].text).toBe("The 3 cohorts share 40 genes. “c” limits them most: without it there would be 59.");
  });

  test("cohorts without common genes are refused by name", async () => {
    const files = generateCohorts({}, {}, { getGeneId: (gene) => `p${gene}_at` });
    await expect(prepareStudy(files)).rejects.toThrow(/share no genes\. Those of “c” are named like “p0_at”/);
  });

  test("each table gets its own transform, and cycle thresholds are negated", async () => {
    const expected = await getGeneValues(await prepareFiles(engine, generateCohorts({}, {}, {})), 0);
    const files = generateCohorts(
      {},
      { formatCell: (x) => (2 ** x).toFixed(3) },
      { formatCell: (x) => (35 - x).toFixed(3) },
    );
    const preparation = await prepareFiles(engine, files, { choices: { cohortOptions: [["transform:ct", "c"]] } });
    for (const [i, value] of (await getGeneValues(preparation, 0)).entries()) expect(value).toBeCloseTo(expected[i], 1);
    expect(listSetupItems(preparation.prepared.study, preparation.prepared)[1].text).toBe("3 scales");
  });

  test.each([
    [(x) => 35 - x, "ct"],
    [(x) => 16 + x, "none"],
  ])("values in the range of cycles follow the other cohorts' gene levels: %#", async (convert, expectedTransform) => {
    const { findings } = await prepareStudy(generateCohorts({}, { formatCell: (x) => convert(x).toFixed(3) }));
    expect(findings.tableScales[1]).toMatchObject({ transform: expectedTransform, question: {} });
  });

  test("counts are divided by the depth of all their genes, not of the shared ones", async () => {
    const counts = generateCohortValues(2, [10, 10], 600).map((row) => row.map((x) => Math.round(2 ** (x - 5))));
    const options = { values: counts, formatCell: String };
    const choices = { strata: "", cohortOptions: [["transform:log-cpm", "a"]] };
    const values = await getGeneValues(await prepareFiles(engine, generateCohorts(options, {}), { choices }), 1);
    const depth = counts.reduce((sum, row) => sum + row[0], 0);
    expect(values[0]).toBeCloseTo(Math.log2((1e6 * counts[1][0]) / depth + 1), 9);
  });
});

describe("classes", () => {
  test("spellings are one class, and synonyms in a differently named column are a guess", async () => {
    const files = generateCohorts(
      {},
      { classNames: ["Normal", "Tumor"] },
      { heading: "diagnosis", classNames: ["benign", "PCa"] },
    );
    const study = await prepareStudy(files, { positive: "PCa" });
    expect([study.labels.names, study.classSizes, study.positiveClass]).toEqual([["normal", "tumour"], [30, 30], 1]);
    expect(study.facts.outcome.question.text).toBe(
      "Are these the same classes: “PCa” in c is “tumour” and “benign” in c is “normal”?",
    );
    const merge = [
      ["Tumor", "cancer"],
      ["tumour", "cancer"],
      ["PCa", "cancer"],
      ["benign", "normal"],
    ];
    const merged = await prepareStudy(files, { merge });
    expect([merged.labels.names, merged.classSizes, merged.facts.outcome.question]).toEqual([
      ["cancer", "normal"],
      [30, 30],
      undefined,
    ]);
  });

  test.each([
    [
      ["normal", "tumour"],
      ["normal", "metastasis"],
    ],
    [
      ["healthy", "lung cancer"],
      ["healthy", "breast cancer"],
    ],
    [
      ["0", "1"],
      ["1", "2"],
    ],
    [
      ["ER+", "ER-"],
      ["PR+", "PR-"],
    ],
  ])("%j and %j are not merged until a fix says how", async (firstNames, secondNames) => {
    const files = generateCohorts({ classNames: firstNames }, { classNames: secondNames });
    const { message, fixes } = findOutcomeError(await prepareStudy(files));
    expect(message).toMatch(/Which are the same\?$/);
    const merged = await prepareStudy(files, applyChoiceFix(fixes[0]));
    expect(findOutcomeError(merged)).toBeUndefined();
    expect(merged.labels.classLabels.slice(20)).toEqual(merged.labels.classLabels.slice(0, 20));
  });

  test("equal codes under different headings are a guess that can be reversed", async () => {
    const files = generateCohorts(
      { heading: "responder", classNames: [0, 1] },
      { heading: "resistant", classNames: [1, 0] },
    );
    const [reversal] = (await prepareStudy(files)).facts.outcome.question.alternatives;
    const { labels } = await prepareStudy(files, applyChoiceFix(reversal));
    expect(labels.classLabels.slice(20)).toEqual(labels.classLabels.slice(0, 20));
  });

  test("a cohort of one class, or without the column, is left out by name", async () => {
    const files = generateCohorts({}, {}, { classSizes: [0, 12] }, { columns: { age: (i) => 40 + i } });
    const { study, results } = await analyseFiles(engine, files);
    const { data } = runSummary(results, study);
    expect([data.samples, data.strata]).toEqual([40, 2]);
    expect(data.notes.join()).toMatch(/The cohort “d” is not analysed.*Left out the cohort “c” \(12 samples\)/);
  });
});

describe("follow-up", () => {
  const getMonths = (i) => 3 + 5 * i;
  const inMonths = { columns: { os_months: getMonths, os_event: (i) => i % 2 } };
  const expectSameFollowUp = ({ labels }) => {
    expect(labels.classLabels.slice(20)).toEqual(labels.classLabels.slice(0, 20));
    for (const [i, time] of labels.times.entries()) expect(time).toBeCloseTo(getMonths(i % 20), 1);
  };

  test("other headings, codes and units are converted to the first cohort's", async () => {
    const columns = {
      "survival days": (i) => Math.round(30.4375 * getMonths(i)),
      vital_status: (i) => ["Alive", "Dead"][i % 2],
    };
    const files = generateCohorts(inMonths, { columns });
    for (const choices of [{}, { time: "os_months", event: "os_event", eventValues: ["1"] }]) {
      const study = await prepareStudy(files, choices);
      expect(study.followUp).toMatchObject({ time: "os_months", unit: "months" });
      expectSameFollowUp(study);
    }
  });

  test("an unstated unit is a guess, and an unclear coding is asked of its cohort alone", async () => {
    const files = generateCohorts(inMonths, {
      columns: { time: (i) => (getMonths(i) / 12).toFixed(3), status: (i) => 1 + (i % 2) },
    });
    const { message, fixes } = await prepareStudy(files).catch((error) => error);
    expect(message).toMatch(/^Cohort “b”: The column “status” holds “1” and “2”/);
    const study = await prepareStudy(files, applyChoiceFix(fixes[1]));
    expectSameFollowUp(study);
    expect(listQuestions(study.facts.outcome)).toMatchObject([
      { text: "What is the unit of “time” in “b”?", guess: "years" },
    ]);
  });

  test("relapse stands for death only by an option", async () => {
    const files = generateCohorts(inMonths, { columns: { rfs_months: getMonths, rfs_event: (i) => i % 2 } });
    expect(listNoteTexts(await prepareStudy(files))).toMatch(/The cohort “b” is not analysed/);
    expectSameFollowUp(await prepareStudy(files, { cohortOptions: [["event:rfs_event", "b"]] }));
  });
});

describe("samples in two cohorts", () => {
  /** Returns two cohorts on different scales, of which the second measures `copyCount` of the first's samples again. */
  function generateOverlap(copyCount) {
    const [first, second] = [1, 2].map((seed) => generateCohortValues(seed, [12, 12], 200));
    const random = createRandom(3);
    const values = second.map((row, gene) => {
      const shift = random.nextNormal();
      const offset = row.reduce((sum, x, i) => sum + first[gene][i] - x, 0) / row.length;
      return row.map((x, i) => shift + (i < copyCount ? first[gene][i] + 0.3 * random.nextNormal() : x + offset));
    });
    const classSizes = [12, 12];
    return generateCohorts(
      { values: first, classSizes },
      { values, classSizes, formatCell: (x) => (2 ** x).toFixed(1) },
    );
  }

  test("each is pointed out, and its later copy is left out", async () => {
    expect(listNoteTexts(await prepareStudy(generateOverlap(0)))).not.toMatch(/two cohorts/);
    const study = await prepareStudy(generateOverlap(1));
    expect(listNoteTexts(study)).toMatch(/One sample seems to be in two cohorts: “a1” in a and “b1” in b\./);
    expect(study.samples).toHaveLength(47);
    expect((await prepareStudy(generateOverlap(8))).samples).toHaveLength(40);
  });
});

describe("saving and the page", () => {
  const FILES = generateCohorts(
    { samplePrefix: "S" },
    { samplePrefix: "S", heading: "diagnosis", classNames: ["benign", "PCa"], formatCell: (x) => (2 ** x).toFixed(1) },
    { classSizes: [0, 8] },
  );
  const selectFiles = (directory) =>
    Object.fromEntries(Object.entries(FILES).filter(([path]) => path.startsWith(directory)));

  test("a saved analysis and its flags give the same study and values", async () => {
    const analysis = await analyseFiles(engine, FILES, { choices: { exclude: ["S3 (b)"] } });
    const { study, results, request, settings } = analysis;
    const source = await saveAnalysis(toInputFiles(FILES), request, { study, results });
    const saved = await openAnalysis({ name: "x.monogene", source }, (files, reading) => engine.read(files, reading));
    const prepared = await engine.prepare(saved.study, settings);
    expect(await getGeneValues({ prepared }, 0)).toEqual(await getGeneValues(analysis, 0));
    const { choices } = parseRequest(groupFlagValues(toFlags(pinDecisions(request, study))));
    for (const { samples, labels, strata } of [prepared.study, await prepareStudy(FILES, choices)])
      expect(analysis.prepared.study).toMatchObject({ samples, labels, strata });
    expect(runSummary(saved.results, saved.study).methods).toEqual(runSummary(results, study).methods);
  });

  test("cohorts are added one by one, and a cohort's file is replaced, removed and restored", async () => {
    const { workspace, actions, dropFiles, waitForResults } = await createPageStateWithFiles(engine, selectFiles("a/"));
    await dropFiles(selectFiles("b/"));
    expect(listCohortNames(workspace.study)).toEqual(["a", "b"]);
    await dropFiles(generateCohortFiles("d", { tablePath: "expression.tsv", sheetPath: "labels.tsv" }));
    expect(listCohortNames(workspace.study)).toEqual(["a", "b", "cohort 3"]);

    const corrected = FILES["b/labels.tsv"].replace("S1\tbenign", "S1\tPCa");
    await dropFiles({ "fixed.tsv": corrected }, createReplaceIntent("b/labels.tsv"));
    expect((await waitForResults()).study.classSizes).toEqual([29, 31]);

    await actions.removeFiles("study", ["cohort 3/expression.tsv"]);
    await actions.removeFiles("study", ["a/expression.tsv"]);
    expect(workspace.state.study.files.map(({ name }) => name)).toEqual(["b/expression.tsv", "b/fixed.tsv"]);
    expect([workspace.study.labels.names, workspace.study.classSizes]).toEqual([
      ["PCa", "benign"],
      [11, 9],
    ]);
    await workspace.undo();
    expect((await waitForResults()).study.strata.names).toEqual(["a", "b"]);
  });
});
