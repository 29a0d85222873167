// Measures type I error, power and interval coverage on simulated studies with batches, through the default setup. The
// results are in docs/calibration.md.
//   node tests/bench/calibration-strata.js [STUDY_COUNT] [noise] [power] [coverage]

import { generateBatchedFiles } from "../batched-study.js";
import { analyseFiles, engine, isCovered, prepareFiles, printTable, runGeneTest } from "./simulation.js";

const GENE_COUNT = 100;
const repeatBatches = (count, ...batches) => Array(count).fill(batches).flat();

const DESIGNS = {
  "2 batches of 20 + 20": { batches: repeatBatches(2, [20, 20]), effectSize: 1 },
  "2 batches, 24 + 16 and 16 + 24": { batches: repeatBatches(1, [24, 16], [16, 24]), effectSize: 1 },
  "2 batches, 32 + 8 and 8 + 32": { batches: repeatBatches(1, [32, 8], [8, 32]), effectSize: 1 },
  "The same, floored values": {
    batches: repeatBatches(1, [32, 8], [8, 32]),
    effectSize: 1.2,
    formatCell: (x) => Math.max(x, 8).toFixed(3),
  },
  "4 batches, 14 + 6 and 6 + 14": { batches: repeatBatches(2, [14, 6], [6, 14]), effectSize: 1 },
  "16 batches, 3 + 2 and 2 + 3": { batches: repeatBatches(8, [3, 2], [2, 3]), effectSize: 1 },
  "10 batches, 6 + 2 and 2 + 6": { batches: repeatBatches(5, [6, 2], [2, 6]), effectSize: 1 },
  "2 batches, 14 + 6 and 6 + 14 patients in triplicate": {
    batches: repeatBatches(1, [14, 6], [6, 14]),
    replicateCount: 3,
    effectSize: 1.8,
  },
  "16 batches of 1 + 1 patients in duplicate": { batches: repeatBatches(16, [1, 1]), replicateCount: 2, effectSize: 2 },
  "Survival, 3 batches of 30, hazards 1 : 2 : 4": {
    batches: repeatBatches(1, [30, 0.5], [30, 1], [30, 2]),
    isSurvival: true,
    effectSize: 0.6,
  },
  "Survival, 12 batches of 8, hazards 1 : 3": {
    batches: repeatBatches(6, [8, 0.6], [8, 1.8]),
    isSurvival: true,
    effectSize: 0.6,
  },
};

const generateFiles = (design, seed) => generateBatchedFiles({ geneCount: GENE_COUNT, ...design, seed });

async function isSignificant(design, seed, choices) {
  const { preparedStudy } = await prepareFiles(generateFiles(design, seed), seed, { choices });
  return runGeneTest(preparedStudy, preparedStudy.study, seed, 99);
}

await printTable("noise", ["Significant"], DESIGNS, (design) => async (seed) => [
  await isSignificant({ ...design, effectSize: 0 }, seed),
]);

await printTable(
  "power",
  ["Found", "With `--strata batch`", "Without batch effects"],
  DESIGNS,
  (design) => async (seed) => [
    await isSignificant(design, seed),
    await isSignificant(design, seed, { strata: "batch" }),
    await isSignificant({ ...design, batchEffect: 0 }, seed),
  ],
);

/** The standard normal distribution function, to 2e-4. */
const computeNormalCdf = (z) => 1 / (1 + Math.exp(-1.5976 * z - 0.070566 * z ** 3));

// The truth is the fitted rule's mean performance in new cohorts of equal classes.
await printTable(
  "coverage",
  ["AUC", "Balanced accuracy"],
  {
    "3 cohorts of 20 + 20, noise": { batches: repeatBatches(3, [20, 20]), effectSize: 0 },
    "3 cohorts of 20 + 20, 1 SD": { batches: repeatBatches(3, [20, 20]), effectSize: 1 },
    "4 cohorts of 30 + 30, 1.5 SD": { batches: repeatBatches(4, [30, 30]), effectSize: 1.5 },
    "4 cohorts of 30 + 30, 0.8 to 2.2 SD": { batches: repeatBatches(4, [30, 30]), effectSize: [0.8, 1.3, 1.7, 2.2] },
    "12 batches of 4 + 4, 1.5 SD": { batches: repeatBatches(12, [4, 4]), effectSize: 1.5 },
  },
  (design) => async (seed) => {
    const settings = { choices: { strata: "batch" }, methods: ["sgc-t"], validation: ["cohort"], permutations: 0 };
    const [{ rule, validations }] = (await analyseFiles(generateFiles(design, seed), seed, settings)).results.methods;
    const effectSizes = rule.genes[0] === 0 ? [design.effectSize].flat() : [0];
    const average = (compute) => effectSizes.reduce((sum, effect) => sum + compute(effect), 0) / effectSizes.length;
    const computeBalancedAccuracy = (effect) => {
      const cutoff = rule.cutoff * Math.sqrt(1 + effect ** 2 / 4);
      return (computeNormalCdf(effect / 2 + cutoff) + computeNormalCdf(effect / 2 - cutoff)) / 2;
    };
    const { auc, balancedAccuracy } = validations.cohort.performance;
    const trueAuc = average((effect) => computeNormalCdf(effect / Math.SQRT2));
    return [isCovered(auc, trueAuc), isCovered(balancedAccuracy, average(computeBalancedAccuracy))];
  },
);

engine.close();
