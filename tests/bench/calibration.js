// Measures type I error, power, confidence interval coverage and the sensitivity of targeted cutoffs on simulated
// studies. The results are in docs/calibration.md.
//   node tests/bench/calibration.js [STUDY_COUNT] [noise] [power] [coverage] [cuts]

import { buildVerdict } from "../../dist/node/index.js";
import { generateStudy } from "../synthetic-data.js";
import {
  engine,
  formatSkewed,
  formatSparse,
  formatWithMissing,
  GENE_COUNT,
  isCovered,
  printTable,
  simulateAnalysis,
} from "./simulation.js";

await printTable(
  "noise",
  ["A gene is real", "More genes do better", "Either claim"],
  {
    "20 + 20": { classSizes: [20, 20] },
    "5 + 5": { classSizes: [5, 5] },
    "30 + 10, correlated genes": { classSizes: [30, 10], blockCorrelation: 0.6 },
    "30 + 10, skewed values": { classSizes: [30, 10], formatCell: formatSkewed },
    "30 + 10, 80% zeros": { classSizes: [30, 10], formatCell: formatSparse },
    "20 + 20, 15% missing": { classSizes: [20, 20], formatCell: formatWithMissing },
    "190 + 10": { classSizes: [190, 10] },
    "4 × 10": { classSizes: [10, 10, 10, 10] },
    "20 pairs": { classSizes: [20, 20], isPaired: true },
    "8 + 8 patients in triplicate, by name": {
      classSizes: [24, 24],
      replicateCount: 3,
      patientCorrelation: 0.2,
      groupColumn: "",
      getSampleName: (i) => `P${Math.floor(i / 3)}_rep${(i % 3) + 1}`,
    },
    "8 + 8 patients in triplicate, unmarked": {
      classSizes: [24, 24],
      replicateCount: 3,
      patientCorrelation: 0.6,
      groupColumn: "",
    },
    "6 + 6 batches of 4": { classSizes: [24, 24], replicateCount: 4, patientCorrelation: 0.2, groupColumn: "batch" },
  },
  (design) => async (seed) => {
    const { study, results } = await simulateAnalysis({ ...design, informativeGeneCount: 0 }, seed, {});
    const { signal, moreGenes } = buildVerdict(results, study);
    return [signal === "real", moreGenes === "better", signal === "real" || moreGenes === "better"];
  },
);

await printTable(
  "power",
  ["Found"],
  {
    "20 + 20, 10 genes by 1 SD": { classSizes: [20, 20], informativeGeneCount: 10, effectSize: 1 },
    "20 + 20, 10 genes by 1.3 SD": { classSizes: [20, 20], informativeGeneCount: 10, effectSize: 1.3 },
    "10 + 10, 5 genes by 2 SD": { classSizes: [10, 10], informativeGeneCount: 5, effectSize: 2 },
    "45 + 15, 5 genes by 1.2 SD": { classSizes: [45, 15], informativeGeneCount: 5, effectSize: 1.2 },
    "50 + 50, 30 genes by 0.6 SD": { classSizes: [50, 50], informativeGeneCount: 30, effectSize: 0.6 },
    "190 + 10, 5 genes by 1.5 SD": { classSizes: [190, 10], informativeGeneCount: 5, effectSize: 1.5 },
  },
  (design) => async (seed) => {
    // The gene-level test is the same for every single-gene method; sgc is used because its validation is not permuted.
    const { study, results } = await simulateAnalysis(design, seed, { methods: ["sgc"], validation: ["loocv"] });
    return [buildVerdict(results, study).signal === "real"];
  },
);

const POPULATION_SIZE = 6000;
let population;

/**
 * Simulates `POPULATION_SIZE` independent samples of `design`, in classes of equal size, and returns a function from a
 * fitted rule to its metrics on them. Each call frees the population of the previous call.
 */
function createPopulationEvaluator(design) {
  const classSizes = design.classSizes.map(() => POPULATION_SIZE / design.classSizes.length);
  const { classLabels, generateRows } = generateStudy({
    geneCount: GENE_COUNT,
    ...design,
    classSizes,
    isPaired: false,
    replicateCount: 1,
    seed: 0,
    formatCell: (x) => x,
  });
  population?.delete();
  population = new engine.core.Study();
  population.resize(GENE_COUNT, classLabels.length);
  let geneIndex = 0;
  for (const row of generateRows()) population.cells().set(row, classLabels.length * geneIndex++);
  const populationDesign = {
    classCount: classSizes.length,
    classLabels,
    groupIndices: [...classLabels.keys()],
    positiveClass: 1,
  };
  return ({ model }) =>
    engine.core.computePredictionMetrics({
      predictions: population.predictSamples({ model, classCount: classSizes.length, genes: [], reportedGeneCount: 0 })
        .predictions,
      design: populationDesign,
    });
}

