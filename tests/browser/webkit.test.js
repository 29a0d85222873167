import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { createTestDirectory, spawnCli } from "../engine/support.js";
import { ROOT } from "./browser.js";
import { hasWebKit, launchWebKit } from "./webkit.js";

const FILES = ["expression.tsv.gz", "labels.tsv"].map((name) => join(ROOT, "public/examples/qpcr", name));
const QUERY = "methods=sgc-t&permutations=100";

describe.skipIf(!hasWebKit && !process.env.CI)("WebKit", () => {
  test("analyses an example and dropped files, and downloads the results, in the offline file", async () => {
    const { directory } = createTestDirectory();
    const page = await launchWebKit(directory);
    onTestFinished(page.close);
    const getText = () => page.evaluate(() => document.querySelector("main").textContent);
    const expectAnalysis = async (sentences) => {
      for (const text of [...sentences, "The analysis is complete"])
        await expect.poll(getText, { interval: 500 }).toContain(text);
    };
    const expectDownload = async (buttonXPath, extension, trailer) => {
      await page.click(buttonXPath);
      const readDownload = () => {
        const name = readdirSync(directory).find((fileName) => fileName.endsWith(extension));
        return name ? readFileSync(join(directory, name), "latin1") : "";
      };
      await expect.poll(readDownload).toContain(trailer);
    };
    const { verdict, methods } = spawnCli(ROOT, [
      "run",
      FILES,
      "--methods=sgc-t",
      "--permutations=100",
      "--json",
    ]).json();

    const url = pathToFileURL(join(ROOT, "dist/site/monogene.html"));
    await page.goto(`${url}#/?${QUERY}`);
    await page.chooseFiles(FILES);
    await expectAnalysis([methods[0].rule.text, ...verdict.sentences]);
    await expectDownload("//button[. = 'SVG']", ".svg", "</svg>");
    await expectDownload("//button[. = 'PNG']", ".png", "IEND");
    await expectDownload("//button[. = 'Download the report']", ".html", "</html>");
    await expectDownload("//button[. = 'Save the analysis']", ".monogene", "PK\x05\x06");

    await page.evaluate((hash) => location.assign(hash), `#/results?example=golub&${QUERY}`);
    await expectAnalysis(["Acute leukaemia", "CST3"]);
  });
});
