// Small studies and settings that cover the kinds of analysis that a report describes.
import { generateBatchedFiles } from "../batched-study.js";
import { generateCohort, generateFiles } from "../synthetic-data.js";

const SURVIVAL = { time: "os_years", event: "os_event" };
const INFERENCE = { validation: ["loocv", "kfold"], repeats: 2, folds: 4, permutations: 30 };

const formatWithMissingValues = (x, random) => (random.nextUniform() < 0.05 ? "" : x.toFixed(3));
const generateClasses = (options) => generateFiles({ geneCount: 30, ...options });
const generatePatients = (options) => generateFiles({ geneCount: 30, patientCount: 50, ...options }, generateCohort);

/** Adds the column "set", which marks every third sample as a test sample. */
function addSplitColumn(files) {
  const lines = files["labels.tsv"].trimEnd().split("\n");
  const getCell = (i) => (i === 0 ? "set" : i % 3 === 0 ? "test" : "train");
  return { ...files, "labels.tsv": lines.map((line, i) => `${line}\t${getCell(i)}\n`).join("") };
}

/** By name: the files, and the options of `analyseFiles`. */
export const REPORT_CASES = {
  "leave-one-out alone": [generateClasses(), {}],
  "the default scheme": [
    generateClasses(),
    { methods: ["sgc-t", "sgc-w", "dlda"], validation: ["kfold"], permutations: 30 },
  ],
  noise: [
    generateClasses({ informativeGeneCount: 0, seed: 3 }),
    { ...INFERENCE, methods: ["sgc-t", "tsp", "dlda:alpha=0.02", "svm:alpha=0.02", "knn:top=1"], bootstraps: 10 },
  ],
  "four classes": [
    generateClasses({ classSizes: [7, 7, 7, 7], informativeGeneCount: 8, effectSize: 4 }),
    { ...INFERENCE, methods: ["sgc-t", "knn", "svm"], repeats: 1, folds: 2, permutations: 60 },
  ],
  "groups and missing values": [
    generateClasses({ classSizes: [12, 12], replicateCount: 2, formatCell: formatWithMissingValues }),
    { ...INFERENCE, methods: ["sgc-w", "tsp", "knn:k=tune"], normalise: "quantile", maxMissing: 0.3 },
  ],
  "no one-gene rule": [
    generateClasses(),
    { ...INFERENCE, methods: ["dlda:top=3", "lasso", "best"], validation: ["split2"], permutations: 20 },
  ],
  "a gene list and a cut-off goal": [
    generateClasses({ classSizes: [14, 14] }),
    {
      ...INFERENCE,
      methods: ["sgc-t", "panel:top=2"],
      geneList: ["G1", "G2", "G9"],
      options: { select: "list", cut: "balanced" },
    },
  ],
  "a given split": [addSplitColumn(generateClasses({ classSizes: [15, 15] })), { validation: ["given"] }],
  "classes with covariates": [
    generatePatients({ missingStageFraction: 0.1 }),
    { ...INFERENCE, validation: ["loocv"], choices: { classColumn: "health", covariates: ["stage", "size"] } },
  ],
  survival: [
    generatePatients({ missingStageFraction: 0.1 }),
    { ...INFERENCE, methods: ["sgc-logrank", "ccp-cox:top=3"], choices: { ...SURVIVAL, covariates: ["stage"] } },
  ],
  "survival with a given split": [
    addSplitColumn(generatePatients()),
    { methods: ["sgc-logrank"], validation: ["given"], choices: SURVIVAL },
  ],
  "a horizon": [generatePatients(), { choices: { ...SURVIVAL, horizon: 0.5 } }],
  batches: [
    generateBatchedFiles({
      batches: [
        [8, 8],
        [10, 6],
        [6, 10],
      ],
      geneCount: 30,
      effectSize: 2,
    }),
    {
      methods: ["sgc-t", "dlda:top=5"],
      validation: ["cohort", "kfold"],
      permutations: 30,
      choices: { strata: "batch" },
    },
  ],
};
