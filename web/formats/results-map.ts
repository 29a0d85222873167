// Converts results from and to their stored form, field by field.
import type { Provenance } from "../engine/provenance.ts";
import type {
  AddedValue,
  GeneCurve,
  MethodComparison,
  MethodResult,
  OmittedPart,
  Panel,
  PanelComparison,
  PanelSet,
  PermutationTest,
  Results,
  Rule,
  Validation,
} from "../engine/results.ts";
import type { SavedModel } from "../engine/saved-model.ts";
import type {
  AddedValueTest,
  CutoffRule,
  Estimate,
  FitSummary,
  GeneAddedValue,
  GeneFrequency,
  GeneProfile,
  GeneUsage,
  MetricDifference,
  Metrics,
  Missingness,
  OptionValue,
  PairGrade,
  Performance,
  PooledEstimate,
  PredictionTable,
  Preprocessing,
  SchemeKind,
  SignalSummary,
  Significance,
  StratifiedPerformance,
  StratumPerformance,
  SurvivalPerformance,
  SurvivalStep,
  ValueSummary,
} from "../engine/types.ts";
import type { Note } from "../import/document.ts";
import type { Grouping, SubjectEvidence } from "../import/groups/grouping.ts";
import type { Fact } from "../import/setup/facts.ts";
import type { Findings, Omission, TableScale } from "../import/setup/findings.ts";
import type { Strata } from "../import/setup/strata.ts";
import { type FieldTable, mapArray, mapDictionary, mapFields, mapIdentity, mapPair } from "./field-map.ts";
import type * as schema from "./results-schema.ts";
import type { ArrayElement, Infer } from "./schema-parts.ts";

type StoredProvenance = Infer<typeof schema.ProvenanceSchema>;
type StoredEstimate = Infer<typeof schema.EstimateSchema>;
type StoredMetrics = Infer<typeof schema.MetricsSchema>;
type StoredPerformance = Infer<typeof schema.PerformanceSchema>;
type StoredSurvivalPerformance = Infer<typeof schema.SurvivalPerformanceSchema>;
type StoredStratifiedPerformance = Infer<typeof schema.StratifiedPerformanceSchema>;
type StoredFit = Infer<typeof schema.FitSchema>;
type StoredRule = Infer<typeof schema.RuleSchema>;
type StoredValidation = Infer<typeof schema.ValidationSchema>;
type StoredSignificance = Infer<typeof schema.SignificanceSchema>;
type StoredPermutationTest = Infer<typeof schema.PermutationTestSchema>;
type StoredMethod = Infer<typeof schema.MethodSchema>;
type StoredGrouping = Infer<typeof schema.GroupingSchema>;
type StoredResults = Infer<typeof schema.ResultsSchema>;
type StoredAddedValue = NonNullable<StoredResults["added"]>;
type StoredComparison = NonNullable<StoredResults["comparison"]>;
type StoredPanelSet = NonNullable<StoredResults["panels"]>;
type StoredGeneCurve = ArrayElement<StoredResults["curves"]>;
type StoredProfile = ArrayElement<StoredRule["profiles"]>;

const methodOptions = mapIdentity<Record<string, OptionValue>>();
const provenanceMethod = mapFields<NonNullable<Provenance["method"]>, NonNullable<StoredProvenance["method"]>>({
  id: "id",
  options: ["options", methodOptions],
  candidateKeys: "candidateKeys",
});
const provenanceScheme = mapFields<NonNullable<Provenance["scheme"]>, NonNullable<StoredProvenance["scheme"]>>({
  kind: "kind",
  repeatCount: "repeatCount",
  splitCount: "splitCount",
  testSampleIndices: "testSampleIndices",
});
const fallbacks = mapFields<NonNullable<Provenance["fallbacks"]>, NonNullable<StoredProvenance["fallbacks"]>>({
  emptySelectionCount: "emptySelectionCount",
  defaultPredictionCount: "defaultPredictionCount",
});
const provenance = mapFields<Provenance, StoredProvenance>({
  version: "version",
  procedure: "procedure",
  method: ["method", provenanceMethod],
  scheme: ["scheme", provenanceScheme],
  permutationCount: "permutationCount",
  seed: "seed",
  sampleCount: "sampleCount",
  groupCount: "groupCount",
  stratumCount: "stratumCount",
  omittedSampleIndices: "omittedSampleIndices",
  fallbacks: ["fallbacks", fallbacks],
});

