// Splits one method's jobs into chunks for the worker pool, and merges their results.

import { runInTimeSlice } from "../common/time-slices.ts";
import { CostModel } from "./cost-model.ts";
import { findScoreDigits, listScoredGenes, simplifyModel } from "./cutoff-rounding.ts";
import type { Timed } from "./dataset.ts";
import { createDesign } from "./design.ts";
import type { Engine, PreparedStudy } from "./engine.ts";
import { createMethodSpec, findSelector, getMethodInfo } from "./methods.ts";
import { getOutcome } from "./outcomes.ts";
import { PANEL_SIZES } from "./panels.ts";
import type { TaskOptions } from "./pool.ts";
import { createProvenance } from "./provenance.ts";
import { type PermutationTest, type Rule, testsEachSampleOnce, type Validation } from "./results.ts";
import { listCutoffs, listPanelRules } from "./saved-model.ts";
import { findRequiredDigits, getUnits } from "./scales.ts";
import { getSchemeInfo, type PlannedScheme, planScheme, recordScheme } from "./schemes.ts";
import type { Settings } from "./settings.ts";
import type {
  FinalFit,
  FitSummary,
  HeldOutResult,
  MethodJob,
  MethodSpec,
  PredictionTable,
  Scheme,
  StudyJobs,
  ValidationResult,
} from "./types.ts";

/** Enough to keep a pool busy. A validation's chunks must not depend on the pool's size, or its rounding could. */
const MAX_CHUNKS = 8;
const FOLDS_PER_CHUNK = 40;
const SLOW_SECONDS = 5;
const SAMPLES_PER_CHUNK = 250;
/** Each chunk of the gene test generates all permutations again, so chunks must be large. */
const VALUES_PER_CHUNK = 8_000_000;
const MIN_GENES_TO_SPLIT = 2000;
/** Each chunk of a permutation test makes its own pass over all genes, so small tests are not split. */
const MIN_FOLDS_TO_SPLIT = 50_000;
/** Longer chunks would report their progress too rarely, and keep short jobs waiting for a worker. */
const PERMUTATION_CHUNK_SECONDS = 30;
/** Evaluating more predictions than this would block the main thread, so a worker does it. */
export const MAX_MAIN_THREAD_PREDICTIONS = 3000;
const MAX_PROFILES = 12;
/** Up to this many classes, each pair's rule is plotted. */
const MAX_PLOTTED_CLASSES = 10;

function concatPredictions(chunks: PredictionTable[]): PredictionTable {
  const concatColumn = (name: keyof PredictionTable) => ([] as number[]).concat(...chunks.map((chunk) => chunk[name]));
  return {
    fold: concatColumn("fold"),
    sample: concatColumn("sample"),
    predicted: concatColumn("predicted"),
    hasPrediction: concatColumn("hasPrediction"),
    classScores: concatColumn("classScores"),
  };
}

const sumSeconds = (chunks: Timed<unknown>[]) => chunks.reduce((sum, { seconds }) => sum + seconds, 0);

/** Whether a scheme's estimates need the final model's predictions on its own training samples. */
const needsApparentPredictions = (plannedScheme?: PlannedScheme) =>
  plannedScheme !== undefined &&
  ["crossValidated", "bootstrap", "leftOutStrata"].includes(getSchemeInfo(plannedScheme.scheme.kind).estimator);

const countEmptySelections = (fits: FitSummary[]) => fits.filter(({ usedFallback }) => usedFallback).length;

export interface ValidationRequest {
  includeFinalFit?: boolean;
  includeModel?: boolean;
  includeCutoffDigits?: boolean;
  sharedScheme?: PlannedScheme;
}

export interface TimedTest {
  test: PermutationTest;
  /** The sum of its chunks' durations in the workers. */
  seconds: number;
}

/** Runs the jobs of one method on one study. Each method rejects with an input error if the core does. */
export class Runner {
  private readonly job: MethodJob;
  private readonly costModel: CostModel;

  constructor(
    private readonly engine: Engine,
    private readonly preparedStudy: PreparedStudy,
    readonly method: MethodSpec,
    private readonly settings: Settings,
    private readonly isParallel: boolean,
    design = createDesign(preparedStudy.study),
  ) {
    this.costModel = new CostModel(preparedStudy);
    this.job = { method, design, seed: settings.seed, preprocessing: preparedStudy.preprocessing };
  }

