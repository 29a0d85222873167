// The tasks that belong to no single method. If one fails, the results list its error.

import { restatesOutcome } from "../confounding.ts";
import { createDesign, getOutcomeKind, toCovariate } from "../design.ts";
import { createMethodSpec, getMethodTitle, listMethodsByUsage } from "../methods.ts";
import { getOutcome } from "../outcomes.ts";
import { countSearchedGenes, limitSizes } from "../panels.ts";
import { createProvenance } from "../provenance.ts";
import type { AddedValue, GeneCurve, MethodComparison, Results } from "../results.ts";
import { createRunner, Runner } from "../runner.ts";
import { type PlannedScheme, recordScheme } from "../schemes.ts";
import { omitCutoffOptions } from "../settings.ts";
import type { Design, MethodSpec, PredictionTable, Regression } from "../types.ts";
import type { AnalysisContext } from "./context.ts";
import type { Task } from "./task-graph.ts";
import { formatWorkKey } from "./work-key.ts";

type StudyTask<Input, Output> = Task<AnalysisContext, Input, Output>;

export const CURVE_GENE_COUNTS = [1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000];

/** Describes the genes' tests on all samples, and whether missing values depend on the class. */
export const dataCheckTask: StudyTask<null, Pick<Results, "difficulty" | "missingness">> = {
  describe: () => "Checking the data",
  async run({ preparedStudy: { dataset, study, preprocessing, summary } }, _input, options) {
    const design = createDesign(study);
    const { value: difficulty } = await dataset.run("summariseSignal", { design, preprocessing }, options);
    if (summary.missingCount === 0 || !getOutcome(study).predictsClassLabel) return { difficulty };
    return { difficulty, missingness: (await dataset.run("analyseMissingness", design, options)).value };
  },
};

/** A method's held-out accuracy by its number of genes. */
export const geneCurveTask: StudyTask<{ curveMethodKey: string }, GeneCurve> = {
  describe: () => "Accuracy by number of genes",
  getWorkKey: ({ curveMethodKey }) => formatWorkKey("curve", { methodKey: curveMethodKey }),
  async run(
    { engine, preparedStudy, settings, schemes, comparisonScheme = schemes[0] },
    { curveMethodKey: key },
    options,
  ) {
    const { top, alpha, ...sharedOptions } = omitCutoffOptions(settings).options;
    const curveSettings = { ...settings, options: sharedOptions };
    const runner = createRunner(engine, preparedStudy, curveSettings, key);
    const geneCounts = limitSizes(CURVE_GENE_COUNTS, countSearchedGenes(preparedStudy, runner.method));
    const curve = await runner.computeGeneCurve(comparisonScheme, geneCounts, options);
    // The curve varies the number of genes, so its name states none.
    const name = getMethodTitle(engine, key.replace(/:(top|alpha)=[^:]*/g, ""), curveSettings);
    return { key, name, scheme: comparisonScheme.name, ...curve };
  },
};

export interface ComparisonInput {
  scheme: PlannedScheme;
  /** Each method's held-out predictions, on the same folds. */
  primary: { key: string; predictions: PredictionTable };
  comparators: { key: string; predictions: PredictionTable }[];
  /** Whether no gene was significant, so that a gain would be the only claim of signal. */
  isOnlySignalTest: boolean;
}

/** Tests whether the methods with more genes outperform the primary one-gene rule. */
export const comparisonTask: StudyTask<ComparisonInput, MethodComparison> = {
  identify: ({ scheme, primary, comparators, isOnlySignalTest }) => [
    scheme,
    isOnlySignalTest,
    [primary, ...comparators].map(({ key }) => key),
  ],
  describe: () => "Comparing the methods",
  async run({ engine, preparedStudy, settings }, { scheme, primary, comparators, isOnlySignalTest }, options) {
    const design = createDesign(preparedStudy.study);
    const job = {
      primaryPredictions: primary.predictions,
      comparatorPredictions: comparators.map(({ predictions }) => predictions),
      design,
      isOnlySignalTest,
    };
    return {
      ...(await engine.compute("compareMethods", job, options)),
      comparators: comparators.map(({ key }) => key),
      scheme: scheme.scheme.kind,
      provenance: createProvenance("comparison", { design, seed: settings.seed }, { scheme: recordScheme(scheme) }),
    };
  },
};

/**
 * What a gene adds to the covariates: its permutation test, and three regressions on the same folds.
 * The search covers the genes that the method `searchMethodKey` searches. The row `ruleGene` is also tested by itself.
 */
export const addedValueTask: StudyTask<{ searchMethodKey: string; ruleGene?: number }, AddedValue> = {
  describe: () => "Testing the added value",
  getWorkKey: () => formatWorkKey("addedValue"),
  async run({ engine, preparedStudy, settings, findScheme }, { searchMethodKey, ruleGene }, options) {
    const { study, dataset, preprocessing } = preparedStudy;
    const { permutations: permutationCount, seed } = settings;
    const { genes: geneList } = createMethodSpec(engine, searchMethodKey, settings, study.assembly.genes).options;
    const [id] = listMethodsByUsage("verdict", getOutcomeKind(study));
    const method: MethodSpec = {
      key: id,
      id,
      options: geneList ? { select: "list", genes: geneList } : {},
      candidates: [],
    };
    const unadjustedDesign = createDesign(study);
    const design = { ...unadjustedDesign, covariates: study.covariates.map(toCovariate) };
    const scheme = findScheme("kfold");

    const validateRegression = async (regression: Regression, regressionDesign: Design) => {
      if (!scheme) return undefined;
      const isAdjusted = regressionDesign === design;
      const runner = new Runner(
        engine,
        preparedStudy,
        { ...method, regression },
        settings,
        isAdjusted,
        regressionDesign,
      );
      const { validation } = await runner.validate(scheme, {}, { signal: options.signal, priority: options.priority });
      return getOutcome(study).getDiscrimination(validation);
    };
    const [test, covariates, geneOnly, combined] = await Promise.all([
      permutationCount > 0
        ? dataset.run("runAddedValueTest", { method, design, preprocessing, permutationCount, seed, ruleGene }, options)
        : undefined,
      validateRegression("covariatesAlone", design),
      validateRegression("withGene", unadjustedDesign),
      validateRegression("withGene", design),
    ]);
    const hasMissingCovariate = (sampleIndex: number) =>
      study.covariates.some(({ values }) => values[sampleIndex] === null);
    return {
      test: test?.value,
      metrics: scheme &&
        covariates &&
        geneOnly &&
        combined && { validation: scheme.name, covariates, geneOnly, combined },
      outcomeProxies: study.covariates.flatMap((covariate) =>
        restatesOutcome(engine, study, covariate) ? [covariate.name] : [],
      ),
      provenance: createProvenance(
        "added-value",
        { method: { ...method, id: "regression" }, design, seed },
        {
          scheme: scheme && recordScheme(scheme),
          permutationCount,
          omittedSampleIndices: test && [...study.samples.keys()].filter(hasMissingCovariate),
        },
      ),
    };
  },
};
