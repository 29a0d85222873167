// Estimates the seconds that a job takes on one core, from the study's shape alone. No estimate reads a clock, so the
// decisions that rest on them are the same on every machine.

import type { PreparedStudy } from "./engine.ts";
import { BEST_METHOD, getMethodInfo } from "./methods.ts";
import { countSearchedGenes } from "./panels.ts";
import { getSchemeInfo, type PlannedScheme } from "./schemes.ts";
import type { MethodSpec } from "./types.ts";

/** The longest accepted request. It is on one core, so that every machine accepts the same requests. */
export const TIME_LIMIT_SECONDS = 3600;

/** The time of a classifier with `n` training samples and `m` selected genes. */
interface ClassifierCost {
  /** One fit, with its predictions. */
  fit(n: number, m: number): number;
  /** A leave-one-out fold, if a fast path makes that cheaper than `fit`. */
  update?(n: number, m: number): number;
  /** The work that all folds of a job share. */
  setup?(n: number, m: number): number;
  /** The factor by which its options and the number of classes multiply `fit` and `update`. */
  scale?(method: MethodSpec, classCount: number): number;
}

const DEFAULT_CLASSIFIER_COST: ClassifierCost = { fit: (n, m) => 1e-5 + 6e-9 * n * m };
const MOMENT_COST: ClassifierCost = { ...DEFAULT_CLASSIFIER_COST, update: (_n, m) => 1e-5 + 1e-7 * m };
const CUTOFF_COST: ClassifierCost = { fit: (n, m) => m * (1e-5 + 2e-8 * n), update: (n) => 2e-6 + 6e-9 * n };
const ONE_GENE_COST: ClassifierCost = { ...CUTOFF_COST, update: () => 2e-6 };

/** With many more samples than genes, the SVM is solved in the genes' space. */
const estimateSvmUpdate = (n: number, m: number) =>
  n * (n >= 16 * m ? m * (6e-9 + 2e-10 * m) : 1e-9 * (n + Math.min(m, 2000)));

/** A lasso screens all genes, but its coordinate descent covers only about this many. */
const LASSO_ACTIVE_GENE_COUNT = 50;

/** By method id. */
const CLASSIFIER_COSTS: Record<string, ClassifierCost> = {
  "sgc-t": ONE_GENE_COST,
  "sgc-w": ONE_GENE_COST,
  sgc: ONE_GENE_COST,
  "tgc-1": CUTOFF_COST,
  "tgc-2": CUTOFF_COST,
  dlda: MOMENT_COST,
  ccp: MOMENT_COST,
  centroid: MOMENT_COST,
  knn: { fit: (n, m) => 1e-5 + 5e-11 * n * n * m + 6e-9 * n * m, update: (n, m) => 1e-5 + n * (2e-9 + 1e-9 * m) },
  svm: {
    fit: (n, m) => 5e-5 + 17 * estimateSvmUpdate(n, m),
    update: (n, m) => 2e-5 + estimateSvmUpdate(n, m),
    setup: (n, m) => 8e-10 * n * m * Math.min(n, 16 * m),
  },
  rf: {
    fit: (n, m) => 5e-4 + 2e-6 * n * (6 + Math.sqrt(m)),
    update: (n, m) => 2e-4 + 5e-7 * n * (3 + Math.sqrt(m)),
    scale: ({ options: { trees = 100 } }, classCount) => (Number(trees) / 100 || 1) * Math.max(classCount / 3, 1),
  },
  pam: { fit: (n, m) => 1e-4 + 4e-8 * n * m },
  tree: { fit: (n, m) => 1e-4 + 4.7e-7 * n * m },
  ann: { fit: (n, m) => 1e-4 + 4e-7 * n * m },
  lasso: { fit: (n, m) => 1e-3 + n * (5e-6 * Math.min(m, LASSO_ACTIVE_GENE_COUNT) + 8e-8 * m) },
  "lasso-cox": { fit: (n, m) => 1e-3 + n * (3.4e-6 * Math.min(m, LASSO_ACTIVE_GENE_COUNT) + 4.5e-8 * m) },
};

