// Interactions with the page after the first analysis: changed choices, replaced files, cancellation and prediction.
import { expect, test } from "vitest";
import { generateCohort, generateFiles } from "../synthetic-data.js";
import { dropFiles, waitForAnalysis } from "./browser.js";
import {
  chooseFiles,
  clickLink,
  downloadFile,
  expandSection,
  expectText,
  getButton,
  openPage,
  toUploads,
} from "./support.js";

const FAST_QUERY = "methods=sgc-t,dlda&validation=loocv,kfold&repeats=2";
const FILES = generateFiles({ informativeGeneCount: 1, effectSize: 6 });

async function openPageWithFiles(files) {
  const page = await openPage(`#/?${FAST_QUERY}`);
  await dropFiles(page, toUploads(files));
  await waitForAnalysis(page);
  return page;
}

async function openExamplePage(name, query = FAST_QUERY) {
  const page = await openPage(`#/results?example=${name}&${query}`);
  await waitForAnalysis(page);
  return page;
}

test("a choice persists when a second sheet is added and removed, and each action can be undone", async () => {
  const page = await openPageWithFiles(generateFiles({ classSizes: [6, 7, 8] }));
  await clickLink(page, "Data");
  await getButton(page, /^Outcome/).click();
  await page.getByRole("checkbox", { name: /classC/ }).uncheck();
  await expectText(page, /\n13( of \d+)? samples\n/);
  const ageRows = Array.from({ length: 21 }, (_, i) => `S${i + 1},${30 + i}\n`).join("");
  await dropFiles(page, toUploads({ "ages.csv": `sample,age\n${ageRows}` }));
  await getButton(page, "Remove ages.csv").click();
  await expect.poll(() => page.locator(".files li").count()).toBe(2);
  await expectText(page, /\n13( of \d+)? samples\n/);
  for (let i = 0; i < 3; i++) await page.keyboard.press("Control+z");
  await expectText(page, /\n21( of \d+)? samples\n/);
  await getButton(page, "Redo").click();
  await expectText(page, /\n13( of \d+)? samples\n/);
});

test("changing the main validation keeps the other schemes, and restoring the defaults keeps added methods", async () => {
  const page = await openExamplePage("golub", "methods=sgc-t,ccp&validation=loocv,kfold&repeats=2");
  await getButton(page, "Settings").click();
  for (const scheme of ["kfold", "loocv"]) await page.getByLabel("Main validation").selectOption(scheme);
  await waitForAnalysis(page);
  await expandSection(page, "comparison");
  expect(await page.locator("#comparison thead").first().innerText()).toMatch(/leave-one-out[\s\S]*10-fold/i);
  await getButton(page, "Restore the defaults").click();
  await waitForAnalysis(page);
  expect(await page.locator("#comparison table").first().innerText()).toContain("CCP");
});

test("each method has a separate gene list, and a list with an unknown gene adds no method", async () => {
  const page = await openPageWithFiles(FILES);
  await expandSection(page, "comparison");
  await page.getByText("Add a method").click();
  await page.getByLabel("Selector").selectOption("list");
  for (const genes of ["G1 G2", "G7 G8 G9", "G1 absent"]) {
    await page.getByLabel("Your genes").fill(genes);
    await getButton(page, "Add to the comparison").click();
    await waitForAnalysis(page);
  }
  await expectText(page, /“absent”/);
  const rows = await page.locator("#comparison tbody tr", { hasText: "CCP" }).allInnerTexts();
  expect(rows).toEqual([expect.stringMatching(/G1.*G2.*100%/s), expect.stringMatching(/G7.*G9/s)]);
});

