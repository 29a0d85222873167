// Checks every screen and lesson for accessibility and horizontal overflow, and each lesson for its stated result.
import { expect, test } from "vitest";
import { waitForAnalysis } from "./browser.js";
import { clickLink, expectText, findAccessibilityViolations, getButton, openPage } from "./support.js";

const LESSONS = [
  "cut",
  "folds",
  "noise",
  "outlier",
  "enough",
  "prevalence",
  "another-lab",
  "batches",
  "curves",
  "worksheet",
];

/** Navigates to `address`, expands every section, and expects no accessibility violation or horizontal overflow. */
async function checkScreen(page, address) {
  await page.evaluate(async (hash) => {
    if (location.hash === hash) return;
    location.assign(hash);
    await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
    // Preact renders before the first frame, and runs its effects before the second.
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  }, `#/${address}`);
  await expect.poll(() => page.locator(".placeholder").count()).toBe(0);
  const collapsedSections = page.locator("details:not([open]) > summary");
  while ((await collapsedSections.count()) > 0) await collapsedSections.first().press("Enter");
  if (address === "results" && (await getButton(page, "Settings").isVisible()))
    await getButton(page, "Settings").press("Enter");
  await expect.poll(() => page.locator(".placeholder").count()).toBe(0);
  expect(await findAccessibilityViolations(page), address).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), address).toBeLessThanOrEqual(0);
}

// The lessons share their styles, so the light theme checks only the first and the last.
test.each([
  ["light", 1366, "golub", [LESSONS[0], LESSONS.at(-1)]],
  ["dark", 390, "bladder", LESSONS],
])("%s at %i pixels", async (colorScheme, width, example, lessons) => {
  const page = await openPage("", { colorScheme, viewport: { width, height: 800 } });
  for (const address of ["", "results", "predict"]) await checkScreen(page, address);
  await page.evaluate(
    (hash) => location.assign(hash),
    `#/results?example=${example}&methods=sgc-t,tsp,dlda&curves=dlda`,
  );
  await waitForAnalysis(page);
  for (const address of ["results", "data", "genes", "predict", "lessons", ...lessons.map((id) => `lessons/${id}`)])
    await checkScreen(page, address);
});

const readPlottedMeans = async (page) =>
  (await page.locator("svg text", { hasText: /^Mean/ }).allTextContents()).map((text) =>
    Number.parseInt(text.slice(5), 10),
  );
const readStatistic = (page, name) =>
  page.locator(".stats div", { hasText: name }).locator("strong").first().innerText();
const setSlider = (page, name, value) => page.getByRole("slider", { name, exact: true }).fill(String(value));

test("the optimal cutoff has lower entropy, and Reset restores the initial one", async () => {
  const page = await openPage("#/lessons/cut");
  const initialText = await readStatistic(page, "Entropy");
  await getButton(page, "Go to the best cut-off").click();
  expect(Number(await readStatistic(page, "Entropy"))).toBeLessThan(Number(initialText));
  expect([await readStatistic(page, "Sensitivity"), await readStatistic(page, "Specificity")]).toEqual(["55%", "100%"]);
  await getButton(page, "Reset").click();
  await expect.poll(() => readStatistic(page, "Entropy")).toBe(initialText);
});

test("the folds sum to the open study's result, and leakage inflates permuted labels as it does noise", async () => {
  const page = await openPage("#/results?example=all&methods=sgc-t");
  await waitForAnalysis(page);
  const [score] = /\d+ of 79/.exec(await page.locator("#rule").innerText());
  await clickLink(page, "Lessons");
  await page.getByRole("link", { name: /One fold at a time/ }).click();
  await page.getByLabel("Data").selectOption("own");
  await expectText(page, /1 of 79/);
  await page.getByRole("slider").press("End");
  await expectText(page, `So far ${score} are correct`);
  await page.getByRole("link", { name: /Noise looks like signal/ }).click();
  for (const [data, expectedCountText] of [
    ["", /200 studies/],
    ["own", /200 permutations/],
  ]) {
    await page.getByLabel("Data").selectOption(data);
    await expectText(page, expectedCountText);
    const [resubstitution, selectionBeforeValidation, crossValidated] = await readPlottedMeans(page);
    expect(Math.min(resubstitution, selectionBeforeValidation)).toBeGreaterThan(65);
    expect(Math.abs(crossValidated - 50)).toBeLessThan(5);
  }
  expect(await page.getByRole("button", { name: /Save Incorrect/ }).count()).toBe(0);
});

test("an outlier changes the t-test but not Wilcoxon's test", async () => {
  const page = await openPage("#/lessons/outlier");
  const initialTexts = [await readStatistic(page, "t-test"), await readStatistic(page, "Wilcoxon")];
  const plot = page.locator("svg.draggable");
  await plot.click({ position: { x: (await plot.boundingBox()).width - 30, y: 100 } });
  await expect.poll(() => readStatistic(page, "t-test")).not.toBe(initialTexts[0]);
  expect(await readStatistic(page, "Wilcoxon")).toBe(initialTexts[1]);
});

test("one gene is better with one strong gene, and a panel is better with ten weaker ones", async () => {
  const page = await openPage("#/lessons/enough");
  const readSingleGeneAdvantage = async () =>
    (await readPlottedMeans(page)).reduce((difference, mean, i) => (i === 1 ? difference - mean : difference));
  await setSlider(page, "Informative genes", 1);
  await setSlider(page, "Effect size", 3);
  await expect.poll(readSingleGeneAdvantage).toBeGreaterThan(5);
  await setSlider(page, "Informative genes", 10);
  await setSlider(page, "Effect size", 1.3);
  await expect.poll(readSingleGeneAdvantage).toBeLessThan(-10);
});

test("the lessons on prevalence, another laboratory and repeated patients show their effects", async () => {
  const page = await openPage("#/lessons/prevalence");
  await setSlider(page, "Prevalence", 0.02);
  await expect.poll(() => readStatistic(page, "Positive predictive")).toBe("16%");
  await page.getByRole("link", { name: /Another lab/ }).click();
  await setSlider(page, "Shift", 2);
  await expectText(page, /cut-off: [1-9]\d of 38 predictions change[\s\S]*genes: 0 of 38/);
  await page.getByRole("link", { name: /Batches/ }).click();
  await expectText(page, /150 simulated/);
  const [bySample, byPatient] = await readPlottedMeans(page);
  expect(bySample - byPatient).toBeGreaterThan(25);
});

test("the worksheet has an answer for each lesson, and prints without the page's navigation", async () => {
  const page = await openPage("#/lessons");
  const titles = await page
    .locator(".tile strong")
    .first()
    .waitFor()
    .then(() => page.locator(".tile strong").allTextContents());
  await clickLink(page, "Print the worksheet");
  await page.getByLabel("With the answers").check();
  expect(await page.locator(".questions li > b:first-child").allTextContents()).toEqual(
    titles.map((title) => title.replace(/(?<!\?)$/, ".")),
  );
  expect(await page.locator(".answers li").count()).toBe(titles.length);
  await page.emulateMedia({ media: "print" });
  expect(await page.locator("body").innerText()).toMatch(/^Monogene worksheet/);
});