  /**
   * Validates the method under `mainScheme`.
   * @param includeFinalFit Also fits all samples, and returns that as `rule`.
   * @param includeModel Keeps that fit's model.
   * @param includeCutoffDigits Sets the validation's `digits`, for printing each fold's cutoff beside its predictions.
   * @param sharedScheme A second scheme to validate in the same job; only for a method that runs as one chunk.
   */
  async validate(mainScheme: PlannedScheme, request: ValidationRequest, taskOptions: TaskOptions) {
    const { chunkCount, createJob } = this.planValidation(mainScheme, request);
    const fitFraction = 1 - this.costModel.estimateScoring(mainScheme) / this.estimateSeconds(mainScheme);
    const fitOptions = {
      ...taskOptions,
      onProgress: (fraction: number) => taskOptions.onProgress?.(fitFraction * fraction),
    };
    const chunks = await this.runInChunks("validateMethod", mainScheme.splitCount, chunkCount, fitOptions, createJob);
    return this.mergeValidation(chunks, mainScheme, request, taskOptions);
  }

  /** The result of `validate` for each of the ascending `sizes` as the option "top", from one ranking in each fold. */
  async validateSizes(scheme: PlannedScheme, sizes: number[], request: ValidationRequest, taskOptions: TaskOptions) {
    const { chunkCount, createJob } = this.planValidation(scheme, request);
    const chunks = await this.runInChunks("validateSizes", scheme.splitCount, chunkCount, taskOptions, (chunk) => ({
      ...createJob(chunk),
      geneCounts: sizes,
    }));
    return Promise.all(
      sizes.map((top, i) => {
        const sizeChunks = chunks.map(({ value, seconds }) => ({ value: value[i], seconds: seconds / sizes.length }));
        const runner = this.withMethod({ options: { ...this.method.options, top } });
        return runner.mergeValidation(sizeChunks, scheme, request, taskOptions);
      }),
    );
  }

  /** Returns `validation`, that of an equivalent method, as this method's. */
  adoptValidation(validation: Validation): Validation {
    const { method } = createProvenance("validation", this.job);
    return { ...validation, provenance: validation.provenance && { ...validation.provenance, method } };
  }

  /** A runner that preselects the option "top" among the ascending `sizes` in each fold, by inner validation. */
  withPreselection(sizes: number[]): Runner {
    return this.withMethod({ preselectionSizes: sizes });
  }

  private withMethod(changes: Partial<MethodSpec>): Runner {
    const { engine, preparedStudy, method, settings, isParallel, job } = this;
    return new Runner(engine, preparedStudy, { ...method, ...changes }, settings, isParallel, job.design);
  }

  private planValidation(
    mainScheme: PlannedScheme,
    { includeFinalFit, includeModel = false, sharedScheme }: ValidationRequest,
  ) {
    const { scheme, splitCount } = mainScheme;
    const includeApparent = [mainScheme, sharedScheme].some(needsApparentPredictions);
    const seconds = this.estimateSeconds(mainScheme);
    const chunkCount = Math.min(
      Math.ceil(splitCount / FOLDS_PER_CHUNK),
      seconds > SLOW_SECONDS && !sharedScheme && this.isPreprocessedPerFold
        ? MAX_CHUNKS
        : this.isParallel
          ? this.maxChunkCount
          : 1,
    );
    const createJob = (chunk: { first: number; last: number }) => ({
      ...this.job,
      ...chunk,
      scheme,
      secondScheme: sharedScheme?.scheme,
      finalFit:
        chunk.last === splitCount && (includeFinalFit || includeApparent)
          ? { includesModel: includeModel, includesApparent: includeApparent }
          : undefined,
    });
    return { chunkCount, createJob };
  }

