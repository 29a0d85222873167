// What each drop intent does to the page's state.
import { describe, expect, onTestFinished, test } from "vitest";
import {
  generateCohort,
  generateFiles,
  generateNumericSheet,
  generateSalmonFiles,
  toInputFiles,
} from "../synthetic-data.js";
import { createPageStateWithFiles, createReplaceIntent, OPEN } from "./page-state.js";
import { startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const DESIGN = { geneCount: 30, classSizes: [6, 6, 6], groupColumn: "" };
const FILES = generateFiles(DESIGN);
const { "expression.tsv": TABLE, "labels.tsv": LABELS } = FILES;
const REPLACE_LABELS = createReplaceIntent("labels.tsv");
const CORRECTED_LABELS = LABELS.replace(/^S(1|7|13)\t.*\n/gm, "").replace("S2\tclassA", "S2\tclassB");
const OTHER_STUDY = generateFiles({ ...DESIGN, classSizes: [4, 4, 4], seed: 9, getSampleName: (i) => `T${i}` });

async function openStudy(files = FILES) {
  const page = await createPageStateWithFiles(engine, files);
  const { workspace } = page;
  onTestFinished(() => workspace.cancel());
  return {
    ...page,
    getRoles: () => Object.fromEntries(workspace.study.assembly.plan.files.map(({ name, role }) => [name, role])),
    getNoticeText: () => workspace.snapshot.value.notices.map(({ text }) => text).join(" "),
    getOptionLabels: () => workspace.actionError.value.dropOptions.map(({ label }) => label),
    /** Expects the drop to fail with an error that matches `message`, and to change nothing. */
    async expectRejection(droppedFiles, intent, message) {
      const { state, study } = workspace.snapshot.value;
      expect(await page.dropFiles(droppedFiles, intent)).toBe(false);
      expect(workspace.actionError.value.message).toMatch(message);
      expect(workspace.state).toBe(state);
      expect(workspace.snapshot.value.study).toBe(study);
    },
  };
}

describe("add", () => {
  test.each([
    ["smaller", 8],
    ["larger", 26],
  ])("a numeric clinical sheet that is %s than the table does not take its role", async (_, columnCount) => {
    const page = await openStudy(generateFiles({ ...DESIGN, geneCount: 12 }));
    await page.dropFiles({ "clinical.tsv": generateNumericSheet(18, columnCount) });
    expect(page.getRoles()).toEqual({
      "expression.tsv": "expression table",
      "labels.tsv": "sample sheet",
      "clinical.tsv": "sample sheet",
    });
    expect(page.workspace.study.assembly.genes.ids).toHaveLength(12);
    await page.actions.removeFiles("study", ["expression.tsv"]);
    expect(page.workspace.snapshot.value.study).toBeUndefined();
    await page.dropFiles({ "other.tsv": TABLE });
    expect(page.workspace.study.assembly.genes.ids).toHaveLength(30);
  });

  test("a numeric sheet that was opened first changes its role only on request", async () => {
    const page = await openStudy({ "clinical.tsv": generateNumericSheet(18) });
    await page.expectRejection({ "expression.tsv": TABLE }, {}, /cannot join/);
    await page.chooseOption("Use clinical.tsv as its sample sheet");
    expect(page.getRoles()).toEqual({ "expression.tsv": "expression table", "clinical.tsv": "sample sheet" });
  });

  test("a table of the same samples is neither a correction nor partly added", async () => {
    const page = await openStudy();
    await page.expectRejection({ "v2.tsv": TABLE, "v2-labels.tsv": LABELS }, {}, /cannot join/);
    expect(page.getOptionLabels()).toEqual(["Replace expression.tsv", "Open a new study"]);
  });

  test("more samples join, also under file names that are in use", async () => {
    const page = await openStudy();
    await page.dropFiles(OTHER_STUDY);
    expect(page.workspace.study.classSizes).toEqual([10, 10, 10]);
    expect(page.getRoles()["cohort 2/expression.tsv"]).toBe("expression table");
  });

  test("a sheet that contradicts the class column asks whether it is a replacement", async () => {
    const page = await openStudy();
    await page.expectRejection({ "v2.tsv": CORRECTED_LABELS }, {}, /“class”, and differ for 4 samples/);
    await page.chooseOption("Replace labels.tsv");
    expect(page.workspace.study.classSizes).toEqual([4, 6, 5]);
  });

  test("another class column is offered, and the outcome is retained", async () => {
    const page = await openStudy({ ...FILES, "labels.tsv": LABELS.replace("class", "tissue") });
    page.actions.updateChoices("study", { classes: ["classA", "classB"] });
    await page.dropFiles({ "more.tsv": LABELS.replaceAll(/class([ABC])/g, "type$1") });
    expect(page.workspace.study.labels.names).toEqual(["classA", "classB"]);
    expect(page.getNoticeText()).toContain("still come from “tissue” in labels.tsv");
  });

  test("survival is retained when a sheet with a class column is added", async () => {
    const files = generateFiles({ geneCount: 30, patientCount: 18 }, generateCohort);
    const page = await openStudy({ ...files, "labels.tsv": files["labels.tsv"].replace(/\t\S+$/gm, "") });
    page.actions.updateChoices("study", { event: "os_event" });
    await page.dropFiles({ "classes.tsv": LABELS });
    expect(page.workspace.study.followUp.event).toBe("os_event");
  });
});

describe("replace", () => {
  test("a corrected sheet removes samples, and undo restores them", async () => {
    const page = await openStudy();
    await page.dropFiles({ "v2.tsv": CORRECTED_LABELS }, REPLACE_LABELS);
    const { classSizes, columns } = page.workspace.study;
    expect(classSizes).toEqual([4, 6, 5]);
    expect(columns.map(({ name }) => name)).not.toContain("class (2)");
    expect(page.getNoticeText()).toMatch(/Replaced labels.tsv with v2.tsv. 3 samples left the study: “S1”, “S7”/);
    await page.workspace.undo();
    expect(page.workspace.study.classSizes).toEqual([6, 6, 6]);
  });

  test("a corrected sheet that accompanies a replacement table is not completed by the open sheet", async () => {
    const page = await openStudy();
    const files = { "table2.tsv": TABLE, "labels2.tsv": CORRECTED_LABELS };
    await page.expectRejection(files, createReplaceIntent("expression.tsv"), /both have the column/);
    await page.chooseOption("Replace expression.tsv and labels.tsv");
    expect(page.workspace.study.classSizes).toEqual([4, 6, 5]);
  });

  test("going on without a rejected sheet keeps the open one of the same name", async () => {
    const page = await openStudy();
    const unmatchedSheet = { "labels.tsv": LABELS.replaceAll("S", "other") };
    for (const [files, intent, geneCount] of [
      [unmatchedSheet, REPLACE_LABELS, 30],
      [
        { ...generateFiles({ ...DESIGN, geneCount: 40 }), ...unmatchedSheet },
        createReplaceIntent(...Object.keys(FILES)),
        40,
      ],
    ]) {
      await page.expectRejection(files, intent, /none of its ids/);
      await page.actions.retryWithFix(page.workspace.actionError.value.fixes.at(-1));
      expect(page.workspace.actionError.value).toBeUndefined();
      expect(page.workspace.study.classSizes).toEqual([6, 6, 6]);
      expect(page.workspace.study.assembly.genes.ids).toHaveLength(geneCount);
    }
  });

  test.each([
    ["a sheet cut within its last line", "labels.tsv", LABELS.slice(0, -3), /cut off/],
    ["a sheet cut after a line", "labels.tsv", LABELS.slice(0, LABELS.indexOf("S10")), /cut off/],
    ["an edited sheet that is cut", "labels.tsv", CORRECTED_LABELS.split("S12")[0], /only 9 of the 18/],
    ["a table cut after a line", "expression.tsv", TABLE.slice(0, TABLE.indexOf("G15")), /cut off/],
  ])("%s needs confirmation", async (_, name, contents, message) => {
    const page = await openStudy();
    await page.expectRejection({ [name]: contents }, createReplaceIntent(name), message);
    expect(await page.chooseOption("Replace anyway")).toBe(true);
  });

  test.each([
    ["an empty file", "labels.tsv", ""],
    ["a header alone", "labels.tsv", "sample\tclass\n"],
    ["a table in place of the sheet", "labels.tsv", TABLE],
    ["a sheet in place of the table", "expression.tsv", LABELS],
  ])("%s changes nothing", async (_, name, contents) => {
    const page = await openStudy();
    await page.expectRejection({ "new.tsv": contents }, createReplaceIntent(name), /new\.tsv/);
  });

  test("a new class is reported, and can be included where the classes were chosen", async () => {
    const page = await openStudy();
    page.actions.updateChoices("study", { merge: [["classC", "classB"]], classes: ["classA", "classB"] });
    await page.dropFiles({ "labels.tsv": LABELS.replace(/^(S(1|7|13)\t).*/gm, "$1classD") }, REPLACE_LABELS);
    expect(page.getNoticeText()).toMatch(/new class: “classD”\. The comparison leaves out “classD”/);
    page.actions.updateChoices("study", page.workspace.snapshot.value.notices.at(-1).action.choices);
    expect(page.workspace.study.classSizes).toEqual([5, 10, 3]);
  });
});

test("open inherits no labels, exclusions or files from a study with the same sample ids", async () => {
  const page = await openStudy();
  page.actions.updateChoices("study", { exclude: ["S1"] });
  await page.dropFiles({ "other.tsv": TABLE }, OPEN);
  expect(page.getRoles()).toEqual({ "other.tsv": "expression table" });
  expect(page.workspace.study.samples).toHaveLength(18);
  await page.workspace.undo();
  expect(page.workspace.study.classSizes).toEqual([5, 6, 6]);
});

test("a drop without an intent asks for one, unless no study is open", async () => {
  const { workspace, actions, getOptionLabels } = await openStudy({ "labels.tsv": LABELS });
  expect(await actions.dropFilesWithoutIntent(toInputFiles({ "expression.tsv": TABLE }), "study")).toBe(true);
  expect(workspace.study.classSizes).toEqual([6, 6, 6]);
  expect(await actions.dropFilesWithoutIntent(toInputFiles({ "v2.tsv": LABELS }), "study")).toBe(false);
  expect(getOptionLabels()).toEqual([
    "Add to this study",
    "Open a new study",
    "Replace labels.tsv",
    "Replace expression.tsv",
  ]);
});

describe("per-sample directories", () => {
  const selectSamples = (directory, start, end) =>
    Object.fromEntries(Object.entries(generateSalmonFiles(DESIGN, directory)).slice(start, end));
  const EXPECTED_IDS = Array.from({ length: 18 }, (_, i) => `S${i + 1}`);

  test.each([
    ["one sample's directory", selectSamples("salmon/", 0, 17), selectSamples("", 17)],
    ["another parent directory", selectSamples("salmon/", 0, 12), selectSamples("run2/quants/", 12)],
    ["a study with a sheet", { ...selectSamples("salmon/", 0, 17), "labels.tsv": LABELS }, selectSamples("", 17)],
    ["a study of one sample", selectSamples("", 0, 1), selectSamples("salmon/", 1)],
  ])("added samples are named by their directories: %s", async (_, firstFiles, addedFiles) => {
    const { workspace, dropFiles } = await openStudy(firstFiles);
    await dropFiles(addedFiles);
    expect(workspace.actionError.value).toBeUndefined();
    expect(workspace.study.assembly.samples).toEqual(EXPECTED_IDS);
  });

  test("a quant.sf without its directory is rejected", async () => {
    const page = await openStudy(selectSamples("salmon/", 0, 17));
    await page.expectRejection({ "quant.sf": selectSamples("", 17)["S18/quant.sf"] }, {}, /Add the folder/);
  });

  test("one sample can be replaced, and open does not pool", async () => {
    const page = await openStudy(selectSamples("first/", 0, 12));
    await page.expectRejection(selectSamples("", 2, 3), {}, /already open/);
    await page.chooseOption("Replace S3/quant.sf");
    expect(page.workspace.study.samples).toEqual(EXPECTED_IDS.slice(0, 12));
    await page.dropFiles(selectSamples("second/", 12), OPEN);
    expect(page.workspace.study.samples).toEqual(EXPECTED_IDS.slice(12));
  });
});