const estimate = mapFields<Estimate, StoredEstimate>({ value: "value", low: "low", high: "high" });
const metrics = mapFields<Metrics, StoredMetrics>({
  correctCount: "correct",
  totalCount: "total",
  noPredictionCount: "noCalls",
  accuracy: "accuracy",
  balancedAccuracy: "balanced",
  baselineAccuracy: "baseline",
  auc: "auc",
  recall: "recall",
  confusion: "confusion",
  accuracy632: "accuracy632",
});
const performance = mapFields<Performance, StoredPerformance>({
  accuracy: ["accuracy", estimate],
  balancedAccuracy: ["balanced", estimate],
  auc: ["auc", estimate],
  recall: ["recall", mapArray(estimate)],
  prevalence: "prevalence",
  positivePredictiveValue: ["positiveValue", estimate],
  negativePredictiveValue: ["negativeValue", estimate],
  accuracyAtPrevalence: "accuracyAtPrevalence",
});
const survivalStep = mapFields<SurvivalStep, StoredSurvivalPerformance["curves"][0][number]>({
  time: "time",
  atRisk: "atRisk",
  events: "events",
  censored: "censored",
  survival: ["survival", estimate],
});
const survivalPerformance = mapFields<SurvivalPerformance, StoredSurvivalPerformance>({
  curves: ["curves", mapPair(mapArray(survivalStep))],
  hazardRatio: ["hazardRatio", estimate],
  concordance: ["concordance", estimate],
  logRank: "logRank",
  p: "p",
  strength: "strength",
});

const pooledEstimate = mapFields<PooledEstimate, StoredStratifiedPerformance["discrimination"]>({
  estimate: ["estimate", estimate],
  iSquared: "iSquared",
  tauSquared: "tauSquared",
  heterogeneityP: "heterogeneityP",
  weights: "weights",
});
const stratumPerformance = mapFields<StratumPerformance, ArrayElement<StoredStratifiedPerformance["strata"]>>({
  classSizes: "classSizes",
  discrimination: ["discrimination", estimate],
  verdict: "verdict",
  balancedAccuracy: ["balancedAccuracy", estimate],
  hazardRatio: ["hazardRatio", estimate],
});
const stratifiedPerformance = mapFields<StratifiedPerformance, StoredStratifiedPerformance>({
  strata: ["strata", mapArray(stratumPerformance)],
  discrimination: ["discrimination", pooledEstimate],
  hazardRatio: ["hazardRatio", pooledEstimate],
});

const fitFields: FieldTable<FitSummary, StoredFit> = {
  geneCount: "geneCount",
  genes: "genes",
  tiedCount: "tied",
  cutoff: "cut",
  usedFallback: "fellBack",
  tunedSetting: "choice",
};
const cutoffRule = mapFields<CutoffRule, NonNullable<StoredProfile["rule"]>>({ cut: "cut", lowClass: "lowClass" });
const profile = mapFields<GeneProfile, StoredProfile>({ values: "values", rule: ["rule", cutoffRule] });
const rule = mapFields<Rule, StoredRule>({
  ...fitFields,
  model: ["model", mapIdentity<SavedModel>()],
  digits: "digits",
  profiles: ["profiles", mapArray(profile)],
  provenance: ["provenance", provenance],
});

const predictions = mapFields<PredictionTable, StoredValidation["predictions"]>({
  fold: "fold",
  sample: "sample",
  predicted: "predicted",
  hasPrediction: "called",
  classScores: "support",
});
const geneFrequency = mapFields<GeneFrequency, StoredValidation["geneUse"]["stability"][number]>({
  gene: "gene",
  fraction: "share",
});
const geneUse = mapFields<GeneUsage, StoredValidation["geneUse"]>({
  meanGeneCount: "mean",
  stability: ["stability", mapArray(geneFrequency)],
});
const pairGrade = mapFields<PairGrade, ArrayElement<StoredValidation["grades"]>>({
  firstClass: "first",
  secondClass: "second",
  balancedAccuracy: "balanced",
  strength: "strength",
});
const validation = mapFields<Validation, StoredValidation>({
  name: "name",
  predictions: ["predictions", predictions],
  fits: ["fits", mapArray(mapFields<FitSummary, StoredFit>(fitFields))],
  metrics: ["metrics", metrics],
  geneUsage: ["geneUse", geneUse],
  performance: ["performance", performance],
  survivalPerformance: ["prognosis", survivalPerformance],
  stratified: ["stratified", stratifiedPerformance],
  grades: ["grades", mapArray(pairGrade)],
  digits: "digits",
  provenance: ["provenance", provenance],
});

const significanceFields: FieldTable<Significance, StoredSignificance> = {
  signal: "signal",
  p: "p",
  pByStatistic: "pByStatistic",
  bestStatisticIndex: "strongest",
  permutationCount: "labellings",
  isExhaustive: "exhaustive",
  minAttainableP: "smallestP",
};
const permutationTest = mapFields<PermutationTest, StoredPermutationTest>({
  ...significanceFields,
  scores: "scores",
  validation: "validation",
  listedGeneCount: "listed",
  provenance: ["provenance", provenance],
});
const contrast = mapFields<ArrayElement<Results["pairs"]>, ArrayElement<StoredResults["pairs"]>>({
  firstClass: "first",
  secondClass: "second",
  significance: ["test", mapFields<Significance, StoredSignificance>(significanceFields)],
  provenance: ["provenance", provenance],
});

