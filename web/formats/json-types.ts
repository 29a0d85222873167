// The objects that `--json` prints. Scripts rely on these names; docs/command-line.md describes them.
// A field that is undefined is omitted from the output, and null stands for a number that is not estimable.

export interface IntervalJson {
  low: number | null;
  high: number | null;
}

export interface EstimateJson extends IntervalJson {
  value: number | null;
}

export interface EvidenceJson {
  evidence: string;
  isUsers: boolean;
}

export interface FileJson extends EvidenceJson {
  name: string;
  format: string;
  role: string;
}

export interface PlanJson {
  files: FileJson[];
  tables: {
    file: string;
    genesIn: "rows" | "columns";
    geneIds?: string;
    lines: ({ name: string; among: "genes" | "samples"; place: number; role: string } & EvidenceJson)[];
  }[];
  sheets: {
    file: string;
    isAcross: boolean;
    idColumn: number;
    idName: string;
    key?: { file?: string; name: string };
  }[];
  decisions: ({
    setting: string;
    label: string;
    file?: string;
    options: readonly string[];
    value: string;
  } & EvidenceJson)[];
}

export interface EndpointJson {
  event: string;
  time: string;
  censoredTime?: string;
  startDate?: string;
}

export interface FactJson {
  text: string;
  basis: "declared" | "evident" | "guessed";
  evidence: string;
}

export interface DataJson {
  setup: { line: string; strata?: FactJson } & Record<"genes" | "scale" | "outcome" | "samples" | "groups", FactJson>;
  genes: number;
  samples: number;
  events?: number;
  censored?: number;
  classes?: Record<string, number>;
  followUp?: EndpointJson & { statuses: string[]; eventValues?: string[]; unit?: string; horizon?: number };
  endpoints: EndpointJson[];
  missing: number;
  mean: number | null;
  scale: string;
  transform: string;
  genesIn: "rows" | "columns";
  classColumn?: string;
  groupColumn?: string;
  groups: number;
  /** The number of cohorts or batches; 1 without strata. */
  strata: number;
  strataColumn?: string;
  /** The studies that were joined. `genesLost` is how many more genes the others would share without this one. */
  cohorts?: { cohort: string; samples: number; genes: number; genesLost: number; scale?: string }[];
  columns: string[];
  unmatched?: string[];
  files: FileJson[];
  plan: PlanJson;
  notes: string[];
}

export interface SurvivalJson {
  logRankChiSquare: number;
  logRankP?: number;
  hazardRatio: number | null;
  hazardRatioInterval?: IntervalJson;
  concordance: number | null;
  concordanceInterval?: IntervalJson;
  groups: {
    name: string;
    patients: number;
    events: number;
    at: number;
    survival: number | null;
    survivalInterval?: IntervalJson;
  }[];
}

export interface IntervalsJson {
  accuracy?: IntervalJson;
  balancedAccuracy?: IntervalJson;
  auc?: IntervalJson;
  recall: Record<string, IntervalJson | undefined>;
  sensitivity?: IntervalJson;
  specificity?: IntervalJson;
  positivePredictiveValue?: IntervalJson;
  negativePredictiveValue?: IntervalJson;
}

export interface PredictiveValuesJson {
  validation: string;
  prevalence: number;
  positive: number | null;
  negative: number | null;
  accuracy: number | null;
}

export interface ClassificationJson {
  correct: number;
  accuracy: number;
  balancedAccuracy: number;
  sensitivity?: number | null;
  specificity?: number | null;
  auc?: number | null;
  predictiveValues?: PredictiveValuesJson;
  intervals?: IntervalsJson;
  baseline: number;
  confusion: number[][];
}

/** A random-effects mean with its 95% interval. `iSquared` runs from 0 to 1; `tauSquared` is of logits or logarithms. */
export interface PooledEstimateJson extends EstimateJson {
  iSquared: number | null;
  tauSquared: number | null;
  heterogeneityP: number | null;
}

/** One cohort or batch, with the fields of either classes or survival. */
export interface StratumJson {
  cohort: string;
  samples: number;
  auc?: number | null;
  aucInterval?: IntervalJson;
  balancedAccuracy?: number | null;
  balancedAccuracyInterval?: IntervalJson;
  events?: number;
  concordance?: number | null;
  concordanceInterval?: IntervalJson;
  hazardRatio?: number | null;
  hazardRatioInterval?: IntervalJson;
  /** The genes of the model that was fitted without this cohort; only under leave-one-cohort-out. */
  genes?: string[];
}