/** Seconds per fold and value, by selector id; a value is one gene in one sample. */
const SELECTOR_SECONDS: Record<string, (n: number) => number> = {
  "meta-analysis": () => 1e-8,
  "relief-f": (n) => 5e-9 + 1e-10 * n,
  "depended-degree": () => 8e-9,
  "alpha-degree": () => 1e-8,
  "cut-point": () => 6e-9,
  "greedy-pairs": () => 1.1e-8,
};

/** A screen makes one pass over the values, and then bounds each gene's statistic in each fold. */
const SCREEN_SECONDS = { perValue: 1e-8, perGene: 2e-9, perLeftOutValue: 1e-9 };
/** The cost of a permuted leave-one-out search for the best gene, relative to one without the prefilter. */
const PREFILTERED_FRACTION = 0.06;
/** One permutation of that search with more than two classes: for each value, and for each gene in each pair. */
const PERMUTED_PAIR_SECONDS = { perValue: 7e-9, perGene: 2e-8 };
/** Without shared work, as after preprocessing that differs by fold. */
const SECONDS_PER_UNSHARED_VALUE = 1e-8;
const SECONDS_PER_PAIR_TERM = 2e-11;
/** Checking one gene pair fold by fold, because the bounds of a scan do not exclude it. */
const SECONDS_PER_UNDECIDED_PAIR = 5e-8;
const SECONDS_PER_PAIR_FOLD_SAMPLE = 5e-8;
/** Ranking the values for a pair search. */
const SECONDS_PER_RANKED_VALUE = 2e-7;
const SECONDS_PER_GENE_TEST_TERM = 7e-11;
const SECONDS_PER_PERMUTED_LABEL = 3e-7;
/** Scoring one held-out prediction, with its share of the intervals. */
const SECONDS_PER_PREDICTION = 5e-6;
const INNER_FOLD_COUNT = 10;

/** The dimensions of one fitting problem: the whole study, or one pair of its classes. */
interface Workload {
  geneCount: number;
  sampleCount: number;
  foldCount: number;
  /** The samples that a fold leaves out. */
  testSampleCount: number;
  /** The sets of labels on which the folds are repeated. */
  permutationCount: number;
  /** Whether each fold leaves out one sample or one group of samples. */
  isLeaveOneOut: boolean;
  /** Whether one scan of the gene pairs serves all folds. */
  leavesOutFew: boolean;
}

/** The genes that the classifier receives. With a p-value threshold, it is typical of public studies. */
function estimateSelectedGeneCount({ id, options }: MethodSpec, geneCount: number, classCount: number): number {
  const { fixedGeneCount, options: optionInfos } = getMethodInfo(id);
  const defaultTop = options.select === "list" ? "all" : optionInfos.find((info) => info.id === "top")?.defaultValue;
  const top = options.top ?? ("alpha" in options ? undefined : defaultTop);
  const thresholdCount = 40 + geneCount * (0.01 * (classCount - 1) + (Number(options.alpha) || 0));
  return Math.min(geneCount, fixedGeneCount || (top === "all" ? geneCount : Number(top) || thresholdCount));
}

/** The gene subsets that a wrapper selector validates in each fold; 0 for any other selector. */
function countWrapperSubsets({ options: { select, pool, top, population = 20, generations = 10 } }: MethodSpec) {
  if (select === "forward") return Number(pool ?? 20) * Math.min(Number(pool ?? 20), Number(top) || 5);
  return select === "genetic" ? Number(population) * (Number(generations) + 1) : 0;
}

/**
 * The fraction of the gene pairs that a scan leaves undecided, averaged over the pairs of classes. Small classes are
 * nearly separated by many gene pairs; the fraction is fitted as the fourth root of the chance of a perfect separation.
 */
function estimateUndecidedPairFraction({ names, classLabels }: PreparedStudy["study"]["labels"]): number {
  const classSizes = names.map((_, label) => classLabels.filter((sampleLabel) => sampleLabel === label).length);
  const fractions = classSizes.flatMap((firstSize, i) =>
    classSizes.slice(0, i).map((secondSize) => {
      let separationProbability = 1;
      for (let k = 1; k <= firstSize; k++) separationProbability *= k / (secondSize + k);
      return separationProbability ** 0.25;
    }),
  );
  return fractions.reduce((sum, fraction) => sum + fraction, 0) / Math.max(fractions.length, 1);
}