const methodSignificance = mapFields<NonNullable<MethodResult["significance"]>, NonNullable<StoredMethod["standing"]>>({
  p: "p",
  isUnproven: "isUnproven",
});
const methodFields: FieldTable<MethodResult, StoredMethod> = {
  key: "key",
  name: "name",
  summary: "summary",
  isOneGene: "isOneGene",
  seconds: "seconds",
  mainSeconds: "mainSeconds",
  error: "error",
  rule: ["rule", rule],
  validations: ["validations", mapDictionary<SchemeKind, Validation, StoredValidation>(validation)],
  permutation: ["permutation", permutationTest],
  significance: ["standing", methodSignificance],
};
const method = mapFields<MethodResult, StoredMethod>(methodFields);

const panelComparison = mapFields<PanelComparison, NonNullable<StoredPanelSet["comparison"]>>({
  verdict: "verdict",
  gain: "gain",
  p: "p",
  gainUpperBound: "gainUpperBound",
  isGainNegligible: "isGainNegligible",
  isPerfect: "isPerfect",
  requiredSampleCount: "requiredSampleCount",
  permutation: ["permutation", permutationTest],
  provenance: ["provenance", provenance],
});
const panel = mapFields<Panel, ArrayElement<StoredPanelSet["sizes"]>>({ ...methodFields, size: "size" });
const panelSet = mapFields<PanelSet, StoredPanelSet>({
  scheme: "scheme",
  sizes: ["sizes", mapArray(panel)],
  referenceKey: "referenceKey",
  preselectedKey: "preselectedKey",
  nested: ["nested", validation],
  comparison: ["comparison", panelComparison],
});

const difference = mapFields<MetricDifference, ArrayElement<StoredComparison["differences"]>>({
  mean: "mean",
  low: "low",
  high: "high",
  p: "p",
  isSignificant: "isSignificant",
});
const comparison = mapFields<MethodComparison, StoredComparison>({
  verdict: "answer",
  differences: ["differences", mapArray(difference)],
  confidenceLevel: "level",
  bestComparatorIndex: "best",
  gainUpperBound: "mostGain",
  isGainNegligible: "isEnough",
  isPerfect: "isPerfect",
  comparators: "rivals",
  scheme: "scheme",
  provenance: ["provenance", provenance],
});

const geneAddedValue = mapFields<GeneAddedValue, NonNullable<NonNullable<StoredAddedValue["test"]>["ruleGene"]>>({
  gene: "gene",
  p: "p",
  ratio: "ratio",
});
const addedValueTest = mapFields<AddedValueTest, NonNullable<StoredAddedValue["test"]>>({
  ...significanceFields,
  gene: "gene",
  sampleCount: "samples",
  ruleGene: ["ruleGene", geneAddedValue],
});
const addedValueMetrics = mapFields<NonNullable<AddedValue["metrics"]>, NonNullable<StoredAddedValue["figures"]>>({
  validation: "validation",
  covariates: ["covariates", estimate],
  geneOnly: ["gene", estimate],
  combined: ["both", estimate],
});
const addedValue = mapFields<AddedValue, StoredAddedValue>({
  test: ["test", addedValueTest],
  metrics: ["figures", addedValueMetrics],
  outcomeProxies: "restating",
  provenance: ["provenance", provenance],
});

const curvePoint = mapFields<ArrayElement<GeneCurve["points"]>, ArrayElement<StoredGeneCurve["points"]>>({
  geneCount: "genes",
  accuracy: "accuracy",
  balancedAccuracy: "balanced",
});
const geneCurve = mapFields<GeneCurve, StoredGeneCurve>({
  key: "key",
  name: "name",
  scheme: "scheme",
  points: ["points", mapArray(curvePoint)],
  provenance: ["provenance", provenance],
});

