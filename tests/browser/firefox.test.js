import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { createTestDirectory, spawnCli } from "../engine/support.js";
import { findProgram, ROOT } from "./browser.js";

const executablePath = findProgram("FIREFOX", ["firefox-esr", "firefox"]);
const FILES = ["expression.tsv.gz", "labels.tsv"].map((name) => join(ROOT, "public/examples/golub", name));

/** Analyses `FILES` in Firefox at `url`. Returns the page, its download directory and its main text. */
async function analyseInFirefox(url) {
  const { directory } = createTestDirectory();
  const extraPrefsFirefox = { "browser.download.folderList": 2, "browser.download.dir": directory };
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, extraPrefsFirefox });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  await (await page.waitForSelector("input[type=file]")).uploadFile(...FILES);
  const getText = () => page.$eval("main", (main) => main.textContent);
  await expect.poll(getText, { timeout: 90_000 }).toContain("The analysis is complete");
  return { page, directory, text: await getText() };
}

describe.skipIf(!executablePath && !process.env.CI)("Firefox", () => {
  test("gives the command line's result", async () => {
    const { text } = await analyseInFirefox(inject("serverUrl"));
    const { verdict, methods } = spawnCli(ROOT, ["run", FILES, "--json"]).json();
    for (const sentence of [methods[0].rule.text, ...verdict.sentences]) expect(text).toContain(sentence);
  });

  test("runs the offline file, and saves plots from it", async () => {
    const { page, directory, text } = await analyseInFirefox(
      `${pathToFileURL(join(ROOT, "dist/site/monogene.html"))}#/?methods=sgc-t`,
    );
    expect(text).toMatch(/One gene, \S+, tells these classes apart/);
    const readDownload = (format) => {
      const name = readdirSync(directory).find((fileName) => fileName.endsWith(`.${format.toLowerCase()}`));
      return name ? readFileSync(join(directory, name), "latin1") : "";
    };
    for (const [format, trailer] of [
      ["SVG", "</svg>"],
      ["PNG", "IEND"],
    ]) {
      await page.$eval(`button[aria-label$="fitted to all samples as ${format}"]`, (button) => button.click());
      await expect.poll(() => readDownload(format)).toContain(trailer);
    }
  });
});
