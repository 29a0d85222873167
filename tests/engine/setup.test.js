// The study setup: the outcome and its coding, the samples that count, the scale, and the cautions.

import { describe, expect, test } from "vitest";
import { analyse } from "../../web/engine/analysis/analyse.ts";
import { cohortOf } from "../../web/engine/cohort.ts";
import { freeze } from "../../web/engine/fitted-model.ts";
import { settingsOf } from "../../web/engine/settings.ts";
import { listCautions } from "../../web/export/cautions.ts";
import { formatSetupLine, listSetupItems } from "../../web/export/setup-line.ts";
import { assemble } from "../../web/import/assemble/assemble.ts";
import { findOutcomeError } from "../../web/import/setup/check-outcome.ts";
import { guessPositiveClass } from "../../web/import/setup/classes.ts";
import { findEndpoints } from "../../web/import/setup/endpoints.ts";
import { guessEventCoding } from "../../web/import/setup/event-coding.ts";
import { computeLevels } from "../../web/import/setup/levels.ts";
import { listNameClasses } from "../../web/import/setup/name-classes.ts";
import { studyOf } from "../../web/import/setup/study.ts";
import { parseTimes } from "../../web/import/setup/times.ts";
import { applyFix, groupFlagValues, parseRequest } from "../../web/request/from-flags.ts";
import { toFlags } from "../../web/request/to-flags.ts";
import { FAST_SETTINGS, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const SAMPLE_COUNT = 24;
const makeList = (length, getItem) => Array.from({ length }, (_, i) => getItem(i));
const cycle =
  (...values) =>
  (i) =>
    values[i % values.length];
const getNoise = (gene, sample) => Math.abs((Math.sin(1 + 12.9898 * gene + 78.233 * sample) * 43758.5453) % 1);
const getTime = (i) => 3 + 2 * i;
const formatTable = (rows) => rows.map((row) => `${row.join("\t")}\n`).join("");

/** Reads a table and a sheet whose `columns` are functions of the sample index. */
function readDocuments(columns, options = {}) {
  const {
    getId = (i) => `S${i + 1}`,
    getGeneId = (gene) => `G${gene + 1}`,
    getValue = (gene, sample) => (6 + (gene % 5) + getNoise(gene, sample)).toFixed(3),
    heading = "gene",
    title,
    fileName = "table.tsv",
  } = options;
  const ids = makeList(SAMPLE_COUNT, getId);
  const files = {
    [fileName]: [
      ...(title ? [[title], []] : []),
      [heading, ...ids],
      ...makeList(30, (gene) => [getGeneId(gene), ...ids.map((_, i) => getValue(gene, i))]),
    ],
    "sheet.tsv": [
      ["sample", ...Object.keys(columns)],
      ...ids.map((id, i) => [id, ...Object.values(columns).map((getCell) => getCell(i))]),
    ],
  };
  return engine.read(Object.entries(files).map(([name, rows]) => ({ name, source: new Blob([formatTable(rows)]) })));
}

async function createStudy(columns, choices = {}, options = {}) {
  return studyOf(assemble(await readDocuments(columns, options), choices), choices);
}

const applyAnswer = (fix) => applyFix({ reading: {}, choices: {} }, fix).choices;
const getBarcode = (i) => `TCGA-ZZ-${9000 + (i % 18)}-${i < 18 ? "01" : "11"}A`;

describe("levels", () => {
  test.each([
    [
      ["AA", "Aa", "aa"],
      ["AA", "Aa", "aa"],
    ],
    [
      ["WT", "WT", "wt", "KO"],
      ["KO", "WT"],
    ],
    [
      ["yes", "yes", "TRUE", "Y", "no", "N"],
      ["no", "yes"],
    ],
    [
      ["M", "male", "male", "F"],
      ["F", "male"],
    ],
    [
      ["T", "N", "not known"],
      ["N", "T"],
    ],
  ])("of %j are %j", (values, expected) => expect(computeLevels(values).names).toEqual(expected));

  test.each([
    ["abnormal", "normal"],
    ["TB", "other"],
    ["responder", "non-responder"],
    ["Responder", "nonresponder"],
    ["ER+", "ER-"],
    ["non-small cell lung cancer", "normal lung"],
    ["not healthy", "healthy"],
    ["treated", "untreated"],
    ["high", "low"],
    ["1", "0"],
  ])("%s is the positive class beside %s", (positive, reference) => {
    expect([guessPositiveClass([positive, reference]), guessPositiveClass([reference, positive])]).toEqual([0, 1]);
  });
});

describe("the class column", () => {
  const sex = cycle("female", "male");

  test("is evident beside sex and batch, and guessed beside another candidate", async () => {
    const columns = { "demographic.gender": sex, batch: cycle("a", "a", "b"), arm: cycle("x", "x", "y", "y") };
    expect(await createStudy(columns)).toMatchObject({ classColumn: "arm", facts: { outcome: { basis: "evident" } } });
    const { classColumn, facts } = await createStudy({ ...columns, diagnosis: cycle("p", "q", "q") });
    expect([classColumn, facts.outcome.question.alternatives.map(({ value }) => value)]).toEqual([
      "diagnosis",
      ["arm"],
    ]);
  });

  test("labels most samples, even if another has the better heading", async () => {
    const Treatment = (i) => (i < 8 ? ["success", "failure"][i % 2] : "NA");
    expect((await createStudy({ Treatment, "ALL.AML": cycle("ALL", "AML") })).classColumn).toBe("ALL.AML");
  });

  test("is the one that has the classes that the user names", async () => {
    const columns = { diagnosis: cycle("p", "q"), arm: cycle("x", "y", "z") };
    expect((await createStudy(columns, { classes: ["x", "z"] })).classColumn).toBe("arm");
  });

  test("may be told by a control group, by balance, or by the heading “case”", async () => {
    const [shift, side] = [(i) => (i < 4 ? "AM" : "PM"), cycle("left", "right")];
    for (const columns of [
      { shift, side },
      { side, diet: cycle("fat", "fat", "control") },
      { side, treatment_s: cycle("a", "a", "b") },
      { side, case: cycle(0, 0, 1) },
    ])
      expect((await createStudy(columns)).classColumn).toBe(Object.keys(columns)[1]);
  });

  test.each([
    [(i) => `${i < 6 ? "KO" : "WT"}_line${i % 6}${i % 2 ? "_DOX" : ""}`, ["KO,WT", "no DOX,DOX"]],
    [(i) => `E${3 + (i % 2)}_${i}`, ["E3,E4"]],
    [(i) => `${"GK"[i % 2]}.${["15", "30", "M"][i % 3]}.${i}`, ["G,K", "15,30,M"]],
  ])("may be a word in the samples' names (%#)", (getId, expected) => {
    expect(listNameClasses(makeList(12, getId)).map(({ values }) => String([...new Set(values)]))).toEqual(expected);
  });

  test("that an error offers is accepted", async () => {
    const options = { getId: (i) => `${["liver", "lung"][i % 2]}_${i}` };
    const { fixes } = findOutcomeError(await createStudy({ age: getTime, weight: getTime }, {}, options));
    expect(fixes).not.toEqual([]);
    for (const fix of fixes)
      expect(findOutcomeError(await createStudy({ age: getTime }, applyAnswer(fix), options))).toBeUndefined();
  });
});

describe("the event", () => {
  test.each([
    ["CNSR", ["0", "1"], ["0"]],
    ["relapse", ["0", "1"], ["1"]],
    ["relapse_free", ["0", "1"], ["0"]],
    ["disease_free_status", ["0", "1"], undefined],
    ["no_recurrence", ["no", "yes"], ["no"]],
    ["zensiert", ["0", "1"], undefined],
    ["survival", ["0", "1"], undefined],
    ["relapse-free survival event", ["0", "1"], ["1"]],
    ["status (0=dead, 1=alive)", ["0", "1"], ["0"]],
    ["status (alive=1, dead=2)", ["1", "2"], ["2"]],
    ["os", ["death", "no death", "not known"], ["death"]],
    ["os", ["alive", "dead", "n.d."], ["dead"]],
    ["relapse", ["0", "0", "1", "9"], ["1"]],
    ["os", ["alive", "not alive"], ["not alive"]],
    ["os", ["alive", "dead", "not contacted"], undefined],
    ["dss", ["alive", "dead of disease", "dead of other causes"], undefined],
  ])("of %s with %j is %j", (name, values, expected) => {
    expect(guessEventCoding({ name, values })?.eventValues).toEqual(expected);
  });

  test("is paired with the time of its own endpoint", async () => {
    const { followUp, assembly } = await createStudy({
      "dss_event (death from cancer)": cycle("death", "no death", "no death"),
      "overall_event (death from any cause)": cycle("death", "death", "no death"),
      "OS.unit": () => "days",
      "OS.time": getTime,
    });
    expect(followUp).toMatchObject({ event: "overall_event (death from any cause)", unit: "days" });
    expect(assembly.columns).toHaveLength(4);
  });

  test.each([
    ["RFS status", "relapse", "relapse-free"],
    ["disease_free", "no", "yes"],
    ["still_in_remission", "0", "1"],
    ["is_censored", "FALSE", "TRUE"],
    ["Living", "0", "1"],
    ["state", "dead", "alive"],
  ])("in %s is paired with the only time, as a guess beside the class", async (name, eventValue, censoredValue) => {
    const columns = { followup_months: getTime, [name]: cycle(eventValue, censoredValue, censoredValue) };
    const { followUp, facts } = await createStudy(columns);
    expect(followUp).toMatchObject({ event: name, time: "followup_months", eventValues: [eventValue] });
    const classStudy = await createStudy(columns, applyAnswer(facts.outcome.question.alternatives.at(-1)));
    expect([classStudy.classColumn, classStudy.followUp]).toEqual([name, undefined]);
  });

  test("in a column of unknown words is offered beside the class", async () => {
    const columns = { followup_months: getTime, tila: cycle("kuollut", "elossa"), sex: cycle("F", "F", "M") };
    const { followUp, facts } = await createStudy(columns);
    expect([followUp, facts.outcome.question.alternatives.length]).toEqual([undefined, 1]);
    const survivalStudy = await createStudy(columns, applyAnswer(facts.outcome.question.alternatives[0]));
    expect(survivalStudy.followUp).toMatchObject({ event: "tila", time: "followup_months" });
  });

  test.each([
    [{ Months2Relapse: getTime }, "Months2Relapse"],
    [{ DFS_time: getTime, OS_time: getTime, death: cycle(0, 1) }, "DFS_time"],
    [{ followup_months: getTime, death: cycle(0, 1) }, undefined],
    [{ OS_time: getTime }, undefined],
    [{ RFSmonths: getTime }, "RFSmonths"],
  ])("of a relapse beside %o has the time %s", async (columns, expected) => {
    const { assembly } = await createStudy({ ...columns, relapse: cycle(0, 0, 1) });
    expect(findEndpoints(assembly.columns).find(({ event }) => event === "relapse")?.time).toBe(expected);
  });

  test("follows from the presence of a date of death", async () => {
    const formatDate = (day) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10);
    const study = await createStudy({
      "diagnosis date": formatDate,
      "date of death": (i) => (i % 3 ? "" : formatDate(i + getTime(i))),
      "date last follow-up": (i) => (i % 3 ? formatDate(i + getTime(i)) : ""),
    });
    expect(study).toMatchObject({ classSizes: [16, 8], labels: { times: makeList(SAMPLE_COUNT, getTime) } });
  });

  test("is never offered as a value that means censored", async () => {
    const { fixes } = findOutcomeError(await createStudy({ OS_time: getTime, OS: cycle("dead", "alive", "moved") }));
    expect(fixes.map((fix) => applyAnswer(fix).eventValues)).toEqual([["dead"], ["dead", "moved"]]);
  });

  test("follows from times that are marked as censored", async () => {
    const months = (i) => `${getTime(i)}${i % 3 ? "" : "+"}`;
    for (const columns of [{ months }, { months, status: cycle(1, 2, 2) }])
      expect(await createStudy(columns)).toMatchObject({
        classSizes: [8, 16],
        labels: { times: makeList(24, getTime) },
      });
  });
});

