// R data on the page, whose reader is fetched only when a file needs it.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { FIXTURES, spawnCli } from "../engine/support.js";
import { dropFiles, ROOT, waitForAnalysis } from "./browser.js";
import { clickLink, expectText, getButton, openPage } from "./support.js";

const resolveFixtures = (names) => names.map((name) => join(FIXTURES, "r", name));
const getCliRule = (paths, flags = []) => spawnCli(ROOT, ["run --json", paths, flags]).json().methods[0].rule.text;
const getPageRule = (page) => page.locator("#rule .rule").innerText();
const hasFetchedReader = (page) => page.requestedUrls.some((url) => url.includes("r-reader"));

test.each([["expression-set.rda"], ["matrix-bzip2.rds", "samples.rds"]])(
  "%s gives the command line's rule",
  async (...names) => {
    const page = await openPage();
    await dropFiles(page, resolveFixtures(names));
    await waitForAnalysis(page);
    expect(await getPageRule(page)).toBe(getCliRule(resolveFixtures(names)));
    expect(hasFetchedReader(page)).toBe(true);
  },
);

test("a workspace with two tables asks which to analyse", async () => {
  const page = await openPage();
  const paths = resolveFixtures(["workspace.RData"]);
  await dropFiles(page, paths);
  await page.getByLabel(/Which object/).selectOption({ label: "cohorts$logs" });
  await getButton(page, "Show the results").click();
  await expectText(page, /10 genes/);
  await expect.poll(() => getPageRule(page)).toBe(getCliRule(paths, ["--object", "cohorts$logs"]));
});

test("a study in text does not fetch the reader", async () => {
  const page = await openPage();
  await dropFiles(
    page,
    ["expression.tsv.gz", "labels.tsv"].map((name) => join(ROOT, "public/examples/qpcr", name)),
  );
  await waitForAnalysis(page);
  expect(hasFetchedReader(page)).toBe(false);
});

test("the one-file page reads xz and bzip2 offline", async () => {
  for (const names of [["expression-set.rda"], ["matrix-bzip2.rds", "samples.rds"]]) {
    const page = await openPage(pathToFileURL(join(ROOT, "dist/site/monogene.html")).href, { offline: true });
    await dropFiles(page, resolveFixtures(names));
    await waitForAnalysis(page);
    expect(await getPageRule(page)).toBe(getCliRule(resolveFixtures(names)));
  }
});

test("the assay can be changed", async () => {
  const page = await openPage();
  await dropFiles(page, resolveFixtures(["experiment.rds"]));
  await waitForAnalysis(page);
  await clickLink(page, "Data");
  await expectText(page, /“counts” was taken/);
  await page.getByText("Change how it was read").click();
  await page.getByLabel("Assay").selectOption("logs");
  await expect.poll(() => page.locator("main").innerText()).not.toMatch(/“counts” was taken/);
  expect(await page.getByLabel("Assay").inputValue()).toBe("logs");
});