export interface StratifiedJson {
  cohorts: StratumJson[];
  pooled: { auc?: PooledEstimateJson; concordance?: PooledEstimateJson; hazardRatio?: PooledEstimateJson };
}

/** Has the fields of either `ClassificationJson` or `SurvivalJson`, and with strata those of `StratifiedJson`. */
export interface ValidationJson extends Partial<ClassificationJson>, Partial<SurvivalJson>, Partial<StratifiedJson> {
  validation: string;
  total: number;
  noCalls: number;
  fallbacks: number;
  meanGenes: number;
  stability: { gene: string; share: number }[];
}

export interface HeldOutPredictionJson {
  sample: string;
  time?: number;
  event?: boolean;
  truth?: string;
  predicted: string;
  fold: number;
  noCall?: true;
  genes?: string[];
  cut?: number;
  tied?: number;
  choice?: string;
}

/** A method that failed has only `id`, `name` and `error`. */
export interface MethodJson extends Partial<ValidationJson> {
  id: string;
  name: string;
  error?: string;
  positive?: string;
  aucValidation?: string;
  cohortValidation?: string;
  interval?: IntervalJson;
  intervalValidation?: string;
  permutationP?: number;
  seconds?: number;
  rule?: { text?: string; geneCount: number; genes: string[]; cut?: number; tied: number; choice?: string };
  validations?: Record<string, ValidationJson>;
  predictions?: HeldOutPredictionJson[];
}

export type SignalJson = "real" | "no evidence" | "untested";
export type StrengthJson = "weak" | "moderate" | "strong";

/** The test of the reference panel against the leading rule. */
export interface PanelTestJson {
  id: string;
  validation: string;
  result: "better" | "worse" | "same" | "unclear";
  gain: number;
  /** One-sided, as is the 95% upper bound `mostGain`. */
  p: number;
  mostGain: number;
  samplesNeeded?: number;
  permutationP?: number;
}

/** The panels of each size. Their figures are those of the scheme `validation`. */
export interface PanelsJson {
  validation: string;
  reference: string;
  preselected: string;
  nested?: ValidationJson;
  sizes: (MethodJson & { size: number })[];
}

export interface VerdictJson {
  signal: SignalJson;
  p?: number;
  lead: string;
  strength?: StrengthJson;
  moreGenes: "better" | "worse" | "same" | "unclear" | "untested";
  headline: string;
  sentences: string[];
  cautions: string[];
  caveat: string;
  differences?: {
    key: string;
    mean: number;
    low: number;
    high: number;
    p: number;
    level: number;
    significant?: boolean;
  }[];
  mostGain?: number;
  panel?: PanelTestJson;
  pairs?: { classes: string[]; balancedAccuracy: number; strength: StrengthJson; p?: number }[];
}

export interface AddedValueJson {
  signal: SignalJson;
  p?: number;
  gene?: string;
  /** `ratio` is adjusted, and per standard deviation of the gene's values. */
  ruleGene?: { gene: string; p: number; ratio?: number };
  testedSamples?: number;
  covariates: string[];
  measure: string;
  models?: { validation: string; covariates: EstimateJson; gene: EstimateJson; both: EstimateJson };
  restating: string[];
  sentence?: string;
  cautions: string[];
}

export interface DifficultyJson {
  tested: number;
  bestGene: string;
  log10P: number | null;
  statistic: number | null;
  widestGene: string;
  largestGap: number;
  significant: number;
  expected: number;
  looksFiltered: boolean;
}

export interface MarkerJson {
  p?: number;
  validation: string;
  class: string;
  gene: string;
  cut?: number;
  correct: number;
  balancedAccuracy: number;
}

export interface GeneCurveJson {
  key: string;
  name: string;
  scheme: string;
  points: { genes: number; accuracy: number; balanced: number }[];
}

/** The output of `monogene inspect --json`. */
export interface InspectJson {
  data: DataJson;
}

/** The output of `monogene run --json`. */
export interface RunJson {
  madeBy: string;
  data: DataJson;
  verdict: VerdictJson;
  addedValue?: AddedValueJson;
  methods: MethodJson[];
  /** The slow parts that were left out, if any: what `--include-slow` takes, and the estimated time on one core. */
  omitted?: { id: string; name: string; estimatedSeconds: number }[];
  panels?: PanelsJson;
  difficulty?: DifficultyJson;
  markers: MarkerJson[];
  curves: GeneCurveJson[];
  duplicates: string[][];
  confounded: { column: string; p: number; strength: number }[];
  failures: string[];
}

