// A saved analysis restores its study and results, from every released format version.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { captureInput } from "../../web/cli/input-capture.ts";
import { runAnalysis } from "../../web/cli/run.ts";
import { analyse } from "../../web/engine/analysis/analyse.ts";
import { cohortOf } from "../../web/engine/cohort.ts";
import * as nodeEngine from "../../web/engine/node.ts";
import { predict } from "../../web/engine/predict.ts";
import { openAnalysis, saveAnalysis } from "../../web/formats/analysis-file.ts";
import { readModel } from "../../web/formats/model-file.ts";
import { runSummary } from "../../web/formats/run-json.ts";
import { listZipEntries } from "../../web/import/read/archive.ts";
import { openBlob, readAllBytes } from "../../web/import/read/bytes.ts";
import { generateCohort, generateFiles, toInputFiles } from "../synthetic-data.js";
import { BASELINE_FILES, createZip, FILES_BY_FORMAT } from "./format-fixtures.js";
import { createPageState } from "./page-state.js";
import {
  analyseFiles,
  createTestDirectory,
  FIXTURES,
  prepareFiles,
  serialiseWithoutTimings,
  startSharedEngine,
} from "./support.js";

const engine = await startSharedEngine();

const readFixture = (name) => new Blob([readFileSync(join(FIXTURES, name))]);

/** Opens the saved analysis `source`, and counts how often its files are read. */
async function openWithReadCount(source) {
  const readFiles = vi.fn((files, reading) => engine.read(files, reading));
  return { ...(await openAnalysis({ name: "a.monogene", source }, readFiles)), readCount: readFiles.mock.calls.length };
}

/** Returns `source` after `edit` has modified its parsed manifest, or its members' text by path. */
async function editAnalysis(source, edit) {
  const members = {};
  for (const { path, chunks } of await listZipEntries(openBlob("a.monogene", source)))
    members[path] = Buffer.from(await readAllBytes(chunks())).toString();
  const manifest = JSON.parse(members["analysis.json"]);
  edit(manifest, members);
  return new Blob([await createZip({ ...members, "analysis.json": JSON.stringify(manifest) })]);
}

const TABLE_PATH = "files/1-expression.tsv";
const SHEET_PATH = "files/2-labels.tsv";

describe("the current format", () => {
  test.each(Object.entries({ baseline: BASELINE_FILES, ...FILES_BY_FORMAT }))(
    "restores the study with one read: %s",
    async (_, files) => {
      const { prepared, request } = await prepareFiles(engine, files);
      const savedAnalysis = await openWithReadCount(await saveAnalysis(toInputFiles(files), request, prepared));
      const { assembly, ...design } = prepared.study;
      expect(savedAnalysis.study).toEqual({
        ...design,
        assembly: expect.objectContaining({ plan: assembly.plan, genes: assembly.genes, columns: assembly.columns }),
        isRestored: true,
        automaticTransform: prepared.preprocessing.transform,
      });
      expect(savedAnalysis.readCount).toBe(1);
    },
  );

  test.each([
    [
      "classes",
      generateFiles({ geneCount: 40, classSizes: [6, 6, 6] }),
      { methods: ["sgc-t", "dlda"], curves: ["dlda"] },
    ],
    [
      "survival",
      generateFiles({ geneCount: 20, patientCount: 40 }, generateCohort),
      { methods: ["sgc-logrank"], choices: { time: "os_years", event: "os_event", covariates: ["stage", "size"] } },
    ],
  ])("restores every result, with its provenance: %s", async (_, files, options) => {
    const settings = { validation: ["loocv", "kfold"], repeats: 2, permutations: 19, ...options };
    const { study, results, request } = await analyseFiles(engine, files, settings);
    const savedAnalysis = await openWithReadCount(await saveAnalysis(toInputFiles(files), request, { study, results }));
    expect(savedAnalysis.results).toEqual(results);
    expect(runSummary(savedAnalysis.results, savedAnalysis.study)).toEqual(runSummary(results, study));
  });

  /** Decisions that the importer would not make, as if another version had saved them. */
  const saveWithNonDefaultDecisions = async () => {
    const { prepared, request } = await prepareFiles(engine, BASELINE_FILES, {
      choices: { drop: ["G3"], exclude: ["S1"], positive: "classA" },
    });
    const study = { ...prepared.study, labels: { ...prepared.study.labels, groupIndices: [0, 0, 1, 2, 3, 4, 5] } };
    return saveAnalysis(
      toInputFiles(BASELINE_FILES),
      { ...request, choices: {} },
      { study, preprocessing: { transform: "log2" } },
    );
  };
  const STORED_DECISIONS = {
    includedSampleIndices: [1, 2, 3, 4, 5, 6, 7],
    positiveClass: 0,
    labels: { groupIndices: [0, 0, 1, 2, 3, 4, 5] },
  };

  test("stored decisions override inferred ones", async () => {
    const { study, request } = await openWithReadCount(await saveWithNonDefaultDecisions());
    const prepared = await engine.prepare(study, request.settings);
    expect(prepared).toMatchObject({ study: STORED_DECISIONS, preprocessing: { transform: "log2" } });
    expect(study.assembly.genes.ids).not.toContain("G3");
  });

  test("the page keeps stored decisions through a change of settings and through undo", async () => {
    const { workspace, actions, dropFiles } = createPageState(engine);
    await dropFiles({ "a.monogene": await saveWithNonDefaultDecisions() });
    actions.updateSettings({ seed: 2 });
    actions.runAgain();
    expect(workspace.study).toMatchObject(STORED_DECISIONS);
    actions.updateChoices("study", { exclude: ["S8"] });
    expect(workspace.study.includedSampleIndices).toEqual([0, 1, 2, 3, 4, 5, 6]);
    await workspace.undo();
    expect(workspace.study).toMatchObject(STORED_DECISIONS);
    workspace.cancel();
  });

  test("a design whose vectors differ in length is rejected", async () => {
    const source = await editAnalysis(readFixture("analysis-3.monogene"), ({ study }) =>
      study.design.sampleIndices.pop(),
    );
    await expect(openWithReadCount(source)).rejects.toThrow("study.design is missing or wrong");
  });
});

