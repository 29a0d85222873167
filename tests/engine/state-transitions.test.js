// State transitions of the page after the first drop: further drops, changed choices and settings, undo and redo.
import { expect, test } from "vitest";
import { NO_OUTCOME } from "../../web/import/setup/choices.ts";
import { createRandom, generateCohort, generateFiles } from "../synthetic-data.js";
import { PLATFORM_ANNOTATION } from "./format-fixtures.js";
import { createPageState, createPageStateWithFiles, createReplaceIntent, OPEN } from "./page-state.js";
import { FAST_SETTINGS, serialiseWithoutTimings, startSharedEngine } from "./support.js";

const engine = await startSharedEngine(2);
const FILES = generateFiles({ geneCount: 30, classSizes: [6, 6, 6] });
const [TABLE, SHEET] = Object.entries(FILES).map(([name, contents]) => ({ [name]: contents }));
const SHEET_TEXT = FILES["labels.tsv"];
const formatSheet = (columnName, getValue, getSampleId = (i) => `S${i + 1}`) =>
  `sample\t${columnName}\n${Array.from({ length: 18 }, (_, i) => `${getSampleId(i)}\t${getValue(i)}\n`).join("")}`;
const SEX_SHEET = { "sexes.tsv": formatSheet("sex", (i) => (i % 2 ? "male" : "female")) };
const UNMATCHED_SHEET = {
  "ages.tsv": formatSheet(
    "age",
    (i) => 30.5 + i,
    (i) => `other${i}`,
  ),
};
const CORRECTED_SHEET = { "corrected.tsv": SHEET_TEXT.replace("class", "diagnosis").replace("classA", "classB") };
const MALFORMED_TABLE = { "broken.tsv": FILES["expression.tsv"].replace(/^G5\t[^\t]+/m, "G5\toops") };
const SECOND_COHORT_FILES = Object.fromEntries(
  Object.entries(
    generateFiles({ geneCount: 30, classSizes: [4, 4, 4], seed: 9, getSampleName: (i) => `T${i}`, groupColumn: "" }),
  ).map(([name, contents]) => [`more-${name}`, contents]),
);
const listFileNames = ({ workspace }) => workspace.state.study.files.map(({ name }) => name).sort();

test.each([
  [TABLE, SHEET],
  [SHEET, TABLE],
  [
    { ...TABLE, "labels.tsv": SHEET_TEXT.replaceAll("S", "other") },
    SHEET,
    { operation: "retry", fileName: "labels.tsv" },
  ],
  [{ ...TABLE, "labels.tsv": SHEET_TEXT.replace("classA", "classB") }, SHEET, createReplaceIntent("labels.tsv")],
])("two drops are combined into one study (%#)", async (firstFiles, secondFiles, intent) => {
  const { dropFiles, waitForResults } = await createPageStateWithFiles(engine, firstFiles);
  await dropFiles(secondFiles, intent);
  expect((await waitForResults()).study.classSizes).toEqual([6, 6, 6]);
});

test.each([
  ["a gene annotation", ({ dropFiles }) => dropFiles({ "GPL1.annot": PLATFORM_ANNOTATION })],
  ["a second sheet", ({ dropFiles }) => dropFiles(SEX_SHEET)],
  [
    "a corrected table",
    ({ dropFiles }) =>
      dropFiles(
        { "v2.tsv": generateFiles({ geneCount: 12, classSizes: [6, 6, 6], seed: 2 })["expression.tsv"] },
        createReplaceIntent("expression.tsv"),
      ),
  ],
  [
    "a change of the decimal separator",
    ({ actions }) => actions.setDecision("study", { setting: "decimal", value: "point" }),
  ],
])("choices persist after %s", async (_, applyAction) => {
  const page = await createPageStateWithFiles(engine, FILES);
  const choices = { merge: [["classC", "classB"]], positive: "classA", exclude: ["S1"], group: "" };
  page.actions.updateChoices("study", choices);
  expect(await applyAction(page)).toBe(true);
  expect(page.workspace.state.study.choices).toMatchObject(choices);
  expect((await page.waitForResults()).study.classSizes).toEqual([5, 12]);
});

test.each([
  ["a sheet with unmatched sample ids", UNMATCHED_SHEET],
  ["a truncated sheet", { "labels.tsv": SHEET_TEXT.slice(0, 9) }],
  ["a malformed table", MALFORMED_TABLE],
])("%s is rejected and does not affect the next drop", async (_, files) => {
  const page = await createPageStateWithFiles(engine, FILES);
  expect(await page.dropFiles(files)).toBe(false);
  page.workspace.actionError.value = undefined;
  await page.dropFiles(SEX_SHEET);
  expect(listFileNames(page)).toEqual(["expression.tsv", "labels.tsv", "sexes.tsv"]);
  expect((await page.waitForResults()).study.classSizes).toEqual([6, 6, 6]);
});

test("a replacement sheet with a renamed class column is used, with a notice", async () => {
  const { workspace, dropFiles, waitForResults } = await createPageStateWithFiles(engine, FILES);
  await dropFiles(CORRECTED_SHEET, createReplaceIntent("labels.tsv"));
  expect(workspace.snapshot.value.notices[1].text).toContain("now come from “diagnosis” in corrected.tsv");
  expect((await waitForResults()).study.classSizes).toEqual([5, 7, 6]);
});

test("retrying a table with a suggested fix keeps the previously dropped sheet", async () => {
  const { workspace, actions, dropFiles, waitForResults } = await createPageStateWithFiles(engine, {
    "labels.tsv": SHEET_TEXT.replaceAll("S", "É"),
  });
  await dropFiles({ "e.tsv": Buffer.from(FILES["expression.tsv"].replaceAll("S", "É"), "latin1") });
  await actions.retryWithFix(workspace.actionError.value.fixes.find(({ value }) => value === "windows-1252"));
  expect((await waitForResults()).study.classSizes).toEqual([6, 6, 6]);
});

