// Measures the page's latency and download size in Chromium, against their budgets.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { dropFiles, launchBrowser, ROOT, startServer, waitForAnalysis } from "../browser/browser.js";

const printRow = (study, job, value, unit, budget) =>
  console.log(
    `| ${study} | ${job} | ${Math.round(value)} ${unit} | – | – | ${budget ? `under ${Math.round(budget)} ${unit}${value > budget ? " MISSED" : ""}` : "–"} |`,
  );

async function withBrowser(runBenchmark, buildDirectory = ROOT) {
  const [server, browser] = await Promise.all([startServer(join(buildDirectory, "dist/node/cli.js")), launchBrowser()]);
  try {
    return await runBenchmark(async (address = "") => {
      const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
      page.setDefaultTimeout(3_600_000);
      await page.goto(server.url + address);
      await page.locator("[role=status]").waitFor({ state: "attached" });
      return page;
    });
  } finally {
    await browser.close();
    server.stop();
  }
}

/**
 * Records in `window.timings` the milliseconds from the next file selection to each milestone, and the longest task.
 * The verdict is complete at the last change of its text.
 */
const installTimers = (page) =>
  page.evaluate(() => {
    window.timings = { longestTask: 0 };
    const milestones = {
      rule: () => document.querySelector("#rule svg, #rule .rule"),
      verdict: () => /significantly associated/.test(document.querySelector(".verdict")?.textContent),
      complete: () =>
        [...document.querySelectorAll("[role=status]")].some(({ textContent }) => /is complete/.test(textContent)),
    };
    new PerformanceObserver((list) => {
      window.timings.longestTask = Math.max(
        window.timings.longestTask,
        ...list.getEntries().map(({ duration }) => duration),
      );
    }).observe({ type: "longtask" });
    addEventListener(
      "change",
      ({ timeStamp }) => {
        let verdictText;
        new MutationObserver(() => {
          const text = document.querySelector(".verdict")?.textContent;
          if (text !== verdictText)
            [verdictText, window.timings.completeVerdict] = [text, performance.now() - timeStamp];
          for (const [name, isReached] of Object.entries(milestones))
            if (!window.timings[name] && isReached()) window.timings[name] = performance.now() - timeStamp;
        }).observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
      },
      { capture: true, once: true },
    );
  });

async function timeAnalysis(page, files) {
  await installTimers(page);
  await dropFiles(page, files);
  await waitForAnalysis(page);
  return page.evaluate(() => window.timings);
}

export const timePage = (study) =>
  withBrowser(async (openPage) => {
    const page = await openPage();
    const { rule, verdict, completeVerdict, complete, longestTask } = await timeAnalysis(page, study.files);
    printRow(study.name, "page: drop to rule", rule, "ms", 1000);
    printRow(study.name, "page: drop to the test against chance", verdict, "ms");
    printRow(study.name, "page: drop to the complete verdict", completeVerdict, "ms");
    printRow(study.name, "page: the whole default analysis", complete, "ms");
    printRow(study.name, "page: longest task (0 if under 50)", longestTask, "ms", 100);
    const saveButton = await page.getByRole("button", { name: "Save the analysis" }).elementHandle();
    const startTime = performance.now();
    const [file] = await Promise.all([page.waitForEvent("download"), saveButton.evaluate((button) => button.click())]);
    await file.saveAs(join(study.directory, "saved.monogene"));
    printRow(study.name, "page: save", performance.now() - startTime, "ms", 2 * rule);
    printRow(
      study.name,
      "page: reopen",
      (await timeAnalysis(await openPage(), join(study.directory, "saved.monogene"))).complete,
      "ms",
      2 * rule,
    );
  });

/**
 * Prints the median times from the drop of `study` to the complete verdict and to the end, in this build and the one in
 * `otherDirectory`. The builds alternate for `runCount` runs, each in a new browser.
 */
export async function comparePages(study, otherDirectory, runCount) {
  const timeBuild = (directory) =>
    withBrowser(async (openPage) => timeAnalysis(await openPage(), study.files), directory);
  const runs = [];
  for (let i = 0; i < runCount; i++) runs.push([await timeBuild(ROOT), await timeBuild(otherDirectory)]);
  const milestones = { rule: "the rule", completeVerdict: "the complete verdict", complete: "the end" };
  for (const [name, text] of Object.entries(milestones)) {
    const [time, otherTime] = [0, 1].map(
      (build) => runs.map((run) => run[build][name]).sort((a, b) => a - b)[runCount >> 1],
    );
    console.log(
      `| ${study.name} | page: drop to ${text} | ${Math.round(time)} ms | ${Math.round(otherTime)} ms (other build) | ${(otherTime / time).toFixed(1)} | – |`,
    );
  }
}

const measureGzipKilobytes = (paths) =>
  [...new Set(paths)].reduce((sum, path) => sum + gzipSync(readFileSync(join(ROOT, "dist/site", path))).length, 0) /
  1000;

/** The median milliseconds from a slider's input event to the frame after its plot changes. */
const measureSliderLatency = (page, name) =>
  page.getByRole("slider", { name }).evaluate(async (slider) => {
    const latencies = [];
    for (let i = 0; i < 9; i++) {
      await new Promise((resolve) => setTimeout(resolve, 700));
      const startTime = performance.now();
      await new Promise((resolve) => {
        for (const plot of document.querySelectorAll(".plot svg"))
          new MutationObserver(resolve).observe(plot, { subtree: true, attributes: true, childList: true });
        slider[i % 2 ? "stepDown" : "stepUp"]();
        slider.dispatchEvent(new Event("input"));
      });
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      latencies.push(performance.now() - startTime);
    }
    return latencies.sort((a, b) => a - b)[4];
  });

export const measurePageBudgets = () =>
  withBrowser(async (openPage) => {
    const html = readFileSync(join(ROOT, "dist/site/index.html"), "utf8");
    printRow(
      "–",
      "page: the first screen's script, gzipped",
      measureGzipKilobytes(html.match(/assets\/[^"]+\.js/g)),
      "kB",
      100,
    );
    const page = await openPage("#/results?example=golub");
    await waitForAnalysis(page);
    const fetchedPaths = await page.evaluate(() =>
      performance.getEntriesByType("resource").map(({ name }) => new URL(name).pathname),
    );
    printRow(
      "golub",
      "page: all that the first example needs, gzipped",
      measureGzipKilobytes(["index.html", ...fetchedPaths.filter((path) => path.startsWith("/"))]),
      "kB",
      1500,
    );
    for (const [lesson, slider] of [
      ["cut", "Cut-off"],
      ["noise", "Samples"],
      ["enough", "Effect size"],
      ["another-lab", "Shift"],
    ]) {
      printRow(
        "–",
        `lesson ${lesson}: input to paint`,
        await measureSliderLatency(await openPage(`#/lessons/${lesson}`), slider),
        "ms",
        100,
      );
    }
  });
