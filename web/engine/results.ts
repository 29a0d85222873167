// The results of an analysis as plain data, and functions that query them.
import type { Grouping } from "../import/groups/grouping.ts";
import type { Findings } from "../import/setup/findings.ts";
import type { Strata } from "../import/setup/strata.ts";
import type { Study } from "../import/setup/study.ts";
import type { Provenance } from "./provenance.ts";
import type {
  AddedValueTest,
  ClassContrast,
  ComparisonResult,
  Estimate,
  EvaluationResult,
  FinalFit,
  FitSummary,
  GeneProfile,
  Metrics,
  Missingness,
  PanelGain,
  PredictionTable,
  Preprocessing,
  SchemeKind,
  SignalSummary,
  Significance,
  ValueSummary,
} from "./types.ts";

/** A result that records how it was computed. Results from analyses of format 1 and 2 have no such record. */
export interface Traceable {
  provenance?: Provenance;
}

/** One method under one validation scheme. */
export interface Validation extends EvaluationResult, Traceable {
  name: string;
  predictions: PredictionTable;
  fits: FitSummary[];
  /** The significant digits at which the folds' cutoffs are printed. */
  digits?: number;
}

/** A method fitted to all samples. */
export interface Rule extends FinalFit, Traceable {
  /** The values of its genes, if they are few. */
  profiles?: GeneProfile[];
  /** The significant digits at which its printed cutoffs reproduce its predictions on the training samples. */
  digits?: number;
}

export interface PermutationTest extends Significance, Traceable {
  /** Statistics × permutations, with the observed labels first. */
  scores: number[][];
  /** The name of the validation that was repeated. Absent for the gene test. */
  validation?: string;
  /** The number of genes searched, if a list fixed them in advance. */
  listedGeneCount?: number;
}

export interface MethodResult {
  key: string;
  name: string;
  summary: string;
  isOneGene: boolean;
  /** The sum of its jobs' durations in the workers. */
  seconds: number;
  /** The part of `seconds` that the main validation took. */
  mainSeconds?: number;
  error?: string;
  /** Fitted to all samples. */
  rule?: Rule;
  validations: Partial<Record<SchemeKind, Validation>>;
  /** The permutation test of its main validation. */
  permutation?: PermutationTest;
  /** The evidence that it does better than chance. Absent until a test has finished. */
  significance?: { p?: number; isUnproven: boolean };
}

/** What a gene adds to the study's covariates. */
export interface AddedValue extends Traceable {
  test?: AddedValueTest;
  /** The held-out AUC or C-index of three regressions, and the name of their validation. */
  metrics?: { validation: string; covariates: Estimate; geneOnly: Estimate; combined: Estimate };
  /** The names of the covariates that duplicate the outcome. */
  outcomeProxies: string[];
}

export interface MethodComparison extends ComparisonResult, Traceable {
  /** The keys of the methods that `differences` refers to, in its order. */
  comparators: string[];
  scheme: SchemeKind;
}

/** The panel of one size. `rule.geneCount` counts the genes of all pairs of classes. */
export interface Panel extends MethodResult {
  /** The number of genes for each pair of classes. */
  size: number;
}

/** The verdict's test: the gain of the reference panel over the primary one-gene rule. */
export interface PanelComparison extends PanelGain, Traceable {
  /** The panel's own test against chance, which a significant gain needs if no gene is significant. */
  permutation?: PermutationTest;
}

/** Panels of several sizes, validated on the same folds as the primary method. */
export interface PanelSet {
  /** The scheme on which the sizes are compared, with each other and with the primary method. */
  scheme: SchemeKind;
  /** In ascending order of size. */
  sizes: Panel[];
  /** The key of the panel of ten, or of the largest if there are fewer genes. */
  referenceKey: string;
  /** The key of the smallest panel within two points of the reference panel. */
  preselectedKey: string;
  /** The validation under `scheme` of the preselection itself, which each fold repeats on its training samples. */
  nested?: Validation;
  comparison?: PanelComparison;
}

/** One method's held-out accuracy by the number of genes that it is given. */
export interface GeneCurve extends Traceable {
  key: string;
  name: string;
  scheme: string;
  points: { geneCount: number; accuracy: number; balancedAccuracy: number }[];
}

/** The one-gene rule of the class `label` against the rest as class 0. Its provenance is that of `metrics`. */
export interface ClassMarker extends Traceable {
  label: number;
  rule: Rule;
  metrics: Metrics;
  /** The name of the validation that gave `metrics`. */
  validation: string;
  p?: number;
}

/** A comparator or check that the default analysis left out, because it is slow for the study's shape. */
export interface OmittedPart {
  /** What the setting `includeSlow` takes to run it: a method's key, or the id of a check. */
  id: string;
  name: string;
  /** The estimated time on one core. */
  seconds: number;
}

