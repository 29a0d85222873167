// The `results` of a saved analysis. results-map.ts converts them from and to the internal types.
import * as v from "valibot";
import {
  boolean,
  CoreModelSchema,
  NormalisationSchema,
  nullableNumber,
  number,
  numbers,
  optionalNumber,
  optionalString,
  PresetSchema,
  ScaleSchema,
  string,
  strings,
  TransformSchema,
} from "./schema-parts.ts";

const { object, array, optional, picklist } = v;

const SchemeKindSchema = picklist(["loocv", "kfold", "split1", "split2", "given", "bootstrap", "cohort"]);
const SignalSchema = picklist(["real", "noEvidence", "tooFewSamples", "tooFewPermutations"]);
const StrengthSchema = picklist(["weak", "moderate", "strong"]);
const MoreGenesSchema = picklist(["better", "worse", "same", "unclear"]);

export const ProvenanceSchema = object({
  version: string,
  procedure: picklist([
    "validation",
    "fit",
    "gene-test",
    "contrast-test",
    "permutation-test",
    "added-value",
    "comparison",
    "gene-curve",
  ]),
  method: optional(
    object({
      id: string,
      options: v.record(string, v.union([string, number, numbers])),
      candidateKeys: optional(strings),
    }),
  ),
  scheme: optional(
    object({ kind: SchemeKindSchema, repeatCount: number, splitCount: number, testSampleIndices: optional(numbers) }),
  ),
  permutationCount: optionalNumber,
  seed: number,
  sampleCount: number,
  groupCount: number,
  stratumCount: optionalNumber,
  omittedSampleIndices: optional(numbers),
  fallbacks: optional(object({ emptySelectionCount: number, defaultPredictionCount: number })),
});
const provenance = optional(ProvenanceSchema);

export const MetricsSchema = object({
  correct: number,
  total: number,
  noCalls: number,
  accuracy: number,
  balanced: number,
  baseline: number,
  auc: nullableNumber,
  recall: array(nullableNumber),
  confusion: array(numbers),
  accuracy632: optionalNumber,
});

export const EstimateSchema = object({ value: nullableNumber, low: nullableNumber, high: nullableNumber });
export const PerformanceSchema = object({
  accuracy: EstimateSchema,
  balanced: EstimateSchema,
  auc: EstimateSchema,
  recall: array(EstimateSchema),
  prevalence: nullableNumber,
  positiveValue: EstimateSchema,
  negativeValue: EstimateSchema,
  accuracyAtPrevalence: nullableNumber,
});

const SurvivalCurveSchema = array(
  object({ time: number, atRisk: number, events: number, censored: number, survival: EstimateSchema }),
);
export const SurvivalPerformanceSchema = object({
  curves: v.strictTuple([SurvivalCurveSchema, SurvivalCurveSchema]),
  hazardRatio: EstimateSchema,
  concordance: EstimateSchema,
  logRank: number,
  p: optionalNumber,
  strength: optional(StrengthSchema),
});

const PooledEstimateSchema = object({
  estimate: EstimateSchema,
  iSquared: nullableNumber,
  tauSquared: nullableNumber,
  heterogeneityP: nullableNumber,
  weights: numbers,
});
export const StratifiedPerformanceSchema = object({
  strata: array(
    object({
      classSizes: numbers,
      discrimination: EstimateSchema,
      verdict: optional(picklist(["yes", "no", "reversed", "unclear"])),
      balancedAccuracy: EstimateSchema,
      hazardRatio: EstimateSchema,
    }),
  ),
  discrimination: PooledEstimateSchema,
  hazardRatio: optional(PooledEstimateSchema),
});

export const FitSchema = object({
  geneCount: number,
  genes: numbers,
  tied: number,
  cut: optionalNumber,
  fellBack: optional(boolean),
  choice: optionalString,
});

export const RuleSchema = object({
  ...FitSchema.entries,
  model: optional(CoreModelSchema),
  digits: optionalNumber,
  provenance,
  profiles: optional(
    array(object({ values: array(nullableNumber), rule: optional(object({ cut: number, lowClass: number })) })),
  ),
});

export const ValidationSchema = object({
  name: string,
  predictions: object({ fold: numbers, sample: numbers, predicted: numbers, called: numbers, support: numbers }),
  fits: array(FitSchema),
  metrics: MetricsSchema,
  geneUse: object({ mean: number, stability: array(object({ gene: number, share: number })) }),
  performance: optional(PerformanceSchema),
  prognosis: optional(SurvivalPerformanceSchema),
  stratified: optional(StratifiedPerformanceSchema),
  grades: optional(array(object({ first: number, second: number, balanced: number, strength: StrengthSchema }))),
  digits: optionalNumber,
  provenance,
});

export const SignificanceSchema = object({
  signal: SignalSchema,
  p: number,
  pByStatistic: numbers,
  strongest: number,
  labellings: number,
  exhaustive: boolean,
  smallestP: number,
});
export const PermutationTestSchema = object({
  ...SignificanceSchema.entries,
  scores: array(numbers),
  validation: optionalString,
  listed: optionalNumber,
  provenance,
});

