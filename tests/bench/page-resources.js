// Measures the page's longest main-thread tasks, and the browser's memory over several studies, in Chromium on Linux.
// Usage: node tests/bench/page-resources.js tasks|memory DIRECTORY [--query SETTINGS] [--profile]
// DIRECTORY holds expression.tsv(.gz) and labels.tsv, as make-study.js writes them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { dropFiles, launchBrowser, startServer, waitForAnalysis } from "../browser/browser.js";

const TASK_BUDGET_MS = 100;
const LISTED_TASK_COUNT = 4;
const STUDY_COUNT = 8;

const {
  values: options,
  positionals: [suite, directory],
} = parseArgs({
  allowPositionals: true,
  options: {
    /** Settings as a link writes them, such as "methods=sgc-t". */
    query: { type: "string", default: "" },
    /** Also lists the functions in which each long task spends its time. Sampling slows the page. */
    profile: { type: "boolean", default: false },
    /** The command line of another build, which then serves the page. */
    cli: { type: "string" },
  },
});
const files = readdirSync(directory).flatMap((name) =>
  /^(expression|labels)\./.test(name) ? join(directory, name) : [],
);

/** Returns the CPU profile's samples on the thread of `task`, as times in microseconds with their call stacks. */
function listSamples(events, { pid, tid }) {
  const profile = events.find((event) => event.name === "Profile" && event.pid === pid && event.tid === tid);
  const chunks = events.filter(
    (event) => event.name === "ProfileChunk" && event.pid === pid && event.id === profile?.id,
  );
  const nodeById = new Map(
    chunks.flatMap(({ args }) => args.data.cpuProfile?.nodes ?? []).map((node) => [node.id, node]),
  );
  const listCallers = (node) =>
    node
      ? [node.callFrame.functionName || `line ${node.callFrame.lineNumber}`, ...listCallers(nodeById.get(node.parent))]
      : [];
  let time = profile?.args.data.startTime;
  return chunks.flatMap(({ args: { data } }) =>
    (data.cpuProfile?.samples ?? []).map((id, i) => {
      time += data.timeDeltas[i];
      return { time, stack: listCallers(nodeById.get(id)) };
    }),
  );
}

/** Names the functions that are on the stack in at least a tenth of the `samples` within `task`. */
function describeHotFunctions(samples, { ts, dur }) {
  const stacks = samples.filter(({ time }) => time >= ts && time <= ts + dur).map(({ stack }) => stack.toReversed());
  const countByName = new Map();
  for (const name of stacks.flatMap((stack) => [...new Set(stack)]))
    countByName.set(name, (countByName.get(name) ?? 0) + 1);
  return [...countByName]
    .filter(([name, count]) => name.length > 3 && name !== "(root)" && count >= stacks.length / 10)
    .map(([name, count]) => `${name} ${Math.round((100 * count) / stacks.length)}%`)
    .join(", ");
}

/** Traces `action`, and prints its longest tasks. Unlike wall time, thread CPU time does not depend on the load. */
async function traceTasks(browser, page, label, action) {
  const profilerCategories = options.profile ? ["disabled-by-default-v8.cpu_profiler"] : [];
  await browser.startTracing(page, { categories: ["toplevel", "devtools.timeline", ...profilerCategories] });
  // The profiler's own start is a long task.
  await page.evaluate(() => console.timeStamp("start"));
  await action();
  await page.waitForFunction(() => !document.querySelector(".placeholder"), undefined, { polling: 500 });
  await page.waitForTimeout(500);
  const { traceEvents: events } = JSON.parse(await browser.stopTracing());
  const mainThreads = events.filter(({ name, args }) => name === "thread_name" && args.name === "CrRendererMain");
  const startTime = events.find(({ name }) => name === "TimeStamp").ts;
  const tasks = events
    .filter(({ ts }) => ts > startTime)
    .filter(
      ({ name, pid, tid, tdur }) =>
        tdur && name.endsWith("::RunTask") && mainThreads.some((thread) => thread.pid === pid && thread.tid === tid),
    )
    .sort((a, b) => b.tdur - a.tdur)
    .slice(0, LISTED_TASK_COUNT);
  const formatTask = ({ tdur, dur }) => `${Math.round(tdur / 1000)} (${Math.round(dur / 1000)})`;
  const verdict = tasks[0].tdur > 1000 * TASK_BUDGET_MS ? " MISSED" : "";
  console.log(`| ${label} | ${tasks.map(formatTask).join(", ")} | under ${TASK_BUDGET_MS}${verdict} |`);
  const samples = options.profile ? listSamples(events, tasks[0]) : [];
  for (const task of options.profile ? tasks.filter(({ tdur }) => tdur > 500 * TASK_BUDGET_MS) : [])
    console.log(`    ${formatTask(task)}: ${describeHotFunctions(samples, task)}`);
}

const navigate = (page, path) => page.evaluate((hash) => location.assign(hash), `#/${path}`);

async function measureTasks(browser, page) {
  console.log("| Step | Longest tasks: CPU ms (wall ms) | Budget |");
  await traceTasks(browser, page, "From the drop to the complete analysis", async () => {
    await dropFiles(page, files);
    // A locator would search the whole page on the main thread, at short intervals.
    const isComplete = () => document.querySelector(".visually-hidden[role=status]").textContent.includes("complete");
    await page.waitForFunction(isComplete, undefined, { polling: 500 });
  });
  for (const screen of ["genes", "data", "predict", "results"])
    await traceTasks(browser, page, `Going to ${screen}`, () => navigate(page, screen));
  await traceTasks(browser, page, "Expanding every section", () =>
    page.evaluate(async () => {
      for (const section of document.querySelectorAll(".collapsible")) {
        section.open = true;
        await new Promise((resolve) => setTimeout(resolve, 500));
      }
    }),
  );
}

async function measureMemory(browser, page) {
  const session = await browser.newBrowserCDPSession();
  const readMegabytes = (pid) => Number(/RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
  console.log("| Studies opened | Browser process, MB | Renderer, MB |");
  for (let studyCount = 1; studyCount <= STUDY_COUNT; studyCount++) {
    await navigate(page, "");
    await page.locator(".start").waitFor();
    await dropFiles(page, files);
    await page.locator(".study").waitFor();
    await waitForAnalysis(page);
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const sumMegabytes = (processType) =>
      Math.round(processInfo.reduce((sum, { type, id }) => sum + (type === processType ? readMegabytes(id) : 0), 0));
    console.log(`| ${studyCount} | ${sumMegabytes("browser")} | ${sumMegabytes("renderer")} |`);
  }
}

const [server, browser] = await Promise.all([startServer(options.cli), launchBrowser()]);
try {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  page.setDefaultTimeout(3_600_000);
  await page.goto(`${server.url}#/?${options.query}`);
  await page.locator("[role=status]").waitFor({ state: "attached" });
  await { tasks: measureTasks, memory: measureMemory }[suite](browser, page);
} finally {
  await browser.close();
  server.stop();
}