test("a search plots the matching gene, and the gene list is a single tab stop", async () => {
  const page = await openExamplePage("golub");
  await clickLink(page, "Genes");
  await page.getByRole("option", { name: /ZYX/ }).first().click();
  for (const symbol of ["CD33", "CD2"]) {
    await page.getByLabel("Search").fill(symbol);
    await expect.poll(() => page.locator("main .rule").innerText()).toContain(`(${symbol})`);
  }
  await page.getByLabel("Search").fill("");
  await page.getByRole("listbox").press("ArrowDown");
  expect(await page.getByRole("option", { selected: true }).last().innerText()).toMatch(/^4\s/);
  await page.keyboard.press("Tab");
  expect(await page.evaluate(() => document.activeElement.closest(".virtual"))).toBeNull();
});

test("the volcano plot, the heat map and the alternative genes select a gene regardless of the search filter", async () => {
  const page = await openExamplePage("golub");
  await clickLink(page, "Genes");
  const getSelectedGeneText = () => page.getByRole("listbox").getByRole("option", { selected: true }).innerText();
  for (const name of [/Volcano/, /Heat map/]) {
    await page.getByLabel("Search").fill("CD2");
    const mark = page.getByRole("img", { name }).locator("[data-tip]").nth(15);
    await expect.poll(getSelectedGeneText).toContain("(CD2)");
    const gene = await mark.getAttribute("data-tip");
    await mark.click({ force: true });
    await expect.poll(getSelectedGeneText).toContain(gene);
  }
  const alternativeGeneButton = page.locator("#alternative-genes tbody button").first();
  await alternativeGeneButton.click();
  await expect.poll(() => page.locator("main .rule").innerText()).toContain(await alternativeGeneButton.innerText());
});

test("cancelling a permutation test updates the headline, and Resume is in the viewport and focused", async () => {
  const page = await openPage("#/results?example=golub&methods=sgc-t&validation=loocv&permutations=100000");
  await expectText(page, /Testing against chance/);
  await getButton(page, "Cancel").click();
  await expect.poll(() => page.locator("main").innerText()).not.toMatch(/Testing against chance/);
  const { y } = await getButton(page, "Resume").boundingBox();
  expect(y).toBeLessThan(768);
  await page.keyboard.press("Enter");
  await expectText(page, /Testing against chance/);
});

test("Predict opens the displayed method, accepts replacement files, and detects training samples", async () => {
  const page = await openPageWithFiles(FILES);
  await expandSection(page, "detail");
  await page.getByLabel("Method", { exact: true }).selectOption("dlda");
  await page.getByText("Use the model").click();
  await expect.poll(async () => JSON.parse(await downloadFile(page, "Save the model")).method.id).toBe("dlda");
  await page.getByLabel("Method", { exact: true }).selectOption("sgc-t");

  const newCohortFiles = generateFiles({
    informativeGeneCount: 1,
    effectSize: 6,
    seed: 2,
    getSampleName: (i) => `N${i}`,
  });
  const [header, , secondGeneRow] = newCohortFiles["expression.tsv"].split("\n");
  await dropFiles(page, toUploads({ "one.tsv": `${header}\n${secondGeneRow}\n` }));
  await expectText(page, /lacks/);
  await chooseFiles(page, "Replace one.tsv", toUploads({ "new.tsv": newCohortFiles["expression.tsv"] }));
  await expectText(page, /N19/);
  await dropFiles(page, toUploads({ "unmatched.tsv": FILES["labels.tsv"] }));
  await expectText(page, /none of its ids matches[\s\S]*N19/);
  await dropFiles(page, toUploads({ "sheet.tsv": newCohortFiles["labels.tsv"].replaceAll("classB", "ClassB ") }));
  await expectText(page, /20 of 20 correct/);
  await chooseFiles(
    page,
    "Replace sheet.tsv",
    toUploads({ "part.tsv": newCohortFiles["labels.tsv"].split("\n").slice(0, 16).join("\n") }),
  );
  await expectText(page, /15 of 15 correct/);
  await page.getByLabel("Predict other samples: choose files").setInputFiles(toUploads(FILES));
  await expectText(page, /fitted to these same samples, so this is not a validation/);
});