export const MethodSchema = object({
  key: string,
  name: string,
  summary: string,
  isOneGene: boolean,
  seconds: number,
  mainSeconds: optionalNumber,
  error: optionalString,
  rule: optional(RuleSchema),
  validations: v.record(SchemeKindSchema, ValidationSchema),
  permutation: optional(PermutationTestSchema),
  standing: optional(object({ p: optionalNumber, isUnproven: boolean })),
});

const DifficultySchema = object({
  tested: number,
  bestGene: number,
  log10P: nullableNumber,
  statistic: nullableNumber,
  widestGene: number,
  largestGap: number,
  significant: number,
  expected: number,
  looksFiltered: boolean,
  shiftedClass: optionalNumber,
});

const ComparisonSchema = object({
  answer: MoreGenesSchema,
  differences: array(object({ mean: number, low: number, high: number, p: number, isSignificant: optional(boolean) })),
  level: number,
  best: number,
  mostGain: number,
  isEnough: boolean,
  isPerfect: boolean,
  rivals: strings,
  scheme: SchemeKindSchema,
  provenance,
});

const PanelSetSchema = object({
  scheme: SchemeKindSchema,
  sizes: v.pipe(array(object({ ...MethodSchema.entries, size: number })), v.minLength(1)),
  referenceKey: string,
  preselectedKey: string,
  nested: optional(ValidationSchema),
  comparison: optional(
    object({
      verdict: MoreGenesSchema,
      gain: number,
      p: number,
      gainUpperBound: number,
      isGainNegligible: boolean,
      isPerfect: boolean,
      requiredSampleCount: optionalNumber,
      permutation: optional(PermutationTestSchema),
      provenance,
    }),
  ),
});

export const GroupingSchema = object({
  columns: strings,
  alike: array(strings),
  count: number,
  isAutomatic: boolean,
  confinedBy: optionalString,
  subjects: optional(object({ column: string, exampleIds: strings, correlation: number, isEvident: boolean })),
  isProvisional: optional(boolean),
  groupIndices: optional(numbers),
  specimenIndices: optional(numbers),
});

export const FactSchema = object({ basis: v.picklist(["declared", "evident", "guessed"]), evidence: string });
export const NoteSchema = object({ text: string, isWarning: optional(boolean) });

export const FindingsSchema = object({
  omissions: array(object({ sampleIndices: numbers, reason: string })),
  notes: array(NoteSchema),
  strataFact: optional(FactSchema),
  tableScales: optional(
    array(
      object({
        name: string,
        scale: ScaleSchema,
        transform: TransformSchema,
        appliedTransform: TransformSchema,
        isDeclared: optional(boolean),
      }),
    ),
  ),
});

export const StrataSchema = v.pipe(
  object({ kind: v.picklist(["cohort", "batch"]), column: string, names: strings, stratumIndices: numbers }),
  v.check(({ names, stratumIndices }) => stratumIndices.every((stratumIndex) => stratumIndex in names)),
);

export const ResultsSchema = object({
  madeBy: string,
  grouping: GroupingSchema,
  strata: optional(StrataSchema),
  findings: optional(FindingsSchema),
  summary: object({
    missing: number,
    mean: nullableNumber,
    least: nullableNumber,
    most: nullableNumber,
    scale: ScaleSchema,
    couldBeCycles: optional(boolean),
  }),
  preparation: object({
    transform: TransformSchema,
    floor: optionalNumber,
    ceiling: optionalNumber,
    normalise: NormalisationSchema,
    housekeeping: optional(numbers),
    maxMissing: optionalNumber,
    mostVariable: optionalNumber,
    minFold: optionalNumber,
    logBase: optionalNumber,
    preset: optional(PresetSchema),
    isStandardisedWithinStrata: optional(boolean),
    excludedGenes: optional(numbers),
  }),
  schemes: v.pipe(array(SchemeKindSchema), v.minLength(1)),
  lead: string,
  methods: v.pipe(array(MethodSchema), v.minLength(1)),
  omittedParts: optional(array(object({ id: string, name: string, seconds: number }))),
  isTransformSet: optional(boolean),
  difficulty: optional(DifficultySchema),
  test: optional(PermutationTestSchema),
  pairs: optional(array(object({ first: number, second: number, test: SignificanceSchema, provenance }))),
  panels: optional(PanelSetSchema),
  comparison: optional(ComparisonSchema),
  missingness: optional(object({ genes: numbers, inOneClass: number, shares: numbers, followsClass: boolean })),
  added: optional(
    object({
      test: optional(
        object({
          ...SignificanceSchema.entries,
          gene: number,
          samples: number,
          ruleGene: optional(object({ gene: number, p: number, ratio: optionalNumber })),
        }),
      ),
      figures: optional(
        object({ validation: string, covariates: EstimateSchema, gene: EstimateSchema, both: EstimateSchema }),
      ),
      restating: strings,
      provenance,
    }),
  ),
  at: optionalNumber,
  curves: array(
    object({
      key: string,
      name: string,
      scheme: string,
      points: array(object({ genes: number, accuracy: number, balanced: number })),
      provenance,
    }),
  ),
  markers: array(
    object({
      label: number,
      rule: RuleSchema,
      metrics: MetricsSchema,
      validation: string,
      p: optionalNumber,
      provenance,
    }),
  ),
  duplicates: array(v.strictTuple([number, number])),
  confounded: array(object({ column: string, p: number, strength: number })),
  failures: strings,
});
