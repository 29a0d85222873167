// The workspace's analysis runs under concurrent changes, cancellation and failures, with real worker threads.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { effect } from "@preact/signals";
import { expect, test } from "vitest";
import { EMPTY_STATE } from "../../web/app/state/app-state.ts";
import { limitHistory, MAX_HISTORY_BYTES } from "../../web/app/state/history-limit.ts";
import { parseQuery, toQuery } from "../../web/app/state/link.ts";
import { settingsOf } from "../../web/engine/settings.ts";
import { generateFiles, toInputFiles } from "../synthetic-data.js";
import { createPageState, createPageStateWithFiles, OPEN } from "./page-state.js";
import { FAST_SETTINGS, startSharedEngine } from "./support.js";

const liveWorkers = new Set();
const engine = await startSharedEngine(2, (platform) => ({
  ...platform,
  spawn(onExit) {
    const worker = platform.spawn((reason) => {
      liveWorkers.delete(worker);
      onExit(reason);
    });
    liveWorkers.add(worker);
    return worker;
  },
}));
const FILES = generateFiles();
const SLOW_SETTINGS = { methods: ["sgc-t", "rf"], permuted: ["rf"], permutations: 100_000 };

/** Predicates for the successive stages of a run: created, preprocessed, first progress, and first validation. */
const RUN_STAGES = [
  () => true,
  (run) => run.preparedStudy.value !== undefined,
  (run) => run.studyResults.value !== undefined,
  (run) => run.studyResults.value?.results.methods[0].validations.loocv !== undefined,
];
const waitForStage = (workspace, hasReachedStage) =>
  expect.poll(() => hasReachedStage(workspace.run.value), { interval: 1 }).toBe(true);

test("an invalid file, sheet, choice or setting preserves the results", async () => {
  const { workspace, actions, dropFiles, waitForResults } = await createPageStateWithFiles(engine, FILES);
  const initialResults = await waitForResults();
  const invalidActions = [
    () => dropFiles({ "bad.tsv": "" }),
    () => dropFiles({ "unmatched.tsv": FILES["labels.tsv"].replace(/[SP]/g, "other") }),
    () => workspace.runGuarded(() => actions.updateChoices("study", { classColumn: "absent" })),
    () => workspace.runGuarded(() => actions.updateSettings({ seed: -1 })),
  ];
  for (const runInvalidAction of invalidActions) {
    workspace.actionError.value = undefined;
    await runInvalidAction();
    expect(workspace.actionError.value.message).toMatch(/\.$/);
    expect(await waitForResults()).toBe(initialResults);
  }
});

test("changes in quick succession never show a stale result", async () => {
  const { workspace, actions, waitForResults } = await createPageStateWithFiles(engine, FILES);
  const staleMethodKeys = [];
  const disposeEffect = effect(() => {
    const displayedMethodKey = workspace.run.value.studyResults.value?.results.methods[0].key;
    if (displayedMethodKey && displayedMethodKey !== workspace.state.study.settings.methods[0])
      staleMethodKeys.push(displayedMethodKey);
  });
  for (let geneCount = 1; geneCount <= 40; geneCount++) {
    actions.updateSettings({ methods: [`svm:top=${geneCount}`] });
    await waitForStage(workspace, RUN_STAGES[geneCount % RUN_STAGES.length]);
  }
  expect((await waitForResults()).results.methods[0].rule.geneCount).toBe(40);
  expect(staleMethodKeys).toEqual([]);
  disposeEffect();
});

test("cancelling at any stage keeps the study, and the run can be resumed", async () => {
  const { workspace, actions, waitForResults } = await createPageStateWithFiles(engine, FILES, SLOW_SETTINGS);
  for (const hasReachedStage of RUN_STAGES) {
    await waitForStage(workspace, hasReachedStage);
    workspace.cancel();
    const run = workspace.run.value;
    expect([run.progress.value, run.finishedResults, run.interruption.value.kind]).toEqual([
      undefined,
      undefined,
      "cancelled",
    ]);
    // A task queued now finishes after the cancelled tasks have been rejected.
    await engine.pool.run(undefined, async () => {});
    expect(run.studyResults.value?.results.failures ?? []).toEqual([]);
    workspace.resume();
  }
  actions.updateSettings({ permutations: 0 });
  expect((await waitForResults()).results.methods.map(({ error }) => error)).toEqual([undefined, undefined]);
});

test("a study that is opened during a run replaces the current study", async () => {
  const { workspace, actions, dropFiles, waitForResults } = await createPageStateWithFiles(
    engine,
    FILES,
    SLOW_SETTINGS,
  );
  await waitForStage(workspace, RUN_STAGES.at(-1));
  void dropFiles(generateFiles({ geneCount: 5000 }), OPEN);
  await dropFiles(generateFiles({ classSizes: [6, 7] }), OPEN);
  actions.updateSettings(FAST_SETTINGS);
  expect((await waitForResults()).study.classSizes).toEqual([6, 7]);
});

test("two invalid drops during a run do not mark partial results as finished", async () => {
  const { workspace, dropFiles } = await createPageStateWithFiles(engine, FILES, SLOW_SETTINGS);
  await expect.poll(() => workspace.run.value.studyResults.value).toBeDefined();
  await Promise.all(["a.tsv", "b.tsv"].map((name) => dropFiles({ [name]: "" })));
  expect([workspace.run.value.finishedResults, workspace.run.value.progress.value]).toEqual([
    undefined,
    expect.anything(),
  ]);
  workspace.cancel();
});

