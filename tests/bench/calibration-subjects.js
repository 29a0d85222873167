// How often repeated subjects are found, and independent samples grouped by mistake. docs/calibration.md holds the results.
//   node tests/bench/calibration-subjects.js [STUDIES] [namings] [designs] [independent]

import { assemble, settingsOf, studyOf } from "../../dist/node/index.js";
import { INDEPENDENT_DESIGNS, NAMINGS, simulateSubjects } from "../repeated-subjects.js";
import { toInputFiles } from "../synthetic-data.js";
import { engine, printTable, runGeneTest } from "./simulation.js";

/** Simulates a study, and tests it with its automatic groups and without groups. */
async function measureStudy(design, seed) {
  const { files, subjectCount } = simulateSubjects({ ...design, seed });
  const assembly = assemble(await engine.read(toInputFiles(files)));
  const preparedStudy = await engine.prepare(studyOf(assembly), settingsOf({ transform: "none" }));
  const { study } = preparedStudy;
  const ungroupedStudy = { ...study, labels: { ...study.labels, groupIndices: [...study.samples.keys()] } };
  return {
    isGrouped: study.grouping.groupCount < study.samples.length,
    hasExpectedGroups: study.grouping.groupCount === subjectCount,
    isSignificant: await runGeneTest(preparedStudy, study, seed),
    isSignificantUngrouped: await runGeneTest(preparedStudy, ungroupedStudy, seed),
  };
}

const NOISE_HEADER = ["Subjects found", "Significant", "With `--group none`"];
const measureNoise = (design) => async (seed) => {
  const { hasExpectedGroups, isSignificant, isSignificantUngrouped } = await measureStudy(design, seed);
  return [hasExpectedGroups, isSignificant, isSignificantUngrouped];
};

await printTable("namings", NOISE_HEADER, NAMINGS, (nameSample) => measureNoise({ nameSample }));

const VISITS = { nameSample: NAMINGS["`STU_001_V2`"] };
const RESTARTING = { nameSample: NAMINGS["`CASE_REP1T2`"] };
await printTable(
  "designs",
  NOISE_HEADER,
  {
    "Correlation 0.05": { ...VISITS, correlation: 0.05 },
    "1 to 6 visits": { ...VISITS, visitCounts: [1, 4, 2, 1, 6] },
    "Three quarters with one sample": { ...VISITS, subjectCount: 16, visitCounts: [1, 1, 1, 3] },
    "Visits differ by 2 SD": { ...VISITS, getLevel: ({ visit }) => visit, factorEffect: 2 },
    "Correlated genes, correlation 0.1": { ...RESTARTING, geneCorrelation: 0.6, correlation: 0.1 },
    "8 genes": { ...VISITS, geneCount: 8 },
    "8 genes, numbered within each class": { ...RESTARTING, geneCount: 8 },
    Survival: { ...VISITS, isSurvival: true },
    "16 pairs": {
      nameSample: ({ subject, className }) => ({ sample: `K${subject + 1}-${className}` }),
      subjectCount: 16,
      visitCounts: [1],
      isPaired: true,
    },
  },
  measureNoise,
);

await printTable(
  "independent",
  ["Grouped by mistake", "Power", "With `--group none`"],
  {
    ...INDEPENDENT_DESIGNS,
    "`case_rep7`, 8 genes": { ...INDEPENDENT_DESIGNS["`case_rep7`"], geneCount: 8, effect: 0.6 },
    "Age, sex and grade, 8 genes": { ...INDEPENDENT_DESIGNS["Age, sex and grade"], geneCount: 8, effect: 0.6 },
    "Named `STU_001_V2`, 8 genes": { ...VISITS, geneCount: 8, effect: 0.6, subjectCount: 8, visitCounts: [3] },
  },
  (design) => async (seed) => {
    const fullDesign = {
      subjectCount: 24,
      visitCounts: [1],
      correlation: 0,
      informativeCount: 3,
      effect: 1.2,
      ...design,
    };
    const { isGrouped, isSignificant, isSignificantUngrouped } = await measureStudy(fullDesign, seed);
    return [isGrouped, isSignificant, isSignificantUngrouped];
  },
);
engine.close();
