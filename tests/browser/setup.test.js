// The setup line and its form.
import { expect, test } from "vitest";
import { generateFiles } from "../synthetic-data.js";
import { dropFiles, waitForAnalysis } from "./browser.js";
import { expectText, findAccessibilityViolations, getButton, openPage, toUploads } from "./support.js";

const FILES = generateFiles({ geneCount: 30, classSizes: [12, 12] });

async function openStudy(files) {
  const page = await openPage("#/?methods=sgc-t&validation=loocv&permutations=0");
  await dropFiles(page, toUploads(files));
  return page;
}

test("a table with a two-column sheet needs no click", async () => {
  const page = await openStudy(FILES);
  await waitForAnalysis(page);
  expect(await page.locator(".setup button").allInnerTexts()).toEqual([
    "30 genes",
    "log scale",
    expect.stringMatching(/12 classB \(positive class\) vs 12 classA$/),
    "24 samples",
    "independent samples",
  ]);
  expect(await page.locator(".setup-form").count()).toBe(0);
});

test("guesses are confirmed or changed before the first result, and a filter can be added and removed", async () => {
  const getRow = (i) => `S${i + 1},${i < 3 ? "pooled QC" : ["case", "control"][i % 2]},${i < 12 ? "pos" : "neg"}\n`;
  const sheet = `sample,group,ER\n${Array.from({ length: 24 }, (_, i) => getRow(i)).join("")}`;
  const page = await openStudy({ "expression.tsv": FILES["expression.tsv"], "sheet.csv": sheet });
  await expectText(page, /Check the setup[\s\S]*Do these samples count: 3 marked as “pooled QC”/);
  expect(await findAccessibilityViolations(page)).toEqual([]);
  await page.getByLabel("What is to be predicted?").selectOption({ index: 1 });
  await getButton(page, "Show the results").click();
  await expectText(page, /ER: 12 pos \(positive class\) vs 12 neg[\s\S]*Not tested against chance/);

  await getButton(page, "Undo").click();
  await getButton(page, "Show the results").click();
  await expectText(page, /group: 10 case \(positive class\) vs 11 control\n21 of 24 samples/);
  await getButton(page, /^Samples/).click();
  await page.getByLabel("Filter by").selectOption("ER");
  await page.getByRole("checkbox", { name: /^pos/ }).uncheck();
  await expectText(page, /\n12 of 24 samples[\s\S]*Not tested against chance/);
  expect(await findAccessibilityViolations(page)).toEqual([]);
  await getButton(page, "Remove the filter by ER").click();
  await expectText(page, /\n21 of 24 samples/);
});