describe("released formats", () => {
  const EXPECTED_CLASS_SUMMARY = { data: { samples: 15, groups: 8 }, method: { correct: 9, positive: "disease" } };

  test.each([
    ["analysis-1.monogene", { data: { samples: 12, groups: 12 }, method: { correct: 12, positive: "tumor" } }],
    ["analysis-2.monogene", EXPECTED_CLASS_SUMMARY],
    [
      "analysis-2-survival.monogene",
      { data: { samples: 30, groups: 30 }, method: { concordance: 0.5370370370370371 } },
    ],
    ["analysis-3.monogene", EXPECTED_CLASS_SUMMARY],
  ])("%s opens with its results after one read", async (name, expected) => {
    const { results, study, readCount } = await openWithReadCount(readFixture(name));
    const { data, methods } = runSummary(results, study);
    expect({ data, method: methods[0] }).toMatchObject(expected);
    expect(readCount).toBe(1);
  });

  test.each(["analysis-2.monogene", "analysis-2-survival.monogene"])(
    "%s migrates to the study that was analysed",
    async (name) => {
      const { study, request, results } = await openWithReadCount(readFixture(name));
      const newResults = await analyse(engine, await engine.prepare(study, request.settings), request.settings);
      const getPredictions = ({ methods }) => methods[0].validations.kfold.predictions;
      expect(getPredictions(newResults)).toEqual(getPredictions(results));
      expect(serialiseWithoutTimings(results)).not.toContain("provenance");
    },
  );

  test.each(["analysis-1.monogene", "analysis-2.monogene", "analysis-3.monogene"])(
    "%s discards its results if a value is read differently",
    async (name) => {
      const source = await editAnalysis(readFixture(name), (_, members) => {
        members[TABLE_PATH] = members[TABLE_PATH].replace(/\t\d+\.\d+\n/, "\t1.5\n");
      });
      const { results, study, note } = await openWithReadCount(source);
      expect([results, study, note]).toEqual([
        undefined,
        undefined,
        expect.stringContaining("read these files differently"),
      ]);
    },
  );

  test("version 2 keeps its samples and classes if they are now inferred differently", async () => {
    const source = await editAnalysis(readFixture("analysis-2.monogene"), (_, members) => {
      members[SHEET_PATH] = members[SHEET_PATH].replace("S1\tdisease", "S1\tunknown");
    });
    const { study } = await openWithReadCount(source);
    expect([study.samples[0], study.classSizes]).toEqual(["S1", [7, 8]]);
  });

  const editLines = (text, edit) => `${text.trimEnd().split("\n").map(edit).join("\n")}\n`;

  test.each(
    Object.entries({
      "a status as the class": (manifest, members) => {
        manifest.study.labels.names = ["alive", "dead"];
        members[SHEET_PATH] = editLines(members[SHEET_PATH], (line, i) =>
          i === 0
            ? "sample\tOS_STATUS\tOS_MONTHS"
            : `${line.replace("normal", "alive").replace("tumor", "dead")}\t${3.5 * i}`,
        );
      },
      "an encoding that was detected": (manifest, members) => {
        manifest.study.labels.names = ["normal", "опухоль"];
        const windows1251 = "\xee\xef\xf3\xf5\xee\xeb\xfc";
        members[SHEET_PATH] = Buffer.from(members[SHEET_PATH].replaceAll("tumor", windows1251), "latin1");
      },
      "a second table that was not used": (manifest, members) => {
        manifest.files.push({ name: "other.tsv", path: "other.tsv" });
        members["other.tsv"] = members[TABLE_PATH].replaceAll("hr-rep", "d").replace(/[^\n]+\n$/, "");
      },
      "a row of numbers that is now an annotation": (manifest, members) => {
        const { mean } = manifest.results.summary;
        manifest.study.genes++;
        manifest.results.summary.mean = (30 * mean + 6.5) / 31;
        members[TABLE_PATH] += `age\t${Array.from({ length: 12 }, (_, i) => i + 1).join("\t")}\n`;
      },
    }),
  )("version 1 opens with %s", async (_, edit) => {
    const { results, study, request } = await openWithReadCount(
      await editAnalysis(readFixture("analysis-1.monogene"), edit),
    );
    expect([results.methods.length, study.classSizes, study.followUp]).toEqual([3, [6, 6], undefined]);
    expect(study.levels.names).toEqual(study.labels.names);
    expect(request.choices.classColumn).toBe(study.classColumn);
  });

  test("a model of version 2 predicts its training classes", async () => {
    const model = await readModel(engine, { name: "model.json", source: readFixture("model-2.json") });
    const { documents } = await openWithReadCount(readFixture("analysis-2.monogene"));
    const { samplePredictions } = await predict(engine, model, cohortOf(model, documents));
    expect(
      samplePredictions.filter(({ predicted, observedClass }) => predicted === observedClass).length,
    ).toBeGreaterThanOrEqual(15);
  });
});