export interface Results {
  /** The program and version that computed the results, such as "Monogene 0.2.0". */
  generator: string;
  grouping: Grouping;
  /** Those of the prepared study. */
  strata?: Strata;
  findings?: Findings;
  summary: ValueSummary;
  preprocessing: Preprocessing;
  /** Whether the settings named the transform. Absent in results of format versions 1 and 2. */
  isTransformSet?: boolean;
  /** The requested schemes; the first is the main one. */
  schemes: SchemeKind[];
  primaryMethodKey: string;
  methods: MethodResult[];
  /** Absent if nothing was left out. */
  omittedParts?: OmittedPart[];
  difficulty?: SignalSummary;
  /** The verdict's test. */
  test?: PermutationTest;
  /** With more than two classes, the same test on each pair. */
  pairs?: (ClassContrast & Traceable)[];
  /** Absent in results of format versions 1 and 2, and if only one-gene rules were requested. */
  panels?: PanelSet;
  /** Each many-gene method other than the reference panel against the primary one-gene rule. */
  comparison?: MethodComparison;
  missingness?: Missingness;
  addedValue?: AddedValue;
  /** The time at which survival is reported, in the follow-up's unit, if the user chose one. */
  reportTime?: number;
  curves: GeneCurve[];
  /** With more than two classes: the rule of each class that has a marker gene. */
  markers: ClassMarker[];
  /** Pairs of near-duplicate samples, by index, that are in different groups. */
  duplicates: [number, number][];
  confounders: { column: string; p: number; strength: number }[];
  /** The error messages of tasks that belong to no method. */
  failures: string[];
}

/** A study with its results. */
export interface StudyResults {
  study: Study;
  results: Results;
}

/** The result of the method that the verdict is about. */
export const getPrimaryResult = (results: Results) =>
  results.methods.find(({ key }) => key === results.primaryMethodKey) ?? results.methods[0];

/** The results of the requested methods, followed by those of the other panel sizes. */
export const listMethodsAndPanels = ({ methods, panels }: Results): MethodResult[] => [
  ...methods,
  ...(panels?.sizes ?? []).filter((panel) => !methods.some(({ key }) => key === panel.key)),
];

/** The result of the method or panel `key`, or else of the primary method. */
export const getMethodResult = (results: Results, key?: string) =>
  listMethodsAndPanels(results).find((method) => method.key === key) ?? getPrimaryResult(results);

/**
 * Whether more genes do better than the primary one-gene rule. The reference panel decides, unless another method does
 * better. Results without panels, such as those of format versions 1 and 2, have the other methods' verdict.
 */
export const getMoreGenes = ({ panels, comparison }: Results) =>
  comparison?.verdict === "better" ? "better" : (panels?.comparison ?? comparison)?.verdict;

/** All error messages, those of methods prefixed with their names. */
export const listFailures = ({ methods, failures }: Results) => [
  ...methods.flatMap(({ name, error }) => (error ? [`${name}: ${error}`] : [])),
  ...failures,
];

/** The schemes that a method may have results for, the main one first. */
export const listReportedSchemes = ({ schemes }: Results) => [
  ...new Set<SchemeKind>([...schemes, "kfold", "bootstrap"]),
];

/** The validations that `method` has, the main one first. */
export const listValidations = (results: Results, method: MethodResult) =>
  listReportedSchemes(results).flatMap((kind) => method.validations[kind] ?? []);

/** The first validation that satisfies `predicate`: the main one, then repeated k-fold, and then any other. */
export const findValidation = (
  results: Results,
  method: MethodResult,
  predicate: (validation: Validation) => unknown,
) =>
  [getMainValidation(results, method), method.validations.kfold, ...listValidations(results, method)].find(
    (validation) => validation && predicate(validation),
  );

/** The validation from which survival is reported: one with intervals, or else the main one. */
export const findSurvivalValidation = (results: Results, method: MethodResult) =>
  findValidation(
    results,
    method,
    ({ survivalPerformance }) => typeof survivalPerformance?.concordance.low === "number",
  ) ?? getMainValidation(results, method);

/** The first validation that has an AUC or C-index with an interval within strata; undefined without strata. */
export const findStratifiedValidation = (results: Results, method: MethodResult) =>
  findValidation(results, method, ({ stratified }) => typeof stratified?.discrimination.estimate.low === "number");

/** The validation that grades a method: leave-one-cohort-out if that has run, and otherwise repeated k-fold. */
export const getGradedValidation = ({ validations }: MethodResult) => validations.cohort ?? validations.kfold;

/** The method's grade, if a validation that gives one has run. */
export function getStrength(method: MethodResult) {
  const validation = getGradedValidation(method);
  return validation?.survivalPerformance?.strength ?? validation?.grades?.[0].strength;
}

/** Whether each sample was predicted only once, so that counts of predictions are counts of samples. */
export const testsEachSampleOnce = ({ predictions: { sample } }: Pick<Validation, "predictions">) =>
  new Set(sample).size === sample.length;

/** The validation of `method` under the first requested scheme. */
export const getMainValidation = (results: Results, method: MethodResult) => method.validations[results.schemes[0]];

/** The accuracy; for the bootstrap, the .632+ estimate. */
export const getAccuracy = ({ metrics }: Validation) => metrics.accuracy632 ?? metrics.accuracy;

/** For each sample, the number of its predictions and the number that were incorrect. */
export function countErrorsBySample(
  { predictions }: Validation,
  classLabels: number[],
): { testCount: number; errorCount: number }[] {
  const counts = classLabels.map(() => ({ testCount: 0, errorCount: 0 }));
  predictions.sample.forEach((sample, i) => {
    counts[sample].testCount++;
    if (predictions.predicted[i] !== classLabels[sample]) counts[sample].errorCount++;
  });
  return counts;
}

/** Whether more than half of a sample's predictions were incorrect. */
export const isMostlyMisclassified = ({ testCount, errorCount }: { testCount: number; errorCount: number }) =>
  2 * errorCount > testCount;