test("a terminated worker fails only its running method, and is replaced", async () => {
  const { workspace, actions, waitForResults } = await createPageStateWithFiles(engine, FILES, {
    methods: ["sgc-t", "rf:trees=5000"],
    validation: ["loocv", "kfold"],
    repeats: 100,
  });
  const isOnlyForestRunning = () => {
    const { activities } = workspace.run.value.progress.value;
    return activities.some(({ fraction }) => fraction > 0) && activities.every(({ label }) => label.startsWith("RF"));
  };
  await expect.poll(isOnlyForestRunning).toBe(true);
  const terminatedWorkers = [...liveWorkers];
  for (const worker of terminatedWorkers) worker.terminate();
  await expect.poll(() => terminatedWorkers.some((worker) => liveWorkers.has(worker))).toBe(false);
  const [singleGeneResult, forestResult] = (await waitForResults()).results.methods;
  expect([singleGeneResult.error, forestResult.error]).toEqual([
    undefined,
    expect.stringContaining("stopped unexpectedly"),
  ]);
  actions.updateSettings({ methods: ["dlda"] });
  expect((await waitForResults()).results.methods[0].rule).toBeDefined();
});

test("opening 40 studies does not leak memory, although each is in the undo history", async () => {
  setFlagsFromString("--expose-gc");
  const { actions, waitForResults } = createPageState(engine);
  const files = toInputFiles(generateFiles({ geneCount: 3000, classSizes: [100, 100] }));
  const settings = settingsOf(FAST_SETTINGS);
  const openStudies = async (cycleCount) => {
    for (let i = 0; i < cycleCount; i++) {
      await actions.openFiles(
        files.map((file) => ({ ...file })),
        { reading: {}, choices: {}, settings },
      );
      await waitForResults();
    }
  };
  const measureResidentBytes = () => {
    // The second collection waits for the first to finish freeing array buffers.
    runInNewContext("gc(); gc()");
    return process.memoryUsage().rss;
  };
  // One leaked matrix per cycle would add 190 MB.
  await openStudies(10);
  const baselineBytes = measureResidentBytes();
  await openStudies(40);
  await expect.poll(() => measureResidentBytes() - baselineBytes).toBeLessThan(100e6);
});

test("undo keeps a bounded number of bytes, and always the last replaced files", () => {
  const createEntry = (source) => ({
    state: { ...EMPTY_STATE, study: { ...EMPTY_STATE.study, files: [{ name: "table.tsv", source }] } },
  });
  const third = new Blob([new Uint8Array(MAX_HISTORY_BYTES / 3)]);
  const createEntries = (count, thirdCount) =>
    Array.from({ length: count }, () => createEntry(new Blob(Array(thirdCount).fill(third))));
  const [current, ...small] = createEntries(6, 1);
  expect(limitHistory(small, current.state).map((entry) => small.indexOf(entry))).toEqual([2, 3, 4]);

  // Steps that share their files, with each other or with the current state, count once or not at all.
  const [older, last, large] = createEntries(3, 4);
  const entries = [older, last, { ...last }, { ...large }];
  expect(limitHistory(entries, large.state).map((entry) => entries.indexOf(entry))).toEqual([1, 2, 3]);
  expect(limitHistory(Array(150).fill(large), large.state)).toHaveLength(100);
});

test("a setting that would fail is refused, and the results stay", async () => {
  const { workspace, actions, waitForResults } = await createPageStateWithFiles(engine, FILES);
  const initialResults = await waitForResults();
  for (const [changes, message] of [
    [{ validation: ["kfold"], folds: 21 }, "Use 2 to 20"],
    [{ validation: ["given"] }, "needs a column"],
    [{ options: { cut: "sensitivity", target: 0.91 } }, /needs 11 positive .* has 9\. This study allows at most 90%/],
    [{ methods: ["sgc-t", "dlda:cut=specificity:target=0.95"] }, "needs 19 negative"],
    [{ floor: 5, ceiling: 5 }, "below the ceiling"],
    [{ normalise: "standardise", minFold: 2 }, "no fold change"],
  ])
    expect(() => actions.updateSettings(changes)).toThrow(message);
  expect(await waitForResults()).toBe(initialResults);

  // A target can also become unattainable through the samples.
  actions.updateSettings({ options: { cut: "sensitivity", target: 0.9 } });
  expect((await waitForResults()).results.methods[0].error).toBeUndefined();
  actions.updateChoices("study", { exclude: ["S1", "S20"] });
  expect(await waitForResults()).toBeUndefined();
  actions.updateSettings(workspace.run.value.interruption.value.reductions[0].changes);
  expect((await waitForResults()).results.methods[0].error).toBeUndefined();

  actions.updateSettings({ minFold: 1000 });
  expect(await waitForResults()).toBeUndefined();
  expect(workspace.run.value.interruption.value.message).toContain("No gene is left");
});

test("the link to a user's study contains no gene, sample, column or worksheet names", () => {
  const settings = settingsOf({
    seed: 5,
    methods: ["svm", "dlda:select=list", "knn:genes=secret"],
    geneList: ["secret"],
    housekeeping: ["secret"],
    normalise: "housekeeping",
    splitColumn: "secret",
  });
  const query = toQuery({
    reading: { worksheet: "secret" },
    choices: { exclude: ["secret"], classColumn: "secret" },
    settings,
  });
  expect(query).not.toContain("secret");
  expect(parseQuery(query).request.settings).toMatchObject({ seed: 5, methods: ["svm"] });
});
