// Subjects are inferred from the structure of names and columns and from the values.

import { expect, test } from "vitest";
import { getGroupFact } from "../../web/import/setup/group-fact.ts";
import { INDEPENDENT_DESIGNS, NAMINGS, simulateSubjects } from "../repeated-subjects.js";
import { analyseFiles, createTestDirectory, prepareFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const VISITS = { nameSample: NAMINGS["`STU_001_V2`"] };
const RESTARTING = { nameSample: NAMINGS["`CASE_REP1T2`"] };
const INDEPENDENT = { subjectCount: 24, visitCounts: [1], correlation: 0 };

async function prepareStudy(design, choices) {
  return (await prepareFiles(engine, simulateSubjects(design).files, { choices })).prepared.study;
}
const countGroups = async (design, choices) => (await prepareStudy(design, choices)).grouping.groupCount;

test.each(Object.entries(NAMINGS))("subjects are found under the naming %s", async (naming, nameSample) => {
  const study = await prepareStudy({ nameSample });
  // Two columns are not combined, so one of them, within each class, gives groups of two subjects.
  expect(study.grouping.groupCount).toBe(naming.startsWith("Two columns") ? 8 : 16);
  expect(study.labels.groupIndices.every((group, i, groups) => group === groups[i - (i % 3)])).toBe(true);
  expect(getGroupFact(study).basis).toBe("evident");
});

test("noise with repeated subjects is rarely significant", async () => {
  let significantCount = 0;
  for (const [seed, nameSample] of Object.values(NAMINGS).entries()) {
    const { files } = simulateSubjects({ nameSample, seed, geneCount: 100, correlation: 0.4 });
    const { results } = await analyseFiles(engine, files, { methods: ["sgc"], permutations: 99, repeats: 1 });
    significantCount += Number(results.test.signal === "real");
  }
  expect(significantCount).toBeLessThanOrEqual(2);
});

test.each([
  ["a weak subject effect", { ...VISITS, correlation: 0.08 }, 16],
  ["unequal visit counts", { ...VISITS, visitCounts: [1, 4, 2, 1, 6] }, 16],
  ["a strong visit effect", { ...VISITS, getLevel: ({ visit }) => visit, factorEffect: 3 }, 16],
  ["8 genes", { ...RESTARTING, geneCount: 8, correlation: 0.6 }, 16],
  ["3 subjects in each class", { ...RESTARTING, subjectCount: 3 }, 6],
  ["survival", { ...VISITS, isSurvival: true }, 16],
  [
    "pairs",
    { nameSample: ({ subject, label }) => ({ sample: `K${subject}${"NT"[label]}` }), visitCounts: [1], isPaired: true },
    8,
  ],
  [
    "biopsies within subjects",
    {
      nameSample: ({ subject, visit }) => ({ sample: `K${subject}_${"ab"[visit >> 1]}_${visit % 2}` }),
      visitCounts: [4],
      getLevel: ({ index }) => index >> 1,
    },
    16,
  ],
  [
    "a column of animals that restarts in each class",
    { nameSample: ({ index, classSubject }) => ({ sample: `S${index}`, mouse: classSubject + 1 }) },
    16,
  ],
  [
    "replicated specimens of pairs, which stay with their subject",
    { ...RESTARTING, isPaired: true, specimenCorrelation: 0.2 },
    8,
  ],
])("subjects are found with %s", async (_, design, expectedCount) => {
  expect(await countGroups(design)).toBe(expectedCount);
});

test.each(Object.entries(INDEPENDENT_DESIGNS))("independent samples are not grouped: %s", async (_, design) => {
  expect(await countGroups({ ...INDEPENDENT, ...design })).toBe(48);
});

test("the cells of a factorial design with an interaction are not subjects", async () => {
  const nameSample = ({ className, classSubject }) => ({
    sample: `${className}_${24 * (classSubject % 2)}h_${classSubject >> 1}`,
  });
  const getLevel = ({ label, classSubject }) => label * (classSubject % 2);
  expect(await countGroups({ ...INDEPENDENT, subjectCount: 6, nameSample, getLevel })).toBe(12);
});

test("a part of the names that only combines the sheet's factors is a guess", async () => {
  const nameSample = ({ label, classSubject }) => {
    const [sex, time] = ["FM"[classSubject % 2], ["dawn", "noon", "evening"][(classSubject >> 1) % 3]];
    return { sample: `${"CT"[label]}${time[0].toUpperCase()}${Math.floor(classSubject / 6) + 1}${sex}`, sex, time };
  };
  const getLevel = ({ label, classSubject }) => 6 * label + (classSubject % 6);
  const study = await prepareStudy({ ...INDEPENDENT, nameSample, getLevel, factorEffect: 0.6 });
  expect(getGroupFact(study)).toMatchObject({ basis: "guessed", question: { guess: "Yes: 12 groups" } });
});

test.each([0, 1])("two cell types are not near-duplicates, with %i SD between the classes", async (effect) => {
  const nameSample = ({ index }) => ({ sample: `L${index}` });
  const cellTypes = { getLevel: ({ index }) => index % 2, factorEffect: 20, informativeCount: 100, effect: 8 * effect };
  expect(await countGroups({ ...INDEPENDENT, ...cellTypes, subjectCount: 8, nameSample })).toBe(16);
});

test("inconclusive values give a guess, and conclusive ones no groups", async () => {
  const fact = getGroupFact(await prepareStudy({ ...VISITS, correlation: 0.05, geneCount: 6 }));
  expect(fact).toMatchObject({ basis: "guessed", question: { alternatives: [{ setting: "group", value: "none" }] } });
  expect(await countGroups({ ...VISITS, correlation: 0, geneCount: 500 })).toBe(48);
});

test("the user's choice wins, and may name a candidate", async () => {
  expect(await countGroups(VISITS, { group: "" })).toBe(48);
  expect(await countGroups({ ...VISITS, correlation: 0 }, { group: "sample name, up to word 2" })).toBe(16);
  expect(await countGroups(RESTARTING, { group: "sample name, number 1 within each class" })).toBe(16);
});

test("a saved analysis keeps its inferred subjects", () => {
  const { runCli } = createTestDirectory(simulateSubjects(VISITS).files);
  const flags = "--methods sgc-t --validation kfold --repeats 1 --permutations 19 --bootstraps 0 --workers 1";
  const { data, verdict } = runCli(`run expression.tsv labels.tsv ${flags} --save saved.monogene --json`).json();
  expect(data.groups).toBe(16);
  expect(runCli("run saved.monogene --again --workers 1 --json").json()).toMatchObject({
    data: { groups: 16 },
    verdict,
  });
});