  private async mergeValidation(
    timedChunks: Timed<ValidationResult>[],
    mainScheme: PlannedScheme,
    { includeFinalFit, includeCutoffDigits, sharedScheme }: ValidationRequest,
    taskOptions: TaskOptions,
  ) {
    const chunks = timedChunks.map(({ value }) => value);
    const lastChunk = chunks[chunks.length - 1];
    const urgentOptions = { signal: taskOptions.signal, onJobState: taskOptions.onJobState, priority: -1 };
    const scoreValidation = async (
      plannedScheme: PlannedScheme,
      { predictions, fits }: HeldOutResult,
    ): Promise<Validation> => {
      const { design } = this.job;
      const job = {
        predictions,
        design,
        estimator: getSchemeInfo(plannedScheme.scheme.kind).estimator,
        apparent: lastChunk.apparent,
        fits,
        prevalence: this.settings.prevalence,
      };
      const scores =
        predictions.sample.length > MAX_MAIN_THREAD_PREDICTIONS
          ? await this.engine.compute("evaluatePredictions", job, urgentOptions)
          : await runInTimeSlice(() => this.engine.core.evaluatePredictions(job));
      const provenance = createProvenance("validation", this.job, {
        scheme: recordScheme(plannedScheme),
        fallbacks: {
          emptySelectionCount: countEmptySelections(fits),
          defaultPredictionCount: scores.metrics.noPredictionCount,
        },
      });
      return { name: plannedScheme.name, predictions, fits, ...scores, provenance };
    };
    const mergedOutput = {
      predictions: concatPredictions(chunks.map((chunk) => chunk.predictions)),
      fits: chunks.flatMap((chunk) => chunk.fits),
    };
    // These jobs are queued together, because each sequential request could wait for another long job to end.
    const [validation, sharedValidation, rule, digits] = await Promise.all([
      scoreValidation(mainScheme, mergedOutput),
      sharedScheme && lastChunk.secondResult && scoreValidation(sharedScheme, lastChunk.secondResult),
      includeFinalFit && lastChunk.finalFit ? this.buildRule(lastChunk.finalFit, urgentOptions) : undefined,
      includeCutoffDigits ? this.computeFoldCutoffDigits(mergedOutput, urgentOptions) : undefined,
    ]);
    return {
      validation: digits === undefined ? validation : { ...validation, digits },
      sharedValidation,
      rule,
      seconds: sumSeconds(timedChunks),
    };
  }

  /** The significant digits of the folds' cutoffs; undefined if there are none, or a sample is tested in several folds. */
  private async computeFoldCutoffDigits(heldOutResult: HeldOutResult, taskOptions: TaskOptions) {
    if (!testsEachSampleOnce(heldOutResult)) return undefined;
    const cutoffs = heldOutResult.fits.flatMap(({ genes: [gene], cutoff }) =>
      cutoff === undefined ? [] : [{ gene, cutoff }],
    );
    return (await this.computeCutoffDigits(cutoffs, taskOptions)).digits;
  }

  /** The estimated duration of a validation under `scheme` on `permutationCount` sets of labels, on one worker. */
  estimateSeconds(scheme: PlannedScheme, permutationCount = 1): number {
    return this.costModel.estimateValidation(this.method, scheme, permutationCount);
  }

  /** Validates by leave-one-out, and fits all samples. */
  runLeaveOneOut(taskOptions: TaskOptions) {
    const scheme = planScheme(this.engine.core, "loocv", this.preparedStudy.study, this.settings);
    return this.validate(scheme, { includeFinalFit: true, includeModel: true }, taskOptions);
  }

  /** Fits all samples. */
  async fit(taskOptions: TaskOptions) {
    return this.buildRule((await this.preparedStudy.dataset.run("fitModel", this.job, taskOptions)).value, taskOptions);
  }

  /** The significant digits that `cutoffs` need, and the profiles of `extraGenes` followed by those of their genes. */
  async computeCutoffDigits(
    cutoffs: { gene: number; cutoff: number }[],
    taskOptions: TaskOptions,
    extraGenes: number[] = [],
  ) {
    const genes = [...new Set([...extraGenes, ...cutoffs.map(({ gene }) => gene)])];
    if (genes.length === 0) return { profiles: [] };
    const { design, preprocessing } = this.job;
    const { value: profiles } = await this.preparedStudy.dataset.run(
      "getGeneProfiles",
      { design, preprocessing, genes },
      taskOptions,
    );
    const cutoffsWithValues = cutoffs.map(({ gene, cutoff }) => ({
      cutoff,
      values: profiles[genes.indexOf(gene)].values,
    }));
    return { digits: findRequiredDigits(cutoffsWithValues, getUnits(preprocessing)), profiles };
  }