test("the grouping is reset when its column becomes the class column", async () => {
  const { workspace, actions, waitForResults } = await createPageStateWithFiles(engine, { ...FILES, ...SEX_SHEET });
  actions.updateChoices("study", { group: "sex" });
  actions.updateChoices("study", { classColumn: "sex" });
  expect(workspace.snapshot.value.notices[0].text).toContain("the grouping");
  expect((await waitForResults()).study.classSizes).toEqual([9, 9]);
});

/** Actions of the randomised test, called as `(page, pickItem)`, where `pickItem` returns a random array element. */
const USER_ACTIONS = [
  ...[
    FILES,
    TABLE,
    SHEET,
    SEX_SHEET,
    UNMATCHED_SHEET,
    CORRECTED_SHEET,
    MALFORMED_TABLE,
    { "GPL1.annot": PLATFORM_ANNOTATION },
  ].map((files) => (page) => page.dropFiles(files)),
  ({ dropFiles }, pickItem) => dropFiles(pickItem([FILES, SECOND_COHORT_FILES]), OPEN),
  ({ dropFiles }, pickItem) => dropFiles(SECOND_COHORT_FILES, { fileSetKind: pickItem(["study", "predict"]) }),
  (page, pickItem) =>
    page.dropFiles(
      pickItem([TABLE, SHEET, CORRECTED_SHEET, MALFORMED_TABLE]),
      createReplaceIntent(pickItem(listFileNames(page)) ?? ""),
    ),
  (page, pickItem) => page.actions.removeFiles("study", [pickItem(listFileNames(page)) ?? ""]),
  (page, pickItem) =>
    page.actions.setRole("study", pickItem(listFileNames(page)) ?? "", pickItem(["not used", undefined])),
  ({ actions }, pickItem) =>
    actions.setDecision("study", { setting: "decimal", value: pickItem(["point", "comma", undefined]) }),
  ...[
    { classColumn: "sex" },
    { classColumn: "class" },
    { merge: [["classC", "classB"]] },
    { classes: ["classA", "classB"] },
    { positive: "classA" },
    { exclude: ["S2", "S9"] },
    { group: "sex" },
  ].map((choices) => (page) => page.actions.updateChoices("study", choices)),
  ({ actions }, pickItem) =>
    actions.updateSettings({ methods: pickItem([["sgc-t"], ["dlda:top=3", "sgc-w"]]), seed: pickItem([1, 2]) }),
  ({ actions }, pickItem) =>
    actions.updateSettings({ validation: pickItem([["loocv"], ["kfold", "loocv"]]), folds: 3, repeats: 2 }),
  ({ workspace }) => workspace.undo(),
  ({ workspace }) => workspace.redo(),
];

const waitForComparableState = async ({ workspace, waitForResults }) =>
  JSON.parse(
    serialiseWithoutTimings([
      (await waitForResults())?.results,
      workspace.run.value?.interruption.value,
      workspace.snapshot.value.study?.labels,
    ]),
  );

test.each([1, 2, 3, 4])(
  "random actions give the same results as a new page, and undo restores the state (seed %i)",
  async (seed) => {
    const random = createRandom(seed);
    const pickItem = (items) => items[Math.floor(random.nextUniform() * items.length)];
    const page = await createPageStateWithFiles(engine, FILES);
    const { workspace } = page;
    for (let iteration = 0; iteration < 25; iteration++) {
      const [previousState, undoCount] = [workspace.state, workspace.undoStack.value.length];
      await workspace.runGuarded(() => pickItem(USER_ACTIONS)(page, pickItem));
      expect(workspace.actionError.value?.message ?? "").not.toMatch(/undefined|internal/i);
      const nextState = workspace.state;
      // Opening a new study restores the default methods, which are too slow for this test.
      if (nextState.study.settings.methods.length > 2) {
        page.actions.updateSettings(FAST_SETTINGS);
        continue;
      }
      if (workspace.undoStack.value.length > undoCount) {
        await workspace.undo();
        expect(workspace.state).toBe(previousState);
        await workspace.redo();
        expect(workspace.state).toBe(nextState);
      }
      if (random.nextUniform() < 0.3) {
        workspace.cancel();
        workspace.resume();
      }
      const referencePage = createPageState(engine);
      const { files, ...request } = nextState.study;
      await referencePage.actions.openFiles(files, request);
      expect(await waitForComparableState(page)).toEqual(await waitForComparableState(referencePage));
    }
  },
);

test("changing the outcome type resets the methods, and undo restores them", async () => {
  const page = await createPageStateWithFiles(
    engine,
    generateFiles({ geneCount: 40, patientCount: 40 }, generateCohort),
  );
  const runWithOutcome = async (choices) => {
    page.actions.updateChoices("study", { ...NO_OUTCOME, ...choices });
    return (await page.waitForResults()).results.methods.map(({ key, error }) => error ?? key);
  };
  expect(await runWithOutcome({ event: "os_event", covariates: ["size"] })).toEqual([
    "sgc-logrank",
    "ccp-cox",
    "lasso-cox",
  ]);
  page.actions.updateSettings({ options: { cut: "maxstat" } });
  expect(await runWithOutcome({ event: "os_event", horizon: 0.5 })).toContain("svm");
  expect(page.workspace.snapshot.value.notices[0].text).toMatch(/reset/);
  await page.workspace.undo();
  const { results } = await page.waitForResults();
  expect([results.methods[0].name, results.addedValue.outcomeProxies]).toEqual(["SGC-logrank (maxstat cut-off)", []]);
});
