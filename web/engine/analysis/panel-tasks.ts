// The tasks of the panels of several sizes. If one fails, the results list its error.

import { ignoreInputError } from "../../import/input-error.ts";
import { createDesign } from "../design.ts";
import { getMethodInfo } from "../methods.ts";
import { getOutcome } from "../outcomes.ts";
import { findReferenceIndex } from "../panels.ts";
import { createProvenance } from "../provenance.ts";
import type { PanelComparison, Rule, Validation } from "../results.ts";
import { createRunner, MAX_MAIN_THREAD_PREDICTIONS } from "../runner.ts";
import { type PlannedScheme, planScheme, recordScheme } from "../schemes.ts";
import type { MethodSpec, PredictionTable } from "../types.ts";
import type { AnalysisContext } from "./context.ts";
import type { Task } from "./task-graph.ts";
import { formatWorkKey } from "./work-key.ts";

type PanelTask<Input, Output> = Task<AnalysisContext, Input, Output>;

/** Each permutation repeats a whole validation, so a method with many genes gets this many by default. */
export const DEFAULT_VALIDATION_PERMUTATIONS = 99;

/**
 * The nested validation fits eleven times as many folds as a plain one. If the pairs of classes together hold more
 * values than this, it has proportionally fewer repeats.
 */
const MAX_NESTED_VALUE_COUNT = 2_500_000;

export interface PanelSize {
  key: string;
  size: number;
}

export interface PanelValidationInput {
  /** In ascending order of size. */
  panels: PanelSize[];
  scheme: PlannedScheme;
  /** Whether the sizes are compared under this scheme. It then also fits them to all samples. */
  isCompared: boolean;
}

export interface PanelValidations {
  panels: (PanelSize & { validation: Validation; rule?: Rule; seconds: number })[];
  referenceIndex: number;
  preselectedIndex: number;
}

/** Validates all sizes under one scheme, from one ranking of the genes in each fold. */
export const panelValidationTask: PanelTask<PanelValidationInput, PanelValidations> = {
  describe: (_context, { scheme }) => `Panels: ${scheme.name}`,
  getWorkKey: (input) => formatWorkKey("panels", input),
  async run({ engine, preparedStudy, settings }, { panels, scheme, isCompared }, options) {
    const outputs = await createRunner(engine, preparedStudy, settings, panels[0].key).validateSizes(
      scheme,
      panels.map(({ size }) => size),
      { includeFinalFit: isCompared, includeModel: isCompared },
      options,
    );
    // If too few genes are eligible, a larger size gives the same panel again.
    const getGeneCount = (i: number) => outputs[i]?.validation.geneUsage.meanGeneCount;
    const canRepeat = isCompared && preparedStudy.study.labels.names.length === 2;
    const distinctPanels = panels.flatMap((panel, i) =>
      canRepeat && getGeneCount(i) === getGeneCount(i - 1) ? [] : [{ ...panel, ...outputs[i] }],
    );
    const referenceIndex = findReferenceIndex(distinctPanels.map(({ size }) => size));
    const scores = distinctPanels
      .slice(0, referenceIndex + 1)
      .map(({ validation }) => getOutcome(preparedStudy.study).getComparisonMetric(validation));
    return { panels: distinctPanels, referenceIndex, preselectedIndex: engine.core.preselectPanel({ scores }) };
  },
};

/** `scheme` with as many of its repeats as the nested validation of the panel `method` gets. */
export function planNestedScheme(context: AnalysisContext, method: MethodSpec, { scheme }: PlannedScheme) {
  const {
    engine,
    preparedStudy: { study },
    settings,
    costModel,
  } = context;
  const valueCount = costModel.countValues(method) * (study.labels.names.length - 1);
  const repeatCount = Math.ceil(scheme.repeatCount * Math.min(MAX_NESTED_VALUE_COUNT / valueCount, 1));
  return planScheme(engine.core, scheme.kind, study, settings, { repeatCount });
}

/**
 * Validates the preselection: each fold chooses among `panels`, the last of which is the reference, by inner
 * validation. Null if the inner training sets are too small for the requested cutoff.
 */
export const preselectionTask: PanelTask<{ panels: PanelSize[]; scheme: PlannedScheme }, Validation | null> = {
  describe: () => "Panels: validating the choice of size",
  getWorkKey: () => formatWorkKey("nested"),
  async run(context, { panels, scheme }, options) {
    const { engine, preparedStudy, settings } = context;
    const runner = createRunner(engine, preparedStudy, settings, panels[panels.length - 1].key);
    const output = await runner
      .withPreselection(panels.map(({ size }) => size))
      .validate(planNestedScheme(context, runner.method, scheme), {}, options)
      .catch(ignoreInputError);
    return output?.validation ?? null;
  },
};

export interface PanelComparisonInput {
  scheme: PlannedScheme;
  /** The held-out predictions of the primary one-gene rule and of the reference panel, on the same folds. */
  primary: { key: string; predictions: PredictionTable };
  panel: { key: string; predictions: PredictionTable };
  /** Whether no gene was significant, so that a gain would be the only claim of signal. */
  isOnlySignalTest: boolean;
}

/** The verdict's test of more genes. A gain that would be the only claim of signal must pass a permutation test. */
export const panelComparisonTask: PanelTask<PanelComparisonInput, PanelComparison> = {
  identify: ({ scheme, primary, panel, isOnlySignalTest }) => [scheme, primary.key, panel.key, isOnlySignalTest],
  describe: (_context, { panel }) => `${getMethodInfo(panel.key).name}: testing its gain`,
  async run({ engine, preparedStudy, settings }, { scheme, primary, panel, isOnlySignalTest }, options) {
    const design = createDesign(preparedStudy.study);
    const job = { primaryPredictions: primary.predictions, panelPredictions: panel.predictions, design };
    const gain =
      primary.predictions.sample.length > MAX_MAIN_THREAD_PREDICTIONS
        ? await engine.compute("comparePanel", job, options)
        : engine.core.comparePanel(job);
    const provenance = createProvenance(
      "comparison",
      { design, seed: settings.seed },
      { scheme: recordScheme(scheme) },
    );
    if (gain.verdict !== "better" || !isOnlySignalTest) return { ...gain, provenance };
    const { test: permutation } = await createRunner(engine, preparedStudy, settings, panel.key).testValidation(
      scheme,
      Math.min(settings.permutations, DEFAULT_VALIDATION_PERMUTATIONS),
      options,
    );
    const verdict = permutation.signal === "real" ? "better" : gain.isGainNegligible ? "same" : "unclear";
    return { ...gain, verdict, permutation, provenance };
  },
};
