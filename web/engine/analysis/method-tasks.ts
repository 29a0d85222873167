// The tasks that belong to one method. If one fails, the method shows its error and the other methods continue.

import { createDesign } from "../design.ts";
import { getMethodInfo, listMethodsByUsage } from "../methods.ts";
import type { TaskOptions } from "../pool.ts";
import type { ClassMarker, Rule, Validation } from "../results.ts";
import { createRunner, Runner } from "../runner.ts";
import type { PlannedScheme } from "../schemes.ts";
import type { ClassContrast, MethodSpec } from "../types.ts";
import type { AnalysisContext } from "./context.ts";
import type { Task } from "./task-graph.ts";
import { formatWorkKey, type WorkKind } from "./work-key.ts";

export interface MethodInput {
  methodKey: string;
}

export interface ValidationInput extends MethodInput {
  scheme: PlannedScheme;
  /** Whether this is the main validation, which also fits the method to all samples. */
  isMain: boolean;
  /** A second scheme, for a method whose one search serves any number of folds. */
  sharedScheme?: PlannedScheme;
  /** If the method is one of the panels: that panel's validation under `scheme`, which is then not repeated. */
  panel?: { validation: Validation; seconds: number };
}

interface ValidationOutput {
  validation: Validation;
  sharedValidation?: Validation;
  rule?: Rule;
  seconds: number;
}

/** Defines a task that is labelled with its method's name, and is given that method's runner. */
function defineMethodTask<Input extends MethodInput, Output>(
  kind: WorkKind,
  describeStep: (input: Input) => string,
  run: (runner: Runner, input: Input, options: TaskOptions, context: AnalysisContext) => Promise<Output>,
): Task<AnalysisContext, Input, Output> {
  return {
    describe: (context, input) => `${context.getMethodName(input.methodKey)}: ${describeStep(input)}`,
    getWorkKey: (input) => formatWorkKey(kind, input),
    run: async (context, input, options) =>
      run(
        createRunner(context.engine, context.preparedStudy, context.settings, input.methodKey),
        input,
        options,
        context,
      ),
  };
}

/** Validates a method under one scheme. */
export const validationTask = {
  identify: ({ panel, ...input }: ValidationInput) => input,
  ...defineMethodTask(
    "validation",
    ({ scheme }: ValidationInput) => scheme.name,
    async (runner, { methodKey, scheme, isMain, sharedScheme, panel }, options): Promise<ValidationOutput> => {
      if (panel) return { validation: runner.adoptValidation(panel.validation), seconds: panel.seconds };
      const request = {
        includeFinalFit: isMain,
        includeModel: isMain && !getMethodInfo(methodKey).hasLargeModel,
        includeCutoffDigits: isMain,
        sharedScheme,
      };
      return runner.validate(scheme, request, options);
    },
  ),
};

/** Repeats a whole validation on permuted labels. */
export const permutationTask = defineMethodTask(
  "permutations",
  ({ scheme }: MethodInput & { scheme: PlannedScheme; permutationCount: number }) => `${scheme.name}, permutation test`,
  (runner, { scheme, permutationCount }, options) => runner.testValidation(scheme, permutationCount, options),
);

/** The verdict's test: repeats a one-gene rule's search for the best gene on permuted labels. */
export const geneTestTask = defineMethodTask(
  "geneTest",
  (_input: MethodInput) => "testing the best gene",
  (runner, _input, options, { settings }) => runner.testGenes(settings.permutations, options),
);

/** The one-gene rule of a class against all others, and its leave-one-out result. Empty if no gene is eligible. */
async function validateClassMarker(
  { engine, preparedStudy, settings }: AnalysisContext,
  { firstClass: label, significance }: ClassContrast,
  geneList: MethodSpec["options"]["genes"] | undefined,
  options: TaskOptions,
): Promise<ClassMarker[]> {
  const { labels, strata } = preparedStudy.study;
  const classLabels = labels.classLabels.map((sampleLabel) => Number(sampleLabel === label));
  const design = createDesign({
    labels: { ...labels, names: ["the rest", labels.names[label]], classLabels },
    positiveClass: 1,
    strata,
  });
  const id = listMethodsByUsage("verdict")[significance.bestStatisticIndex];
  const method: MethodSpec = {
    key: id,
    id,
    options: geneList ? { select: "list", genes: geneList } : {},
    candidates: [],
  };
  const { validation, rule } = await new Runner(engine, preparedStudy, method, settings, false, design).runLeaveOneOut(
    options,
  );
  const { metrics, name, provenance } = validation;
  return rule?.geneCount ? [{ label, rule, metrics, validation: name, p: significance.p, provenance }] : [];
}

/** With more than two classes: the gene test for each pair of classes, and the marker of each class that has one. */
export const contrastTask = defineMethodTask(
  "contrasts",
  (_input: MethodInput) => "testing each pair of classes",
  async (runner, _input, options, context) => {
    const contrasts = await runner.testContrasts(context.settings.permutations, options);
    const markers = await Promise.all(
      contrasts.markers.map((contrast) => validateClassMarker(context, contrast, runner.method.options.genes, options)),
    );
    return { pairs: contrasts.pairs, markers: markers.flat() };
  },
);
