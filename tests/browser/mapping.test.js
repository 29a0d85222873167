// Sets the header, the data rows and the column roles of a file by pointing at its cells.
import { expect, test } from "vitest";
import { formatRows } from "../engine/reading-support.js";
import { generateFiles } from "../synthetic-data.js";
import { waitForAnalysis } from "./browser.js";
import { clickLink, expectText, findAccessibilityViolations, getButton, openPage, toUploads } from "./support.js";

const FILES = generateFiles({ geneCount: 12, classSizes: [5, 5], groupColumn: "" });
const [HEADER, ...BODY] = FILES["expression.tsv"]
  .trimEnd()
  .split("\n")
  .map((line) => line.split("\t"));

test("a file that fails opens after its rows and columns are mapped, and the mapping can be changed and undone", async () => {
  const rows = [[...HEADER, "score"], ...BODY.map((row, i) => [...row, i === 3 ? "high" : i / 7]), ["LOD", 0.1]];
  const page = await openPage("#/?methods=sgc-t&validation=loocv&permutations=0");
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles(toUploads({ "plate.txt": formatRows(rows), "labels.tsv": FILES["labels.tsv"] }));
  await expectText(page, /has 2 cells where 12 are expected/);
  await page.getByText("Set the header and the columns").click();
  await page.getByLabel("Role of line 13").selectOption("the last data row");
  await expectText(page, /“high” under “score” is not a number/);
  await page.getByLabel("Role of column 12").selectOption("ignored");
  await expectText(page, /This gives 12 rows .* by 10 columns/);
  expect(await findAccessibilityViolations(page)).toEqual([]);
  await getButton(page, "Read it this way").click();
  await waitForAnalysis(page);
  await expectText(page, /12 genes/);

  await clickLink(page, "Data");
  await page.getByText("Set the header and the columns").click();
  await page.getByLabel("Role of line 4", { exact: true }).selectOption("the first data row");
  await expectText(page, /This gives 10 rows/);
  await getButton(page, "Read it this way").click();
  await expectText(page, /10 genes/);
  await getButton(page, "Undo").click();
  await expectText(page, /12 genes/);
});
