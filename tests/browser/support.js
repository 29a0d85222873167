// Helpers of the browser tests. Importing this file starts one browser for all test files of the worker.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, inject, onTestFinished } from "vitest";
import { launchBrowser } from "./browser.js";

const AXE_SOURCE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export const server = { url: inject("serverUrl") };
// Playwright closes the browser when the worker process ends.
const browser = await launchBrowser();

/**
 * Opens `address`, relative to the server's URL, in a page that is closed after the test. An uncaught error in the page
 * fails the test. The page's `requestedUrls` lists its requests.
 */
export async function openPage(address = "", contextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...contextOptions });
  const errors = [];
  const requestedUrls = [];
  context.on("request", (request) => requestedUrls.push(request.url()));
  const page = await context.newPage();
  page.on("pageerror", (error) => errors.push(error.stack));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  await page.goto(new URL(address, server.url).href);
  return Object.assign(page, { requestedUrls });
}

/** Converts file contents by name to Playwright's file payloads. */
export const toUploads = (files) =>
  Object.entries(files).map(([name, contents]) => ({
    name,
    mimeType: "application/octet-stream",
    buffer: Buffer.from(contents),
  }));

export const getButton = (page, name) => page.getByRole("button", { name }).first();
/** Expands the section `id`, unless the page has remembered it as expanded. */
export async function expandSection(page, id) {
  if ((await page.locator(`#${id}`).getAttribute("open")) === null) await page.locator(`#${id} > summary`).click();
}
export const clickLink = (page, name) => page.getByRole("link", { name, exact: true }).first().click();
/** Waits until the page's main text matches `text`, a substring or a regular expression. */
export const expectText = (page, text) => expect.poll(() => page.locator("main").innerText()).toMatch(text);

/** Presses the button `buttonName` with the keyboard, and chooses `files` in the file dialog that it opens. */
export async function chooseFiles(page, buttonName, files) {
  const [dialog] = await Promise.all([page.waitForEvent("filechooser"), getButton(page, buttonName).press("Enter")]);
  await dialog.setFiles(files);
}

/** Clicks the button `buttonName` and returns the bytes of the download that it starts. */
export async function downloadFile(page, buttonName) {
  const [file] = await Promise.all([page.waitForEvent("download"), getButton(page, buttonName).click()]);
  return readFileSync(await file.path());
}

/** Runs axe-core, and describes the first element that violates each rule. */
export async function findAccessibilityViolations(page) {
  await page.evaluate(AXE_SOURCE);
  const axeResults = await page.evaluate(() => window.axe.run());
  return axeResults.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}
