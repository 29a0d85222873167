// Drops of files and directories from disk, by the browser's own drag events.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { generateCohortFiles } from "../cohort-files.js";
import { createTestDirectory } from "../engine/support.js";
import { generateFiles, generateNumericSheet, generateSalmonFiles } from "../synthetic-data.js";
import { chooseFiles, clickLink, expectText, findAccessibilityViolations, getButton, openPage } from "./support.js";

const FAST_ADDRESS = "#/?methods=sgc-t&validation=loocv&permutations=0";
const DESIGN = { geneCount: 30, classSizes: [6, 6, 6], informativeGeneCount: 2, effectSize: 6, groupColumn: "" };
const FILES = generateFiles(DESIGN);
const LABELS = FILES["labels.tsv"];

/** Writes `files`, given as contents by path, to a new directory. Returns the paths of its top-level entries. */
function writeFiles(files) {
  const { resolvePath } = createTestDirectory();
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(resolvePath(name)), { recursive: true });
    writeFileSync(resolvePath(name), contents);
  }
  return [...new Set(Object.keys(files).map((name) => resolvePath(name.split("/")[0])))];
}

/** Begins to drag `files` at the window's left edge. Returns a function that sends a further drag event. */
async function startDrag(page, files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: writeFiles(files), dragOperationsMask: 1 };
  const sendEvent = (type, point) => session.send("Input.dispatchDragEvent", { type, data, ...point });
  for (const type of ["dragEnter", "dragOver"]) await sendEvent(type, { x: 2, y: 400 });
  await page.locator("body.dragging").waitFor();
  return sendEvent;
}

/** Drags `files` to the centre of the locator `target`, which may exist only during the drag, and drops them. */
async function dragFiles(page, files, target) {
  const sendEvent = await startDrag(page, files);
  await target.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const { x, y, width, height } = await target.boundingBox();
  // The first move to an element fires only `dragenter`.
  for (const type of ["dragOver", "dragOver", "drop"]) await sendEvent(type, { x: x + width / 2, y: y + height / 2 });
}

const getTarget = (page, text) => page.locator("[data-drop-target]", { hasText: text });
const getRow = (page, name) => page.locator(".files li", { hasText: name });