describe("times", () => {
  test.each([
    ["os_months", ["5 years", "7", "9"], [60, 7, 9]],
    ["time", ["5 years", "7", "9"], [null, 7, 9]],
    ["time", ["1 year", "7 months", "9 months"], [12, 7, 9]],
    ["days", ["2.028", "812", "1.5"], [2028, 812, 1500]],
    ["time", ["2.028", "812"], [2028, 812]],
    ["time", ["2.028", "3"], [2.028, 3]],
    ["years", ["2,028", "3"], [2.028, 3]],
    ["days", ["0.5", "812", "1 250"], [0.5, 812, 1250]],
    ["months", ["45413", "7", "9", "11", "13", "15"], [null, 7, 9, 11, 13, 15]],
  ])("%s: %j", (name, values, expected) => expect(parseTimes({ name, values }).numbers).toEqual(expected));

  const status = cycle("Dead", "Alive");
  test.each([
    ["ISO dates", (day) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10)],
    ["serial numbers", (day) => 43831 + day],
    ["day first", (day) => new Date(Date.UTC(2020, 0, 1 + day)).toLocaleDateString("en-GB", { timeZone: "UTC" })],
    ["month first", (day) => new Date(Date.UTC(2020, 0, 1 + day)).toLocaleDateString("en-US", { timeZone: "UTC" })],
  ])("are computed from %s", async (_, formatDate) => {
    const { labels } = await createStudy({
      date_of_birth: (i) => formatDate(-9000 - i),
      surgery: formatDate,
      date_of_death: (i) => (i % 2 ? "" : formatDate(i + getTime(i))),
      last_follow_up: (i) => formatDate(i % 2 ? i + getTime(i) : i),
      status,
    });
    expect(labels.times).toEqual(makeList(SAMPLE_COUNT, getTime));
  });

  test("need the order of day and month where the dates allow both", async () => {
    const columns = {
      diagnosis_date: () => "01/01/2020",
      last_visit: (i) => `0${2 + (i % 8)}/0${1 + (i % 3)}/2020`,
      status,
    };
    const { fixes } = findOutcomeError(await createStudy(columns));
    const studies = await Promise.all(fixes.map((fix) => createStudy(columns, applyAnswer(fix))));
    expect(studies.map(({ labels }) => labels.times[0])).toEqual([1, 31]);
  });
});

