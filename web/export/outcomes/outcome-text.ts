// The interface for all text and tables that depend on the kind of outcome. `registry.ts` lists its implementations.

import type { FittedModel } from "../../engine/fitted-model.ts";
import type { CohortPrediction } from "../../engine/predict.ts";
import type { Ranking } from "../../engine/ranking.ts";
import type { MethodResult, StudyResults, Validation } from "../../engine/results.ts";
import type {
  Estimate,
  PooledEstimate,
  SignalSummary,
  StratifiedPerformance,
  StratumPerformance,
} from "../../engine/types.ts";
import type { Strata } from "../../import/setup/strata.ts";
import type { Study } from "../../import/setup/study.ts";
import type { StratumMetric } from "../cohort-text.ts";
import type { GeneColumn, StudyWithScale } from "../gene-column.ts";
import type { Sheet, TextTable } from "../tables.ts";

/** Terms and phrases that shared sentences are built from, in the case that they have within a sentence. */
export interface OutcomeTerms {
  /** What is predicted: "the class", or the name of an endpoint, such as "overall survival". */
  outcome: string;
  /** The noun for a value of `labels.classLabels`: "class". */
  label: string;
  /** The plural noun for what a study's size counts: "samples". */
  samples: string;
  /** The regression that adjusts for covariates: "Logistic". */
  regression: string;
  /** The metric of a continuous score, for which 0.5 is chance: "AUC". */
  scoreMetric: string;
  /** The predicate of a strong rule: "tells these classes apart". */
  predicts: string;
  /** The predicate of a moderate rule. */
  predictsInPart: string;
  /** The predicate of one significant gene: "differs between these classes". */
  isAssociated: string;
  /** The predicate of several significant genes: "differ between the classes". */
  areAssociated: string;
  /** Said of a clinical column that is associated with the outcome: "confounded with the class". */
  confounded: string;
  /** What is predicted for a sample that a rule cannot be applied to: "the largest training class". */
  fallbackPrediction: string;
}

/** The metric by which methods are compared and studies are planned. Its values are fractions from 0 to 1. */
export interface PrimaryMetric {
  /** Its name within a sentence: "balanced accuracy". */
  name: string;
  /** Its name where little space or precision is needed: "accuracy". */
  shortName: string;
  /** Its name as the statistic of a permutation test, with an article if it needs one. */
  permutationStatistic: string;
  /** The gain that the core's test of the reference panel regards as too small to justify more genes. */
  negligibleGain: number;
  /** Formats a value: "93%". */
  format(value: number | null | undefined): string;
  /** Formats a difference with its sign: "+4". */
  formatDifference(difference: number): string;
  /** Formats the absolute size of a difference with its unit: "3.6 points". */
  formatMagnitude(difference: number): string;
  /** Formats the half-width of a confidence interval: "±5 points". */
  formatMargin(margin: number): string;
}

/** One column of the samples' observed outcome. */
export interface ObservedColumn {
  /** The heading on screen. */
  heading: string;
  /** The heading in an exported table. */
  field: string;
  /** Returns a sample's cell on screen. */
  formatCell(sampleIndex: number): string;
  /** Returns a sample's cell in an exported table, at full precision. */
  getValue(sampleIndex: number): string | number | undefined;
}

/** Each sample's held-out predictions in one validation. The arrays are indexed by sample. */
export interface PredictionTally {
  /** The heading of `counts`: "Times misclassified". */
  heading: string;
  /** How many of the sample's predictions are of the kind that `heading` names. */
  counts: number[];
  /** Whether most of its predictions are incorrect. Absent if a single prediction cannot be correct or incorrect. */
  isMisclassified?: boolean[];
}

/** Text on the samples of a study. */
export interface SampleText {
  /** Returns a phrase with the size of each label, in reading order: "22 normal". */
  describeLabelSizes(study: Study): string[];
  /** Formats one of `labels.names` as a column heading. */
  formatLabelHeading(name: string): string;
  /** Returns the columns that show the observed outcome. */
  listObservedColumns(study: Study): ObservedColumn[];
  /** Summarises the predictions of `validation` for each sample. */
  tallyPredictions(validation: Validation, study: Study): PredictionTally;
}

/** The permutation test of the top gene. */
export interface GeneTestText {
  /** Names its statistics together, for the methods section. */
  summary: string;
  /** In the order of `PermutationTest.scores`. A score is divided by `divisor` to give what `name` says. */
  statistics: { name: string; divisor: number }[];
}

/** The size of a gene's association with the outcome, which `Ranking.effectSize` holds. */
export interface EffectSizeText {
  /** The volcano plot's x axis. `scale` multiplies `Ranking.effectSize`, and is negative to reverse the axis. */
  axis: { label: string; scale: number };
  /** An assumption that the effect sizes depend on, or "". */
  caveat: string;
  /** A note on the columns, or "". */
  note: string;
  /** Whether the table of alternative genes repeats the columns. */
  isShownForAlternatives: boolean;
  /** Returns the columns of the ranked genes that hold effect sizes. */
  listColumns(ranking: Ranking): GeneColumn[];
  /** Returns the rows on the largest effect for the table of the strongest genes: measure, value and detail. */
  listLargestEffectRows(difficulty: SignalSummary): string[][];
}

/** Text on the association of single genes with the outcome. */
export interface GeneText {
  /** Describes the test that decides the verdict. */
  describeTest(study: Study): GeneTestText;
  /** Describes the effect size, whose units depend on the preprocessing. */
  describeEffectSize(scaledStudy: StudyWithScale): EffectSizeText;
}