async function openStudy(files = FILES) {
  const page = await openPage(FAST_ADDRESS);
  await page.waitForURL(/#\/$/);
  await dragFiles(page, files, page.locator("h1"));
  await expectText(page, /30 genes/);
  return page;
}

async function undo(page, expectedText) {
  await getButton(page, "Undo").click();
  await expectText(page, expectedText);
}

test("the bar adds, replaces and opens, a drop elsewhere asks, and each can be undone", async () => {
  const page = await openStudy();
  const sendEvent = await startDrag(page, FILES);
  await expect
    .poll(() => page.locator(".drop-bar strong").allInnerTexts())
    .toEqual(["Add to this study", "Open a new study", "Replace expression.tsv", "Replace labels.tsv"]);
  await sendEvent("dragOver", { x: -10, y: -10 });
  await page.locator(".drop-bar").waitFor({ state: "detached" });

  await dragFiles(page, { "clinical.tsv": generateNumericSheet(18) }, getTarget(page, "Add to this study"));
  await expectText(page, /Added clinical\.tsv[\s\S]*30 genes[\s\S]*\n18( of \d+)? samples\n/);
  const corrected = { "v2.tsv": LABELS.replace(/^S(1|7|13)\t.*\n/gm, "") };
  await dragFiles(page, corrected, getTarget(page, "Replace labels.tsv"));
  await expectText(page, /3 samples left the study[\s\S]*\n15( of \d+)? samples\n/);
  await undo(page, /\n18( of \d+)? samples\n/);

  await dragFiles(page, corrected, page.locator("footer"));
  await expectText(page, /What should be done with v2\.tsv\?[\s\S]*\n18( of \d+)? samples\n/);
  expect(await findAccessibilityViolations(page)).toEqual([]);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expectText(page, /both have the column “class”/);
  await getButton(page, "Replace labels.tsv").click();
  await expectText(page, /\n15( of \d+)? samples\n/);

  const otherTable = { "other.tsv": generateFiles({ ...DESIGN, geneCount: 40 })["expression.tsv"] };
  await dragFiles(page, otherTable, getTarget(page, "Open a new study"));
  await expectText(page, /40 genes[\s\S]*\n18( of \d+)? samples\n[\s\S]*no classes yet/);
  await undo(page, /30 genes[\s\S]*\n15( of \d+)? samples\n/);
});

test("a row replaces its file, unless the drop fails, and the class fields show what is applied", async () => {
  const page = await openStudy();
  await clickLink(page, "Data");
  await dragFiles(page, { "labels.tsv": LABELS.replaceAll("S", "other") }, getRow(page, "labels.tsv"));
  await getButton(page, "Go on without labels.tsv").click();
  await dragFiles(page, { "labels.tsv": LABELS.slice(0, 100) }, getRow(page, "labels.tsv"));
  await expectText(page, /looks cut off/);
  await getButton(page, "Cancel").click();
  expect(await getButton(page, "Undo").getAttribute("title")).toMatch(/opening/);

  await getButton(page, /^Outcome/).click();
  const nameField = page.getByLabel("Class of classC");
  await page.getByRole("checkbox", { name: /classC/ }).uncheck();
  await expectText(page, /\n12( of \d+)? samples\n/);
  for (const [text, expectedText] of [
    ["", "classC"],
    ["classB", "classB"],
  ]) {
    await nameField.fill(text);
    await nameField.press("Enter");
    await expect.poll(() => nameField.inputValue()).toBe(expectedText);
  }
  await expectText(page, /\n18( of \d+)? samples\n/);

  const withNewClass = { "labels.tsv": LABELS.replace(/^(S(1|7|13)\t).*/gm, "$1classD") };
  await chooseFiles(page, "Replace labels.tsv", writeFiles(withNewClass));
  await expectText(page, /leaves out “classD”[\s\S]*\n15( of \d+)? samples\n/);
  await getButton(page, "Include it").click();
  await expectText(page, /\n18( of \d+)? samples\n/);
});

test("Salmon directories are added under their names, and Open another does not pool them", async () => {
  const listSamples = (directory, start, end) =>
    Object.fromEntries(Object.entries(generateSalmonFiles(DESIGN, directory)).slice(start, end));
  const page = await openStudy({ ...listSamples("salmon/", 0, 16), "labels.tsv": LABELS });
  await clickLink(page, "Data");
  await dragFiles(page, listSamples("", 16, 17), getTarget(page, "Add files to this study"));
  await expectText(page, /joined the study: “S17”\.[\s\S]*\n17( of \d+)? samples\n/);
  await chooseFiles(page, "Choose a folder", writeFiles(listSamples("", 17))[0]);
  await expectText(page, /joined the study: “S18”\.[\s\S]*\n18( of \d+)? samples\n/);
  await clickLink(page, "Open another");
  await dragFiles(page, listSamples("second/", 0, 7), page.locator(".drop"));
  await expectText(page, /\n7( of \d+)? samples\n[\s\S]*no classes yet/);
  await undo(page, /\n18( of \d+)? samples\n/);
});

test("a rejected sheet of a first drop is corrected alone, and Predict has the same targets", async () => {
  const page = await openPage(FAST_ADDRESS);
  await page.waitForURL(/#\/$/);
  const design = { ...DESIGN, classSizes: [10, 10], informativeGeneCount: 1 };
  const files = generateFiles(design);
  await dragFiles(page, { ...files, "labels.tsv": LABELS.replaceAll("S", "other") }, page.locator(".drop"));
  await expectText(page, /none of its ids/);
  await dragFiles(page, { "v2.tsv": files["labels.tsv"] }, getTarget(page, "Use in place of labels.tsv"));
  await expectText(page, /\n20( of \d+)? samples\n/);

  await clickLink(page, "Predict");
  const cohort = generateFiles({ ...design, seed: 2 });
  await dragFiles(page, cohort, getTarget(page, "Drop a table of new samples"));
  await expectText(page, /of 20 correct/);
  await dragFiles(page, { "clinical.tsv": generateNumericSheet(20) }, getTarget(page, "Add to these samples"));
  await expectText(page, /Added clinical\.tsv[\s\S]*of 20 correct/);
  await dragFiles(page, { "v2.tsv": cohort["labels.tsv"].replace(/^S[12]\t.*\n/gm, "") }, getRow(page, "labels.tsv"));
  await expectText(page, /of 18 correct/);
  await dragFiles(page, { "next.tsv": cohort["expression.tsv"] }, getTarget(page, "Predict other samples").last());
  await expect.poll(() => page.locator(".files b").allInnerTexts()).toEqual(["next.tsv"]);
  await undo(page, /of 18 correct/);
});

test("a second study joins as a cohort, whose classes are lined up in a table", async () => {
  const page = await openPage(FAST_ADDRESS);
  await page.waitForURL(/#\/$/);
  await dragFiles(page, generateCohortFiles("leeds", { samplePrefix: "S" }), page.locator("h1"));
  await expectText(page, /60 genes/);
  const files = generateCohortFiles("york", { samplePrefix: "S", classSizes: [6, 14], classNames: ["A", "B"] });
  await dragFiles(page, files, getTarget(page, "Add to this study"));
  await expectText(page, /leeds and york[\s\S]*Which are the same\?/);
  expect(await findAccessibilityViolations(page)).toEqual([]);
  await page.getByLabel("Class of A in york").selectOption("normal");
  await page.getByLabel("Class of B in york").selectOption("tumour");
  await expectText(page, /24 tumour \(positive class\) vs 16 normal[\s\S]*within 2 cohorts/);
});