describe("the samples that count", () => {
  const survival = { OS: cycle(1, 0), "OS.time": (i) => getTime(i % 18) };

  test("are the tumours if the outcome is the patient's", async () => {
    for (const columns of [survival, { ER: cycle("positive", "negative") }]) {
      const { exclusions, facts } = await createStudy(columns, {}, { getId: getBarcode });
      expect([exclusions, facts.samples.basis]).toEqual([[{ reason: "of normal tissue", count: 6 }], "evident"]);
    }
    const tissue = (i) => (i < 18 ? "Liver Tumor" : "Liver Non-Tumor");
    expect((await createStudy({ tissue, ...survival }, { event: "OS" })).samples).toHaveLength(18);
  });

  test("include normal tissue that is compared or asked for", async () => {
    for (const choices of [
      { classColumn: "sample type" },
      {
        where: [
          ["Primary Tumor", "sample type"],
          ["Solid Tissue Normal", "sample type"],
        ],
      },
    ])
      expect((await createStudy(survival, choices, { getId: getBarcode })).samples).toHaveLength(24);
  });

  test("lack blanks, pools and undiagnosed samples until the user keeps them", async () => {
    const group = cycle("case", "control", "case", "control", "case", "pooledQC", "Blank", "undiagnosed");
    const { labels, facts } = await createStudy({ group });
    expect(labels.names).toEqual(["case", "control"]);
    expect((await createStudy({ group }, applyAnswer(facts.samples.question.alternatives[0]))).samples).toHaveLength(
      24,
    );
  });

  test.each([
    [["0", "1", "99"], 21],
    [["case", "control", "awaiting histology"], 21],
    [["0", "1", "2"], 24],
    [["7", "8", "9"], 24],
  ])("of the classes %j, of which the last is rare, number %i", async (values, expected) => {
    expect((await createStudy({ label: (i) => values[i < 3 ? 2 : i % 2] })).samples).toHaveLength(expected);
  });

  test("lack “NTC” only if it has no signal, since it can be a non-targeting control", async () => {
    const group = cycle("siA", "siB", "NTC");
    expect((await createStudy({ group })).labels.names).toHaveLength(3);
    const getValue = (gene, sample) => ((sample % 3 === 2 ? 1 : 8) + getNoise(gene, sample)).toFixed(3);
    expect((await createStudy({ group }, {}, { getValue })).labels.names).toEqual(["siA", "siB"]);
  });

  test("include classes that are all named as pools, but no blank that is listed as a control", async () => {
    expect((await createStudy({ group: cycle("pool A", "pool B", "pool C") })).samples).toHaveLength(24);
    const getId = (i) => (i === 0 ? "Blank" : `S${i}`);
    const getValue = (gene, sample) => ((sample === 0 ? 1 : 8) + getNoise(gene, sample)).toFixed(3);
    expect((await createStudy({ group: cycle("control", "case") }, {}, { getId, getValue })).samples).toHaveLength(23);
  });

  test("meet every filter, in a study and among new samples", async () => {
    const columns = { class: cycle("a", "b"), site: cycle("x", "y", "z"), ER: (i) => (i < 18 ? "pos" : "neg") };
    const request = parseRequest(
      groupFlagValues([
        ["where", "site=x,Y"],
        ["where", "ER=pos"],
      ]),
    );
    const { choices } = parseRequest(groupFlagValues(toFlags(request)));
    const study = await createStudy(columns, choices);
    expect(formatSetupLine(listSetupItems(study))).toMatch(
      /^30 genes · .* · class: 6 b \(positive class\) vs 6 a · 12 of 24 samples · /,
    );
    const settings = settingsOf(FAST_SETTINGS);
    const model = await freeze(engine, await engine.prepare(study, settings), settings, "sgc-t");
    expect(cohortOf(model, await readDocuments(columns), choices).includedSampleIndices).toEqual(
      study.includedSampleIndices,
    );
    await expect(createStudy(columns, { where: [["w", "site"]] })).rejects.toThrow(/no value “w”.*“x”, “y” and “z”/);
  });
});