/** The estimates for one prepared study. */
export class CostModel {
  private readonly isPreprocessedPerFold: boolean;
  /** The fraction of the genes that pass a filter which differs by fold; undefined without such a filter. */
  private readonly retainedFraction?: number;

  constructor(private readonly preparedStudy: PreparedStudy) {
    const { preprocessing, summary } = preparedStudy;
    const { maxMissing = 1, mostVariable = 1, minFold = 1, preset } = preprocessing;
    const filtersByFold =
      mostVariable < 1 || minFold > 1 || preset === "dudoit" || (maxMissing < 1 && summary.missingCount > 0);
    this.retainedFraction = filtersByFold ? mostVariable * (minFold > 1 || preset === "dudoit" ? 0.5 : 1) : undefined;
    this.isPreprocessedPerFold = filtersByFold || preprocessing.normalise === "quantile";
  }

  /** The number of values that a method searches. */
  countValues(method: MethodSpec): number {
    return countSearchedGenes(this.preparedStudy, method) * this.preparedStudy.study.samples.length;
  }

  /** The validation of `method` under `scheme`, repeated on `permutationCount` sets of labels. */
  estimateValidation(method: MethodSpec, plannedScheme: PlannedScheme, permutationCount = 1): number {
    const { scheme, splitCount } = plannedScheme;
    const sampleCount = this.preparedStudy.study.samples.length;
    const leavesOutFew = this.sharesPairScan(plannedScheme);
    const testSampleCount = this.countPredictions(plannedScheme) / splitCount;
    const isLeaveOneOut = scheme.kind === "loocv";
    const workload = {
      sampleCount,
      foldCount: splitCount,
      testSampleCount,
      isLeaveOneOut,
      permutationCount,
      leavesOutFew,
    };
    return this.estimateMethod(method, workload) + this.estimateScoring(plannedScheme);
  }

  /** The part of a validation that follows the fits, and computes its metrics and intervals. */
  estimateScoring(plannedScheme: PlannedScheme): number {
    return SECONDS_PER_PREDICTION * this.countPredictions(plannedScheme);
  }

  private countPredictions({ scheme, splitCount }: PlannedScheme): number {
    const sampleCount = this.preparedStudy.study.samples.length;
    return sampleCount * (getSchemeInfo(scheme.kind).leavesOutFew ? scheme.repeatCount : splitCount / 3);
  }

  /** Whether one scan of the gene pairs serves all folds. A fold that leaves out over a fifth needs its own. */
  sharesPairScan(plannedScheme: PlannedScheme): boolean {
    const { scheme, splitCount } = plannedScheme;
    const maxPredictionCount = (splitCount * this.preparedStudy.study.samples.length) / 5;
    return getSchemeInfo(scheme.kind).leavesOutFew && this.countPredictions(plannedScheme) <= maxPredictionCount;
  }

  /** The search for the best gene on `permutationCount` permutations of the labels. */
  estimateGeneTest(method: MethodSpec, permutationCount: number): number {
    const secondsPerPermutation =
      SECONDS_PER_GENE_TEST_TERM * this.countValues(method) +
      SECONDS_PER_PERMUTED_LABEL * this.preparedStudy.study.samples.length;
    return 5 * SCREEN_SECONDS.perValue * this.countValues(method) + permutationCount * secondsPerPermutation;
  }

