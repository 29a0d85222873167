// The benchmark cases: what is timed, against which peer programs, and the target speed-up.
const R_AND_SCIKIT_LEARN = ["R", "scikit-learn"];

/**
 * @param {string} method A method in command-line syntax.
 * @param {string[]} peers Keys of `PEERS`.
 * @param {number} [targetSpeedup] The required ratio of the fastest peer's time to Monogene's.
 */
function createCase(method, peers, targetSpeedup, overrides = {}) {
  const [id, ...optionTexts] = method.split(":");
  const options = Object.fromEntries(
    optionTexts.map((optionText) => optionText.split("=")).map(([name, value]) => [name, Number(value) || value]),
  );
  const isGeneRule = id.startsWith("sgc") || id.startsWith("tgc");
  const selector = options.select ?? { "sgc-w": "wilcoxon", tsp: "none", pam: "none", lasso: "none" }[id] ?? "t";
  const top = isGeneRule ? 1 : id === "ann" ? 50 : undefined;
  return {
    name: method,
    method,
    peers,
    targetSpeedup,
    scheme: "loocv",
    normalise: "none",
    flags: [],
    getSeconds: ({ methods }) => methods[0].seconds,
    selector,
    classifier: isGeneRule ? "sgc" : id,
    options: { top, ...options },
    ...overrides,
  };
}

const createSchemeCase = (scheme, method, peers, targetSpeedup) =>
  createCase(method, peers, targetSpeedup, { scheme, name: `${method}, ${scheme}` });
const createPermutationCase = (method, peers, targetSpeedup, permutationCount = 1000) =>
  createCase(method, peers, targetSpeedup, {
    permutationCount,
    flags: ["--permutations", permutationCount],
    name: `${method}, ${permutationCount} permutations`,
  });
const createPreprocessingCase = (normalise, flags) =>
  createCase("sgc-t", ["R"], 5, { normalise, flags, name: `sgc-t, ${normalise}` });

export const MAIN_CASES = [
  createCase("sgc-t", R_AND_SCIKIT_LEARN, 100),
  createCase("sgc-w", ["R"], 100),
  createCase("dlda", R_AND_SCIKIT_LEARN, 30),
  createCase("knn", R_AND_SCIKIT_LEARN, 30),
  createCase("centroid", R_AND_SCIKIT_LEARN, 30),
  createCase("svm", R_AND_SCIKIT_LEARN, 10),
  createCase("rf", R_AND_SCIKIT_LEARN, 10),
  createCase("tsp", ["tspair"], 1500),
  createPermutationCase("sgc-t", R_AND_SCIKIT_LEARN, 3000),
  createPermutationCase("sgc-w", ["R"], 3000),
  createSchemeCase("kfold", "sgc-t", R_AND_SCIKIT_LEARN, 50),
  createSchemeCase("kfold", "sgc-w", ["R"], 50),
  createCase("dlda:alpha=tune", R_AND_SCIKIT_LEARN, 100),
  // The panels run after the one-gene rule and before the other method, which requests them.
  createCase("sgc-t,centroid", ["NumPy"], 50, {
    name: "panels of six sizes",
    getSeconds: ({ panels }) => panels.sizes.reduce((sum, { seconds }) => sum + seconds, 0),
  }),
];

export const REVIEW_CASES = [
  ...["chi-square", "info-gain", "symmetric-uncertainty"].map((id) => createCase(`sgc:select=${id}`, ["Weka"], 50)),
  createCase("sgc:select=relief-f", ["Weka"], 5),
  createCase("sgc:select=moderated-t", ["R"], 50),
  createCase("ccp", ["R"], 5),
  createCase("nb", ["scikit-learn"], 5),
  createCase("tree", ["scikit-learn"], 5),
  createCase("ann", ["R"], 5),
  createCase("pam", ["pamr"], 5),
  createCase("lasso", ["R"], 2),
  ...["depended-degree", "alpha-degree", "cut-point"].map((id) => createCase(`sgc:select=${id}`, [])),
  ...["greedy-pairs", "forward", "genetic"].map((id) => createCase(`dlda:select=${id}`, [])),
  ...["tgc-1", "ktsp", "rough-set", "ep"].map((id) => createCase(id, [])),
];

/** Run on studies of other shapes, to find options that miss a fast path. */
export const SWEEP_CASES = [
  ...MAIN_CASES.filter(({ permutationCount, scheme }) => !permutationCount && scheme === "loocv").map(
    (benchmarkCase) => ({ ...benchmarkCase, targetSpeedup: 5 }),
  ),
  createCase("sgc-t:select=welch", ["R"], 5),
  createCase("dlda:select=wilcoxon", ["R"], 5),
  createCase("svm:top=50", R_AND_SCIKIT_LEARN, 5),
  createPermutationCase("sgc-t", R_AND_SCIKIT_LEARN, 5, 100),
  createPermutationCase("sgc-w", ["R"], 5, 100),
  ...["kfold", "split1", "bootstrap"].flatMap((scheme) =>
    ["sgc-t", "sgc-w", "dlda"].map((method) => createSchemeCase(scheme, method, ["R"], 5)),
  ),
  createPreprocessingCase("median", ["--normalise", "median"]),
  createPreprocessingCase("quantile", ["--normalise", "quantile"]),
  createPreprocessingCase("variance", ["--most-variable", 0.5]),
];

const createSurvivalCase = (method, peer, targetSpeedup) =>
  createCase(method, [peer], targetSpeedup, { flags: ["--event", "os_event"] });

export const SURVIVAL_CASES = [
  createSurvivalCase("sgc-logrank", "R, fold by fold", 100),
  createSurvivalCase("sgc-logrank", "R, one matrix product", 100),
  createSurvivalCase("ccp-cox", "R, fold by fold", 5),
  createSurvivalCase("lasso-cox", "R, fold by fold", 3),
];