describe("the scale", () => {
  const getCycle = (gene, sample) => (20 + (gene % 9) + getNoise(gene, sample)).toFixed(3);
  const getCount = (gene, sample) => Math.round(2 ** (gene / 2) * (1 + getNoise(gene, sample)));
  test.each([
    ["log-capped-cpm", { getValue: getCount }],
    ["log2", { getValue: getCount, getGeneId: (gene) => `${gene}-hydroxybutyrate` }],
    ["log2", { getValue: (gene, sample) => 500 + getCount(gene, sample) }],
    ["ct", { heading: "ΔCt" }],
    ["ct", { title: "Table 2 - Delta Ct values (normalised to GAPDH)" }],
    ["ct", { fileName: "RT-qPCR.tsv", getValue: getCycle }],
    ["none", { fileName: "RT-qPCR.tsv", title: "40 - dCt", getValue: getCycle }],
    ["none", { fileName: "RT-qPCR.tsv" }],
    ["log2-ratio", { getGeneId: (gene) => `G${gene} 2^-ddCt` }],
    ["none", { getGeneId: (gene) => `G${gene} log2 fold change` }],
    ["none", { heading: "-ΔCt" }],
  ])("is %s for %o", async (expected, options) => {
    const study = await createStudy({ class: cycle("a", "b") }, {}, options);
    expect((await engine.prepare(study, settingsOf(FAST_SETTINGS))).preprocessing.transform).toBe(expected);
  });
});

