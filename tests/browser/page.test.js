// End-to-end tests of the built page in Chromium.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import sirv from "sirv";
import { expect, onTestFinished, test } from "vitest";
import { FILES_BY_FORMAT } from "../engine/format-fixtures.js";
import { createTestDirectory, spawnCli } from "../engine/support.js";
import { generateFiles } from "../synthetic-data.js";
import { dropFiles, ROOT, waitForAnalysis } from "./browser.js";
import {
  chooseFiles,
  clickLink,
  downloadFile,
  expandSection,
  expectText,
  getButton,
  openPage,
  server,
  toUploads,
} from "./support.js";

const resolveStudyFiles = (directory) => ["expression.tsv.gz", "labels.tsv"].map((name) => join(ROOT, directory, name));
const GOLUB = resolveStudyFiles("public/examples/golub");
const PROSTATE = resolveStudyFiles("../shared/data/prostate");

/** An address whose settings spare the slow methods, for tests that do not read the comparison. */
const ONE_METHOD = "#/?methods=sgc-t";

async function openAnalysedPage(files, address) {
  const page = await openPage(address);
  await dropFiles(page, files);
  await waitForAnalysis(page);
  return page;
}

async function startLocalServer(handler) {
  const localServer = createServer(handler);
  await new Promise((resolve) => localServer.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void localServer.close());
  return `http://127.0.0.1:${localServer.address().port}/`;
}

test("a real study gives the command line's rule and report, with no cross-origin request and no stored data", async () => {
  const page = await openAnalysedPage(GOLUB);
  const { resolvePath, readText } = createTestDirectory();
  const [{ rule, correct }] = spawnCli(ROOT, ["run", GOLUB, "--json --report", [resolvePath("report.html")]]).json()
    .methods;
  expect(await page.locator("#rule .rule").innerText()).toBe(rule.text);
  await expectText(page, `${correct} of 38`);
  expect(String(await downloadFile(page, "Download the report"))).toBe(readText("report.html"));
  expect(page.requestedUrls.filter((url) => !url.replace("blob:", "").startsWith(server.url))).toEqual([]);
  expect(
    await page.evaluate(async () => [
      localStorage.length,
      sessionStorage.length,
      document.cookie,
      await indexedDB.databases(),
    ]),
  ).toEqual([0, 0, "", []]);
});

test.runIf(existsSync(PROSTATE[0]))("the prostate study gives the paper's rule", async () => {
  await expectText(await openAnalysedPage(PROSTATE, ONE_METHOD), /Predict tumor if 37639_at > 74\.4[\s\S]*91 of 102/);
});

test("the content security policy blocks cross-origin requests from the page and its workers", async () => {
  let requestCount = 0;
  const otherOrigin = await startLocalServer((_, response) => response.end(String(++requestCount)));
  const page = await openAnalysedPage(toUploads(generateFiles()), ONE_METHOD);
  const tryFetch = (url) =>
    fetch(url, { mode: "no-cors" }).then(
      () => "reached",
      () => "blocked",
    );
  expect(await Promise.all([page, page.workers()[0]].map((scope) => scope.evaluate(tryFetch, otherOrigin)))).toEqual([
    "blocked",
    "blocked",
  ]);
  expect(requestCount).toBe(0);
});

test("the site works under a subpath", async () => {
  const serveSite = sirv(join(ROOT, "dist/site"));
  const host = await startLocalServer((request, response) =>
    request.url.startsWith("/lab/tool/")
      ? serveSite(Object.assign(request, { url: request.url.slice(9) }), response)
      : response.writeHead(404).end(),
  );
  const page = await openPage(`${host}lab/tool/`);
  await getButton(page, /Acute leukaemia/).click();
  await expectText(page, /One gene, \S+, tells these classes apart/);
});

test("the one-file page runs from disk with no network", async () => {
  const file = join(ROOT, "dist/site/monogene.html");
  expect(statSync(file).size).toBeLessThan(3e6);
  const page = await openPage(pathToFileURL(file).href, { offline: true });
  await getButton(page, /Acute leukaemia/).click();
  await waitForAnalysis(page);
  expect(String(await downloadFile(page, "Download the report"))).toMatch(/One gene, \S+, tells these classes apart/);
  await clickLink(page, "Open another");
  await dropFiles(page, toUploads(FILES_BY_FORMAT.workbook));
  await expectText(page, /14 genes[\s\S]*\n8( of \d+)? samples\n/);
  expect(page.requestedUrls.filter((url) => url.startsWith("http"))).toEqual([]);
});

