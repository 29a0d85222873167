import { expect, test } from "vitest";
import { generateFiles } from "../synthetic-data.js";
import { dropFiles, waitForAnalysis } from "./browser.js";
import { clickLink, downloadFile, expandSection, expectText, getButton, openPage, toUploads } from "./support.js";

test("screens keep their state and their key columns, and merged dots keep their tooltips", async () => {
  const page = await openPage("#/?methods=sgc-t,dlda&validation=kfold&repeats=1&permutations=0&bootstraps=0", {
    viewport: { width: 1280, height: 800 },
  });
  await page.locator("[role=status]").waitFor({ state: "attached" });
  await dropFiles(page, toUploads(generateFiles({ geneCount: 20, classSizes: [160, 160] })));
  await waitForAnalysis(page);

  const plot = page.locator("#rule svg").first();
  const [, x, y] = /^M([\d.]+) ([\d.]+)/.exec(await plot.locator("path[fill-opacity]").first().getAttribute("d"));
  for (const offset of [0, 0.5]) await plot.hover({ position: { x: Number(x) + offset, y: Number(y) } });
  await expect.poll(() => page.locator(".tooltip").allInnerTexts()).toEqual([expect.stringMatching(/^S\d+ \(/)]);
  expect(await plot.locator("path").count()).toBeLessThan(10);

  await expandSection(page, "comparison");
  await clickLink(page, "Genes");
  await page.getByLabel("Rank by").selectOption("wilcoxon");
  await page.getByLabel("Search").fill("TP53");
  await clickLink(page, "Marker");
  await page.getByLabel("Up genes").fill("typed");
  await clickLink(page, "Genes");
  await expectText(page, "no column of gene symbols");
  expect(await page.locator(".gene.heading [data-column]:visible").allInnerTexts()).toEqual(
    expect.arrayContaining(["Higher in", "AUC"]),
  );
  expect(String(await downloadFile(page, "Save as TSV"))).toMatch(/\tRanked by\r?\n.*\tWilcoxon[^\t\n]*\n/);
  await clickLink(page, "Marker");
  expect(await page.getByLabel("Up genes").inputValue()).toBe("typed");

  await clickLink(page, "Results");
  await page.setViewportSize({ width: 390, height: 800 });
  const measureNameOffset = (scroller) => {
    scroller.scrollLeft = 1000;
    const offset = scroller.querySelector("tbody th").getBoundingClientRect().x - scroller.getBoundingClientRect().x;
    return [scroller.scrollLeft > 0, Math.round(offset)];
  };
  expect(await page.locator("#comparison .scroller").evaluate(measureNameOffset)).toEqual([true, 0]);

  await getButton(page, "Settings").click();
  const foldsField = page.getByLabel("Folds", { exact: true });
  await foldsField.fill("999");
  await foldsField.press("Enter");
  await expectText(page, "999 folds are more than");
  await getButton(page, "Restore the defaults").click();
  await expect.poll(() => foldsField.inputValue()).toBe("");
  expect(await page.locator(".field .error").count()).toBe(0);
});