  private async buildRule(fit: FinalFit, taskOptions: TaskOptions): Promise<Rule> {
    const fallbacks = { emptySelectionCount: countEmptySelections([fit]), defaultPredictionCount: 0 };
    const rule = { ...fit, provenance: createProvenance("fit", this.job, { fallbacks }) };
    if (!rule.model) return rule;
    const { classCount, times } = this.job.design;
    const isPairwise = classCount <= MAX_PLOTTED_CLASSES && rule.geneCount <= classCount * (classCount - 1);
    const isPanel =
      this.method.id === getOutcome(this.preparedStudy.study).panelMethodId &&
      classCount <= MAX_PLOTTED_CLASSES &&
      rule.geneCount <= (Math.max(...PANEL_SIZES) * classCount * (classCount - 1)) / 2;
    const plottedGenes = rule.geneCount <= MAX_PROFILES || isPairwise || isPanel ? rule.genes : [];
    const printedModel = simplifyModel(rule.model, times !== undefined);
    const extraGenes = [...new Set([...plottedGenes, ...listScoredGenes(printedModel)])];
    const { digits: geneDigits, profiles } = await this.computeCutoffDigits(
      listCutoffs(printedModel),
      taskOptions,
      extraGenes,
    );
    const valuesByGene = new Map(extraGenes.map((gene, i) => [gene, profiles[i].values]));
    const digits =
      listPanelRules(printedModel, []).length > 0
        ? Math.max(geneDigits ?? 0, findScoreDigits(printedModel, valuesByGene))
        : geneDigits;
    return { ...rule, digits, profiles: plottedGenes.length > 0 ? profiles.slice(0, plottedGenes.length) : undefined };
  }

  /** Repeats a whole validation on `permutationCount` permutations of the labels. */
  async testValidation(
    plannedScheme: PlannedScheme,
    permutationCount: number,
    taskOptions: TaskOptions,
  ): Promise<TimedTest> {
    const { scheme, name } = plannedScheme;
    const totalPermutationCount = this.engine.core.countPermutations({ design: this.job.design, permutationCount });
    const job = { ...this.job, scheme, permutationCount };
    const chunks = await this.runInChunks(
      "validatePermutations",
      totalPermutationCount,
      this.countPermutationChunks(totalPermutationCount, plannedScheme),
      taskOptions,
      (chunk) => ({
        ...job,
        ...chunk,
      }),
    );
    const provenance = createProvenance("permutation-test", this.job, {
      scheme: recordScheme(plannedScheme),
      permutationCount,
    });
    const test = {
      ...this.computeSignificance([chunks.flatMap(({ value }) => value)], permutationCount),
      validation: name,
      provenance,
    };
    return { test, seconds: sumSeconds(chunks) };
  }

  /** Repeats this one-gene rule's search for the best gene on `permutationCount` permutations of the labels. */
  async testGenes(permutationCount: number, taskOptions: TaskOptions): Promise<TimedTest> {
    const { assembly, samples } = this.preparedStudy.study;
    // The cutoff does not affect the test, so omitting its options lets a cached result be reused.
    const { cut, target, ...options } = this.method.options;
    const job = { ...this.job, method: { ...this.method, key: "", options }, permutationCount };
    const listedGeneCount = Array.isArray(options.genes) ? options.genes.length : undefined;
    const geneCount = listedGeneCount ?? assembly.genes.ids.length;
    const chunkCount =
      geneCount < MIN_GENES_TO_SPLIT
        ? 1
        : Math.min(2 * Math.ceil((geneCount * samples.length) / VALUES_PER_CHUNK / 2), MAX_CHUNKS);
    const chunks = await this.runInChunks("computeGeneTestScores", geneCount, chunkCount, taskOptions, (chunk) => ({
      ...job,
      ...chunk,
    }));
    const scores = chunks[0].value.map((chunkScores, statistic) =>
      chunkScores.map((_, permutationIndex) =>
        Math.max(...chunks.map(({ value }) => value[statistic][permutationIndex])),
      ),
    );
    const provenance = createProvenance("gene-test", job, { permutationCount });
    return {
      test: { ...this.computeSignificance(scores, permutationCount), listedGeneCount, provenance },
      seconds: sumSeconds(chunks),
    };
  }

  async testContrasts(permutationCount: number, taskOptions: TaskOptions) {
    const job = { ...this.job, permutationCount };
    const { pairs, markers } = (await this.preparedStudy.dataset.run("testContrasts", job, taskOptions)).value;
    const provenance = createProvenance("contrast-test", job, { permutationCount });
    return { pairs: pairs.map((pair) => ({ ...pair, provenance })), markers };
  }

  async computeRoc(scheme: Scheme, needsInnerValidation: boolean, taskOptions: TaskOptions) {
    return (
      await this.preparedStudy.dataset.run("computeRoc", { ...this.job, scheme, needsInnerValidation }, taskOptions)
    ).value;
  }

  async computeCalibration(scheme: Scheme, taskOptions: TaskOptions) {
    return (await this.preparedStudy.dataset.run("assessCalibration", { ...this.job, scheme }, taskOptions)).value;
  }