test("the offline page is downloaded as monogene.html", async () => {
  const page = await openPage();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.locator("footer a[download$=html]").click(),
  ]);
  expect(download.suggestedFilename()).toBe("monogene.html");
});

test("a cutoff can target a sensitivity, and a cohort from another platform is rescaled and reported", async () => {
  const design = { classSizes: [20, 20], informativeGeneCount: 1, effectSize: 4 };
  const page = await openPageWithFiles(generateFiles(design));
  await expandSection(page, "detail");
  await page.getByText("Set a target sensitivity or specificity").click();
  await page.getByLabel("Cut-off criterion").selectOption("sensitivity");
  await expectText(page, /cut-off for 90% sensitivity[\s\S]*Its cut-off, by[\s\S]*Brier score/);
  await clickLink(page, "Predict");
  await dropFiles(page, toUploads(generateFiles({ ...design, seed: 2, formatCell: (x) => ((x - 9) / 9).toFixed(3) })));
  await expectText(page, /The gene validates in this cohort; its cut-off needs a common scale/);
  await getButton(page, "Rescale across the cohort").click();
  await expectText(page, /At the rescaled cut-off/);
  expect(String(await downloadFile(page, "Download the report"))).toContain(
    "The new samples, rescaled, with the same cut-off",
  );
});

test("an ambiguous event coding prompts a question, then survival curves and added value are shown", async () => {
  const files = generateFiles({ geneCount: 40, patientCount: 80, clinicalEffect: 1 }, generateCohort);
  files["labels.tsv"] = files["labels.tsv"]
    .replace("os_event", "status")
    .replace(/\t(sick|well|health)$/gm, "")
    .replace(/^(S\d+\t\w+\t[\d.]+\t)(\d)/gm, (_, start, event) => start + (Number(event) + 1));
  const page = await openPage("#/");
  await dropFiles(page, toUploads(files));
  // The outcome is ambiguous too (survival or stage), so the setup form is shown first.
  await getButton(page, "Show the results").click();
  await getButton(page, "“2” is the event").click();
  await waitForAnalysis(page);
  await expectText(page, /Predict high risk if G1 > /);
  await page
    .getByRole("img", { name: /Kaplan–Meier/ })
    .first()
    .waitFor();
  await getButton(page, "Adjust for “stage”").click();
  await expectText(page, /G1 adds to stage/);
  await clickLink(page, "Genes");
  await page.getByRole("img", { name: /follow-up time against G1/ }).waitFor();
});

test("a panel can be chosen by keyboard, edited, saved and taken to Predict", async () => {
  const page = await openPage("#/?methods=sgc-t,panel&validation=kfold&repeats=2&permutations=0");
  await dropFiles(page, toUploads(generateFiles({ informativeGeneCount: 1, effectSize: 12 })));
  const readFormula = () => page.locator("#panel-sizes .rule").innerText();
  await page.getByRole("radio", { name: /^1 gene/, checked: true }).press("ArrowRight");
  await expect.poll(readFormula).toMatch(/^Predict classB if G1× − G\d+× >/);
  await getButton(page, /^Exclude G1$/).click();
  await expect.poll(readFormula).toMatch(/^Predict classB if G(?!1×)\d+× − G(?!1×)\d+× >/);
  await waitForAnalysis(page);
  const editedFormula = await readFormula();
  await getButton(page, "Use this panel").click();
  await expectText(page, editedFormula.replaceAll("×", ""));
  await clickLink(page, "Results");
  const savedAnalysis = await downloadFile(page, "Save the analysis");
  const reopenedPage = await openPage();
  await dropFiles(reopenedPage, toUploads({ "a.monogene": savedAnalysis }));
  await expectText(reopenedPage, editedFormula);
  await getButton(reopenedPage, "Restore G1").click();
  await expectText(reopenedPage, /G1× − G\d+× >/);
});
