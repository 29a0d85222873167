// The terms that a user reads: the names of endpoints, the positive class, and the vocabulary of rendered output.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseAst } from "vite";
import { expect, test } from "vitest";
import { formatResults } from "../../web/cli/print.ts";
import { freeze } from "../../web/engine/fitted-model.ts";
import { computeReportData } from "../../web/engine/report-data.ts";
import { modelFileOf } from "../../web/export/model-description.ts";
import { describeModelUsage } from "../../web/export/prediction-text.ts";
import { modelText, readModel } from "../../web/formats/model-file.ts";
import { guessPositiveClass } from "../../web/import/setup/classes.ts";
import { getCurveName, getEndpointName, getEventName } from "../../web/import/setup/endpoint-name.ts";
import { renderReport } from "../../web/views/report.tsx";
import { generateCohort, generateFiles } from "../synthetic-data.js";
import { analyseFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();

/** Everyday words for which the journals have a term. A file that is "cut off" and the flag `--cut` are allowed. */
const EVERYDAY_WORDS =
  /(?<![-\w=:])(cuts?(?![-\w=]| off| point)|calls?|(is|are|\d) right|wrongly|rightly|95% intervals?|concordances?(?! index)|shuffl\w+|unseen|is real|follows? survival|rivals?|stand-ins?|twins?|transfers?|flatter\w*|luck|anew)\b(?!\.tsv)/i;

test.each([
  ["OS_STATUS", "OS_MONTHS", "overall survival"],
  ["vital_status", "days_to_death", "overall survival"],
  ["Overall Survival Status", "Overall Survival (Months)", "overall survival"],
  ["status (0 = alive, 1 = dead)", "os time", "overall survival"],
  ["dmfs_event", "dmfs_days", "distant metastasis-free survival"],
  ["e.dmfs", "t.dmfs", "distant metastasis-free survival"],
  ["distant metastasis", "months", "time to distant metastasis"],
  ["event_metastasis:ch1", "survival time", "time to metastasis"],
  ["relapse", "days_to_relapse", "time to relapse"],
  ["recurred", "RFS months", "relapse-free survival"],
  ["relapse or death", "time", "relapse-free survival"],
  ["status", "Recurrence-free survival (months)", "recurrence-free survival"],
  ["Disease Free Status", "Disease Free (Months)", "disease-free survival"],
  ["PFI", "PFI.time", "progression-free interval"],
  ["death from cancer", "follow-up", "disease-specific survival"],
  ["status", "survival_months", "survival"],
  ["graft_loss", "survival_months", "time to “graft_loss”"],
  ["cardiovascular death", "years", "time to “cardiovascular death”"],
  ["status", "graft survival", "time to event (“graft survival”)"],
  ["status", "time", "time to event (“status”)"],
])("the endpoint of %s with %s is %s", (event, time, expectedName) => {
  expect(getEndpointName({ event, time })).toBe(expectedName);
});

test("the values of a status name the endpoint if its heading does not", () => {
  const getName = (event, eventValues, statuses) => getEndpointName({ event, time: "time", eventValues, statuses });
  expect(getName("status", ["Dead"])).toBe("overall survival");
  expect(getName("status", ["relapsed"])).toBe("time to relapse");
  expect(getName("status", ["relapse", "death"])).toBe("time to event (“status”)");
  expect(getName("vital status", ["DOD"], ["alive", "DOD", "other cause"])).toBe("disease-specific survival");
  expect(["overall survival", "time to relapse"].map(getCurveName)).toEqual(["Overall survival", "Free of relapse"]);
});

test.each([
  ["metastasis", "primary tumour"],
  ["relapse", "remission"],
  ["adverse", "favourable"],
  ["carcinoma", "polyp"],
  ["pCR", "RD"],
  ["sick", "well"],
  ["resistant", "sensitive"],
])("%s is the positive class beside %s", (positive, other) => {
  expect([guessPositiveClass([positive, other]), guessPositiveClass([other, positive])]).toEqual([0, 1]);
});

/** Analyses `files`, and returns the text of the terminal and of the report. */
async function renderOutputs(files, options) {
  const { prepared, results, settings, request } = await analyseFiles(engine, files, {
    validation: undefined,
    permutations: 40,
    repeats: 2,
    ...options,
  });
  const { study } = prepared;
  const reportData = await computeReportData(engine, prepared, settings, results);
  const html = renderReport({ engine, studyResults: { study, results }, request, reportData, files: [] });
  const report = html
    .replace(/<style.*<\/style>/s, "")
    .replace(/<\/?b>|<[^>]*>/g, (tag) => (/^<\/?b>$/.test(tag) ? "" : " "))
    .replaceAll("&lt;", "<");
  return { texts: [formatResults(results, study), report], prepared, settings, results };
}

test.each([
  ["two classes", { classSizes: [9, 9] }, /Predict classB if G\d [>≤] [\d.]+\s*, otherwise classA/],
  ["three classes", { classSizes: [6, 6, 6] }, /class\w vs class\w: predict class\w if G\d > [\d.]+/],
  ["metastasis", { patientCount: 40, effectSize: 2 }, /Predict high risk if G1 > [\d.]+\s*, otherwise low risk/],
])("the result for %s states its rule, with one p-value, in the journals' terms", async (_, design, rulePattern) => {
  const files = generateFiles({ geneCount: 20, ...design }, design.patientCount && generateCohort);
  files["labels.tsv"] = files["labels.tsv"].replaceAll("\tos_", "\tdmfs_");
  const options = design.patientCount
    ? { methods: ["sgc-logrank", "ccp-cox"], permuted: ["sgc-logrank"], choices: { event: "dmfs_event" } }
    : { methods: ["sgc-t", "dlda"] };
  for (const text of (await renderOutputs(files, options)).texts) {
    const [firstResult, details] = text.split(/(?<=How many genes\?)/);
    expect(firstResult).toMatch(rulePattern);
    expect(firstResult.match(/\bp [=≤<]|χ²/g)).toHaveLength(1);
    expect(details).toMatch(/Leave-one-out cross-validation was repeated on 40 permutations.*one-sided p/s);
    expect(text.match(EVERYDAY_WORDS)?.[0]).toBeUndefined();
    if (design.patientCount) expect(firstResult).not.toMatch(/(?<!distant metastasis-free )survival/i);
    else expect(firstResult).toMatch(/Leave-one-out: \d+ of 18 correct/);
  }
});

test("a rule of several statements says how they combine, and a horizon names its endpoint", async () => {
  const files = generateFiles({ geneCount: 20, patientCount: 40, effectSize: 2 }, generateCohort);
  const choices = { time: "os_years", event: "os_event", horizon: 0.5 };
  const { texts } = await renderOutputs(files, { methods: ["sgc-t", "tgc-2", "ktsp"], choices });
  for (const text of texts) {
    expect(text).toContain("The class “event” means death by 0.5 years.");
    expect(text).toContain("If the two genes disagree, the one that lies farther");
    expect(text).toContain("Each pair of genes has one vote");
  }
  expect(texts[1]).toContain("TGC-2 followed the gene whose distance");
  expect(texts[1]).toContain("fold change, event vs no event");
  expect(texts[1]).toContain("The family-wise p to report is that of the first section");
  expect(["time to relapse", "relapse-free survival"].map(getEventName)).toEqual([
    "relapse",
    "an event of relapse-free survival",
  ]);
});

test("two classes that share no batch get no rule", async () => {
  const files = generateFiles({ geneCount: 20, classSizes: [6, 12, 6], groupColumn: "" });
  files["labels.tsv"] = files["labels.tsv"]
    .trimEnd()
    .split("\n")
    .map((line, i) => `${line}\t${i === 0 ? "batch" : i <= 12 ? "B1" : "B2"}\n`)
    .join("");
  const { texts, prepared, settings, results } = await renderOutputs(files, { choices: { strata: "batch" } });
  for (const text of texts) {
    expect(text).toContain("separates classA from classC, since they share no batch");
    expect(text.match(/class\w vs class\w(?=: predict)/g)).toEqual(Array(2).fill(expect.stringContaining("classB")));
    expect(text).not.toMatch(/class[AC] vs class[AC]/);
  }
  const model = modelFileOf(await freeze(engine, prepared, settings, "sgc-t"), results.methods[0]);
  const savedModel = await readModel(engine, { name: "model.json", source: new Blob([modelText(model)]) });
  expect(describeModelUsage(savedModel)).toContain("Do not rely on this model to separate classA from classC");
});

/** Lists the texts of several words in the syntax tree `node`: its strings, template parts and JSX text. */
function listPhrases(node) {
  if (typeof node !== "object" || node === null) return [];
  const text = node.type === "TemplateElement" ? node.value.raw : /^(Literal|JSXText)$/.test(node.type) && node.value;
  if (typeof text === "string") return text.includes(" ") ? [text] : [];
  return Object.values(node).flatMap(listPhrases);
}

test("the page, the help and the catalogue use the journals' terms", () => {
  const phrases = ["app", "views", "cli", "request"].flatMap((name) => {
    const directory = join(import.meta.dirname, "../../web", name);
    return readdirSync(directory, { recursive: true })
      .filter((path) => /\.tsx?$/.test(path))
      .flatMap((path) =>
        listPhrases(parseAst(readFileSync(join(directory, path), "utf8"), { lang: path.split(".").pop() })),
      );
  });
  const catalogueTexts = JSON.stringify(engine.catalogue).match(/(?<="(summary|label)":")[^"]*/g);
  expect(phrases).toContain("Go to the best cut-off");
  expect([...phrases, ...catalogueTexts].filter((text) => EVERYDAY_WORDS.test(text))).toEqual([]);
});