  private estimateMethod(method: MethodSpec, workload: Omit<Workload, "geneCount">): number {
    const { sampleCount, foldCount, testSampleCount } = workload;
    const innerWorkload = {
      ...workload,
      foldCount: INNER_FOLD_COUNT * foldCount,
      isLeaveOneOut: false,
      testSampleCount: testSampleCount + sampleCount / INNER_FOLD_COUNT,
    };
    if (method.id === BEST_METHOD.id)
      return method.candidates.reduce((sum, candidate) => sum + this.estimateMethod(candidate, innerWorkload), 0);
    const geneCount = countSearchedGenes(this.preparedStudy, method);
    const classCount = this.preparedStudy.study.labels.names.length;
    const pairFraction = getMethodInfo(method.id).supportsMulticlass ? 1 : 2 / classCount;
    const pairCount = pairFraction === 1 ? 1 : (classCount * (classCount - 1)) / 2;
    // Permuting the labels of several classes changes which samples a pair holds, so no prefilter applies.
    const isPermutedRule =
      workload.isLeaveOneOut && workload.permutationCount > 1 && getMethodInfo(method.id).fixedGeneCount === 1;
    if (pairCount > 1 && isPermutedRule)
      return (
        workload.permutationCount *
        geneCount *
        (PERMUTED_PAIR_SECONDS.perValue * sampleCount + PERMUTED_PAIR_SECONDS.perGene * pairCount)
      );
    const isTuned = method.preselectionSizes !== undefined || Object.values(method.options).includes("tune");
    const estimatePairs = (pairWorkload: typeof workload) =>
      pairCount *
      this.estimateFits(method, {
        ...pairWorkload,
        geneCount,
        sampleCount: sampleCount * pairFraction,
        // A fold that leaves out no sample of a pair reuses the pair's fit.
        foldCount: pairWorkload.foldCount * Math.min(pairWorkload.testSampleCount * pairFraction, 1),
        testSampleCount: Math.max(pairWorkload.testSampleCount * pairFraction, 1),
      });
    return estimatePairs(workload) + (isTuned ? estimatePairs(innerWorkload) : 0);
  }

  private estimateFits(method: MethodSpec, workload: Workload): number {
    const {
      geneCount,
      sampleCount: n,
      foldCount,
      testSampleCount,
      permutationCount,
      isLeaveOneOut,
      leavesOutFew,
    } = workload;
    const { comparesPairs, selector, supportsMulticlass } = getMethodInfo(method.id);
    const classCount = supportsMulticlass ? this.preparedStudy.study.labels.names.length : 2;
    const selectorId = String(method.options.select ?? selector);
    const valueCount = geneCount * n;
    const fitCount = foldCount * permutationCount;
    // Permutations share the splits of leave-one-out, and with them the preprocessing.
    const splitCount = isLeaveOneOut ? foldCount : fitCount;
    const unsharedSeconds = this.isPreprocessedPerFold ? SECONDS_PER_UNSHARED_VALUE * valueCount * splitCount : 0;
    const selectedCount = estimateSelectedGeneCount(method, geneCount, classCount);
    if (comparesPairs) {
      const pairedCount = selectorId === "none" ? geneCount * (this.retainedFraction ?? 1) : selectedCount;
      const scanCount = selectorId === "none" && leavesOutFew && !this.retainedFraction ? permutationCount : fitCount;
      const scanSeconds = pairedCount * n * (SECONDS_PER_RANKED_VALUE + SECONDS_PER_PAIR_TERM * pairedCount);
      const undecidedPairCount = pairedCount ** 2 * estimateUndecidedPairFraction(this.preparedStudy.study.labels);
      return (
        scanCount * scanSeconds +
        permutationCount * undecidedPairCount * SECONDS_PER_UNDECIDED_PAIR +
        fitCount * n * SECONDS_PER_PAIR_FOLD_SAMPLE
      );
    }
    const { fit, update = fit, setup, scale } = CLASSIFIER_COSTS[method.id] ?? DEFAULT_CLASSIFIER_COST;
    const screenedGeneCount =
      geneCount * (selectedCount === 1 && permutationCount > 1 && isLeaveOneOut ? PREFILTERED_FRACTION : 1);
    const selectionSeconds =
      screenedGeneCount * (SCREEN_SECONDS.perGene + SCREEN_SECONDS.perLeftOutValue * testSampleCount) +
      valueCount * (SELECTOR_SECONDS[selectorId]?.(n) ?? 0) +
      countWrapperSubsets(method) * INNER_FOLD_COUNT * fit(n, Math.min(selectedCount, 10));
    const fitSeconds = (isLeaveOneOut ? update : fit)(n, selectedCount) * (scale?.(method, classCount) ?? 1);
    const sharedSeconds = SCREEN_SECONDS.perValue * valueCount + permutationCount * (setup?.(n, selectedCount) ?? 0);
    return unsharedSeconds + sharedSeconds + fitCount * (selectionSeconds + fitSeconds);
  }
}