/** The size of a validation cohort that gives a requested precision. */
export interface CohortPlan {
  /** The sample count with the study's own proportions of labels. */
  sampleCount: number;
  /** The sample count with labels of equal size. */
  balancedSampleCount: number;
  /** Whether the study has groups, so that the counts are of independent samples. */
  isGrouped: boolean;
  /** The clause that states the assumed performance, without a full stop. */
  assumption: string;
}

/** The metrics of one validation that a model file records. */
export type ValidatedMetrics = { accuracy: number; balancedAccuracy: number } | { concordance: number };

/** A formatted metric. `detail` is its confidence interval, if it has one. */
export interface KeyMetric {
  name: string;
  value: string;
  detail?: string;
}

/** The cross-validated performance of the methods. */
export interface PerformanceText {
  /** Whether `validation` estimates the primary metric with a confidence interval. */
  hasInterval(validation: Validation): boolean;
  /** Returns the primary metric of `validation` with its confidence interval; undefined if it has none. */
  getPrimaryEstimate(validation: Validation): Estimate | undefined;
  /** Lists the few metrics that summarise `validation`, for a compact display. */
  listKeyMetrics(validation: Validation, studyResults: StudyResults): KeyMetric[];
  /** Returns the metrics to record in a model file; undefined if `validation` could not estimate them. */
  getValidatedMetrics(validation: Validation): ValidatedMetrics | undefined;
  /** Returns the verdict's sentences on the primary method, which `subject` names; undefined while it has no result. */
  describePrimaryMethod(subject: string, isSignificant: boolean, studyResults: StudyResults): string | undefined;
  /** Describes a test statistic of the predictions of `validation`, for the details. */
  describeTestStatistic?(validation: Validation): string | undefined;
  /** Returns the rest of a sentence after "a new cohort needs about", with `plan.assumption`. */
  describeCohortPlan(plan: CohortPlan): string;
  /** Builds the table of one method's metrics. It has no rows while the method has no result. */
  buildMethodTable(method: MethodResult, studyResults: StudyResults): TextTable;
  /** Builds the table with a row for each method. */
  buildComparisonTable(studyResults: StudyResults): TextTable;
  /** Builds the table of predicted against observed labels, if the two are comparable. */
  buildConfusionTable?(validation: Validation, study: Study): TextTable;
  /** Builds the exported table of every method's metrics in every validation. */
  buildSheet(studyResults: StudyResults): Sheet;
}

/** What a cohort with known outcomes shows of a fitted model. */
export interface ExternalFindings {
  /** The sentences on the performance at the cutoff. Absent if all predictions were withheld. */
  cutoffText?: string;
  /** Replaces the usual headline when the verdict on the score is "unclear". */
  inconclusiveHeadline?: string;
}

/** Text of a fitted model's external validation. */
export interface ExternalValidationText {
  /** Returns the observed outcome's columns, indexed as `prediction.samplePredictions`; none if it is unknown. */
  listObservedColumns(prediction: CohortPrediction, model: FittedModel): ObservedColumn[];
  /** Returns undefined if the cohort cannot test the model. `cutoffName` is, for example, "locked cut-off". */
  describeFindings(prediction: CohortPrediction, cutoffName: string): ExternalFindings | undefined;
  /** Builds the table of metrics. It has no rows if the outcomes are unknown. */
  buildTable(prediction: CohortPrediction, model: FittedModel): TextTable;
}

/** A metric in the table of strata, which is followed by its confidence interval. */
export interface StratumColumn {
  /** The heading on screen. */
  heading: string;
  /** The heading in an exported table. */
  field: string;
  format(value: number | null | undefined): string;
  getEstimate(stratum: StratumPerformance): Estimate;
  /** Absent if the metric is not pooled. */
  getPooled?(stratified: StratifiedPerformance): PooledEstimate;
}

/** Results within cohorts or batches. `getEstimate` and `getPooled` give the values of `metric`. */
export interface StrataText extends Required<Pick<StratumColumn, "getEstimate" | "getPooled">> {
  /** The metric of the forest plot. */
  metric: StratumMetric;
  columns: StratumColumn[];
  /** A note on `columns`. */
  tableNote: string;
  /** What the random-effects model averages, for the methods section: "logit AUCs". */
  pooledQuantities: string;
  /** Returns the sentence for the methods section on how the statistics respect strata of `kind`. */
  describeEstimates(kind: Strata["kind"]): string;
  /** Returns the sentence for the methods section on the confidence intervals of leave-one-cohort-out. */
  describeLeftOutIntervals(kind: Strata["kind"], study: Study): string;
  /** Returns the metric of `GeneEffects`, with a sentence on how to read it. */
  describeGeneEffect(study: Study): { metric: StratumMetric; note: string };
}

/** The terms, sentences and tables of one kind of outcome. */
export interface OutcomeText {
  /** Fixed terms and phrases. */
  terms: OutcomeTerms;
  /** The primary metric. */
  metric: PrimaryMetric;
  /** The samples of a study. */
  samples: SampleText;
  /** Single genes against the outcome. */
  genes: GeneText;
  /** Cross-validated performance. */
  performance: PerformanceText;
  /** Results within cohorts or batches. */
  strata: StrataText;
  /** A fitted model on new samples. */
  external: ExternalValidationText;
}