await printTable(
  "coverage",
  [
    "True accuracy",
    "Width",
    "Accuracy",
    "Balanced",
    "Sensitivity",
    "Specificity",
    "AUC",
    "PPV",
    "NPV",
    "DLDA's accuracy",
    "Gain",
    "Most gain",
  ],
  {
    "20 + 20, 10 genes by 1 SD": { classSizes: [20, 20], informativeGeneCount: 10, effectSize: 1 },
    "20 + 20, 10 genes by 2 SD": { classSizes: [20, 20], informativeGeneCount: 10, effectSize: 2 },
    "10 + 10, 1 gene by 4 SD": { classSizes: [10, 10], informativeGeneCount: 1, effectSize: 4 },
    "45 + 15, 5 correlated genes by 1.5 SD": {
      classSizes: [45, 15],
      informativeGeneCount: 5,
      effectSize: 1.5,
      blockCorrelation: 0.6,
    },
    "50 + 50, 1 gene by 2 SD": { classSizes: [50, 50], informativeGeneCount: 1, effectSize: 2 },
    "20 pairs, 5 genes by 2 SD": { classSizes: [20, 20], informativeGeneCount: 5, effectSize: 2, isPaired: true },
    "190 + 10, 5 genes by 1.5 SD": { classSizes: [190, 10], informativeGeneCount: 5, effectSize: 1.5 },
    "4 × 15, 8 genes by 2 SD": { classSizes: [15, 15, 15, 15], informativeGeneCount: 8, effectSize: 2 },
    "10 + 10 patients in triplicate, 5 genes by 2.5 SD": {
      classSizes: [30, 30],
      replicateCount: 3,
      patientCorrelation: 0.8,
      informativeGeneCount: 5,
      effectSize: 2.5,
    },
    "20 + 20, noise": { classSizes: [20, 20], informativeGeneCount: 0 },
  },
  (design) => {
    const computeTrueMetrics = createPopulationEvaluator(design);
    const classFractions = design.classSizes.map(
      (size) => size / design.classSizes.reduce((sum, classSize) => sum + classSize),
    );
    const computeAccuracy = ({ recall }) =>
      recall.reduce((sum, classRecall, classIndex) => sum + classRecall * classFractions[classIndex], 0);
    return async (seed) => {
      const settings = { methods: ["sgc-t", "dlda:top=10"], validation: ["kfold"], permutations: 0 };
      const { methods, comparison } = (await simulateAnalysis(design, seed, settings)).results;
      const [trueMetrics, trueDldaMetrics] = methods.map(({ rule }) => computeTrueMetrics(rule));
      const [singleGenePerformance, dldaPerformance] = methods.map(({ validations }) => validations.kfold.performance);
      const [specificity, sensitivity] = [trueMetrics.recall[0], trueMetrics.recall.at(-1)];
      const truePredictiveValues = engine.core.computePredictiveValues({
        sensitivity,
        specificity,
        prevalence: classFractions[1],
      });
      return [
        computeAccuracy(trueMetrics),
        singleGenePerformance.accuracy.high - singleGenePerformance.accuracy.low,
        isCovered(singleGenePerformance.accuracy, computeAccuracy(trueMetrics)),
        isCovered(singleGenePerformance.balancedAccuracy, trueMetrics.balancedAccuracy),
        isCovered(singleGenePerformance.recall.at(-1), sensitivity),
        isCovered(singleGenePerformance.recall[0], specificity),
        isCovered(singleGenePerformance.auc, trueMetrics.auc),
        isCovered(singleGenePerformance.positivePredictiveValue, truePredictiveValues.positive),
        isCovered(singleGenePerformance.negativePredictiveValue, truePredictiveValues.negative),
        isCovered(dldaPerformance.accuracy, computeAccuracy(trueDldaMetrics)),
        isCovered(comparison.differences[0], trueDldaMetrics.balancedAccuracy - trueMetrics.balancedAccuracy),
        comparison.gainUpperBound >= trueDldaMetrics.balancedAccuracy - trueMetrics.balancedAccuracy,
      ];
    };
  },
);

await printTable(
  "cuts",
  ["Cut for 90%: new samples", "Held out", "Cut for 95%: new samples", "Held out"],
  {
    "25 + 25, 5 genes by 2 SD": { classSizes: [25, 25], informativeGeneCount: 5, effectSize: 2 },
    "50 + 50, 1 gene by 1.5 SD": { classSizes: [50, 50], informativeGeneCount: 1, effectSize: 1.5 },
    "50 + 50, 30 genes by 0.6 SD": { classSizes: [50, 50], informativeGeneCount: 30, effectSize: 0.6 },
  },
  (design) => {
    const computeTrueMetrics = createPopulationEvaluator(design);
    return async (seed) => {
      const methods = [0.9, 0.95].map((target) => `sgc-t:cut=sensitivity:target=${target}`);
      const { results } = await simulateAnalysis(design, seed, {
        methods,
        validation: ["kfold"],
        repeats: 2,
        permutations: 0,
      });
      return results.methods.flatMap(({ rule, validations }) => [
        computeTrueMetrics(rule).recall[1],
        validations.kfold.metrics.recall[1],
      ]);
    };
  },
);
engine.close();