  async fitPlattScaling(taskOptions: TaskOptions) {
    return (await this.preparedStudy.dataset.run("fitPlattScaling", this.job, taskOptions)).value;
  }

  private computeSignificance(scores: number[][], permutationCount: number) {
    return { ...this.engine.core.testSignificance({ scores, design: this.job.design, permutationCount }), scores };
  }

  async computeGeneCurve(plannedScheme: PlannedScheme, geneCounts: number[], taskOptions: TaskOptions) {
    const { scheme } = plannedScheme;
    const { value } = await this.preparedStudy.dataset.run(
      "computeGeneCurve",
      { ...this.job, scheme, geneCounts },
      taskOptions,
    );
    return {
      points: value.map(({ accuracy, balancedAccuracy }, i) => ({
        geneCount: geneCounts[i],
        accuracy,
        balancedAccuracy,
      })),
      provenance: createProvenance("gene-curve", this.job, { scheme: recordScheme(plannedScheme) }),
    };
  }

  private countPermutationChunks(permutationCount: number, scheme: PlannedScheme): number {
    const { workerCount } = this.preparedStudy.dataset;
    const isSmall = permutationCount * scheme.splitCount < MIN_FOLDS_TO_SPLIT && !this.isPreprocessedPerFold;
    const seconds = this.estimateSeconds(scheme, permutationCount);
    const chunkSeconds = Math.max(PERMUTATION_CHUNK_SECONDS, 10 * this.estimateSeconds(scheme));
    const chunksPerWorker = Math.max(Math.ceil(seconds / chunkSeconds / workerCount), this.isParallel ? 10 : 1);
    return Math.min(permutationCount, isSmall && chunksPerWorker === 1 ? 1 : chunksPerWorker * workerCount);
  }

  private get isPreprocessedPerFold(): boolean {
    return this.engine.core.estimateMemory({ preprocessing: this.job.preprocessing }) > 0;
  }

  /** Each chunk makes its own pass over all genes, which pays only with many samples or a slow method. */
  private get maxChunkCount(): number {
    const isScreened = findSelector(this.method.options.select)?.isScreened !== false;
    const { usage } = getMethodInfo(this.method.id);
    return isScreened && usage !== "onRequest" && getOutcome(this.preparedStudy.study).predictsClassLabel
      ? Math.min(Math.ceil(this.preparedStudy.study.samples.length / SAMPLES_PER_CHUNK), MAX_CHUNKS)
      : MAX_CHUNKS;
  }

  private async runInChunks<Name extends keyof StudyJobs>(
    name: Name,
    itemCount: number,
    chunkCount: number,
    taskOptions: TaskOptions,
    createJob: (chunk: { first: number; last: number }) => StudyJobs[Name]["job"],
  ): Promise<Timed<StudyJobs[Name]["result"]>[]> {
    const fractions = Array<number>(chunkCount).fill(0);
    const abortController = new AbortController();
    const signal = AbortSignal.any([abortController.signal, ...(taskOptions.signal ? [taskOptions.signal] : [])]);
    const runChunk = async (_: number, i: number): Promise<Timed<StudyJobs[Name]["result"]>> => {
      const onProgress = (fraction: number) => {
        fractions[i] = fraction;
        taskOptions.onProgress?.(fractions.reduce((sum, chunkFraction) => sum + chunkFraction) / chunkCount);
      };
      const chunk = {
        first: Math.floor((i * itemCount) / chunkCount),
        last: Math.floor(((i + 1) * itemCount) / chunkCount),
      };
      const result = await this.preparedStudy.dataset.run(name, createJob(chunk), {
        priority: taskOptions.priority,
        onJobState: taskOptions.onJobState,
        signal,
        onProgress,
      });
      onProgress(1);
      return result;
    };
    // After a failure this cancels the other chunks; otherwise it lets the combined signal be garbage-collected.
    return Promise.all(fractions.map(runChunk)).finally(() => abortController.abort());
  }
}

/** The runner of the method `methodKey` under `settings`. Throws an input error if the key is invalid. */
export function createRunner(
  engine: Engine,
  preparedStudy: PreparedStudy,
  settings: Settings,
  methodKey: string,
): Runner {
  const spec = createMethodSpec(engine, methodKey, settings, preparedStudy.study.assembly.genes);
  const isSlowSelector = findSelector(spec.options.select)?.isScreened === false;
  return new Runner(engine, preparedStudy, spec, settings, getMethodInfo(methodKey).isParallelisable || isSlowSelector);
}
