// "Test a marker", from the start screen to its report, and for a gene of the ranking.
import { expect, test } from "vitest";
import { generateFiles } from "../synthetic-data.js";
import { dropFiles } from "./browser.js";
import {
  clickLink,
  downloadFile,
  expectText,
  findAccessibilityViolations,
  getButton,
  openPage,
  toUploads,
} from "./support.js";

test("a marker that was typed first is tested, and one from the ranking is withheld", async () => {
  const page = await openPage("#/?methods=sgc-t&validation=loocv&permutations=0");
  await clickLink(page, "Test a marker");
  await page.getByLabel(/^Up genes/).fill("g1 XYZ");
  await page.getByLabel(/^Down genes/).fill("G2");
  await dropFiles(page, toUploads(generateFiles({ geneCount: 40, classSizes: [12, 12], effectSize: 1.5 })));
  await expectText(page, /scores higher in classB, as expected[\s\S]*“XYZ” is absent[\s\S]*G1 up, G2 down/);
  expect(await findAccessibilityViolations(page)).toEqual([]);
  expect(String(await downloadFile(page, "Download the report"))).toContain("the value of G1 minus the value of G2");

  await clickLink(page, "Genes");
  await page.getByLabel("Search").fill("G3");
  await getButton(page, "Higher in classB").click();
  await expectText(page, /not prespecified/);
  expect(await page.locator("main").innerText()).not.toContain("95% CI");
  await getButton(page, "Undo").click();
  await expectText(page, /G1 up, G2 down/);
});