test("opened from disk, the site redirects to the one-file page, which includes the core's licences", async () => {
  const page = await openPage(`${pathToFileURL(join(ROOT, "dist/site/index.html")).href}#/lessons/outlier`);
  await expectText(page, /One outlier/);
  expect(page.url()).toMatch(/monogene\.html#\/lessons\/outlier$/);
  for (const file of ["site/monogene.html", "site/third-party-licences.md", "node/third-party-licences.md"])
    expect(readFileSync(join(ROOT, "dist", file), "utf8")).toMatch(
      /## Eigen.*Mozilla Public License.*## Boost.*## musl/s,
    );
});

test("a multi-member gzip file is read completely, and a truncated one is rejected", async () => {
  const files = FILES_BY_FORMAT["gzip in two members"];
  const page = await openAnalysedPage(toUploads(files), ONE_METHOD);
  await expectText(page, /14 genes[\s\S]*\n8( of \d+)? samples\n/);
  await clickLink(page, "Data");
  await dropFiles(page, toUploads({ "cut.tsv.gz": files["e.tsv.gz"].subarray(0, -30) }));
  await expectText(page, /cut\.tsv\.gz.*incomplete/);
});

test("an input error names its line, and the current study is retained", async () => {
  const page = await openAnalysedPage(GOLUB, ONE_METHOD);
  await clickLink(page, "Data");
  const files = generateFiles();
  await chooseFiles(
    page,
    "Replace expression.tsv.gz",
    toUploads({ "expression.tsv": files["expression.tsv"].replace(/^G5\t[^\t]+/m, "G5\toops") }),
  );
  await expectText(page, /expression\.tsv, line 6.*oops[\s\S]*3,051 genes/);
  await page.goBack();
  await expectText(page, /One gene, \S+, tells these classes apart/);
});

test("classes, settings and methods can be changed, and a link restores them", async () => {
  const page = await openPage("#/results?example=bladder&methods=sgc-t,dlda&strata=none");
  await expandSection(page, "markers");
  await expectText(page, /Marker of Normal/);
  await getButton(page, /^Outcome/).click();
  await page.getByRole("checkbox", { name: /Biopsy/ }).uncheck();
  await getButton(page, "Settings").click();
  await page.getByLabel("Keep the top").fill("5");
  await page.getByLabel("Seed").fill("-3");
  await page.keyboard.press("Enter");
  await expectText(page, /seed must be a whole number from 0/);
  await page.getByLabel("Seed").fill("3");
  await page.keyboard.press("Enter");
  await waitForAnalysis(page);
  await expandSection(page, "comparison");
  await page.getByText("Add a method").click();
  await page.getByLabel("Classifier").selectOption("tree");
  await page.getByLabel("Selector").selectOption("relief-f");
  await getButton(page, "Add to the comparison").click();
  await getButton(page, /tree \(/i).click();
  await expectText(page, /Support\s+Confidence/);
  await waitForAnalysis(page);
  await getButton(page, "Copy a link").click();
  const reopenedPage = await openPage(await page.locator("pre").innerText());
  await waitForAnalysis(reopenedPage);
  await expandSection(reopenedPage, "comparison");
  expect(await reopenedPage.locator("#comparison table").innerText()).toBe(
    await page.locator("#comparison table").innerText(),
  );
});

test("a slow test shows its progress and can be cancelled", async () => {
  const page = await openPage("#/results?example=golub&methods=sgc-t,rf:trees=2000&validation=loocv");
  await waitForAnalysis(page);
  await expandSection(page, "comparison");
  await getButton(page, /^RF/).click();
  await getButton(page, /Test on 1,000 permutations.*about/).click();
  await expectText(page, /permutation test; about/);
  await getButton(page, "Cancel").click();
  await expectText(page, /One gene, \S+, tells these classes apart[\s\S]*cancelled/);
});

test("an example's report has its title, and the checksum of its file", async () => {
  const page = await openPage("#/results?example=qpcr&methods=sgc-t&validation=loocv");
  await waitForAnalysis(page);
  const checksum = createHash("sha256")
    .update(readFileSync(resolveStudyFiles("public/examples/qpcr")[0]))
    .digest("hex");
  expect(String(await downloadFile(page, "Download the report"))).toMatch(
    new RegExp(`<h1>A qPCR panel.*expression.tsv.gz</th><td>${checksum}`, "s"),
  );
});

test("an analysis is saved and reopened, and unloading needs confirmation only while it is unsaved", async () => {
  const page = await openAnalysedPage(toUploads(generateFiles()));
  const isUnloadPrevented = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  expect(await isUnloadPrevented()).toBe(true);
  await page.getByLabel("Study name").fill("Colon & rectum");
  const savedAnalysis = await downloadFile(page, "Save the analysis");
  await expect.poll(isUnloadPrevented).toBe(false);
  const reopenedPage = await openAnalysedPage(toUploads({ "a.monogene": savedAnalysis }));
  expect(await reopenedPage.locator("h1").innerText()).toBe("Colon & rectum");
  expect(await downloadFile(reopenedPage, "Download the report")).toEqual(
    await downloadFile(page, "Download the report"),
  );
  await clickLink(reopenedPage, "Open another");
  await dropFiles(reopenedPage, toUploads({ "cut.monogene": savedAnalysis.subarray(0, -100) }));
  await expectText(reopenedPage, /cut\.monogene is damaged/);
  await clickLink(reopenedPage, "Results");
  await expectText(reopenedPage, /200 genes/);
});

test("a model predicts typed values and new samples, and withholds predictions on another scale", async () => {
  const page = await openAnalysedPage(toUploads(generateFiles({ informativeGeneCount: 1, effectSize: 6 })));
  await clickLink(page, "Predict");
  await page.getByRole("textbox", { name: "G1" }).fill("12");
  await expect.poll(() => page.locator("output").innerText()).toBe("→ classB");
  const model = await downloadFile(page, "Save the model");
  await dropFiles(
    page,
    toUploads(
      generateFiles({ informativeGeneCount: 1, effectSize: 6, seed: 2, formatCell: (x) => (x + 3).toFixed(3) }),
    ),
  );
  await expectText(page, /20 of 20 samples are on another scale/);
  await getButton(page, "Normalise each sample").click();
  await expectText(page, /(19|20) of 20 correct/);
  const predictionPage = await openPage();
  await dropFiles(
    predictionPage,
    toUploads({ "model.json": model, ...generateFiles({ informativeGeneCount: 1, effectSize: 6, seed: 3 }) }),
  );
  await expectText(predictionPage, /20 of 20 correct/);
});

test("markup in names is escaped, plots are saved, and a selected sample is highlighted in every plot", async () => {
  const files = generateFiles();
  const page = await openAnalysedPage(
    toUploads({
      "expression.tsv": files["expression.tsv"].replace(/^G/gm, "<img src=x>&G"),
      "labels.tsv": files["labels.tsv"].replaceAll("classB", "<b>B"),
    }),
  );
  await expectText(page, /<img src=x>&G\d/);
  expect(await page.locator("img").count()).toBe(0);
  const svg = String(await downloadFile(page, /fitted to all samples as SVG/));
  expect(
    await page.evaluate(
      (text) => new DOMParser().parseFromString(text, "image/svg+xml").documentElement.textContent,
      svg,
    ),
  ).toContain("<img src=x>&G");
  expect((await downloadFile(page, /fitted to all samples as PNG/)).readUInt32BE(16)).toBe(2124);
  await expandSection(page, "detail");
  await expandSection(page, "difficulty");
  await page.getByText("Each sample's prediction", { exact: true }).click();
  await page.getByRole("button", { name: "S3", exact: true }).press("Enter");
  await expect.poll(() => page.locator("[data-sample=S3] [data-selected]").count()).toBe(3);
});

test("60,000 genes are ranked, searched and scrolled in a virtualised list", async () => {
  const page = await openPage("#/?methods=sgc-t&validation=loocv&permutations=0");
  await dropFiles(page, toUploads(generateFiles({ geneCount: 60_000, classSizes: [4, 4] })));
  await waitForAnalysis(page);
  await clickLink(page, "Genes");
  await page.locator(".virtual").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await expect.poll(() => page.locator(".virtual .gene").last().innerText()).toMatch(/^60,000/);
  expect(await page.locator(".virtual .gene").count()).toBeLessThan(100);
  await page.getByLabel("Search").fill("g59999");
  await expectText(page, /G59999 [>≤][\s\S]*no accuracy is given/);
});

test("a browser without WebAssembly gets an error message", async () => {
  const page = await openPage();
  await page.addInitScript(() => delete window.WebAssembly);
  await page.reload();
  await expectText(page, /This browser lacks WebAssembly/);
});