describe("a table that is edited during a run", () => {
  const FILES = generateFiles({ geneCount: 30, informativeGeneCount: 1 });
  const EDITED_TABLE = FILES["expression.tsv"].replace("G1\t", "XX\t");

  /** Returns an engine that overwrites the file `path` as soon as its method `methodName` has finished. */
  const createEditingEngine = (methodName, path) =>
    Object.assign(Object.create(engine), {
      close() {},
      async [methodName](...args) {
        const result = await engine[methodName](...args);
        writeFileSync(path, EDITED_TABLE);
        return result;
      },
    });

  async function runWithEdit(methodName, outputNames) {
    const { resolvePath, readText } = createTestDirectory(FILES);
    const editingEngine = createEditingEngine(methodName, resolvePath("expression.tsv"));
    vi.spyOn(nodeEngine, "createEngine").mockResolvedValue(editingEngine);
    const outputFlags = Object.fromEntries(outputNames.map((name) => [name, resolvePath(name)]));
    const writeSpy = vi.spyOn(process.stdout, "write").mockReturnValue(true);
    const flags = { methods: "sgc-t", validation: "loocv", permutations: "0", ...outputFlags };
    await runAnalysis([resolvePath("expression.tsv"), resolvePath("labels.tsv")], flags).finally(() =>
      writeSpy.mockRestore(),
    );
    expect(readText("expression.tsv")).toBe(EDITED_TABLE);
    return { resolvePath, readText };
  }
  const ORIGINAL_SHA256 = createHash("sha256").update(FILES["expression.tsv"]).digest("hex");

  test("is saved and hashed as it was analysed", async () => {
    const { resolvePath, readText } = await runWithEdit("read", ["save", "report"]);
    const { files, results, study } = await openWithReadCount(new Blob([readFileSync(resolvePath("save"))]));
    expect(await files[0].source.text()).toBe(FILES["expression.tsv"]);
    expect(runSummary(results, study).methods[0].rule.genes).toEqual(["G1"]);
    expect(readText("report")).toContain(ORIGINAL_SHA256);
  });

  test("has the checksum of the analysed bytes when only a report is requested", async () => {
    expect((await runWithEdit("prepare", ["report"])).readText("report")).toContain(ORIGINAL_SHA256);
    await expect(runWithEdit("read", ["report"])).rejects.toThrow("expression.tsv changed while it was being read");
  });

  test("is neither copied nor hashed by a run without those outputs", async () => {
    const files = [{ name: "expression.tsv", source: "expression.tsv" }];
    const stubEngine = { read: vi.fn(async () => []) };
    expect(await captureInput(stubEngine, files, {}, {})).toEqual({ documents: [], blobs: [], checksums: [] });
    expect(stubEngine.read).toHaveBeenCalledWith(files, {});
  });

  test("cannot be saved from the page if it was left on disk", async () => {
    const { workspace, actions } = createPageState(engine);
    const files = Object.entries(FILES).map(([name, text]) => ({ name, source: new File([text], name) }));
    await actions.dropFiles({ files, intent: { fileSetKind: "study", operation: "open" } });
    const hashFiles = () => workspace.runOnAnalysedFiles("study", (analysedFiles) => engine.hashFiles(analysedFiles));
    expect(await hashFiles()).toContainEqual({ name: "expression.tsv", sha256: ORIGINAL_SHA256 });
    files[0].source = new File([FILES["expression.tsv"].replace(/\t\d+\.\d+\n/, "\t1.5\n")], "expression.tsv");
    await expect(hashFiles()).rejects.toThrow("changed on disk");
    workspace.cancel();
  });
});
