// Inferred subjects, and the control that overrides them, on the page.
import { test } from "vitest";
import { NAMINGS, simulateSubjects } from "../repeated-subjects.js";
import { dropFiles, waitForAnalysis } from "./browser.js";
import { expectText, getButton, openPage, toUploads } from "./support.js";

test("inferred subjects can be turned off, and chosen again among the candidates", async () => {
  const page = await openPage("#/?methods=sgc-t&validation=kfold&repeats=1&permutations=99");
  await dropFiles(page, toUploads(simulateSubjects({ nameSample: NAMINGS["`STU_001_V2`"] }).files));
  await waitForAnalysis(page);
  await expectText(page, /come from one subject .* 16 groups/);
  await getButton(page, /^Groups/).click();
  await page.getByLabel("Keep in one fold").selectOption("");
  await expectText(page, /independent samples/);
  await page
    .getByLabel("Keep in one fold")
    .selectOption({ label: "sample name, up to word 2: 16 groups, such as “STU_001”" });
  await expectText(page, /share their “sample name, up to word 2” stay in one fold: 16 groups/);
});