test("an nCounter panel is normalised by its abundant probes if its housekeeping probes are at background", async () => {
  const probes =
    "Negative,NEG_A,8 Negative,NEG_B,20 Housekeeping,ACTB,12 Endogenous,miR-1,900 Endogenous,miR-2,9".split(" ");
  const rows = probes.map((probe) => `${probe.replace(/,(?=\d+$)/, ",X,")}\n`).join("");
  const text = `<Header>\nFileVersion,1.7\n</Header>\n<Code_Summary>\nCodeClass,Name,Accession,Count\n${rows}</Code_Summary>\n`;
  const documents = await engine.read(makeList(3, (i) => ({ name: `lane${i}.RCC`, source: new Blob([text]) })));
  expect(assemble(documents).housekeeping).toEqual(["miR-1"]);
});

describe("cautions", () => {
  async function findCautions(columns, options) {
    const [study, settings] = [await createStudy(columns, {}, options), settingsOf(FAST_SETTINGS)];
    return listCautions(await analyse(engine, await engine.prepare(study, settings), settings), study).join();
  }
  const shiftGenes = (geneCount) => (gene, i) => (8 + getNoise(gene, i) + (gene < geneCount ? i % 2 : 0)).toFixed(3);

  test("advise normalisation if every gene moves one way", async () => {
    const cautions = await findCautions({ class: cycle("a", "b") }, { getValue: shiftGenes(30) });
    expect(cautions).toMatch(/higher in b\b.*normalise/);
    expect(cautions).not.toMatch(/been filtered/);
  });

  test("point out a sex-specific top gene unless sex is the outcome", async () => {
    const options = { getValue: shiftGenes(1), getGeneId: (gene) => (gene === 0 ? "Ddx3y" : `G${gene}`) };
    expect(await findCautions({ class: cycle("a", "b") }, options)).toMatch(/Ddx3y.*sex/);
    expect(await findCautions({ class: cycle("F", "M") }, options)).not.toMatch(/sex/);
  });
});
