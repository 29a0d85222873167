// Limits on time and memory, worker lifetime, caching and compact table storage.
import { spawnSync } from "node:child_process";
import { setImmediate } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { analyse } from "../../web/engine/analysis/analyse.ts";
import { createBasicSpec } from "../../web/engine/methods.ts";
import { settingsOf } from "../../web/engine/settings.ts";
import { getCell } from "../../web/import/document.ts";
import { generateFiles, toInputFiles } from "../synthetic-data.js";
import { analyseFiles, CLI, createTestDirectory, startSharedEngine } from "./support.js";

const liveWorkers = new Set();
const platform = { memoryBytes: 2 ** 40 };
const engine = await startSharedEngine(3, (nodePlatform) =>
  Object.assign(platform, nodePlatform, {
    spawn(onDeath) {
      const worker = nodePlatform.spawn(onDeath);
      liveWorkers.add(worker);
      return { ...worker, terminate: () => liveWorkers.delete(worker) && worker.terminate() };
    },
  }),
);

const NO_PREPROCESSING = { transform: "none", normalise: "none" };

test("concurrency is limited so that the tasks fit in memory", async () => {
  platform.memoryBytes = 4e9;
  const payload = { bytes: 480e6, load: async () => {} };
  const measureMaxConcurrency = async (normalise, minConcurrency = 1) => {
    const matrixCount = engine.core.estimateMemory({
      method: createBasicSpec("sgc-t"),
      preprocessing: { ...NO_PREPROCESSING, normalise },
    });
    let [runningCount, maxRunningCount] = [0, 0];
    const runTask = async () => {
      maxRunningCount = Math.max(maxRunningCount, ++runningCount);
      await vi.waitUntil(() => maxRunningCount >= minConcurrency, { timeout: 30_000 });
      // Any other task that was dispatched to a started worker begins within this turn of the event loop.
      await setImmediate();
      runningCount--;
    };
    await Promise.all([1, 2, 3].map(() => engine.pool.run(payload, runTask, { matrixCount })));
    return maxRunningCount;
  };
  // The first call starts all three workers.
  expect([await measureMaxConcurrency("none", 3), await measureMaxConcurrency("quantile")]).toEqual([3, 1]);
  platform.memoryBytes = 2 ** 40;
});

test("idle workers terminate, and the next analysis restarts them", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const settingOverrides = { methods: ["sgc-t", "svm", "rf"] };
  const { prepared, settings } = await analyseFiles(engine, generateFiles(), settingOverrides);
  expect(liveWorkers.size).toBeGreaterThan(1);
  vi.advanceTimersByTime(11_000);
  expect(liveWorkers.size).toBe(1);
  vi.useRealTimers();
  const rerunResults = await analyse(engine, prepared, { ...settings, seed: 2 });
  expect(rerunResults.methods.map(({ validations }) => validations.loocv.metrics.totalCount)).toEqual([20, 20, 20]);
});

test("adding a method or changing a cutoff goal reruns only that method", async () => {
  const { prepared, settings } = await analyseFiles(engine, generateFiles(), settingsOf());
  const listDispatchedJobs = async (settingChanges) => {
    const jobs = [];
    const runSpy = vi.spyOn(engine.pool, "run").mockImplementation((_, runTask) =>
      runTask({
        run: (name, job) => Promise.reject(jobs.push(`${name} ${job.method?.id}`)),
        compute: (name, job) => engine.core[name](job),
      }),
    );
    await analyse(engine, prepared, { ...settings, ...settingChanges });
    runSpy.mockRestore();
    return [...new Set(jobs)];
  };
  expect(await listDispatchedJobs({ methods: [...settings.methods, "nb"] })).toEqual(["validateMethod nb"]);
  expect(await listDispatchedJobs({ methods: settings.methods.with(0, "sgc-t:cut=balanced") })).toEqual([
    "validateMethod sgc-t",
  ]);
});

test.each([
  ["small integers", ["-32767", "32767", "NA"]],
  ["the minimum int16", ["-32768", "1", "NA"]],
  ["a few decimals", ["0.1", "-2147.483647", "NA"]],
  ["the minimum int32", ["-2147483648", "1", "NA"]],
  ["many decimals", ["0.12345678", "1e-300", "NA"]],
  ["a large integer before a decimal", ["300000000", "0.5", "1e22"]],
])("a table of %s keeps every value", async (_, cells) => {
  const rows = Array.from({ length: 300 }, (_, gene) => `G${gene}\t1\t2\t3\n`);
  const [{ table }] = await engine.read(
    toInputFiles({ "table.tsv": `gene\tA\tB\tC\n${rows.join("")}last\t${cells.join("\t")}\n` }),
  );
  expect([0, 1, 2].map((column) => getCell(table, 300, column))).toEqual(cells.map(Number));
});

test.runIf(process.platform === "linux")("it runs where the address space is capped at 8 GB", () => {
  const command = `ulimit -v 8000000; "$0" "$1" run expression.tsv labels.tsv --workers 8`;
  const { status, stdout } = spawnSync("sh", ["-c", command, process.execPath, CLI], {
    cwd: createTestDirectory(generateFiles()).directory,
    encoding: "utf8",
  });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/One gene, \S+, tells/)]);
});

test("the ids of a very long table arrive whole from the worker", async () => {
  const ids = Array.from({ length: 100_001 }, (_, i) => `cg${i}\\é`);
  const text = `gene\tS1\tS2\n${ids.map((id, i) => `${id}\t${i % 7}.5\t1.5\n`).join("")}`;
  const [{ table }] = await engine.read(toInputFiles({ "probes.tsv": text }));
  expect(table.rows.ids.join() === ids.join()).toBe(true);
});