export interface SamplePredictionJson {
  isTraining: boolean;
  followUp?: { time: number; isEvent: boolean };
  score?: number;
  /** The value of a panel's or risk score's printed formula. */
  formulaValue?: number;
  probability?: number;
  values: (number | null)[];
  sample: string;
  predicted: string | null;
  withheld: boolean;
  failure?: string;
  cohort?: string;
  truth?: string;
}

export type TransferJson = "yes" | "no" | "reversed" | "unclear";

export interface RegressionJson {
  samples: number;
  groups: number;
  terms: {
    /** "marker", a numeric covariate's name, or COLUMN=LEVEL. */
    term: string;
    referenceLevel?: string;
    status: "estimated" | "separated" | "redundant";
    ratio: number | null;
    low: number | null;
    high: number | null;
    p: number | null;
  }[];
  proportionalHazardsP?: number;
}

/** An AUC or, for survival, a C-index. */
export interface DiscriminationJson {
  auc?: number | null;
  aucInterval?: IntervalJson;
  concordance?: number | null;
  concordanceInterval?: IntervalJson;
}

/** The evaluation of a fixed score. With cohorts, its AUC or C-index is the pooled one. */
export interface ScoreJson extends DiscriminationJson {
  direction: "expected" | "opposite";
  /** Pairs of false-positive rate and sensitivity. */
  roc?: number[][];
  regression?: RegressionJson;
  cohorts?: (DiscriminationJson & { cohort: string; samples: number })[];
  pooled?: StratifiedJson["pooled"];
}

export interface ReferenceJson extends DiscriminationJson {
  samples: number;
  difference: number | null;
  differenceInterval?: IntervalJson;
  p: number | null;
}

export interface EvaluateJson extends Partial<ScoreJson> {
  data: DataJson;
  genes: { name: string; id: string; side: "up" | "down" }[];
  absent: string[];
  ambiguous: { name: string; candidates: string[] }[];
  withheld: boolean;
  positive?: string;
  randomP?: number;
  randomSignatures?: number;
  reference?: ReferenceJson & { name: string; reversed?: ReferenceJson };
  verdict: {
    headline: string;
    sentences: string[];
    answers?: Record<string, "yes" | "no" | "unclear" | "untested">;
    cautions: string[];
  };
  scores: { sample: string; score: number | null }[];
  notes: string[];
}

export interface PredictJson extends Partial<SurvivalJson>, Omit<Partial<ScoreJson>, keyof SurvivalJson> {
  method: { id: string; name: string };
  classes: string[];
  predictions: SamplePredictionJson[];
  shift?: string;
  correct?: number;
  total?: number;
  balancedAccuracy?: number;
  /** The groups among the scored samples, counting a lone sample as one. */
  independentUnits?: number;
  sensitivity?: number | null;
  sensitivityInterval?: IntervalJson;
  specificity?: number | null;
  specificityInterval?: IntervalJson;
  accuracy?: number | null;
  accuracyInterval?: IntervalJson;
  verdict?: { gene: TransferJson; cut?: TransferJson | "untested"; headline: string; sentences: string[] };
  isRescaled: boolean;
  confusion?: number[][];
  notes: string[];
}

export interface OptionInfoJson {
  id: string;
  label: string;
  defaultValue?: string | number | number[];
  allowed: string;
  words: string[];
  numeric: boolean;
  tunable: boolean;
}

export interface MethodInfoJson {
  id: string;
  name: string;
  summary: string;
  citation: string;
  outcome: string;
  usage: string;
  fixedGenes: number;
  manyClasses: boolean;
  spreads: boolean;
  bulky: boolean;
  selector: string;
  selectors: string[];
  options: OptionInfoJson[];
}

export interface SelectorInfoJson {
  id: string;
  name: string;
  summary: string;
  ranks: boolean;
  tests: boolean;
  manyClasses: boolean;
  isScreened: boolean;
  statistic?: number;
  outcome?: string;
}

/** The output of `monogene methods --json`. */
export interface MethodsJson {
  methods: MethodInfoJson[];
  selectors: SelectorInfoJson[];
}