const valueSummary = mapFields<ValueSummary, StoredResults["summary"]>({
  missingCount: "missing",
  mean: "mean",
  min: "least",
  max: "most",
  scale: "scale",
  mayBeCycleThresholds: "couldBeCycles",
});
const preprocessing = mapFields<Preprocessing, StoredResults["preparation"]>({
  transform: "transform",
  floor: "floor",
  ceiling: "ceiling",
  normalise: "normalise",
  housekeeping: "housekeeping",
  maxMissing: "maxMissing",
  mostVariable: "mostVariable",
  minFold: "minFold",
  logBase: "logBase",
  preset: "preset",
  isStandardisedWithinStrata: "isStandardisedWithinStrata",
  excludedGenes: "excludedGenes",
});
const difficulty = mapFields<SignalSummary, NonNullable<StoredResults["difficulty"]>>({
  testedGeneCount: "tested",
  bestGene: "bestGene",
  log10P: "log10P",
  statistic: "statistic",
  maxEffectGene: "widestGene",
  maxEffectSize: "largestGap",
  significantCount: "significant",
  expectedByChance: "expected",
  isLikelyPrefiltered: "looksFiltered",
  shiftedClass: "shiftedClass",
});
const missingness = mapFields<Missingness, NonNullable<StoredResults["missingness"]>>({
  genes: "genes",
  singleClassGeneCount: "inOneClass",
  missingFractions: "shares",
  differsByClass: "followsClass",
});
const marker = mapFields<ArrayElement<Results["markers"]>, ArrayElement<StoredResults["markers"]>>({
  label: "label",
  rule: ["rule", rule],
  metrics: ["metrics", metrics],
  validation: "validation",
  p: "p",
  provenance: ["provenance", provenance],
});
const omittedPart = mapFields<OmittedPart, ArrayElement<NonNullable<StoredResults["omittedParts"]>>>({
  id: "id",
  name: "name",
  seconds: "seconds",
});

const confounder = mapFields<ArrayElement<Results["confounders"]>, ArrayElement<StoredResults["confounded"]>>({
  column: "column",
  p: "p",
  strength: "strength",
});

/** Converts the description of which samples share a fold. */
export const groupingMapper = mapFields<Grouping, StoredGrouping>({
  columns: "columns",
  nearDuplicates: "alike",
  groupCount: "count",
  isAutomatic: "isAutomatic",
  confoundingBatchColumn: "confinedBy",
  subjects: [
    "subjects",
    mapFields<SubjectEvidence, NonNullable<StoredGrouping["subjects"]>>({
      column: "column",
      exampleIds: "exampleIds",
      correlation: "correlation",
      isEvident: "isEvident",
    }),
  ],
  isProvisional: "isProvisional",
  groupIndices: "groupIndices",
  specimenIndices: "specimenIndices",
});

/** Converts a fact. Saving settles its questions, which are therefore not stored. */
export const factMapper = mapFields<Pick<Fact, "basis" | "evidence">, Infer<typeof schema.FactSchema>>({
  basis: "basis",
  evidence: "evidence",
});
/** Converts a note on how the files were read. */
export const noteMapper = mapFields<Note, Infer<typeof schema.NoteSchema>>({ text: "text", isWarning: "isWarning" });

type StoredFindings = Infer<typeof schema.FindingsSchema>;
const omission = mapFields<Omission, ArrayElement<StoredFindings["omissions"]>>({
  sampleIndices: "sampleIndices",
  reason: "reason",
});
const tableScale = mapFields<Omit<TableScale, "question">, ArrayElement<NonNullable<StoredFindings["tableScales"]>>>({
  name: "name",
  scale: "scale",
  transform: "transform",
  isDeclared: "isDeclared",
  appliedTransform: "appliedTransform",
});

/** Converts what was decided from a study's values. */
export const findingsMapper = mapFields<Findings, StoredFindings>({
  omissions: ["omissions", mapArray(omission)],
  notes: ["notes", mapArray(noteMapper)],
  strataFact: ["strataFact", factMapper],
  tableScales: ["tableScales", mapArray(tableScale)],
});

/** Converts the cohorts or batches of a study. */
export const strataMapper = mapFields<Strata, Infer<typeof schema.StrataSchema>>({
  kind: "kind",
  column: "column",
  names: "names",
  stratumIndices: "stratumIndices",
});

/** Converts all results of an analysis. */
export const resultsMapper = mapFields<Results, StoredResults>({
  generator: "madeBy",
  grouping: ["grouping", groupingMapper],
  strata: ["strata", strataMapper],
  findings: ["findings", findingsMapper],
  summary: ["summary", valueSummary],
  preprocessing: ["preparation", preprocessing],
  isTransformSet: "isTransformSet",
  schemes: "schemes",
  primaryMethodKey: "lead",
  methods: ["methods", mapArray(method)],
  omittedParts: ["omittedParts", mapArray(omittedPart)],
  difficulty: ["difficulty", difficulty],
  test: ["test", permutationTest],
  pairs: ["pairs", mapArray(contrast)],
  panels: ["panels", panelSet],
  comparison: ["comparison", comparison],
  missingness: ["missingness", missingness],
  addedValue: ["added", addedValue],
  reportTime: "at",
  curves: ["curves", mapArray(geneCurve)],
  markers: ["markers", mapArray(marker)],
  duplicates: "duplicates",
  confounders: ["confounded", mapArray(confounder)],
  failures: "failures",
});
