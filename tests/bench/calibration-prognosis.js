// Measures type I error and interval coverage for survival and added value. docs/calibration.md holds the results.
//   node tests/bench/calibration-prognosis.js [STUDY_COUNT] [noise] [added] [coverage]

import { buildVerdict } from "../../dist/node/index.js";
import { generateCohort } from "../synthetic-data.js";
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

const SURVIVAL_CHOICES = { time: "os_years", event: "os_event" };
const analyseCohort = (design, seed, settings) =>
  simulateAnalysis(design, seed, { choices: SURVIVAL_CHOICES, ...settings }, generateCohort);

await printTable(
  "noise",
  ["A gene is real", "Either claim"],
  {
    "100 patients": {},
    "30 patients": { patientCount: 30 },
    "150 patients, 88% censored": { patientCount: 150, maxFollowUp: 0.26 },
    "100 patients, six distinct times": { timeResolution: 0.5 },
    "100 patients, 79% censored, two distinct times, skewed values": {
      maxFollowUp: 0.5,
      timeResolution: 0.25,
      formatCell: formatSkewed,
    },
    "60 patients, 80% zeros": { patientCount: 60, formatCell: formatSparse },
    "60 patients, 15% missing": { patientCount: 60, formatCell: formatWithMissing },
    "30 patients in triplicate": { patientCount: 30, replicateCount: 3 },
  },
  (design) => async (seed) => {
    const settings = { validation: ["kfold"], methods: ["sgc-logrank", "ccp-cox"] };
    const { study, results } = await analyseCohort({ ...design, informativeGeneCount: 0 }, seed, settings);
    const { signal, moreGenes } = buildVerdict(results, study);
    return [signal === "real", signal === "real" || moreGenes === "better"];
  },
);

const CLINICAL_SIGNAL_ONLY = { informativeGeneCount: 0, clinicalEffect: 1, clinicalLoading: 1.5 };
await printTable(
  "added",
  ["Classes: a gene adds", "Survival: a gene adds"],
  {
    "100 patients": CLINICAL_SIGNAL_ONLY,
    "40 patients": { ...CLINICAL_SIGNAL_ONLY, patientCount: 40 },
    "300 patients, genes that follow closely": { ...CLINICAL_SIGNAL_ONLY, patientCount: 300, clinicalLoading: 4 },
    "100 patients, 25% without a stage": { ...CLINICAL_SIGNAL_ONLY, missingStageFraction: 0.25 },
    "100 patients, skewed values": { ...CLINICAL_SIGNAL_ONLY, formatCell: formatSkewed },
    "150 patients, heavy censoring, tied times": {
      ...CLINICAL_SIGNAL_ONLY,
      patientCount: 150,
      maxFollowUp: 0.25,
      timeResolution: 0.05,
    },
    "40 patients in triplicate": { ...CLINICAL_SIGNAL_ONLY, patientCount: 40, replicateCount: 3 },
    "Power: 150 patients, and one gene that does add": {
      ...CLINICAL_SIGNAL_ONLY,
      patientCount: 150,
      informativeGeneCount: 1,
      effectSize: 0.7,
    },
  },
  (design) => (seed) =>
    Promise.all(
      [{ classColumn: "health" }, SURVIVAL_CHOICES].map(async (outcome) => {
        const choices = { ...outcome, covariates: ["stage", "size"] };
        const methods = [outcome.time ? "sgc-logrank" : "sgc"];
        const { results } = await analyseCohort(design, seed, {
          choices,
          methods,
          validation: ["kfold"],
          repeats: 1,
          folds: 3,
        });
        return results.addedValue.test.signal === "real";
      }),
    ),
);

const POPULATION_SIZE = 2500;
let population;

/** Returns a function that measures a fitted model's performance on `POPULATION_SIZE` new patients of `design`. */
function createPopulationEvaluator(design) {
  const { samples, generateRows } = generateCohort({
    geneCount: GENE_COUNT,
    ...design,
    patientCount: POPULATION_SIZE,
    replicateCount: 1,
    seed: 0,
    formatCell: (x) => x,
  });
  population?.delete();
  population = new engine.core.Study();
  population.resize(GENE_COUNT, POPULATION_SIZE);
  let gene = 0;
  for (const row of generateRows()) population.cells().set(row, POPULATION_SIZE * gene++);
  const [classLabels, times] = [samples.map(({ event }) => event), samples.map(({ time }) => time)];
  const populationDesign = { classCount: 2, classLabels, times, groupIndices: [...samples.keys()], positiveClass: 1 };
  return ({ model }) => {
    const { predictions } = population.predictSamples({ model, classCount: 2, genes: [], reportedGeneCount: 0 });
    return engine.core.evaluatePredictions({
      predictions,
      design: populationDesign,
      estimator: "pooled",
      fits: [{ geneCount: 1, genes: [], tiedCount: 0 }],
    }).survivalPerformance;
  };
}

await printTable(
  "coverage",
  [
    "True concordance",
    "Concordance",
    "Hazard ratio",
    "Survival, low risk",
    "Survival, high risk",
    "Compound covariate's concordance",
    "Gain",
    "Most gain",
  ],
  {
    "100 patients, 1 gene by 1": {},
    "100 patients, 1 gene by 0.55": { effectSize: 0.55 },
    "40 patients, 1 gene by 1.5": { patientCount: 40, effectSize: 1.5 },
    "200 patients, 10 genes by 0.35": { patientCount: 200, informativeGeneCount: 10, effectSize: 0.35 },
    "200 patients, heavy censoring, tied times, 1 gene by 0.9": {
      patientCount: 200,
      effectSize: 0.9,
      maxFollowUp: 0.35,
      timeResolution: 0.05,
    },
    "50 patients in triplicate, 1 gene by 1": { patientCount: 50, replicateCount: 3 },
    "100 patients, noise": { informativeGeneCount: 0 },
  },
  (design) => {
    const evaluateOnPopulation = createPopulationEvaluator(design);
    const getSurvivalAtHorizon = (curve) =>
      (curve.findLast(({ time }) => time <= (design.maxFollowUp ?? 3) / 3) ?? curve[0]).survival;
    return async (seed) => {
      const settings = { methods: ["sgc-logrank", "ccp-cox"], validation: ["kfold"], permutations: 0 };
      const { methods, comparison } = (await analyseCohort(design, seed, settings)).results;
      const [truePerformance, trueComparatorPerformance] = methods.map(({ rule }) => evaluateOnPopulation(rule));
      const [performance, comparatorPerformance] = methods.map(
        ({ validations }) => validations.kfold.survivalPerformance,
      );
      const gain = trueComparatorPerformance.concordance.value - truePerformance.concordance.value;
      return [
        truePerformance.concordance.value,
        isCovered(performance.concordance, truePerformance.concordance.value),
        isCovered(performance.hazardRatio, truePerformance.hazardRatio.value),
        ...[0, 1].map((group) =>
          isCovered(
            getSurvivalAtHorizon(performance.curves[group]),
            getSurvivalAtHorizon(truePerformance.curves[group]).value,
          ),
        ),
        isCovered(comparatorPerformance.concordance, trueComparatorPerformance.concordance.value),
        isCovered(comparison.differences[0], gain),
        comparison.gainUpperBound >= gain,
      ];
    };
  },
);

engine.close();
